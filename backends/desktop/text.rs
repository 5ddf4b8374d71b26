//! Text fields: their text, their selection, and the ways in which they mislead.

use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::clock::Task;
use super::file::Writes;
use super::tree::Node;
use super::{Chord, Desktop, ElementId, Event, Input, Modifiers, Pid, Value};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Editor {
    /// In bytes. Without one, the caret is at the end.
    selection: Option<Range<usize>>,
    /// What `AXValue` claims in place of the text.
    echo: Option<String>,
    /// What the app holds until the edit ends.
    committed: Option<String>,
    /// Keys have changed the text since the last edit ended.
    edited: bool,
    secret: Option<Secret>,
}

/// A secure field's text, of which stored state keeps only the length and a digest.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "(usize, u64)", into = "(usize, u64)")]
struct Secret {
    text: String,
    /// The digest of the true text, while `text` only stands in for it.
    forgotten: Option<u64>,
}

fn digest(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(text.as_bytes());
    hasher.finish()
}

impl From<Secret> for (usize, u64) {
    fn from(secret: Secret) -> Self {
        (
            secret.text.chars().count(),
            secret.forgotten.unwrap_or_else(|| digest(&secret.text)),
        )
    }
}

impl From<(usize, u64)> for Secret {
    fn from((length, digest): (usize, u64)) -> Self {
        Self {
            text: "*".repeat(length.min(64 << 20)),
            forgotten: Some(digest),
        }
    }
}

/// A command of the Edit menu, for the focused field.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    SelectAll,
    Copy,
    Cut,
    Paste,
}

impl Edit {
    fn as_key(self) -> Input {
        let key = match self {
            Self::SelectAll => "a",
            Self::Copy => "c",
            Self::Cut => "x",
            Self::Paste => "v",
        };
        Input::Key(Chord {
            flags: Modifiers::COMMAND,
            key: key.to_owned(),
        })
    }
}

fn units(text: &str) -> usize {
    text.encode_utf16().count()
}

fn offset_of_unit(text: &str, unit: usize) -> usize {
    let mut passed = 0;
    let reaches = |(_, character): &(usize, char)| {
        passed += character.len_utf16();
        passed > unit
    };
    text.char_indices()
        .find(reaches)
        .map_or(text.len(), |(offset, _)| offset)
}

impl Node {
    /// Moves a secure field's text out of its attributes.
    pub fn conceal(&mut self) {
        let text = self.text("AXValue").unwrap_or_default().to_owned();
        self.attributes.0.retain(|(name, _)| name != "AXValue");
        self.extra_mut().editor.secret = Some(Secret {
            text,
            forgotten: None,
        });
    }

    fn buffer(&self) -> &str {
        match &self.extra().editor.secret {
            Some(secret) => &secret.text,
            None => self.text("AXValue").unwrap_or_default(),
        }
    }

    fn splice(&mut self, range: Range<usize>, text: &str) {
        let caret = range.start + text.len();
        match &mut self.extra.get_or_insert_default().editor.secret {
            Some(secret) => {
                secret.text.replace_range(range, text);
                secret.forgotten = None;
            }
            None => match self.attributes.slot("AXValue") {
                Value::Text(own) | Value::Styled(own) | Value::Url(own) => {
                    own.replace_range(range, text)
                }
                other => *other = text.into(),
            },
        }
        let editor = &mut self.extra_mut().editor;
        (editor.selection, editor.echo) = (Some(caret..caret), None);
    }

    fn selection(&self) -> Range<usize> {
        let buffer = self.buffer();
        let selection = self.extra().editor.selection.clone();
        selection
            .filter(|range| buffer.get(range.clone()).is_some())
            .unwrap_or(buffer.len()..buffer.len())
    }

    fn masked(&self, text: &str) -> String {
        if self.is_secure() {
            "•".repeat(text.chars().count())
        } else {
            text.to_owned()
        }
    }

    /// The text as the screen shows it.
    pub fn shown_text(&self) -> String {
        self.masked(self.buffer())
    }

