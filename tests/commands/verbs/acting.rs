//! What each verb does to its element, and what it says changed.

use crate::commands::scene::*;
use crate::harness::*;

fn changed_lines(result: &Json) -> Vec<String> {
    let lines = result["changes"]["lines"].as_array().unwrap().iter();
    lines
        .map(|line| {
            format!(
                "{} {}",
                line["kind"].as_str().unwrap(),
                line["text"].as_str().unwrap()
            )
        })
        .collect()
}

on_routes! {
    fn a_switch_is_set_once_and_verified(route) {
        let mac = Mac::new(route, editor(json!([checkbox("Wrap")])));
        let first = mac.result("check Wrap");
        assert_has(&first, json!({"delivery": "verified", "changed": true, "complete": true}));
        let pair = [r#"removed @e1 [checkbox] "Wrap" = off"#, r#"added @e1 [checkbox] "Wrap" = on"#];
        assert_eq!(changed_lines(&first), pair);
        assert_has(&mac.result("check Wrap"), json!({"delivery": "not_sent", "changed": false}));
        assert_has(&mac.result("uncheck @e1 --no-changes"), json!({"delivery": "verified", "changes": null}));
        assert_eq!(drain(&mac), ["action AXPress Wrap", "action AXPress Wrap"]);
        assert!(!is_on(&mac, "Wrap"));
    }

    fn a_switch_that_lies_is_pressed_once_and_judged_by_its_state(route) {
        let faulty = |title: &str, fault: Json| checkbox(title).with("faults", json!([fault.with("call", "action")]));
        let boxes = json!([faulty("Loud", json!({"error": -25200})), faulty("Deaf", json!({"ignore": true}))]);
        let mac = Mac::new(route, editor(boxes));
        assert_eq!(mac.result("check Loud --retries 2")["delivery"], "verified");
        assert_eq!(mac.error("check Deaf --retries 2")["delivery"], "sent");
        assert_eq!(drain(&mac), ["action AXPress Loud", "action AXPress Deaf"]);
    }

    fn a_new_sheet_comes_with_refs_that_work(route) {
        let sheet = json!({"role": "AXSheet", "name": "sheet", "children": [
            {"role": "AXStaticText", "value": "Sure?"},
            control("AXButton", "Yes").with("on", json!({"AXPress": {"remove": "#sheet"}})),
        ]});
        let ask = json!({"AXPress": {"insert": {"into": {"role": "AXWindow"}, "node": sheet}}});
        let mac = Mac::new(route, editor(json!([control("AXButton", "Erase").with("on", ask)])));
        let opened = changed_lines(&mac.result("click Erase"));
        assert_eq!(opened, ["added @e2 [sheet]", r#"added @e3 [static-text] "Sure?""#, r#"added @e4 [button] "Yes""#]);
        assert_eq!(changed_lines(&mac.result("click @e4")), ["removed @e2 [sheet]"]);
    }

    fn real_events_go_out_only_with_their_app_in_front(route) {
        let mac = Mac::new(route, editor(json!([control("AXButton", "Go")])));
        mac.apply(json!({"activate": {"app": "Viewer"}}));
        mac.result("click Go --app Editor --no-changes");
        assert_eq!(mac.front_app(), "Viewer");
        drain(&mac);
        for command in ["click Go --count 2 --mods cmd", "right-click Go", "hover Go", "press cmd+k escape"] {
            mac.result(&format!("{command} --app Editor --no-changes"));
        }
        let mut journal = drain(&mac);
        journal.retain(|line| !line.contains("AXRaise") && !line.starts_with("set ") && line != "click left 1 Go");
        let expected = ["activate Editor", "click left 2 Go", "click right 1 Go", "key cmd+k", "key escape"];
        assert_eq!(journal, expected);
    }

    fn a_field_is_filled_by_a_route_that_its_app_honours(route) {
        let page = json!({"role": "AXWebArea", "children": [field("Email").with("value", "old").with("quirks", json!({"writes": "shown"}))]});
        let content = json!([field("Name"), page, field("Stubborn").with("quirks", json!({"writes": "ignored"}))]);
        let mac = Mac::new(route, editor(content));
        let fill = |arguments: &str| mac.result(&format!("fill {arguments} --no-changes"));
        assert_has(&fill("Name --text Zoë"), json!({"via": "value", "delivery": "verified"}));
        assert_has(&fill("Email --text a@b.c"), json!({"via": "keys", "delivery": "verified"}));
        assert_eq!([text_of(&mac, "Name"), text_of(&mac, "Email")], ["Zoë", "a@b.c"]);
        fill("Email --text ''");
        assert_eq!(text_of(&mac, "Email"), "");
        drain(&mac);
        assert_says(&mac.error("fill Stubborn --text x --submit")["hints"], "--via keys");
        assert_eq!(drain(&mac), ["set AXValue Stubborn"]);
        let args = ["fill", "Stubborn", "--text-stdin", "--via", "keys", "--no-changes"];
        mac.run_with_stdin(&args, "typed\n").text();
        assert_eq!(text_of(&mac, "Stubborn"), "typed");
    }

    fn a_list_and_a_tab_group_have_options(route) {
        let tabs = json!({"role": "AXTabGroup", "title": "Pane", "children": [
            control("AXRadioButton", "General").with("value", 1), control("AXRadioButton", "Advanced"),
        ]});
        let list = json!({"role": "AXTable", "title": "People", "children": [people(&["Ann", "Bo"])]});
        let mac = Mac::new(route, editor(json!([tabs, list])));
        assert_eq!(mac.result("select Pane --option General")["changed"], false);
        assert_says(&mac.error("select People --option Cy --timeout 0")["message"], r#"\"Ann\", \"Bo\""#);
        assert_untouched(&mac);
        for choice in ["Pane --option advanced", "People --option Bo"] {
            assert_eq!(mac.result(&format!("select {choice} --no-changes"))["delivery"], "verified");
        }
        assert!(is_on(&mac, "Advanced"));
        assert_eq!(mac.count(json!({"role": "AXRow", "selected": true, "has": labelled("Bo")})), 1);
    }

    fn read_gives_a_whole_window_and_never_a_password(route) {
        let secret = field("Password").with("subrole", "AXSecureTextField").with("value", "hunter2");
        let long = "word ".repeat(6000);
        let content = json!([{"role": "AXStaticText", "value": "One\nTwo"}, secret, field("Log").with("value", &*long)]);
        let mac = Mac::new(route, editor(content));
        assert_has(&mac.result("read Log"), json!({"text": long, "complete": true}));
        assert_eq!(mac.result("read")["text"], format!("One\nTwo\nPassword\nLog\n{long}"));
        assert!(mac.run("read").text().starts_with("\"One\\nTwo\"\n"));
        assert_eq!(mac.error("read Password")["code"], "NOT_ACTIONABLE");
    }
}

#[test]
fn a_flood_of_changes_is_cut_off() {
    let many = json!({"role": "AXButton", "title": "B{i}", "repeat": 90, "at": [0, 0, 10, 10]});
    let flood = json!({"AXPress": {"insert": {"into": {"role": "AXWindow"}, "node": many}}});
    let mac = Mac::new(
        Route::Fixture,
        editor(json!([control("AXButton", "More").with("on", flood)])),
    );
    let result = mac.result("click More");
    assert_has(&result["changes"], json!({"added": 90, "omitted": 50}));
    assert_eq!(changed_lines(&result).len(), 40);
}

#[test]
fn a_dry_run_of_any_verb_starts_no_tool() {
    let mac = Mac::new(Route::Auto, "basic");
    #[rustfmt::skip]
    let verbs = [
        "click X", "right-click X", "hover X", "drag X --to Y", "fill X --text y", "press return",
        "check X", "uncheck X", "select X --option Y", "scroll down", "menu click X",
        "dialog file --path /tmp/x", "dialog accept", "dialog dismiss", "notifications dismiss X",
        "apps launch X", "apps quit X", "open https://example.com", "clipboard set --text x",
        "window move --active-window --x 0 --y 0", "window close --active-window",
        "window resize --active-window --width 9 --height 9", "window minimize --active-window",
        "settings animations off",
    ];
    for verb in verbs {
        assert_eq!(
            mac.result(&format!("{verb} --dry-run"))["delivery"],
            "not_sent",
            "{verb}"
        );
    }
    assert_eq!(mac.spawns(), 0);
}
