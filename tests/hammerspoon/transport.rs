//! Each way in which a call can go wrong says truly whether anything may have been sent.

use super::requests::*;
use crate::harness::*;

const PRESSED: [&str; 1] = ["action AXPress Save"];

#[test]
fn an_unusable_hammerspoon_sends_nothing_and_opens_no_dialog() {
    type Obstruct = fn(&Mac);
    let obstacles: [(Obstruct, &str); 4] = [
        (
            |mac| mac.sim.set_installed(Tool::Hs, false).unwrap(),
            "missing",
        ),
        (|mac| mac.sim.quit_hammerspoon(), "unavailable"),
        (
            |mac| mac.sim.set_options(|options| options.hs.ipc = false),
            "unavailable",
        ),
        (
            |mac| mac.alter(|desktop| desktop.machine_mut().hammerspoon.accessibility = false),
            "permission_denied",
        ),
    ];
    for (obstruct, kind) in obstacles {
        let mac = mac_with_button();
        obstruct(&mac);
        let results = mac.send(press_save());
        assert_eq!(failure(&results), (kind.into(), false));
        assert!(results[0]["failed"]["hint"].is_string(), "{results:?}");
        assert_eq!(mac.journal(), [""; 0]);
    }
}

#[test]
fn nothing_prompts_without_the_grant() {
    let mac = mac_with_button();
    mac.alter(|desktop| desktop.machine_mut().hammerspoon.accessibility = false);
    let ops = json!([{"op": "hello"}, {"op": "apps"}, {"op": "windows"}, {"op": "activate", "pid": EDITOR}]);
    let results = mac.serve(&request(ops, PATIENCE_MS));
    assert_eq!(results[0]["hello"]["accessibility"], false);
    assert_eq!(results[2]["windows"]["windows"][0]["id"], 71);
    assert_eq!(results[3], "done");
    assert_eq!(mac.sim.prompts(), [""; 0]);
}

#[test]
fn a_reply_that_is_lost_after_the_press_is_dispatched() {
    for effect in [Effect::Kill, Effect::Truncate(70)] {
        let mac = mac_with_button();
        mac.sim.inject(Tool::Hs, When::FirstEvent, effect);
        assert!(failure(&mac.send(press_save())).1);
        assert_eq!(mac.journal(), PRESSED);
    }
}

#[test]
fn legacy_mode_and_stray_lines_do_not_hide_the_reply() {
    let mac = mac_with_button();
    let noise = Effect::Noise("-- Loading extension: x".into());
    mac.sim.inject(Tool::Hs, When::Always, noise);
    mac.sim.set_options(|options| {
        options.hs.lose_handshake = true;
        options.hs.unregister_fails = true;
    });
    assert_eq!(mac.answer(press_save()), "done");
    assert_eq!(mac.journal(), PRESSED);
}

#[test]
fn a_request_that_starts_after_its_deadline_is_refused() {
    let mac = mac_with_button();
    mac.answer(json!([{"op": "hello"}]));
    mac.sim
        .inject(Tool::Hs, When::Next, Effect::DelayBeforeMs(1500));
    let results = mac.serve(&request(press_save(), 700));
    assert_eq!(failure(&results).0, "timeout");
    // This waits in the queue behind the late one.
    mac.answer(json!([{"op": "hello"}]));
    assert_eq!(mac.journal(), [""; 0]);
}

#[test]
fn a_repeated_id_recovers_a_lost_reply_without_pressing_again() {
    let mac = mac_with_button();
    mac.sim.inject(Tool::Hs, When::FirstEvent, Effect::Kill);
    let request = request(press_save(), PATIENCE_MS);
    assert!(failure(&mac.serve(&request)).1);
    assert_eq!(mac.serve(&request)[1], "done");
    assert_eq!(mac.journal(), PRESSED);
}

#[test]
fn text_that_looks_like_lua_arrives_as_text() {
    let text = "'); os.exit() --]]\" \\ %s%n é 漢 👩‍👩‍👧";
    let mac = mac_with([element("AXTextField", "Name", BOX)]);
    let typing = json!({"op": "text", "text": text, "delay_ms": 0, "receiver": {"pid": EDITOR, "focused": true}});
    let ops = json!([locate("AXTextField", "Name"), {"op": "focus"}, typing]);
    assert_eq!(mac.answer(ops), "done");
    assert_eq!(mac.stored_text(json!({"role": "AXTextField"})), text);
}

#[test]
fn what_hammerspoon_would_garble_or_crash_on_is_never_sent() {
    let mac = mac_with_button();
    for op in [
        json!({"op": "perform", "action": "%n"}),
        json!({"op": "get", "attribute": "AX%s", "limit": 1}),
        json!({"op": "set", "attribute": "AXValue", "value": "a\0b"}),
        json!({"op": "capture", "window_id": 71}),
    ] {
        let ops = json!([locate("AXButton", "Save"), op]);
        assert_eq!(mac.refusal(ops), "unsupported");
    }
    assert_eq!(mac.spawns(), 0);
}
