//! Listing, activating, opening and quitting apps, and listing and capturing windows.

use super::*;
use crate::harness::*;
use base64::prelude::{BASE64_STANDARD, Engine};
use image::RgbaImage;
use image::imageops::crop_imm;

fn windows(mac: &Mac, pid: Option<i32>) -> Json {
    mac.answer(json!({"op": "windows", "pid": pid}))["windows"].take()
}

fn activate(pid: i32, window_id: Option<u32>) -> Json {
    json!({"op": "activate", "pid": pid, "window_id": window_id})
}

on_routes! {
    fn apps_are_listed_without_a_grant(route) {
        let mac = Mac::new(route, office());
        mac.revoke_accessibility();
        let listing = mac.answer(json!({"op": "apps"}));
        let mut apps = listing["apps"].as_array().unwrap().clone();
        apps.sort_by_key(|app| app["pid"].as_i64());
        let apps = Json::from(apps);
        assert_eq!(column(&apps, "name"), json!(["Editor", "Viewer", "Helper"]));
        assert_eq!(column(&apps, "active"), json!([true, false, false]));
        assert_eq!(column(&apps, "background"), json!([false, false, true]));
        assert_eq!(apps[0]["bundle_id"], "com.example.editor");
        assert!(apps[0]["path"].as_str().unwrap().ends_with("/Editor.app"));
        assert_eq!(
            [&listing["locked"], &listing["secure_input"]],
            [false, false]
        );
    }

    fn apps_report_the_lock_and_secure_input(route) {
        let mac = Mac::new(route, office());
        mac.set_machine(|machine| (machine.locked, machine.secure_input) = (true, true));
        let listing = mac.answer(json!({"op": "apps"}));
        assert_eq!([&listing["locked"], &listing["secure_input"]], [true, true]);
    }

    fn windows_come_front_to_back_with_both_views_joined(route) {
        let mac = Mac::new(route, office());
        let all = windows(&mac, None);
        assert_eq!(column(&all, "id"), json!([11, 12, 21]));
        assert_eq!(column(&all, "focused"), json!([true, false, true]));
        let photo = json!({
            "id": 21, "pid": VIEWER, "title": "Photo", "ax_title": "Photo",
            "frame": {"x": 1200.0, "y": 100.0, "width": 400.0, "height": 300.0},
            "on_screen": true, "focused": true,
        });
        assert_eq!(windows(&mac, Some(VIEWER)), json!([photo]));
        assert_eq!(windows(&mac, Some(NO_APP)), json!([]));
    }

    fn each_view_of_a_window_needs_its_own_grant(route) {
        let view = |mac: &Mac| {
            let photo = windows(mac, Some(VIEWER))[0].take();
            json!([photo["title"], photo["ax_title"]])
        };
        let mac = Mac::new(route, office());
        mac.revoke_accessibility();
        assert_eq!(view(&mac), json!(["Photo", null]));

        let mac = Mac::new(route, office());
        mac.set_machine(|machine| {
            machine.host.screen_recording = false;
            machine.hammerspoon.screen_recording = false;
        });
        assert_eq!(view(&mac), json!([null, "Photo"]));
        mac.assert_untouched();
    }

    fn an_untitled_window_has_an_empty_ax_title(route) {
        let untitled = window("", 11, [100, 100, 600, 400]);
        let mac = Mac::new(route, desktop([app("Editor", EDITOR, [untitled])]));
        assert_eq!(windows(&mac, None)[0]["ax_title"], "");
    }

    fn activation_unhides_an_app_and_brings_it_forward(route) {
        let mac = Mac::new(route, office());
        mac.alter(|desktop| desktop.set_hidden(VIEWER, true));
        assert_eq!(
            column(&windows(&mac, None), "on_screen"),
            json!([true, true, false])
        );
        mac.answer(activate(VIEWER, None));
        assert_eq!(mac.front_app(), "Viewer");
        assert_eq!(column(&windows(&mac, None), "id"), json!([21, 11, 12]));
    }

    fn activation_unminimises_and_raises_a_window(route) {
        let mac = Mac::new(route, office());
        mac.answer(json!([
            locate(guard(&[1], "Notes")),
            set("AXMinimized", true)
        ]));
        assert_eq!(column(&windows(&mac, None), "id"), json!([11, 21, 12]));
        mac.answer(activate(EDITOR, Some(12)));
        let first = windows(&mac, None)[0].take();
        assert_eq!(
            json!([first["id"], first["on_screen"], first["focused"]]),
            json!([12, true, true])
        );
    }

    fn what_does_not_exist_is_not_found(route) {
        let mac = Mac::new(route, office());
        for op in [
            activate(NO_APP, None),
            activate(VIEWER, Some(11)),
            json!({"op": "quit", "pid": NO_APP}),
            json!({"op": "open", "app": "Nowhere"}),
            json!({"op": "open", "bundle_id": "com.example.nowhere"}),
            json!({"op": "capture", "window_id": 999}),
        ] {
            assert_eq!(mac.refusal(op.clone()), "not_found", "{op}");
        }
        mac.assert_untouched();
    }

    fn an_app_quits_and_opens_again(route) {
        let mac = Mac::new(route, office());
        mac.answer(json!({"op": "quit", "pid": VIEWER}));
        assert_eq!(mac.journal(), ["quit Viewer"]);
        mac.answer(json!({"op": "open", "bundle_id": "com.example.viewer"}));
        assert_eq!(mac.front_app(), "Viewer");
        mac.answer(json!({"op": "open", "target": "https://example.com/a b", "app": "Editor"}));
        assert!(
            mac.journal()
                .contains(&"open https://example.com/a b".into())
        );
        assert_eq!(mac.front_app(), "Editor");
    }

    fn a_capture_holds_the_window_alone_at_the_scale_of_its_display(route) {
        let mac = Mac::new(route, office());
        mac.set_machine(|machine| machine.displays[0].scale = 2.0);
        let png = mac.answer(json!({"op": "capture", "window_id": 12}));
        let png = BASE64_STANDARD.decode(png.as_str().unwrap()).unwrap();
        let image = image::load_from_memory(&png).unwrap().into_rgba8();
        assert_eq!(image.dimensions(), (600, 600));
        // A real capture has round corners.
        let inside = |image: &RgbaImage| crop_imm(image, 20, 0, 560, 600).to_image();
        let shown = mac.inspect(|desktop| desktop.render_window(12).unwrap());
        assert!(inside(&image) == inside(&shown));
    }

    fn a_capture_needs_screen_recording(route) {
        let mac = Mac::new(route, office());
        mac.set_machine(|machine| machine.host.screen_recording = false);
        assert_eq!(
            mac.refusal(json!({"op": "capture", "window_id": 12})),
            "permission_denied"
        );
        mac.assert_untouched();
    }
}
