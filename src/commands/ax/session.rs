//! `ax session start`, `list` and `stop`: named targets, kept by the core.

use super::watch;
use crate::act::effect::expect;
use crate::act::report::ActionReport;
use crate::backends::contract::{App, Apps, Op};
use crate::commands::flags::values;
use crate::commands::run::{Act, Kind, Run};
use crate::error::{Error, Result};
use crate::output::{self, Outcome, Pairs, Report};
use crate::read::apps::AppQuery;
use crate::read::named_targets::{NamedTarget, NamedTargets, SESSIONS};
use crate::read::target::Target;
use crate::session::Session;
use crate::text;
use clap::Args;
use serde::Serialize;

/// Beyond this many, the oldest ends: scripts often leave theirs behind.
const MOST_SESSIONS: usize = 256;
const LONGEST_ID: usize = 200;

/// The id of a new session or watch.
pub fn id(value: &str) -> Result<String> {
    let id = values::name(value)?;
    if id.len() > LONGEST_ID || id.chars().any(text::is_unprintable) {
        let rule = format!("an id is one line of at most {LONGEST_ID} bytes");
        return Err(Error::usage(rule));
    }
    Ok(id)
}

/// In test mode the first is the original tool's, which its users' scripts give to later commands.
pub fn new_id(session: &Session, prefix: &str) -> String {
    let first = format!("{prefix}-test");
    let is_free = |stored: NamedTargets| {
        !stored.sessions.contains_key(&first) && !stored.watches.contains_key(&first)
    };
    if !session.state.desktop.is_shared() && session.state.read(SESSIONS).is_ok_and(is_free) {
        return first;
    }
    format!(
        "{prefix}-{}-{:08x}",
        session.clock.now_ms() / 1000,
        fastrand::u32(..)
    )
}

/// The one process that a target means now.
pub fn running_app(session: &Session, target: &Target) -> Result<App> {
    let apps: Apps = session.gate.ask(Op::Apps)?;
    let title = target.title.as_deref();
    target.app.resolve(session, &apps, title, true)
}

fn line(label: &str, named: &NamedTarget) -> Pairs {
    Pairs::new(label)
        .add("session_id", &named.session_id)
        .maybe("app", named.app.as_ref())
        .maybe("bundle_id", named.bundle_id.as_ref())
        .add("pid", named.pid.unwrap_or_default())
}

/// Whether there was such a session.
fn end(session: &Session, id: &str) -> Result<bool> {
    let stored: NamedTargets = session.state.read(SESSIONS)?;
    let watches = stored.watches.iter();
    for (watch_id, _) in watches.filter(|(_, watch)| watch.session_id == id) {
        watch::end(session, watch_id)?;
    }
    session.state.update(SESSIONS, |stored: &mut NamedTargets| {
        Ok(stored.sessions.remove(id).is_some())
    })
}

#[derive(Args)]
pub struct Start {
    /// Its name; a session of that name is given the new target [default: a new id]
    #[arg(long, value_name = "ID", value_parser = id)]
    session_id: Option<String>,
    /// An app by name [default: the app in front]
    #[arg(long, value_name = "NAME", group = "which_app", value_parser = values::name)]
    app: Option<String>,
    /// An app by bundle id
    #[arg(long, value_name = "ID", group = "which_app", value_parser = values::name)]
    bundle_id: Option<String>,
    /// An app by process id
    #[arg(long, group = "which_app")]
    pid: Option<i32>,
    /// Only windows whose title holds this
    #[arg(long, alias = "window-name", value_name = "TEXT", value_parser = values::not_blank)]
    window_title_contains: Option<String>,
}

#[derive(Serialize)]
struct Started {
    #[serde(flatten)]
    named: NamedTarget,
    created: bool,
    #[serde(flatten)]
    action: ActionReport,
}

impl Start {
    fn named(&self, new_id: impl FnOnce() -> String) -> NamedTarget {
        NamedTarget {
            session_id: self.session_id.clone().unwrap_or_else(new_id),
            app: self.app.clone(),
            bundle_id: self.bundle_id.clone(),
            pid: self.pid,
            window_title_contains: self.window_title_contains.clone(),
            created_at_ms: 0,
        }
    }

