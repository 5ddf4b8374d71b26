//! The primitives and what each answers.

use super::*;
use serde_json::Value;

/// A primitive. Those that name no element act on the one that the latest `locate` found.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "op", rename_all = "snake_case")]
pub enum Op {
    /// Answers `hello`. Needs no grant and never causes a prompt.
    Hello,
    /// Answers `value`: whether Apple Events may be sent, or null. It can hang, so it goes alone.
    Automation,
    /// Makes the rest of the request do without one of two ways to the same end, so that `selftest` can
    /// try the other. Only the built-in scripts are sent this.
    Avoid { way: Way },
    /// Answers `apps`. Needs no grant.
    Apps,
    /// Answers `value`: the path of the installed app that `open` would start by this name, or null.
    /// Needs no grant, starts nothing and never causes a prompt.
    Installed { name: String },
    /// Answers `windows`: the ordinary windows of one app, or of all. Each app gets a short AX
    /// timeout, so that a frozen one costs little. Without the grant, the AX fields are left out.
    Windows { pid: Option<i32> },
    /// The displays, the main one first.
    Displays,
    /// Answers `tree`.
    Read(ReadPlan),
    /// Finds an element and checks it, unless the screen is locked. Answers `located`.
    Locate { guard: Guard, needs: Needs },
    /// Repeats the text checks of the latest guard on the handles it found. Answers `flag`.
    Recheck,
    /// Answers `value`: null if there is none or the element is a secure field's value, and text cut
    /// to `limit` characters. Points, sizes and rectangles are `{x, y, width, height}` in part or
    /// whole, ranges `{location, length}`, URLs and styled text strings, elements `{role, title}`.
    Get { attribute: String, limit: u32 },
    /// Writes an attribute. Objects shaped as in `get` (`w` and `h` also do) become AX values.
    Set { attribute: String, value: Value },
    /// Performs an AX action. Once it is dispatched, any failure has `dispatched` set.
    Perform { action: String },
    /// Sets `AXFocused` unless it is true already, and fails with `not_focused` unless it then is.
    Focus,
    /// Sets the app's `AXManualAccessibility`, or with `enhanced` writes that to its
    /// `AXEnhancedUserInterface`, whatever code that returns.
    Expose {
        pid: i32,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        enhanced: Option<bool>,
    },
    /// Moves, clicks, drags or scrolls. Answers `point`, where it began.
    Pointer(Pointer),
    /// Presses one key with modifiers, mapped through the active layout.
    Key(KeyPress),
    /// Types text.
    Text(Typing),
    /// Releases every modifier key and mouse button that is down.
    Release,
    /// Answers `value`: the clipboard's text, or null.
    ClipboardGet,
    /// Answers `count`: the change count afterwards.
    ClipboardSet { text: String },
    /// Answers `clipboard`, or `unsupported` if it could not be put back whole.
    ClipboardSave,
    /// Puts items back if the clipboard still holds `text` and, when given, still has this change
    /// count. Answers `flag`: whether it did.
    ClipboardRestore {
        items: Vec<ClipboardItem>,
        text: String,
        change_count: Option<i64>,
    },
    /// Unhides the app, raises and unminimises the window if one is given, and asks for the front.
    /// Does not wait.
    Activate { pid: i32, window_id: Option<u32> },
    /// Asks an app to quit, as its Quit menu item does. Does not wait.
    Quit {
        pid: i32,
        /// On a phone, where only the app in front has a known pid.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        bundle_id: Option<String>,
    },
    /// Opens a URL or an absolute path, in an app if one is given; or only starts the app.
    Open {
        target: Option<String>,
        app: Option<String>,
        bundle_id: Option<String>,
    },
    /// Answers `value`: a boolean in the global defaults domain, or null if it is unset.
    DefaultGet { key: String },
    /// Writes that boolean, or with null deletes it.
    DefaultSet { key: String, value: Option<bool> },
    /// Answers `value`: the id of the current input source.
    InputSource,
    /// Selects an enabled input source, or fails with `not_found`. Does not wait.
    SelectInputSource { id: String },
    /// Answers `png`: the window's own pixels without a shadow. Checks the grant first.
    Capture { window_id: u32 },
    /// Like `capture`, of a whole display by its position in `displays`, from 1.
    CaptureDisplay { number: u32 },
    /// The runs of text in a PNG file.
    Recognize { path: String },
    /// Starts to buffer an app's AX notifications, replacing a watch of the same id.
    WatchStart {
        watch_id: String,
        pid: i32,
        events: Vec<String>,
        max_buffer: u32,
    },
    /// Answers `events`, or `not_found`.
    WatchPoll {
        watch_id: String,
        limit: u32,
        drain: bool,
    },
    /// Answers `count`: the events discarded; or `not_found`.
    WatchStop { watch_id: String },
    /// Answers `count`, which moves whenever an app that was read with `observe` reports a change;
    /// or `not_found` if its observer is gone. Makes no AX call.
    Changes { pid: i32 },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Way {
    BatchedRead,
    SingleRead,
    SystemHitTest,
    AppHitTest,
}

/// What a primitive changes, from the least to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Reads,
    /// Changes what later reads report, and nothing that the user sees.
    Observes,
    /// Changes the desktop, and is harmless to repeat.
    Adjusts,
    /// Changes the desktop, and would do so again.
    Acts,
}

