//! The `applescript` backend: one `osascript` runs the JavaScript in `jxa/`, and serves request after request.

mod script;
mod vetting;

pub use vetting::Vetting;

use crate::backends::contract::{
    Capability, Failure, FailureKind, NAMED_KEYS, Op, Output, Request, shared_constants,
};
use crate::backends::system::process::Cancel;
use crate::backends::system::process::Finished;
use crate::backends::system::resident::{self, Answer};
use crate::backends::tools::{PART_OF_MACOS, Tool};
use crate::backends::{Backend, host, reply};
use serde::Serialize;
use std::time::Duration;

pub struct Jxa;

/// What the script reads from stdin.
#[derive(Serialize)]
struct Input<'a> {
    request: &'a Request,
    named_keys: &'a [(&'a str, u16)],
    shared: serde_json::Value,
    mode: Mode,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Mode {
    Serve,
    Vet,
}

impl Backend for Jxa {
    fn name(&self) -> &str {
        "applescript"
    }

    fn call(&self, request: &Request, cancel: &Cancel) -> Result<Vec<Output>, Failure> {
        for capability in request.ops.iter().filter_map(Op::capability) {
            let work = match capability {
                Capability::Watch => "watch an app",
                Capability::Capture => "capture windows",
                Capability::Open => "open apps, files or URLs",
                Capability::Defaults => "read or write defaults",
                _ => continue,
            };
            return Err(osascript(request, cancel).unsupported(work));
        }
        exchange(request, Mode::Serve, cancel)
    }
}

/// Whether this process is cut off from the GUI session. Other tools fail then without saying why.
pub fn is_sandboxed(timeout: Duration, cancel: &Cancel) -> bool {
    let answer = Jxa.call(&Request::new(vec![Op::Hello], timeout), cancel);
    matches!(answer.as_deref(), Ok([Output::Failed(failure)]) if failure.kind == FailureKind::Sandboxed)
}

fn osascript<'a>(request: &'a Request, cancel: &'a Cancel) -> Tool<'a> {
    Tool {
        program: "osascript",
        install: PART_OF_MACOS,
        request,
        cancel,
    }
}

fn exchange(request: &Request, mode: Mode, cancel: &Cancel) -> Result<Vec<Output>, Failure> {
    let input = Input {
        request,
        named_keys: &NAMED_KEYS,
        shared: shared_constants(),
        mode,
    };
    let stdin = ascii_line(&reply::request_json(&input)?);
    let tool = osascript(request, cancel);
    // A framework may print warnings of its own.
    let start = format!(r#"{{"id":"{}""#, request.id);
    let ask = |launch, cancel: &Cancel| {
        resident::ask(launch, |line| line.starts_with(start.as_bytes()), cancel)
    };
    let mut results = match tool.launch(&["-l", "JavaScript", "-e", &script::SCRIPT], stdin, ask)? {
        Answer::Line(line) => reply::parse(tool.program, &line, request)?,
        Answer::Ended(finished) => return Err(early_end(&tool, finished)),
    };
    let last_op = request.ops.iter().take(results.len()).next_back();
    if let Some(Output::Failed(failure)) = results.last_mut() {
        match (failure.kind, last_op) {
            (FailureKind::Sandboxed, _) => *failure = Failure::sandboxed(),
            (FailureKind::PermissionDenied, Some(Op::Capture { .. })) => {
                failure.hint = Some(host::grant_hint("Screen Recording"))
            }
            (FailureKind::PermissionDenied, _) => {
                // Only a new process is sure to learn of the grant.
                resident::retire_all();
                failure.hint = Some(host::grant_hint("Accessibility"))
            }
            _ => {}
        }
    }
    Ok(results)
}

/// The script decodes whatever has arrived, which could end inside a character of UTF-8.
fn ascii_line(json: &str) -> Vec<u8> {
    let mut line = Vec::with_capacity(json.len() + 1);
    for unit in json.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() => line.push(byte),
            _ => line.extend(format!("\\u{unit:04x}").bytes()),
        }
    }
    line.push(b'\n');
    line
}

/// The failure of a script that ended in place of replying.
fn early_end(tool: &Tool, mut finished: Finished) -> Failure {
    if finished.status.success() {
        return reply::malformed(tool.program, "it ends too soon");
    }
    // The script writes the request's id before it does anything.
    let id = &tool.request.id;
    let complaints = String::from_utf8_lossy(&finished.stderr).into_owned();
    let dispatched = finished.status.code().is_none() || complaints.contains(id);
    let own = complaints.rsplit(id).next().unwrap_or_default();
    finished.stderr = own.into();
    Failure {
        dispatched,
        ..tool.failed(&finished)
    }
}
