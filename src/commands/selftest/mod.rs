//! `selftest`: tries each capability of each backend on a window of its own.

mod bench;
mod checks;
mod input_checks;
mod machine_checks;
mod recording;
mod scratch;

use super::run::{Kind, Run};
use super::survey::Grant;
use crate::artifact;
use crate::backends::contract::{Apps, Capability, FailureKind, Hello, Op};
use crate::backends::registry::{self, DeviceKind};
use crate::commands::devices::{PHONE_CHECKS, PhoneCheck};
use crate::error::{Category, Error, Result};
use crate::hint::Hint;
use crate::output::{self, Outcome, Report, word};
use crate::read::apps;
use crate::session::Session;
use crate::session::clock::millis;
use crate::session::device::Device;
use bench::Bench;
use checks::{CHECKS, Verdict};
use clap::Args;
use serde::Serialize;
use std::path::PathBuf;
use std::time::Instant;

#[derive(Args)]
pub struct Selftest {
    /// Also save what the tools answered, without your apps, texts or clipboard, for a bug report
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    Pass,
    Fail,
    Skip,
}

#[derive(Serialize)]
struct Row {
    backend: String,
    check: &'static str,
    status: Status,
    elapsed_ms: u64,
    detail: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    hints: Vec<Hint>,
}

impl Row {
    fn new(backend: &str, check: &'static str, elapsed_ms: u64, ended: Result<Verdict>) -> Self {
        let (status, detail, hints) = match ended {
            Ok(Verdict::Passed(detail)) => (Status::Pass, detail, Vec::new()),
            Ok(Verdict::Skipped(detail)) => (Status::Skip, detail, Vec::new()),
            Err(error) => (Status::Fail, error.message, error.hints),
        };
        Self {
            backend: backend.into(),
            check,
            status,
            elapsed_ms,
            detail,
            hints,
        }
    }
}

#[derive(Serialize)]
struct Table {
    passed: usize,
    failed: usize,
    skipped: usize,
    elapsed_ms: u64,
    checks: Vec<Row>,
}

impl Run for Selftest {
    fn kind(&self) -> Kind {
        Kind::Exclusive
    }

    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        let skipped = |name| Row::new(name, "hello", 0, Ok(Verdict::Skipped("dry run".into())));
        Table::new(
            session,
            backends(session)?.into_iter().map(skipped).collect(),
        )
        .outcome()
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let backends = backends(session)?;
        if let (true, [backend]) = (session.is_phone(), &backends[..]) {
            return self.try_phone(session, backend);
        }
        match session.gate.ask::<Apps>(Op::Apps) {
            Ok(now) if now.locked => return Err(apps::locked()),
            Err(error) if error.cause == Some(FailureKind::Sandboxed) => return Err(error),
            Err(error) if error.category == Category::Usage => {
                let hints = vec![
                    "Run it on a Mac or, in a checkout, as `scripts/sim -- macos-agent selftest`."
                        .into(),
                ];
                return Err(Error { hints, ..error });
            }
            // A broken backend gets its row.
            _ => session.gate.take_turn()?,
        }
        let bench = Bench::new(session);
        let mut rows = Vec::new();
        let tried = backends
            .iter()
            .try_for_each(|name| try_backend(&bench, name, &mut rows));
        let (calls, messes) = bench.clear();
        tried.map_err(|error| {
            error.hints(messes.iter().map(|(_, mess)| format!("Also: {mess}.")))
        })?;
        rows.extend(
            messes
                .into_iter()
                .map(|(name, mess)| Row::new(&name, "clean-up", 0, Err(mess))),
        );
        self.conclude(Table::new(session, rows), calls)
    }
}

impl Selftest {
    fn try_phone(&self, session: &Session, backend: &str) -> Result<Outcome> {
        let row = |(id, _, check): PhoneCheck| {
            let start = Instant::now();
            let ended = check(session).map(Verdict::Passed);
            Row::new(backend, id, millis(start.elapsed()), ended)
        };
        let untried = Verdict::Skipped("a phone has no window of ours to tap".into());
        let rows =
            PHONE_CHECKS
                .map(row)
                .into_iter()
                .chain([Row::new(backend, "input", 0, Ok(untried))]);
        session.clock.fail_if_interrupted()?;
        self.conclude(Table::new(session, rows.collect()), Vec::new())
    }

    fn conclude(&self, table: Table, calls: Vec<recording::Call>) -> Result<Outcome> {
        let saved = self.record.as_deref();
        let saved = saved.map(|path| artifact::write_json(path, &recording::of(&table, calls)));
        match saved {
            Some(Err(error)) => output::warn(table.outcome(), error.message),
            _ => table.outcome(),
        }
    }
}

