//! Each way in which a call can go wrong says truly whether anything may have been sent.

use crate::harness::*;
use crate::requests::*;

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
        let result = send(&mac, press_save());
        assert_eq!(failure(&result), (kind, false));
        assert!(result["failed"]["hint"].is_string(), "{result}");
        assert_eq!(mac.journal(), [""; 0]);
    }
}

#[test]
fn nothing_prompts_without_the_grant() {
    let mac = mac_with_button();
    mac.alter(|desktop| desktop.machine_mut().hammerspoon.accessibility = false);
    let ops =
        json!([{"op": "hello"}, {"op": "apps"}, {"op": "windows"}, {"op": "activate", "pid": PID}]);
    let results = submit(&mac, &request(ops, PATIENCE_MS));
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
        assert!(failure(&send(&mac, press_save())).1);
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
    assert_eq!(send(&mac, press_save()), "done");
    assert_eq!(mac.journal(), PRESSED);
}

#[test]
fn a_request_that_starts_after_its_deadline_is_refused() {
    let mac = mac_with_button();
    send(&mac, json!([{"op": "hello"}]));
    mac.sim
        .inject(Tool::Hs, When::Next, Effect::DelayBeforeMs(1500));
    assert_eq!(failure(&send_within(&mac, press_save(), 700)).0, "timeout");
    // This waits in the queue behind the late one.
    send(&mac, json!([{"op": "hello"}]));
    assert_eq!(mac.journal(), [""; 0]);
}

#[test]
fn a_repeated_id_is_answered_from_memory() {
    let mac = mac_with_button();
    let request = request(press_save(), PATIENCE_MS);
    let first = submit(&mac, &request);
    assert_eq!(first[1], "done");
    assert_eq!(submit(&mac, &request), first);
    assert_eq!(mac.journal(), PRESSED);
}

#[test]
fn text_that_looks_like_lua_arrives_as_text() {
    let text = "'); os.exit() --]]\" \\ %s%n é 漢 👩‍👩‍👧";
    let mac = mac_with([element("AXTextField", "Name", BOX)]);
    let typing = json!({"op": "text", "text": text, "delay_ms": 0, "receiver": {"pid": PID, "focused": true}});
    let ops = json!([locate("AXTextField", "Name"), {"op": "focus"}, typing]);
    assert_eq!(send(&mac, ops), "done");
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
        let result = send(&mac, json!([locate("AXButton", "Save"), op]));
        assert_eq!(failure(&result), ("unsupported", false));
    }
    assert_eq!(mac.spawns(), 0);
}
