//! The one dispatch, shared by the command line, scenario steps and MCP calls.

use crate::backends::contract::FailureKind;
use crate::backends::process::Cancel;
use crate::cli::Invocation;
use crate::context::Context;
use crate::error::{Category, Code, Delivery, Error, Result};
use crate::output::{Format, Outcome};
use crate::refs;
use crate::routing::selection::{Desktop, Site};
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

    fn run(&self, ctx: &Context) -> Result<Outcome>;
}

/// What the commands of one process share.
#[derive(Clone)]
pub struct Host {
    pub cancel: Cancel,
    /// Whether a command may read stdin, which an MCP server needs for itself.
    pub has_stdin: bool,
    sites: Arc<Mutex<HashMap<Desktop, Arc<Site>>>>,
    counter: Arc<AtomicU64>,
}

impl Host {
    pub fn new(has_stdin: bool) -> Self {
        Self {
            cancel: Cancel::default(),
            has_stdin,
            sites: Arc::default(),
            counter: Arc::default(),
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
    let ctx = Context::new(host, invocation)?;
    let ended = check(invocation).and_then(|()| run_with_retries(&ctx));
    if !ctx.delivery().may_repeat() {
        refs::note_action(&ctx);
    }
    conclude(&ctx, ended)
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
        error.hints.insert(0, hint.into());
    }
    Err(error.hints(ctx.notes()))
}
