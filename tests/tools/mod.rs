//! The backends that run `osascript` and the small macOS tools, against those tools' own traps.
//!
//! What every backend must do alike is in the conformance suite.

mod cliclick;
mod jxa;
mod jxa_limits;
mod screencapture;
mod small_tools;

use crate::harness::wire::{key, point, pointer, press, text};
use crate::harness::*;
use macos_agent::backends::contract::now_ms;

const NOTES: i32 = wire::EDITOR;
const FINDER: i32 = 502;
const NOTES_WINDOW: u32 = 11;

/// Notes is in front, with its field focused.
fn notes() -> Json {
    notes_with([
        element("AXTextField", "Name", [20, 40, 300, 24])
            .with("AXValue", "")
            .with("AXFocused", true),
        element("AXButton", "Save", [20, 80, 80, 24]),
    ])
}

fn notes_with(controls: impl IntoIterator<Item = Json>) -> Json {
    let draft = window("Draft", NOTES_WINDOW, [0, 0, 400, 300]).children(controls);
    desktop([
        app("Notes", NOTES, [draft]),
        app("Finder", FINDER, [window("Home", 21, [500, 0, 400, 300])]),
    ])
}

/// A Mac whose requests all go to one backend.
struct Bench {
    mac: Mac,
    backend: &'static str,
}

impl std::ops::Deref for Bench {
    type Target = Mac;

    fn deref(&self) -> &Mac {
        &self.mac
    }
}

impl Bench {
    fn new(backend: &'static str, desktop: impl Into<Source>) -> Self {
        let mac = Mac::new(Route::Auto, desktop);
        Self { mac, backend }
    }

    fn send_by(&self, deadline_ms: u64, reserve_ms: u64, ops: Json) -> Vec<Json> {
        let times = json!({"deadline_ms": deadline_ms, "reserve_ms": reserve_ms});
        let request = wire::changed(wire::request(ops, 0), times);
        let args = ["--backend", self.backend, "backends", "serve"];
        let reply = self.run_with_stdin(&args, request.to_string()).json();
        reply["results"].as_array().unwrap().clone()
    }

    fn send(&self, ops: Json) -> Vec<Json> {
        // The largest page is slow in an unoptimised build.
        self.send_by(now_ms() + 5 * PATIENCE_MS, PATIENCE_MS, ops)
    }

    /// The answer to one primitive, which must succeed.
    #[track_caller]
    fn ask(&self, op: Json) -> Json {
        let answer = self.send(json!([op])).remove(0);
        assert!(answer["failed"].is_null(), "{answer}");
        answer
    }

    /// The failure of one primitive, which must have reached nothing and must say so.
    #[track_caller]
    fn refusal(&self, op: Json) -> Json {
        let before = self.events();
        let failure = self.send(json!([op])).remove(0)["failed"].take();
        assert!(failure["kind"].is_string(), "{op} did not fail");
        assert_ne!(failure["dispatched"], true, "{failure}");
        assert_eq!(self.events(), before);
        failure
    }

    fn typed(&self) -> String {
        self.stored_text(json!({"role": "AXTextField"}))
    }
}

/// On the Save button.
fn click(button: &str, count: u8) -> Json {
    let gesture = json!({"kind": "click", "button": button, "count": count});
    pointer(gesture, point(60, 92))
}

/// Every window of the app in front, with every field but the actions, which cost a call of their own.
fn read() -> Json {
    let mut plan = wire::read(json!({"max_depth": 5000, "value_limit": 100}));
    let fields = plan["fields"].as_array_mut().unwrap();
    fields.retain(|field| field != "actions");
    plan
}

/// The element at a path below the window of Notes.
fn locate(path: &[u32], title: &str) -> Json {
    wire::locate(wire::guard(&[&[0], path].concat(), title))
}
