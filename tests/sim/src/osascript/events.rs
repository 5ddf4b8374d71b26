//! Posts the Quartz events that a script made, and the keys of System Events.

use serde::Deserialize;
use serde_json::{Value, json};

use super::host::Ending;
use crate::desktop::Button::{Left, Middle, Right};
use crate::desktop::MouseAction::{Down, Drag, Move, Up};
use crate::desktop::{Desktop, Holder, KeyEvent, Modifiers, MouseEvent, Pid, Point, ScrollEvent};

const KEY_DOWN: u32 = 10;
const KEY_UP: u32 = 11;
const SCROLL_WHEEL: u32 = 22;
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
    pub fn post(self, desktop: &mut Desktop) -> Result<(), Ending> {
        let Self {
            code,
            flags,
            to,
            dx,
            dy,
            ..
        } = self;
        let action = match (self.r#type, self.button) {
            (KEY_DOWN | KEY_UP, _) => {
                let down = self.r#type == KEY_DOWN;
                desktop.post_key(
                    Holder::Host,
                    KeyEvent {
                        code,
                        down,
                        flags,
                        text: self.text,
                        to,
                    },
                );
                return Ok(());
            }
            // Many apps ignore pointer events that are posted to their pid.
            _ if to.is_some() => return Ok(()),
            (SCROLL_WHEEL, _) => {
                desktop.post_scroll(
                    Holder::Host,
                    ScrollEvent {
                        dx,
                        dy,
                        in_lines: !self.pixels,
                    },
                );
                return Ok(());
            }
            (1, _) => Down(Left),
            (2, _) => Up(Left),
            (3, _) => Down(Right),
            (4, _) => Up(Right),
            (5, _) => Move,
            (6, _) => Drag(Left),
            (7, _) => Drag(Right),
            (25, MIDDLE_BUTTON) => Down(Middle),
            (26, MIDDLE_BUTTON) => Up(Middle),
            (27, MIDDLE_BUTTON) => Drag(Middle),
            (kind, button) => {
                return Err(Ending::NotModelled(format!(
                    "posting event type {kind} with button {button}"
                )));
            }
        };
        let at = Point {
            x: self.x,
            y: self.y,
        };
        desktop.post_mouse(
            Holder::Host,
            MouseEvent {
                action,
                at,
                click_count: self.clicks,
                flags,
            },
        );
        Ok(())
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
