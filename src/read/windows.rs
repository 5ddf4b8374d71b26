//! The windows of the desktop, and finding the one that a command's flags name.

use super::apps::{self, AppQuery, Fit};
use super::target::Target;
use crate::backends::contract::{self, App, Apps, Frame, Op, Windows};
use crate::error::{Code, Error, Result};
use crate::session::Session;
use crate::text;
use serde::Serialize;
use std::fmt;

/// What the window server calls it, and what accessibility does.
pub fn titles(window: &contract::Window) -> impl Iterator<Item = &str> {
    let titles = [&window.title, &window.ax_title].into_iter().flatten();
    titles.map(String::as_str)
}

pub fn is_titled(window: &contract::Window, wanted: &str) -> bool {
    titles(window).any(|title| text::holds(title, wanted))
}

#[derive(Debug, Clone, Serialize)]
pub struct Window {
    pub window_id: u32,
    pub owner_name: String,
    pub window_title: String,
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
    pub on_screen: bool,
    pub active: bool,
    pub owner_pid: i32,
    pub z_order: usize,
    #[serde(skip)]
    pub known: contract::Window,
}

impl Window {
    pub fn new(known: contract::Window, owner_name: String, z_order: usize, active: bool) -> Self {
        Self {
            window_id: known.id,
            owner_name,
            window_title: title(&known).unwrap_or_default().into(),
            x: known.frame.x.round() as i32,
            y: known.frame.y.round() as i32,
            width: known.frame.width.round() as i32,
            height: known.frame.height.round() as i32,
            on_screen: known.on_screen,
            active,
            owner_pid: known.pid,
            z_order,
            known,
        }
    }

    pub fn frame(&self) -> Frame {
        self.known.frame
    }

    /// For reading its tree.
    pub fn target(&self) -> Target {
        Target::window(self.owner_pid, Some(self.window_id))
    }
}

pub struct Listing<'s> {
    pub apps: Apps,
    /// Front to back.
    pub windows: Vec<Window>,
    /// What the listing could not see.
    pub warnings: Vec<String>,
    /// Lets a name that fits loosely be checked against the installed apps.
    session: Option<&'s Session>,
}

impl<'s> Listing<'s> {
    /// The windows of one app, or of all.
    pub fn read(session: &'s Session, pid: Option<i32>) -> Result<Self> {
        let mut answers = session.gate.call(&[Op::Apps, Op::Windows { pid }])?;
        let mut listing = Self::new(answers.take()?, answers.take()?);
        listing.session = Some(session);
        if !answers.sees_other_spaces {
            let warning = "this backend cannot list windows on other Spaces; `--backend jxa` can";
            listing.warnings.push(warning.into());
        }
        Ok(listing)
    }

    pub fn new(apps: Apps, listed: Windows) -> Self {
        let owner = |pid: i32| apps.apps.iter().find(|app| app.pid == pid);
        let name = |pid: i32| owner(pid).map(|app| app.name.clone()).unwrap_or_default();
        let front = apps::front_pid(&apps);
        let of_front = listed.windows.iter().filter(|w| Some(w.pid) == front);
        let active = of_front.min_by_key(|w| rank(w)).filter(|w| w.on_screen);
        let active = active.map(|window| window.id);

        let silent = listed.unresponsive.iter();
        let silent = silent.map(|pid| format!("{} is not responding", text::quote(&name(*pid))));
        let mut warnings: Vec<String> = silent.collect();
        if apps.locked {
            warnings.push("the screen is locked, so titles and windows may be missing".into());
        } else if are_withheld(listed.windows.iter()) {
            warnings.push("titles are withheld without Accessibility or Screen Recording".into());
        }
        let describe = |(z_order, known): (usize, contract::Window)| {
            let (owner_name, is_active) = (name(known.pid), active == Some(known.id));
            Window::new(known, owner_name, z_order, is_active)
        };
        let windows = listed.windows.into_iter().enumerate().map(describe);
        Self {
            windows: windows.collect(),
            apps,
            warnings,
            session: None,
        }
    }

    /// Whether a window could have any title without that showing here.
    pub fn titles_withheld(&self) -> bool {
        are_withheld(self.windows.iter().map(|window| &window.known))
    }

    pub fn owners(&self, query: &AppQuery) -> Vec<&App> {
        self.running(query, Fit::Part)
    }

    fn running(&self, query: &AppQuery, loosest: Fit) -> Vec<&App> {
        match self.session {
            Some(session) => query.running(session, &self.apps, loosest),
            None => query.matching(&self.apps, loosest),
        }
    }

