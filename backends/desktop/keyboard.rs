//! Key events, and the keyboard focus that they follow.

use serde::{Deserialize, Serialize};

use super::clock::Task;
use super::keymap::{Chord, key_name};
use super::text::Edit;
use super::{Desktop, ElementId, Event, Holder, Input, Modifiers, Pid};

const MAX_UNITS: usize = 20;
/// What an input method makes of whatever was typed into it.
const CANDIDATE: &str = "文";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct KeyEvent {
    /// A position on the keyboard. The modifier keys (55, 56, 58, 59, 63) press and release their flag.
    pub code: u16,
    pub down: bool,
    /// `None` inherits the held modifiers. Otherwise these become the held modifiers.
    pub flags: Option<Modifiers>,
    /// Replaces the key's own character. Units beyond 20 are dropped; half a surrogate pair types U+FFFD.
    pub text: Option<Vec<u16>>,
    /// Posts to one process in place of the app in front.
    pub to: Option<Pid>,
}

impl Desktop {
    /// Events from a holder without Accessibility vanish, as do all while the screen is locked.
    pub(super) fn accepts_input(&self, holder: Holder) -> bool {
        self.machine.grants(holder).accessibility && !self.machine.locked
    }

    pub fn post_key(&mut self, holder: Holder, event: KeyEvent) {
        if !self.accepts_input(holder) {
            return;
        }
        self.dirty = true;
        let flags = event.flags.unwrap_or(self.keyboard.held).known();
        let modifier = Modifiers::of_key(event.code);
        self.keyboard.held = match modifier {
            Some(flag) if event.down => flags | flag,
            Some(flag) if event.flags.is_none() => flags.without(flag),
            _ => flags,
        };
        let is_dropped = self.machine.secure_input && self.machine.secure_input_drops_keys;
        if let Some(pid) = event
            .to
            .or(self.front)
            .filter(|_| event.down && modifier.is_none() && !is_dropped)
        {
            let task = Task::Key(
                pid,
                KeyEvent {
                    flags: Some(flags),
                    ..event
                },
            );
            self.deliver(
                self.application_element(pid),
                self.app_quirks(pid).input_ms,
                task,
            );
        }
    }

    /// A key that has reached its app.
    pub(super) fn receive_key(&mut self, pid: Pid, event: &KeyEvent) {
        let Some(app) = self.app(pid).map(|app| app.element) else {
            return;
        };
        let (flags, source) = (event.flags.unwrap_or_default(), self.input_source_of(pid));
        self.tell_guest(app, Input::BeforeKey);
        let receiver = self.key_receiver(pid).unwrap_or(app);
        let is_command = flags.without(Modifiers::SHIFT | Modifiers::OPTION) != Modifiers::NONE;
        let own_text = event.text.as_deref().filter(|units| !units.is_empty());
        let text = match own_text {
            Some(units) => Some(String::from_utf16_lossy(
                &units[..units.len().min(MAX_UNITS)],
            )),
            None => source.layout.character(event.code, flags).map(String::from),
        };
        let is_space_bar =
            text.as_deref() == Some(" ") && own_text.is_none() && !self.node(receiver).is_field();
        match text.filter(|_| !is_command && !is_space_bar) {
            Some(text) => self.receive_text(receiver, &text, source.is_input_method),
            None => {
                let character = source
                    .layout
                    .character(event.code, Modifiers(flags.0 & Modifiers::COMMAND.0));
                let named = key_name(event.code);
                // Arrows and function keys carry the fn flag of their own accord.
                let flags = if named.is_some() {
                    flags.without(Modifiers::FN)
                } else {
                    flags
                };
                let key = named.map(str::to_owned).or(character.map(String::from));
                self.receive_chord(
                    receiver,
                    Chord {
                        flags,
                        key: key.unwrap_or_else(|| format!("#{}", event.code)),
                    },
                );
            }
        }
    }

