//! The desktop's true state, read and changed behind the product's back.
//!
//! Queries and effects are written as in a desktop file: `{"role": "AXButton", "label": "Save"}`.

use super::{Json, Mac, Run, Tool, json};
use macos_agent::backends::fixture::Fixture;
use macos_agent::backends::system::clock::Clock;
use macos_agent_sim::desktop::{Desktop, ElementId, Holder, KeyEvent, Modifiers, Value};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::path::PathBuf;

const COMMAND_KEY: u16 = 55;

/// The product and the simulator each compile the desktop model, so their types differ in name.
fn convert<T: DeserializeOwned>(desktop: &impl Serialize) -> T {
    serde_json::from_slice(&serde_json::to_vec(desktop).unwrap()).unwrap()
}

fn plain(value: Value) -> Json {
    match value {
        Value::Null => Json::Null,
        Value::Bool(flag) => flag.into(),
        Value::Int(number) => number.into(),
        Value::Float(number) => number.into(),
        Value::Text(text) | Value::Styled(text) | Value::Url(text) => text.into(),
        Value::Bytes(bytes) => bytes.into(),
        Value::Point(point) => json!(point),
        Value::Size(size) => json!(size),
        Value::Rect(rect) => json!(rect),
        Value::Range { location, length } => json!({"location": location, "length": length}),
        Value::Element(id) => json!(id),
        Value::List(items) => items.into_iter().map(plain).collect(),
    }
}

fn only(desktop: &Desktop, query: Json) -> ElementId {
    let found = desktop.find(query.clone()).unwrap();
    assert_eq!(found.len(), 1, "matches of {query}");
    found[0]
}

impl Mac {
    /// The file in which the fixture backend keeps this desktop.
    pub fn fixture_state(&self) -> PathBuf {
        const FIXTURES: &str = "state/macos-agent/fixture";
        // The product names the folder, which a reset in an empty home brings to light.
        let folder = self.fixture_folder.get_or_init(|| {
            let home = tempfile::tempdir().unwrap();
            let mut reset = self.command(&["--fixture", &self.source, "fixture", "reset"]);
            Run::of(reset.env("AGENT_HOME", home.path())).text();
            let mut folders = home.path().join(FIXTURES).read_dir().unwrap();
            folders.next().unwrap().unwrap().file_name()
        });
        let state = self.fixture_home().join(FIXTURES);
        state.join(folder).join("desktop.json")
    }

    fn fixture(&self) -> Fixture {
        let state = self.fixture_state();
        let clock = match self.has_virtual_clock {
            true => Clock::new_virtual(state.parent()),
            false => Clock::Real,
        };
        Fixture::new(&self.source, Some(state))
            .unwrap()
            .with_clock(clock)
    }

    pub fn inspect<T>(&self, look: impl FnOnce(&Desktop) -> T) -> T {
        if self.route.uses_tools() {
            return look(&self.sim.desktop());
        }
        look(&self.fixture().inspect(convert).unwrap())
    }

    pub fn alter<T>(&self, change: impl FnOnce(&mut Desktop) -> T) -> T {
        if self.route.uses_tools() {
            return change(&mut self.sim.desktop());
        }
        let outcome = self.fixture().alter(|stored| {
            let mut desktop = convert(stored);
            let outcome = change(&mut desktop);
            *stored = convert(&desktop);
            outcome
        });
        outcome.unwrap()
    }

    /// Applies an effect or a list of them, such as `{"freeze": {"app": "Finder"}}`.
    pub fn apply(&self, effects: Json) {
        self.alter(|desktop| desktop.apply(effects)).unwrap();
    }

    /// Selects an input source, and empties the journal.
    pub fn use_source(&self, id: &str) {
        assert!(self.alter(|desktop| desktop.select_input_source(id)));
        self.clear_events();
    }

    /// Leaves the Command key down, as a tool that was killed might.
    pub fn stick_command_key(&self) {
        let down = KeyEvent {
            code: COMMAND_KEY,
            down: true,
            flags: Some(Modifiers::COMMAND),
            ..KeyEvent::default()
        };
        self.alter(|desktop| desktop.post_key(Holder::Host, down));
        assert_eq!(self.held_modifiers(), ["cmd"]);
    }

    pub fn clear_events(&self) {
        self.alter(|desktop| desktop.clear_events());
    }

    /// How many elements match.
    pub fn count(&self, query: Json) -> usize {
        self.inspect(|desktop| desktop.find(query).unwrap().len())
    }

    /// An attribute of the one element that matches, or null.
    pub fn attribute(&self, query: Json, name: &str) -> Json {
        let value = self.inspect(|desktop| desktop.peek(only(desktop, query), name));
        value.map_or(Json::Null, plain)
    }

    /// The text that the app holds for the one field that matches, whatever `AXValue` says.
    pub fn stored_text(&self, query: Json) -> String {
        let text = self.inspect(|desktop| desktop.stored_text(only(desktop, query)));
        text.unwrap_or_default()
    }

    pub fn front_app(&self) -> String {
        self.inspect(|desktop| desktop.frontmost_app().unwrap().name)
    }

    pub fn clipboard(&self) -> Option<String> {
        self.inspect(|desktop| desktop.clipboard().text())
    }

    pub fn held_modifiers(&self) -> Vec<&'static str> {
        self.inspect(|desktop| desktop.held_modifiers().names())
    }

    /// The text of a file on the desktop's pretend disk.
    pub fn file(&self, path: &str) -> Option<String> {
        self.inspect(|desktop| desktop.file(path).map(String::from))
    }

    /// What has reached the desktop, in order, with any prompts that tools caused.
    pub fn events(&self) -> Vec<Json> {
        let events = match self.route.uses_tools() {
            true => self.sim.events(),
            false => self.inspect(|desktop| desktop.events().to_vec()),
        };
        events.iter().map(|event| json!(event)).collect()
    }

    /// The events in brief, such as `action AXPress Save`, `click left 1 Save` or `activate Notes`.
    /// Text that was typed in a row is joined.
    pub fn journal(&self) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for event in self.events() {
            let keys: &[&str] = match event["kind"].as_str().unwrap() {
                "text" => &["kind", "text"],
                "key" | "open" | "input_source" => &["kind", "name"],
                "activate" | "launch" | "quit" => &["kind", "app"],
                _ => &["kind", "name", "button", "count", "label"],
            };
            let fields = keys.iter().map(|key| &event[key]);
            let words: Vec<String> = fields
                .filter(|field| !field.is_null())
                .map(|field| field.as_str().map_or(field.to_string(), Into::into))
                .collect();
            match lines.last_mut() {
                Some(last) if words[0] == "text" && last.starts_with("text") => {
                    last.push_str(&words[1..].concat());
                }
                _ => lines.push(words.join(" ")),
            }
        }
        lines
    }

    /// How many tool processes have been started.
    pub fn spawns(&self) -> usize {
        self.sim.spawns().len()
    }

    /// The arguments of each run of a tool.
    pub fn runs_of(&self, tool: Tool) -> Vec<Vec<String>> {
        let spawns = self.sim.spawns().into_iter();
        let own = spawns.filter(|spawn| spawn.tool == tool);
        own.map(|spawn| spawn.args).collect()
    }

    /// The outcome of some work, and the AX calls that it took.
    pub fn ax_calls_of<T>(&self, work: impl FnOnce() -> T) -> (T, u64) {
        let before = self.sim.counters().ax_calls;
        let outcome = work();
        (outcome, self.sim.counters().ax_calls - before)
    }
}
