//! `scenario run`: a file of command lines, all checked first and then run in this process.

mod file;
mod junit;
mod ledger;
mod variables;

use super::Parsed;
use crate::artifact;
use crate::cli;
use crate::commands::flags::global::{Global, OwnArguments};
use crate::commands::flags::values;
use crate::commands::run::{Invocation, Kind, Run};
use crate::dispatch;
use crate::dispatch::secrets::{self, Secrets};
use crate::error::{Code, Error, Result};
use crate::output::Format;
use crate::output::{self, Outcome, Pairs, Report};
use crate::session::Session;
use crate::text;
use clap::Args;
use file::Step;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use ledger::{Ledger, Record, Tally};
use serde::Serialize;
use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::sync::OnceLock;

#[derive(Args)]
pub struct RunScenario {
    #[command(flatten)]
    arguments: OwnArguments,

    /// JSON such as {"steps": [{"id": "save", "args": ["press", "cmd+s"]}]}
    #[arg(long)]
    file: PathBuf,
    /// Where steps.jsonl and step-summary.json go [default: a new folder in $AGENT_HOME/out]
    #[arg(long, value_name = "DIR")]
    output_dir: Option<PathBuf>,
    /// In text output, print each step's command line and what it answered
    #[arg(long)]
    transcript: bool,
    /// Set a variable of a file of version 2
    #[arg(long, value_name = "NAME=VALUE")]
    var: Vec<String>,
    /// Write the outcome as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// The file is read once: it may be a pipe, or change meanwhile.
    #[arg(skip)]
    content: OnceLock<Result<file::Scenario>>,
}

#[derive(Serialize)]
struct Ran {
    #[serde(flatten)]
    tally: Tally,
    steps: Vec<Shown>,
    #[serde(skip)]
    transcript: bool,
}

/// A step in the result. Unlike the ledger, it holds what the step printed, unmasked.
#[derive(Serialize)]
struct Shown {
    #[serde(flatten)]
    record: Record,
    #[serde(skip_serializing_if = "String::is_empty")]
    stdout: String,
    #[serde(skip)]
    args: Vec<String>,
}

impl Run for RunScenario {
    fn kind(&self) -> Kind {
        Kind::Exclusive
    }

    fn steps(&self, session: &Session) -> Result<Vec<Invocation>> {
        let outer = self.arguments.global()?;
        let prepare = |step: &Step| {
            prepare(session, &outer, step).map_err(|error| {
                let (file, id, place) = (self.file.display(), &step.id, &step.place);
                let message = format!("{file}: {place} (step `{id}`): {error}");
                Error::usage(message)
                    .operation(session.gate.command())
                    .hints(error.hints)
                    .hint("No step has run.")
            })
        };
        self.content(session)?.steps.iter().map(prepare).collect()
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let (file::Scenario { steps, warnings }, commands) =
            (self.content(session)?, self.steps(session)?);
        session.state.desktop.fixture()?;
        if commands.iter().any(Invocation::reads_stdin) {
            values::stdin_text(session)?;
        }
        let (folder, secrets) = (self.output_dir.as_deref(), Secrets::of(&commands));
        let mut ledger = Ledger::start(folder, &self.file, steps.len(), secrets)?;
        let progress = progress(steps.len());
        let (mut shown, mut withheld) = (Vec::new(), false);
        let (mut cases, mut failure) = (Vec::new(), None::<Error>);
        for (step, command) in steps.iter().zip(&commands) {
            let mut case = junit::Case {
                id: step.id.clone(),
                elapsed_ms: 0,
                is_skipped: true,
                failure: None,
            };
            if failure.is_some() && !step.is_teardown {
                cases.push(case);
                continue;
            }
            progress.set_message(text::escape(&step.id));
            let start_ms = session.clock.elapsed_ms();
            let ended = run_step(session, &step.id, command, withheld);
            let record = Record::new(
                &step.id,
                command,
                &ended,
                session.clock.elapsed_ms() - start_ms,
            );
            let args = secrets::masked(command.args.get(1..).unwrap_or_default());
            let cause = ended
                .as_ref()
                .err()
                .map(|error| ledger.secrets.redact(&error.message));
            (case.elapsed_ms, case.is_skipped) =
                (session.clock.elapsed_ms() - start_ms, record.skipped);
            let stdout = match ledger.add(&record, &args, ended) {
                Ok(outcome) => outcome
                    .map(|outcome| outcome.render(command.global.format))
                    .unwrap_or_default()
                    .trim()
                    .to_owned(),
                Err(error) => {
                    let cause = case
                        .failure
                        .insert(cause.unwrap_or_else(|| error.message.clone()));
                    failure = Some(match failure {
                        Some(first) => first.hint(format!(
                            "The teardown step `{}` failed too: {cause}",
                            step.id
                        )),
                        None => error.hints(save_snapshot(session, command, &ledger)),
                    });
                    format!("error: {cause}")
                }
            };
            cases.push(case);
            shown.push(Shown {
                record,
                args: secrets::masked_beside(command, &stdout),
                stdout,
            });
            withheld |= session.settings.dry_run && command.runner().kind() == Kind::Action;
            progress.inc(1);
        }
        progress.finish_and_clear();
        let xml = junit::xml(&self.file.display().to_string(), &cases);
        let reported = self
            .junit
            .iter()
            .try_for_each(|path| artifact::write(path, |file| file.write_all(xml.as_bytes())));
        if let Some(error) = failure {
            if self.transcript && self.arguments.global()?.format == Format::Text {
                // An error goes to stderr alone, and a closed stdout must not hide it.
                let _ = writeln!(
                    std::io::stdout(),
                    "{}",
                    output::lines(shown.iter().map(Shown::text))
                );
            }
            return Err(error
                .hints(reported.err().map(|error| error.message))
                .hints(warnings.iter().cloned()));
        }
        let ran = Ran {
            tally: ledger.finish()?,
            steps: shown,
            transcript: self.transcript,
        };
        reported.map_err(|error| error.hint("Every step has run and passed."))?;
        warnings.iter().cloned().fold(ran.outcome(), output::warn)
    }
}

