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
use crate::session::Session;
use crate::session::device::{DesktopState, Device};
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
    fn steps(&self, _: &Session) -> Result<Vec<Invocation>> {
        Ok(Vec::new())
    }

    fn run(&self, session: &Session) -> Result<Outcome>;
}

/// What the commands of one process share.
#[derive(Clone)]
pub struct Process {
    pub cancel: Cancel,
    /// Whether a command may read stdin, which an MCP server needs for itself.
    pub has_stdin: bool,
    /// Whether whatever would change the desktop is refused.
    pub read_only: bool,
    desktops: Arc<Mutex<HashMap<Device, Arc<DesktopState>>>>,
    counter: Arc<AtomicU64>,
}

impl Process {
    pub fn new(has_stdin: bool) -> Self {
        Self {
            cancel: Cancel::default(),
            has_stdin,
            read_only: false,
            desktops: Arc::default(),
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

    pub fn desktop(&self, device: &Device) -> Arc<DesktopState> {
        let mut desktops = self.desktops.lock().unwrap_or_else(PoisonError::into_inner);
        let desktop = desktops.entry(device.clone());
        desktop
            .or_insert_with(|| Arc::new(DesktopState::new(device.clone())))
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

pub fn dispatch(process: &Process, invocation: &Invocation) -> Result<Outcome> {
    dispatch_within(process, invocation, None)
}

/// Dispatches a step. What it sends, and the calls that it makes, count for the outer command too.
pub fn dispatch_step(outer: &Session, id: &str, step: &Invocation) -> Result<Outcome> {
    dispatch_within(outer.process, step, Some((outer, id)))
}

fn dispatch_within(
    process: &Process,
    invocation: &Invocation,
    outer: Option<(&Session, &str)>,
) -> Result<Outcome> {
    let trace = trace::Folder::of(&invocation.global)?;
    let traced = |session: Option<&Session>, ended| match &trace {
        Some(trace) => trace.record(invocation, session, ended),
        None => ended,
    };
    let session = match Session::new(process, invocation) {
        Ok(session) => session,
        Err(error) => return traced(None, Err(error)),
    };
    if trace.is_some() || outer.is_some_and(|(outer, _)| outer.router.records.borrow().is_some()) {
        session.router.records.replace(Some(Vec::new()));
    }
    let ended = traced(Some(&session), run_unless_repeated(&session));
    if let Some((outer, id)) = outer {
        // One step's proof says nothing of the others.
        outer.record(match session.delivery() {
            Delivery::Verified => Delivery::Sent,
            delivery => delivery,
        });
        if let Some(records) = outer.router.records.borrow_mut().as_mut() {
            let calls = session.router.records.take().into_iter().flatten();
            records.extend(calls.map(|call| CallRecord {
                step_id: Some(id.into()),
                ..call
            }));
        }
    }
    ended
}

fn run_unless_repeated(session: &Session) -> Result<Outcome> {
    let run = || {
        let ended = run_with_retries(session);
        if !session.delivery().may_repeat() {
            freshness::note_action(session);
        }
        conclude(session, ended)
    };
    match check(session.invocation).and_then(|()| idempotency::claim(session)) {
        Ok(Claim::Unkeyed) => run(),
        Ok(Claim::First(key)) => key.settle(run(), session.delivery()),
        Ok(Claim::Replay(ended)) => ended,
        Err(error) => conclude(session, Err(error)),
    }
}

fn run_with_retries(session: &Session) -> Result<Outcome> {
    let runner = session.invocation.runner();
    let retries = match runner.kind() {
        Kind::Read | Kind::Table | Kind::Action => u32::from(session.policy.retries),
        Kind::BaseWait | Kind::Other => 0,
    };
    loop {
        session.attempts.set(session.attempts.get() + 1);
        match runner.run(session) {
            Err(error) if session.attempts.get() <= retries && may_retry(session, &error) => {
                session.pause(session.policy.retry_delay_ms)?;
            }
            ended => return ended,
        }
    }
}

fn may_retry(session: &Session, error: &Error) -> bool {
    let passing = error.category == Category::Runtime && error.code != Code::Interrupted;
    passing && !error.lasting && session.delivery().may_repeat()
}

/// Signs a result or an error with what only the whole command knows.
fn conclude(session: &Session, ended: Result<Outcome>) -> Result<Outcome> {
    let command = &session.invocation.name;
    let mut error = match ended {
        Ok(mut outcome) => {
            outcome.command.clone_from(command);
            outcome.backend = session.served_by();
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
    let delivery = session.delivery();
    let acts = session.invocation.runner().kind() == Kind::Action || !delivery.may_repeat();
    error.delivery = acts.then_some(delivery);
    if delivery == Delivery::Unknown {
        let hint =
            "The action may have happened. Look (`macos-agent snapshot`) before acting again.";
        error.hints.retain(|given| given != hint);
        error.hints.insert(0, hint.into());
    }
    if let Some(pid) = session.app_behind.get() {
        error.hints.iter_mut().for_each(|hint| aim_at(pid, hint));
    }
    Err(error.hints(session.notes()))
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
