//! Finding the intended target.

use crate::commands::scene::*;
use crate::harness::*;
use std::collections::BTreeSet;

/// An app whose one window has the id `pid` and a checkbox named like the window.
fn named(name: &str, pid: i32, title: &str) -> Json {
    json!({
        "app": {"name": name, "pid": pid},
        "root": {"role": "AXWindow", "title": title, "window_id": pid, "children": [checkbox(title)]},
    })
}

fn table(route: Route) -> Mac {
    let table =
        json!({"role": "AXTable", "name": "table", "children": [people(&["Ann", "Bob", "Cy"])]});
    Mac::new(route, editor(json!([table])))
}

/// Makes `change` before each AX call of a command in turn, and gives the rows that were pressed.
fn pressed_rows(route: Route, line: &str, change: &Json, step: usize) -> Vec<String> {
    let mut outcomes = BTreeSet::new();
    let calm = table(route);
    calm.result(line);
    let press = calm.events()[0]["ax_call"].as_u64().unwrap();
    let read = {
        let mac = table(route);
        mac.result("wait ax-present --role AXButton");
        mac.sim.counters().ax_calls
    };
    // The last guard read and the press are one step too close for anything to be checked between.
    for call in (read + 1..press).step_by(step) {
        let mac = table(route);
        mac.apply(json!({"at_call": {"n": call, "do": change}}));
        let run = mac.run(&format!("--error-format json {line}"));
        let rows = column(&json!(mac.events()), "row");
        if run.code != Some(0) {
            assert_has(
                &run.error(),
                json!({"code": "STALE_REF", "delivery": "not_sent"}),
            );
        }
        assert_eq!(rows[0].is_string(), run.code == Some(0), "{run:?}");
        outcomes.insert(rows.to_string());
    }
    outcomes.into_iter().collect()
}

