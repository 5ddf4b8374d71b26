//! Finding a running app by what a person would call it.

use crate::backends::contract::{App, AppGuess, Apps, Failure, FailureKind, Op, Windows};
use crate::error::{Code, Error, Result};
use crate::session::Session;
use crate::text;
use serde_json::Value;
use std::fmt;
use std::path::Path;

#[derive(Debug, Clone, Default, PartialEq)]
pub enum AppQuery {
    #[default]
    Front,
    Name(String),
    BundleId(String),
    Pid(i32),
    /// This process if it is among the query's matches, since process ids are reused.
    Preferring(i32, Box<AppQuery>),
}

/// How closely `--app` must spell a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Whole,
    /// "Chrome" for "Google Chrome". Nothing looser is acted on.
    Words,
    /// "Code" for "Xcode". As in the original tool, it serves to look at windows and to activate.
    Part,
}

impl fmt::Display for AppQuery {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Front => write!(f, "the front app"),
            Self::Name(name) => write!(f, "--app {}", text::quote(name)),
            Self::BundleId(id) => write!(f, "--bundle-id {}", text::quote(id)),
            Self::Pid(pid) => write!(f, "--pid {pid}"),
            Self::Preferring(_, query) => query.fmt(f),
        }
    }
}

/// The translated name, the bundle's own name and the bundle id, as [`text::name_key`]s.
fn names(app: &App) -> impl Iterator<Item = String> {
    let path = app.path.as_deref().map(Path::new);
    let file_name = path
        .and_then(Path::file_stem)
        .and_then(|stem| stem.to_str());
    let names = [Some(&*app.name), file_name, app.bundle_id.as_deref()];
    names.into_iter().flatten().map(text::name_key)
}

/// Asked once in a command. An app that cannot be asked about counts as not installed.
fn installed_path(session: &Session, name: &str) -> Option<String> {
    let ask = || {
        let op = Op::Installed {
            name: name.trim().into(),
        };
        let path: Value = session.gate.ask_aside(op).ok()?;
        path.as_str().map(String::from)
    };
    let mut known = session.installed_paths.borrow_mut();
    known.entry(name.into()).or_insert_with(ask).clone()
}

impl AppQuery {
    /// From the flags `--app`, `--bundle-id` and `--pid`, of which at most one is given.
    pub fn from_flags(app: &Option<String>, bundle_id: &Option<String>, pid: Option<i32>) -> Self {
        let by_name = app.clone().map(Self::Name);
        let by_id = || bundle_id.clone().map(Self::BundleId);
        let named = by_name.or_else(by_id).or(pid.map(Self::Pid));
        named.unwrap_or(Self::Front)
    }

    pub fn guess(&self) -> AppGuess {
        match self {
            Self::Front => AppGuess::Front,
            Self::Name(name) => AppGuess::Name(name.clone()),
            Self::BundleId(id) => AppGuess::BundleId(id.clone()),
            Self::Pid(pid) | Self::Preferring(pid, _) => AppGuess::Pid(*pid),
        }
    }

