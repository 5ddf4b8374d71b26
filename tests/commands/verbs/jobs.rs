//! The ten jobs of `fixtures/scenarios/jobs`, judged by the state that they leave.

use crate::commands::scene::*;
use crate::harness::*;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

fn jobs() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/scenarios/jobs");
    files_below(&folder)
}

/// The longest that a verb scrolls for its element by default.
const SCROLLING: Duration = Duration::from_secs(30);

/// Runs all ten on one desktop, and gives the number of calls and the bytes of text they answered.
/// It gives nothing if the machine was too busy for a job to scroll to its row in time.
fn run_all(mac: &Mac) -> Option<(usize, usize)> {
    let (mut calls, mut bytes) = (0, 0);
    for job in jobs() {
        let began = Instant::now();
        let run = mac.run(&format!(
            "--format json scenario run --file '{}'",
            job.display()
        ));
        if run.code != Some(0) && began.elapsed() >= SCROLLING {
            eprintln!("{}", run.stderr);
            return None;
        }
        for step in run.json()["result"]["steps"].as_array().unwrap() {
            calls += 1;
            bytes += step["stdout"].as_str().unwrap().len() + 1;
        }
    }
    Some((calls, bytes))
}

fn assert_all_done(mac: &Mac) {
    let in_row = |role: &str, name: &str| json!({"role": role, "in": {"role": "AXRow", "has": labelled(name)}});
    let value = |query: Json| mac.attribute(query, "AXValue");

    assert_eq!(
        mac.attribute(in_row("AXTextField", "final.txt"), "AXFilename"),
        "final.txt"
    );
    assert_eq!(
        mac.file("/Users/demo/Documents/Reports/notes.txt").unwrap(),
        "Notes for this week"
    );
    assert_eq!(value(in_row("AXCheckBox", "Zoom")), 1);
    assert_eq!(
        value(json!({"identifier": "sent"})),
        "Lunch at noon? 🍜\n中午一起吃饭吗?"
    );
    let signup = mac.file("/srv/signup").unwrap();
    for entered in ["Ann Lee", "ann@example.com", "Example & Co", "Zürich"] {
        assert!(signup.contains(entered), "{signup}");
    }
    assert_eq!(
        value(json!({"name": "tag", "in": {"role": "AXRow", "has": labelled("invoice.pdf")}})),
        "Red"
    );
    assert_eq!(mac.count(labelled("Stand-up")), 0);
    assert_eq!(
        value(json!({"app": "System Settings", "role": "AXPopUpButton"})),
        "After 1 hour"
    );
    assert_eq!(
        value(json!({"app": "Preview", "identifier": "status"})),
        "Done"
    );
    assert_eq!(text_of(mac, "New Reminder"), "Booking code QX7-204");
    assert!(
        mac.file("/Users/demo/Documents/Archive/budget.csv")
            .is_some()
    );

    let events = mac.events();
    let count = |test: &dyn Fn(&Json) -> bool| events.iter().filter(|event| test(event)).count();
    assert_eq!(count(&|event| event["role"] == "AXCheckBox"), 1);
    assert_eq!(
        count(&|event| event["name"]
            .as_str()
            .is_some_and(|name| name.starts_with("Name:Close"))),
        1
    );
    assert_eq!(count(&|event| event["kind"] == "script_error"), 0);
}

fn do_all(route: Route, desktop: Json) {
    let ((calls, bytes), mac) = with_enough_time(|_| {
        let mac = Mac::new(route, desktop.clone());
        Some((run_all(&mac)?, mac))
    });
    assert_all_done(&mac);
    assert!(
        calls <= 40 && bytes <= 12_000,
        "{calls} calls, {bytes} bytes"
    );
}

on_routes! { [fixture, hammerspoon, jxa]
    fn all_ten_reach_their_final_state(route) {
        do_all(route, json!({"extends": "demo"}));
    }

    fn so_they_do_with_rows_shuffled_and_delays_varied(route) {
        do_all(route, json!({"extends": "demo", "seed": 7 + route as u64}));
    }
}

#[test]
fn no_job_holds_a_ref_a_node_id_a_coordinate_or_a_sleep() {
    assert_eq!(jobs().len(), 10);
    for job in jobs() {
        let text = std::fs::read_to_string(&job).unwrap();
        for forbidden in ["\"@e", "--node-id", "--nth", "--x", "sleep", "-wait-ms"] {
            assert!(!text.contains(forbidden), "{job:?} holds {forbidden}");
        }
    }
}
