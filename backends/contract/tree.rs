//! Reading an app's accessibility tree: the plan and the flat list of nodes that answers it.

use super::*;
use serde_json::Value;

/// Texts other than the value are cut to this many characters.
pub const TEXT_LIMIT: usize = 1000;
/// How many characters of a value that was cut are given from its end.
pub const TAIL_LENGTH: usize = 200;
/// A table or outline with more children than this has its hidden rows put off, and any such node has
/// its last children read first.
pub const LARGE_TABLE: usize = 50;
/// How many those last children are.
pub const LAST_CHILDREN: usize = 8;
/// While more elements than this wait their turn, a walk goes depth first, which bounds its memory.
pub const MOST_WAITING: usize = 100_000;

/// The action of a scroll area that is known to have more content, and not on which side.
pub const SCROLLS: &str = "AXScroll";

/// An element of such a subrole can be modal, as a window can.
#[rustfmt::skip]
pub const DIALOG_SUBROLES: [&str; 4] = [
    "AXDialog", "AXSystemDialog", "AXApplicationDialog", "AXApplicationAlertDialog",
];
/// The roles that have a `value_description`.
#[rustfmt::skip]
pub const RANGE_ROLES: [&str; 7] = [
    "AXSlider", "AXIncrementor", "AXStepper", "AXLevelIndicator", "AXProgressIndicator",
    "AXRelevanceIndicator", "AXValueIndicator",
];

/// While these fields of a node stay the same, its actions are taken to.
#[rustfmt::skip]
pub const STATE_FIELDS: [&str; 9] =
    ["role", "subrole", "title", "description", "value", "enabled", "focused", "selected", "expanded"];

/// What to read. With `stop_after` the walk is depth first and in order. Otherwise it reads first what
/// must not be missing if it ends early:
///
/// 1. The roots, then the children of those that it enters.
/// 2. What lies in a *blocker*, the innermost first: a sheet, a popover, a menu whose frame has an
///    area, or a node that is `modal`.
/// 3. The rest. Here and within a blocker, small families go before large ones: a node's children rank
///    behind it by the base-2 logarithm of their number, rounded down, and equal ranks take turns. So a
///    button in a few groups comes before the cells of a grid.
///
/// Of more than 50 children the last 8, where apps add their dialogs, are a family of their own; of a
/// root's, only those count under 1. Two things are put off until after all that:
///
/// - In an `AXTable` or `AXOutline` of more than 50 children that has `AXVisibleRows`, the children
///   that are not among its visible rows, its selected rows or its header are not touched until all
///   else has been read, since each can be slow. With `stop_after` nothing is put off.
/// - With a `viewport`, so are the children of a node that lies outside the clip.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ReadPlan {
    pub app: AppGuess,
    pub roots: Roots,
    /// Of the windows in `roots`, enter only those whose `AXTitle` holds this, ASCII case ignored.
    /// With `front` it picks the first such window, the focused or main one if it qualifies.
    pub title_hint: Option<String>,
    /// If not empty, the windows to enter, whatever `roots` and `title_hint` say.
    pub window_ids: Vec<u32>,
    /// If not empty, a path of positions from the root list: read only the nodes along it, whatever
    /// else says which roots to enter, and everything below its end.
    pub only: Vec<u32>,
    /// What to read of a described node beside its role. A backend may give more.
    pub fields: Vec<Field>,
    /// Describe only roots and nodes of this role, ASCII case ignored. The others are `bare`.
    pub role: Option<String>,
    /// Give the value of a bare `AXStaticText` too.
    pub context: bool,
    /// Give each link its `url`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub urls: bool,
    /// Give described nodes a `handle`, if the backend can.
    pub handles: bool,
    /// With `handles`: the actions that were read of an element since this time, in Unix milliseconds,
    /// may be given again while its role, texts and states are the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actions_since: Option<u64>,
    /// Count the app's changes from now on (see `changes`), if the backend can.
    pub observe: bool,
    pub viewport: Option<Viewport>,
    /// End the walk once this many nodes of `role` (any, if none) in entered roots are read, loops aside.
    pub stop_after: Option<u32>,
    /// Roots have depth 0.
    pub max_depth: u32,
    pub max_nodes: u32,
    /// In characters.
    pub value_limit: u32,
}

/// The backend's guess at the app, which saves a call. The core checks it against `apps`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AppGuess {
    Front,
    Pid(i32),
    /// The first app with this bundle id, ASCII case ignored; else `not_found`.
    BundleId(String),
    /// Likewise by name.
    Name(String),
}

