//! `ax watch start`, `poll` and `stop`. The backend buffers the events; the core remembers which
//! watches should exist, and so can tell a lost one from an unknown one.

use super::session;
use crate::act::report::ActionReport;
use crate::backends::contract::{Effect, FailureKind, Op, WatchEvent, WatchEvents};
use crate::commands::flags::values;
use crate::commands::run::{Act, Kind, Run};
use crate::error::{Code, Error, Result, Retry};
use crate::output::{self, Outcome, Pairs, Report};
use crate::read::named_targets::{NamedTargets, SESSIONS, Watch};
use crate::session::Session;
use crate::text;
use clap::Args;
use serde::Serialize;

/// Beyond this many, the oldest ends. It is what Hammerspoon keeps.
const MOST_WATCHES: usize = 64;
const LARGEST_BUFFER: u32 = 100_000;

#[derive(Clone)]
struct Notifications(Vec<String>);

impl Notifications {
    fn parse(list: &str) -> Result<Self> {
        let mut names: Vec<String> = Vec::new();
        for name in list.split(',').map(str::trim).filter(|n| !n.is_empty()) {
            if !names.iter().any(|listed| listed == name) {
                names.push(name.into());
            }
        }
        let plain = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
        if names.is_empty() || !names.iter().all(|name| name.chars().all(plain)) {
            let rule = "it takes names such as AXValueChanged, separated by commas";
            return Err(Error::usage(rule));
        }
        Ok(Self(names))
    }
}

/// Stops a watch and forgets it. Gives the number of events discarded, if it was still alive.
pub fn end(session: &Session, id: &str) -> Result<Option<i64>> {
    let gone = [
        FailureKind::NotFound,
        FailureKind::Missing,
        FailureKind::Unavailable,
    ];
    let watch_id = id.into();
    let discarded = match session.gate.ask(Op::WatchStop { watch_id }) {
        Ok(count) => Some(count),
        Err(error) if error.refused_any(&gone) => {
            session.notes.add(lost(id));
            None
        }
        Err(error) => return Err(error),
    };
    session.state.update(SESSIONS, |stored: &mut NamedTargets| {
        stored.watches.remove(id);
        Ok(discarded)
    })
}

fn lost(id: &str) -> String {
    let id = text::quote(id);
    format!("watch {id} was lost with its events: Hammerspoon has reloaded or quit since it began")
}

fn how_to_restart(id: &str, watch: &Watch) -> String {
    let (session, id) = (text::quote(&watch.session_id), text::quote(id));
    let flags = format!("--session-id {session} --watch-id {id}");
    let events = watch.events.join(",");
    format!("Start it again with `macos-agent ax watch start {flags} --events {events}`.")
}

#[derive(Args)]
pub struct Start {
    /// The session whose app to watch
    #[arg(long, value_name = "ID", value_parser = values::name)]
    session_id: String,
    /// Its name; a watch of that name is replaced [default: a new id]
    #[arg(long, value_name = "ID", value_parser = session::id)]
    watch_id: Option<String>,
    /// AX notifications, separated by commas
    #[arg(long, value_name = "NAMES", value_parser = Notifications::parse)]
    #[arg(default_value = "AXFocusedUIElementChanged,AXTitleChanged")]
    events: Notifications,
    /// How many events to keep, up to 100000; the oldest are dropped
    #[arg(long, value_name = "N", default_value = "256")]
    max_buffer: u32,
}

#[derive(Serialize)]
struct Started {
    watch_id: String,
    session_id: String,
    events: Vec<String>,
    max_buffer: u32,
    started: bool,
    #[serde(flatten)]
    action: ActionReport,
}

impl Start {
    fn begin(&self, session: &Session, id: &str) -> Result<()> {
        let stored: NamedTargets = session.state.read(SESSIONS)?;
        let app = session::running_app(session, &stored.get(&self.session_id)?.target())?;
        let is_full = stored.watches.len() >= MOST_WATCHES && !stored.watches.contains_key(id);
        let oldest = stored.watches.iter().min_by_key(|(_, w)| w.created_at_ms);
        if let Some((oldest, _)) = oldest.filter(|_| is_full) {
            end(session, oldest)?;
            let oldest = text::quote(oldest);
            session.notes.add(format!(
                "at most {MOST_WATCHES} watches are kept, so the oldest, {oldest}, was stopped"
            ));
        }
        let started = session.gate.call(&[Op::WatchStart {
            watch_id: id.into(),
            pid: app.pid,
            events: self.events.0.clone(),
            max_buffer: self.max_buffer(),
        }]);
        started.map_err(|error| match error.code {
            Code::BackendUnavailable => error.hint(
                "Only Hammerspoon can watch. `macos-agent diff snapshot` shows changes without it.",
            ),
            _ => error,
        })?;
        let watch = Watch {
            session_id: self.session_id.clone(),
            app: app.name,
            events: self.events.0.clone(),
            created_at_ms: session.clock.now_ms(),
        };
        session
            .state
            .update(SESSIONS, |stored: &mut NamedTargets| {
                stored.watches.insert(id.into(), watch);
                Ok(())
            })?;
        session::expect_stored(session, |stored| stored.watches.contains_key(id));
        Ok(())
    }
}

impl Act for Start {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        let id = self.watch_id.clone().unwrap_or("axw-dry-run".into());
        self.report(session, id, false)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let id = self
            .watch_id
            .clone()
            .unwrap_or_else(|| session::new_id(session, "axw"));
        self.begin(session, &id)?;
        self.report(session, id, true)
    }
}