    fn committed(&self) -> &str {
        let committed = self.extra().editor.committed.as_deref();
        committed.unwrap_or(self.buffer())
    }

    /// The text that the app holds, masked if it is secret.
    pub fn held_text(&self) -> String {
        self.masked(self.committed())
    }

    pub fn text_attribute(&self, name: &str) -> Option<Value> {
        let (buffer, selection) = (self.buffer(), self.selection());
        Some(match (name, &self.extra().editor.echo) {
            ("AXValue", Some(echo)) => echo.as_str().into(),
            ("AXValue", None) if self.is_secure() => Value::Text(self.shown_text()),
            ("AXSelectedText", _) => Value::Text(self.masked(&buffer[selection])),
            ("AXSelectedTextRange", _) => Value::Range {
                location: units(&buffer[..selection.start]),
                length: units(&buffer[selection]),
            },
            ("AXNumberOfCharacters", _) => Value::Int(units(buffer) as i64),
            _ => return None,
        })
    }
}

impl Desktop {
    /// The text that the app itself holds for a field, whatever `AXValue` says. For a secure field that has
    /// been stored and loaded again it is asterisks; `holds_text` still knows.
    pub fn stored_text(&self, id: ElementId) -> Option<String> {
        let node = self.node(id);
        (node.is_field() || node.text("AXValue").is_some()).then(|| node.committed().to_owned())
    }

    pub fn holds_text(&self, id: ElementId, text: &str) -> bool {
        match self
            .node(id)
            .extra()
            .editor
            .secret
            .as_ref()
            .and_then(|secret| secret.forgotten)
        {
            Some(known) => known == digest(text),
            None => self.stored_text(id).as_deref() == Some(text),
        }
    }

    /// The app replaces a field's text.
    pub(super) fn set_text(&mut self, id: ElementId, text: String) {
        let node = self.node_mut(id);
        node.splice(0..node.buffer().len(), &text);
        let editor = &mut node.extra_mut().editor;
        (editor.committed, editor.edited) = (None, false);
        self.notify(id, "AXValueChanged");
    }

    /// A write of `AXValue`, or else of `AXSelectedText`.
    pub(super) fn write_text(&mut self, id: ElementId, text: &str, whole: bool) {
        let node = self.node_mut(id);
        let range = if whole {
            0..node.buffer().len()
        } else {
            node.selection()
        };
        match node.quirks().writes {
            Writes::Ignored | Writes::Refused => return,
            Writes::Stored => {
                node.splice(range, text);
                self.start_lag(id);
                self.react(id, "change");
            }
            Writes::Uncommitted if !node.is_secure() => {
                keep_committed(node);
                node.splice(range, text);
            }
            Writes::Shown | Writes::Uncommitted => {
                let mut claimed = node.buffer().to_owned();
                claimed.replace_range(range, text);
                node.extra_mut().editor.echo = Some(node.masked(&claimed));
            }
        }
        self.notify(id, "AXValueChanged");
    }

    pub(super) fn select_text(&mut self, id: ElementId, location: usize, length: usize) {
        let buffer = self.node(id).buffer();
        let range = offset_of_unit(buffer, location)
            ..offset_of_unit(buffer, location.saturating_add(length));
        self.set_selection(id, Some(range));
    }

    pub(super) fn set_selection(&mut self, id: ElementId, range: Option<Range<usize>>) {
        self.node_mut(id).extra_mut().editor.selection = range;
        self.notify(id, "AXSelectedTextChanged");
    }

    /// Replaces the selection, as typing does.
    pub(super) fn type_text(&mut self, id: ElementId, text: &str) {
        if self.hand_on(id, || Input::Text(text.to_owned())) {
            return;
        }
        let node = self.node_mut(id);
        let waits = node.quirks().writes == Writes::Uncommitted && !node.is_secure();
        if waits {
            keep_committed(node);
        }
        node.splice(node.selection(), text);
        node.extra_mut().editor.edited = true;
        self.start_lag(id);
        self.notify(id, "AXValueChanged");
        if !waits {
            self.react(id, "change");
        }
    }

