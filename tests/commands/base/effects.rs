//! What each command does to the desktop, which is the same on every route.

use crate::commands::scene::*;
use crate::harness::*;

on_routes! {
    fn activation_brings_the_app_or_the_very_window_forward(route) {
        let mac = Mac::new(route, "basic");
        assert_eq!(mac.result("window activate --app find")["delivery"], "verified");
        assert_eq!(mac.front_app(), "Finder");
        mac.result("wait app-active --bundle-id com.apple.Finder --timeout-ms 60000");
        mac.result("window activate --app Terminal --window-name docs");
        assert_has(&mac.result("windows list --app terminal"), json!({"windows": [
            {"window_id": 101, "active": true, "z_order": 0}, {"window_id": 100, "active": false},
        ]}));
        assert_eq!(mac.result("window activate --window-id 200 --wait-ms 0")["delivery"], "sent");
    }

    fn input_goes_to_the_app_in_front(route) {
        let name = field("Name").with("frame", json!([110, 130, 200, 20]));
        let mac = Mac::new(route, editor(json!([name])));
        mac.result("input click --x 120 --y 140");
        mac.result("input type --text 'a é😀' --delay-ms 1 --submit");
        assert_eq!(text_of(&mac, "Name"), "a é😀");
        mac.result("input hotkey --mods cmd,shift --key left");
        mac.result("input click --x 120 --y 140 --button middle --count 2");
        assert_eq!(drain(&mac), [
            "click left 1 Name", "text a é😀", "key return", "key cmd+shift+left",
            "click middle 1 Name", "click middle 2 Name",
        ]);
    }

    fn a_click_takes_the_first_stage_that_the_element_offers(route) {
        let mac = Mac::new(route, editor(json!([
            checkbox("Wrap"),
            control("AXButton", "Send").with("actions", json!(["AXConfirm"])),
            control("AXImage", "Logo").with("frame", json!([400, 300, 40, 20])),
        ])));
        let click = |flags: &str| mac.result(&format!("ax click --title-contains {flags}"));
        assert_eq!(click("Wrap --allow-coordinate-fallback")["action"], "ax-press");
        assert_has(&click("Send --fallback-order ax-confirm,coordinate"), json!({
            "action": "ax-confirm", "attempted_stages": ["ax-press", "ax-confirm"],
        }));
        assert_has(&mac.error("ax click --title-contains Logo"), json!({
            "code": "NOT_ACTIONABLE", "delivery": "not_sent",
        }));
        assert_eq!(click("Logo --fallback-order frame-center")["action"], "frame-center");
        assert_eq!(drain(&mac), ["action AXPress Wrap", "action AXConfirm Send", "click left 1 Logo"]);

        mac.apply(json!({"activate": {"app": "Viewer"}}));
        assert_has(&click("Logo --app Editor --allow-coordinate-fallback"), json!({
            "action": "coordinate-fallback", "used_coordinate_fallback": true,
            "fallback_x": 420, "fallback_y": 310,
        }));
        assert_eq!(drain(&mac).last().unwrap(), "click left 1 Logo");
    }

    fn typing_replaces_the_text_by_each_route(route) {
        let stubborn = field("Code").with("value", "old").with("quirks", json!({"writes": "refused"}));
        let mac = Mac::new(route, editor(json!([field("Name").with("value", "old"), stubborn])));
        mac.apply(json!([{"clipboard": "mine"}, {"activate": {"app": "Viewer"}}]));
        for (label, flags, text, via) in [
            ("Name", "", "one", "ax-set-value"),
            ("Name", "--paste", "two", "ax-paste"),
            ("Code", "--allow-keyboard-fallback", "three", "keyboard-keystroke-fallback"),
            ("Code", "--allow-keyboard-fallback --clear-first", "a\tb", "keyboard-paste-fallback"),
        ] {
            let line = format!("ax type --app Editor --title-contains {label} --text '{text}' {flags}");
            assert_has(&mac.result(&line), json!({"applied_via": via, "delivery": "verified"}));
            assert_eq!(text_of(&mac, label), text);
            assert_eq!(mac.attribute(labelled(label), "AXFocused"), true);
        }
        assert_eq!((mac.clipboard().unwrap(), text_of(&mac, "Caption")), ("mine".into(), "".into()));
    }

    fn return_follows_a_field_that_its_suggestions_have_moved(route) {
        let list = json!({"insert": {"into": labelled("Draft"), "node": control("AXList", "Ideas")}});
        let mac = Mac::new(route, editor(json!([field("Find").with("on", json!({"change": list}))])));
        mac.result("ax type --role AXTextField --text a --submit");
        assert_eq!(drain(&mac), ["set AXValue Find", "key return"]);
    }

    fn attributes_are_written_and_read_in_each_type(route) {
        let slider = control("AXSlider", "Level").with("value", 0);
        let mac = Mac::new(route, editor(json!([slider, field("Name")])));
        for (label, name, kind, value, read) in [
            ("Name", "AXValue", "string", "-1", json!("-1")),
            ("Level", "AXValue", "number", "0.5", json!(0.5)),
            ("Level", "AXValue", "number", "1", json!(1)),
            ("Name", "AXFocused", "bool", "True", json!(true)),
            ("Draft", "AXPosition", "json", r#"{"x":-5,"y":30}"#, json!({"x": -5, "y": 30})),
        ] {
            let subject = format!("--title-contains {label} --name {name}");
            let set = mac.result(&format!("ax attr set {subject} --value-type {kind} --value '{value}'"));
            assert_eq!(set["delivery"], "verified", "{value}");
            assert_eq!(mac.result(&format!("ax attr get {subject}"))["value"], read);
        }
        assert_eq!(mac.attribute(labelled("Draft"), "AXPosition")["x"], -5.0);
        assert_eq!(mac.result("ax attr get --role AXSlider --name AXNope")["value"], Json::Null);
        mac.result("ax action perform --role AXSlider --name AXDecrement");
        assert_eq!(drain(&mac).last().unwrap(), "action AXDecrement Level");
    }

    fn a_disabled_control_can_be_brought_into_view_but_not_pressed(route) {
        let actions = json!(["AXPress", "AXScrollToVisible"]);
        let send = control("AXButton", "Send").with("AXEnabled", false).with("actions", actions);
        let mac = Mac::new(route, editor(json!([send])));
        mac.error("ax action perform --role AXButton --name AXPress");
        mac.result("ax action perform --role AXButton --name AXScrollToVisible");
        assert_eq!(drain(&mac), ["action AXScrollToVisible Send"]);
    }

    fn gates_and_postconditions_wait_for_a_slow_app(route) {
        let late = checkbox("Late")
            .with("hidden", true)
            .with("name", "late")
            .with("faults", json!([{"call": "action", "late_ms": 200}]));
        let mac = Mac::new(route, editor(json!([late, field("Name")])));
        mac.apply(json!([
            {"activate": {"app": "Viewer"}},
            {"after": {"ms": 150, "do": {"activate": {"app": "Editor"}}}},
            {"after": {"ms": 300, "do": {"show": "#late"}}},
        ]));
        let result = mac.result(
            "ax click --app Editor --role AXCheckBox --gate-app-active --gate-ax-unique \
             --postcondition-attribute AXValue --postcondition-attribute-value 1 \
             --wait-timeout-ms 60000",
        );
        assert_eq!(result["delivery"], "verified");
        assert_eq!(drain(&mac), ["action AXPress Late"]);
    }
}

on_routes! { [hammerspoon, jxa]
    fn reopening_quits_politely_and_starts_the_app_again(route) {
        let mac = Mac::new(route, editor(json!([field("Name")])));
        let line = "window activate --app Viewer --wait-ms 100 --reopen-on-fail";
        set_quirks(&mac, json!({"app": "Viewer"}), json!({"never_activates": true}));
        mac.run(line);
        let mut journal = drain(&mac);
        journal.retain(|line| !line.starts_with("activate") && !line.starts_with("set"));
        assert_eq!(journal, ["quit Viewer", "launch Viewer"]);

        mac.apply(json!({"activate": {"app": "Editor"}}));
        set_quirks(&mac, json!({"app": "Viewer"}), json!({"never_activates": true, "refuses_quit": true}));
        assert_says(&mac.error(line), "did not quit");
    }
}