    /// The windows that a query allows, the likeliest first.
    pub fn matching(&self, query: &WindowQuery) -> Vec<&Window> {
        let owners = query.app.as_ref().map(|app| self.owners(app));
        let owned = |window: &Window, owners: &Vec<&App>| {
            owners.iter().any(|app| app.pid == window.owner_pid)
        };
        let allowed = |window: &&Window| {
            let title = query.title.as_deref();
            query.window_id.is_none_or(|id| id == window.window_id)
                && (!query.active || window.active)
                && owners.as_ref().is_none_or(|owners| owned(window, owners))
                && title.is_none_or(|title| is_titled(&window.known, title))
        };
        let mut found: Vec<_> = self.windows.iter().filter(allowed).collect();
        found.sort_by_key(|window| (!window.active, rank(&window.known)));
        found
    }

    /// The one window that a query means. With a title, exactly one must match.
    pub fn find(&self, query: &WindowQuery) -> Result<&Window> {
        let found = self.matching(query);
        let titles = |windows: &[&Window]| {
            let describe =
                |w: &&Window| format!("{} {}", w.window_id, text::quote(&w.window_title));
            let described: Vec<_> = windows.iter().take(10).map(describe).collect();
            described.join(", ")
        };
        let error = match (&found[..], &query.title, &query.app) {
            ([_, _, ..], Some(_), _) => {
                let message = format!("multiple windows match {query}: {}", titles(&found));
                return Err(
                    Error::new(Code::Ambiguous, message).hint("Choose one with --window-id.")
                );
            }
            ([first, ..], ..) => return Ok(first),
            _ if self.apps.locked => return Err(apps::locked()),
            ([], _, Some(app)) if self.owners(app).is_empty() => {
                return Err(self.no_owner(query, app));
            }
            ([], Some(_), _) => format!("no windows match {query}"),
            ([], None, _) => format!("no window found for {query}"),
        };
        Err(Error::new(Code::NotFound, error)
            .hint("Run `macos-agent windows list`.")
            .hints(self.warnings.clone()))
    }

    fn no_owner(&self, query: &WindowQuery, app: &AppQuery) -> Error {
        if self.apps.locked {
            return apps::locked();
        }
        let cause = app.not_running(&self.apps);
        Error {
            message: format!("no window found for {query}: {cause}"),
            ..cause
        }
    }

    /// Like [`Self::find`], for an action: windows of several processes are an error.
    pub fn find_to_act(&self, query: &WindowQuery, loosest: Fit) -> Result<&Window> {
        if let Some(app) = query
            .app
            .as_ref()
            .filter(|app| self.running(app, loosest).is_empty())
        {
            return Err(self.no_owner(query, app));
        }
        let (window, found) = (self.find(query)?, self.matching(query));
        let mut owners = query
            .app
            .iter()
            .flat_map(|app| self.owners(app))
            .collect::<Vec<_>>();
        owners.retain(|app| found.iter().any(|window| window.owner_pid == app.pid));
        match (&query.app, &owners[..], self.session) {
            (Some(app), [_, _, ..], _) => return Err(app.ambiguous(&owners)),
            (Some(app), [sole], Some(session)) => app.note_match(session, &self.apps, sole),
            _ => {}
        }
        Ok(window)
    }
}

fn title(window: &contract::Window) -> Option<&str> {
    titles(window).find(|title| !title.is_empty())
}

fn are_withheld<'w>(mut windows: impl ExactSizeIterator<Item = &'w contract::Window>) -> bool {
    windows.len() > 0 && windows.all(|window| title(window).is_none() && window.ax_title.is_none())
}

/// Least for the window that a person would call the app's own: browsers keep blank ones in front.
fn rank(window: &contract::Window) -> (bool, bool, bool) {
    let hidden = !window.on_screen || window.frame.is_empty();
    (hidden, !window.focused, title(window).is_none())
}

#[derive(Debug, Clone, Default)]
pub struct WindowQuery {
    pub window_id: Option<u32>,
    pub active: bool,
    pub app: Option<AppQuery>,
    pub title: Option<String>,
}

impl fmt::Display for WindowQuery {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.window_id, &self.app) {
            (Some(id), _) => write!(f, "--window-id {id}")?,
            (_, Some(app)) => app.fmt(f)?,
            _ => write!(f, "--active-window")?,
        }
        match &self.title {
            Some(title) => write!(f, " --window-title-contains {}", text::quote(title)),
            None => Ok(()),
        }
    }
}
