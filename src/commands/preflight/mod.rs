//! `preflight`: whether this Mac or a phone is ready, and how to mend what is not. It raises no prompt.

mod checks;
mod permissions;
mod probes;

use super::run::{Kind, Run};
use super::survey::Survey;
use crate::backends::contract::{Apps, Capability, Op};
use crate::commands::devices::PHONE_CHECKS;
use crate::error::{Category, Error, Result};
use crate::hint::{self, Advice, Hint};
use crate::output::{self, Outcome, Report, cell, word};
use crate::session::Session;
use clap::Args;
use permissions::Permissions;
use serde::Serialize;

/// A Mac that cannot serve one of these is not ready.
const ESSENTIAL: [Capability; 3] = [Capability::Ax, Capability::Pointer, Capability::Keys];

#[derive(Args)]
pub struct Preflight {
    /// Count a warning as not ready
    #[arg(long)]
    strict: bool,
    /// Also rehearse activation, a hotkey and a screenshot, changing nothing
    #[arg(long)]
    include_probes: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    Ok,
    Warn,
    Fail,
}

#[derive(Serialize)]
struct Check {
    id: &'static str,
    label: &'static str,
    status: Status,
    /// Whether a route in use needs it.
    blocking: bool,
    message: String,
    hint: Option<String>,
}

impl Check {
    /// From what is well, or what is wrong. Only what blocks can fail.
    fn new(id: &'static str, label: &'static str, blocking: bool, found: Result<String>) -> Self {
        let (status, message, hints) = match found {
            Ok(message) => (Status::Ok, message, Vec::new()),
            Err(error) if blocking => (Status::Fail, error.message, error.hints),
            Err(error) => (Status::Warn, error.message, error.hints),
        };
        // The usual hint of a failure is to run this very command.
        let useful = |hint: &Hint| !hint.advises(Advice::Preflight);
        let hints: Vec<Hint> = hints.into_iter().filter(useful).collect();
        Self {
            id,
            label,
            status,
            blocking,
            message,
            hint: (!hints.is_empty()).then(|| hint::join(&hints)),
        }
    }

    fn excuse(&mut self) {
        if self.status != Status::Ok {
            (self.status, self.hint) = (Status::Warn, None);
            self.message = "unknown: it cannot be checked from inside the sandbox".into();
        }
    }

    /// Nothing could be found out, which is no failure.
    fn unknown(id: &'static str, label: &'static str, blocking: bool, why: Error) -> Self {
        let message = format!("unknown: {why}");
        Self {
            blocking,
            ..Self::new(id, label, false, Err(Error { message, ..why }))
        }
    }
}

#[derive(Serialize)]
struct Summary {
    blocking_failures: usize,
    warnings: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Verdict {
    Ready,
    NotReady,
}

#[derive(Serialize)]
struct Findings {
    strict: bool,
    status: Verdict,
    summary: Summary,
    checks: Vec<Check>,
    permissions: Permissions,
}

impl Preflight {
    fn of_mac(&self, session: &Session) -> Result<(Vec<Check>, Permissions)> {
        let survey = Survey::new(session)?;
        let machine = match session.gate.ask::<Apps>(Op::Apps) {
            Err(error) if error.category == Category::Usage => return Err(error),
            machine => machine,
        };
        let (mut permissions, grants) = Permissions::find(session, &survey);
        let mut checks = Vec::from_iter(checks::sandbox(&machine));
        checks.extend([checks::osascript(&survey), checks::cliclick(&survey)]);
        checks.extend(grants);
        if self.include_probes {
            checks.extend(probes::run(session, &survey, &machine));
        }
        checks.push(checks::capabilities(session, &survey));
        checks.extend(checks::hammerspoon(session, &survey));
        checks.extend(checks::machine(&machine));
        checks.push(checks::recognition(&survey));
        checks.extend(checks::named_backend(session, &survey));
        if machine.as_ref().is_err_and(checks::is_sandbox) {
            // Seen from there, everything looks broken, and no other fix would help.
            checks[1..].iter_mut().for_each(Check::excuse);
            permissions = Permissions::unknown(checks[0].hint.clone());
        }
        Ok((checks, permissions))
    }
}

/// A phone needs none of the Mac's grants. The first thing that is wrong has the fix.
fn of_phone(session: &Session) -> (Vec<Check>, Permissions) {
    let mut checks: Vec<Check> = Vec::new();
    for (id, label, check) in PHONE_CHECKS {
        if checks
            .first()
            .is_none_or(|first| first.status == Status::Ok)
        {
            checks.push(Check::new(id, label, id != "capture", check(session)));
        }
    }
    (checks, Permissions::unknown(None))
}

impl Run for Preflight {
    fn kind(&self) -> Kind {
        Kind::Other
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let (checks, permissions) = if session.is_phone() {
            of_phone(session)
        } else {
            self.of_mac(session)?
        };
        // An interruption must not pass for a finding.
        session.clock.fail_if_interrupted()?;

        let count = |status| checks.iter().filter(|check| check.status == status).count();
        let (blocking_failures, warnings) = (count(Status::Fail), count(Status::Warn));
        Findings {
            strict: self.strict,
            status: match blocking_failures == 0 && (warnings == 0 || !self.strict) {
                true => Verdict::Ready,
                false => Verdict::NotReady,
            },
            summary: Summary {
                blocking_failures,
                warnings,
            },
            checks,
            permissions,
        }
        .outcome()
    }
}

impl Report for Findings {
    fn text(&self) -> String {
        let verdict = if self.ok() { "ready" } else { "not ready" };
        let Summary {
            blocking_failures,
            warnings,
        } = self.summary;
        let head = [
            format!("preflight: {verdict} (strict={})", self.strict),
            format!("blocking_failures: {blocking_failures}, warnings: {warnings}"),
        ];
        let rows = self.checks.iter().flat_map(|check| {
            let (status, message) = (word(&check.status), cell(&check.message));
            let row = format!("- [{status}] {}: {message}", check.label);
            let hint = check.hint.as_ref().map(|h| format!("  hint: {}", cell(h)));
            [row].into_iter().chain(hint)
        });
        output::lines(head.into_iter().chain(rows))
    }

    fn ok(&self) -> bool {
        self.status == Verdict::Ready
    }
}
