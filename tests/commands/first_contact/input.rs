//! Keys and drags as the system and awkward apps take them.

use super::*;

fn files(route: Route) -> Mac {
    let folder = control("AXButton", "Archive").with("on", json!({"drop": {"remove": "other"}}));
    let content = json!([control("AXImage", "budget.csv"), checkbox("Gap"), folder]);
    Mac::new(route, quirky(content, json!({"slow_drags": true})))
}

fn two_spaces(route: Route) -> Mac {
    let mut desktop = editor(json!([]));
    desktop["apps"][1]["root"]["quirks"] = json!({"space": 1});
    Mac::new(route, desktop)
}

fn is_on_screen(mac: &Mac, id: u32) -> bool {
    let windows =
        mac.inspect(|desktop| desktop.window_list(macos_agent_sim::desktop::Holder::Host));
    windows
        .iter()
        .any(|window| window.id == id && window.on_screen)
}

on_routes! { [fixture, hammerspoon, jxa]
    fn control_and_an_arrow_switch_the_space(route) {
        let mac = two_spaces(route);
        mac.result("input hotkey --mods ctrl --key right");
        assert!(is_on_screen(&mac, 21));
        assert_eq!(mac.held_modifiers(), [""; 0]);
    }

    fn only_arrows_and_function_keys_carry_the_fn_flag(route) {
        let mac = with_tools(route, json!({}));
        mac.result("press f5 return left cmd+e");
        let has_fn = |event: &Json| event["mods"].to_string().contains("fn");
        assert_eq!(Vec::from_iter(mac.events().iter().map(has_fn)), [true, false, true, false]);
    }

    fn a_file_is_dropped(route) {
        let mac = files(route);
        mac.result("drag budget.csv --to Archive");
        assert_eq!(mac.count(labelled("budget.csv")), 0);
    }

    fn an_app_that_reads_key_codes_gets_the_text(route) {
        let content = json!([field("Name").with("AXFocused", true)]);
        let mac = Mac::new(route, quirky(content, json!({"reads_key_codes": true})));
        mac.use_source("com.apple.keylayout.German");
        mac.result("input type --text 'Zy 7/ü?'");
        assert_eq!(text_of(&mac, "Name"), "Zy 7/ü?");
        assert_eq!(mac.held_modifiers(), [""; 0]);
    }

    fn keys_for_a_window_do_not_go_to_the_desktop(route) {
        let mut desktop = editor(json!([]));
        let roots = json!([desktop["apps"][0]["root"].take(), {"role": "AXScrollArea", "name": "desktop"}]);
        let links = json!({"links": {"AXFocusedWindow": "#desktop"}});
        desktop["apps"][0]["root"] = json!({"role": "AXApplication", "children": roots, "quirks": links});
        let delete = wire::key("delete", &["cmd"]).with("receiver", json!({"pid": 100, "window_id": 11}));
        assert_eq!(Mac::new(route, desktop).refusal(delete), "not_in_front");
    }

    fn a_window_gets_the_focus_back_from_the_desktop(route) {
        let mut desktop = editor(json!([]));
        desktop["apps"][1]["app"]["quirks"] = json!({"focuses_desktop": true, "activation_ms": 50});
        let mac = Mac::new(route, desktop);
        assert_eq!(mac.result("window activate --window-id 21")["delivery"], "verified");
        mac.result("input type --text hi");
        assert_eq!(text_of(&mac, "Caption"), "hi");
    }
}

on_routes! { [hammerspoon, jxa]
    fn keys_keep_a_gap(route) {
        let mac = with_tools(route, json!({"key_gap_ms": 4}));
        mac.result("input type --text abcdef");
        mac.result("press delete delete");
        assert_eq!(text_of(&mac, "Name"), "abcd");
    }

    fn a_clipboard_type_without_data_does_not_prevent_a_paste(route) {
        let mac = with_tools(route, json!({"clipboard_types_without_data": ["com.example.lazy"]}));
        mac.sim.set_installed(Tool::Osascript, route == Route::Jxa).unwrap();
        mac.apply(json!({"clipboard": [{"public.utf8-plain-text": "mine", "com.example.lazy": ""}]}));
        mac.result("ax type --role AXTextField --text pasted --paste");
        assert_eq!((text_of(&mac, "Name"), mac.clipboard()), ("pasted".into(), Some("mine".into())));
    }
}

#[test]
fn cliclick_drops_a_file_and_leaves_system_shortcuts_to_others() {
    let mac = files(Route::Auto);
    let middle = |label| {
        let frame = mac.attribute(labelled(label), "AXFrame");
        let part = |name: &str| frame[name].as_f64().unwrap() as i32;
        wire::point(part("x") + part("w") / 2, part("y") + part("h") / 2)
    };
    let drag = wire::pointer(
        json!({"kind": "drag", "to": middle("Archive")}),
        middle("budget.csv"),
    );
    let request = wire::request(json!([drag]), PATIENCE_MS).to_string();
    mac.run_with_stdin(&["--backend", "cliclick", "backends", "serve"], request)
        .text();
    assert_eq!(mac.count(labelled("budget.csv")), 0);

    let mac = two_spaces(Route::Auto);
    mac.result("--backend cliclick input hotkey --mods ctrl --key right");
    assert!(is_on_screen(&mac, 21));
}
