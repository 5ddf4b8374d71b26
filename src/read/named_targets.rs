//! The stored sessions, and the watches that were started for them.

use super::apps::AppQuery;
use super::target::Target;
use crate::error::{Code, Error, Result};
use crate::session::store::Stored;
use crate::text;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The state file of [`NamedTargets`].
pub const SESSIONS: &str = "sessions";

/// A named target, kept by the core so that it works on every backend.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct NamedTarget {
    pub session_id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub app: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bundle_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pid: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window_title_contains: Option<String>,
    pub created_at_ms: u64,
}

impl NamedTarget {
    /// Its process while that runs; after a restart, the app of the same bundle id or name.
    pub fn target(&self) -> Target {
        let name = self.app.clone().filter(|_| self.bundle_id.is_none());
        let again = AppQuery::from_flags(&name, &self.bundle_id, self.pid);
        Target {
            title: self.window_title_contains.clone(),
            ..Target::app(match self.pid {
                Some(pid) => AppQuery::Preferring(pid, Box::new(again)),
                None => again,
            })
        }
    }
}

/// A watch that was started for a session. Its events are the backend's.
#[derive(Debug, Serialize, Deserialize)]
pub struct Watch {
    pub session_id: String,
    pub app: String,
    pub events: Vec<String>,
    pub created_at_ms: u64,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct NamedTargets {
    pub sessions: BTreeMap<String, NamedTarget>,
    pub watches: BTreeMap<String, Watch>,
}

impl Stored for NamedTargets {}

impl NamedTargets {
    pub fn get(&self, id: &str) -> Result<&NamedTarget> {
        self.sessions.get(id).ok_or_else(|| {
            let known = text::list(self.sessions.keys(), 8);
            let message = format!("no session {} (sessions: {known})", text::quote(id));
            Error::new(Code::NotFound, message)
                .hint("Start one with `macos-agent ax session start --app NAME --session-id ID`.")
        })
    }
}
