//! What controls do by themselves when they are pressed or written to.

use super::ax::custom_action_name;
use super::file::Writes;
use super::geometry::bounded;
use super::layout::Place;
use super::{AxError, Desktop, ElementId, Event, Input, Rect, Value};

/// `on` as the same kind of value as `old`, since some recordings hold their numbers as strings.
fn state_like(old: Option<&Value>, on: bool) -> Value {
    match old {
        Some(Value::Bool(_)) => on.into(),
        Some(Value::Text(_)) => if on { "1" } else { "0" }.into(),
        Some(Value::Float(_)) => Value::Float(u8::from(on).into()),
        _ => Value::Int(on.into()),
    }
}

/// Whether a value can be stored and read back.
fn is_sound(value: &Value) -> bool {
    match value {
        Value::Float(number) => number.is_finite(),
        Value::Point(at) => at.x.is_finite() && at.y.is_finite(),
        Value::Size(size) => size.w.is_finite() && size.h.is_finite(),
        Value::List(items) => items.iter().all(|item| item.as_element().is_some()),
        _ => true,
    }
}

impl Desktop {
    /// Changes an attribute as the app itself would, and tells the observers.
    pub(super) fn put(&mut self, id: ElementId, name: &str, value: Value) {
        let frame = self.node(id).frame.unwrap_or_default();
        match (name, value) {
            ("AXRole", Value::Text(role)) => self.node_mut(id).role = role,
            ("AXFrame", Value::Rect(frame)) => self.set_frame(id, frame),
            ("AXPosition", Value::Point(at)) => self.set_frame(
                id,
                Rect {
                    x: at.x,
                    y: at.y,
                    ..frame
                },
            ),
            ("AXSize", Value::Size(size)) => self.set_frame(
                id,
                Rect {
                    w: size.w,
                    h: size.h,
                    ..frame
                },
            ),
            ("AXValue", Value::Text(text)) if self.node(id).is_field() => self.set_text(id, text),
            (_, value) => {
                let notification = match name {
                    "AXValue" => "AXValueChanged",
                    "AXTitle" => "AXTitleChanged",
                    "AXMinimized" if value.is_on() => "AXWindowMiniaturized",
                    "AXMinimized" => "AXWindowDeminiaturized",
                    _ => "AXLayoutChanged",
                };
                *self.node_mut(id).attributes.slot(name) = value;
                self.notify(id, notification);
            }
        }
    }

    pub(super) fn set_frame(&mut self, id: ElementId, frame: Rect) {
        let (old, frame) = (self.node(id).frame.unwrap_or_default(), frame.bounded());
        self.shift(id, frame.x - old.x, frame.y - old.y);
        let node = self.node_mut(id);
        (node.frame, node.place) = (Some(frame), Place::Fixed);
        let names = if node.is("AXWindow") {
            ["AXWindowMoved", "AXWindowResized"]
        } else {
            ["AXMoved", "AXResized"]
        };
        self.arrange(id);
        for (name, changed) in names
            .into_iter()
            .zip([old.origin() != frame.origin(), old.size() != frame.size()])
        {
            if changed {
                self.notify(id, name);
            }
        }
    }

    pub(super) fn settable(&self, id: ElementId, name: &str) -> Result<bool, AxError> {
        let node = self.node(id);
        let is_window = node.is("AXWindow");
        let guest_settable = node.extra().guest_settable.as_ref();
        let settable = match name {
            _ if node.is_guest() => guest_settable.is_some_and(|names| names.contains(&name)),
            _ if node.extra().on.contains_key(format!("set:{name}").as_str()) => true,
            "AXValue" | "AXSelectedText" if node.is_field() => {
                node.is_enabled() && node.quirks().writes != Writes::Refused
            }
            "AXSelectedTextRange" => node.is_field(),
            "AXValue" => node.has_number(),
            "AXFocused" => node.is_focusable() && node.is_enabled(),
            "AXSelected" => node.is_selectable(),
            "AXSelectedRows" => node.is_table(),
            "AXSelectedChildren" => node.is("AXList"),
            "AXPosition" | "AXSize" | "AXMain" | "AXMinimized" => is_window,
            "AXFrontmost" | "AXHidden" | "AXEnhancedUserInterface" => node.is("AXApplication"),
            "AXExpanded" | "AXDisclosing" | "AXFullScreen" => node.attributes.get(name).is_some(),
            _ => false,
        };
        match settable || self.read(id, name) != Err(AxError::AttributeUnsupported) {
            true => Ok(settable),
            false => Err(AxError::AttributeUnsupported),
        }
    }

