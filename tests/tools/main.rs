//! The backends that run `osascript` and the small macOS tools, against those tools' own traps.
//!
//! What every backend must do alike is in the conformance suite.

#[path = "../harness/mod.rs"]
mod harness;

mod cliclick;
mod jxa;
mod jxa_limits;
mod screencapture;
mod small_tools;

use harness::*;
use macos_agent::backends::contract::{PROTOCOL, now_ms};

const NOTES: i32 = 501;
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
        let request = json!({
            "protocol": PROTOCOL, "id": "test", "ops": ops,
            "deadline_ms": deadline_ms, "reserve_ms": reserve_ms,
        });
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

    fn held(&self) -> Vec<&'static str> {
        self.inspect(|desktop| desktop.held_modifiers().names())
    }

    fn use_source(&self, id: &str) {
        assert!(self.alter(|desktop| desktop.select_input_source(id)));
        self.alter(|desktop| desktop.clear_events());
    }

    fn runs_of(&self, tool: Tool) -> Vec<Vec<String>> {
        let spawns = self.sim.spawns().into_iter();
        let own = spawns.filter(|spawn| spawn.tool == tool);
        own.map(|spawn| spawn.args).collect()
    }
}

fn text(text: &str) -> Json {
    json!({"op": "text", "text": text, "delay_ms": 0, "receiver": {}})
}

fn key(key: &str, modifiers: &[&str]) -> Json {
    json!({"op": "key", "key": key, "modifiers": modifiers, "receiver": {}})
}

fn point(x: i32, y: i32) -> Json {
    json!({"kind": "point", "x": x, "y": y})
}

fn pointer(gesture: Json, at: Json) -> Json {
    json!({"op": "pointer", "gesture": gesture, "at": at, "modifiers": [], "receiver": {}})
}

/// On the Save button.
fn click(button: &str, count: u8) -> Json {
    let gesture = json!({"kind": "click", "button": button, "count": count});
    pointer(gesture, point(60, 92))
}

/// Every window of the app in front, with every field.
fn read() -> Json {
    json!({
        "op": "read", "app": "front", "roots": "windows", "window_ids": [], "only": [],
        "fields": [
            "subrole", "title", "description", "identifier", "value", "placeholder", "help",
            "title_element", "enabled", "focused", "selected", "expanded", "frame",
        ],
        "context": false, "handles": false, "observe": false,
        "max_depth": 5000, "max_nodes": 200_000, "value_limit": 100,
    })
}

/// The element at a path below the window of Notes.
fn locate(path: &[u32], title: &str) -> Json {
    let steps = [0].iter().chain(path).map(|index| json!({"index": index}));
    let guard = json!({
        "pid": NOTES, "path": Json::from_iter(steps), "witnesses": [],
        "checks": [{"attribute": "AXTitle", "text": title}],
    });
    json!({"op": "locate", "guard": guard, "needs": {}})
}

fn press() -> Json {
    json!({"op": "perform", "action": "AXPress"})
}
