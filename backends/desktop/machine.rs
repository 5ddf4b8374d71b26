//! The state of the Mac as a whole: displays, permission grants and the lock.

use serde::{Deserialize, Serialize};

use super::Rect;

/// The process that a permission belongs to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Holder {
    /// The terminal or editor, which answers for every tool that it starts.
    Host,
    Hammerspoon,
}

/// Consent to send Apple Events.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Consent {
    Granted,
    Denied,
    Undecided,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Grants {
    pub accessibility: bool,
    pub screen_recording: bool,
    pub automation: Consent,
}

impl Default for Grants {
    fn default() -> Self {
        Self {
            accessibility: true,
            screen_recording: true,
            automation: Consent::Granted,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Display {
    pub frame: Rect,
    /// Pixels per point in a capture.
    pub scale: f64,
    /// What the system claims, where that is wrong.
    #[serde(default)]
    pub reported_scale: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Machine {
    /// The macOS version, which decides the structure of notifications.
    pub macos: String,
    /// The main display comes first.
    pub displays: Vec<Display>,
    /// The name of the app that holds the `host` grants.
    pub host_app: String,
    pub host: Grants,
    pub hammerspoon: Grants,
    pub locked: bool,
    pub display_asleep: bool,
    pub secure_input: bool,
    /// Whether posted keys are lost while `secure_input` is on.
    pub secure_input_drops_keys: bool,
}

impl Default for Machine {
    fn default() -> Self {
        let frame = Rect::new(0.0, 0.0, 2560.0, 1440.0);
        Self {
            macos: "26.0".to_owned(),
            displays: vec![Display {
                frame,
                scale: 1.0,
                reported_scale: None,
            }],
            host_app: "Terminal".to_owned(),
            host: Grants::default(),
            hammerspoon: Grants::default(),
            locked: false,
            display_asleep: false,
            secure_input: false,
            secure_input_drops_keys: true,
        }
    }
}

impl Machine {
    pub fn grants(&self, holder: Holder) -> Grants {
        match holder {
            Holder::Host => self.host,
            Holder::Hammerspoon => self.hammerspoon,
        }
    }

    /// The display that shows most of `rect`, or else the main one.
    pub fn display_of(&self, rect: Rect) -> Option<&Display> {
        let area = |display: &Display| {
            let shared = display.frame.intersection(rect);
            shared.w * shared.h
        };
        self.displays
            .iter()
            .rev()
            .max_by(|a, b| area(a).total_cmp(&area(b)))
    }
}