impl Op {
    /// There is no default arm, so a new primitive cannot pass for harmless.
    pub fn effect(&self) -> Effect {
        match self {
            Self::Hello
            | Self::Automation
            | Self::Avoid { .. }
            | Self::Apps
            | Self::Installed { .. }
            | Self::Windows { .. }
            | Self::Displays
            | Self::Read(_)
            | Self::Locate { .. }
            | Self::Recheck
            | Self::Get { .. }
            | Self::ClipboardGet
            | Self::ClipboardSave
            | Self::DefaultGet { .. }
            | Self::CaptureDisplay { .. }
            | Self::Recognize { .. }
            | Self::InputSource
            | Self::Capture { .. }
            | Self::WatchPoll { drain: false, .. }
            | Self::Changes { .. } => Effect::Reads,
            Self::Expose { .. }
            | Self::WatchStart { .. }
            | Self::WatchPoll { drain: true, .. }
            | Self::WatchStop { .. } => Effect::Observes,
            Self::Focus | Self::Release | Self::ClipboardRestore { .. } => Effect::Adjusts,
            Self::Set { .. }
            | Self::Perform { .. }
            | Self::Pointer(_)
            | Self::Key(_)
            | Self::Text(_)
            | Self::ClipboardSet { .. }
            | Self::Activate { .. }
            | Self::Quit { .. }
            | Self::Open { .. }
            | Self::DefaultSet { .. }
            | Self::SelectInputSource { .. } => Effect::Acts,
        }
    }

    /// Whether running it twice could do something twice.
    pub fn mutates(&self) -> bool {
        self.effect() == Effect::Acts
    }

    /// Whether it holds text that may be a secret.
    #[rustfmt::skip]
    pub fn carries_text(&self) -> bool {
        match self {
            Self::Set { .. } | Self::Text(_) | Self::ClipboardSet { .. }
            | Self::ClipboardRestore { .. } => true,
            Self::Hello | Self::Apps | Self::Windows { .. } | Self::Displays | Self::Read(_) | Self::Locate { .. }
            | Self::Recheck | Self::Get { .. } | Self::Perform { .. } | Self::Focus
            | Self::Expose { .. } | Self::Pointer(_) | Self::Key(_) | Self::Release
            | Self::ClipboardGet | Self::ClipboardSave | Self::Activate { .. } | Self::Quit { .. }
            | Self::Open { .. } | Self::DefaultGet { .. } | Self::DefaultSet { .. }
            | Self::InputSource | Self::SelectInputSource { .. } | Self::Capture { .. }
            | Self::WatchStart { .. } | Self::WatchPoll { .. } | Self::WatchStop { .. }
            | Self::Changes { .. } | Self::Installed { .. } | Self::Automation
            | Self::Avoid { .. }
            | Self::CaptureDisplay { .. } | Self::Recognize { .. } => false,
        }
    }

    /// What a backend must declare to be sent this primitive.
    pub fn capability(&self) -> Option<Capability> {
        Some(match self {
            Self::Hello | Self::Automation | Self::Avoid { .. } => return None,
            Self::Apps => Capability::Apps,
            Self::Installed { .. } => Capability::Installed,
            Self::Windows { .. } | Self::Displays => Capability::Windows,
            Self::Read(_)
            | Self::Locate { .. }
            | Self::Recheck
            | Self::Get { .. }
            | Self::Set { .. }
            | Self::Perform { .. }
            | Self::Focus
            | Self::Expose { .. } => Capability::Ax,
            Self::Pointer(_) => Capability::Pointer,
            Self::Key(_) | Self::Text(_) | Self::Release => Capability::Keys,
            Self::ClipboardGet
            | Self::ClipboardSet { .. }
            | Self::ClipboardSave
            | Self::ClipboardRestore { .. } => Capability::Clipboard,
            Self::Activate { .. } | Self::Quit { .. } => Capability::Activate,
            Self::Open { .. } => Capability::Open,
            Self::DefaultGet { .. } | Self::DefaultSet { .. } => Capability::Defaults,
            Self::InputSource | Self::SelectInputSource { .. } => Capability::InputSource,
            Self::Capture { .. } | Self::CaptureDisplay { .. } => Capability::Capture,
            Self::Recognize { .. } => Capability::Ocr,
            Self::WatchStart { .. }
            | Self::WatchPoll { .. }
            | Self::WatchStop { .. }
            | Self::Changes { .. } => Capability::Watch,
        })
    }
}

/// A family of primitives. A request is routed by the earliest one here that it needs.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Capability {
    Watch,
    Ax,
    Capture,
    Pointer,
    Keys,
    Clipboard,
    InputSource,
    Activate,
    Open,
    Defaults,
    Installed,
    Windows,
    Apps,
    Ocr,
}

/// What a primitive answers: `"done"` unless it says otherwise.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Output {
    Done,
    Failed(Failure),
    Hello(Hello),
    Apps(Apps),
    Windows(Windows),
    Displays(Vec<Display>),
    Tree(Tree),
    Located(Located),
    Value(Value),
    Flag(bool),
    Count(i64),
    Point(Point),
    Clipboard(Vec<ClipboardItem>),
    /// Base64.
    Png(String),
    Texts(Vec<TextRun>),
    Events(WatchEvents),
}
