//! Quartz's numbers for events, by which Lua and JavaScript both name them.

use crate::desktop::Button::{Left, Middle, Right};
use crate::desktop::MouseAction::{self, Down, Drag, Move, Up};

/// What a `CGEventType` does with the mouse. The "other" button is taken for the middle one.
pub fn mouse_action(event_type: u32) -> Option<MouseAction> {
    Some(match event_type {
        1 => Down(Left),
        2 => Up(Left),
        3 => Down(Right),
        4 => Up(Right),
        5 => Move,
        6 => Drag(Left),
        7 => Drag(Right),
        25 => Down(Middle),
        26 => Up(Middle),
        27 => Drag(Middle),
        _ => return None,
    })
}
