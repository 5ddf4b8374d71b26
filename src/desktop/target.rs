//! Which app and windows a command is about, from its flags or from a stored session.

use super::apps::AppQuery;
use crate::cli::values;
use crate::context::Context;
use crate::error::{Code, Error, Result};
use crate::state::Stored;
use crate::text;
use clap::Args;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The state file of [`Sessions`].
pub const SESSIONS: &str = "sessions";

#[derive(Debug, Clone, PartialEq)]
pub struct Target {
    pub app: AppQuery,
    /// Only the windows whose title holds this.
    pub title: Option<String>,
    /// Only this window.
    pub window_id: Option<u32>,
}

impl Target {
    pub fn app(app: AppQuery) -> Self {
        Self {
            app,
            title: None,
            window_id: None,
        }
    }

    pub fn window(pid: i32, window_id: Option<u32>) -> Self {
        Self {
            window_id,
            ..Self::app(AppQuery::Pid(pid))
        }
    }

    pub fn picks_windows(&self) -> bool {
        self.title.is_some() || self.window_id.is_some()
    }
}

#[derive(Debug, Clone, Default, Args)]
#[command(next_help_heading = "Target (default: the app in front)")]
pub struct TargetFlags {
    /// The app of a session from `ax session start`
    #[arg(long, value_name = "ID", group = "target_app", value_parser = values::name)]
    pub session_id: Option<String>,
    /// An app by name
    #[arg(long, value_name = "NAME", group = "target_app", value_parser = values::name)]
    pub app: Option<String>,
    /// An app by bundle id
    #[arg(long, value_name = "ID", group = "target_app", value_parser = values::name)]
    pub bundle_id: Option<String>,
    /// An app by process id
    #[arg(long, group = "target_app")]
    pub pid: Option<i32>,
    /// Only windows whose title holds this
    #[arg(long, alias = "window-name", value_name = "TEXT", value_parser = values::not_blank)]
    pub window_title_contains: Option<String>,
}

impl TargetFlags {
    pub fn names_app(&self) -> bool {
        self.session_id.is_some() || self.query() != AppQuery::Front
    }

    fn query(&self) -> AppQuery {
        AppQuery::from_flags(&self.app, &self.bundle_id, self.pid)
    }

    pub fn resolve(&self, ctx: &Context) -> Result<Target> {
        let mut target = match &self.session_id {
            Some(id) => ctx.read_state::<Sessions>(SESSIONS)?.get(id)?.target(),
            None => Target::app(self.query()),
        };
        target.title = self.window_title_contains.clone().or(target.title);
        Ok(target)
    }
}

/// A named target, kept by the core so that it works on every backend.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Session {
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

impl Session {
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
pub struct Sessions {
    pub sessions: BTreeMap<String, Session>,
    pub watches: BTreeMap<String, Watch>,
}

impl Stored for Sessions {}

impl Sessions {
    pub fn get(&self, id: &str) -> Result<&Session> {
        self.sessions.get(id).ok_or_else(|| {
            let known = text::list(self.sessions.keys(), 8);
            let message = format!("no session {} (sessions: {known})", text::quote(id));
            Error::new(Code::NotFound, message)
                .hint("Start one with `macos-agent ax session start --app NAME --session-id ID`.")
        })
    }
}
