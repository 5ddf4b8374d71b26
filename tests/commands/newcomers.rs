//! The mistakes of a first hour each get a step that leads on.

use crate::commands::scene::*;
use crate::harness::*;
use std::fs;

#[test]
fn a_mistaken_command_line_is_told_what_was_meant() {
    let mac = Mac::new(Route::Fixture, "demo");
    for (line, advice) in [
        ("launch Safari", "`macos-agent apps launch Safari"),
        ("current", "`macos-agent input-source current`"),
        ("wait Done", "--text"),
        ("press ctrl-s", "joined by +"),
        ("fill Name Ann Lee", "--text"),
        ("apps launch Nope", "Applications folder"),
        ("wait --text Nope --timeout 0", "It watched"),
    ] {
        assert_says(&mac.error(line), advice);
    }
    assert_untouched(&mac);
}

#[test]
fn a_flawed_file_is_named_with_its_flaw() {
    let mac = Mac::new(Route::Fixture, "demo");
    let file = mac.path("mine.json");
    fs::write(&file, r#"[{"args": ["snapshot"]}]"#).unwrap();
    assert_says(
        &mac.error("scenario run --file mine.json"),
        "expected an object with `steps`",
    );
    fs::write(&file, r#"{"extends": "demoo"}"#).unwrap();
    let error = mac.error("snapshot --fixture mine.json");
    assert_says(&error, "mine.json");
    assert_says(&error, "extends");
}

on_routes! { [fixture, hammerspoon, jxa]
    fn the_snapshot_that_a_hint_advises_shows_the_app_that_was_meant(route) {
        let mac = Mac::new(route, "demo");
        let error = mac.error("click 'Create Acount' --app Safari --timeout 0");
        let mut hints = error["hints"].as_array().unwrap().iter().filter_map(Json::as_str);
        let advised = hints.find_map(|hint| hint.split("`macos-agent ").nth(1)?.split('`').next());
        assert_eq!(mac.result(advised.unwrap())["app"], "Safari");
    }

    fn a_snapshot_says_that_its_window_is_minimised(route) {
        let mac = Mac::new(route, "demo");
        assert!(mac.result("snapshot --app Notes")["warnings"].is_null());
        mac.result("window minimize --app Notes --no-changes");
        assert_says(&mac.result("snapshot --app Notes")["warnings"], "minimised");
    }
}
