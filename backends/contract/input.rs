//! Synthetic pointer and keyboard events. None is sent while the screen is locked.

use super::*;

/// Ends the climb from a focused sheet to its window, should the parents form a loop.
pub const MOST_SHEETS: usize = 16;
/// Windows from this layer up can span the screen and let clicks through, so they prove no cover.
pub const DOCK_LAYER: i32 = 20;
/// Apps lose keys that come closer together.
pub const KEY_GAP_MS: u64 = 5;
/// An app that drags files needs the button held before the pointer moves, and a rest on the target.
pub const DRAG_HOLD_MS: u64 = 150;
pub const DRAG_REST_MS: u64 = 400;
/// The first move is this short, since a drag begins only within what was pressed.
pub const DRAG_NUDGE: f64 = 6.0;
pub const DRAG_STEPS: u32 = 12;

/// The points through which a drag moves: a nudge, then even steps to its end.
pub fn drag_path(from: Point, to: Point, steps: u32) -> impl Iterator<Item = Point> {
    let (dx, dy) = (
        f64::from(to.x) - f64::from(from.x),
        f64::from(to.y) - f64::from(from.y),
    );
    let nudge = (DRAG_NUDGE / dx.hypot(dy)).min(1.0 / f64::from(steps));
    let parts = (1..=steps).map(move |step| f64::from(step) / f64::from(steps));
    [nudge].into_iter().chain(parts).map(move |part| Point {
        x: (f64::from(from.x) + dx * part + 0.5).floor() as i32,
        y: (f64::from(from.y) + dy * part + 0.5).floor() as i32,
    })
}

/// Who must get the events. Checked live before the first, and for text before each character.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Receiver {
    /// Fail with `not_in_front` unless this app is in front.
    pub pid: Option<i32>,
    /// Fail with `not_focused` unless the located element has the keyboard focus.
    pub focused: bool,
    /// Fail with `not_in_front` unless this window, or a sheet on it, is its app's focused one.
    /// It passes if the app names no focused window, or one whose id cannot be had.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window_id: Option<u32>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Pointer {
    pub gesture: Gesture,
    pub at: Place,
    pub modifiers: Vec<Modifier>,
    pub receiver: Receiver,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Gesture {
    Move,
    /// One multiple click: the click state rises from 1 to `count`.
    Click {
        button: Button,
        count: u8,
    },
    /// With the left button. The guards of both ends are checked again before it goes down, when the
    /// pointer has only moved, which does not count as dispatched. That of `to` is checked once more
    /// before it comes up; if it fails, the drag ends back at its start, `stale` and dispatched.
    Drag {
        to: Place,
    },
    /// In points. Positive values reveal what lies right and below.
    Scroll {
        dx: i32,
        dy: i32,
    },
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Place {
    Point(Point),
    /// A point in the live frame of an element, rounded down to whole points. It fails with
    /// `covered` unless it is on a display, and a hit test there finds the element or a
    /// descendant. If the system-wide one is not answered, the app's own and the windows' order decide.
    Element {
        /// Which `locate` of this request found it, from 0.
        located: u32,
        /// Fractions of its width and height.
        x: f64,
        y: f64,
        /// Also accept an ancestor, or a hit test that the app does not answer.
        lenient: bool,
    },
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Button {
    #[default]
    Left,
    Right,
    Middle,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Modifier {
    Cmd,
    Ctrl,
    Alt,
    Shift,
    Fn,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct KeyPress {
    /// One character, or a name: `return`, `tab`, `space`, `delete`, `escape`, `forwarddelete`,
    /// `home`, `end`, `pageup`, `pagedown`, `left`, `right`, `down`, `up`, `f1` to `f20`.
    pub key: String,
    pub modifiers: Vec<Modifier>,
    pub receiver: Receiver,
}

/// The named keys, with the key codes that they have on every layout.
#[rustfmt::skip]
pub const NAMED_KEYS: [(&str, u16); 34] = [
    ("return", 36), ("tab", 48), ("space", 49), ("delete", 51), ("escape", 53),
    ("forwarddelete", 117), ("home", 115), ("end", 119), ("pageup", 116), ("pagedown", 121),
    ("left", 123), ("right", 124), ("down", 125), ("up", 126),
    ("f1", 122), ("f2", 120), ("f3", 99), ("f4", 118), ("f5", 96), ("f6", 97), ("f7", 98),
    ("f8", 100), ("f9", 101), ("f10", 109), ("f11", 103), ("f12", 111), ("f13", 105),
    ("f14", 107), ("f15", 113), ("f16", 106), ("f17", 64), ("f18", 79), ("f19", 80), ("f20", 90),
];

/// Whether typing it would press a key. Apple's systems take a part of the private-use area for the arrow
/// and function keys.
pub fn is_key(c: char) -> bool {
    c.is_control() || ('\u{f700}'..='\u{f8fe}').contains(&c)
}

/// Whether a keyboard sends this named key with the fn flag, without which system shortcuts ignore it.
pub fn carries_fn(key: &str) -> bool {
    let is_plain = ["return", "tab", "space", "delete", "escape"].contains(&key);
    !is_plain && NAMED_KEYS.iter().any(|(name, _)| *name == key)
}

/// Each character goes out whole as one Unicode event, on the key that gives it alone or with Shift if
/// the layout has one. A line feed is the Return key and a tab the Tab key. Fails with `input_method`, before the first, while one is selected.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Typing {
    pub text: String,
    /// The pause between characters.
    pub delay_ms: u64,
    pub receiver: Receiver,
}