    fn receive_text(&mut self, receiver: ElementId, text: &str, composes: bool) {
        let node = self.node(receiver);
        let listens = node.is_guest() || (node.is_field() && node.is_enabled());
        let takes_text = listens && self.open_menus.is_empty();
        let composes = composes && takes_text && node.is_field() && !node.is_secure();
        let is_composed = composes && text.starts_with(|first: char| first.is_ascii_alphabetic());
        let event = self.text_event("text", Some(receiver), Some(text));
        self.record(Event {
            ignored: !takes_text || is_composed,
            ..event
        });
        if is_composed {
            self.keyboard.composing = true;
        } else if takes_text {
            let commits = composes && std::mem::take(&mut self.keyboard.composing);
            self.type_text(receiver, if commits { CANDIDATE } else { text });
        } else if self.open_menus.is_empty() {
            let key = if text == " " { "space" } else { text };
            self.react_upwards(receiver, &format!("key:{key}"), None);
        }
    }

    fn receive_chord(&mut self, receiver: ElementId, mut chord: Chord) {
        let mods = chord.flags.names().into_iter().map(str::to_owned).collect();
        let event = self.event("key", Some(receiver));
        self.record(Event {
            name: Some(chord.to_string()),
            key: Some(chord.key.clone()),
            mods,
            ..event
        });
        let pid = self.node(receiver).pid;
        if let Some(&menu) = self.open_menus.last() {
            return self.menu_key(menu, &chord.key);
        }
        if chord.key == "enter" {
            chord.key = "return".to_owned();
        }
        let name = chord.to_string();
        if std::mem::take(&mut self.keyboard.composing) && chord.flags == Modifiers::NONE {
            return;
        }
        if self.react_upwards(receiver, &format!("key:{name}"), None) {
            return;
        }
        let node = self.node(receiver);
        if node.is_guest() {
            return match self.shortcut_owner(receiver, &chord) {
                Some(owner) => self.press(owner),
                None => self.tell_guest(receiver, Input::Key(chord)),
            };
        }
        let (is_field, is_area) = (node.is_field(), node.is("AXTextArea"));
        match name.as_str() {
            "return" | "shift+return" | "alt+return" if is_area => {
                return self.type_text(receiver, "\n");
            }
            "tab" if is_area => return self.type_text(receiver, "\t"),
            "alt+return" if is_field => return self.type_text(receiver, "\n"),
            "return" | "shift+return" if is_field => self.confirm(receiver),
            _ if is_field && self.editing_key(receiver, &name) => return,
            _ => {}
        }
        match self.shortcut_owner(receiver, &chord) {
            Some(owner) => self.press(owner),
            None => self.usual_key(pid, receiver, &name),
        }
    }

    /// What every app does with a key that nothing in it has claimed.
    fn usual_key(&mut self, pid: Pid, receiver: ElementId, chord: &str) {
        let (node, window) = (self.node(receiver), self.main_window(pid));
        match (chord, window) {
            ("cmd+a", _) => self.edit(pid, Edit::SelectAll),
            ("cmd+c", _) => self.edit(pid, Edit::Copy),
            ("cmd+x", _) => self.edit(pid, Edit::Cut),
            ("cmd+v", _) => self.edit(pid, Edit::Paste),
            ("cmd+q", _) => _ = self.quit(pid),
            ("cmd+h", _) => _ = self.set_hidden(pid, true),
            ("cmd+w", Some(window)) => self.close_window(window),
            ("cmd+m", Some(window)) => self.put(window, "AXMinimized", true.into()),
            ("tab", _) => self.move_focus(receiver, true),
            ("shift+tab", _) => self.move_focus(receiver, false),
            ("space", _) if node.is_pressable() => self.press(receiver),
            ("up" | "down", _) if node.is_collection() => {
                self.move_selection(receiver, chord == "down")
            }
            ("pageup", _) => self.scroll_page(receiver, 0.0, -1.0),
            ("pagedown", _) => self.scroll_page(receiver, 0.0, 1.0),
            _ => {}
        }
    }

