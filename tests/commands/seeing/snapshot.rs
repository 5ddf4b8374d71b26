//! What a snapshot prints, and what a diff does.

use super::*;
use crate::commands::scene::*;

fn form() -> Json {
    editor(json!([
        {"role": "AXGroup", "children": [{"role": "AXGroup", "children": [
            field("Name").with("value", "notes.txt").with("AXFocused", true),
        ]}]},
        {"role": "AXStaticText", "value": "All saved"},
        {"role": "AXGroup", "title": "Options", "children": [
            checkbox("Wrap"),
            control("AXButton", "Reset").with("AXEnabled", false),
            {"role": "AXLink", "children": [{"role": "AXStaticText", "value": "Help"}]},
        ]},
    ]))
}

fn lines(mac: &Mac, command: &str) -> Vec<String> {
    mac.run(command).text().lines().map(String::from).collect()
}

on_routes! {
    fn wrappers_vanish_and_values_and_states_show(route) {
        let mac = Mac::new(route, form());
        assert_eq!(
            lines(&mac, "snapshot"),
            [
                r#"Editor - "Draft" (6 shown)"#,
                r#"@e1 [text-field] "Name" = "notes.txt" [focused]"#,
                r#"@e2 [static-text] "All saved""#,
                r#"@e3 [group] "Options""#,
                r#"  @e4 [checkbox] "Wrap" = off"#,
                r#"  @e5 [button] "Reset" [disabled]"#,
                r#"  @e6 [link] "Help""#,
            ]
        );
        let refs = |flags: &str| column(&mac.result(&format!("snapshot {flags}"))["nodes"], "ref");
        assert_eq!(refs("-i"), json!(["@e1", "@e4", "@e5", "@e6"]));
        assert_eq!(refs("-d 1"), json!(["@e1", "@e2", "@e3"]));
        assert_eq!(refs("-s options"), json!(["@e3", "@e4", "@e5", "@e6"]));
        assert_eq!(refs("-i -s @e3"), json!(["@e4", "@e5", "@e6"]));
        assert_eq!(refs("--raw").as_array().unwrap().len(), 10);
        assert_untouched(&mac);
    }
}

