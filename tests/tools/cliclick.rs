//! `cliclick` sends what it can send exactly, and nothing of the rest.

use super::*;

fn bench() -> Bench {
    Bench::new("cliclick", notes())
}

#[test]
fn clicks_and_presses_keys() {
    let mac = bench();
    assert_eq!(
        mac.ask(click("right", 1))["point"],
        json!({"x": 60, "y": 92})
    );
    mac.ask(key("s", &["cmd", "shift"]));
    // The tool loses a key press that is its last command.
    mac.ask(key("escape", &[]));
    let expected = ["click right 1 Save", "key cmd+shift+s", "key escape"];
    assert_eq!(mac.journal(), expected);
    assert_eq!(mac.held_modifiers(), [""; 0]);
}

#[test]
fn a_double_click_raises_the_click_state() {
    let mac = bench();
    mac.ask(click("left", 2));
    assert_eq!(mac.journal().last().unwrap(), "click left 2 Save");
}

#[test]
fn negative_coordinates_are_absolute() {
    let mac = bench();
    for (x, y) in [(100, 100), (-300, -20)] {
        mac.ask(pointer(json!({"kind": "move"}), point(x, y)));
    }
    let at = mac.inspect(|desktop| desktop.pointer());
    assert_eq!((at.x, at.y), (-300.0, -20.0));
}

#[test]
fn text_arrives_whole_and_stays_out_of_the_arguments() {
    let mac = bench();
    let awkward = " #c:1,1 -f Pw ";
    mac.ask(text(awkward));
    assert_eq!(mac.typed(), awkward);
    assert_eq!(mac.runs_of(Tool::Cliclick), [["-f", "-"]]);
}

#[test]
fn what_it_cannot_send_faithfully_starts_no_tool() {
    let mac = bench();
    let element = json!({"kind": "element", "located": 0, "x": 0.5, "y": 0.5, "lenient": false});
    for op in [
        click("middle", 1),
        click("right", 2),
        click("left", 3),
        click("left", 1).with("at", element),
        click("left", 1).with("receiver", json!({"pid": NOTES})),
        pointer(json!({"kind": "scroll", "dx": 0, "dy": 9}), point(1, 1)),
        text("a\nc:1,1"),
        text("a\u{2028}c:1,1"),
        text("café"),
        text("slow").with("delay_ms", 500),
        text(&"long".repeat(10_000)),
        key("f17", &[]),
        key("left", &["fn"]),
        json!({"op": "release"}),
    ] {
        assert_eq!(mac.refusal(op.clone())["kind"], "unsupported", "{op}");
    }
    let mixed = mac.send(json!([click("left", 1), click("middle", 1)]));
    assert_eq!(mixed[0]["failed"]["kind"], "unsupported");
    assert_eq!(mac.spawns(), 0);
}

#[test]
fn the_machine_is_checked_before_anything_is_sent() {
    let mac = bench();
    mac.use_source("com.apple.keylayout.Russian");
    assert_eq!(mac.refusal(text("1a"))["kind"], "unsupported");
    assert_eq!(mac.refusal(key("v", &["cmd"]))["kind"], "unsupported");
    mac.use_source("com.apple.inputmethod.SCIM.ITABC");
    assert_eq!(mac.refusal(text("a"))["kind"], "input_method");
    mac.alter(|desktop| desktop.machine_mut().locked = true);
    assert_eq!(mac.refusal(click("left", 1))["kind"], "locked");
    assert!(mac.runs_of(Tool::Cliclick).is_empty());
}

#[test]
fn its_warnings_count_when_nothing_could_check_first() {
    let mac = bench();
    mac.sim.set_installed(Tool::Osascript, false).unwrap();
    mac.use_source("com.apple.keylayout.Russian");
    let failure = &mac.send(json!([text("1a")]))[0]["failed"];
    assert_eq!(failure["kind"], "no_such_key");
    assert_eq!(failure["dispatched"], true);

    mac.alter(|desktop| desktop.machine_mut().host.accessibility = false);
    assert_eq!(mac.refusal(click("left", 1))["kind"], "permission_denied");
    let hello = mac.ask(json!({"op": "hello"}));
    assert_eq!(hello["hello"]["accessibility"], false);
    assert_eq!(hello["hello"]["version"], "5.1");
}

#[test]
fn a_run_that_dies_is_followed_by_a_release() {
    let mac = bench();
    mac.sim.inject(Tool::Cliclick, When::Next, Effect::Kill);
    let results = mac.send(json!([key("return", &["cmd"])]));
    assert_eq!(results[0]["failed"]["dispatched"], true);
    assert_eq!(mac.runs_of(Tool::Cliclick)[1], ["ku:cmd"]);
    assert_eq!(mac.journal(), ["key cmd+return"]);
}
