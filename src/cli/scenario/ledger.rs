//! What a scenario leaves on disk: `steps.jsonl`, written as it goes, and `step-summary.json`.

use crate::artifact;
use crate::backends::system::storage;
use crate::commands::run::Invocation;
use crate::dispatch::secrets::Secrets;
use crate::environment;
use crate::error::{Error, Result};
use crate::output::{self, Format, Outcome, SCHEMA_VERSION};
use serde::Serialize;
use serde_json::Value;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// How one step ended.
#[derive(Serialize)]
pub struct Record {
    step_id: String,
    ok: bool,
    exit_code: u8,
    elapsed_ms: u64,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub skipped: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    operation: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ax_path: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fallback_used: Option<bool>,
}

impl Record {
    pub fn new(
        id: &str,
        command: &Invocation,
        ended: &Result<Option<Outcome>>,
        elapsed_ms: u64,
    ) -> Self {
        // The original tool knows these three only of a step that printed JSON.
        let printed = ended.as_ref().ok().and_then(Option::as_ref);
        let printed = printed.filter(|_| command.global.format == Format::Json);
        let fallback = printed.and_then(|outcome| outcome.fallback);
        Self {
            step_id: id.into(),
            ok: ended.is_ok(),
            exit_code: ended.as_ref().map_or_else(Error::exit_code, |_| 0),
            elapsed_ms,
            skipped: matches!(ended, Ok(None)),
            operation: printed.map(|outcome| outcome.command.clone()),
            ax_path: fallback.map(|way| if way.used { way.name } else { "ax-native" }),
            fallback_used: fallback.map(|way| way.used),
        }
    }
}

#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    record: &'a Record,
    args: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a Error>,
}

#[derive(Serialize)]
pub struct Tally {
    pub file: String,
    pub total_steps: usize,
    pub passed_steps: usize,
    pub failed_steps: usize,
    step_ledger_path: String,
    step_summary_path: String,
}

#[derive(Serialize)]
struct Summary<'a> {
    schema_version: u32,
    /// Still `running` if the process was killed.
    status: &'a str,
    #[serde(flatten)]
    tally: &'a Tally,
    failing_step_id: Option<&'a str>,
    last_successful_step_id: Option<&'a str>,
}

pub struct Ledger {
    lines: File,
    pub summary: PathBuf,
    pub secrets: Secrets,
    tally: Tally,
    last_good: Option<String>,
}

impl Ledger {
    pub fn start(
        folder: Option<&Path>,
        scenario: &Path,
        total_steps: usize,
        secrets: Secrets,
    ) -> Result<Self> {
        let fresh = || environment::fresh_path(&environment::out_dir(), "macos-agent-scenario", "");
        let folder = folder.map_or_else(fresh, PathBuf::from);
        let (path, summary) = (folder.join("steps.jsonl"), folder.join("step-summary.json"));
        let created = storage::write_atomically(&path, |_| Ok(()));
        let lines = created.and_then(|()| File::options().append(true).open(&path));
        let ledger = Self {
            lines: lines.map_err(|error| unwritable(&path, &error))?,
            tally: Tally {
                file: scenario.display().to_string(),
                total_steps,
                passed_steps: 0,
                failed_steps: 0,
                step_ledger_path: path.display().to_string(),
                step_summary_path: summary.display().to_string(),
            },
            summary,
            secrets,
            last_good: None,
        };
        ledger.summarise("running", None)?;
        Ok(ledger)
    }

    /// Writes a step down. An error ends the scenario, and says where it stands.
    pub fn add(
        &mut self,
        record: &Record,
        args: &[String],
        ended: Result<Option<Outcome>>,
    ) -> Result<Option<Outcome>> {
        let ended = ended.map_err(|error| self.secrets.redact_error(&error));
        let outcome = ended.as_ref().ok().and_then(Option::as_ref);
        let mut result = outcome.map(Outcome::result);
        result.iter_mut().for_each(|r| self.secrets.redact_json(r));
        let line = output::json_line(&Line {
            record,
            args,
            result,
            error: ended.as_ref().err(),
        });
        let written = self.lines.write_all(format!("{line}\n").as_bytes());
        let id = &record.step_id;
        let outcome = ended.map_err(|error| self.fail(id, error))?;
        self.tally.passed_steps += 1;
        self.last_good = Some(id.clone());
        written.map_err(|error| {
            let error = unwritable(self.tally.step_ledger_path.as_ref(), &error);
            error.hint(format!("The scenario stopped after step `{id}`."))
        })?;
        Ok(outcome)
    }

    fn fail(&mut self, id: &str, error: Error) -> Error {
        self.tally.failed_steps += 1;
        // The summary names the first failure, not one of the teardown after it.
        let unsummarised = (self.tally.failed_steps == 1)
            .then(|| self.summarise("failed", Some(id)).err())
            .flatten();
        let tally = &self.tally;
        let last_good = self.last_good.as_ref().map(|id| format!("`{id}`"));
        let message = format!(
            "scenario failed at step `{id}` ({} of {}): {error}; last good step: {}; see {} and {}",
            tally.passed_steps + 1,
            tally.total_steps,
            last_good.as_deref().unwrap_or("none"),
            tally.step_ledger_path,
            tally.step_summary_path,
        );
        Error::new(error.code, message)
            .hints(error.hints)
            .hints(unsummarised.map(|error| error.message))
    }

    pub fn finish(self) -> Result<Tally> {
        let summarised = self.summarise("passed", None);
        summarised.map_err(|error| error.hint("Every step has run and passed."))?;
        Ok(self.tally)
    }

    fn summarise(&self, status: &str, failing_step_id: Option<&str>) -> Result<()> {
        let summary = Summary {
            schema_version: SCHEMA_VERSION,
            status,
            tally: &self.tally,
            failing_step_id,
            last_successful_step_id: self.last_good.as_deref(),
        };
        artifact::write_json(&self.summary, &summary)
    }
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    Error::failed(format!("cannot write {}: {error}", path.display()))
        .hint("Give --output-dir a writable folder with free space.")
}
