//! The record of what reached the desktop.

use serde::{Deserialize, Serialize};

use super::{Button, Desktop, ElementId, Pid, is_default};

/// Labels are cut to this many characters, so that a huge one is not copied into every event.
const MAX_LABEL: usize = 1000;

/// Something that reached the desktop. It serializes flat, without the fields that do not apply.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Event {
    /// `action`, `set`, `click`, `drag`, `key`, `text`, `scroll`, `activate`, `launch`, `quit`, `open`, `input_source`,
    /// `paste`, or `script_error` for a reaction that failed.
    pub kind: String,
    /// The action or attribute; for `key` the chord, such as `cmd+shift+g`; the URL or path; the source's id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element: Option<ElementId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub identifier: Option<String>,
    /// The first text of the row that holds the element, which tells twins apart.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row: Option<String>,
    /// The app that received it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub app: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pid: Option<Pid>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub x: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub y: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub button: Option<Button>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dx: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dy: Option<f64>,
    /// For `key`, the key without its modifiers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mods: Vec<String>,
    /// Typed or written text, except in a secure field.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// Its length in characters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<usize>,
    /// It arrived and changed nothing, as at a disabled control.
    #[serde(skip_serializing_if = "is_default")]
    pub ignored: bool,
    /// How many AX calls had been made by then.
    pub ax_call: u64,
}

impl Desktop {
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    pub fn clear_events(&mut self) {
        self.dirty = true;
        self.events.clear();
    }

    /// Keeps the newest events that fit both limits, and always the last.
    pub fn trim_events(&mut self, most: usize, most_text_bytes: usize) {
        let mut bytes = 0;
        let fits = |event: &&Event| {
            bytes += event.text.as_ref().map_or(0, String::len);
            bytes <= most_text_bytes
        };
        let kept = self.events.iter().rev().take(most).take_while(fits).count();
        let dropped = self.events.len().saturating_sub(kept.max(1));
        self.events.drain(..dropped);
        self.dropped_events += dropped;
    }

    /// How many events `trim_events` has removed.
    pub fn dropped_events(&self) -> usize {
        self.dropped_events
    }

    pub(super) fn record(&mut self, event: Event) {
        self.dirty = true;
        self.events.push(event);
    }

    /// An event that describes the element which it reached, as that is before the event takes effect.
    pub(super) fn event(&self, kind: &str, element: Option<ElementId>) -> Event {
        let bare = Event {
            kind: kind.to_owned(),
            ax_call: self.ax_calls,
            ..Event::default()
        };
        let Some(id) = element else {
            return bare;
        };
        let node = self.node(id);
        let cut = |text: &str| text.chars().take(MAX_LABEL).collect();
        Event {
            element,
            label: node.label().map(cut),
            role: Some(node.role.clone()),
            identifier: node.text("AXIdentifier").map(cut),
            row: self.row_words(id).map(cut),
            app: self.app(node.pid).map(|app| app.spec.name.clone()),
            pid: Some(node.pid),
            ..bare
        }
    }

    pub(super) fn text_event(
        &self,
        kind: &str,
        element: Option<ElementId>,
        text: Option<&str>,
    ) -> Event {
        let is_secret = element.is_some_and(|id| self.node(id).is_secure());
        Event {
            text: text.filter(|_| !is_secret).map(str::to_owned),
            length: text.map(|text| text.chars().count()),
            ..self.event(kind, element)
        }
    }
}