impl RunScenario {
    fn content(&self, session: &Session) -> Result<&file::Scenario> {
        let content = self
            .content
            .get_or_init(|| file::read(&self.file, &variables::assignments(&self.var)?));
        let signed = |error: &Error| error.clone().operation(session.gate.command());
        content.as_ref().map_err(signed)
    }
}

/// Parses and checks a step, and hands the outer flags down to it.
fn prepare(session: &Session, outer: &Global, step: &Step) -> Result<Invocation> {
    let words = step.args.iter().map(OsString::from);
    let args = std::iter::once("macos-agent".into()).chain(words).collect();
    let mut command = match cli::parse(args).map_err(|rejected| rejected.error)? {
        Parsed::Invocation(command) => *command,
        Parsed::Help(_) => return Err(Error::usage("it asks for help and runs no command")),
    };
    if command.runner().kind() == Kind::Exclusive {
        let name = command.name.replace('.', " ");
        return Err(Error::usage(format!("`{name}` cannot be a step")));
    }
    let inner = &mut command.global;
    inner.dry_run |= outer.dry_run;
    inner.policy.extend(outer.policy.iter().cloned());
    inner.fixture = inner.fixture.take().or_else(|| outer.fixture.clone());
    inner.backend = inner.backend.take().or_else(|| outer.backend.clone());
    let device = &session.gate.router.selection.device;
    let named = outer.device.as_ref().map(|_| device.name());
    inner.device = inner.device.take().or(named);
    if inner.selection(&session.process.cancel)?.device != *device {
        return Err(
            Error::usage("it names another desktop than the scenario's").hint(
                "All steps share one desktop: give --fixture or --device to `scenario run` itself.",
            ),
        );
    }
    dispatch::check(&command)?;
    Ok(command)
}

/// `None` if the step was skipped: once a dry run has withheld an action, it is no use to wait for
/// its effects, and no failure that they are missing.
fn run_step(
    session: &Session,
    id: &str,
    command: &Invocation,
    withheld: bool,
) -> Result<Option<Outcome>> {
    session.clock.fail_if_interrupted()?;
    if withheld && matches!(command.runner().kind(), Kind::Wait | Kind::BaseWait) {
        return Ok(None);
    }
    let is_missing = |code| matches!(code, Code::NotFound | Code::StaleRef | Code::Ambiguous);
    match dispatch::dispatch_step(session, id, command) {
        Err(error) if withheld && is_missing(error.code) => Ok(None),
        ended => ended.map(Some),
    }
}

/// Saves what the failed step's app shows, and says where.
fn save_snapshot(session: &Session, failed: &Invocation, ledger: &Ledger) -> Option<String> {
    let app = failed
        .matches
        .try_get_one::<String>("app")
        .ok()
        .flatten()
        .map(|app| format!("--app={app}"));
    let args = ["macos-agent".into(), "snapshot".into()]
        .into_iter()
        .chain(app)
        .map(OsString::from);
    let Ok(Parsed::Invocation(mut look)) = cli::parse(args.collect()) else {
        return None;
    };
    look.global = Global {
        idempotency_key: None,
        trace: false,
        trace_dir: None,
        format: Format::Text,
        ..failed.global.clone()
    };
    let shown = dispatch::dispatch(&session.process, &look)
        .ok()?
        .render(Format::Text);
    let path = ledger.summary.with_file_name("last-snapshot.txt");
    artifact::write(&path, |file| {
        writeln!(file, "{}", ledger.secrets.redact(&shown))
    })
    .ok()?;
    Some(format!("{} has what the app showed.", path.display()))
}

/// It draws only if stderr is a terminal, and leaves nothing there.
fn progress(steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{pos}/{len} {wide_msg}");
    ProgressBar::new(steps as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_finish(ProgressFinish::AndClear)
}

impl Report for Ran {
    fn text(&self) -> String {
        let last = Pairs::new("scenario.run")
            .add("file", &self.tally.file)
            .add("total_steps", self.tally.total_steps)
            .add("passed_steps", self.tally.passed_steps)
            .add("failed_steps", self.tally.failed_steps)
            .end();
        let steps = self.steps.iter().filter(|_| self.transcript);
        output::lines(steps.map(Shown::text).chain([last]))
    }
}

impl Shown {
    fn text(&self) -> String {
        let is_plain = |c: char| c.is_alphanumeric() || "-_.,:/@+=".contains(c);
        let word = |arg: &String| match !arg.is_empty() && arg.chars().all(is_plain) {
            true => arg.clone(),
            false => text::quote(arg),
        };
        let words: Vec<_> = self.args.iter().map(word).collect();
        let answer = match self.record.skipped {
            true => "skipped in a dry run",
            false => &self.stdout,
        };
        format!("$ macos-agent {}\n{answer}\n", words.join(" "))
    }
}
