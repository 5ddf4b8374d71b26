//! The desktop model, driven through its public interface with a clock of the tests' own.

mod controls;
mod demo;
mod files;
mod hazards;
mod limits;
mod recordings;

use std::ops::{Deref, DerefMut};

use macos_agent_sim::desktop::*;
use serde_json::{Value as Json, json};

const CALLER: Caller = Caller::new(Holder::Host);

struct Mac(Desktop);

impl Deref for Mac {
    type Target = Desktop;

    fn deref(&self) -> &Desktop {
        &self.0
    }
}

impl DerefMut for Mac {
    fn deref_mut(&mut self) -> &mut Desktop {
        &mut self.0
    }
}

/// No test may leave a reaction that failed.
impl Drop for Mac {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(self.of_kind("script_error"), Vec::<&Event>::new());
        }
    }
}

impl Mac {
    fn new(file: Json) -> Self {
        let mut desktop = Desktop::from_json(&file.to_string()).unwrap();
        desktop.advance(1_000_000);
        Self(desktop)
    }

    /// The app `A`, with one window that holds these nodes, in front of the app `B`.
    fn with(children: Json) -> Self {
        let window = |children| json!({"role": "AXWindow", "title": "Main", "frame": [100, 100, 600, 400], "children": children});
        Self::new(json!({"apps": [
            {"app": {"name": "A"}, "root": window(children)},
            {"app": {"name": "B"}, "root": window(json!([{"role": "AXTextField", "title": "Other", "attributes": {"AXFocused": true}}]))},
        ]}))
    }

    /// A string is a label, or else `#name`.
    fn all(&self, query: impl Into<Json>) -> Vec<ElementId> {
        let query = match query.into() {
            Json::String(label) if !label.starts_with('#') => json!({"label": label}),
            query => query,
        };
        self.find(query).unwrap()
    }

    #[track_caller]
    fn one(&self, query: impl Into<Json>) -> ElementId {
        let query = query.into();
        let found = self.all(query.clone());
        assert_eq!(found.len(), 1, "matches of {query}");
        found[0]
    }

    #[track_caller]
    fn text(&self, query: impl Into<Json>, name: &str) -> String {
        self.peek(self.one(query), name)
            .unwrap()
            .as_text()
            .unwrap()
            .to_owned()
    }

    #[track_caller]
    fn is_on(&self, query: impl Into<Json>) -> bool {
        self.peek(self.one(query), "AXValue").unwrap().is_on()
    }

    fn frame(&self, id: ElementId) -> Rect {
        match self.peek(id, "AXFrame") {
            Some(Value::Rect(frame)) => frame,
            other => panic!("no frame: {other:?}"),
        }
    }

    fn pid(&self, app: &str) -> Pid {
        self.pid_of(self.one(json!({"app": app}))).unwrap()
    }

    fn front(&self) -> String {
        self.frontmost_app().unwrap().name
    }

    fn of_kind(&self, kind: &str) -> Vec<&Event> {
        self.events()
            .iter()
            .filter(|event| event.kind == kind)
            .collect()
    }

    fn wait(&mut self, ms: u64) {
        let later = self.now_ms() + ms;
        self.advance(later);
    }

    #[track_caller]
    fn run(&mut self, effects: Json) {
        self.apply(effects).unwrap();
    }

    fn bring(&mut self, app: &str) {
        let pid = self.pid(app);
        self.activate(pid);
        self.wait(200);
    }

    #[track_caller]
    fn act(&mut self, query: impl Into<Json>, action: &str) -> Answer<()> {
        let id = self.one(query);
        self.perform(CALLER, id, action)
    }

    #[track_caller]
    fn press(&mut self, query: impl Into<Json>) {
        self.act(query, "AXPress").result.unwrap();
    }

    #[track_caller]
    fn set(
        &mut self,
        query: impl Into<Json>,
        name: &str,
        value: impl Into<Value>,
    ) -> Result<(), AxError> {
        let id = self.one(query);
        self.set_attribute(CALLER, id, name, value.into()).result
    }

    #[track_caller]
    fn focus(&mut self, query: impl Into<Json>) {
        self.set(query, "AXFocused", true).unwrap();
    }

    fn strike(&mut self, code: u16, flags: Modifiers, text: Option<Vec<u16>>) {
        for (down, flags) in [(true, flags), (false, Modifiers::NONE)] {
            self.post_key(
                Holder::Host,
                KeyEvent {
                    code,
                    down,
                    flags: Some(flags),
                    text: text.clone(),
                    to: None,
                },
            );
        }
    }

    /// Presses a chord at the positions of a US keyboard.
    fn key(&mut self, chord: &str) {
        let (key, flags) = (
            chord.rsplit('+').next().unwrap(),
            chord.split('+').filter_map(Modifiers::from_name),
        );
        let (code, shift) = named_key_code(key)
            .map(|code| (code, Modifiers::NONE))
            .or_else(|| Layout::Us.key_for(key.parse().ok()?))
            .unwrap();
        self.strike(code, flags.fold(shift, |all, flag| all | flag), None);
    }

    fn type_in(&mut self, text: &str) {
        for character in text.chars() {
            self.strike(
                0,
                Modifiers::NONE,
                Some(character.to_string().encode_utf16().collect()),
            );
        }
    }

    fn mouse(&mut self, action: MouseAction, at: Point) {
        self.post_mouse(
            Holder::Host,
            MouseEvent {
                action,
                at,
                click_count: 1,
                flags: None,
            },
        );
    }

    fn click_at(&mut self, at: Point, button: Button) {
        self.mouse(MouseAction::Down(button), at);
        self.mouse(MouseAction::Up(button), at);
    }

    #[track_caller]
    fn center(&self, query: impl Into<Json>) -> Point {
        self.frame(self.one(query)).center()
    }

    #[track_caller]
    fn click(&mut self, query: impl Into<Json>) {
        let at = self.center(query);
        self.click_at(at, Button::Left);
    }

    fn wheel(&mut self, at: Point, down: f64) {
        self.mouse(MouseAction::Move, at);
        self.post_scroll(
            Holder::Host,
            ScrollEvent {
                dx: 0.0,
                dy: -down,
                in_lines: false,
            },
        );
    }

    /// Stores the desktop and loads it again, as the fixture backend does between commands.
    fn reload(&mut self) -> String {
        let stored = serde_json::to_string(&self.0).unwrap();
        self.0 = serde_json::from_str(&stored).unwrap();
        stored
    }
}

fn rows(names: &[&str]) -> Json {
    json!({"role": "AXRow", "each": names, "children": [
        {"role": "AXStaticText", "value": "{item}"},
        {"role": "AXButton", "title": "Delete", "on": {"AXPress": {"remove": {"up": "AXRow"}}}},
    ]})
}

fn in_row(role: &str, label: &str) -> Json {
    json!({"role": role, "in": {"role": "AXRow", "has": {"label": label}}})
}
