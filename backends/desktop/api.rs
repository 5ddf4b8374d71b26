//! The desktop's public interface. The bodies are provisional; the names and signatures are not.
#![allow(unused_variables, clippy::all)]

use image::RgbaImage;
use serde::{Deserialize, Serialize};

use super::super::json_file::JsonFileError;
use super::*;

pub type Pid = i32;
pub type WindowId = u32;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(i32)]
pub enum AxError {
    Failure = -25200,
    IllegalArgument = -25201,
    InvalidElement = -25202,
    InvalidObserver = -25203,
    CannotComplete = -25204,
    AttributeUnsupported = -25205,
    ActionUnsupported = -25206,
    NotificationUnsupported = -25207,
    NotImplemented = -25208,
    NotificationAlreadyRegistered = -25209,
    NotificationNotRegistered = -25210,
    ApiDisabled = -25211,
    NoValue = -25212,
    ParameterizedAttributeUnsupported = -25213,
    NotEnoughPrecision = -25214,
}

impl AxError {
    pub fn code(self) -> i32 { self as i32 }
}

/// Who makes an AX call, and the messaging timeout in force for it.
#[derive(Debug, Clone, Copy)]
pub struct Caller {
    pub holder: Holder,
    pub timeout_ms: u64,
}

impl Caller {
    pub const DEFAULT_TIMEOUT_MS: u64 = 6000;
    pub const fn new(holder: Holder) -> Self { Self { holder, timeout_ms: Self::DEFAULT_TIMEOUT_MS } }
}

