//! Eight processes on one desktop.

use super::*;
use crate::commands::scene::*;
use std::cell::Cell;
use std::collections::BTreeSet;
use std::fs::File;
use std::sync::mpsc;

const AGENTS: [char; 8] = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h'];

/// Starts them all, and gives their results.
fn together(mac: &Mac, line: impl Fn(char) -> String) -> [Json; 8] {
    let running = AGENTS.map(|agent| start(mac, &line(agent)));
    running.map(|child| Run::wait_for(child).json()["result"].take())
}

fn focused_field() -> Json {
    field("Name").with("AXFocused", true)
}

on_routes! { [fixture, hammerspoon, jxa]
    fn typing_is_not_interleaved(route) {
        let mac = Mac::new(route, editor(json!([focused_field()]))).in_real_time();
        let word = |agent: char| agent.to_string().repeat(6);
        together(&mac, |agent| format!("input type --delay-ms 3 --submit --text {}", word(agent)));
        let mut turns: Vec<_> = drain(&mac).chunks(2).map(|turn| turn.join(", ")).collect();
        turns.sort();
        assert_eq!(turns, AGENTS.map(|agent| format!("text {}, key return", word(agent))));
    }

    fn each_text_reaches_its_own_field_and_the_clipboard_comes_back(route) {
        let fields = AGENTS.map(|agent| field(&format!("Field {agent}")));
        let mac = Mac::new(route, editor(json!(fields)).with("clipboard", "mine")).in_real_time();
        let filled = together(&mac, |agent| {
            let via = if agent < 'e' { "keys" } else { "paste" };
            format!("fill 'Field {agent}' --text 'from {agent}' --via {via} --no-changes --timeout-ms 600000")
        });
        for (agent, result) in AGENTS.into_iter().zip(filled) {
            assert_eq!(text_of(&mac, &format!("Field {agent}")), format!("from {agent}"));
            assert_eq!(result["delivery"], "verified");
        }
        assert_eq!(mac.clipboard().unwrap(), "mine");
    }

    fn a_switch_that_all_want_on_is_pressed_once(route) {
        let mac = Mac::new(route, editor(json!([checkbox("Wrap")]))).in_real_time();
        together(&mac, |_| "check Wrap --no-changes --timeout-ms 600000".into());
        assert_eq!(drain(&mac), ["action AXPress Wrap"]);
        together(&mac, |_| "ax click --role AXCheckBox --idempotency-key shared".into());
        assert_eq!(drain(&mac), ["action AXPress Wrap"]);
    }

    fn no_session_is_lost_and_no_ref_is_given_out_twice(route) {
        let apps = AGENTS.map(|agent| {
            let root = json!({"role": "AXWindow", "children": [checkbox(&agent.to_string())]});
            json!({"app": {"name": format!("App {agent}")}, "root": root})
        });
        let mac = Mac::new(route, desktop(apps)).in_real_time();
        together(&mac, |agent| format!("ax session start --app 'App {agent}' --session-id {agent}"));
        let look = |agent| format!("snapshot -i --session-id {agent}");
        let refs = |results: [Json; 8]| results.map(|result| result["nodes"][0]["ref"].to_string());
        let given = refs(together(&mac, look));
        assert_eq!(BTreeSet::from(given.clone()).len(), 8, "{given:?}");
        assert_eq!(refs(together(&mac, look)), given);
        together(&mac, |agent| format!("ax click --ref {}", given[agent as usize - 'a' as usize]));
        assert!(AGENTS.iter().all(|agent| is_on(&mac, &agent.to_string())));
    }

    fn one_that_gets_no_turn_times_out_and_a_killed_one_gives_its_turn_up(route) {
        let mac = Mac::new(route, editor(json!([focused_field()]))).in_real_time();
        let mut slow = start(&mac, "input type --text ab --delay-ms 600000");
        wait_until(|| text_of(&mac, "Name") == "a");
        let error = mac.error("input type --text x --timeout-ms 100 --retries 2");
        assert_has(&error, json!({"code": "TIMEOUT", "delivery": "not_sent"}));
        assert_says(&error, "another macos-agent kept the turn");
        assert_says(&mac.result("ax list"), "Name");
        slow.kill().unwrap();
        slow.wait().unwrap();
        mac.result("input type --text y");
        assert_eq!(text_of(&mac, "Name"), "ay");
    }

    /// Each of the seven ends only after the eighth has acted.
    fn long_waits_do_not_starve_an_action(route) {
        let go = control("AXButton", "Go").with("on", json!({"AXPress": {"show": "#done"}}));
        let done = control("AXButton", "Done").with("hidden", true).with("name", "done");
        let mac = Mac::new(route, editor(json!([go, done]))).in_real_time();
        let waiting = [
            "wait --text Done --timeout 120000",
            "wait --text Done --timeout 120000 --app Editor",
            "wait ax-present --title-contains Done --timeout-ms 120000",
            "wait ax-unique --title-contains Done --timeout-ms 120000",
            "click Done --timeout 120000 --no-changes",
            "read Done --timeout 120000",
            "ax click --title-contains Done --gate-ax-present --gate-timeout-ms 120000",
        ];
        let waiting = waiting.map(|line| start(&mac, line));
        wait_until(|| !route.uses_tools() || mac.sim.scripts_begun() > 8);
        mac.result("click Go --no-changes");
        for child in waiting {
            Run::wait_for(child).text();
        }
        assert_eq!(drain(&mac), ["Go", "Done", "Done"].map(|label| format!("action AXPress {label}")));
    }
}

#[test]
fn an_action_goes_before_the_reads_that_wait_for_hammerspoon() {
    let mac = Mac::new(Route::Hammerspoon, editor(json!([focused_field()])));
    let before = mac.sim.counters().ax_calls;
    mac.result("ax list");
    let calls_per_read = mac.sim.counters().ax_calls - before;
    let (release, released) = mpsc::channel::<()>();
    let (report, reached) = mpsc::channel();
    mac.sim.before_ax_call(move |_, _| {
        let _ = report.send(());
        let _ = released.recv();
    });
    let reads = [(); 7].map(|()| start(&mac, "ax list"));
    reached.recv().unwrap();
    let action = start(&mac, "input hotkey --mods cmd --key s");
    // Reads take this lock for an instant, and a waiting action keeps it.
    let gate = File::open(mac.home().join("state/macos-agent/real/hammerspoon.gate")).unwrap();
    let held_for = Cell::new(0);
    wait_until(|| {
        let is_free = gate.try_lock().is_ok_and(|()| gate.unlock().is_ok());
        held_for.set(if is_free { 0 } else { held_for.get() + 1 });
        held_for.get() >= 40 && mac.home().join("state/macos-agent/real/turn.lock").exists()
    });
    drop(release);
    for child in reads.into_iter().chain([action]) {
        Run::wait_for(child).text();
    }
    assert_eq!(mac.events()[0]["ax_call"], before + 2 * calls_per_read);
}
