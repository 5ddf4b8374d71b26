//! Coordinates, permissions and the state of the machine.

use crate::harness::*;
use crate::scene::*;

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
        for line in ACTS.iter().chain(&["ax list", "window activate --app Viewer"]) {
            assert_says(&mac.error(line)["message"], "locked");
        }
        assert_says(&mac.result("windows list")["warnings"], "locked");
        assert_untouched(&mac);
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
        mac.sim.inject(tool(route), When::Always, notice);
        mac.result(ACTS[0]);
        mac.sim.reload_hammerspoon();
        mac.result(ACTS[0]);
        assert_eq!(drain(&mac), ["action AXPress Wrap"; 2]);
    }
}
