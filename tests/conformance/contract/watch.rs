//! Watches and change counts, which need a backend that outlives a call.

use super::*;
use crate::harness::*;

fn start(max_buffer: u32) -> Json {
    json!({
        "op": "watch_start", "watch_id": "w", "pid": EDITOR,
        "events": ["AXValueChanged"], "max_buffer": max_buffer,
    })
}

fn poll(limit: u32, drain: bool) -> Json {
    json!({"op": "watch_poll", "watch_id": "w", "limit": limit, "drain": drain})
}

fn stop() -> Json {
    json!({"op": "watch_stop", "watch_id": "w"})
}

/// Changes the value of each control in turn.
fn change(mac: &Mac, controls: &[&str]) {
    for (number, &title) in controls.iter().enumerate() {
        let op = match title {
            "Wrap" => press(),
            _ => set("AXValue", number.to_string()),
        };
        mac.answer(json!([control(title), op]));
    }
}

fn sources(polled: &Json) -> Json {
    column(&polled["events"], "title")
}

on_routes! { [fixture, hammerspoon, plugin]
    fn a_watch_buffers_events_until_they_are_drained(route) {
        let mac = Mac::new(route, office());
        mac.answer(start(10));
        change(&mac, &["Wrap", "Name", "Wrap"]);
        let peeked = mac.answer(poll(2, false));
        assert_eq!(sources(&peeked), json!(["Wrap", "Name"]));
        let first = &peeked["events"][0];
        assert_eq!(
            json!([first["event"], first["role"], first["pid"]]),
            json!(["AXValueChanged", "AXCheckBox", EDITOR])
        );
        assert_eq!(sources(&mac.answer(poll(1, true))), json!(["Wrap"]));
        assert_eq!(
            sources(&mac.answer(poll(9, false))),
            json!(["Name", "Wrap"])
        );
        assert_eq!(mac.answer(stop()), 2);
        assert_eq!(
            [mac.refusal(poll(9, true)), mac.refusal(stop())],
            ["not_found"; 2]
        );
    }

    fn a_full_buffer_loses_its_oldest_events_and_counts_them(route) {
        let mac = Mac::new(route, office());
        mac.answer(start(2));
        change(&mac, &["Wrap", "Name", "Name"]);
        let polled = mac.answer(poll(9, true));
        assert_eq!(
            (sources(&polled), &polled["dropped"]),
            (json!(["Name", "Name"]), &json!(1))
        );
    }

    fn a_watch_replaces_one_of_the_same_id(route) {
        let mac = Mac::new(route, office());
        mac.answer(start(10));
        change(&mac, &["Wrap"]);
        mac.answer(start(10));
        change(&mac, &["Name"]);
        assert_eq!(sources(&mac.answer(poll(9, true))), json!(["Name"]));
    }

    fn a_watch_says_when_its_app_has_quit(route) {
        let mac = Mac::new(route, office());
        assert_eq!(
            mac.answer(json!([start(10), poll(9, true)]))["running"],
            true
        );
        mac.alter(|desktop| desktop.kill(EDITOR));
        assert_eq!(mac.answer(poll(9, true))["running"], false);
        assert_eq!(mac.refusal(start(10)), "not_found");
    }

    fn the_change_count_moves_only_with_the_app(route) {
        let mac = Mac::new(route, office());
        let changes = json!({"op": "changes", "pid": EDITOR});
        assert_eq!(mac.refusal(changes.clone()), "not_found");
        let before = mac.read(json!({"observe": true})).change_count.unwrap();
        let ax_calls = mac.sim.counters().ax_calls;
        assert_eq!(mac.answer(changes.clone()), before);
        assert_eq!(mac.sim.counters().ax_calls, ax_calls);
        change(&mac, &["Wrap"]);
        assert_ne!(mac.answer(changes), before);
    }
}

#[test]
fn jxa_cannot_watch() {
    let mac = Mac::new(Route::Jxa, office());
    assert_eq!(mac.refusal(start(10)), "unsupported");
    assert_eq!(mac.read(json!({"observe": true})).change_count, None);
}
