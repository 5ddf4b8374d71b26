//! How an action names its element, and what is checked before it acts.

use super::*;

/// How many characters of an attribute a [`Check`] compares.
pub const CHECK_LENGTH: usize = 200;

/// An element and the proof that it is still the one that was read.
///
/// The backend takes the element from `handle` if it knows that handle, and otherwise follows
/// `path`. It then checks the witnesses, the element itself, and the witness marked `last`. Any
/// mismatch is `stale`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Guard {
    pub pid: i32,
    /// The first step goes into the app's root list (see [`Tree`]). Empty for the app itself.
    pub path: Vec<Step>,
    /// When given, the first step is to the root with this id, wherever it now stands.
    pub window_id: Option<u32>,
    pub handle: Option<Handle>,
    pub checks: Vec<Check>,
    pub witnesses: Vec<Witness>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Step {
    /// From 0.
    pub index: u32,
    /// How many children the parent must have.
    pub of: Option<u32>,
}

/// A backend's own name for an element. It means nothing in another epoch.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Handle {
    pub epoch: String,
    pub id: u64,
}

/// Holds if the attribute's first 200 characters are `text`. What is absent or no text counts as
/// the empty string; what could not be read fails.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Check {
    pub attribute: String,
    pub text: String,
}

/// A relative that gives the element its meaning, such as the text of its row.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Witness {
    /// Parents to climb from the element.
    pub up: u32,
    /// Child positions to descend from there.
    pub down: Vec<u32>,
    pub check: Check,
    /// Only this tells the element from its twins, so it is read right before the act.
    #[serde(default, skip_serializing_if = "is_default")]
    pub last: bool,
}

/// What the element must offer. Read before the guard's checks, which stay the last reads.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Needs {
    /// Fail with `disabled` if `AXEnabled` is false.
    pub enabled: bool,
    /// Fail with `not_offered` unless it lists this action.
    pub action: Option<String>,
    /// Fail with `not_offered` unless this attribute can be written.
    pub settable: Option<String>,
    /// Report its frame.
    pub frame: bool,
    /// Fail with `stale` unless `AXValue` is still this. It is read after the guard's checks,
    /// and not by `recheck`. A text is compared whole; no value, or a secure one, is the empty text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<serde_json::Value>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Located {
    pub frame: Option<Frame>,
}
