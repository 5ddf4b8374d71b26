//! `windows list`.

use crate::commands::flags::values;
use crate::commands::run::{Kind, Run};
use crate::error::Result;
use crate::output::{self, Outcome, Report, cell};
use crate::read::apps::{AppQuery, Fit};
use crate::read::windows::{Listing, Window, WindowQuery};
use crate::session::Session;
use clap::Args;
use serde::Serialize;

#[derive(Args)]
pub struct List {
    /// Only windows of apps whose name holds this
    #[arg(long, value_name = "NAME", value_parser = values::name)]
    app: Option<String>,
    /// Only windows whose title holds this
    #[arg(long, alias = "window-name", value_name = "TEXT", requires = "app")]
    window_title_contains: Option<String>,
    /// Leave out what is minimised, hidden or on another Space
    #[arg(long)]
    on_screen_only: bool,
}

#[derive(Serialize)]
pub struct WindowRows {
    pub windows: Vec<Window>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

impl WindowRows {
    /// Sorted by owner, title and id.
    pub fn new(listing: &Listing, keep: impl Fn(&Window) -> bool) -> Self {
        let mut windows: Vec<_> = listing
            .windows
            .iter()
            .filter(|w| keep(w))
            .cloned()
            .collect();
        windows.sort_by_key(|w| (w.owner_name.clone(), w.window_title.clone(), w.window_id));
        let warnings = listing.warnings.clone();
        Self { windows, warnings }
    }
}

impl Run for List {
    fn kind(&self) -> Kind {
        Kind::Table
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let listing = Listing::read(session, None)?;
        let titled = listing.matching(&WindowQuery {
            title: self.window_title_contains.clone(),
            ..WindowQuery::default()
        });
        let owners = self.app.as_ref().map(|name| {
            let query = AppQuery::Name(name.clone());
            [Fit::Whole, Fit::Part]
                .map(|fit| query.fitting(&listing.apps, fit))
                .concat()
        });
        let mut rows = WindowRows::new(&listing, |window| {
            let mut owners = owners.iter().flatten();
            (window.on_screen || !self.on_screen_only)
                && titled.iter().any(|same| same.window_id == window.window_id)
                && (self.app.is_none() || owners.any(|app| app.pid == window.owner_pid))
        });
        if let (Some(name), Some(true)) = (&self.app, owners.map(|owners| owners.is_empty())) {
            let unknown = AppQuery::Name(name.clone()).not_running(&listing.apps);
            rows.warnings.push(unknown.message);
        }
        rows.outcome()
    }
}

impl Report for WindowRows {
    fn text(&self) -> String {
        output::lines(self.windows.iter().map(|w| {
            let (owner, title) = (cell(&w.owner_name), cell(&w.window_title));
            let frame = format!("{}\t{}\t{}\t{}", w.x, w.y, w.width, w.height);
            format!(
                "{}\t{owner}\t{title}\t{frame}\t{}",
                w.window_id, w.on_screen
            )
        }))
    }
}
