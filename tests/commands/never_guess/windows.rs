//! The right app and the right window.

use super::*;

fn popup(title: &str) -> Json {
    let items = json!({"role": "AXMenuItem", "title": "{item}", "each": ["Slow", "Fast"]});
    let menu = json!({"role": "AXMenu", "quirks": {"transient": true}, "children": [items]});
    json!({"role": "AXPopUpButton", "title": title, "name": title, "value": "Slow", "children": [menu]})
}

on_routes! { [fixture, hammerspoon, jxa]
    fn part_of_a_word_names_an_app_only_for_a_look(route) {
        let mac = showing(route, json!([json!({"role": "AXButton", "subrole": "AXCloseButton"})]));
        assert_eq!(mac.error("window close --app Edit --timeout 200")["code"], "NOT_FOUND");
        assert_untouched(&mac);
        assert_holds(mac.run("windows list --app Edit").text(), &["Draft"]);
    }

    fn a_menu_acts_on_the_window_that_was_named(route) {
        let close = control("AXMenuItem", "Close").with("on", json!({"AXPress": {"remove": {"role": "AXWindow", "nth": 1}}}));
        let windows = ["Novel", "Jottings"].map(|title| plain_window(title, json!([text("words")])));
        let mac = with_roots(route, json!([windows[0], windows[1], menu_bar("File", json!([close]))]));
        mac.result("menu click 'File > Close' --window-title-contains Jottings");
        assert_eq!((mac.count(labelled("Novel")), mac.count(labelled("Jottings"))), (1, 0));
    }

    fn twin_windows_are_told_apart_by_refs(route) {
        let twin = |id: u32| plain_window("New", json!([field("Note").with("identifier", id.to_string())])).with("window_id", id);
        let mac = with_roots(route, json!([twin(71), twin(72)]));
        let line = "fill Note --text x --window-title-contains New";
        assert_eq!(mac.error(line)["code"], "AMBIGUOUS");
        let second = offered(mac.run(line).failure(1), "window 72");
        assert_untouched(&mac);
        mac.result(&format!("fill {second} --text x"));
        assert_eq!([71, 72].map(|id| mac.stored_text(known_as(&id.to_string()))), ["", "x"]);
    }

    fn typing_names_its_app_and_warns_of_a_field_in_another(route) {
        let mac = showing(route, json!([field("Title").with("AXFocused", true)]));
        mac.result("click Caption --app Viewer");

        assert_holds(mac.run("input type --text hi").text(), &["app=Editor", "\"Viewer\""]);
    }

    fn only_a_popups_own_menu_is_used(route) {
        let slip = json!([{"name": "AXPress", "after": ["close_menus", {"press": "#Zoom"}]}]);
        let mac = showing(route, json!([popup("Pan").with("faults", slip), popup("Zoom")]));
        mac.run("select Pan --option Fast").failure(1);
        assert_eq!(["Pan", "Zoom"].map(|title| mac.attribute(labelled(title), "AXValue")), ["Slow", "Slow"]);
    }

    fn the_pointer_does_not_go_where_no_display_is(route) {
        let wide = placed(plain_window("Wide", json!([placed(button("Beyond"), [9000, 150, 80, 20])])), [100, 100, 9500, 400]);
        let mac = with_roots(route, json!([wide]));
        assert_holds(mac.run("click Beyond --pointer").failure(1), &["no display"]);
        assert!(mac.events().iter().all(|event| event["kind"] != "click"));
    }
}

on_routes! { [hammerspoon, jxa]
    fn a_switch_that_comes_on_by_itself_is_not_turned_off(route) {
        let start = || showing(route, json!([checkbox("Sync").with("name", "sync")]));
        let calm = start();
        calm.result("check Sync");
        let press = calm.events()[0]["ax_call"].as_u64().unwrap();
        let (_, walk) = calm.ax_calls_of(|| calm.result("wait ax-present --role AXCheckBox"));
        let mac = start();
        mac.apply(json!({"at_call": {"n": (walk + 1).min(press - 2), "do": {"set": {"target": "#sync", "value": 1}}}}));
        mac.result("check Sync");
        assert!(is_on(&mac, "Sync"));
        assert_untouched(&mac);
    }
}
