//! Requests of the contract, sent straight to the backend.

use crate::harness::*;
use macos_agent::backends::contract::Request;
use std::time::Duration;

pub const PID: i32 = 700;
pub const BOX: [i32; 4] = [10, 40, 80, 20];

/// One app with one window that holds these elements.
pub fn desktop_of(content: impl IntoIterator<Item = Json>) -> Json {
    let main = window("Main", 71, [0, 0, 800, 600]).children(content);
    desktop([app("Demo", PID, [main])])
}

pub fn mac_with(content: impl IntoIterator<Item = Json>) -> Mac {
    Mac::new(Route::Hammerspoon, desktop_of(content))
}

pub fn mac_with_button() -> Mac {
    mac_with([element("AXButton", "Save", BOX)])
}

pub fn request(ops: Json, timeout_ms: u64) -> Json {
    let ops = serde_json::from_value(ops).unwrap();
    json!(Request::new(ops, Duration::from_millis(timeout_ms)))
}

pub fn submit(mac: &Mac, request: &Json) -> Vec<Json> {
    let run = mac.run_with_stdin(&["backends", "serve"], request.to_string());
    serde_json::from_value(run.json()["results"].take()).unwrap()
}

/// The last result.
pub fn send(mac: &Mac, ops: Json) -> Json {
    send_within(mac, ops, PATIENCE_MS)
}

pub fn send_within(mac: &Mac, ops: Json, timeout_ms: u64) -> Json {
    submit(mac, &request(ops, timeout_ms)).pop().unwrap()
}

/// A failure's kind, and whether it was dispatched.
#[track_caller]
pub fn failure(result: &Json) -> (&str, bool) {
    let failed = &result["failed"];
    let kind = failed["kind"].as_str();
    let kind = kind.unwrap_or_else(|| panic!("no failure: {result}"));
    (kind, failed["dispatched"] == true)
}

/// A `read` of the app's windows, with some of the plan replaced.
pub fn plan(changes: Json) -> Json {
    let mut plan = json!({
        "op": "read", "app": "front", "roots": "windows", "window_ids": [], "only": [],
        "fields": ["title", "description", "identifier", "value", "enabled", "frame"],
        "context": false, "handles": false, "observe": false,
        "max_depth": 5000, "max_nodes": 1_000_000, "value_limit": 100,
    });
    for (key, value) in changes.as_object().unwrap() {
        plan[key] = value.clone();
    }
    plan
}

#[track_caller]
pub fn tree(mac: &Mac, changes: Json) -> Json {
    let mut result = send(mac, json!([plan(changes)]));
    assert!(result["tree"].is_object(), "{result}");
    result["tree"].take()
}

pub fn nodes(tree: &Json) -> &[Json] {
    tree["nodes"].as_array().unwrap()
}

/// Finds the window's first element, which must have this role and title.
pub fn locate(role: &str, title: &str) -> Json {
    let check = |attribute, text| json!({"attribute": attribute, "text": text});
    let guard = json!({
        "pid": PID, "path": [{"index": 0}, {"index": 0}], "witnesses": [],
        "checks": [check("AXRole", role), check("AXTitle", title)],
    });
    json!({"op": "locate", "guard": guard, "needs": {}})
}

pub fn press_save() -> Json {
    json!([locate("AXButton", "Save"), {"op": "perform", "action": "AXPress"}])
}

/// What some work costs in AX calls.
pub fn ax_calls<T>(mac: &Mac, work: impl FnOnce() -> T) -> (u64, T) {
    let before = mac.sim.counters().ax_calls;
    let outcome = work();
    (mac.sim.counters().ax_calls - before, outcome)
}
