//! Timers and observers: when they fire, and when they are collected.

use serde_json::json;

use crate::mac::Mac;

const WATCH: &str = "ax.observer.new(100):addWatcher(app, 'AXValueChanged'):start()";
const COUNT: &str = "function(_, element, name) seen = element == box and name end";
const PRESS: &str = "box:doAXPress() hs.timer.usleep(30000) return seen";

#[test]
fn a_timer_never_fires_inside_a_chunk() {
    Mac::new().gives(&[
        ("kept = hs.timer.doAfter(0, function() fired = true end) hs.timer.usleep(5000) return fired", "nil"),
        ("fired, kept:running()", "true\tfalse"),
        ("coroutine.wrap(function() coroutine.applicationYield() resumed = true end)() return resumed", "nil"),
        ("resumed", "true"),
    ]);
}

#[test]
fn an_unreferenced_timer_has_both_outcomes() {
    let code = "local timer = hs.timer.doAfter(0, function() fired = true end)";
    Mac::new().gives(&[(code, ""), ("fired", "nil")]);
    let lazy =
        Mac::with(json!({"hs": {"eager_collection": false, "config": "collectgarbage('stop')"}}));
    lazy.gives(&[(code, ""), ("fired", "true")]);
}

#[test]
fn a_failing_timer_is_logged_and_stopped() {
    let mac = Mac::new();
    mac.lua("kept = hs.timer.doEvery(0.001, function() error('boom') end)");
    mac.wait_until(|mac| mac.logged("boom"));
    mac.gives(&[("kept:running()", "false")]);
}

#[test]
fn a_fractional_sleep_is_no_sleep() {
    Mac::new().gives(&[(
        "hs.timer.usleep(3600e6 + 0.5) return math.type(hs.timer.absoluteTime())",
        "integer",
    )]);
}

#[test]
fn notifications_arrive_between_chunks() {
    let mac = Mac::new().with_elements();
    mac.costs(&[(
        &format!("nil kept = {WATCH}:callback({COUNT}):addWatcher(app, 'AXValueChanged')"),
        1,
    )]);
    mac.gives(&[(PRESS, "nil"), ("seen", "AXValueChanged")]);
    mac.gives(&[
        ("seen = nil kept:stop()", ""),
        (PRESS, "nil"),
        ("seen", "nil"),
    ]);
}

#[test]
fn only_a_reference_keeps_an_observer() {
    let mac = Mac::new().with_elements();
    mac.gives(&[
        (&format!("local lost = {WATCH}:callback({COUNT})"), ""),
        (PRESS, "nil"),
        ("seen", "nil"),
    ]);
    let captured =
        format!("local own = {WATCH} own:callback(function() seen = own:isRunning() end)");
    mac.gives(&[(&captured, ""), (PRESS, "nil"), ("seen", "true")]);
}

#[test]
fn a_refused_watcher_raises() {
    let mac = Mac::new().with_elements();
    mac.apply(json!({"remove": {"label": "Wrap"}}));
    mac.raises(&[(
        "ax.observer.new(100):addWatcher(box, 'AXValueChanged')",
        "AXUIElementRef is invalid",
    )]);
}
