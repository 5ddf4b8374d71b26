//! The JavaScript against the traps of `osascript` and its bridge.

use super::*;
use macos_agent_sim::desktop::Consent;

fn bench() -> Bench {
    Bench::new("applescript", notes())
}

/// A request that crosses the bridge in every way that the scripts do.
fn tour() -> Json {
    json!([
        {"op": "hello"}, {"op": "apps"}, {"op": "windows"}, read(),
        locate(&[0], "Name"), {"op": "focus"}, text("é😀"), key("a", &["cmd"]),
        {"op": "get", "attribute": "AXSelectedTextRange", "limit": 9},
        {"op": "set", "attribute": "AXSelectedTextRange", "value": {"location": 0, "length": 1}},
        locate(&[1], "Save"), press(), {"op": "recheck"}, click("middle", 1), {"op": "release"},
        {"op": "clipboard_set", "text": "ü"}, {"op": "clipboard_save"},
        {"op": "activate", "pid": FINDER, "window_id": 21}, {"op": "apps"},
        {"op": "input_source"}, {"op": "select_input_source", "id": "none"},
    ])
}

#[test]
fn both_outcomes_of_each_unconfirmed_fact_give_the_same_results() {
    let outcome = |options: Json| {
        let mac = Bench::new(
            "applescript",
            notes().with("tools", json!({"osascript": options})),
        );
        (mac.send(tour()), mac.typed(), mac.front_app())
    };
    let usual = outcome(json!({}));
    let (results, typed, front) = &usual;
    assert_eq!(
        results.len(),
        tour().as_array().unwrap().len(),
        "{results:?}"
    );
    assert_eq!(results.last().unwrap()["failed"]["kind"], "not_found");
    assert_eq!((&**typed, &**front), ("é😀", "Finder"));
    let flipped = json!({
        "integers_as_strings": false, "cf_boolean_constants_work": true,
        "prewrapped_names_blank": false, "element_hash_values": 1,
        "run_loop_refreshes_workspace": true, "activation_requests_ignored": true,
        "unbound_unicode_types_garbage": true, "empty_source_list": true,
        "localized_errors": true, "stderr_noise": true,
    });
    assert_eq!(outcome(flipped), usual);
}

#[test]
fn it_needs_no_automation_and_never_prompts() {
    let mac = bench();
    mac.alter(|desktop| desktop.machine_mut().host.automation = Consent::Undecided);
    let results = mac.send(tour());
    assert_eq!(results[0]["hello"]["automation"], Json::Null);
    assert_eq!(mac.typed(), "é😀");
    assert_eq!((mac.sim.counters().apple_events, mac.spawns()), (0, 1));
    assert_eq!(mac.sim.prompts(), [""; 0]);
}

#[test]
fn the_app_in_front_is_read_afresh_after_an_activation() {
    let mac = bench();
    let results = mac.send(json!([{"op": "apps"}, {"op": "activate", "pid": FINDER}, read()]));
    assert_eq!(results[2]["tree"]["pid"], FINDER);
}

#[test]
fn a_missing_grant_names_the_host_and_not_osascript() {
    let mac = bench();
    mac.alter(|desktop| desktop.machine_mut().host.accessibility = false);
    for op in [read(), text("a"), click("left", 1)] {
        let failure = mac.refusal(op);
        assert_eq!(failure["kind"], "permission_denied");
        let hint = failure["hint"].as_str().unwrap();
        assert!(hint.contains("Accessibility") && hint.contains("your terminal"));
    }
}

#[test]
fn text_is_only_ever_data() {
    let mac = bench();
    let awkward = "-e \"'`${x}`\\u0041 */ \u{2028}\u{feff}👩‍👩‍👧 secret";
    mac.ask(text(awkward));
    assert_eq!(mac.typed(), awkward);
    mac.sim.inject(Tool::Osascript, When::Next, Effect::Fail(1));
    let failure = mac.send(json!([text(awkward)])).remove(0);
    assert!(!failure.to_string().contains("secret"), "{failure}");
    mac.ask(json!({"op": "hello"}));
    let runs = mac.runs_of(Tool::Osascript);
    assert!(runs.iter().all(|args| *args == runs[0]));
}

#[test]
fn a_chord_follows_the_layout() {
    for layout in ["Dvorak", "French", "German", "Russian"] {
        let mac = bench();
        mac.use_source(&format!("com.apple.keylayout.{layout}"));
        mac.ask(key("z", &["cmd"]));
        assert_eq!(mac.journal(), ["key cmd+z"], "{layout}");
        assert_eq!(mac.held_modifiers(), [""; 0]);
    }
}

#[test]
fn a_reply_that_is_lost_may_have_acted() {
    for effect in [Effect::Kill, Effect::Truncate(20)] {
        let mac = bench();
        mac.sim.inject(Tool::Osascript, When::Next, effect);
        let results = mac.send(json!([locate(&[1], "Save"), press()]));
        assert_eq!(results[0]["failed"]["dispatched"], true);
        assert_eq!(mac.journal(), ["action AXPress Save"]);
    }
}

#[test]
fn a_stray_line_before_the_reply_is_ignored() {
    let mac = bench();
    let noise = Effect::Noise("objc[1]: a warning".into());
    mac.sim.inject(Tool::Osascript, When::Next, noise);
    assert_eq!(mac.ask(read())["tree"]["pid"], NOTES);
}

#[test]
fn what_a_killed_script_held_down_is_released() {
    let mac = bench();
    mac.stick_command_key();
    mac.sim
        .inject(Tool::Osascript, When::Next, Effect::KillAfterAxCalls(0));
    mac.send(json!([
        key("s", &["cmd"]).with("receiver", json!({"pid": NOTES}))
    ]));
    assert_eq!(mac.held_modifiers(), [""; 0]);
}

#[test]
fn the_script_itself_refuses_work_whose_time_is_up() {
    let mac = bench();
    // All of the time is reserved for the reply, so the runner's own deadline is far off.
    let ops = json!([click("left", 1)]);
    let results = mac.send_by(now_ms() + PATIENCE_MS, 2 * PATIENCE_MS, ops);
    assert_eq!(results[0]["failed"]["kind"], "timeout");
    assert_ne!(results[0]["failed"]["dispatched"], true);
    assert_eq!((mac.journal().len(), mac.spawns()), (0, 1));
}
