//! An installed app's name means that app, although another that runs has the name within its own.

use super::contract::*;
use crate::harness::*;

fn notes_app(name: &str, pid: i32) -> Json {
    let only = window("Main", pid as u32, [100, 100, 600, 400]);
    app(name, pid, [only.children([node("AXButton", "Delete")])])
}

/// Sticky Notes runs, and Notes does not.
fn both() -> Json {
    let mut notes = notes_app("Notes", VIEWER);
    notes["app"]["running"] = false.into();
    desktop([notes_app("Sticky Notes", EDITOR), notes])
}

on_routes! {
    fn an_app_is_looked_up_without_a_grant_a_prompt_or_a_launch(route) {
        let mac = Mac::new(route, both());
        mac.revoke_accessibility();
        let path = |name: &str| mac.answer(json!({"op": "installed", "name": name}));
        assert_eq!([path("nOTES"), path("Notes.app")], ["/Applications/Notes.app"; 2]);
        assert!(path("Sticky").is_null() && path("").is_null());
        mac.assert_untouched();
    }

    fn no_command_takes_the_running_app_for_the_installed_one(route) {
        let mac = Mac::new(route, both());
        for (line, code) in [
            ("click Delete --timeout 0", "NOT_FOUND"),
            ("snapshot", "NOT_FOUND"),
            ("ax click --role AXButton", "NOT_FOUND"),
            ("window close", "NOT_FOUND"),
            ("window activate --window-title-contains Main", "NOT_FOUND"),
            ("apps quit", "NOT_FOUND"),
            ("wait app-active --timeout-ms 2000", "TIMEOUT"),
        ] {
            assert_eq!(mac.error(&format!("{line} --app notes"))["code"], code, "{line}");
        }
        mac.assert_untouched();
    }

    fn window_activate_starts_the_installed_app(route) {
        let mac = Mac::new(route, both());
        mac.result("window activate --app Notes");
        assert_eq!(mac.front_app(), "Notes");
    }

    fn an_action_names_the_app_that_it_matched_by_words(route) {
        let mac = Mac::new(route, both());
        for line in ["click Delete", "ax click --role AXButton", "window activate", "apps quit"] {
            assert_says(&mac.result(&format!("{line} --app Sticky")), r#"matched \"Sticky Notes\""#);
        }
    }
}

#[test]
fn it_is_asked_once_and_only_about_a_loose_name() {
    let mac = Mac::new(Route::Hammerspoon, both());
    mac.result("click Delete --app 'Sticky Notes'");
    assert_eq!(mac.runs_of(Tool::Osascript).len(), 0);
    mac.error("wait app-active --app Notes --timeout-ms 3000");
    assert_eq!(mac.runs_of(Tool::Osascript).len(), 1);
}

#[test]
fn a_match_by_words_stands_if_nothing_can_be_asked() {
    let mac = Mac::new(Route::Hammerspoon, both());
    mac.sim.set_installed(Tool::Osascript, false).unwrap();
    assert_says(&mac.result("click Delete --app Notes"), "matched");
    assert_eq!(mac.journal(), ["action AXPress Delete"]);
}
