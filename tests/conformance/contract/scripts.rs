//! Habits of a Mac that the Lua and the JavaScript must meet alike.

use super::*;
use crate::harness::*;
use macos_agent_sim::desktop::PLAIN_TEXT;

fn with_russian_layout(route: Route) -> Mac {
    let mac = Mac::new(route, showing([]));
    mac.use_source("com.apple.keylayout.Russian");
    mac
}

on_routes! { [fixture, hammerspoon, jxa]
    fn a_chord_takes_the_key_that_bears_its_character_under_command(route) {
        let mac = with_russian_layout(route);
        // Without Command this layout has `]` on another key, and no `V` at all.
        mac.answer(json!([key("]", &["cmd"]), key("V", &["cmd"])]));
        assert_eq!(mac.journal(), ["key cmd+]", "key cmd+shift+v"]);
    }

    fn a_control_chord_takes_the_place_of_its_latin_letter(route) {
        let mac = with_russian_layout(route);
        mac.answer(key("c", &["ctrl"]));
        // The Cyrillic letter on the key of `c`.
        assert_eq!(mac.journal(), ["key ctrl+\u{441}"]);
    }
}

on_routes! { [hammerspoon, jxa]
    fn a_focus_that_lands_late_is_awaited(route) {
        let mac = Mac::new(route, office());
        mac.apply(json!({"fault": {"target": labelled("Name"), "call": "set", "late_ms": 60}}));
        mac.answer(json!([control("Name"), {"op": "focus"}]));
        assert_eq!(mac.attribute(labelled("Name"), "AXFocused"), true);
    }

    fn a_clipboard_that_holds_a_promised_file_is_not_saved(route) {
        let mac = Mac::new(route, office());
        let types = [PLAIN_TEXT, "com.apple.pasteboard.promised-file-url"];
        let item = types.map(|kind| (kind.to_owned(), b"a".to_vec()));
        mac.alter(|desktop| desktop.clipboard_mut().replace(vec![item.into()]));
        assert_eq!(mac.refusal(json!({"op": "clipboard_save"})), "unsupported");
    }

    fn a_lenient_click_needs_something_at_its_point(route) {
        let beyond_the_display = element("AXButton", "Far", [110, 90_000, 80, 20]);
        let mac = Mac::new(route, showing([beyond_the_display]));
        let lenient = click(middle(0).with("lenient", true));
        assert_eq!(mac.refusal(json!([locate(guard(&[0, 0], "Far")), lenient])), "covered");
        mac.assert_untouched();
    }

    fn one_unanswered_attribute_of_a_batch_ends_a_walk_only_if_it_is_needed(route) {
        let walk_without = |name: &str| {
            let mac = Mac::new(route, showing(["A", "B"].map(|title| node("AXButton", title))));
            mac.apply(json!({"fault": {"target": labelled("A"), "name": name, "error": -25204}}));
            let tree = mac.read(json!({}));
            (titles(&tree), tree.stopped.is_some())
        };
        assert_eq!(walk_without("AXTitle"), ("W B".into(), false));
        assert_eq!(walk_without("AXRole"), ("W".into(), true));
    }
}
