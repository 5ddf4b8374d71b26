//! Which elements the selector flags pick.

use crate::commands::scene::*;
use crate::harness::*;

on_routes! {
    fn filters_and_limits_pick_the_same_nodes(route) {
        let mac = Mac::new(route, "basic");
        for (flags, ids) in [
            ("", "1 1.1 1.1.1 1.1.2 1.1.3 1.1.4 1.2 1.3 2 2.1"),
            ("--max-depth 1", "1 1.1 1.2 1.3 2 2.1"),
            ("--role text-area --limit 1", "1.2"),
            ("--limit 0", ""),
            ("--title-contains NEW-T", "1.1.1"),
            ("--value-contains directory", "2.1"),
            ("--focused true --role AXTextArea", "1.2"),
            ("--window-title-contains docs", "1 1.1"),
            ("--app finder --enabled false", "1.1.1"),
            ("--bundle-id com.apple.finder --subrole axsearchfield", "1.1.3"),
        ] {
            let nodes = &mac.result(&format!("ax list {flags}"))["nodes"];
            assert_eq!(column(nodes, "node_id"), Json::from_iter(ids.split_whitespace()), "{flags}");
        }
        let get = "ax attr get --window-title-contains docs --node-id 1.1 --name AXDescription";
        assert_eq!(mac.result(get)["value"], "manual");
        assert_untouched(&mac);
    }
}

#[test]
fn the_five_strategies_ignore_case_in_every_command() {
    let titles = ["Save", "Save As…", "Autosave", "ÉTÉ"];
    let buttons = titles.map(|title| control("AXButton", title));
    let mac = Mac::new(Route::Fixture, editor(json!(buttons)));
    for (strategy, text, count, first) in [
        ("contains", "SAVE", 3, "Save"),
        ("exact", "save", 1, "Save"),
        ("exact", "été", 1, "ÉTÉ"),
        ("prefix", "save ", 1, "Save As…"),
        ("suffix", "SAVE", 2, "Save"),
        ("regex", "^a.*E$", 1, "Autosave"),
    ] {
        let selector = format!("--match-strategy {strategy} --title-contains '{text}' --nth 1");
        let got = mac.result(&format!("ax attr get {selector} --name AXTitle"));
        assert_has(&got, json!({"matched_count": count, "value": first}));
    }
}

#[test]
fn a_value_is_matched_and_shown_by_its_first_160_characters() {
    let long = format!("{}tail", "é".repeat(160));
    let mac = Mac::new(
        Route::Fixture,
        editor(json!([field("Notes").with("value", long)])),
    );
    let previews = |text: &str| {
        let listed = mac.result(&format!("ax list --value-contains {text}"));
        column(&listed["nodes"], "value_preview")
    };
    assert_eq!(previews("É"), json!([format!("{}...", "é".repeat(160))]));
    assert_eq!(previews("tail"), json!([]));
}
