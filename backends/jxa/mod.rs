//! The `applescript` backend: each request is one run of `osascript` with the JavaScript in `jxa/`.

mod script;

use crate::backends::contract::{
    Capability, Failure, FailureKind, NAMED_KEYS, Op, Output, Request, shared_constants,
};
use crate::backends::system::process::Cancel;
use crate::backends::tools::{PART_OF_MACOS, Tool};
use crate::backends::{Backend, host, reply};
use serde::Serialize;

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

/// Checks, on behalf of a tool that can check nothing, that the machine is fit for a request:
/// grants, the screen lock and the keyboard layout. Nothing is sent. Without `osascript` it passes.
pub(super) fn vet(request: &Request, cancel: &Cancel) -> Result<(), Failure> {
    if request.ops.iter().all(|op| matches!(op, Op::Hello)) {
        return Ok(());
    }
    let failure = match exchange(request, Mode::Vet, cancel).map(|mut results| results.pop()) {
        Ok(Some(Output::Failed(failure))) => failure,
        Err(failure) if failure.kind != FailureKind::Missing => failure,
        _ => return Ok(()),
    };
    Err(failure.undispatched())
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
    let stdin = reply::request_json(&input)?.into_bytes();
    let tool = osascript(request, cancel);
    let finished = tool.run(&["-l", "JavaScript", "-e", &script::SCRIPT], stdin)?;
    // A whole reply counts even if osascript then fails, and a framework's warnings never do.
    let mut lines = finished.stdout.rsplit(|byte| *byte == b'\n');
    let json = lines.find(|line| line.starts_with(b"{")).unwrap_or(&[]);
    let mut results = match reply::parse(tool.program, json, request) {
        Err(_) if !finished.status.success() => return Err(tool.failed(&finished)),
        parsed => parsed?,
    };
    let last_op = request.ops.iter().take(results.len()).next_back();
    if let Some(Output::Failed(failure)) = results.last_mut()
        && failure.kind == FailureKind::PermissionDenied
    {
        failure.hint = Some(host::grant_hint(match last_op {
            Some(Op::Capture { .. }) => "Screen Recording",
            _ => "Accessibility",
        }));
    }
    Ok(results)
}
