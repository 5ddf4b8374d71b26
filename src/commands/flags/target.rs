//! The flags that name an app or a window.

use super::values;
use crate::error::Result;
use crate::read::apps::AppQuery;
use crate::read::named_targets::{NamedTargets, SESSIONS};
use crate::read::target::Target;
use crate::read::windows::Listing;
use crate::read::windows::WindowQuery;
use crate::session::Session;
use clap::Args;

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
    /// Only the window with this id
    #[arg(long, value_name = "ID")]
    pub window_id: Option<u32>,
    /// Add the text that is recognised in the window's picture
    #[arg(long)]
    pub ocr: bool,
}

impl TargetFlags {
    pub fn names_app(&self) -> bool {
        self.session_id.is_some() || self.query() != AppQuery::Front
    }

    fn query(&self) -> AppQuery {
        AppQuery::from_flags(&self.app, &self.bundle_id, self.pid)
    }

    pub fn resolve(&self, session: &Session) -> Result<Target> {
        session.gate.recognises.update(|asked| asked || self.ocr);
        let mut target = match &self.session_id {
            Some(id) => session
                .state
                .read::<NamedTargets>(SESSIONS)?
                .get(id)?
                .target(),
            None => Target::app(self.query()),
        };
        if self.window_id.is_some() {
            let app = Some(target.app).filter(|app| *app != AppQuery::Front);
            let query = WindowQuery {
                window_id: self.window_id,
                active: false,
                app,
                title: None,
            };
            target = Listing::read(session, None)?.find(&query)?.target();
        }
        target.title = self.window_title_contains.clone().or(target.title);
        Ok(target)
    }
}

/// The argument group of which [`WindowFlags`] takes one member. To insist on one, a command has
/// `#[command(group = one_window())]`.
const WHICH: &str = "which_window";

pub fn one_window() -> clap::ArgGroup {
    clap::ArgGroup::new(WHICH).required(true)
}

#[derive(Debug, Clone, Args)]
#[command(next_help_heading = "Window")]
pub struct WindowFlags {
    /// A window by its id from `windows list`
    #[arg(long, value_name = "ID", group = WHICH)]
    pub window_id: Option<u32>,
    /// The window that has the keyboard focus
    #[arg(long, group = WHICH)]
    pub active_window: bool,
    /// An app's front window, by the app's name
    #[arg(long, value_name = "NAME", group = WHICH, value_parser = values::name)]
    pub app: Option<String>,
    /// Likewise by bundle id
    #[arg(long, value_name = "ID", group = WHICH, value_parser = values::name)]
    pub bundle_id: Option<String>,
    /// Likewise by process id
    #[arg(long, group = WHICH)]
    pub pid: Option<i32>,
    /// The window whose title holds this
    #[arg(long, alias = "window-name", value_name = "TEXT", value_parser = values::not_blank)]
    #[arg(conflicts_with_all = ["window_id", "active_window"])]
    pub window_title_contains: Option<String>,
}

impl WindowFlags {
    /// With no flag, the active window.
    pub fn query(&self) -> WindowQuery {
        let app = AppQuery::from_flags(&self.app, &self.bundle_id, self.pid);
        let app = Some(app).filter(|app| *app != AppQuery::Front);
        WindowQuery {
            window_id: self.window_id,
            active: self.window_id.is_none() && app.is_none(),
            app,
            title: self.window_title_contains.clone(),
        }
    }
}
