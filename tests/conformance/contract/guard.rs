//! The `locate` primitive: the right element is found, or none is.

use super::*;
use crate::harness::*;

fn remove_row(mac: &Mac, name: &str) {
    mac.apply(json!({"remove": {"role": "AXRow", "has": labelled(name)}}));
}

fn handle_of_bobs_delete(mac: &Mac) -> Json {
    let tree = mac.read(json!({"handles": true}));
    let button = tree
        .nodes
        .iter()
        .find(|node| node.identifier.as_deref() == Some("Bob"));
    json!({"epoch": tree.epoch.clone().unwrap(), "id": button.unwrap().handle.unwrap()})
}

on_routes! {
    fn a_guard_that_holds_leads_to_its_element(route) {
        let mac = Mac::new(route, office());
        let steps =
            [(0, 3), (5, 6), (1, 2), (1, 2)].map(|(index, of)| json!({"index": index, "of": of}));
        mac.answer(json!([
            locate(bobs_delete().with("path", json!(steps))),
            press()
        ]));
        assert_eq!(pressed(&mac), json!(["Bob"]));
    }

    fn any_mismatch_is_stale(route) {
        let mac = Mac::new(route, office());
        let witness = |up: u32, down: Json, text| json!({"witnesses": [{"up": up, "down": down, "check": check("AXValue", text)}]});
        for change in [
            json!({"checks": [check("AXTitle", "save")]}),
            json!({"checks": [check("AXTitle", "Sav")]}),
            json!({"checks": [check("AXTitle", "")]}),
            json!({"checks": [check("AXTitle", "Save"), check("AXRole", "AXLink")]}),
            json!({"checks": [check("AXNoSuchThing", "Save")]}),
            json!({"path": [{"index": 0}, {"index": 6}]}),
            json!({"path": [{"index": 3}, {"index": 0}]}),
            json!({"path": [{"index": 0}, {"index": 0}, {"index": 0}]}),
            json!({"path": [{"index": 0}, {"index": 0, "of": 7}]}),
            json!({"path": [{"index": 0, "of": 2}, {"index": 0}]}),
            json!({"window_id": 999}),
            json!({"window_id": 12}),
            json!({"pid": VIEWER}),
            json!({"pid": NO_APP}),
            witness(1, json!([5, 0, 0]), "Bob"),
            witness(1, json!([9]), ""),
            witness(9, json!([]), ""),
        ] {
            let guard = changed(guard(&[0, 0], "Save"), change.clone());
            assert_eq!(
                mac.refusal(json!([locate(guard), press()])),
                "stale",
                "{change}"
            );
        }
        mac.assert_untouched();
    }

    fn the_twin_that_moves_into_its_place_does_not_pass(route) {
        let people = [person("Ann", 220), person("Bob", 240), person("Cy", 260)];
        let mac = Mac::new(route, showing([node("AXTable", "").children(people)]));
        let path = guard(&[0, 0, 1, 1], "")["path"].take();
        let ops = json!([locate(bobs_delete().with("path", path)), press()]);
        remove_row(&mac, "Ann");
        assert_eq!(mac.refusal(ops), "stale");
        mac.assert_untouched();
    }

    fn what_is_absent_or_no_text_counts_as_empty(route) {
        let checks = json!([
            check("AXValue", ""),
            check("AXHelp", ""),
            check("AXNoSuchThing", "")
        ]);
        let mac = Mac::new(route, office());
        mac.answer(json!([
            locate(guard(&[0, 1], "").with("checks", checks)),
            press()
        ]));
        assert_eq!(mac.journal(), ["action AXPress Wrap"]);
    }

    fn a_check_compares_the_first_200_characters(route) {
        let mac = Mac::new(route, showing([node("AXButton", &"🙂".repeat(300))]));
        mac.answer(locate(guard(&[0, 0], &"🙂".repeat(200))));
        assert_eq!(
            mac.refusal(locate(guard(&[0, 0], &"🙂".repeat(100)))),
            "stale"
        );
    }

    fn a_window_is_found_by_id_wherever_it_stands(route) {
        let mac = Mac::new(route, office());
        mac.answer(json!([
            locate(guard(&[0, 0], "Pin").with("window_id", 12)),
            press()
        ]));
        assert_eq!(mac.journal(), ["action AXPress Pin"]);
    }

    fn a_path_reaches_the_app_and_the_roots_that_are_no_windows(route) {
        let mac = Mac::new(route, office());
        assert_eq!(
            mac.answer(json!([locate(guard(&[], "Editor")), get("AXRole")])),
            "AXApplication"
        );
        assert_eq!(
            mac.answer(json!([locate(guard(&[2, 0], "File")), get("AXRole")])),
            "AXMenuBarItem"
        );
    }

    fn needs_are_met_or_named(route) {
        let mac = Mac::new(route, office());
        let all = json!({"enabled": true, "action": "AXPress", "frame": true});
        let frame = json!({"x": 110.0, "y": 130.0, "width": 81.0, "height": 21.0});
        assert_eq!(
            mac.answer(control("Save").with("needs", all))["frame"],
            frame
        );
        mac.answer(control("Name").with("needs", json!({"settable": "AXValue"})));
        for (title, needs, kind) in [
            ("Publish", json!({"enabled": true}), "disabled"),
            ("Name", json!({"action": "AXPress"}), "not_offered"),
            ("Save", json!({"settable": "AXTitle"}), "not_offered"),
            ("Save", json!({"settable": "AXNoSuchThing"}), "not_offered"),
        ] {
            assert_eq!(
                mac.refusal(json!([control(title).with("needs", needs), press()])),
                kind
            );
        }
        mac.assert_untouched();
    }

    fn the_wrong_element_is_stale_whatever_it_lacks(route) {
        let disabled = locate(guard(&[0, 4], "Save")).with("needs", json!({"enabled": true}));
        assert_eq!(Mac::new(route, office()).refusal(disabled), "stale");
    }

    fn a_recheck_sees_what_changed_since_the_locate(route) {
        let mac = Mac::new(route, office());
        let empty = locate(guard(&[0, 2], "").with("checks", json!([check("AXValue", "")])));
        let witness = json!({"up": 1, "down": [2], "check": check("AXValue", "x")});
        let beside = locate(guard(&[0, 3], "Password").with("witnesses", json!([witness])));
        let (focus, recheck) = (json!({"op": "focus"}), json!({"op": "recheck"}));
        assert_eq!(mac.answer(json!([empty, recheck])), true);
        assert_eq!(mac.answer(json!([empty, focus, text("x"), recheck])), false);
        assert_eq!(mac.answer(json!([beside, recheck])), true);
        assert_eq!(mac.answer(json!([beside, text("y"), recheck])), false);
    }

    fn a_handle_of_another_epoch_is_ignored(route) {
        let mac = Mac::new(route, office());
        mac.read(json!({"handles": true}));
        let foreign = bobs_delete().with("handle", json!({"epoch": "other", "id": 3}));
        mac.answer(json!([locate(foreign), press()]));
        assert_eq!(pressed(&mac), json!(["Bob"]));
    }
}

// Each request here starts an `osascript` of its own. Its handles are tested over MCP.
on_routes! { [fixture, hammerspoon, plugin]
    fn a_handle_follows_its_element(route) {
        let mac = Mac::new(route, office());
        let handle = handle_of_bobs_delete(&mac);
        remove_row(&mac, "Ann");
        assert_eq!(handle_of_bobs_delete(&mac), handle);
        mac.answer(json!([
            locate(bobs_delete().with("handle", handle)),
            press()
        ]));
        assert_eq!(pressed(&mac), json!(["Bob"]));
    }

    fn a_handle_is_checked_too_and_never_gives_way_to_the_path(route) {
        let mac = Mac::new(route, office());
        let handle = handle_of_bobs_delete(&mac);
        let renamed = guard(&[0, 0], "Save").with("handle", handle.clone());
        assert_eq!(mac.refusal(json!([locate(renamed), press()])), "stale");
        remove_row(&mac, "Bob");
        let anns = guard(&[0, 5, 0, 1], "Delete").with("handle", handle);
        assert_eq!(mac.refusal(json!([locate(anns), press()])), "stale");
        mac.assert_untouched();
    }
}
