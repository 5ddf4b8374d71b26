//! The one dispatch, shared by the command line, scenario steps and MCP calls.

pub mod idempotency;
pub mod log;
mod policy_file;
pub mod seal;
pub mod secrets;
mod test_mode;
pub mod trace;

use crate::backends::contract::{Detail, FailureKind};
use crate::backends::phone;
use crate::backends::registry;
use crate::commands::run::{Invocation, Kind};
use crate::environment;
use crate::error::{Category, Delivery, Error, Result};
use crate::hint::{Advice, Hint};
use crate::output::{Format, Outcome};
use crate::read::{freshness, last_field};
use crate::session::gate::SHORTEST_CALL;
use crate::session::process::Process;
use crate::session::router::CallRecord;
use crate::session::{RetrySettings, Session, Setup};
use crate::text;
use idempotency::Claim;
use std::time::Duration;

const DEFAULT_TIMEOUT_MS: u64 = 4000;
/// A dump takes 10 s to give up on a screen that moves, and a call may make two.
const PHONE_TIMEOUT_MS: u64 = 30_000;
/// How the names begin of the commands for which a phone has nothing to work on.
#[rustfmt::skip]
const MAC_ONLY: [&str; 12] = [
    "menu", "window.", "displays.", "dialog.file", "notifications", "clipboard.", "input-source.", "ax.watch.",
    "hover", "drag", "right-click", "select-text",
];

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
    dispatch_within(&outer.process, step, Some((outer, id)))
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
    let session = match setup(process, invocation) {
        Ok(setup) => Session::new(process, setup),
        Err(error) => return traced(None, Err(error)),
    };
    match policy_file::load(&invocation.global.policy) {
        Ok(Some(policy)) => drop(session.gate.policy.set(policy)),
        Ok(None) => {}
        Err(error) => return traced(None, Err(error)),
    }
    if trace.is_some()
        || outer.is_some_and(|(outer, _)| outer.gate.router.records.borrow().is_some())
    {
        session.gate.router.records.replace(Some(Vec::new()));
    }
    let ended = traced(Some(&session), run_unless_repeated(&session, invocation));
    if let Some((outer, id)) = outer {
        outer.gate.record(session.gate.delivery().unproven());
        if let Some(records) = outer.gate.router.records.borrow_mut().as_mut() {
            let calls = session.gate.router.records.take().into_iter().flatten();
            records.extend(calls.map(|call| CallRecord {
                step_id: Some(id.into()),
                ..call
            }));
        }
    }
    ended
}

fn run_unless_repeated(session: &Session, invocation: &Invocation) -> Result<Outcome> {
    let run = || {
        let ended = log::around(session, invocation, || {
            run_with_retries(session, invocation)
        });
        if !session.gate.delivery().may_repeat() {
            freshness::note_action(session);
            if invocation.runner().kind() == Kind::Action {
                last_field::remember(session);
            }
        }
        conclude(session, invocation, ended)
    };
    match check(invocation).and_then(|()| idempotency::claim(session, invocation)) {
        Ok(Claim::Unkeyed) => run(),
        Ok(Claim::First(key)) => key.settle(run(), session.gate.delivery()),
        Ok(Claim::Replay(ended)) => *ended,
        Err(error) => conclude(session, invocation, Err(error)),
    }
}

fn run_with_retries(session: &Session, invocation: &Invocation) -> Result<Outcome> {
    let (runner, settings) = (invocation.runner(), session.settings);
    if settings.dry_run && runner.kind() == Kind::Action {
        return runner.dry_run(session);
    }
    let retries = match runner.kind() {
        Kind::Read | Kind::Table | Kind::Action => u32::from(settings.retries),
        Kind::Wait | Kind::BaseWait | Kind::Exclusive | Kind::Other => 0,
    };
    loop {
        session.attempts.set(session.attempts.get() + 1);
        let ended = match settings.dry_run {
            true => runner.dry_run(session),
            false => test_mode::run(session, invocation),
        };
        let may_repeat = session.attempts.get() <= retries && session.gate.delivery().may_repeat();
        match ended {
            Err(error) if may_repeat && error.may_retry() => {
                session.pause(settings.retry_delay_ms)?
            }
            ended => return ended,
        }
    }
}

