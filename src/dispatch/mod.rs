//! The one dispatch, shared by the command line, scenario steps and MCP calls.

pub mod idempotency;
pub mod secrets;
pub mod trace;

use crate::backends::contract::FailureKind;
use crate::backends::system::process::Cancel;
use crate::cli::Invocation;
use crate::error::{Category, Code, Delivery, Error, Result};
use crate::output::{Format, Outcome};
use crate::read::freshness;
use crate::session::Context;
use crate::session::device::{Desktop, Site};
use crate::session::router::CallRecord;
use idempotency::Claim;
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Looks at the desktop. `--retries` applies.
    Read,
    /// A `Read` that can print TSV.
    Table,
    /// Changes the desktop. It honours `--dry-run`, and is retried only while nothing was sent.
    Action,
    /// A wait whose total is the global `--timeout-ms`.
    BaseWait,
    /// Anything else. It runs once.
    Other,
}

/// A command: its parsed flags, and what it does with them.
pub trait Run {
    fn kind(&self) -> Kind;

    /// Rejects what the parser cannot, without touching anything. Scenarios check every step first.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// The commands that this one runs in turn. An idempotency key covers them too.
    fn steps(&self, _: &Context) -> Result<Vec<Invocation>> {
        Ok(Vec::new())
    }

    fn run(&self, ctx: &Context) -> Result<Outcome>;
}

/// What the commands of one process share.
#[derive(Clone)]
pub struct Host {
    pub cancel: Cancel,
    /// Whether a command may read stdin, which an MCP server needs for itself.
    pub has_stdin: bool,
    /// Whether whatever would change the desktop is refused.
    pub read_only: bool,
    sites: Arc<Mutex<HashMap<Desktop, Arc<Site>>>>,
    counter: Arc<AtomicU64>,
}

impl Host {
    pub fn new(has_stdin: bool) -> Self {
        Self {
            cancel: Cancel::default(),
            has_stdin,
            read_only: false,
            sites: Arc::default(),
            counter: Arc::default(),
        }
    }

    /// For one call of a server: the same desktops, no stdin, and a cancellation of its own.
    pub fn for_call(&self, read_only: bool) -> Self {
        Self {
            cancel: Cancel::default(),
            has_stdin: false,
            read_only,
            ..self.clone()
        }
    }

    pub fn site(&self, desktop: &Desktop) -> Arc<Site> {
        let mut sites = self.sites.lock().unwrap_or_else(PoisonError::into_inner);
        let site = sites.entry(desktop.clone());
        site.or_insert_with(|| Arc::new(Site::new(desktop.clone())))
            .clone()
    }

    /// Counts the process's actions from 1.
    pub fn next_number(&self) -> u64 {
        self.counter.fetch_add(1, Ordering::Relaxed) + 1
    }
}

/// Everything that can be rejected before a command runs.
pub fn check(invocation: &Invocation) -> Result<()> {
    let runner = invocation.runner();
    if invocation.global.format == Format::Tsv && runner.kind() != Kind::Table {
        let message = "--format tsv is only supported for `windows list` and `apps list`";
        return Err(Error::usage(message).hint("Use --format json or --format text."));
    }
    runner.check()
}

pub fn dispatch(host: &Host, invocation: &Invocation) -> Result<Outcome> {
    dispatch_within(host, invocation, None)
}

/// Dispatches a step. What it sends, and the calls that it makes, count for the outer command too.
pub fn dispatch_step(outer: &Context, id: &str, step: &Invocation) -> Result<Outcome> {
    dispatch_within(outer.host, step, Some((outer, id)))
}

