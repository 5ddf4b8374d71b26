//! `apps list` and `windows list`.

use crate::backends::contract::{Apps, Op};
use crate::commands::values;
use crate::dispatch::{Kind, Run};
use crate::error::Result;
use crate::output::{self, Outcome, Report, cell};
use crate::read::apps::AppQuery;
use crate::read::windows::{Listing, Window, WindowQuery};
use crate::session::Session;
use clap::Args;
use serde::Serialize;

#[derive(Args)]
pub struct ListApps {
    /// Include apps without a Dock icon
    #[arg(long)]
    all: bool,
}

#[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
struct AppRow {
    app_name: String,
    pid: i32,
    bundle_id: String,
    active: bool,
}

#[derive(Serialize)]
struct AppRows {
    apps: Vec<AppRow>,
}

impl Run for ListApps {
    fn kind(&self) -> Kind {
        Kind::Table
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let running = session.ask::<Apps>(Op::Apps)?.apps.into_iter();
        let listed = running.filter(|app| self.all || !app.background);
        let mut apps: Vec<_> = listed
            .map(|app| AppRow {
                app_name: app.name,
                pid: app.pid,
                bundle_id: app.bundle_id.unwrap_or_default(),
                active: app.active,
            })
            .collect();
        apps.sort();
        apps.dedup();
        AppRows { apps }.outcome()
    }
}

impl Report for AppRows {
    fn text(&self) -> String {
        let row = |a: &AppRow| format!("{}\t{}\t{}", cell(&a.app_name), a.pid, cell(&a.bundle_id));
        output::lines(self.apps.iter().map(row))
    }
}

#[derive(Args)]
pub struct ListWindows {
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

impl Run for ListWindows {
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
            let mut owners = listing.owners(&AppQuery::Name(name.clone()));
            let all = listing.apps.apps.iter();
            owners.extend(all.filter(|app| crate::read::apps::name_holds(app, name)));
            owners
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
