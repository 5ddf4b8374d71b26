//! What a wait can be for, and what it reports when that holds.

use crate::find::notifications::Notification;
use crate::read::target::Target;
use crate::text;
use crate::tree::reference::Ref;
use serde::Serialize;

pub struct Conditions {
    /// The first that holds wins.
    pub any_of: Vec<Condition>,
    pub target: Target,
    /// An element, window or text must go instead.
    pub gone: bool,
    /// What the last snapshot or action saw does not count.
    pub new: bool,
    pub timeout_ms: u64,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Condition {
    Element(Ref),
    Window(String),
    Text(String),
    Menu,
    MenuClosed,
    /// From this app and with one of these texts, where given.
    Notification {
        app: Option<String>,
        texts: Vec<String>,
    },
    Idle,
}

impl Condition {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Element(_) => "element",
            Self::Window(_) => "window",
            Self::Text(_) => "text",
            Self::Menu => "menu",
            Self::MenuClosed => "menu-closed",
            Self::Notification { .. } => "notification",
            Self::Idle => "idle",
        }
    }

    pub fn can_go(&self) -> bool {
        matches!(self, Self::Element(_) | Self::Window(_) | Self::Text(_))
    }

    pub fn describe(&self, gone: bool) -> String {
        let what = match self {
            Self::Element(reference) => format!(" {reference}"),
            Self::Window(text) | Self::Text(text) => format!(" {}", text::quote(text)),
            _ => String::new(),
        };
        format!(
            "{}{what}{}",
            self.name(),
            if gone && self.can_go() { " gone" } else { "" }
        )
    }
}

#[derive(Serialize)]
pub struct Window {
    pub id: String,
    pub window_id: u32,
    pub title: String,
    pub app_name: String,
}

/// What the condition that held has to say.
#[derive(Default, Serialize)]
pub struct ConditionMatch {
    #[serde(rename = "ref", skip_serializing_if = "Option::is_none")]
    pub reference: Option<Ref>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    /// The text that was waited for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// The text that holds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window: Option<Window>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notification: Option<Notification>,
}