fn setup(process: &Process, invocation: &Invocation) -> Result<Setup> {
    let (global, kind) = (&invocation.global, invocation.runner().kind());
    let selection = global.selection(&process.cancel)?;
    let is_phone = selection.device.kind().is_phone();
    if is_phone
        && MAC_ONLY
            .iter()
            .any(|start| invocation.name.starts_with(start))
    {
        let name = invocation.name.replace('.', " ");
        return Err(
            Error::usage(format!("`{name}` works on a Mac, and not on a phone"))
                .hint(phone::INSTEAD),
        );
    }
    let usual_ms = if is_phone {
        PHONE_TIMEOUT_MS
    } else {
        DEFAULT_TIMEOUT_MS
    };
    let timeout_ms = global
        .timeout_ms
        .map_or_else(|| default_timeout_ms(usual_ms), Ok)?;
    let call_timeout = Duration::from_millis(timeout_ms.max(1));
    Ok(Setup {
        command: invocation.name.clone(),
        is_urgent: kind == Kind::Action,
        selection,
        settings: RetrySettings {
            dry_run: global.dry_run,
            retries: global.retries,
            retry_delay_ms: global.retry_delay_ms,
            timeout_ms,
        },
        call_timeout: match kind {
            Kind::BaseWait if is_phone => call_timeout.max(Duration::from_millis(usual_ms)),
            Kind::BaseWait => call_timeout.max(SHORTEST_CALL),
            _ => call_timeout,
        },
    })
}

fn default_timeout_ms(usual_ms: u64) -> Result<u64> {
    let Some(value) = environment::variable("TIMEOUT_MS") else {
        return Ok(usual_ms);
    };
    value.parse().map_err(|_| {
        Error::usage("AGENTS_MACOS_AGENT_TIMEOUT_MS must be a whole number of milliseconds")
    })
}

/// Signs a result or an error with what only the whole command knows.
fn conclude(session: &Session, invocation: &Invocation, ended: Result<Outcome>) -> Result<Outcome> {
    let command = &invocation.name;
    let mut error = match ended {
        Ok(mut outcome) => {
            outcome.command.clone_from(command);
            outcome.backend = session.gate.served_by();
            return Ok(outcome);
        }
        Err(error) => error,
    };
    if error
        .detail
        .take_if(|detail| *detail == Detail::ToolFailed)
        .is_some()
    {
        error.message = format!("{command} {}", error.message);
    }
    if error.operation.is_none()
        && error
            .is_signed
            .unwrap_or(error.category == Category::Runtime)
    {
        let signs = |backend: &&String| {
            registry::traits(backend).signs_ax_failures
                && command.starts_with("ax.")
                && !matches!(
                    error.cause,
                    Some(FailureKind::Missing | FailureKind::Timeout)
                )
        };
        let signer = error.backend.as_ref().filter(signs);
        let suffix = signer.map(|name| format!(".{name}")).unwrap_or_default();
        error.operation = Some(format!("{command}{suffix}"));
    }
    let delivery = session.gate.delivery().unproven();
    let acts = invocation.runner().kind() == Kind::Action || !delivery.may_repeat();
    error.delivery = acts.then_some(delivery);
    if delivery == Delivery::Unknown {
        let hint = Hint::with(
            "The action may have happened. Look ({}) before acting again.",
            &[Advice::Snapshot],
        );
        error.hints.retain(|given| *given != hint);
        error.hints.insert(0, hint);
    }
    if let Some(pid) = session.gate.app_behind.get() {
        error.hints.iter_mut().for_each(|hint| hint.aim_at(pid));
    }
    // Without the flag, a command in a hint would go to the Mac.
    if let Some(device) = &invocation.global.device {
        let flag = format!("--device {}", text::shell_word(device));
        error.hints.iter_mut().for_each(|hint| hint.add_flag(&flag));
    }
    Err(error.hints(session.notes.all()))
}