impl Start {
    fn max_buffer(&self) -> u32 {
        self.max_buffer.clamp(1, LARGEST_BUFFER)
    }

    fn report(&self, session: &Session, watch_id: String, started: bool) -> Result<Outcome> {
        Started {
            watch_id,
            session_id: self.session_id.clone(),
            events: self.events.0.clone(),
            max_buffer: self.max_buffer(),
            started,
            action: ActionReport::of(session),
        }
        .outcome()
    }
}

impl Report for Started {
    fn text(&self) -> String {
        self.action.end(
            Pairs::new("ax.watch.start")
                .add("watch_id", &self.watch_id)
                .add("session_id", &self.session_id)
                .add("started", self.started)
                .add("events", self.events.join(","))
                .add("max_buffer", self.max_buffer)
                .add("action_id", &self.action.meta.action_id),
        )
    }
}

#[derive(Args)]
pub struct Poll {
    /// The watch
    #[arg(long, value_name = "ID", value_parser = values::name)]
    watch_id: String,
    /// The most events to give, oldest first
    #[arg(long, value_name = "N", default_value = "50")]
    limit: u32,
    /// Remove the events that are given (the default)
    #[arg(long, overrides_with = "no_drain")]
    drain: bool,
    /// Leave them for the next poll
    #[arg(long)]
    no_drain: bool,
}

#[derive(Serialize)]
struct Event {
    watch_id: String,
    #[serde(flatten)]
    seen: WatchEvent,
}

#[derive(Serialize)]
struct Polled {
    watch_id: String,
    events: Vec<Event>,
    dropped: u64,
    running: bool,
    /// Why it is not running.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

impl Run for Poll {
    fn kind(&self) -> Kind {
        Kind::Read
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let (id, stored) = (
            &self.watch_id,
            session.state.read::<NamedTargets>(SESSIONS)?,
        );
        let watch = stored.watches.get(id).ok_or_else(|| {
            let known = text::list(stored.watches.keys(), 8);
            let message = format!("no watch {} (watches: {known})", text::quote(id));
            Error::new(Code::NotFound, message)
                .hint("Start one with `macos-agent ax watch start --session-id ID`.")
        })?;
        let drain = !self.no_drain && session.gate.permits(Effect::Observes);
        let polled = session.gate.ask::<WatchEvents>(Op::WatchPoll {
            watch_id: id.clone(),
            limit: self.limit.max(1),
            drain,
        });
        let polled = polled.map_err(|error| match error.cause {
            Some(FailureKind::NotFound | FailureKind::Unavailable) => Error {
                message: lost(id),
                ..error.hint(how_to_restart(id, watch)).retry(Retry::Never)
            },
            // A retry would succeed, and so hide that the lost reply took events with it.
            Some(FailureKind::Timeout | FailureKind::Failed) if drain => error
                .hint("The poll may have drained events that did not arrive.")
                .retry(Retry::Never),
            _ => error,
        })?;
        let name = |seen| Event {
            watch_id: id.clone(),
            seen,
        };
        let app = text::quote(&watch.app);
        let quit = || format!("{app} has quit. {}", how_to_restart(id, watch));
        Polled {
            watch_id: id.clone(),
            events: polled.events.into_iter().map(name).collect(),
            dropped: polled.dropped,
            running: polled.running,
            reason: (!polled.running).then(quit),
        }
        .outcome()
    }
}

impl Report for Polled {
    fn text(&self) -> String {
        let head = Pairs::new("ax.watch.poll")
            .add("watch_id", &self.watch_id)
            .add("events", self.events.len())
            .add("dropped", self.dropped)
            .add("running", self.running)
            .notes(self.reason.as_slice());
        let rows = self.events.iter().map(|Event { watch_id, seen }| {
            Pairs::new("ax.watch.event")
                .add("watch_id", watch_id)
                .add("event", &seen.event)
                .add("at_ms", seen.at_ms)
                .maybe("role", seen.role.as_ref())
                .maybe("title", seen.title.as_ref())
        });
        output::lines([head].into_iter().chain(rows).map(Pairs::end))
    }
}

#[derive(Args)]
pub struct Stop {
    /// The watch
    #[arg(long, value_name = "ID", value_parser = values::name)]
    watch_id: String,
}

#[derive(Serialize)]
struct Stopped {
    watch_id: String,
    stopped: bool,
    drained: i64,
    #[serde(flatten)]
    action: ActionReport,
}

impl Act for Stop {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        self.report(session, None)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let id = &self.watch_id;
        let stored: NamedTargets = session.state.read(SESSIONS)?;
        let discarded = match stored.watches.contains_key(id) {
            true => end(session, id)?,
            false => None,
        };
        if discarded.is_some() {
            session::expect_stored(session, |stored| !stored.watches.contains_key(id));
        }
        self.report(session, discarded)
    }
}

impl Stop {
    fn report(&self, session: &Session, discarded: Option<i64>) -> Result<Outcome> {
        Stopped {
            watch_id: self.watch_id.clone(),
            stopped: discarded.is_some(),
            drained: discarded.unwrap_or_default(),
            action: ActionReport::of(session),
        }
        .outcome()
    }
}

impl Report for Stopped {
    fn text(&self) -> String {
        self.action.end(
            Pairs::new("ax.watch.stop")
                .add("watch_id", &self.watch_id)
                .add("stopped", self.stopped)
                .add("drained", self.drained)
                .add("action_id", &self.action.meta.action_id),
        )
    }
}
