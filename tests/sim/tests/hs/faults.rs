//! Faults of the tool, and hooks between AX calls.

use macos_agent_sim::{Effect, Options, Tool, When};
use serde_json::json;

use crate::mac::{Mac, Run};

const PRESS: &str = "box:performAction('AXPress') return 'done'";

fn faulty(when: When, effect: Effect) -> Mac {
    let mac = Mac::new().with_elements();
    mac.inject(Tool::Hs, when, effect);
    mac
}

fn press_impatiently(mac: &Mac) -> Run {
    mac.feed(&["hs", "-q", "-a", "-t", "1", "-s"], PRESS)
}

#[test]
fn a_timeout_can_follow_the_act() {
    let mac = faulty(When::FirstEvent, Effect::DelayAfterMs(600_000));
    mac.gives(&[("'no event yet'", "no event yet")]);
    press_impatiently(&mac).ends(69, "error communicating with Hammerspoon: receive timeout");
    mac.wait_until(Mac::is_checked);
    mac.gives(&[(PRESS, "done")]);
}

#[test]
fn a_command_that_timed_out_in_the_queue_still_runs() {
    let mac = faulty(When::Next, Effect::DelayBeforeMs(2000));
    press_impatiently(&mac).ends(69, "receive timeout");
    mac.wait_until(|mac| mac.logged("ipc port is no longer valid"));
    assert!(mac.is_checked());
}

#[test]
fn killing_the_client_does_not_stop_the_chunk() {
    let mac = faulty(When::Next, Effect::KillAfterAxCalls(0));
    assert_eq!(mac.chunk(PRESS).status, -9);
    mac.wait_until(Mac::is_checked);
}

#[test]
fn a_reply_can_be_cut_lost_or_preceded_by_noise() {
    for (effect, status, stdout) in [
        (Effect::Truncate(2), 0, "do"),
        (Effect::Noise("hi".into()), 0, "hi\ndone\n"),
        (Effect::Kill, -9, ""),
    ] {
        let mac = faulty(When::Spawn(2), effect);
        let run = mac.chunk(PRESS);
        assert_eq!(
            (run.status, run.stdout.as_str(), mac.is_checked()),
            (status, stdout, true)
        );
    }
}

#[test]
fn a_hung_tool_has_done_its_work() {
    let mac = faulty(When::Next, Effect::Hang);
    let mut child = mac.start(&["hs", "-q", "-c", PRESS]);
    drop(child.stdin.take());
    mac.wait_until(Mac::is_checked);
    assert!(child.try_wait().unwrap().is_none());
    child.kill().unwrap();
    child.wait().unwrap();
    mac.wait_until(|mac| mac.live_processes() == 0);
}

#[test]
fn a_hook_changes_the_desktop_between_two_calls() {
    let mac = Mac::new().with_elements();
    let second = mac.counters().ax_calls + 2;
    mac.before_ax_call(move |machine, number| {
        if number == second {
            machine
                .desktop()
                .apply(json!({"remove": {"label": "Wrap"}}))
                .unwrap();
        }
    });
    mac.gives(&[("box:isValid(), box:isValid()", "true\tfalse")]);
}

#[test]
fn a_reload_lets_the_chunk_finish_and_loses_its_result() {
    let mac = Mac::new().with_elements();
    mac.before_ax_call(|machine, _| machine.reload_hammerspoon());
    assert_eq!(
        (mac.chunk(PRESS).stdout.as_str(), mac.is_checked()),
        ("", true)
    );
    mac.gives(&[("box", "nil")]);
}

#[test]
fn a_quit_stops_the_chunk() {
    let mac = Mac::new().with_elements();
    mac.before_ax_call(|machine, _| machine.quit_hammerspoon());
    mac.chunk(PRESS).ends(69, "invalidated");
    assert!(!mac.is_checked());
}

#[test]
fn the_desktop_file_sets_faults() {
    let mac = Mac::with(json!({"faults": [
        {"tool": "hs", "when": {"spawn": 1}, "effect": {"fail": 3}},
        {"tool": "hs", "when": {"spawn": 2}, "effect": "reload_before"},
        {"tool": "hs", "when": {"spawn": 4}, "effect": "reload_before"},
        {"tool": "hs", "when": {"spawn": 5}, "effect": "reload_after"},
    ]}));
    assert_eq!(mac.chunk("1").status, 3);
    mac.gives(&[("x = 1", ""), ("x", "1"), ("x", "nil")]);
    mac.chunk("x = 1").ends(69, "message port was invalidated");
    mac.gives(&[("x", "nil")]);
}

#[test]
fn a_wrong_option_is_named() {
    let error =
        Options::from_json(&json!({"faults": [{"tool": "hs", "effect": "explode"}]})).unwrap_err();
    assert!(error.starts_with("tools.faults[0].effect: "), "{error}");
    let misplaced = json!({"faults": [{"tool": "cliclick", "effect": "reload_after"}]});
    assert!(
        Options::from_json(&misplaced)
            .unwrap_err()
            .contains("only `hs`")
    );
}
