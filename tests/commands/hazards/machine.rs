//! Coordinates, permissions and the state of the machine.

use crate::commands::scene::*;
use crate::harness::*;

const ACTS: [&str; 6] = [
    "ax click --app Editor --role AXCheckBox --allow-coordinate-fallback",
    "ax type --app Editor --role AXTextField --text a --paste",
    "input click --x 200 --y 200",
    "input type --text a",
    "input hotkey --mods cmd --key s",
    "--backend cliclick input click --x 200 --y 200",
];

fn form(route: Route, machine: Json) -> Mac {
    let scene = editor(json!([checkbox("Wrap"), field("Name")]));
    Mac::new(route, scene.with("machine", machine))
}

on_routes! { [hammerspoon, jxa]
    fn negative_coordinates_are_absolute(route) {
        let displays = [[0, 0, 1440, 900], [-1000, -500, 1000, 1000]];
        let displays = displays.map(|frame| json!({"frame": frame, "scale": 1}));
        let mut scene = editor(json!([checkbox("Wrap").with("frame", json!([-321, -211, 41, 21]))]));
        scene["apps"][0]["root"]["frame"] = json!([-400, -300, 300, 300]);
        let mac = Mac::new(route, scene.with("machine", json!({"displays": displays})));
        for line in [
            "input click --x -301 --y=-201",
            "--backend cliclick input click --x -301 --y -201",
            "ax click --role AXCheckBox --fallback-order coordinate,ax-press",
        ] {
            mac.result(line);
            assert_has(&json!(mac.events()), json!([{"x": -301.0, "y": -201.0, "label": "Wrap"}]));
            drain(&mac);
        }
    }

    fn a_missing_grant_names_the_app_that_needs_it(route) {
        let denied = json!({"accessibility": false});
        let mac = form(route, json!({"host": denied, "hammerspoon": denied}));
        for line in ACTS {
            let error = mac.error(line);
            assert_has(&error, json!({"code": "PERMISSION_DENIED", "delivery": "not_sent"}));
            assert_says(&error["hints"], "Accessibility");
            if route == Route::Hammerspoon && !line.contains("cliclick") {
                assert_says(&error, "Hammerspoon");
            }
        }
        assert_untouched(&mac);
    }

    fn titles_come_from_accessibility_or_are_said_to_be_withheld(route) {
        let grants = |grant: &str| json!({"host": {grant: false}, "hammerspoon": {grant: false}});
        let mac = form(route, grants("screen_recording"));
        let titles = column(&mac.result("windows list")["windows"], "window_title");
        assert_eq!(titles, json!(["Draft", "Photo"]));
        mac.apply(json!({"machine": grants("accessibility")}));
        assert_says(&mac.result("windows list")["warnings"], "withheld");
    }

    fn a_locked_screen_is_reported_and_gets_no_input(route) {
        let mac = form(route, json!({"locked": true}));
        let others = ["ax list", "window activate --app Viewer", "observe screenshot --app Viewer"];
        for line in ACTS.iter().chain(&others) {
            assert_says(&mac.error(line)["message"], "locked");
        }
        assert_says(&mac.result("windows list")["warnings"], "locked");
        assert_untouched(&mac);
    }

    fn a_screen_that_locks_after_the_look_gets_no_press(route) {
        let mac = form(route, json!({}));
        let lock = json!({"machine": {"locked": true}});
        mac.apply(json!({"fault": {"target": labelled("Name"), "times": 1, "after": lock}}));
        assert_says(&mac.error(ACTS[0])["message"], "locked");
        assert_untouched(&mac);
    }

    fn a_capture_has_the_scale_of_its_own_display(route) {
        let mac = form(route, json!({"displays": [
            {"frame": [0, 0, 1440, 900], "scale": 2, "reported_scale": 1},
            {"frame": [-1000, 0, 1000, 900], "scale": 1, "reported_scale": 2},
        ]}));
        for (x, scale) in [(100, 2), (-900, 1)] {
            let shot = mac.result("observe screenshot --app Editor --path shot.png");
            assert_has(&shot, json!({"scale": f64::from(scale), "origin": {"x": f64::from(x)}}));
            let size = image::image_dimensions(mac.path("shot.png")).unwrap();
            assert_eq!(size, (600 * scale, 400 * scale));
            mac.apply(json!({"move": {"target": labelled("Draft"), "dx": -1000}}));
        }
    }

    fn no_picture_is_passed_off_for_a_window_that_could_not_be_captured(route) {
        for (machine, cause) in [
            (json!({"host": {"screen_recording": false}}), "Screen Recording"),
            (json!({"display_asleep": true}), "asleep"),
        ] {
            let mac = form(route, machine);
            let run = mac.run("observe screenshot --app Editor --path shot.png");
            assert!(run.failure(1).contains(cause), "{run:?}");
            assert!(!mac.path("shot.png").exists());
        }
    }

    fn no_command_needs_consent_to_apple_events(route) {
        let mac = form(route, json!({"host": {"automation": "undecided"}}));
        for line in ACTS.iter().chain(&["windows list", "window activate --app Viewer"]) {
            mac.result(line);
        }
        assert_eq!((mac.sim.counters().apple_events, mac.sim.prompts()), (0, vec![]));
    }

    fn stray_output_and_a_poor_connection_change_nothing(route) {
        let mac = form(route, json!({}));
        mac.sim.set_options(|options| {
            options.hs.lose_handshake = true;
            options.hs.unregister_fails = true;
            options.osascript.stderr_noise = true;
        });
        let notice = Effect::Noise("-- Loading extension: axuielement".into());
        mac.sim.inject(route.tool(), When::Always, notice);
        mac.result(ACTS[0]);
        mac.sim.reload_hammerspoon();
        mac.result(ACTS[0]);
        assert_eq!(drain(&mac), ["action AXPress Wrap"; 2]);
    }
}
