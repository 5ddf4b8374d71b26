//! `apps launch` and `apps quit`.

use super::values;
use crate::act::activate::{Front, USUAL_WAIT_MS};
use crate::act::changes::Changes;
use crate::act::driver::{Patience, Scene};
use crate::act::{done, lifecycle};
use crate::backends::contract::{App, Apps, Op};
use crate::dispatch::{Kind, Run};
use crate::error::Result;
use crate::output::Outcome;
use crate::read::apps::AppQuery;
use crate::read::target::Target;
use crate::session::Context;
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
    patience: Patience,
}

impl Run for Launch {
    fn kind(&self) -> Kind {
        Kind::Action
    }

    fn run(&self, ctx: &Context) -> Result<Outcome> {
        if ctx.policy.dry_run {
            return done::dry_run::<Touched>(ctx);
        }
        let (query, apps) = (self.which.query(), ctx.ask::<Apps>(Op::Apps)?);
        let timeout_ms = self.patience.timeout.unwrap_or(LAUNCH_MS);
        let was_running = !query.exact(&apps).is_empty();
        let app = match was_running {
            true => query.resolve(ctx, &apps, None, true)?,
            false => lifecycle::launch(ctx, &query, &apps, timeout_ms)?,
        };
        let pid = app.pid;
        if was_running {
            let front = Front::app(pid);
            front.confirm(
                ctx,
                ctx.act(&[front.request()], &front.look())?,
                USUAL_WAIT_MS,
            )?;
        }
        ctx.end_turn();
        let target = Target::window(pid, None);
        let mut scene = Scene::new(ctx, &self.patience, target.clone());
        let left_ms = timeout_ms.saturating_sub(ctx.elapsed_ms());
        let waited = wait::poll(
            ctx,
            Timing::new(if was_running { 0 } else { left_ms }, 150),
            || Ok((scene.look()?.tree.read.window_count > 0 || app.background).then_some(())),
        )?;
        let name = text::quote(&app.name);
        match waited.value {
            Some(()) => ctx.verified(),
            None if was_running => ctx.note(format!("{name} has no window")),
            None => {
                let hint = "It is running. Some apps open a window only on `press cmd+n`.";
                return Err(waited.timed_out(&format!("a window of {name}")).hint(hint));
            }
        }
        scene.expect_news_from(target);
        let summary = match was_running {
            true => format!("{name} was running, and is now in front"),
            false => format!("launched {name}"),
        };
        scene.finish(summary, Touched::new(app, !was_running))
    }
}

#[derive(Args)]
pub struct Quit {
    #[command(flatten)]
    which: Which,
    #[command(flatten)]
    patience: Patience,
}

impl Run for Quit {
    fn kind(&self) -> Kind {
        Kind::Action
    }

    fn run(&self, ctx: &Context) -> Result<Outcome> {
        if ctx.policy.dry_run {
            return done::dry_run::<Touched>(ctx);
        }
        let app = self
            .which
            .query()
            .resolve(ctx, &ctx.ask(Op::Apps)?, None, true)?;
        lifecycle::quit(ctx, &app, self.patience.timeout_ms())?;
        ctx.verified();
        let name = text::quote(&app.name);
        let changes = Changes::between(vec![(None, format!("[app] {name}"))], Vec::new());
        let changes = Some(changes).filter(|_| !self.patience.no_changes);
        done::done(
            ctx,
            format!("quit {name}"),
            Touched::new(app, true),
            changes,
        )
    }
}