/// Which roots to enter. Every window is described, entered or not.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Roots {
    /// The windows. The other roots are left out, unless there is no window.
    Windows,
    /// The focused window (else the main one, else the first), and the roots that are no windows.
    /// Whatever `title_hint` and `window_ids` say, also each window that is modal or a popover.
    Front,
    /// Only the roots that are no windows.
    Others,
    All,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Field {
    Subrole,
    Title,
    Description,
    Identifier,
    Value,
    Placeholder,
    Help,
    TitleElement,
    Enabled,
    Focused,
    Selected,
    Expanded,
    Frame,
    Actions,
}

/// Skips what is not on screen.
///
/// The clip starts as a window's frame, and is narrowed by each `AXScrollArea`; one that lies outside
/// it starts afresh with its own frame. So does an `AXMenu`, `AXPopover` or `AXSheet`, which is never
/// outside. A frame that is absent or has no area never clips: such a scroll area leaves the clip as
/// it is, and such a window, popover or sheet has none, like a root that is no window. A node is
/// outside when its frame has an area and shares none with the clip. A node without a frame or an area
/// is entered, except that an `AXMenu` whose frame has no area is closed: it is neither entered nor
/// sampled.
///
/// What was put off is then sampled: first the `rows` hidden rows nearest to the visible ones on each
/// side of each table, then the outside nodes, nearest to their clip first (the horizontal plus the
/// vertical gap; ties in tree order). A sample is a plain depth-first walk.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Viewport {
    pub rows: u32,
    /// In place of `rows`, for the rows after the visible ones.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rows_after: Option<u32>,
    /// The most nodes to read in one sample.
    pub each: u32,
    /// The most nodes to read in all samples.
    pub total: u32,
}

/// The nodes that were read. An app's *root list* is its `AXWindows`, then those of its `AXChildren`
/// and its `AXExtrasMenuBar` that are not among them.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Tree {
    pub pid: i32,
    /// A parent comes before its children; siblings may come in any order.
    pub nodes: Vec<Node>,
    /// How many of the root list are windows.
    pub window_count: u32,
    /// The position in the root list of the focused window or, failing that, the main one.
    pub front: Option<u32>,
    /// What the window server knows of this app's windows, without the AX fields.
    pub server_windows: Vec<Window>,
    /// Why the walk ended early. What is missing shows in the nodes' child counts.
    pub stopped: Option<Stop>,
    /// The epoch of the nodes' handles. Within one, an element always has the same handle unless it
    /// was renamed, and no handle is reused.
    pub epoch: Option<String>,
    /// With `observe`: the change count when the walk began.
    pub change_count: Option<i64>,
    /// With `observe`: for how long the count had then stood still.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quiet_ms: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    /// `stop_after` was reached.
    Enough,
    Time,
    Nodes,
    NotResponding,
}

/// One element. Texts that are absent, empty or no text are left out; invalid UTF-8 is replaced.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Node {
    /// A position in `nodes`; absent for a root.
    pub parent: Option<u32>,
    /// Its position among its parent's children, or in the root list.
    pub index: u32,
    /// How many children it has, read or not.
    pub children: u32,
    pub role: String,
    /// Only its role and children were read.
    pub bare: bool,
    /// It is one of its own ancestors, or the app: it is not entered.
    pub loops: bool,
    /// It vanished or failed while being read, so anything about it may be missing.
    pub broken: bool,
    pub subrole: Option<String>,
    pub title: Option<String>,
    pub description: Option<String>,
    pub identifier: Option<String>,
    /// A string, a finite number or a boolean. Never that of an `AXSecureTextField` (role or subrole).
    pub value: Option<Value>,
    pub value_cut: bool,
    /// With `value`, of one that was cut: its last 200 characters, and its whole length in any unit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value_tail: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value_length: Option<u64>,
    /// With `value`: the `AXValueDescription` of a slider, stepper or indicator, such as "-6.0 dB".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value_description: Option<String>,
    /// With `value`: the `AXMinValue` and `AXMaxValue` of those, if both are numbers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<(f64, f64)>,
    /// With `urls`: the `AXURL` of a link.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// With `value`: the `AXMenuItemMarkChar` of a menu item.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mark: Option<String>,
    /// With `subrole`: the `AXModal` of a window, or of an element whose subrole is a dialog's.
    #[serde(skip_serializing_if = "is_default")]
    pub modal: bool,
    /// With `expanded`: the `AXDisclosureLevel` of a row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<u32>,
    pub placeholder: Option<String>,
    pub help: Option<String>,
    /// The value, or else the title, of its `AXTitleUIElement`.
    pub title_element: Option<String>,
    pub enabled: Option<bool>,
    pub focused: bool,
    pub selected: bool,
    /// `AXExpanded` or, for a row without it, `AXDisclosing`.
    pub expanded: Option<bool>,
    /// Left out unless all four numbers are finite.
    pub frame: Option<Frame>,
    pub actions: Vec<String>,
    /// Of a root that is a window; absent if unknown.
    pub window_id: Option<u32>,
    pub handle: Option<u64>,
}