    fn start_lag(&mut self, id: ElementId) {
        if let Some(lag) = self.node(id).quirks().lag {
            let node = self.node_mut(id);
            node.extra_mut().editor.echo =
                Some(node.shown_text().chars().take(lag.chars).collect());
            self.cancel(|task| matches!(task, Task::CatchUp(field) if *field == id));
            self.schedule(lag.ms, Task::CatchUp(id));
        }
    }

    pub(super) fn catch_up(&mut self, id: ElementId) {
        self.node_mut(id).extra_mut().editor.echo = None;
        self.notify(id, "AXValueChanged");
    }

    pub(super) fn end_edit(&mut self, id: ElementId) {
        if self.node(id).extra().editor.edited {
            let editor = &mut self.node_mut(id).extra_mut().editor;
            editor.edited = false;
            if editor.committed.take().is_some() {
                self.react(id, "change");
            }
            self.react(id, "commit");
        }
    }

    /// Acts on a key that moves the caret or deletes, and tells whether it was one.
    pub(super) fn editing_key(&mut self, id: ElementId, chord: &str) -> bool {
        let (buffer, Range { start, end }) = (self.node(id).buffer(), self.node(id).selection());
        let before = start
            - buffer[..start]
                .chars()
                .next_back()
                .map_or(0, char::len_utf8);
        let after = end + buffer[end..].chars().next().map_or(0, char::len_utf8);
        let (left, right) = if start == end {
            (before, after)
        } else {
            (start, end)
        };
        let line_start = buffer[..start].rfind('\n').map_or(0, |offset| offset + 1);
        let line_end = buffer[end..]
            .find('\n')
            .map_or(buffer.len(), |offset| end + offset);
        let range = match chord {
            "left" => left..left,
            "right" => right..right,
            "shift+left" => before..end,
            "shift+right" => start..after,
            "cmd+left" | "ctrl+a" => line_start..line_start,
            "cmd+right" | "ctrl+e" => line_end..line_end,
            "cmd+up" | "up" | "home" => 0..0,
            "cmd+down" | "down" | "end" => buffer.len()..buffer.len(),
            "delete" => left..end,
            "forwarddelete" => start..right,
            "cmd+delete" => line_start..end,
            _ => return false,
        };
        self.set_selection(id, Some(range));
        if chord.ends_with("delete") {
            self.type_text(id, "");
        }
        true
    }

    pub(super) fn edit(&mut self, pid: Pid, command: Edit) {
        let edits = |id: &ElementId| self.node(*id).is_field() || self.node(*id).is_guest();
        let Some(id) = self.focused_in(pid).filter(edits) else {
            return;
        };
        let node = self.node(id);
        match command {
            Edit::Paste => self.schedule(self.app_quirks(pid).paste_ms, Task::Paste(id)),
            _ if node.is_guest() => self.tell_guest(id, command.as_key()),
            Edit::SelectAll => self.set_selection(id, Some(0..node.buffer().len())),
            _ if node.is_secure() || node.selection().is_empty() => {}
            Edit::Copy | Edit::Cut => {
                let selected = node.buffer()[node.selection()].to_owned();
                self.clipboard_mut().set_text(&selected);
                if command == Edit::Cut {
                    self.type_text(id, "");
                }
            }
        }
    }

    pub(super) fn paste(&mut self, id: ElementId) {
        let text = self.clipboard.text();
        let event = self.text_event("paste", Some(id), text.as_deref());
        self.record(Event {
            ignored: text.is_none(),
            ..event
        });
        if !self.hand_on(id, || Edit::Paste.as_key())
            && let Some(text) = text
        {
            self.type_text(id, &text);
        }
    }
}

fn keep_committed(node: &mut Node) {
    if node.extra().editor.committed.is_none() {
        node.extra_mut().editor.committed = Some(node.buffer().to_owned());
    }
}