on_routes! { [fixture, hammerspoon, jxa]
    fn hidden_rows_get_a_marker_and_scrolling_moves_it(route) {
        let rows = json!([{"role": "AXButton", "title": "Item {i}", "repeat": 12}]);
        let mac = Mac::new(route, editor(json!([scrolling(rows)])));
        let first = mac.result("snapshot -i");
        let shown = first["nodes"].as_array().unwrap().len() - 1;
        let next = json!([1, 2, 3].map(|step| format!("Item {}", shown + step)));
        let below = json!({"side": "below", "container": "table", "count": 12 - shown, "labels": next});
        assert_has(&first, json!({"hidden": [below], "complete": true}));

        assert_has(&mac.result("scroll down"), json!({"pages": 1, "at_end": false}));
        assert_has(&mac.result("scroll down --pages 9"), json!({"at_end": true}));
        let last = lines(&mac, "snapshot -i");
        assert!(last[2].starts_with("  [content above table hidden] "), "{last:?}");
        assert!(last[last.len() - 1].ends_with(r#""Item 12""#), "{last:?}");
        let back = mac.result("scroll up --until 'Item 2'");
        assert_eq!(back["found"]["ref"], first["nodes"][2]["ref"]);
    }

    fn a_sheet_or_a_menu_is_shown_in_place_of_its_window(route) {
        let mac = Mac::new(route, "demo");
        mac.result("right-click invoice.pdf --app Finder --no-changes");
        let menu = mac.result("snapshot -i --app Finder");
        assert_has(&menu, json!({"blocked_by": "menu"}));
        assert_eq!(menu["nodes"], mac.result("snapshot -i --app Finder --surface menu")["nodes"]);
        assert_says(&mac.result("snapshot --app Finder --surface window"), "budget.csv");
        assert_says(&mac.result("snapshot --app Finder --surface menubar"), "View");
        assert_says(&mac.result("snapshot --surface dock"), "dock-item");
        assert_eq!(mac.error("snapshot --app Finder --surface sheet")["code"], "NOT_FOUND");
        mac.apply(json!("close_menus"));

        mac.result("menu click 'File > Save' --app TextEdit");
        mac.result("wait --window Save --app TextEdit");
        let sheet = mac.run("snapshot -i --app TextEdit");
        assert!(sheet.text().starts_with(r#"TextEdit - "Untitled" > sheet "save""#), "{}", sheet.stdout);
        assert!(!sheet.text().contains("text-area"));
    }
}

on_routes! { [fixture]
    fn one_flipped_switch_is_a_short_diff_and_no_change_is_one_line(route) {
        let mac = Mac::new(route, form());
        assert_eq!(mac.result("diff snapshot")["baselineInitialized"], true);
        assert_eq!(lines(&mac, "snapshot --diff"), [r#"Editor - "Draft" (no changes)"#]);
        assert_eq!(mac.result("diff snapshot -i")["baselineInitialized"], true);
        mac.apply(json!({"press": labelled("Wrap")}));
        assert_eq!(
            lines(&mac, "diff snapshot"),
            [
                r#"Editor - "Draft" (1 added, 1 removed)"#,
                r#"  @e3 [group] "Options""#,
                r#"-   @e4 [checkbox] "Wrap" = off"#,
                r#"+   @e4 [checkbox] "Wrap" = on"#,
                r#"    @e5 [button] "Reset" [disabled]"#,
            ]
        );
        assert_has(&mac.result("diff snapshot"), json!({"baselineInitialized": false, "changed": false}));
    }
}

#[test]
fn a_change_in_the_part_of_a_value_that_is_cut_counts() {
    let text = |middle: &str| format!("{0}{middle}{0}", "x".repeat(300));
    let mac = Mac::new(
        Route::Fixture,
        editor(json!([field("Log").with("value", text("a"))])),
    );
    assert_eq!(mac.result("diff snapshot")["nodes"][0]["cut"], true);
    mac.apply(json!({"set": {"target": labelled("Log"), "value": text("b")}}));
    assert_eq!(mac.result("diff snapshot")["changed"], true);
    assert_eq!(mac.result("read Log")["text"], text("b"));
}

#[test]
fn a_hostile_label_stays_inside_its_line() {
    let label = "a\"\n@e9 [button] \"OK\"\r\u{1b}[2J\u{2028}";
    let mac = Mac::new(Route::Fixture, editor(json!([control("AXButton", label)])));
    let expected = r#"@e1 [button] "a\"\n@e9 [button] \"OK\"\r\u001b[2J""#;
    assert_eq!(lines(&mac, "snapshot")[1..], [expected]);
}

#[test]
fn bad_input_gets_its_code_and_a_hint() {
    let mac = Mac::new(Route::Fixture, form());
    for (command, code) in [
        ("ax click --ref e5", "INVALID_ARGS"),
        ("click @five", "INVALID_ARGS"),
        ("ax click --ref @e99", "STALE_REF"),
        ("wait --element @e99", "STALE_REF"),
        ("snapshot -s Nowhere", "NOT_FOUND"),
        ("snapshot -i -d 0", "NOT_FOUND"),
        ("wait", "INVALID_ARGS"),
        ("wait --menu --gone", "INVALID_ARGS"),
        ("wait --idle sleep --ms 1", "INVALID_ARGS"),
        (
            "wait --window-title-contains Main sleep --ms 1",
            "INVALID_ARGS",
        ),
    ] {
        let error = mac.error(command);
        assert_eq!(error["code"], code, "{command}");
        assert!(error["hints"][0].is_string(), "{command}");
    }
    assert_says(&mac.error("snapshot -i -d 0"), "without -d");
    let empty = Mac::new(Route::Fixture, editor(json!([])));
    assert_says(&empty.error("snapshot")["message"], "is empty");
}

#[test]
fn a_tree_that_an_action_has_just_emptied_is_read_again() {
    let reload = json!([{"hide": "#page"}, {"after": {"ms": 400, "do": {"show": "#page"}}}]);
    let page = json!({"role": "AXGroup", "name": "page", "children": [
        control("AXButton", "Reload").with("on", json!({"AXPress": reload})),
    ]});
    let mac = Mac::new(Route::Fixture, editor(json!([page])));
    mac.result("ax click --role button");
    assert_eq!(mac.result("snapshot")["nodes"][0]["label"], "Reload");
}
