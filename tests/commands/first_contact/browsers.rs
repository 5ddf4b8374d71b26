//! Browsers, which show a toolbar and no page until they are woken.

use super::*;

const ENHANCED: &str = "AXEnhancedUserInterface";

fn browser(route: Route, bundle_id: &str, address: &str, quirks: Json) -> Mac {
    let toolbar = json!({"role": "AXToolbar", "children": [
        control("AXButton", "Back"), field("Location").with("value", address),
    ]});
    let page = json!({"role": "AXWebArea", "children": [checkbox("Agree")]});
    let mut desktop = quirky(json!([toolbar, page]), quirks);
    desktop["apps"][0]["app"]["bundle_id"] = bundle_id.into();
    Mac::new(route, desktop)
}

fn enhanced(mac: &Mac) -> Json {
    mac.attribute(json!({"app": "Editor"}), ENHANCED)
}

on_routes! { [fixture, hammerspoon, jxa]
    fn the_first_look_at_a_browser_shows_its_page(route) {
        // One is known by its bundle id, the other by its address field.
        for (id, address) in [("com.google.Chrome", ""), ("org.example.new", "https://example.org/a")] {
            let mac = browser(route, id, address, json!({"wakes_on_role_ms": 300}));
            assert_holds(mac.run("snapshot -i").text(), &["Agree"]);
            assert_untouched(&mac);
        }
    }

    fn a_page_that_is_asleep_does_not_count_as_gone(route) {
        let mac = browser(route, "org.mozilla.firefox", "", json!({"wakes_on_role_ms": 300}));
        assert_eq!(mac.error("wait --text Agree --gone --timeout 100")["code"], "TIMEOUT");
    }

    fn a_browser_that_needs_the_enhanced_interface_gets_it_for_a_moment(route) {
        let mac = browser(route, "com.brave.Browser", "", json!({"wakes_on_enhanced_ms": 2000}));
        mac.result("ax click --role AXCheckBox");
        assert!(is_on(&mac, "Agree"));
        assert_eq!(enhanced(&mac), false);
    }

    fn a_browser_without_a_page_is_waited_for_once_and_a_screen_reader_keeps_its_setting(route) {
        let mac = browser(route, "com.google.Chrome", "", json!({"wakes_on_enhanced_ms": 1}));
        mac.apply(json!({"set": {"target": {"app": "Editor"}, "attributes": {ENHANCED: true}}}));
        let (first, waiting) = mac.ax_calls_of(|| mac.run("snapshot"));
        let (second, remembering) = mac.ax_calls_of(|| mac.run("snapshot"));
        for run in [first, second] {
            assert_holds(run.text(), &["shows no page"]);
        }
        assert!(remembering * 2 <= waiting, "{remembering} of {waiting}");
        assert_eq!(enhanced(&mac), true);
        assert_untouched(&mac);
    }
}
