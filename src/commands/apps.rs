//! `apps list`, `launch` and `quit`.

use super::flags::values;
use super::flags::verb::WaitFlags;
use super::run::{Act, Kind, Run};
use crate::act::activate::{Front, USUAL_WAIT_MS};
use crate::act::driver::ActionRun;
use crate::act::effect::expect;
use crate::act::{done, lifecycle};
use crate::backends::contract::{App, Apps, Op};
use crate::error::Result;
use crate::output::{self, Outcome, Report, cell};
use crate::read::apps::{AppQuery, Fit};
use crate::read::target::Target;
use crate::session::Session;
use crate::session::wait::Timing;
use crate::text;
use crate::tree::reading::Reading;
use crate::view::changes::Changes;
use clap::Args;
use serde::Serialize;

/// Apps start slowly, so this is longer than other verbs wait.
const LAUNCH_MS: u64 = 15_000;

#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct Which {
    /// The app's name
    #[arg(value_parser = values::name)]
    name: Option<String>,
    /// The same
    #[arg(long, value_name = "NAME", value_parser = values::name)]
    app: Option<String>,
    /// Its bundle id
    #[arg(long, value_name = "ID", value_parser = values::name)]
    bundle_id: Option<String>,
    /// Its process id
    #[arg(long)]
    pid: Option<i32>,
}

impl Which {
    fn query(&self) -> AppQuery {
        AppQuery::from_flags(
            &self.name.clone().or(self.app.clone()),
            &self.bundle_id,
            self.pid,
        )
    }
}

#[derive(Default, Serialize)]
struct Touched {
    app: String,
    pid: Option<i32>,
    bundle_id: Option<String>,
    /// False if it was already running, or already not.
    changed: bool,
}

impl Touched {
    fn new(app: App, changed: bool) -> Self {
        Self {
            app: app.name,
            pid: Some(app.pid),
            bundle_id: app.bundle_id,
            changed,
        }
    }
}

/// Launches or quits a phone's app, and shows what is in front then. That may be a prompt of the system's.
fn on_phone(session: &Session, which: &Which, wait: &WaitFlags, launches: bool) -> Result<Outcome> {
    let id = lifecycle::id_on_phone(session, &which.query())?;
    let (query, name) = (AppQuery::BundleId(id.clone()), text::quote(&id));
    let mut run = ActionRun::new(session, wait.options(), Target::default());
    let bundle_id = Some(id.clone());
    let summary = if launches {
        let mut after = session
            .gate
            .act(&[lifecycle::open(&query, None)], &[Op::Apps])?;
        let is_in_front = |now: &Apps| !query.matching(now, Fit::Whole).is_empty();
        match expect(session, is_in_front).seen_in(after.take().ok().as_ref()) {
            true => format!("launched {name}"),
            false => format!("asked for {name} to be launched"),
        }
    } else {
        session.gate.call(&[Op::Quit {
            pid: 0,
            bundle_id: bundle_id.clone(),
        }])?;
        format!("asked for {name} to be stopped")
    };
    run.expect_news_from(Target::default());
    run.finish(
        summary,
        Touched {
            app: id,
            pid: None,
            bundle_id,
            changed: true,
        },
    )
}

#[derive(Args)]
pub struct Launch {
    #[command(flatten)]
    which: Which,
    #[command(flatten)]
    wait: WaitFlags,
}

impl Act for Launch {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        done::dry_run::<Touched>(session)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        if session.is_phone() {
            return on_phone(session, &self.which, &self.wait, true);
        }
        let (query, apps) = (self.which.query(), session.gate.ask::<Apps>(Op::Apps)?);
        let timeout_ms = self.wait.timeout.unwrap_or(LAUNCH_MS);
        let was_running = !query.matching(&apps, Fit::Whole).is_empty();
        let app = match was_running {
            true => query.resolve(session, &apps, None, true)?,
            false => lifecycle::launch(session, &query, &apps, timeout_ms)?,
        };
        let pid = app.pid;
        if was_running {
            let front = Front::app(pid);
            let first = session.gate.act(&[front.request()], &front.look())?;
            session
                .gate
                .staging(|| front.confirm(session, first, USUAL_WAIT_MS))?;
        }
        session.gate.end_turn();
        let target = Target::window(pid, None);
        let mut run = ActionRun::new(session, self.wait.options(), target.clone());
        let left_ms = timeout_ms.saturating_sub(session.clock.elapsed_ms());
        let timing = Timing::new(if was_running { 0 } else { left_ms }, 150);
        let is_ready = |now: &Reading| now.tree.read.window_count > 0 || app.background;
        let waited = expect(session, is_ready).within(timing, || run.look())?;
        let name = text::quote(&app.name);
        match waited.value {
            Some(_) => {}
            None if was_running => session.notes.add(format!("{name} has no window")),
            None => {
                let hint = "It is running. Some apps open a window only on `press cmd+n`.";
                return Err(waited.timed_out(&format!("a window of {name}")).hint(hint));
            }
        }
        run.expect_news_from(target);
        let summary = match was_running {
            true => format!("{name} was running, and is now in front"),
            false => format!("launched {name}"),
        };
        run.finish(summary, Touched::new(app, !was_running))
    }
}

#[derive(Args)]
pub struct Quit {
    #[command(flatten)]
    which: Which,
    #[command(flatten)]
    wait: WaitFlags,
}

impl Act for Quit {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        done::dry_run::<Touched>(session)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        if session.is_phone() {
            return on_phone(session, &self.which, &self.wait, false);
        }
        let app = self
            .which
            .query()
            .resolve(session, &session.gate.ask(Op::Apps)?, None, true)?;
        lifecycle::quit(session, &app, self.wait.options().timing().timeout_ms)?;

        let name = text::quote(&app.name);
        let changes = Changes::between(vec![(None, format!("[app] {name}"))], Vec::new());
        let changes = Some(changes).filter(|_| !self.wait.no_changes);
        done::done(
            session,
            format!("quit {name}"),
            Touched::new(app, true),
            changes,
        )
    }
}

#[derive(Args)]
pub struct List {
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

impl Run for List {
    fn kind(&self) -> Kind {
        Kind::Table
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let running = session.gate.ask::<Apps>(Op::Apps)?.apps.into_iter();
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
