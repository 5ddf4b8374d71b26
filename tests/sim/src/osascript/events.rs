//! Posts the Quartz events that a script made, and the keys of System Events.

use serde::Deserialize;
use serde_json::{Value, json};

use super::host::{Ending, Host};
use crate::desktop::{Desktop, Holder, KeyEvent, Modifiers, MouseEvent, Pid, Point, ScrollEvent};
use crate::quartz::mouse_action;

const KEY_DOWN: u32 = 10;
const KEY_UP: u32 = 11;
const SCROLL_WHEEL: u32 = 22;
const OTHER_MOUSE_DOWN: u32 = 25;
const MIDDLE_BUTTON: u32 = 2;
const A_KEY: u16 = 0;
const RETURN_KEY: u16 = 36;
const TAB_KEY: u16 = 48;

#[derive(Deserialize)]
pub struct CgEvent {
    /// A `CGEventType`.
    r#type: u32,
    x: f64,
    y: f64,
    flags: Option<Modifiers>,
    clicks: u32,
    button: u32,
    code: u16,
    dx: f64,
    dy: f64,
    pixels: bool,
    /// UTF-16 units.
    text: Option<Vec<u16>>,
    /// Set by `CGEventPostToPid`.
    to: Option<Pid>,
}

impl CgEvent {
    pub fn post(self, host: &Host) -> Result<(), Ending> {
        let machine = &host.machine;
        match self.r#type {
            KEY_DOWN | KEY_UP => machine.post_key(&host.process, Holder::Host, self.into_key()),
            // Many apps ignore pointer events that are posted to their pid.
            _ if self.to.is_some() => {}
            SCROLL_WHEEL => machine.desktop().post_scroll(Holder::Host, self.scroll()),
            _ => machine.desktop().post_mouse(Holder::Host, self.mouse()?),
        }
        Ok(())
    }

    fn into_key(self) -> KeyEvent {
        KeyEvent {
            code: self.code,
            down: self.r#type == KEY_DOWN,
            flags: self.flags,
            text: self.text,
            to: self.to,
        }
    }

    fn scroll(&self) -> ScrollEvent {
        ScrollEvent {
            dx: self.dx,
            dy: self.dy,
            in_lines: !self.pixels,
        }
    }

    fn mouse(&self) -> Result<MouseEvent, Ending> {
        let (kind, button) = (self.r#type, self.button);
        let action = mouse_action(kind)
            .filter(|_| kind < OTHER_MOUSE_DOWN || button == MIDDLE_BUTTON)
            .ok_or_else(|| {
                Ending::NotModelled(format!("posting event type {kind} with button {button}"))
            })?;
        Ok(MouseEvent {
            action,
            at: Point {
                x: self.x,
                y: self.y,
            },
            click_count: self.clicks,
            flags: self.flags,
        })
    }
}

pub fn input_state(desktop: &Desktop) -> Value {
    let Point { x, y } = desktop.pointer();
    json!({"x": x, "y": y, "flags": desktop.held_modifiers(), "buttons": desktop.held_buttons()})
}

/// System Events types through the layout, and sends the A key for a character that the layout lacks.
pub fn keystroke(desktop: &mut Desktop, text: &str, flags: Modifiers) {
    let layout = desktop.current_input_source().layout;
    for character in text.chars() {
        let (code, needed) = match character {
            '\n' | '\r' => (RETURN_KEY, Modifiers::NONE),
            '\t' => (TAB_KEY, Modifiers::NONE),
            _ => layout
                .key_for(character)
                .unwrap_or((A_KEY, Modifiers::NONE)),
        };
        press(desktop, code, flags | needed);
    }
}

/// Presses and releases a key, and leaves no modifier held.
pub fn press(desktop: &mut Desktop, code: u16, flags: Modifiers) {
    for (down, flags) in [(true, Some(flags)), (false, Some(Modifiers::NONE))] {
        desktop.post_key(
            Holder::Host,
            KeyEvent {
                code,
                down,
                flags,
                ..KeyEvent::default()
            },
        );
    }
}