    /// The button that Return or Escape presses in a window or sheet.
    pub(super) fn dialog_button(&self, dialog: ElementId, key: &str) -> Option<ElementId> {
        self.shortcut_in(
            dialog,
            &Chord {
                flags: Modifiers::NONE,
                key: key.to_owned(),
            },
        )
    }

    fn shortcut_in(&self, root: ElementId, chord: &Chord) -> Option<ElementId> {
        let mut reachable = self.walk(root, |node| !node.hidden && !node.is_window_like());
        reachable.find(|id| self.node(*id).extra().shortcut.as_ref() == Some(chord))
    }

    /// The control with this shortcut in the receiver's window or sheet, or else in the menu bar.
    fn shortcut_owner(&self, receiver: ElementId, chord: &Chord) -> Option<ElementId> {
        let window = self.nearest(receiver, |node| node.is_window_like());
        let mut roots = window
            .into_iter()
            .chain([self.application_element(self.node(receiver).pid)]);
        let owner = roots.find_map(|root| self.shortcut_in(root, chord));
        owner.filter(|id| self.node(*id).is_enabled() && self.exists(receiver))
    }

    fn move_focus(&mut self, from: ElementId, forwards: bool) {
        let Some(window) = self.nearest(from, |node| node.is_window_like()) else {
            return;
        };
        let mut stops: Vec<_> = self
            .subtree(window)
            .filter(|id| self.node(*id).is_focusable() && self.node(*id).is_enabled())
            .collect();
        if !forwards {
            stops.reverse();
        }
        let next = stops
            .iter()
            .position(|stop| *stop == from)
            .map_or(0, |index| index + 1);
        if let Some(&stop) = stops.get(next).or(stops.first()) {
            self.focus(stop);
            if self.node(stop).is("AXTextField") {
                self.select_text(stop, 0, usize::MAX);
            }
        }
    }

    fn move_selection(&mut self, table: ElementId, down: bool) {
        let rows: Vec<_> = self.rows(table).collect();
        let current = rows
            .iter()
            .position(|row| self.node(*row).is_on("AXSelected"));
        let next = current.map_or(0, |index| {
            if down {
                index + 1
            } else {
                index.saturating_sub(1)
            }
        });
        if let Some(&row) = rows.get(next) {
            self.select(row);
            self.scroll_to_visible(row);
        }
    }

    /// The element that has an app's keyboard focus.
    pub fn focused_in(&self, pid: Pid) -> Option<ElementId> {
        let focus = self
            .node(self.topmost_sheet(self.main_window(pid)?))
            .extra()
            .focus;
        focus.filter(|id| self.exists(*id))
    }

    pub(super) fn has_focus(&self, id: ElementId) -> bool {
        // Finding the topmost sheet passes all of a window's children, so the cheap test goes first.
        self.focus_holder(id).is_some() && self.focused_in(self.node(id).pid) == Some(id)
    }

    /// The window or sheet within which an element has the focus.
    fn focus_holder(&self, id: ElementId) -> Option<ElementId> {
        self.nearest(id, |node| node.extra().focus == Some(id))
    }

    pub(super) fn key_receiver(&self, pid: Pid) -> Option<ElementId> {
        self.focused_in(pid)
            .or_else(|| Some(self.topmost_sheet(self.main_window(pid)?)))
    }

    /// Focuses an element within its own window, which need not be the one that takes the keys.
    pub fn focus(&mut self, id: ElementId) {
        let Some(window) = self.nearest(id, |node| node.is_window_like()) else {
            return;
        };
        let previous = self.node_mut(window).extra_mut().focus.replace(id);
        if previous != Some(id) {
            self.keyboard.composing = false;
            self.notify(id, "AXFocusedUIElementChanged");
            previous
                .into_iter()
                .for_each(|previous| self.end_edit(previous));
        }
    }

    pub(super) fn blur(&mut self, id: ElementId) {
        if let Some(window) = self.focus_holder(id) {
            self.node_mut(window).extra_mut().focus = None;
            self.notify(window, "AXFocusedUIElementChanged");
            self.end_edit(id);
        }
    }
}
