//! `apps launch` and `apps quit`.

use super::values;
use crate::act::activate::{Front, USUAL_WAIT_MS};
use crate::act::changes::Changes;
use crate::act::driver::{ActionRun, WaitFlags};
use crate::act::{done, lifecycle};
use crate::backends::contract::{App, Apps, Op};
use crate::dispatch::{Kind, Run};
use crate::error::Result;
use crate::output::Outcome;
use crate::read::apps::AppQuery;
use crate::read::target::Target;
use crate::session::Session;
use crate::session::wait::{self, Timing};
use crate::text;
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

#[derive(Args)]
pub struct Launch {
    #[command(flatten)]
    which: Which,
    #[command(flatten)]
    patience: WaitFlags,
}

impl Run for Launch {
    fn kind(&self) -> Kind {
        Kind::Action
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        if session.policy.dry_run {
            return done::dry_run::<Touched>(session);
        }
        let (query, apps) = (self.which.query(), session.ask::<Apps>(Op::Apps)?);
        let timeout_ms = self.patience.timeout.unwrap_or(LAUNCH_MS);
        let was_running = !query.exact(&apps).is_empty();
        let app = match was_running {
            true => query.resolve(session, &apps, None, true)?,
            false => lifecycle::launch(session, &query, &apps, timeout_ms)?,
        };
        let pid = app.pid;
        if was_running {
            let front = Front::app(pid);
            front.confirm(
                session,
                session.act(&[front.request()], &front.look())?,
                USUAL_WAIT_MS,
            )?;
        }
        session.end_turn();
        let target = Target::window(pid, None);
        let mut run = ActionRun::new(session, &self.patience, target.clone());
        let left_ms = timeout_ms.saturating_sub(session.elapsed_ms());
        let waited = wait::poll(
            session,
            Timing::new(if was_running { 0 } else { left_ms }, 150),
            || Ok((run.look()?.tree.read.window_count > 0 || app.background).then_some(())),
        )?;
        let name = text::quote(&app.name);
        match waited.value {
            Some(()) => session.verified(),
            None if was_running => session.note(format!("{name} has no window")),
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
    patience: WaitFlags,
}

impl Run for Quit {
    fn kind(&self) -> Kind {
        Kind::Action
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        if session.policy.dry_run {
            return done::dry_run::<Touched>(session);
        }
        let app = self
            .which
            .query()
            .resolve(session, &session.ask(Op::Apps)?, None, true)?;
        lifecycle::quit(session, &app, self.patience.timeout_ms())?;
        session.verified();
        let name = text::quote(&app.name);
        let changes = Changes::between(vec![(None, format!("[app] {name}"))], Vec::new());
        let changes = Some(changes).filter(|_| !self.patience.no_changes);
        done::done(
            session,
            format!("quit {name}"),
            Touched::new(app, true),
            changes,
        )
    }
}