    /// The apps whose whole name this is. Apps in the Dock beat their helpers.
    fn exact<'a>(&self, apps: &'a Apps) -> Vec<&'a App> {
        if let Self::Preferring(pid, query) = self {
            let mut found = query.exact(apps);
            if found.iter().any(|app| app.pid == *pid) {
                found.retain(|app| app.pid == *pid);
            }
            return found;
        }
        let unspaced = |name: &str| text::name_key(name).replace(' ', "");
        let is_it = |app: &&App| match self {
            Self::Front => app.active,
            Self::Pid(pid) | Self::Preferring(pid, _) => app.pid == *pid,
            Self::BundleId(id) => {
                let own = app.bundle_id.as_deref();
                own.is_some_and(|own| own.eq_ignore_ascii_case(id.trim()))
            }
            Self::Name(name) => {
                let wanted = unspaced(name);
                let wanted = [wanted.as_str(), wanted.trim_end_matches(".app")];
                names(app).any(|name| wanted.contains(&&*name.replace(' ', "")))
            }
        };
        let mut found: Vec<_> = apps.apps.iter().filter(is_it).collect();
        if found.iter().any(|app| !app.background) {
            found.retain(|app| !app.background);
        }
        // The name that `apps list` prints beats another app's file name or spacing.
        let as_listed = |app: &&App| match self {
            Self::Name(name) => text::name_key(name) == text::name_key(&app.name),
            _ => false,
        };
        if found.iter().any(as_listed) {
            found.retain(as_listed);
        }
        found
    }

    /// The apps that it names: those that fit best, and no more loosely than `loosest`.
    pub fn matching<'a>(&self, apps: &'a Apps, loosest: Fit) -> Vec<&'a App> {
        let fits = [Fit::Whole, Fit::Words, Fit::Part]
            .into_iter()
            .filter(|fit| *fit <= loosest);
        fits.map(|fit| self.fitting(apps, fit))
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    }

    /// Like [`Self::matching`], but an installed app's name means that app, even if it does not run.
    pub fn running<'a>(&self, session: &Session, apps: &'a Apps, loosest: Fit) -> Vec<&'a App> {
        let mut found = self.matching(apps, loosest);
        if let Some(name) = self.loose_name(apps).filter(|_| !found.is_empty())
            && let Some(path) = installed_path(session, name)
        {
            found.retain(|app| app.path.as_deref().map(Path::new) == Some(Path::new(&path)));
        }
        found
    }

    /// The name that was given, unless it is the whole name of a running app.
    fn loose_name(&self, apps: &Apps) -> Option<&str> {
        match self {
            Self::Name(name) if self.exact(apps).is_empty() => Some(name),
            _ => None,
        }
    }

    /// Says which app is acted on, if it was not named in full.
    pub fn note_match(&self, session: &Session, apps: &Apps, app: &App) {
        if self.loose_name(apps).is_some() {
            session
                .notes
                .add(format!("{self} matched {}", text::quote(&app.name)));
        }
    }

    pub fn fitting<'a>(&self, apps: &'a Apps, fit: Fit) -> Vec<&'a App> {
        let wanted = match (self, fit) {
            (_, Fit::Whole) => return self.exact(apps),
            (Self::Name(name), _) => text::name_key(name),
            _ => return Vec::new(),
        };
        let fits = |app: &&App| match fit {
            Fit::Part => names(app).take(2).any(|name| name.contains(&wanted)),
            _ => !app.background && names(app).any(|name| text::has_words(&name, &wanted)),
        };
        apps.apps.iter().filter(fits).collect()
    }

    /// The one app that is meant. Several are told apart by a window's title; if that fails, an
    /// action is refused, while a look takes the one in front or the first.
    pub fn resolve(
        &self,
        session: &Session,
        apps: &Apps,
        title: Option<&str>,
        acting: bool,
    ) -> Result<App> {
        // The original's `ax` commands take a part of a word. That is safe for a look.
        let loosest = if !acting && session.gate.command().starts_with("ax.") {
            Fit::Part
        } else {
            Fit::Words
        };
        let mut found = self.running(session, apps, loosest);
        if let (Some(title), true) = (title, found.len() > 1) {
            let windows = session
                .gate
                .ask::<Windows>(Op::Windows { pid: None })?
                .windows;
            let titled = windows
                .iter()
                .filter(|w| super::windows::is_titled(w, title));
            let owners: Vec<_> = titled.map(|window| window.pid).collect();
            if found.iter().any(|app| owners.contains(&app.pid)) {
                found.retain(|app| owners.contains(&app.pid));
            }
        }
        found.sort_by_key(|app| !app.active);
        let Some(first) = found.first() else {
            if let (true, [front]) = (session.is_phone(), &apps.apps[..]) {
                let message = format!(
                    "the phone shows {}, which does not match {self}",
                    text::quote(&front.name)
                );
                return Err(Error::new(Code::NotFound, message)
                    .hint("Only the app in front can be reached: `macos-agent apps launch` brings another there."));
            }
            return Err(self.not_running(apps));
        };
        if found.len() > 1 {
            let ambiguous = self.ambiguous(&found);
            if acting || found.iter().any(|app| app.name != first.name) {
                return Err(ambiguous);
            }
            session
                .notes
                .add(format!("{ambiguous}; this is pid {}", first.pid));
        }
        if acting {
            self.note_match(session, apps, first);
        }
        Ok((*first).clone())
    }

    pub fn ambiguous(&self, found: &[&App]) -> Error {
        let describe = |app: &&App| format!("{} (pid {})", text::quote(&app.name), app.pid);
        let found: Vec<_> = found.iter().take(10).map(describe).collect();
        let message = format!("{self} is ambiguous: {}", found.join(", "));
        Error::new(Code::Ambiguous, message)
            .hint("Choose one with --pid or --window-title-contains.")
    }

    pub fn not_running(&self, apps: &Apps) -> Error {
        let wanted = match self {
            Self::Name(wanted) | Self::BundleId(wanted) => wanted.as_str(),
            _ => "",
        };
        let named = apps.apps.iter().filter_map(|app| match self {
            Self::BundleId(_) => app.bundle_id.as_ref(),
            _ => Some(&app.name),
        });
        let near = text::nearest(wanted, named.map(|name| (name.clone(), name)));
        let in_dock = apps.apps.iter().filter(|app| !app.background);
        let others = match near.is_empty() {
            true => format!("running: {}", text::list(in_dock.map(|app| &app.name), 12)),
            false => format!("near names: {}", text::list(near, 5)),
        };
        Error::new(
            Code::NotFound,
            format!("no running app matches {self} ({others})"),
        )
        .hint("Run `macos-agent apps list`, or start it with `macos-agent apps launch`.")
    }
}

pub fn front_pid(apps: &Apps) -> Option<i32> {
    apps.apps.iter().find(|app| app.active).map(|app| app.pid)
}

pub fn locked() -> Error {
    Failure::new(FailureKind::Locked, "the screen is locked").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_app_answers_to_the_names_that_people_use() {
        let app = |pid, name: &str, path: &str| App {
            pid,
            name: name.into(),
            path: Some(format!("/Applications/{path}.app")),
            ..App::default()
        };
        let apps = Apps {
            apps: vec![
                app(1, "計算機", "Calculator"),
                app(2, "Google Chrome", "Google Chrome"),
                app(3, "Mailplane", "Mailplane"),
            ],
            ..Apps::default()
        };
        let pids = |name: &str| -> Vec<i32> {
            let found = AppQuery::Name(name.into()).matching(&apps, Fit::Words);
            found.iter().map(|app| app.pid).collect()
        };
        assert_eq!(pids("calculator"), [1]);
        assert_eq!(pids("計算機"), [1]);
        assert_eq!(pids("Chrome"), [2]);
        assert_eq!(pids("Mail"), [0; 0]);
    }
}
