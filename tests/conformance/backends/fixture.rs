//! How the fixture backend keeps its desktop between commands.

use crate::conformance::contract::*;
use crate::harness::*;
use std::{fs, thread};

fn flip(mac: &Mac) {
    mac.answer(json!([control("Wrap"), press()]));
}

fn wrap(mac: &Mac) -> Json {
    mac.answer(json!([control("Wrap"), get("AXValue")]))
}

#[test]
fn the_desktop_lasts_until_a_reset_and_no_tool_is_started() {
    let mac = Mac::new(Route::Fixture, office());
    let epoch = mac.read(json!({"handles": true})).epoch;
    flip(&mac);
    assert_eq!(wrap(&mac), 1);
    assert_eq!(mac.read(json!({"handles": true})).epoch, epoch);
    let events = &mac.result("fixture journal")["events"];
    assert_eq!(
        [&events[0]["name"], &events[0]["label"]],
        ["AXPress", "Wrap"]
    );

    mac.result("fixture reset");
    assert_eq!(wrap(&mac), 0);
    assert_ne!(mac.read(json!({"handles": true})).epoch, epoch);
    assert_eq!(mac.result("fixture journal")["events"], json!([]));
    assert_eq!(mac.spawns(), 0);
}

#[test]
fn commands_at_the_same_time_lose_no_change() {
    let mac = Mac::new(Route::Fixture, office()).in_real_time();
    thread::scope(|scope| {
        for _ in 0..15 {
            scope.spawn(|| flip(&mac));
        }
    });
    assert_eq!((mac.journal().len(), wrap(&mac)), (15, json!(1)));
}

#[test]
fn slow_typing_lets_a_look_in_and_stops_when_another_app_takes_the_front() {
    let mac = Mac::new(Route::Fixture, office()).in_real_time();
    let typing = changed(
        text(&"a".repeat(1000)),
        json!({"delay_ms": 50, "receiver": {"pid": EDITOR}}),
    );
    thread::scope(|scope| {
        let typist = scope.spawn(|| mac.send(json!([control("Name"), {"op": "focus"}, typing])));
        wait_until(|| !mac.stored_text(labelled("Name")).is_empty() || typist.is_finished());
        mac.answer(json!({"op": "apps"}));
        // A command that did this would wait for the turn.
        mac.alter(|desktop| desktop.activate(VIEWER));
        assert_eq!(
            failure(&typist.join().unwrap()),
            ("not_in_front".into(), true)
        );
    });
    assert_eq!(mac.journal().last().unwrap(), "activate Viewer");
}

#[test]
fn a_read_stores_nothing() {
    let mac = Mac::new(Route::Fixture, office());
    mac.answer(json!([{"op": "apps"}, {"op": "windows"}, read(json!({"handles": true}))]));
    assert!(!mac.fixture_state().exists());
    flip(&mac);
    assert!(mac.fixture_state().exists());
}

#[test]
fn an_edited_desktop_file_starts_afresh() {
    let mac = Mac::new(Route::Fixture, office());
    flip(&mac);
    fs::write(&mac.source, office().to_string()).unwrap();
    assert_eq!(wrap(&mac), 1);
    fs::write(&mac.source, showing([node("AXButton", "New")]).to_string()).unwrap();
    assert_eq!(titles(&mac.read(json!({}))), "W New");
    mac.assert_untouched();
}

#[test]
fn a_built_in_desktop_keeps_the_state_that_another_release_stored() {
    let mac = Mac::new(Route::Fixture, "basic");
    mac.answer(json!({"op": "clipboard_set", "text": "kept"}));
    let stored = fs::read_to_string(mac.fixture_state()).unwrap();
    let older = stored.replace(concat!("basic-", env!("CARGO_PKG_VERSION")), "basic-0.0.1");
    assert_ne!(older, stored);
    fs::write(mac.fixture_state(), older).unwrap();
    assert_eq!(mac.answer(json!({"op": "clipboard_get"})), "kept");
}

#[test]
fn damaged_state_is_set_aside_and_nothing_is_sent() {
    let mac = Mac::new(Route::Fixture, office());
    flip(&mac);
    fs::write(mac.fixture_state(), "{\"version\": 1, \"da").unwrap();
    let results = mac.send(json!([control("Wrap"), press()]));
    assert_eq!(failure(&results), ("failed".into(), false));
    assert!(results[0].to_string().contains("set aside"), "{results:?}");
    assert_eq!(wrap(&mac), 0);
}

#[test]
fn a_desktop_that_cannot_be_loaded_is_named_with_the_place() {
    let mac = Mac::new(Route::Auto, showing([]));
    fs::write(mac.path("bad.json"), r#"{"apps": [{"app": {"name": 3}}]}"#).unwrap();
    for (source, expected) in [
        ("bad.json", "apps[0].app.name"),
        ("absent.json", "basic, demo"),
        (".", "not a regular file"),
    ] {
        let run = mac.run_args(&["--fixture", source, "fixture", "journal"]);
        assert!(run.failure(2).contains(expected), "{run:?}");
    }
}

#[test]
fn without_a_state_file_a_desktop_lasts_as_long_as_its_backend() {
    let mac = Mac::new(Route::Fixture, "basic");
    let fixture = || macos_agent::backends::fixture::Fixture::new("basic", None).unwrap();
    let first = fixture();
    first
        .alter(|desktop| desktop.clipboard_mut().set_text("kept"))
        .unwrap();
    assert_eq!(
        first
            .inspect(|desktop| desktop.clipboard().text())
            .unwrap()
            .as_deref(),
        Some("kept")
    );
    assert_eq!(
        fixture()
            .inspect(|desktop| desktop.clipboard().text())
            .unwrap(),
        mac.clipboard()
    );
}