    /// Ties the session to a running app and stores it. Gives whether it is new.
    fn open(&self, session: &Session, named: &mut NamedTarget) -> Result<bool> {
        let target = Target {
            title: self.window_title_contains.clone(),
            ..Target::app(AppQuery::from_flags(&self.app, &self.bundle_id, self.pid))
        };
        let app = running_app(session, &target)?;
        (named.app, named.bundle_id) = (Some(app.name), app.bundle_id);
        named.pid = Some(app.pid);
        let (created, excess) = session
            .state
            .update(SESSIONS, |stored: &mut NamedTargets| {
                let (sessions, id) = (&mut stored.sessions, named.session_id.clone());
                let earlier = sessions.remove(&id);
                let oldest = sessions.values().min_by_key(|other| other.created_at_ms);
                let excess = oldest.filter(|_| sessions.len() >= MOST_SESSIONS);
                let excess = excess.map(|oldest| oldest.session_id.clone());
                named.created_at_ms = earlier
                    .as_ref()
                    .map_or(session.clock.now_ms(), |s| s.created_at_ms);
                sessions.insert(id, named.clone());
                Ok((earlier.is_none(), excess))
            })?;
        expect_stored(session, |stored| {
            stored.sessions.contains_key(&named.session_id)
        });
        if let Some(oldest) = excess {
            end(session, &oldest)?;
            let oldest = text::quote(&oldest);
            session.notes.add(format!(
                "at most {MOST_SESSIONS} sessions are kept, so the oldest, {oldest}, was stopped"
            ));
        }
        Ok(created)
    }
}

impl Act for Start {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        let named = self.named(|| "axs-dry-run".into());
        Started {
            named,
            created: false,
            action: ActionReport::of(session),
        }
        .outcome()
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let mut named = self.named(|| new_id(session, "axs"));
        let created = self.open(session, &mut named)?;
        Started {
            named,
            created,
            action: ActionReport::of(session),
        }
        .outcome()
    }
}

impl Report for Started {
    fn text(&self) -> String {
        self.action.end(
            line("ax.session.start", &self.named)
                .add("created", self.created)
                .add("created_at_ms", self.named.created_at_ms)
                .add("action_id", &self.action.meta.action_id),
        )
    }
}

#[derive(Args)]
pub struct List {}

#[derive(Serialize)]
struct Listed {
    sessions: Vec<NamedTarget>,
}

impl Run for List {
    fn kind(&self) -> Kind {
        Kind::Other
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let stored: NamedTargets = session.state.read(SESSIONS)?;
        let sessions = stored.sessions.into_values().collect();
        Listed { sessions }.outcome()
    }
}

impl Report for Listed {
    fn text(&self) -> String {
        const LABEL: &str = "ax.session.list";
        let row = |s: &NamedTarget| line(LABEL, s).add("created_at_ms", s.created_at_ms).end();
        match self.sessions.is_empty() {
            true => Pairs::new(LABEL).add("sessions", 0).end(),
            false => output::lines(self.sessions.iter().map(row)),
        }
    }
}

#[derive(Args)]
pub struct Stop {
    /// The session, whose watches stop too
    #[arg(long, value_name = "ID", value_parser = values::name)]
    session_id: String,
}

#[derive(Serialize)]
struct Stopped {
    session_id: String,
    removed: bool,
    #[serde(flatten)]
    action: ActionReport,
}

impl Act for Stop {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        self.report(session, false)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let removed = end(session, &self.session_id)?;
        if removed {
            expect_stored(session, |stored| {
                !stored.sessions.contains_key(&self.session_id)
            });
        }
        self.report(session, removed)
    }
}

impl Stop {
    fn report(&self, session: &Session, removed: bool) -> Result<Outcome> {
        Stopped {
            session_id: self.session_id.clone(),
            removed,
            action: ActionReport::of(session),
        }
        .outcome()
    }
}

impl Report for Stopped {
    fn text(&self) -> String {
        self.action.end(
            Pairs::new("ax.session.stop")
                .add("session_id", &self.session_id)
                .add("removed", self.removed)
                .add("action_id", &self.action.meta.action_id),
        )
    }
}

/// Sessions and watches are the core's own, so their effect shows in what it has stored.
pub fn expect_stored(session: &Session, holds: impl Fn(&NamedTargets) -> bool) {
    expect(session, holds).seen_in(session.state.read(SESSIONS).ok().as_ref());
}
