//! `wait` for elements, windows, texts, menus, notifications and calm.

use super::*;
use crate::commands::scene::*;

fn soon(mac: &Mac, effects: Json) {
    mac.apply(json!({"after": {"ms": 300, "do": effects}}));
}

fn status(text: &str) -> Json {
    json!({"role": "AXStaticText", "name": "status", "value": text})
}

fn say(text: &str) -> Json {
    json!({"set": {"target": "#status", "value": text}})
}

#[track_caller]
fn assert_times_out(mac: &Mac, conditions: &str) {
    let error = mac.error(&format!("wait {conditions} --timeout 150"));
    assert_eq!(error["code"], "TIMEOUT", "{conditions}");
}

on_routes! { [fixture, hammerspoon, jxa]
    fn the_first_text_to_come_wins_even_off_screen(route) {
        let rows = json!([{"role": "AXButton", "title": "Item {i}", "repeat": 20}, status("Working")]);
        let mac = Mac::new(route, editor(json!([scrolling(rows)])));
        assert_times_out(&mac, "--text Done");
        soon(&mac, say("ERROR: disk full"));
        let met = mac.result("wait --window Nowhere --text Done --text error");
        assert_has(&met, json!({"condition": "text", "found": true, "text": "error", "role": "static-text"}));
        assert_eq!(mac.result(&format!("read {}", met["ref"]))["text"], "ERROR: disk full");
        assert_times_out(&mac, "--text error --gone");
        soon(&mac, say("Fine"));
        assert_eq!(mac.result("wait --text error --gone")["gone"], true);
        assert_eq!(mac.result("wait --window Draft --text Fine")["condition"], "window");
        assert_untouched(&mac);
    }

    fn an_old_text_does_not_end_a_wait_for_a_new_one(route) {
        let mac = Mac::new(route, editor(json!([status("Saved"), checkbox("Wrap")])));
        mac.result("snapshot -i");
        assert_times_out(&mac, "--text Saved --new");
        assert_times_out(&mac, "--window Draft --new");
        mac.apply(say("Saved\nEditing"));
        assert_times_out(&mac, "--text Saved --new");
        soon(&mac, say("Saved\nEditing\nSaved"));
        assert_eq!(mac.result("wait --text Saved --new")["found"], true);
    }

    fn an_element_and_a_window_come_and_go(route) {
        let mac = Mac::new(route, editor(json!([checkbox("Wrap").with("name", "box"), field("Name")])));
        let wrap = ref_of(&mac, "Wrap");
        soon(&mac, json!({"hide": "#box"}));
        mac.result(&format!("wait --element {wrap} --gone"));
        assert_times_out(&mac, &format!("--element {wrap}"));
        soon(&mac, json!({"show": "#box"}));
        assert_eq!(mac.result(&format!("wait --element {wrap}"))["ref"], wrap);

        let photo = json!({"window": {"title": "Photo", "app_name": "Viewer", "window_id": 21}});
        assert_has(&mac.result("wait --window phot"), photo);
        assert_times_out(&mac, "--window phot --app Editor");
        soon(&mac, json!({"quit": {"app": "Viewer"}}));
        mac.result("wait --window phot --gone");
        assert_eq!(mac.count(json!({"role": "AXWindow"})), 1);
    }

    fn a_menu_opens_and_closes_and_a_clock_is_never_idle(route) {
        let mac = Mac::new(route, "demo");
        assert_times_out(&mac, "--menu --app Finder");
        assert_times_out(&mac, "--text 'Move to Trash' --app Finder");
        soon(&mac, json!({"press": {"app": "Finder", "label": "View"}}));
        assert_eq!(mac.result("wait --menu --app Finder")["condition"], "menu");
        assert_times_out(&mac, "--menu-closed --app Finder");
        soon(&mac, json!("close_menus"));
        assert_eq!(mac.result("wait --menu-closed --app Finder")["found"], true);
        assert_eq!(mac.result("wait --idle --app Finder")["condition"], "idle");
        assert_eq!(mac.result("apps launch Clock")["changes"]["settled"], false);
        assert_eq!(mac.error("wait --idle --app Clock --timeout 1000")["code"], "TIMEOUT");
    }

    fn notifications_are_found_and_dismissed_on_every_version_of_macos(route) {
        for version in ["14.6", "15.0", "15.1", "15.4", "26.0"] {
            let notice = |app: &str, title: &str| {
                json!({"notify": {"app": app, "title": title, "body": "Hello, you", "alert": true}})
            };
            let mac = Mac::new(route, editor(json!([])).with("machine", json!({"macos": version})));
            mac.apply(notice("Chat", "Old"));
            assert_times_out(&mac, "--notification");
            mac.result("notifications list");
            mac.apply(json!([notice("Chat", "Deploy done"), notice("Mail", "Deploy log")]));
            let met = mac.result("wait --notification --new --app Chat --text deploy");
            let expected = json!({"app_name": "Chat", "title": "Deploy done", "body": "Hello, you"});
            assert_has(&met, json!({"condition": "notification", "matched": true, "notification": expected}));
            assert_eq!(mac.error("notifications dismiss Chat")["code"], "AMBIGUOUS");
            let dismiss = format!("notifications dismiss {}", met["notification"]["ref"]);
            assert_eq!(mac.result(&dismiss)["delivery"], "verified", "{version}");
            let left = mac.result("notifications list");
            assert_eq!(column(&left["notifications"], "title"), json!(["Deploy log", "Old"]));
        }
    }
}

#[test]
fn a_fixed_wait_needs_no_desktop() {
    let mac = Mac::new(Route::Auto, "basic");
    assert_eq!(mac.result("wait 5 --text ignored")["waited_ms"], 5);
    assert_eq!(mac.spawns(), 0);
}

#[test]
fn a_tree_that_cannot_be_read_does_not_show_that_a_text_has_gone() {
    let mac = Mac::new(Route::Fixture, editor(json!([status("Working")])));
    mac.apply(json!({"freeze": {"app": "Editor"}}));
    let error = mac.error("wait --text Working --gone --timeout 100 --timeout-ms 500");
    assert_says(&error["message"], "could not tell");
}
