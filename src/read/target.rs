//! Which app and windows a command is about, from its flags or from a stored session.

use super::apps::AppQuery;
use super::named_targets::{NamedTargets, SESSIONS};
use crate::commands::values;
use crate::error::Result;
use crate::session::Session;
use clap::Args;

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

    pub fn resolve(&self, session: &Session) -> Result<Target> {
        let mut target = match &self.session_id {
            Some(id) => session
                .read_state::<NamedTargets>(SESSIONS)?
                .get(id)?
                .target(),
            None => Target::app(self.query()),
        };
        target.title = self.window_title_contains.clone().or(target.title);
        Ok(target)
    }
}
