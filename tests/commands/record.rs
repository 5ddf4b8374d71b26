//! `fixture record`.

use crate::harness::*;
use std::fs;

/// Runs a command on the recorded file.
fn replay(mac: &Mac, line: &str) -> Json {
    let replaying = Mac::new(Route::Fixture, mac.path("saved.json"));
    replaying.result(line)
}

#[track_caller]
fn assert_faithful(mac: &Mac, target: &str) {
    mac.result(&format!("fixture record {target} --path saved.json"));
    let live = mac.result(&format!("ax list {target}"))["nodes"].take();
    let saved = replay(mac, "ax list")["nodes"].take();
    let [live, saved] = [&live, &saved].map(|nodes| nodes.as_array().unwrap());
    assert_eq!(saved.len(), live.len(), "{} {target}", mac.source);
    for (saved, live) in saved.iter().zip(live) {
        assert_eq!(saved, live, "{} {target}", mac.source);
    }
}

fn account() -> Json {
    let form = window("Account", 7, [0, 0, 300, 200]).children([
        element("AXStaticText", "", [10, 40, 200, 20])
            .with("AXValue", "Ann Lee")
            .with("AXHelp", "Owner: Ann Lee"),
        element("AXTextField", "Password", [10, 70, 100, 20])
            .with("AXSubrole", "AXSecureTextField")
            .with("AXValue", "hunter2"),
        element("AXCheckBox", "Stay", [10, 100, 80, 20]).with("AXValue", "1"),
    ]);
    desktop([app("Portal", 5, [form])])
}

on_routes! {
    fn a_recorded_app_lists_as_the_live_one_does(route) {
        let mac = Mac::new(route, "basic");
        mac.result("ax type --role AXTextField --text '{now} \"é\"'");
        assert_faithful(&mac, "--app Finder");
        assert_faithful(&mac, "--app Terminal");
        mac.result("window activate --window-id 101");
        assert_faithful(&mac, "--app Terminal");
        let windows = |mut listed: Json| listed["windows"].take();
        assert_eq!(
            windows(replay(&mac, "windows list")),
            windows(mac.result("windows list --app Terminal"))
        );
    }

    fn secure_values_are_left_out_and_redact_masks_the_others(route) {
        let mac = Mac::new(route, account());
        let record = |flags: &str| {
            mac.result(&format!("fixture record --app Portal --path saved.json {flags}"));
            fs::read_to_string(mac.path("saved.json")).unwrap()
        };
        let plain = record("");
        assert!(plain.contains("Ann Lee") && !plain.contains("hunter2"), "{plain}");
        assert_eq!(record("--redact --dry-run"), plain);
        let masked = record("--redact");
        assert!(!masked.contains("Ann") && !masked.contains("hunter2"), "{masked}");
        let nodes = replay(&mac, "ax list")["nodes"].take();
        assert_eq!(
            json!([nodes[1]["value_preview"], nodes[3]["title"], nodes[3]["value_preview"]]),
            json!(["xxx xxx", "Stay", "1"])
        );
    }

    fn a_partial_tree_is_not_recorded(route) {
        let mac = Mac::new(route, account());
        let fault = json!({"target": {"label": "Stay"}, "call": "read", "error": -25202});
        mac.apply(json!({"fault": fault}));
        let run = mac.run("fixture record --path saved.json");
        assert!(run.failure(1).contains("nothing was recorded"), "{run:?}");
        assert!(!mac.path("saved.json").exists());
    }
}

#[test]
fn every_practice_app_is_recorded_faithfully() {
    let mac = Mac::new(Route::Fixture, "demo");
    for app in mac.result("apps list")["apps"].as_array().unwrap() {
        let target = format!("--pid {}", app["pid"]);
        assert_faithful(&mac, &target);
        let labels = |snapshot: Json| {
            let nodes = snapshot["nodes"].as_array().unwrap().iter();
            Json::from_iter(nodes.map(|node| json!([node["label"], node["value"], node["states"]])))
        };
        assert_eq!(
            labels(replay(&mac, "snapshot --raw")),
            labels(mac.result(&format!("snapshot --raw {target}")))
        );
    }
}

#[test]
#[ignore = "needs the recorded trees"]
fn every_recording_is_recorded_again_faithfully() {
    for file in recordings() {
        assert_faithful(&Mac::new(Route::Fixture, file), "");
    }
}