    pub(super) fn check_write(
        &self,
        id: ElementId,
        name: &str,
        value: &Value,
    ) -> Result<(), AxError> {
        if !self.settable(id, name)? {
            return Err(AxError::AttributeUnsupported);
        }
        let node = self.node(id);
        let suits = match name {
            "AXValue" | "AXSelectedText" if node.is_field() => value.as_text().is_some(),
            "AXValue" if node.has_number() && !node.is_guest() => value.as_number().is_some(),
            "AXValue" => !matches!(value, Value::Rect(_)),
            "AXSelectedTextRange" => matches!(value, Value::Range { .. }),
            "AXSelectedRows" | "AXSelectedChildren" => matches!(value, Value::List(_)),
            "AXPosition" => matches!(value, Value::Point(_)),
            "AXSize" => matches!(value, Value::Size(_)),
            _ => {
                matches!(value, Value::Bool(_) | Value::Int(_) | Value::Float(_))
                    || node.text(name).is_some()
            }
        };
        if suits && is_sound(value) {
            Ok(())
        } else {
            Err(AxError::IllegalArgument)
        }
    }

    /// A write that has reached its app.
    pub(super) fn write(&mut self, id: ElementId, name: &str, value: Value, ignored: bool) {
        let event = self.text_event("set", Some(id), value.as_text());
        self.record(Event {
            name: Some(name.to_owned()),
            ignored,
            ..event
        });
        if ignored || self.hand_on(id, || Input::Write(id, name.to_owned(), value.clone())) {
            return;
        }
        let (node, on) = (self.node(id), value.is_on());
        let pid = node.pid;
        match (name, value) {
            ("AXValue" | "AXSelectedText", value) if node.is_field() => {
                self.write_text(id, value.as_text().unwrap_or_default(), name == "AXValue");
            }
            ("AXSelectedTextRange", Value::Range { location, length }) => {
                self.select_text(id, location, length)
            }
            ("AXValue", value) if node.is("AXScrollBar") => {
                self.drag_scroll_bar(id, bounded(value.as_number().unwrap_or_default()))
            }
            ("AXValue", value) => {
                self.put(id, name, value);
                self.react(id, "change");
            }
            ("AXFocused", _) if on => self.focus(id),
            ("AXFocused", _) => self.blur(id),
            ("AXSelected", _) if on => self.select(id),
            ("AXSelectedRows" | "AXSelectedChildren", rows) => {
                self.select_children(id, &rows.elements())
            }
            ("AXMain", _) if on => self.raise(id),
            ("AXFrontmost", _) if on => _ = self.activate(pid),
            ("AXMain" | "AXFrontmost", _) => {}
            ("AXHidden", _) => _ = self.set_hidden(pid, on),
            (_, value) => self.put(id, name, value),
        }
        self.react(id, &format!("set:{name}"));
    }

