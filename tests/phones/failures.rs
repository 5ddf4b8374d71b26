//! What goes wrong with a phone says what to do, sends nothing twice, and never falls to the Mac.

use super::{Rig, on_phones};
use crate::harness::{Mac, Route, assert_has, assert_holds, assert_says, json};

fn plug(rig: &Rig, devices: &[(&str, &str)]) {
    rig.sim.phone().devices = devices
        .iter()
        .map(|(id, state)| ((*id).into(), (*state).into()))
        .collect();
}

on_phones! { [adb, xctest, ax]
    fn a_tap_whose_answer_is_lost_is_not_sent_again(backend) {
        let rig = Rig::new(backend, "account");
        rig.sim.phone().drops_answer = true;
        assert_eq!(rig.error("click 'Signed in' --retries 3")["delivery"], "unknown");
        assert_eq!(rig.reached(), ["click Signed in"]);
    }

    fn a_screen_in_mid_change_is_read_again(backend) {
        let rig = Rig::new(backend, "options");
        rig.sim.phone().screens.get_mut("options").unwrap().children[0].opens = Some("1-sign-in".into());
        rig.spoil_dumps(json!([null, {"shows": "bare"}]));
        let said = rig.text("click Options");
        assert!(said.contains("Welcome") && !said.contains("Loading"), "{said}");
    }

    fn what_a_phone_cannot_do_is_refused(backend) {
        let rig = Rig::new(backend, "account");
        for line in [
            "menu 'File > New'", "clipboard get", "window move --active-window --x 1 --y 1", "hover Camera",
            "press cmd+c", "click Camera --count 2", "open /tmp", "input-source current", "fill Camera x --timeout 0",
        ] {
            assert_ne!(rig.error(line)["hints"], json!(null), "{line}");
        }
        assert_says(&rig.error("dialog file /tmp/a.txt"), "not on a phone");
        assert_eq!(rig.reached(), [""; 0]);
        assert!(rig.sim.counters().spawns.values().all(|starts| *starts == 0), "no tool of the Mac was started");
        assert_says(&rig.error("click Nothing --timeout 0"), "`macos-agent --device ");
    }
}

on_phones! { [xctest, ax]
    fn an_empty_tree_is_a_failure_and_no_other_backend_is_tried(backend) {
        let rig = Rig::new(backend, "account");
        rig.spoil_dumps(json!(["no_root"]));
        let error = rig.error("snapshot");
        assert_says(&error, "no nodes");
        assert_eq!((&error["backend"], rig.sim.phone().dumps), (&json!(backend), 1));
        assert_says(&rig.error("press back"), "no back button");
        assert_says(&rig.error("settings animations off"), "Reduce Motion");
    }

    fn a_udid_is_honoured_or_refused(backend) {
        let rig = Rig::new(backend, "account");
        let on = |device: &str| rig.mac.run(&format!("--device {device} --backend {backend} snapshot"));
        assert_says(&on("ios:SIM-0001").text(), "Signed in");
        assert_says(&on("ios:OTHER").failure(1), "ios:OTHER");
        assert_eq!(rig.sim.phone().dumps, 1);
    }
}

on_phones! { [ax]
    fn no_simulator_or_several(backend) {
        let rig = Rig::new(backend, "account");
        plug(&rig, &[("A", "off")]);
        assert_says(&rig.error("snapshot"), "no simulator is running");
        plug(&rig, &[("A", "device"), ("B", "device")]);
        assert_says(&rig.error("click Camera"), "ios:A, ios:B");
    }
}

on_phones! { [xctest]
    fn the_live_session_is_used_and_a_dead_agent_is_explained(backend) {
        let rig = Rig::new(backend, "account");
        rig.sim.phone().session = Some("theirs".into());
        assert_says(&rig.mac.run("--device ios click Options").text(), "Option 1");
        assert_eq!(rig.sim.phone().sessions_made, 0);

        rig.sim.phone().platform = macos_agent_sim::phone::Platform::Android;
        let error = rig.mac.error("--device ios click Options");
        assert_has(&error, json!({"code": "BACKEND_UNAVAILABLE", "delivery": "not_sent"}));
        assert_says(&error, "xcodebuild test");
        assert!(rig.sim.spawns().is_empty(), "`axe` did not stand in");
    }
}

on_phones! { [adb]
    fn each_state_of_the_connection_has_its_fix(backend) {
        let rig = Rig::new(backend, "account");
        for (devices, fix) in [
            (&[][..], "Start an emulator"),
            (&[("A", "device"), ("B", "device")], "android:A, android:B"),
            (&[("A", "unauthorized")], "allow USB debugging"),
            (&[("A", "offline")], "adb reconnect"),
            (&[("A", "no permissions (user in plugdev group)")], "udev"),
        ] {
            plug(&rig, devices);
            let error = rig.error("click Camera");
            assert_has(&error, json!({"code": "BACKEND_UNAVAILABLE", "delivery": "not_sent"}));
            assert_says(&error, fix);
            assert_holds(&rig.text("preflight"), &["not ready", fix]);
        }
        plug(&rig, &[("A", "device"), ("B", "offline")]);
        assert_holds(rig.mac.run("devices list").text(), &["android:A\tadb\tdevice", "android:B\tadb\toffline"]);
        assert_says(&rig.mac.error("--device android:C snapshot"), "android:C is not connected");
        assert_says(&rig.mac.run("--device android:A snapshot").text(), "Signed in");
    }

    fn a_screen_that_never_rests_can_still_be_captured_and_left(backend) {
        let rig = Rig::new(backend, "account");
        rig.spoil_dumps(json!(vec!["never_idle"; 9]));
        assert_holds(&rig.error("snapshot").to_string(), &["settings animations off", "screenshot"]);
        rig.text("screenshot --path s.png");
        rig.text("input click --x 10 --y 10");
        rig.text("press home --no-changes");
        assert_eq!(rig.reached(), ["click Signed in", "key home"]);
    }

    fn a_dump_that_is_not_whole_is_no_screen(backend) {
        let rig = Rig::new(backend, "account");
        rig.spoil_dumps(json!(["cut_short", "killed", "killed", "no_root"]));
        assert_says(&rig.error("snapshot"), "of no use");
        assert_says(&rig.error("snapshot"), "Appium");
        assert_says(&rig.text("snapshot"), "Signed in");
    }
}

#[test]
fn flags_that_contradict_each_other_start_nothing() {
    let mac = Mac::new(Route::Auto, "basic");
    for (line, cause) in [
        ("--device watch snapshot", "unknown device"),
        ("--device android: snapshot", "unknown device"),
        ("--device ios --fixture demo snapshot", "fixture"),
        ("--backend adb snapshot", "--device android"),
        ("--device ios --backend jxa snapshot", "does not drive ios"),
        ("press back", "only a phone"),
    ] {
        assert_says(&mac.run(line).failure(2), cause);
    }
    assert_says(
        &mac.error("--device android snapshot"),
        "android-platform-tools",
    );
    assert!(mac.sim.spawns().is_empty());
}
