//! `--trace`: one file for each command, with its backend calls and how it ended.

use super::Kind;
use super::secrets::{self, Secrets};
use crate::artifact;
use crate::backends::system::storage;
use crate::cli::{Global, Invocation, Rejected};
use crate::environment;
use crate::error::{Delivery, Error, Result};
use crate::output::{self, ErrorFormat, Outcome, SCHEMA_VERSION};
use crate::session::router::CallRecord;
use crate::session::{RetrySettings, Session};
use serde::Serialize;
use std::ffi::OsString;
use std::path::PathBuf;

#[derive(Default, Serialize)]
struct Trace {
    schema_version: u32,
    ok: bool,
    elapsed_ms: u64,
    command: String,
    args: Vec<String>,
    error: Option<Error>,
    policy: Option<RetrySettings>,
    attempts_used: u32,
    delivery: Delivery,
    replayed: bool,
    calls: Vec<CallRecord>,
}

/// A folder that has been found writable.
pub struct Folder(PathBuf);

impl Folder {
    /// `None` unless the flags ask for a trace.
    pub fn of(global: &Global) -> Result<Option<Self>> {
        let path = global.trace_dir.clone();
        let path = path.or_else(|| global.trace.then(default_path));
        path.map(Self::open).transpose()
    }

    fn open(path: PathBuf) -> Result<Self> {
        let probe = storage::create_private_dir(&path).and_then(|()| tempfile::tempfile_in(&path));
        probe.map_err(|error| {
            let path = path.display();
            Error::failed(format!("the trace folder {path} is not writable: {error}"))
                .operation("trace.write")
                .hint("Give --trace-dir a writable directory.")
        })?;
        Ok(Self(path))
    }

    /// Traces a command. It has no context if its choice of desktop or backend was refused.
    pub fn record(
        &self,
        invocation: &Invocation,
        session: Option<&Session>,
        ended: Result<Outcome>,
    ) -> Result<Outcome> {
        let redacted = |error| Secrets::of([invocation]).redact_error(error);
        let mut trace = Trace {
            schema_version: SCHEMA_VERSION,
            ok: ended.is_ok(),
            command: invocation.name.clone(),
            args: secrets::masked(&invocation.args),
            error: ended.as_ref().err().map(redacted),
            replayed: ended.as_ref().map_or_else(|e| e.replayed, |o| o.replayed),
            ..Trace::default()
        };
        if let Some(session) = session {
            let withheld = session.policy.dry_run && invocation.runner().kind() == Kind::Action;
            trace.elapsed_ms = session.elapsed_ms();
            trace.policy = Some(session.policy);
            trace.attempts_used = if withheld { 0 } else { session.attempts.get() };
            trace.delivery = session.delivery();
            trace.calls = session.router.records.borrow().clone().unwrap_or_default();
        }
        match self.write(&trace) {
            Ok(()) => ended,
            Err(error) => output::warn(ended, format!("the trace is lost: {error}")),
        }
    }

    fn write(&self, trace: &Trace) -> Result<()> {
        artifact::write_json(&environment::fresh_path(&self.0, "trace", ".json"), trace)
    }
}

fn default_path() -> PathBuf {
    environment::out_dir().join("macos-agent-trace")
}

/// Traces a line that did not parse, where the original tool does: under `--error-format json`,
/// and in the default folder, since no value of such a line can be trusted.
pub fn record_rejection(args: &[OsString], rejected: &Rejected) {
    let asks = |arg: &OsString| {
        let arg = arg.to_string_lossy();
        matches!(arg.split('=').next(), Some("--trace" | "--trace-dir"))
    };
    if rejected.format == ErrorFormat::Json && args.iter().any(asks) {
        let trace = Trace {
            schema_version: SCHEMA_VERSION,
            command: "<parse-error>".into(),
            args: secrets::masked_unparsed(args),
            error: Some(rejected.error.clone()),
            ..Trace::default()
        };
        // The mistake in the arguments is the error to report.
        let _ = Folder::open(default_path()).and_then(|folder| folder.write(&trace));
    }
}