/// The outcome of one AX call. The messaging timeout is already applied: a call that would block for
/// longer has `blocks_ms` equal to the timeout and `CannotComplete`, whatever effect it had.
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Answer<T> {
    pub result: Result<T, AxError>,
    /// How long the caller must sleep before it sees the result.
    pub blocks_ms: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ObserverId(pub u32);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Notification {
    pub element: ElementId,
    pub name: String,
    pub at_ms: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AppKind { Regular, Accessory, Background }

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AppInfo {
    pub pid: Pid,
    /// The localized name.
    pub name: String,
    /// The name of the bundle on disk.
    pub bundle_name: String,
    pub bundle_id: Option<String>,
    pub path: String,
    pub kind: AppKind,
    pub hidden: bool,
}

/// An installed app, as Launch Services finds it. Case is ignored.
#[derive(Debug, Clone, Copy)]
pub enum Installed<'a> {
    /// The name on disk, with or without `.app`, or the bundle's path.
    Name(&'a str),
    BundleId(&'a str),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OpenError { NoSuchApp, NoHandler }

/// One row of the window server's list.
#[derive(Debug, Clone, PartialEq)]
pub struct WindowInfo {
    pub id: WindowId,
    pub pid: Pid,
    pub owner: String,
    /// Withheld without Screen Recording and while locked.
    pub title: Option<String>,
    pub frame: Rect,
    pub layer: i32,
    pub alpha: f64,
    /// False when minimized, hidden or on another Space.
    pub on_screen: bool,
}

/// Modifier flags, with the bits of `CGEventFlags`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Modifiers(pub u64);

impl Modifiers {
    pub const NONE: Self = Self(0);
    pub const SHIFT: Self = Self(1 << 17);
    pub const CONTROL: Self = Self(1 << 18);
    pub const OPTION: Self = Self(1 << 19);
    pub const COMMAND: Self = Self(1 << 20);
    pub const FN: Self = Self(1 << 23);
    pub fn contains(self, other: Self) -> bool { self.0 & other.0 == other.0 }
    /// From `cmd`, `ctrl`, `alt`, `shift`, `fn` or their long forms.
    pub fn from_name(name: &str) -> Option<Self> { None }
    /// Among `cmd`, `ctrl`, `alt`, `shift`, `fn`, in that order.
    pub fn names(self) -> Vec<&'static str> { Vec::new() }
}

impl std::ops::BitOr for Modifiers {
    type Output = Self;
    fn bitor(self, other: Self) -> Self { Self(self.0 | other.0) }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Button { Left, Right, Middle }

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MouseAction { Move, Down(Button), Drag(Button), Up(Button) }

#[derive(Debug, Clone, Copy)]
pub struct MouseEvent {
    pub action: MouseAction,
    pub at: Point,
    /// The event's click state; 0 counts as 1. A double click is a pair with 1, then a pair with 2.
    pub click_count: u32,
    /// `None` inherits the held modifiers.
    pub flags: Option<Modifiers>,
}

#[derive(Debug, Clone, Default)]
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

/// A turn of the wheel under the pointer. Positive is up or left.
#[derive(Debug, Clone, Copy)]
pub struct ScrollEvent {
    pub dx: f64,
    pub dy: f64,
    /// Lines of 10 points, or else points.
    pub in_lines: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Layout { Abc, Us, German, Dvorak, French, Russian }

impl Layout {
    /// The character that a key gives with Shift and Option as in `flags`.
    pub fn character(self, code: u16, flags: Modifiers) -> Option<char> { None }
    /// The key and the modifiers that give a character.
    pub fn key_for(self, character: char) -> Option<(u16, Modifiers)> { None }
}

/// The code of a key that no layout moves: `return`, `tab`, `space`, `delete`, `escape`, `enter` (keypad),
/// `forwarddelete`, `home`, `end`, `pageup`, `pagedown`, `left`, `right`, `up`, `down`, `f1` to `f20`.
pub fn named_key_code(name: &str) -> Option<u16> { None }

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct InputSource {
    pub id: &'static str,
    pub name: &'static str,
    /// For an input method, the ASCII-capable layout beneath it.
    pub layout: Layout,
    pub is_input_method: bool,
}

/// Something that reached the desktop. It serializes flat, without the fields that do not apply.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// `action`, `set`, `click`, `drag`, `key`, `text`, `scroll`, `activate`, `launch`, `quit`, `open`, `input_source`.
    pub kind: String,
    /// The action or attribute; for `key` the chord, such as `cmd+shift+g`; the URL or path; the source's id.
    pub name: Option<String>,
    pub label: Option<String>,
    pub element: Option<ElementId>,
    pub role: Option<String>,
    pub identifier: Option<String>,
    /// The app that received it.
    pub app: Option<String>,
    pub pid: Option<Pid>,
    pub x: Option<f64>,
    pub y: Option<f64>,
    pub button: Option<Button>,
    pub count: Option<u32>,
    pub dx: Option<f64>,
    pub dy: Option<f64>,
    /// For `key`, the key without its modifiers.
    pub key: Option<String>,
    pub mods: Vec<String>,
    /// Typed or written text, except in a secure field.
    pub text: Option<String>,
    /// Its length in characters.
    pub length: Option<usize>,
    /// How many AX calls had been made by then.
    pub ax_call: u64,
}

/// A malformed effect or query, or a target that matches nothing.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ScriptError(pub String);

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Desktop {
    machine: Machine,
    clipboard: Clipboard,
    tools: serde_json::Value,
}

fn unanswered<T>() -> Answer<T> { Answer { result: Err(AxError::NotImplemented), blocks_ms: 0 } }

/// Loading, storing and time.
impl Desktop {
    pub const BUILT_IN: [&str; 2] = ["basic", "demo"];
    /// Loads a built-in desktop by name, or else a desktop file.
    pub fn load(name_or_path: impl AsRef<std::path::Path>) -> Result<Self, JsonFileError> { Ok(Self::default()) }
    /// Loads the text of a desktop file.
    pub fn from_json(text: &str) -> Result<Self, JsonFileError> { Ok(Self::default()) }
    /// Shuffles the marked rows and varies delays from now on, as `"seed"` in the file does.
    pub fn reseed(&mut self, seed: u64) {}
    /// The file's `tools` section, or null.
    pub fn tools(&self) -> &serde_json::Value { &self.tools }
    /// Whether anything worth storing changed since loading, deserializing or `mark_clean`.
    pub fn is_dirty(&self) -> bool { false }
    pub fn mark_clean(&mut self) {}
    /// Moves the clock to `now_ms` (Unix time) and runs the effects that are due. Call it before each use.
    pub fn advance(&mut self, now_ms: u64) {}
    pub fn now_ms(&self) -> u64 { 0 }
    /// When the next delayed effect is due.
    pub fn next_due_ms(&self) -> Option<u64> { None }
    pub fn events(&self) -> &[Event] { &[] }
    pub fn clear_events(&mut self) {}
}

/// Accessibility. Each function that takes a `Caller` counts as one AX call.
impl Desktop {
    pub fn ax_calls(&self) -> u64 { 0 }
    /// `ElementId::NO_PROCESS` for an unknown pid.
    pub fn application_element(&self, pid: Pid) -> ElementId { ElementId::NO_PROCESS }
    /// Still answers for a destroyed element.
    pub fn pid_of(&self, id: ElementId) -> Option<Pid> { None }
    pub fn attribute(&mut self, caller: Caller, id: ElementId, name: &str) -> Answer<Value> { unanswered() }
    /// Several attributes in one call, each with its own outcome.
    pub fn attributes<S: AsRef<str>>(&mut self, caller: Caller, id: ElementId, names: &[S]) -> Answer<Vec<Result<Value, AxError>>> { unanswered() }
    pub fn attribute_names(&mut self, caller: Caller, id: ElementId) -> Answer<Vec<String>> { unanswered() }
    /// The length of a list attribute.
    pub fn value_count(&mut self, caller: Caller, id: ElementId, name: &str) -> Answer<usize> { unanswered() }
    /// At most `count` items of a list attribute, from `start`.
    pub fn value_slice(&mut self, caller: Caller, id: ElementId, name: &str, start: usize, count: usize) -> Answer<Vec<Value>> { unanswered() }
    pub fn is_settable(&mut self, caller: Caller, id: ElementId, name: &str) -> Answer<bool> { unanswered() }
    pub fn set_attribute(&mut self, caller: Caller, id: ElementId, name: &str, value: Value) -> Answer<()> { unanswered() }
    pub fn action_names(&mut self, caller: Caller, id: ElementId) -> Answer<Vec<String>> { unanswered() }
    pub fn action_description(&mut self, caller: Caller, id: ElementId, action: &str) -> Answer<String> { unanswered() }
    pub fn perform(&mut self, caller: Caller, id: ElementId, action: &str) -> Answer<()> { unanswered() }
    /// A hit test from an application element (its windows alone) or the system-wide one.
    pub fn element_at(&mut self, caller: Caller, root: ElementId, at: Point) -> Answer<ElementId> { unanswered() }
    /// The window server's id of the window or sheet that holds an element.
    pub fn window_id(&mut self, caller: Caller, id: ElementId) -> Answer<WindowId> { unanswered() }

    pub fn create_observer(&mut self, pid: Pid) -> Result<ObserverId, AxError> { Err(AxError::NotImplemented) }
    /// Watching an application element reports the notification from any of its elements.
    pub fn add_notification(&mut self, caller: Caller, observer: ObserverId, id: ElementId, name: &str) -> Answer<()> { unanswered() }
    pub fn remove_notification(&mut self, caller: Caller, observer: ObserverId, id: ElementId, name: &str) -> Answer<()> { unanswered() }
    pub fn take_notifications(&mut self, observer: ObserverId) -> Vec<Notification> { Vec::new() }
    pub fn drop_observer(&mut self, observer: ObserverId) {}
}

/// Apps and the window server. None of these is an AX call.
impl Desktop {
    pub fn running_apps(&self) -> Vec<AppInfo> { Vec::new() }
    pub fn running_app(&self, pid: Pid) -> Option<AppInfo> { None }
    /// `loginwindow` while the screen is locked.
    pub fn frontmost_app(&self) -> Option<AppInfo> { None }
    /// Whether the request was accepted. The app may come forward later, or never.
    pub fn activate(&mut self, pid: Pid) -> bool { false }
    pub fn set_hidden(&mut self, pid: Pid, hidden: bool) -> bool { false }
    /// Starts the app unless it runs, and brings it forward if `activate`. Its windows may come later.
    pub fn launch(&mut self, app: Installed, activate: bool) -> Result<Pid, OpenError> { Err(OpenError::NoSuchApp) }
    /// Asks the app to quit; it may refuse. False if it does not run.
    pub fn quit(&mut self, pid: Pid) -> bool { false }
    pub fn kill(&mut self, pid: Pid) -> bool { false }
    /// Opens a URL or a path with `app`, or with the app that claims it.
    pub fn open(&mut self, target: &str, app: Option<Installed>, activate: bool) -> Result<Pid, OpenError> { Err(OpenError::NoHandler) }
    /// Every window and sheet, those on screen first and from front to back.
    pub fn window_list(&self, holder: Holder) -> Vec<WindowInfo> { Vec::new() }
}

/// Input. Events from a holder without Accessibility vanish, as do all while the screen is locked.
impl Desktop {
    pub fn post_mouse(&mut self, holder: Holder, event: MouseEvent) {}
    pub fn post_key(&mut self, holder: Holder, event: KeyEvent) {}
    pub fn post_scroll(&mut self, holder: Holder, event: ScrollEvent) {}
    pub fn pointer(&self) -> Point { Point::default() }
    pub fn held_modifiers(&self) -> Modifiers { Modifiers::NONE }
    /// The enabled sources.
    pub fn input_sources(&self) -> Vec<InputSource> { Vec::new() }
    pub fn current_input_source(&self) -> InputSource {
        InputSource { id: "com.apple.keylayout.ABC", name: "ABC", layout: Layout::Abc, is_input_method: false }
    }
    /// False unless exactly this id is enabled.
    pub fn select_input_source(&mut self, id: &str) -> bool { false }
}

/// The machine, the clipboard and user defaults.
impl Desktop {
    pub fn machine(&self) -> &Machine { &self.machine }
    pub fn machine_mut(&mut self) -> &mut Machine { &mut self.machine }
    pub fn clipboard(&self) -> &Clipboard { &self.clipboard }
    pub fn clipboard_mut(&mut self) -> &mut Clipboard { &mut self.clipboard }
    /// The global domain is `NSGlobalDomain`.
    pub fn user_default(&self, domain: &str, key: &str) -> Option<&serde_json::Value> { None }
    /// `None` deletes the key.
    pub fn set_user_default(&mut self, domain: &str, key: &str, value: Option<serde_json::Value>) {}
}

/// Pictures, at the display's true scale, black while it sleeps. The caller checks the grant and the lock.
/// `None` for an unknown or minimized window and for an empty or absurdly large area.
impl Desktop {
    /// The window's own pixels, even when covered, without a shadow.
    pub fn render_window(&self, id: WindowId) -> Option<RgbaImage> { None }
    /// Whatever is on top in a part of the screen; pass a display's frame for all of it.
    pub fn render_rect(&self, rect: Rect) -> Option<RgbaImage> { None }
    /// The same without any window, as captured without Screen Recording.
    pub fn render_wallpaper(&self, rect: Rect) -> Option<RgbaImage> { None }
}

/// For tests: the true state, free of faults, costs and counting.
impl Desktop {
    /// Applies one effect or a list of them, written as in a desktop file, such as
    /// `{"remove": {"role": "AXRow", "has": {"label": "Bob"}}}` or `{"freeze": {"app": "Finder"}}`.
    pub fn apply(&mut self, effects: serde_json::Value) -> Result<(), ScriptError> { Ok(()) }
    /// The elements that match a query, in tree order. Keys: `app`, `role`, `subrole`, `identifier`,
    /// `label` (title, description or text value), `in` and `has` (queries), `nth` (from 1), `element` (an id).
    pub fn find(&self, query: serde_json::Value) -> Result<Vec<ElementId>, ScriptError> { Ok(Vec::new()) }
    /// An attribute as it truly is.
    pub fn peek(&self, id: ElementId, name: &str) -> Option<Value> { None }
    /// The text that the app itself holds for a field, whatever `AXValue` says.
    pub fn stored_text(&self, id: ElementId) -> Option<String> { None }
    pub fn exists(&self, id: ElementId) -> bool { false }
}
