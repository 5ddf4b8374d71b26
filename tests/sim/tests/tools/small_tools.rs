//! im-select, open and defaults.

use std::fs;

use serde_json::json;

use super::input::GERMAN;
use crate::mac::{EDITOR, Mac, VIEWER};

#[test]
fn im_select_prints_and_selects_the_source() {
    let mac = Mac::new();
    assert_eq!(mac.run(&["im-select"]).ok(), "com.apple.keylayout.ABC\n");
    assert_eq!(mac.run(&["im-select", GERMAN]).ok(), "");
    assert_eq!(mac.desktop().current_input_source().id, GERMAN);
}

#[test]
fn im_select_fails_in_silence_or_crashes_on_an_unknown_id() {
    for (crashes, status) in [(false, 1), (true, -9)] {
        let run = Mac::with(json!({"im_select": {"unknown_id_crashes": crashes}}))
            .run(&["im-select", "--help"]);
        assert_eq!(
            (run.status, run.stdout + &run.stderr),
            (status, String::new())
        );
    }
}

#[test]
fn open_starts_an_app_and_brings_it_forward_unless_told_not_to() {
    let mac = Mac::new();
    assert!(mac.desktop().kill(VIEWER));
    assert_eq!(mac.eval("Application('Viewer').running()"), false);
    mac.run(&["open", "-g", "-a", "viewer"]).ok();
    assert_eq!(
        (mac.events_of("launch").len(), mac.front_pid()),
        (1, EDITOR)
    );
    mac.run(&["open", "-b", "com.example.viewer"]).ok();
    assert_eq!(mac.desktop().frontmost_app().unwrap().name, "Viewer");
}

#[test]
fn open_hands_over_urls_and_files_that_exist() {
    let mac = Mac::new();
    mac.run(&["open", "-a", "Viewer", "a.txt"])
        .ends(1, "a.txt does not exist.");
    fs::write(mac.path("a.txt"), "").unwrap();
    mac.run(&["open", "a.txt", "-a", "Viewer", "demo://page"])
        .ok();
    let opened: Vec<_> = mac
        .events_of("open")
        .into_iter()
        .filter_map(|event| event.name)
        .collect();
    assert!(
        matches!(&opened[..], [file, url] if file.ends_with("/a.txt") && url == "demo://page"),
        "{opened:?}"
    );
}

#[test]
fn open_names_what_it_cannot_find() {
    let mac = Mac::new();
    mac.run(&["open", "-a", "None"])
        .ends(1, "Unable to find application named 'None'");
    mac.run(&["open", "-b", "a.b"])
        .ends(1, "with bundle identifier a.b.");
    mac.run(&["open", "none://x"])
        .ends(1, "No application knows how to open URL none://x");
    mac.run(&["open", "-W", "-a", "Viewer"])
        .is_not_modelled("-W");
    assert_eq!(mac.events(), []);
}

#[test]
fn defaults_writes_reads_and_deletes_a_key() {
    let mac = Mac::new();
    mac.run(&["defaults", "write", "-g", "Flag", "-bool", "yes"])
        .ok();
    assert_eq!(
        mac.desktop().user_default("NSGlobalDomain", "Flag"),
        Some(&json!(true))
    );
    assert_eq!(
        mac.run(&["defaults", "read", "NSGlobalDomain", "Flag"])
            .ok(),
        "1\n"
    );
    mac.run(&["defaults", "write", "a.b", "List", "-array", "en", "de-DE"])
        .ok();
    assert_eq!(
        mac.run(&["defaults", "read", "a.b", "List"]).ok(),
        "(\n    en,\n    \"de-DE\"\n)\n"
    );
    mac.run(&["defaults", "write", "a.b", "Word", "true"]).ok();
    assert_eq!(
        mac.run(&["defaults", "read-type", "a.b", "Word"]).ok(),
        "Type is string\n"
    );
    mac.run(&["defaults", "delete", "a.b", "Word"]).ok();
    mac.run(&["defaults", "read", "a.b", "Word"])
        .ends(1, "(a.b, Word) does not exist");
    mac.run(&["defaults", "domains"]).is_not_modelled("domains");
}