fn backends(session: &Session) -> Result<Vec<&str>> {
    let selection = &session.gate.router.selection;
    if session.is_phone() {
        return Ok(session.gate.router.route(Capability::Ax));
    }
    if selection.device != Device::Real {
        return Err(
            Error::usage("selftest tries the real tools, and a fixture desktop has none").hint(
                "Drop --fixture, AGENTS_MACOS_AGENT_FIXTURE and AGENTS_MACOS_AGENT_TEST_MODE.",
            ),
        );
    }
    let tools = registry::rows_of(DeviceKind::Mac).map(|row| row.name);
    Ok(selection
        .named
        .as_deref()
        .map_or(tools.collect(), |name| vec![name]))
}

/// Fails only if it is interrupted.
fn try_backend(bench: &Bench, backend: &str, rows: &mut Vec<Row>) -> Result<()> {
    bench.turn_to(backend);
    let start = Instant::now();
    let hello = bench.ask::<Hello>(Op::Hello);
    let greeting = greeting(bench.session, backend, &hello);
    rows.push(Row::new(
        backend,
        "hello",
        millis(start.elapsed()),
        greeting,
    ));
    let hello = hello.unwrap_or_default();
    let has_two_ways = registry::traits(backend).has_two_ways;
    for check in CHECKS.iter().filter(|check| {
        hello.capabilities.contains(&check.capability) && (has_two_ways || !check.picks_way)
    }) {
        bench.session.clock.fail_if_interrupted()?;
        let before = bench.time_in_backend_ms();
        let ended = require_grant(backend, &hello, check.capability);
        let ended = ended.and_then(|()| (check.run)(bench));
        if ended.is_err() {
            // Its field may hold what the next check does not expect.
            bench.close_window();
        }
        rows.push(Row::new(
            backend,
            check.name,
            bench.time_in_backend_ms() - before,
            ended,
        ));
    }
    bench.session.clock.fail_if_interrupted()
}

fn greeting(session: &Session, backend: &str, hello: &Result<Hello>) -> Result<Verdict> {
    let may_be_absent =
        registry::traits(backend).optional && session.gate.router.selection.named.is_none();
    let is_absent =
        |error: &Error| error.refused_any(&[FailureKind::Missing, FailureKind::Unavailable]);
    match hello {
        Ok(Hello {
            version: Some(version),
            ..
        }) => Ok(Verdict::Passed(format!("version {version}"))),
        Ok(_) => Ok(Verdict::Passed("installed".into())),
        Err(error) if may_be_absent && is_absent(error) => Ok(Verdict::Skipped(error.to_string())),
        Err(error) => Err(error.clone()),
    }
}

/// Trying without the grant could raise a prompt.
fn require_grant(backend: &str, hello: &Hello, capability: Capability) -> Result<()> {
    let lacking = Grant::needed_for(capability).filter(|grant| grant.held(hello) == Some(false));
    lacking.map_or(Ok(()), |grant| Err(grant.denied(backend)))
}

impl Table {
    fn new(session: &Session, checks: Vec<Row>) -> Self {
        let count = |status| checks.iter().filter(|row| row.status == status).count();
        Self {
            passed: count(Status::Pass),
            failed: count(Status::Fail),
            skipped: count(Status::Skip),
            elapsed_ms: session.clock.elapsed_ms(),
            checks,
        }
    }
}

impl Report for Table {
    fn text(&self) -> String {
        let line = |backend: &str, check: &str, status: &str, ms: &str, detail: &str| {
            let [backend, detail] = [backend, detail].map(output::cell);
            format!("{backend:<14}{check:<14}{status:<7}{ms:>6}  {detail}")
        };
        let mut lines = vec![line("BACKEND", "CHECK", "RESULT", "MS", "DETAIL")];
        let mut hints = Vec::new();
        for row in &self.checks {
            let status = match row.status {
                Status::Fail => "FAIL".into(),
                other => word(&other),
            };
            lines.push(line(
                &row.backend,
                row.check,
                &status,
                &row.elapsed_ms.to_string(),
                &row.detail,
            ));
            for hint in row
                .hints
                .iter()
                .map(|hint| format!("hint: {}", output::cell(hint)))
            {
                if !hints.contains(&hint) {
                    hints.push(hint);
                }
            }
        }
        let Self {
            passed,
            failed,
            skipped,
            elapsed_ms,
            ..
        } = self;
        lines.push(format!(
            "{passed} passed, {failed} failed, {skipped} skipped in {elapsed_ms} ms"
        ));
        output::lines(lines.into_iter().chain(hints))
    }

    fn ok(&self) -> bool {
        self.failed == 0
    }

    fn fails(&self) -> bool {
        !self.ok()
    }
}
