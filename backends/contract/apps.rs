//! What backends report about themselves, apps, windows and watches.

use super::*;
use std::collections::BTreeMap;

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Hello {
    pub protocol: u32,
    /// Of the tool behind the backend.
    pub version: Option<String>,
    pub capabilities: Vec<Capability>,
    /// The grants of the process that does the work. Absent when unknown or not needed.
    pub accessibility: Option<bool>,
    pub screen_recording: Option<bool>,
    pub automation: Option<bool>,
    /// A plugin that says so is kept running, and gets one request on each line of its stdin.
    #[serde(default, skip_serializing_if = "super::is_default")]
    pub stays: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Apps {
    pub apps: Vec<App>,
    #[serde(default)]
    pub locked: bool,
    #[serde(default)]
    pub secure_input: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct App {
    pub pid: i32,
    /// Localised.
    #[serde(default)]
    pub name: String,
    pub bundle_id: Option<String>,
    /// Of the bundle, whose file name is the app's untranslated name.
    pub path: Option<String>,
    /// Has no Dock icon.
    #[serde(default)]
    pub background: bool,
    /// Is in front.
    #[serde(default)]
    pub active: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Windows {
    /// Front to back; those not on screen last.
    pub windows: Vec<Window>,
    /// The apps that did not answer over AX.
    #[serde(default)]
    pub unresponsive: Vec<i32>,
}

/// The window server's view of a window and the app's own, joined by id.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Window {
    pub id: u32,
    pub pid: i32,
    /// The window server's; withheld without Screen Recording.
    pub title: Option<String>,
    /// Present, if only as an empty string, exactly when the app lists the window over AX.
    pub ax_title: Option<String>,
    pub frame: Frame,
    #[serde(default)]
    pub on_screen: bool,
    /// Is its app's focused window or, failing that, its main one.
    #[serde(default)]
    pub focused: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Display {
    pub frame: Frame,
    /// Without the menu bar and the Dock.
    pub usable: Frame,
    /// Pixels a point, as the system reports it.
    pub scale: f64,
}

/// Words that stand together on one line of a picture.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct TextRun {
    pub text: String,
    /// In fractions of the picture, from its top left.
    pub frame: Frame,
}

/// Screen points, from the top left of the main display.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Frame {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Frame {
    pub fn is_empty(&self) -> bool {
        self.width <= 0.0 || self.height <= 0.0
    }

    pub fn middle(&self) -> (f64, f64) {
        (self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    pub fn holds(&self, (x, y): (f64, f64)) -> bool {
        (self.x..self.right()).contains(&x) && (self.y..self.bottom()).contains(&y)
    }

    pub fn right(&self) -> f64 {
        self.x + self.width
    }

    pub fn bottom(&self) -> f64 {
        self.y + self.height
    }

    /// The common part, if it has an area.
    pub fn intersect(&self, other: &Self) -> Option<Self> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let common = Self {
            x,
            y,
            width: self.right().min(other.right()) - x,
            height: self.bottom().min(other.bottom()) - y,
        };
        (!common.is_empty()).then_some(common)
    }
}

/// Base64 data by pasteboard type.
pub type ClipboardItem = BTreeMap<String, String>;

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct WatchEvents {
    /// Oldest first.
    pub events: Vec<WatchEvent>,
    /// How many the full buffer has lost so far, oldest first.
    pub dropped: u64,
    /// False once the app has quit.
    pub running: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct WatchEvent {
    pub event: String,
    pub at_ms: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub identifier: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pid: Option<i32>,
}
