//! The commands with which users of the original tool begin, on the `demo` desktop.

use crate::commands::scene::*;
use crate::harness::*;
use std::fs;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures");

fn arc_title(mac: &Mac) -> Json {
    mac.attribute(json!({"app": "Arc", "role": "AXWindow"}), "AXTitle")
}

fn picture_size(mac: &Mac, path: &str) -> (u32, u32) {
    image::image_dimensions(mac.path(path)).unwrap()
}

/// The result of a wait for what is already so. On a busy machine one check can outlast its timeout.
#[track_caller]
fn satisfied(mac: &Mac, wait: &str) -> Json {
    let run = with_enough_time(|_| {
        let run = mac.run(&format!("--format json wait {wait}"));
        (!run.stderr.contains("timed out")).then_some(run)
    });
    run.json()["result"].take()
}

on_routes! { [fixture, hammerspoon, jxa]
    fn readiness_targets_and_input(route) {
        let mac = Mac::new(route, "demo");
        mac.apply(json!({"input": {"current": "com.apple.keylayout.US"}}));
        let preflight = mac.run("preflight --format json").json();
        assert_has(&preflight["result"]["permissions"], json!({"accessibility": "ready", "ready": true}));
        assert!(mac.run("windows list --format tsv").text().contains("\tTerminal\tInbox\t"));
        assert_says(&mac.run("apps list --format json").json(), "company.thebrowser.Browser");
        assert_untouched(&mac);

        mac.run("window activate --app Finder").text();
        mac.run("window activate --app Terminal --wait-ms 1500").text();
        assert_eq!(mac.front_app(), "Terminal");
        drain(&mac);
        mac.run("input click --x 200 --y 160").text();
        mac.run("input type --text 'hello world'").text();
        mac.run("input hotkey --mods cmd,shift --key 4").text();
        mac.run("input-source switch --id abc").text();
        let expected = ["click left 1 shell", "text hello world", "key cmd+shift+4", "input_source com.apple.keylayout.ABC"];
        assert_eq!(drain(&mac), expected);
        assert_eq!(text_of(&mac, "shell"), "$ hello world");
    }

    fn ax_first_interaction(route) {
        let mac = Mac::new(route, "demo");
        assert!(mac.run("ax list --app Arc --role AXButton --title-contains New").text().contains("New Tab"));
        mac.run("ax click --app Arc --role AXLink --title-contains YouTube --nth 1 --allow-coordinate-fallback").text();
        assert_eq!(arc_title(&mac), "YouTube");
        mac.run("ax type --app Arc --role AXTextField --title-contains Search --text lofi --submit --allow-keyboard-fallback").text();
        assert_eq!(arc_title(&mac), "lofi");
        assert!(mac.run("ax attr get --app Arc --role AXTextField --name AXValue").text().contains("lofi"));
        mac.run("ax action perform --app Arc --role AXButton --title-contains Submit --name AXPress").text();
        assert_eq!(arc_title(&mac), "Results for lofi");
        mac.run("ax session start --app Arc --session-id arc-main").text();
        assert_has(&mac.result("ax session list"), json!({"sessions": [{"session_id": "arc-main", "app": "Arc"}]}));
        if route != Route::Jxa {
            let start = "ax watch start --session-id arc-main --events AXTitleChanged,AXFocusedUIElementChanged";
            let watch = mac.result(start)["watch_id"].take();
            mac.run("ax click --session-id arc-main --title-contains 'New Tab'").text();
            let events = &mac.result(&format!("ax watch poll --watch-id {watch}"))["events"];
            assert_says(events, "AXTitleChanged");
            assert_says(events, "AXFocusedUIElementChanged");
        }
    }

    fn waits_gates_and_postconditions(route) {
        let mac = Mac::new(route, "demo");
        for wait in [
            "app-active --app Terminal --timeout-ms 1500",
            "window-present --app Terminal --window-title-contains Inbox --timeout-ms 1500",
            "ax-present --app Arc --role AXButton --title-contains New --timeout-ms 2000",
            "ax-unique --app Arc --role AXTextField --title-contains Search --timeout-ms 2000",
        ] {
            assert_eq!(satisfied(&mac, wait)["terminal_status"], "satisfied");
        }
        let gated = "ax click --app Arc --role AXButton --title-contains Submit --gate-app-active --gate-window-present \
                     --gate-ax-unique --postcondition-focused true --wait-timeout-ms 2000 --wait-poll-ms 75";
        assert_has(&mac.error(gated), json!({"code": "TIMEOUT", "delivery": "not_sent"}));
        assert_untouched(&mac);
        mac.run("window activate --app Arc").text();
        assert_eq!(mac.result(gated)["delivery"], "verified");
        assert_says(&arc_title(&mac), "Results for");
    }

    fn screenshots_and_a_bundle(route) {
        let mac = Mac::new(route, "demo");
        let whole = "observe screenshot --active-window --path ./tmp/macos-agent.png";
        let scale = mac.result(whole)["scale"].as_f64().unwrap() as u32;
        assert_eq!(picture_size(&mac, "tmp/macos-agent.png"), (800 * scale, 500 * scale));
        mac.run("observe screenshot --active-window --role AXButton --title-contains Play --selector-padding 12 --path ./tmp/selector.png").text();
        let width = mac.attribute(labelled("Play Macro"), "AXSize")["w"].as_f64().unwrap() as u32;
        assert_eq!(picture_size(&mac, "tmp/selector.png").0, (width + 24) * scale);

        let modified = || fs::metadata(mac.path("tmp/macos-agent.png")).unwrap().modified().unwrap();
        let before = modified();
        let again = mac.result(&format!("{whole} --if-changed --if-changed-threshold 2"));
        assert_eq!((&again["if_changed"]["changed"], modified()), (&json!(false), before));

        let bundle = &mac.run("debug bundle --active-window --format json").json()["result"];
        assert_eq!(bundle["partial_failure"], false);
        let index = read_json(bundle["artifact_index_path"].as_str().unwrap());
        assert!(fs::exists(index["artifacts"][0]["path"].as_str().unwrap()).unwrap());
        assert_untouched(&mac);
    }

    fn readiness_then_an_action(route) {
        let mac = Mac::new(route, "demo");
        assert_says(&mac.result("preflight --include-probes")["checks"], "probe_screenshot");
        assert_untouched(&mac);
        mac.run("window activate --app Finder").text();
        let activated = mac.result("window activate --app Terminal --wait-ms 1200 --retries 1");
        assert_has(&activated, json!({"policy": {"retries": 1}, "meta": {"attempts_used": 1}}));
        assert_eq!(mac.front_app(), "Terminal");
        assert_eq!(satisfied(&mac, "app-active --app Terminal --timeout-ms 1500")["attempts"], 1);
    }

    fn a_traced_click(route) {
        let mac = Mac::new(route, "demo");
        mac.run("--error-format json --trace input click --x 200 --y 160").text();
        assert_eq!(drain(&mac), ["click left 1 shell"]);
        let trace = read_json(&files_below(&mac.home().join("out/macos-agent-trace"))[0]);
        assert_has(&trace, json!({"command": "input.click", "calls": [{"backend": route.backend()}]}));
    }

    fn a_scenario_and_profiles(route) {
        let mac = Mac::new(route, "demo");
        let valid = mac.run(&format!("profile validate --file '{FIXTURES}/profiles/default-1440p.json'"));
        assert!(valid.text().starts_with("profile.validate"));
        let ran = mac.result(&format!("scenario run --file '{FIXTURES}/scenarios/scenario-basic.json'"));
        assert_eq!(ran["passed_steps"], 4);
        assert!(mac.journal().contains(&"activate Finder".into()));
        assert_eq!(mac.front_app(), "Terminal");
        mac.run("profile init --name local-1440p --path agent-home/out/local-profile.json").text();
        assert!(fs::read_to_string(mac.home().join("out/local-profile.json")).unwrap().contains("local-1440p"));
    }
}
