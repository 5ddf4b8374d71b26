//! `debug bundle`.

use crate::harness::*;
use std::fs;
use std::os::unix::fs::PermissionsExt;

fn login() -> Json {
    let form = window("Sign in", 7, [0, 0, 240, 160]).children([
        element("AXTextField", "Name", [10, 40, 100, 20]).with("AXFocused", true),
        element("AXTextField", "Password", [10, 70, 100, 20])
            .with("AXSubrole", "AXSecureTextField")
            .with("AXValue", "hunter2"),
        element("AXButton", "Go", [10, 100, 50, 20]),
        element("AXLink", "Help", [70, 100, 50, 20]),
    ]);
    desktop([app("Portal", 5, [form])])
}

fn read(mac: &Mac, file: &str) -> Json {
    read_json(mac.path("out").join(file))
}

fn failed(bundle: &Json) -> Vec<&str> {
    let artifacts = bundle["artifacts"].as_array().unwrap();
    assert_eq!(artifacts.len(), 7);
    let failed = artifacts.iter().filter(|artifact| artifact["ok"] == false);
    failed.map(|one| one["id"].as_str().unwrap()).collect()
}

on_routes! {
    fn a_bundle_holds_what_the_commands_print_and_no_secret(route) {
        let mac = Mac::new(route, login());
        let bundle = mac.result("debug bundle --output-dir out");
        assert_eq!((failed(&bundle), &bundle["partial_failure"]), (vec![], &json!(false)));
        assert_eq!(read(&mac, "artifact-index.json"), bundle);
        let windows = mac.result("windows list")["windows"].take();
        assert_eq!(read(&mac, "01-target-window.json"), windows[0]);
        assert_eq!(read(&mac, "02-windows-list.json"), windows);
        let picture = image::image_dimensions(mac.path("out/03-active-window.png"));
        assert_eq!(picture.unwrap(), (240, 160));
        for (file, filter, first) in [
            ("04-ax-links.json", "--role AXLink", "Help"),
            ("05-ax-buttons.json", "--role AXButton", "Go"),
            ("06-ax-textfields.json", "--role AXTextField", "Name"),
            ("07-ax-focused.json", "--focused true", "Name"),
        ] {
            let nodes = read(&mac, file)["nodes"].take();
            assert_eq!(nodes, mac.result(&format!("ax list {filter}"))["nodes"]);
            assert_eq!(nodes[0]["title"], first);
        }
        for entry in fs::read_dir(mac.path("out")).unwrap().flatten() {
            assert_eq!(entry.metadata().unwrap().permissions().mode() & 0o077, 0);
            let bytes = fs::read(entry.path()).unwrap();
            assert!(!String::from_utf8_lossy(&bytes).contains("hunter2"));
        }
    }

    fn what_fails_is_listed_and_the_rest_is_kept(route) {
        let mac = Mac::new(route, login());
        mac.result("debug bundle --output-dir out");
        mac.apply(json!({"machine": {"host": {"screen_recording": false}}}));
        let bundle = mac.result("debug bundle --app Portal --output-dir out");
        assert_eq!(failed(&bundle), ["active-window-screenshot"]);
        assert_eq!(bundle["partial_failure"], true);
        assert!(bundle["artifacts"][2]["error"].to_string().contains("Screen Recording"));
        assert!(!mac.path("out/03-active-window.png").exists());

        let lost = mac.result("debug bundle --window-id 99 --output-dir out");
        assert_eq!(failed(&lost).len(), 6);
        assert_eq!(read(&mac, "02-windows-list.json")[0]["window_id"], 7);
    }
}

#[test]
fn the_tree_is_read_once() {
    let mac = Mac::new(Route::Jxa, login());
    let cost = |line| mac.ax_calls_of(|| mac.result(line)).1;
    // A later request of one `osascript` also asks whether the app is still in front.
    let (whole, parts) = (cost("debug bundle"), cost("windows list") + cost("ax list"));
    assert!(
        (parts..=parts + 3).contains(&whole),
        "{whole} against {parts}"
    );
}

#[test]
fn bundles_do_not_replace_each_other_and_an_unusable_folder_is_an_error() {
    let mac = Mac::new(Route::Fixture, login());
    for _ in 0..2 {
        mac.result("debug bundle");
    }
    assert_eq!(fs::read_dir(mac.home().join("out")).unwrap().count(), 2);
    let run = mac.run("debug bundle --output-dir desktop.json");
    assert!(run.failure(1).contains("cannot write"), "{run:?}");
}