on_routes! { [hammerspoon, jxa]
    fn an_app_answers_to_the_name_that_a_person_would_type(route) {
        let mut calculator = named("計算機", 3, "C");
        calculator["app"]["bundle_name"] = "Calculator".into();
        let mac = Mac::new(route, desktop([
            named("\u{200e}WhatsApp", 1, "A"),
            named("Logic\u{a0}Pro", 2, "B"),
            calculator,
            named("Cafe\u{301} \"%s\"", 4, "D"),
            named("LogicPro", 5, "E"),
        ]));
        let names = [("whatsapp", 1), ("Logic Pro", 2), ("Calculator", 3), ("計算機", 3),
                     ("CAFÉ \"%s\"", 4), ("LogicPro", 5)];
        for (name, pid) in names {
            mac.result(&format!("ax click --role AXCheckBox --app '{name}'"));
            assert_eq!(mac.events().last().unwrap()["pid"], pid);
            mac.result(&format!("window activate --app '{name}'"));
            assert_eq!(mac.events().last().unwrap()["pid"], pid);
        }
        assert_eq!(column(&mac.result("windows list --app calc")["windows"], "window_id"), json!([3]));
    }

    fn two_processes_of_one_name_must_be_told_apart(route) {
        let mac = Mac::new(route, desktop([named("Twin", 1, "Work"), named("Twin", 2, "Home")]));
        for line in ["ax click --role AXCheckBox --app Twin", "window activate --app Twin"] {
            let error = mac.error(line);
            assert_eq!(error["code"], "AMBIGUOUS");
            assert_says(&error, "(pid 1), \\\"Twin\\\" (pid 2)");
        }
        assert_says(&mac.result("ax list --app Twin")["warnings"], "this is pid 1");
        mac.result("ax click --role AXCheckBox --app Twin --window-title-contains Home");
        mac.result("ax click --role AXCheckBox --pid 2");
        assert_eq!(drain(&mac), ["action AXPress Home"; 2]);
    }

    fn a_blank_window_in_front_is_passed_over(route) {
        let ghost = json!({"role": "AXWindow", "window_id": 10, "frame": [0, 0, 500, 500], "quirks": {"invisible": true}});
        let real = named("", 11, "News")["root"].take();
        let mac = Mac::new(route, desktop([app("Browser", 1, [ghost, real])]));
        assert_eq!(mac.result("window activate --active-window")["selected_window_id"], 11);
        assert_eq!(mac.result("observe screenshot --app Browser")["target"]["window_id"], 11);
        mac.result("ax click --role AXCheckBox");
        assert_eq!(drain(&mac).last().unwrap(), "action AXPress News");
    }

    fn either_title_of_a_window_works_everywhere(route) {
        let mut player = named("Player", 1, "Clip - Audio playing");
        player["root"]["quirks"] = json!({"server_title": "Clip 🔊"});
        let mac = Mac::new(route, desktop([player]));
        let listed = mac.result("windows list")["windows"][0]["window_title"].take();
        for title in [listed.as_str().unwrap(), "audio PLAYING"] {
            for line in [
                "window activate",
                "wait window-present",
                "observe screenshot --role AXCheckBox",
                "ax click --role AXCheckBox",
            ] {
                mac.result(&format!("{line} --app Player --window-title-contains '{title}'"));
            }
        }
        assert_eq!(drain(&mac).iter().filter(|line| line.contains("AXPress")).count(), 2);
    }

    fn a_sheet_is_reached_through_its_parent(route) {
        let sheet = json!({"role": "AXSheet", "window_id": 12, "size": [200, 100],
                           "quirks": {"server_title": "Export"}, "children": [checkbox("Hide")]});
        let mac = Mac::new(route, editor(json!([field("Name"), sheet])));
        mac.apply(json!({"activate": {"app": "Viewer"}}));
        mac.result("window activate --window-id 12");
        mac.result("ax click --role AXCheckBox --window-title-contains Export");
        mac.result("ax click --role AXCheckBox --fallback-order frame-center,ax-press");
        assert_eq!(drain(&mac), ["activate Editor", "action AXPress Hide", "click left 1 Hide"]);

        let cover = named("", 13, "Cover")["root"].take().with("frame", json!([90, 90, 700, 500]));
        mac.apply(json!({"insert": {"into": {"app": "Editor"}, "node": cover}}));
        mac.result("window activate --window-id 13");
        mac.result("ax click --role AXCheckBox --window-title-contains Export");
        assert_eq!(drain(&mac).last().unwrap(), "action AXPress Hide");
    }

    fn when_a_row_is_inserted_the_right_button_is_pressed_or_none(route) {
        let insert = json!({"insert": {"into": "#table", "index": 0, "node": people(&["Eve"])}});
        let swap = json!([insert, {"remove": {"role": "AXRow", "has": labelled("Cy")}}]);
        let line = "ax click --role AXButton --nth 2 --retries 1 --retry-delay-ms 1";
        for change in [insert.clone(), swap] {
            for rows in pressed_rows(route, line, &change, 2) {
                assert!(rows == "[]" || rows == r#"["Bob"]"#, "{rows}");
            }
        }
        let reselecting = "ax click --role AXButton --nth 2 --reselect-before-click";
        assert_eq!(pressed_rows(route, reselecting, &insert, 100), [r#"["Bob"]"#]);
    }

    fn an_element_that_is_destroyed_or_reused_is_not_pressed(route) {
        let line = "ax click --role AXButton --nth 2 --allow-coordinate-fallback";
        let remove = json!({"remove": {"role": "AXRow", "has": labelled("Bob")}});
        for change in [remove, json!({"reuse": "#table"})] {
            assert_eq!(pressed_rows(route, line, &change, 100), ["[]"]);
        }
    }

    fn a_button_deep_in_its_row_is_guarded_by_the_row_too(route) {
        let nested = json!({"role": "AXGroup", "nest": 4, "children": [control("AXButton", "Delete")]});
        let mut rows = people(&["Ann", "Bob", "Cy"]);
        rows["children"][1] = nested;
        let mac = Mac::new(route, editor(json!([{"role": "AXTable", "name": "table", "children": [rows]}])));
        let line = "ax click --node-id 1.1.2.2.1.1.1.1";
        mac.result(line);
        let reuse = json!({"target": {"role": "AXButton", "nth": 2}, "name": "AXEnabled",
                           "skip": 2, "times": 1, "before": {"reuse": "#table"}});
        mac.apply(json!({"fault": reuse}));
        assert_eq!(mac.error(line)["code"], "STALE_REF");
        assert_eq!(column(&json!(mac.events()), "row"), json!(["Bob"]));
    }

    fn a_fallback_click_follows_a_window_that_has_moved(route) {
        let line = "ax click --role AXButton --nth 2 --fallback-order frame-center,ax-press";
        let shift = json!({"move": {"target": labelled("Draft"), "dy": 24}});
        assert_eq!(pressed_rows(route, line, &shift, 100), [r#"["Bob"]"#]);
    }

    fn activation_counts_only_once_the_app_is_seen_in_front(route) {
        let mac = Mac::new(route, editor(json!([checkbox("Wrap")])));
        set_quirks(&mac, json!({"app": "Viewer"}), json!({"activation_ms": 800}));
        mac.result("window activate --app Viewer --wait-ms 60000");
        assert_eq!(mac.front_app(), "Viewer");
        set_quirks(&mac, json!({"app": "Editor"}), json!({"never_activates": true}));
        let error = mac.error("window activate --app Editor --wait-ms 100");
        assert_has(&error, json!({"code": "TIMEOUT", "delivery": "sent"}));
    }

    fn nothing_is_sent_to_an_app_that_takes_the_front_back(route) {
        let mac = Mac::new(route, editor(json!([field("Name")])));
        let steal = json!({"activate": {"app": "Viewer"}});
        mac.apply(json!([
            steal, {"clipboard": "mine"},
            {"on": {"target": {"app": "Editor"}, "trigger": "activate", "do": steal}},
        ]));
        for line in ["ax type --text a --paste", "ax click --fallback-order coordinate,ax-press"] {
            let error = mac.error(&format!("{line} --app Editor --role AXTextField"));
            assert_has(&error, json!({"code": "NOT_ACTIONABLE", "delivery": "not_sent"}));
        }
        let is_input = |line: &&String| ["key", "text", "click"].iter().any(|k| line.starts_with(k));
        assert_eq!(drain(&mac).iter().find(is_input), None);
        assert_eq!(mac.clipboard().unwrap(), "mine");
    }

    fn a_retry_keeps_to_the_app_that_was_in_front(route) {
        let steal = json!([{"activate": {"app": "Viewer"}}, {"set": {"target": "self", "title": "Alias"}}]);
        let fault = json!({"call": "set", "name": "AXFocused", "times": 1, "after": steal});
        let mac = Mac::new(route, editor(json!([field("Name").with("faults", json!([fault]))])));
        let result = mac.result("ax type --role AXTextField --text a --retries 1 --retry-delay-ms 1");
        assert_eq!(result["meta"]["attempts_used"], 2);
        assert_eq!(drain(&mac)[0], "set AXValue Alias");
        assert_eq!(mac.front_app(), "Editor");
    }
}

// Under `auto`, Hammerspoon reads and acts, and JXA lists what Hammerspoon cannot see.
on_routes! { [auto, jxa]
    fn a_window_on_another_space_is_listed_explained_and_activated(route) {
        let mac = Mac::new(route, editor(json!([checkbox("Wrap")])));
        set_quirks(&mac, labelled("Photo"), json!({"space": 2}));
        assert_eq!(column(&mac.result("windows list")["windows"], "on_screen"), json!([true, false]));
        assert_eq!(column(&mac.result("windows list --on-screen-only")["windows"], "window_id"), json!([11]));
        let click = "ax click --app Viewer --role AXTextField";
        for flags in ["", "--window-title-contains Photo"] {
            assert_says(&mac.error(&format!("{click} {flags}")), "on another Space");
        }
        assert_says(&mac.result("ax list --app Viewer")["warnings"], "on another Space");
        let crop = mac.error("observe screenshot --window-id 21 --role AXTextField");
        assert_says(&crop, "window activate");
        assert_eq!(mac.result("window activate --window-id 21")["delivery"], "verified");
        mac.result(click);
    }
}

#[test]
fn hammerspoon_alone_says_that_it_cannot_see_other_spaces() {
    let mac = Mac::new(Route::Hammerspoon, editor(json!([])));
    set_quirks(&mac, labelled("Photo"), json!({"space": 2}));
    assert_says(&mac.result("windows list")["warnings"], "other Spaces");
    assert_says(&mac.error("window activate --window-id 21"), "other Spaces");
}
