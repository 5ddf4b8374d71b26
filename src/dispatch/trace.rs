//! `--trace`: one file for each command, with its backend calls and how it ended.

use super::secrets::{self, Secrets};
use crate::artifact;
use crate::backends::system::storage;
use crate::commands::flags::global::Global;
use crate::commands::run::Invocation;
use crate::environment;
use crate::error::{Delivery, Error, Result};
use crate::output::{self, Outcome, SCHEMA_VERSION};
use crate::session::gate::Aim;
use crate::session::router::CallRecord;
use crate::session::{RetrySettings, Session};
use serde::Serialize;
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
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<Aim>,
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
        let secrets = Secrets::of([invocation]);
        let redacted = |error| secrets.redact_error(error);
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
            trace.elapsed_ms = session.clock.elapsed_ms();
            trace.policy = Some(session.settings);
            trace.attempts_used = session.attempts.get();
            trace.target = session.gate.aim().map(|aim| Aim {
                element: aim.element.map(|name| secrets.redact(&name)),
                ..aim
            });
            trace.delivery = session.gate.delivery();
            trace.calls = session
                .gate
                .router
                .records
                .borrow()
                .clone()
                .unwrap_or_default();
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

/// Traces a line that the parser refused.
pub fn record_rejection(
    command: String,
    folder: Option<PathBuf>,
    masked_args: Vec<String>,
    error: &Error,
) {
    let trace = Trace {
        schema_version: SCHEMA_VERSION,
        command,
        args: masked_args,
        error: Some(error.clone()),
        ..Trace::default()
    };
    // The mistake in the arguments is the error to report.
    let _ =
        Folder::open(folder.unwrap_or_else(default_path)).and_then(|folder| folder.write(&trace));
}
