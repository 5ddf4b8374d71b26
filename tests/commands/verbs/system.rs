//! Apps, windows, the clipboard and settings.

use crate::commands::scene::*;
use crate::harness::*;

on_routes! { [fixture, hammerspoon, jxa]
    fn apps_are_launched_quit_and_given_things_to_open(route) {
        let mac = Mac::new(route, "demo");
        assert_has(&mac.result("apps launch Clock --no-changes"), json!({"changed": true, "delivery": "verified"}));
        assert_eq!(mac.count(labelled("Stopwatch")), 1);
        mac.result("apps quit --app Clock");
        assert_eq!(mac.count(labelled("Stopwatch")), 0);
        assert_says(&mac.error("apps quit Finder --timeout 100")["message"], "did not quit");
        assert_has(&mac.error("apps launch Nonesuch"), json!({"code": "NOT_FOUND", "delivery": "not_sent"}));

        let path = mac.path("a.txt");
        std::fs::write(&path, "").unwrap();
        mac.apply(json!({"write_file": {"path": path, "text": "Last week's notes"}}));
        let opened = mac.result("open a.txt --app TextEdit");
        assert_says(&opened["changes"], "Last week's notes");
        mac.result("open https://example.com --no-changes");
        assert!(drain(&mac).contains(&"open https://example.com".to_owned()));
    }

    fn a_window_is_moved_resized_minimised_and_closed(route) {
        let mac = Mac::new(route, "demo");
        let window = || json!({"app": "Preview", "role": "AXWindow"});
        for command in ["move --x -20 --y 40", "resize --width 500 --height 300", "minimize"] {
            let result = mac.result(&format!("window {command} --app Preview --no-changes"));
            assert_eq!(result["delivery"], "verified", "{command}");
        }
        assert_eq!(mac.attribute(window(), "AXFrame"), json!({"x": -20.0, "y": 40.0, "w": 500.0, "h": 300.0}));
        assert_eq!(mac.attribute(window(), "AXMinimized"), true);
        let closed = mac.result("window close --app Notes");
        assert_has(&closed, json!({"delivery": "verified", "changes": {"added": 0, "removed": 1}}));
        assert_eq!(mac.count(json!({"app": "Notes", "role": "AXWindow"})), 0);
    }

    fn the_clipboard_holds_any_text(route) {
        let mac = Mac::new(route, "basic");
        assert_eq!(mac.result("clipboard get")["text"], Json::Null);
        assert_eq!(mac.result("clipboard set --text 'a\n\"é\"'")["delivery"], "verified");
        assert_eq!(mac.clipboard().unwrap(), "a\n\"é\"");
        assert_eq!(mac.run("clipboard get").text(), "\"a\\n\\\"é\\\"\"\n");
    }

    fn animations_are_restored_to_what_was_there(route) {
        for was in [Json::Null, json!(true), json!(false)] {
            let mut desktop = json!({"extends": "basic"});
            if !was.is_null() {
                desktop["defaults"] = json!({"NSGlobalDomain": {"NSAutomaticWindowAnimationsEnabled": was}});
            }
            let mac = Mac::new(route, desktop);
            let off = mac.result("settings animations off");
            assert_has(&off, json!({"previous": was, "current": false}));
            assert_says(&off["notes"], "started afterwards");
            assert_eq!(mac.result("settings animations off")["previous"], false);
            mac.result("settings animations on");
            assert_eq!(mac.result("settings animations off")["previous"], was);
        }
    }
}