fn dispatch_within(
    host: &Host,
    invocation: &Invocation,
    outer: Option<(&Context, &str)>,
) -> Result<Outcome> {
    let trace = trace::Folder::of(&invocation.global)?;
    let traced = |ctx: Option<&Context>, ended| match &trace {
        Some(trace) => trace.record(invocation, ctx, ended),
        None => ended,
    };
    let ctx = match Context::new(host, invocation) {
        Ok(ctx) => ctx,
        Err(error) => return traced(None, Err(error)),
    };
    if trace.is_some() || outer.is_some_and(|(outer, _)| outer.router.records.borrow().is_some()) {
        ctx.router.records.replace(Some(Vec::new()));
    }
    let ended = traced(Some(&ctx), run_unless_repeated(&ctx));
    if let Some((outer, id)) = outer {
        // One step's proof says nothing of the others.
        outer.record(match ctx.delivery() {
            Delivery::Verified => Delivery::Sent,
            delivery => delivery,
        });
        if let Some(records) = outer.router.records.borrow_mut().as_mut() {
            let calls = ctx.router.records.take().into_iter().flatten();
            records.extend(calls.map(|call| CallRecord {
                step_id: Some(id.into()),
                ..call
            }));
        }
    }
    ended
}

fn run_unless_repeated(ctx: &Context) -> Result<Outcome> {
    let run = || {
        let ended = run_with_retries(ctx);
        if !ctx.delivery().may_repeat() {
            freshness::note_action(ctx);
        }
        conclude(ctx, ended)
    };
    match check(ctx.invocation).and_then(|()| idempotency::claim(ctx)) {
        Ok(Claim::Unkeyed) => run(),
        Ok(Claim::First(key)) => key.settle(run(), ctx.delivery()),
        Ok(Claim::Replay(ended)) => ended,
        Err(error) => conclude(ctx, Err(error)),
    }
}

fn run_with_retries(ctx: &Context) -> Result<Outcome> {
    let runner = ctx.invocation.runner();
    let retries = match runner.kind() {
        Kind::Read | Kind::Table | Kind::Action => u32::from(ctx.policy.retries),
        Kind::BaseWait | Kind::Other => 0,
    };
    loop {
        ctx.attempts.set(ctx.attempts.get() + 1);
        match runner.run(ctx) {
            Err(error) if ctx.attempts.get() <= retries && may_retry(ctx, &error) => {
                ctx.pause(ctx.policy.retry_delay_ms)?;
            }
            ended => return ended,
        }
    }
}

fn may_retry(ctx: &Context, error: &Error) -> bool {
    let passing = error.category == Category::Runtime && error.code != Code::Interrupted;
    passing && !error.lasting && ctx.delivery().may_repeat()
}

/// Signs a result or an error with what only the whole command knows.
fn conclude(ctx: &Context, ended: Result<Outcome>) -> Result<Outcome> {
    let command = &ctx.invocation.name;
    let mut error = match ended {
        Ok(mut outcome) => {
            outcome.command.clone_from(command);
            outcome.backend = ctx.served_by();
            return Ok(outcome);
        }
        Err(error) => error,
    };
    if error.backend.is_some() && error.message.starts_with("failed via") {
        error.message = format!("{command} {}", error.message);
    }
    if error.category == Category::Runtime && error.operation.is_none() && !error.anonymous {
        // The original tool marks the AX failures of Hammerspoon itself in this way.
        let of_hammerspoon = error.backend.as_deref() == Some("hammerspoon")
            && command.starts_with("ax.")
            && !matches!(
                error.cause,
                Some(FailureKind::Missing | FailureKind::Timeout)
            );
        let suffix = if of_hammerspoon { ".hammerspoon" } else { "" };
        error.operation = Some(format!("{command}{suffix}"));
    }
    let delivery = ctx.delivery();
    let acts = ctx.invocation.runner().kind() == Kind::Action || !delivery.may_repeat();
    error.delivery = acts.then_some(delivery);
    if delivery == Delivery::Unknown {
        let hint =
            "The action may have happened. Look (`macos-agent snapshot`) before acting again.";
        error.hints.retain(|given| given != hint);
        error.hints.insert(0, hint.into());
    }
    if let Some(pid) = ctx.app_behind.get() {
        error.hints.iter_mut().for_each(|hint| aim_at(pid, hint));
    }
    Err(error.hints(ctx.notes()))
}

/// Without the app, a snapshot that a hint advises would show the one in front.
fn aim_at(pid: i32, hint: &mut String) {
    for command in [
        "`macos-agent snapshot",
        "`macos-agent snapshot -i",
        "`macos-agent ax list",
    ] {
        *hint = hint.replace(&format!("{command}`"), &format!("{command} --pid {pid}`"));
    }
}
