//! The keyboard and the clipboard.

use crate::commands::scene::*;
use crate::harness::*;
use std::collections::BTreeMap;

const PINYIN: &str = "com.apple.inputmethod.SCIM.ITABC";
const BY_KEYS: &str = "ax type --title-contains Name --allow-keyboard-fallback";
const BY_PASTE: &str = "ax type --title-contains Name --paste";

/// The field Name has the focus and takes no written value.
fn form(route: Route) -> Mac {
    let name = field("Name").with("quirks", json!({"writes": "refused"}));
    let pin = field("Pin").with("subrole", "AXSecureTextField");
    Mac::new(route, editor(json!([name.with("AXFocused", true), pin])))
}

fn select(mac: &Mac, id: &str) {
    mac.apply(json!({"input": {"current": id}}));
}

on_routes! { [hammerspoon, jxa]
    fn keys_are_mapped_through_the_layout(route) {
        let mac = form(route);
        for layout in ["German", "Dvorak", "French", "Russian"] {
            select(&mac, &format!("com.apple.keylayout.{layout}"));
            for line in [BY_PASTE, BY_KEYS] {
                let text = format!("&-zy{layout}{}", line.len());
                mac.result(&format!("{line} --text '{text}'"));
                assert_eq!(text_of(&mac, "Name"), text);
            }
            mac.result("input hotkey --mods cmd --key z");
            assert_eq!(drain(&mac).last().unwrap(), "key cmd+z", "{layout}");
        }
        let error = mac.error("input hotkey --mods ctrl --key 字");
        assert_has(&error, json!({"code": "NOT_ACTIONABLE", "delivery": "not_sent"}));
        assert_untouched(&mac);
    }

    fn an_input_method_is_bypassed_or_reported(route) {
        let mac = form(route);
        select(&mac, PINYIN);
        assert_says(&mac.error("input type --text 'ni hao'"), "input-source switch");
        assert_untouched(&mac);
        let typed = mac.result(&format!("{BY_KEYS} --text 'ni hao'"));
        assert_eq!(typed["applied_via"], "keyboard-paste-fallback");
        assert_eq!(text_of(&mac, "Name"), "ni hao");
    }

    fn a_long_text_is_split_between_characters(route) {
        let mac = form(route);
        let text = format!("{}😀é字{}", "a".repeat(19), "👍🏽".repeat(15));
        mac.result(&format!("input type --text {text}"));
        assert_eq!(text_of(&mac, "Name"), text);
    }

    fn a_switch_of_source_is_awaited(route) {
        let mac = form(route);
        mac.apply(json!({"input": {"switch_ms": 300}}));
        let switched = mac.result(&format!("input-source switch --id {PINYIN}"));
        assert_has(&switched, json!({"current": PINYIN, "switched": true}));
        assert_says(&switched["notes"], "may keep the old source");
        assert_eq!(mac.inspect(|desktop| desktop.current_input_source().id), PINYIN);
    }

    fn no_modifier_stays_down_or_colours_plain_text(route) {
        let mac = form(route);
        mac.result("input hotkey --mods cmd,fn,shift --key left");
        assert_eq!(mac.held_modifiers(), [""; 0]);
        for effect in [Effect::Kill, Effect::Truncate(10)] {
            drain(&mac);
            mac.sim.inject(route.tool(), When::FirstEvent, effect);
            assert_eq!(mac.error("input hotkey --mods cmd --key s")["delivery"], "unknown");
            assert_eq!(mac.held_modifiers(), [""; 0]);
        }
        mac.stick_command_key();
        mac.result("input type --text q");
        assert_eq!(text_of(&mac, "Name"), "q");
    }

    fn the_clipboard_comes_back_whole_after_a_slow_paste(route) {
        let mac = form(route);
        let image = json!({"public.png": {"bytes": [137, 0, 255]}, "public.tiff": {"bytes": []}});
        // The protocol carries an item's types as a map, which has no order.
        let by_type = |item: &Vec<_>| BTreeMap::from_iter(item.iter().cloned());
        let items = || mac.inspect(|desktop| Vec::from_iter(desktop.clipboard().items.iter().map(by_type)));
        set_quirks(&mac, json!({"app": "Editor"}), json!({"paste_ms": 300}));
        for (text, copied) in [("a", json!([image])), ("b", json!([image, image])), ("c", json!([]))] {
            mac.apply(json!({"clipboard": copied}));
            let before = items();
            mac.error("ax type --title-contains Nope --text x --paste");
            mac.result(&format!("{BY_PASTE} --text {text}"));
            assert_eq!((text_of(&mac, "Name"), items()), (text.into(), before));
        }
    }

    fn what_the_user_copies_meanwhile_is_kept(route) {
        let mac = form(route);
        let copy = json!({"target": labelled("Name"), "trigger": "change", "do": {"clipboard": "new"}});
        mac.apply(json!([{"clipboard": "old"}, {"on": copy}]));
        mac.result(&format!("{BY_PASTE} --text a"));
        assert_eq!(mac.clipboard().unwrap(), "new");
    }

    fn typing_under_secure_input_is_tried_and_not_called_verified(route) {
        let mac = form(route);
        mac.apply(json!({"machine": {"secure_input": true, "secure_input_drops_keys": false}}));
        for (line, text) in [("input type", "a"), (BY_KEYS, "b"), (BY_PASTE, "c")] {
            let typed = mac.result(&format!("{line} --text {text}"));
            assert_eq!((&typed["delivery"], text_of(&mac, "Name")), (&json!("sent"), text.into()));
            assert_says(&typed["notes"], "secure input");
        }
        mac.apply(json!({"machine": {"secure_input_drops_keys": true}}));
        assert_says(&mac.error(&format!("{BY_KEYS} --text d")), "secure input");
    }

    fn a_password_shows_in_no_error_argument_or_file(route) {
        let mac = form(route);
        let line = "ax type --title-contains Pin --text hunter2";
        let mut seen = mac.result(line).to_string();
        assert_eq!(text_of(&mac, "Pin"), "hunter2");
        seen += &mac.result("ax list").to_string();
        seen += &mac.result("ax attr get --title-contains Pin --name AXValue").to_string();
        // The request after the look is the one that holds the password.
        let (tool, mut is_armed) = (route.tool(), false);
        mac.sim.before_ax_call(move |machine, _| {
            if !std::mem::replace(&mut is_armed, true) {
                machine.inject(tool, When::Next, Effect::Fail(1));
            }
        });
        seen += &mac.error(line).to_string();
        seen += &format!("{:?}", mac.sim.spawns());
        for file in files_below(&mac.home()) {
            seen += &String::from_utf8_lossy(&std::fs::read(file).unwrap());
        }
        assert!(!seen.contains("hunter2"), "{seen}");
    }
}
