//! Trees that are hard to read.

use crate::commands::scene::*;
use crate::harness::*;

fn electron(route: Route, on_request: Json) -> Mac {
    let page = json!({"role": "AXWebArea", "hidden": true, "name": "page", "children": [checkbox("Mute")]});
    let close = json!({"role": "AXButton", "subrole": "AXCloseButton"});
    let mac = Mac::new(
        route,
        editor(json!([close, {"role": "AXGroup", "children": [page]}])),
    );
    let (app, name) = (json!({"app": "Editor"}), "AXManualAccessibility");
    mac.apply(json!([
        {"on": {"target": app, "trigger": format!("set:{name}"), "do": on_request}},
        {"fault": {"target": app, "call": "set", "name": name, "error": -25205}},
    ]));
    mac
}

on_routes! { [hammerspoon, jxa]
    fn an_electron_window_is_woken(route) {
        let mac = electron(route, json!({"after": {"ms": 500, "do": {"show": "#page"}}}));
        mac.result("ax click --role AXCheckBox");
        assert_eq!(drain(&mac), ["set AXManualAccessibility Editor", "action AXPress Mute"]);
    }

    fn a_window_that_stays_bare_is_explained(route) {
        let error = electron(route, json!([])).error("ax click --role AXCheckBox");
        assert_says(&error["hints"], "shows no content");
    }

    fn deep_nesting_is_reached_and_a_limit_is_flagged(route) {
        let nested = |depth: u32, title| {
            json!({"role": "AXGroup", "nest": depth, "children": [control("AXLink", title)]})
        };
        let mac = Mac::new(route, editor(json!([nested(25, "Near")])));
        mac.result("ax click --role AXLink");
        for limit in ["--max-depth 20", "--limit 3", "--limit 3 --enabled true"] {
            assert_eq!(mac.result(&format!("ax list {limit}"))["complete"], false, "{limit}");
        }
        mac.apply(json!({"insert": {"into": labelled("Draft"), "node": nested(300, "Far")}}));
        assert_says(&mac.result("ax list --role AXLink")["warnings"], "nested too deep");
        assert_says(&mac.error("ax click --title-contains Far"), "read only in part");
        assert_eq!(drain(&mac), ["action AXPress Near"]);
    }

    fn a_loop_ends_the_branch_and_loses_no_sibling(route) {
        let lists = |label| json!({"links": {"AXChildren": labelled(label)}});
        let inner = control("AXGroup", "Inner").with("quirks", lists("Outer"));
        let scene = editor(json!([
            control("AXGroup", "Outer").children([inner, checkbox("Wrap").with("quirks", lists("Wrap"))]),
            control("AXGroup", "Last").with("quirks", lists("Draft")),
        ]));
        let mac = Mac::new(route, scene.with("tools", json!({"osascript": {"element_hash_values": 1}})));
        let listed = mac.result("ax list");
        assert_eq!(column(&listed["nodes"], "title"), json!(["Draft", "Outer", "Inner", "Wrap", "Last"]));
        assert_eq!(listed["complete"], true);
        assert_eq!(mac.result("ax list --limit 4")["nodes"][3]["title"], "Wrap");
        mac.result("ax click --role AXCheckBox");
        assert!(is_on(&mac, "Wrap"));
    }

    fn a_slow_table_does_not_hide_the_toolbar_after_it(route) {
        let rows = control("AXRow", "Row {i}").with("repeat", 700);
        let table = json!({"role": "AXTable", "quirks": {"offscreen_row_ms": 200}, "children": [rows]});
        let mac = Mac::new(route, editor(json!([
            {"role": "AXScrollArea", "size": [0, 240], "children": [table]},
            {"role": "AXToolbar", "children": [control("AXButton", "Share")]},
        ])));
        mac.result("apps list");
        let listed = with_enough_time(|factor| {
            let run = mac.run(&format!("--format json ax list --timeout-ms {}", 3000 * factor));
            // The rows on screen answer at once, so only a busy machine keeps a read from them.
            run.stdout.contains("Row 10").then(|| run.json()["result"].take())
        });
        assert_says(&listed["nodes"], "Share");
        let read = listed["nodes"].to_string().matches("AXRow").count();
        assert_says(&listed["warnings"], &format!("{} or more elements unread", 700 - read));
        let error = mac.error("ax click --title-contains Share --timeout-ms 1000");
        assert_has(&error, json!({"code": "TIMEOUT", "delivery": "not_sent"}));
        let calls = mac.sim.counters().ax_calls;
        mac.result("ax click --node-id 1.2.1");
        mac.result("ax attr set --node-id 1.1.1.600 --name AXSelected --value true --value-type bool");
        assert_eq!(drain(&mac), ["action AXPress Share", "set AXSelected Row 600"]);
        assert!(mac.sim.counters().ax_calls - calls < 300, "the hidden rows were walked");
    }

    fn a_frozen_app_is_reported_and_spoils_no_other(route) {
        let mac = Mac::new(route, editor(json!([checkbox("Wrap")])));
        mac.apply(json!({"freeze": {"app": "Editor"}}));
        let windows = mac.result("windows list");
        assert_eq!(column(&windows["windows"], "window_id"), json!([11, 21]));
        assert_says(&windows["warnings"], "Editor\\\" is not responding");
        assert_says(&mac.result("ax list --app Viewer"), "Caption");
        let error = mac.error("ax click --role AXCheckBox --timeout-ms 1000");
        assert_has(&error, json!({"code": "TIMEOUT", "delivery": "not_sent"}));
        mac.apply(json!({"thaw": {"app": "Editor"}}));
        assert_untouched(&mac);
    }

    fn the_first_label_that_says_something_is_shown_and_matched(route) {
        let button = |title: Json, description: &str| {
            json!({"role": "AXButton", "description": description}).with("AXTitle", title)
        };
        let mac = Mac::new(route, editor(json!([
            button("".into(), "Empty"),
            button(Json::Null, "Absent"),
            button(" \u{200e}".into(), "Blank"),
            button(7.into(), "Number"),
            button(json!({"styled": "Styled"}), "Unused"),
            {"role": "AXStaticText", "value": "Words"},
            {"role": "AXButton"},
        ])));
        let labels = ["Empty", "Absent", "Blank", "Number", "Styled", "Words"];
        let listed = mac.run("ax list");
        let titles = listed.text().lines().map(|line| line.split('\t').nth(3).unwrap());
        let titles: Vec<_> = titles.map(|cell| &cell["title=".len()..]).collect();
        assert_eq!(titles, [&["Draft"], &labels[..], &[""]].concat());
        for (number, label) in (1..).zip(labels) {
            let got = mac.result(&format!("ax attr get --title-contains {label} --name AXRole"));
            assert_eq!(got["node_id"], format!("1.{number}"));
        }
    }

    fn odd_values_and_frames_are_listed(route) {
        let valued = |value: Json| control("AXGroup", "G").with("AXValue", value);
        let mac = Mac::new(route, editor(json!([
            valued(json!(true)),
            valued(json!(-0.25)),
            valued(json!(9_007_199_254_740_991_i64)),
            valued(json!({"x": 1, "y": 2})),
            valued(json!([1, "a"])),
            valued(json!({"url": "https://example.com/a"})),
            valued(json!({"repeat": "😀", "times": 100_000})),
            checkbox("Far").with("frame", json!([-1e15, 1e15, 0.5, 0])),
        ])));
        let cut = format!("{}...", "😀".repeat(160));
        assert_eq!(
            column(&mac.result("ax list")["nodes"], "value_preview"),
            json!([null, "true", "-0.25", "9007199254740991", null, null, "https://example.com/a", cut, "0"]),
        );
        let error = mac.error("ax click --title-contains G --nth 9");
        assert_eq!(error["code"], "NOT_FOUND");
        let far = mac.result("ax click --role AXCheckBox --fallback-order coordinate,ax-press");
        assert_eq!((&far["action"], is_on(&mac, "Far")), (&json!("ax-press"), true));
    }
}
