//! Apps that lie, freeze or change under a request, and tools that break off.

use super::*;
use crate::harness::*;
use macos_agent::backends::contract::Stop;

/// Gives the element with this label a fault, written as in a desktop file.
fn fault(mac: &Mac, label: &str, fault: Json) {
    mac.apply(json!({"fault": fault.with("target", labelled(label))}));
}

/// For an app that never answers. All but `factor` seconds are kept for the reply.
fn impatient(ops: Json, factor: u64) -> Json {
    request(ops, PATIENCE_MS).with("reserve_ms", PATIENCE_MS - 1000 * factor)
}

on_routes! {
    fn a_press_that_works_and_reports_an_error_is_dispatched(route) {
        for (code, kind) in [
            (-25200, "failed"),
            (-25202, "stale"),
            (-25204, "not_responding"),
            (-25205, "not_offered"),
            (-25206, "not_offered"),
        ] {
            let mac = Mac::new(route, office());
            fault(&mac, "Wrap", json!({"call": "action", "error": code}));
            let results = mac.send(json!([control("Wrap"), press(), press()]));
            assert_eq!(failure(&results), (kind.into(), true), "{code}");
            assert_eq!(mac.journal(), ["action AXPress Wrap"]);
        }
    }

    fn a_frozen_app_costs_a_listing_only_its_own_ax_view(route) {
        let mac = Mac::new(route, office());
        mac.apply(json!({"freeze": {"app": "Editor"}}));
        let listing = mac.answer(json!({"op": "windows"}));
        assert_eq!(listing["unresponsive"], json!([EDITOR]));
        let windows = listing["windows"].as_array().unwrap().iter();
        let views =
            Json::from_iter(windows.map(|window| json!([window["id"], window["ax_title"]])));
        assert_eq!(views, json!([[11, null], [12, null], [21, "Photo"]]));
        assert_eq!(
            titles(&mac.read(json!({"app": {"pid": VIEWER}}))),
            "Photo Zoom"
        );
    }

    fn a_press_that_blocks_is_given_up_and_counts_as_dispatched(route) {
        let (results, mac) = with_enough_time(|factor| {
            let mac = Mac::new(route, office());
            fault(&mac, "Wrap", json!({"call": "action", "blocks_ms": 600_000}));
            let results = mac.serve(&impatient(json!([control("Wrap"), press()]), factor));
            (!mac.events().is_empty()).then_some((results, mac))
        });
        let (kind, dispatched) = failure(&results);
        assert!(
            ["not_responding", "timeout"].contains(&&*kind) && dispatched,
            "{results:?}"
        );
        assert_eq!(mac.journal(), ["action AXPress Wrap"]);
    }

    fn an_app_that_does_not_answer_is_neither_empty_nor_stale(route) {
        let mac = Mac::new(route, office());
        mac.apply(json!({"fault": {"error": -25204}}));
        assert_eq!(mac.refusal(read(json!({}))), "not_responding");
        assert_eq!(
            mac.refusal(json!([control("Save"), press()])),
            "not_responding"
        );
        mac.assert_untouched();
    }

    fn a_walk_keeps_what_it_read_before_the_app_froze(route) {
        let mut result = with_enough_time(|factor| {
            let mac = Mac::new(route, office());
            let freeze = json!([{"clipboard": "frozen"}, {"freeze": {"app": "Editor"}}]);
            fault(&mac, "Name", json!({"before": freeze}));
            let result = mac.serve(&impatient(json!([read(json!({}))]), factor)).remove(0);
            (mac.clipboard().as_deref() == Some("frozen")).then_some(result)
        });
        let tree = serde_json::from_value(result["tree"].take()).unwrap();
        assert_eq!(titles(&tree), "Draft Save Wrap Notes");
        assert!(matches!(
            tree.stopped,
            Some(Stop::NotResponding | Stop::Time)
        ));
    }

    fn a_node_that_vanishes_or_hides_its_children_is_broken(route) {
        let mac = Mac::new(route, office());
        fault(
            &mac,
            "Save",
            json!({"times": 1, "before": {"remove": labelled("Wrap")}}),
        );
        fault(
            &mac,
            "People",
            json!({"name": "AXChildren", "error": -25200}),
        );
        let tree = mac.read(json!({}));
        let broken = by_path(&tree).into_iter().filter(|(_, node)| node.broken);
        assert_eq!(
            Vec::from_iter(broken.map(|(path, _)| path)),
            [[0, 1], [0, 5]]
        );
        assert!(
            titles(&tree).starts_with("Draft Save Name Password Publish")
                && titles(&tree).ends_with("Pin")
        );
    }

    fn a_loop_is_marked_and_an_element_listed_twice_is_not(route) {
        let lists = |query: Json| json!({"links": {"AXChildren": query}});
        let mac = Mac::new(
            route,
            showing([
                node("AXGroup", "A")
                    .children([node("AXGroup", "B").with("quirks", lists(labelled("A")))]),
                node("AXGroup", "C").with("quirks", lists(json!({"role": "AXApplication"}))),
                node("AXGroup", "D").with("quirks", lists(labelled("E"))),
                node("AXGroup", "E").children([node("AXButton", "F")]),
            ]),
        );
        let nodes = by_path(&mac.read(json!({})));
        let (loops, others): (Vec<_>, Vec<_>) = nodes.into_iter().partition(|(_, node)| node.loops);
        assert_eq!(
            Vec::from_iter(loops.into_iter().map(|(path, _)| path)),
            [vec![0, 0, 0, 0], vec![0, 1, 0]]
        );
        let titles: String = others
            .into_iter()
            .filter_map(|(_, node)| node.title)
            .collect();
        assert_eq!(titles, "WABCDEFEF");
    }

    fn a_title_element_gives_its_value_or_else_its_title(route) {
        let field = |label| {
            node("AXTextField", "").with(
                "quirks",
                json!({"links": {"AXTitleUIElement": labelled(label)}}),
            )
        };
        let secret = node("AXSecureTextField", "Pin").with("AXValue", "1234");
        let labels = [
            node("AXStaticText", "Unused").with("AXValue", "Town"),
            node("AXButton", "Zip"),
            secret,
        ];
        let tree = Mac::new(
            route,
            showing(
                ["Unused", "Zip", "Pin"]
                    .map(field)
                    .into_iter()
                    .chain(labels),
            ),
        )
        .read(json!({}));
        let read: Vec<_> = by_path(&tree)
            .into_values()
            .filter_map(|node| node.title_element)
            .collect();
        assert_eq!(read, ["Town", "Zip", "Pin"]);
    }

    fn urls_and_styled_text_are_got_as_strings(route) {
        let link = node("AXLink", "Home")
            .with("AXURL", json!({"url": "https://example.com/a"}))
            .with("AXHelp", json!({"styled": "bold"}));
        let mac = Mac::new(route, showing([link]));
        let results = mac.send(json!([
            locate(guard(&[0, 0], "Home")),
            get("AXURL"),
            get("AXHelp")
        ]));
        assert_eq!(
            results[1..],
            [
                json!({"value": "https://example.com/a"}),
                json!({"value": "bold"})
            ]
        );
    }

    fn a_check_that_cannot_be_read_fails(route) {
        let mac = Mac::new(route, office());
        fault(&mac, "Save", json!({"name": "AXTitle", "error": -25200}));
        assert_eq!(
            mac.refusal(json!([locate(guard(&[0, 0], "")), press()])),
            "stale"
        );
        mac.assert_untouched();
    }

    fn the_checks_come_after_the_needs(route) {
        let mac = Mac::new(route, office());
        let rename = json!({"set": {"target": "self", "title": "Discard"}});
        fault(&mac, "Name", json!({"name": "AXValue", "after": rename}));
        let ops = json!([
            control("Name").with("needs", json!({"settable": "AXValue"})),
            set("AXValue", "x")
        ]);
        assert_eq!(mac.refusal(ops), "stale");
    }

    fn whenever_a_row_is_inserted_the_right_button_is_pressed_or_none(route) {
        let insert =
            json!({"insert": {"into": labelled("People"), "index": 0, "node": person("New", 220)}});
        let ops = json!([locate(bobs_delete()), press()]);
        let mut outcomes = std::collections::BTreeSet::new();
        for call in 1.. {
            let mac = Mac::new(route, office());
            mac.apply(json!({"at_call": {"n": call, "do": insert}}));
            mac.send(ops.clone());
            outcomes.insert(pressed(&mac).to_string());
            if mac.count(json!({"role": "AXRow"})) == 2 {
                break;
            }
        }
        assert_eq!(Vec::from_iter(outcomes), [r#"["Bob"]"#, "[]"]);
    }

    fn a_click_follows_a_window_that_moved_after_the_locate(route) {
        let mac = Mac::new(route, office());
        let shift = json!({"move": {"target": labelled("Draft"), "dy": 200}});
        fault(&mac, "Wrap", json!({"call": "action", "after": shift}));
        let ops = json!([control("Save"), control("Wrap"), press(), click(middle(0))]);
        assert_eq!(mac.answer(ops), json!({"x": 150, "y": 340}));
        assert_eq!(mac.journal().last().unwrap(), "click left 1 Save");
    }

    fn typing_stops_when_another_app_takes_the_front(route) {
        let mac = Mac::new(route, office());
        let steal = json!({"activate": {"app": "Viewer"}});
        mac.apply(json!({"on": {"target": labelled("Name"), "trigger": "change", "do": steal}}));
        let typing = text("abc").with("receiver", json!({"pid": EDITOR}));
        let results = mac.send(json!([control("Name"), {"op": "focus"}, typing]));
        assert_eq!(failure(&results), ("not_in_front".into(), true));
        assert_eq!(
            mac.journal()
                .iter()
                .filter(|line| line.starts_with("text"))
                .collect::<Vec<_>>(),
            ["text a"]
        );
    }

    fn exposing_an_app_works_although_it_reports_an_error(route) {
        let content = node("AXWebArea", "Page")
            .with("hidden", true)
            .with("name", "page");
        let mut electron = showing([content]);
        electron["apps"][0]["root"]["on"] = json!({"set:AXManualAccessibility": {"show": "#page"}});
        let mac = Mac::new(route, electron);
        mac.apply(json!({"fault": {"call": "set", "error": -25205}}));
        assert_eq!(titles(&mac.read(json!({}))), "W");
        mac.answer(json!({"op": "expose", "pid": EDITOR}));
        assert_eq!(titles(&mac.read(json!({}))), "W Page");
    }

    fn a_locked_screen_shows_no_window_and_no_loop_is_entered(route) {
        let mac = Mac::new(route, office());
        mac.set_machine(|machine| machine.locked = true);
        let tree = mac.read(json!({"app": {"pid": VIEWER}}));
        assert!(tree.nodes.iter().all(|node| node.loops), "{tree:#?}");
        assert_eq!(mac.refusal(json!([control("Save"), press()])), "locked");
    }

    fn an_element_reports_the_same_text_to_a_read_and_to_a_check(route) {
        for odd in [
            json!("a\u{0}b\r\n"),
            json!({"styled": "bold"}),
            json!({"url": "file:///a"}),
            json!({"bytes": [97, 255]}),
        ] {
            let mac = Mac::new(route, showing([node("AXButton", "").with("AXTitle", odd)]));
            let title = by_path(&mac.read(json!({})))[&vec![0, 0]].title.clone();
            mac.answer(locate(guard(&[0, 0], &title.unwrap_or_default())));
        }
    }

    fn a_window_keeps_both_its_titles(route) {
        let mac = Mac::new(route, office());
        mac.apply(
            json!({"quirks": {"target": labelled("Photo"), "set": {"server_title": "Photo 🔊"}}}),
        );
        let photo = &mac.answer(json!({"op": "windows", "pid": VIEWER}))["windows"][0];
        assert_eq!([&photo["title"], &photo["ax_title"]], ["Photo 🔊", "Photo"]);
    }
}

// Hammerspoon can list only the windows of the current Space.
on_routes! { [fixture, jxa, plugin]
    fn a_window_on_another_space_is_listed_and_can_be_activated(route) {
        let mac = Mac::new(route, office());
        mac.apply(json!({"quirks": {"target": labelled("Photo"), "set": {"space": 2}}}));
        let view = || {
            let photo = &mac.answer(json!({"op": "windows", "pid": VIEWER}))["windows"][0];
            json!([photo["id"], photo["on_screen"], photo["ax_title"]])
        };
        assert_eq!(view(), json!([21, false, null]));
        mac.answer(json!({"op": "activate", "pid": VIEWER, "window_id": 21}));
        assert_eq!(view(), json!([21, true, "Photo"]));
    }
}

on_routes! { [hammerspoon, jxa]
    fn a_reply_that_is_lost_after_the_press_counts_as_dispatched(route) {
        for effect in [Effect::Kill, Effect::Truncate(0), Effect::Truncate(30)] {
            let mac = Mac::new(route, office());
            mac.sim
                .inject(route.tool(), When::FirstEvent, effect.clone());
            let (_, dispatched) = failure(&mac.send(json!([control("Wrap"), press()])));
            assert!(dispatched, "{effect:?}");
            assert_eq!(mac.journal(), ["action AXPress Wrap"]);
        }
    }

    fn stray_lines_before_the_reply_are_ignored(route) {
        let mac = Mac::new(route, office());
        mac.sim.inject(
            route.tool(),
            When::Always,
            Effect::Noise(r#"{"id": "x", "results": []}"#.into()),
        );
        assert_eq!(mac.answer(json!([control("Save"), get("AXTitle")])), "Save");
    }

    fn a_missing_tool_has_sent_nothing(route) {
        let mac = Mac::new(route, office());
        mac.sim.set_installed(route.tool(), false).unwrap();
        assert_eq!(mac.refusal(json!([control("Save"), press()])), "missing");
    }
}