    /// An action that has reached its app.
    pub(super) fn act(&mut self, id: ElementId, action: &str, ignored: bool) {
        let is_dismissal = action == "AXCancel";
        let scrolls_guest = action == "AXScrollToVisible" && self.node(id).is_guest();
        let ignored = ignored || !(self.node(id).is_enabled() || is_dismissal || scrolls_guest);
        let event = self.event("action", Some(id));
        self.record(Event {
            name: Some(action.to_owned()),
            ignored,
            ..event
        });
        if ignored || self.hand_on(id, || Input::Action(id, action.to_owned())) {
            return;
        }
        match action {
            "AXPress" | "AXPick" => return self.press(id),
            "AXShowMenu" => self.show_context_menu(id, None),
            "AXCancel" => self.close_menus(),
            "AXConfirm" => return self.confirm(id),
            "AXRaise" => self.raise(id),
            "AXIncrement" => self.step(id, 1.0),
            "AXDecrement" => self.step(id, -1.0),
            "AXScrollToVisible" => self.scroll_to_visible(id),
            "AXScrollUpByPage" => self.scroll_page(id, 0.0, -1.0),
            "AXScrollDownByPage" => self.scroll_page(id, 0.0, 1.0),
            "AXScrollLeftByPage" => self.scroll_page(id, -1.0, 0.0),
            "AXScrollRightByPage" => self.scroll_page(id, 1.0, 0.0),
            _ => {}
        }
        let custom = custom_action_name(action).map(|name| format!("Name:{name}"));
        self.react(id, custom.as_deref().unwrap_or(action));
    }

    /// Ends the edit of a field, as Return does.
    pub(super) fn confirm(&mut self, id: ElementId) {
        self.end_edit(id);
        self.react(id, "AXConfirm");
    }

    pub(super) fn show_context_menu(&mut self, id: ElementId, at: Option<super::Point>) {
        let Some(menu) = self.context_menu(id) else {
            return;
        };
        if let Some(row) = self.nearest(id, |node| node.is_selectable()) {
            self.select(row);
        }
        let is_own = self.node(menu).parent == Some(id) && self.node(id).is_pressable();
        self.open_menu(
            menu,
            at.or(self.node(id).area().map(Rect::center).filter(|_| !is_own)),
        );
    }

    pub(super) fn press(&mut self, id: ElementId) {
        if self.node(id).is_focusable() {
            self.focus(id);
        }
        let node = self.node(id);
        let window = self.nearest(id, |node| node.is("AXWindow"));
        match (
            self.menu_of(id).filter(|_| !node.is("AXDockItem")),
            node.text("AXSubrole"),
            window,
        ) {
            (Some(menu), ..) => self.open_menu(menu, None),
            _ if node.is("AXMenuItem") => self.choose(id),
            _ if node.is_switch() => self.flip(id),
            (_, Some("AXCloseButton"), Some(window)) => self.close_window(window),
            (_, Some("AXMinimizeButton"), Some(window)) => {
                self.put(window, "AXMinimized", true.into())
            }
            _ if node.is("AXRow") => self.select(id),
            _ => {}
        }
        self.react(id, "AXPress");
    }

    fn flip(&mut self, id: ElementId) {
        let node = self.node(id);
        let is_radio = node.is("AXRadioButton");
        let mut changes = vec![(id, is_radio || !node.is_on("AXValue"))];
        if let Some(group) = node.parent.filter(|_| is_radio) {
            let was_on = |other: &ElementId| {
                *other != id
                    && self.node(*other).is("AXRadioButton")
                    && self.node(*other).is_on("AXValue")
            };
            changes.extend(
                self.children(group)
                    .filter(was_on)
                    .map(|other| (other, false)),
            );
        }
        for (switch, on) in changes {
            let state = state_like(self.node(switch).attributes.get("AXValue"), on);
            self.put(switch, "AXValue", state);
        }
        self.react(id, "change");
    }

    fn step(&mut self, id: ElementId, by: f64) {
        let number = |name| {
            self.node(id)
                .attributes
                .get(name)
                .and_then(Value::as_number)
        };
        let stepped = number("AXValue").unwrap_or_default() + by;
        let within = stepped
            .min(number("AXMaxValue").unwrap_or(f64::MAX))
            .max(number("AXMinValue").unwrap_or(f64::MIN));
        self.put(id, "AXValue", Value::Float(within));
        self.react(id, "change");
    }
}
