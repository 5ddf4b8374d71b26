//! Backends that others write: an executable `macos-agent-backend-NAME` on `PATH`, which reads one
//! request on stdin and prints one reply. `docs/dev/plugins.md` is the manual.

use crate::backends::contract::{Failure, FailureKind, Hello, Op, Output, PROTOCOL, Request};
use crate::backends::system::process::{self, Cancel, Launch};
use crate::backends::system::resident::{self, Answer};
use crate::backends::{Backend, reply};
use std::collections::BTreeSet;
use std::sync::OnceLock;
use std::{env, fs};

/// Set for a plugin, so that a `backends serve` which it runs does not wait for its caller's turn.
pub const IN_TURN: &str = "AGENTS_MACOS_AGENT_IN_TURN";
const PREFIX: &str = "macos-agent-backend-";

#[derive(Debug)]
pub struct Plugin {
    name: String,
    program: String,
    hello: OnceLock<Hello>,
}

/// The names of the plugins on `PATH`, sorted. None of them is run.
pub fn installed() -> Vec<String> {
    let path = env::var_os("PATH").unwrap_or_default();
    let names: BTreeSet<String> = env::split_paths(&path)
        .filter_map(|dir| fs::read_dir(dir).ok())
        .flat_map(Iterator::flatten)
        .filter_map(|entry| Some(entry.file_name().to_str()?.strip_prefix(PREFIX)?.into()))
        .collect();
    let runnable = |name: &String| Plugin::find(name).is_some();
    names.into_iter().filter(runnable).collect()
}

impl Plugin {
    /// Looks it up without running it.
    pub fn find(name: &str) -> Option<Self> {
        // With a slash the name would be a path, and no longer be looked up on `PATH`.
        let plain = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        let program = format!("{PREFIX}{name}");
        let found = !name.is_empty() && name.chars().all(plain) && which::which(&program).is_ok();
        found.then(|| Self {
            name: name.into(),
            program,
            hello: OnceLock::new(),
        })
    }

    /// Asks once, within the time of the request that needs it.
    fn hello(&self, request: &Request, cancel: &Cancel) -> Result<&Hello, Failure> {
        if let Some(hello) = self.hello.get() {
            return Ok(hello);
        }
        let greeting = Request::new(vec![Op::Hello], request.time_left());
        let program = &self.program;
        let problem = match self.run(&greeting, cancel).map(|mut all| all.pop()) {
            Ok(Some(Output::Hello(hello))) if hello.protocol == PROTOCOL => {
                return Ok(self.hello.get_or_init(|| hello));
            }
            Ok(Some(Output::Hello(Hello { protocol, .. }))) => {
                format!("speaks protocol {protocol}, and this macos-agent speaks {PROTOCOL}")
            }
            // However the greeting ended, nothing of the request was sent.
            Ok(Some(Output::Failed(failure))) | Err(failure) => return Err(failure.undispatched()),
            Ok(_) => "did not answer `hello`".into(),
        };
        Err(
            Failure::new(FailureKind::Unavailable, format!("`{program}` {problem}"))
                .hint("Update the plugin or macos-agent, or choose another --backend."),
        )
    }

    fn run(&self, request: &Request, cancel: &Cancel) -> Result<Vec<Output>, Failure> {
        let stdin = (reply::request_json(request)? + "\n").into_bytes();
        let launch = Launch {
            program: self.program.clone(),
            args: Vec::new(),
            stdin,
            timeout: request.time_left(),
            flag: Some(IN_TURN),
        };
        let stays = self
            .hello
            .get()
            .map_or_else(|| resident::is_waiting(&self.program), |hello| hello.stays);
        let answer = if stays {
            resident::ask(launch, |line| !line.trim_ascii().is_empty(), cancel)?
        } else {
            Answer::Ended(process::run(launch, cancel)?)
        };
        let json = match answer {
            Answer::Line(line) => line,
            Answer::Ended(finished) if finished.status.success() => finished.stdout,
            Answer::Ended(finished) => {
                return Err(reply::exit_failure(&self.program, &finished, request));
            }
        };
        let results = reply::parse(&self.program, &json, request)?;
        match misfit(&request.ops, &results) {
            Some(problem) => Err(reply::malformed(&self.program, &problem)),
            None => Ok(results),
        }
    }
}

/// Where well-formed results first fail to answer the primitives.
fn misfit(ops: &[Op], results: &[Output]) -> Option<String> {
    let mut due = ops.len();
    for (at, (op, result)) in ops.iter().zip(results).enumerate() {
        if let Output::Failed(_) = result {
            due = at + 1;
            break;
        }
        if !answers(op, result) {
            return Some(format!("`results[{at}]` does not answer `ops[{at}]`"));
        }
    }
    let sent = results.len();
    (sent != due).then(|| format!("`results` has {sent} entries where {due} are due"))
}

fn answers(op: &Op, result: &Output) -> bool {
    match op {
        Op::Hello => matches!(result, Output::Hello(_)),
        Op::Apps => matches!(result, Output::Apps(_)),
        Op::Windows { .. } => matches!(result, Output::Windows(_)),
        Op::Displays => matches!(result, Output::Displays(_)),
        Op::Read(_) => matches!(result, Output::Tree(_)),
        Op::Locate { .. } => matches!(result, Output::Located(_)),
        Op::Recheck | Op::ClipboardRestore { .. } => matches!(result, Output::Flag(_)),
        Op::Get { .. }
        | Op::ClipboardGet
        | Op::DefaultGet { .. }
        | Op::Automation
        | Op::InputSource
        | Op::Installed { .. } => {
            matches!(result, Output::Value(_))
        }
        Op::ClipboardSet { .. } | Op::WatchStop { .. } | Op::Changes { .. } => {
            matches!(result, Output::Count(_))
        }
        Op::Pointer(_) => matches!(result, Output::Point(_)),
        Op::ClipboardSave => matches!(result, Output::Clipboard(_)),
        Op::Recognize { .. } => matches!(result, Output::Texts(_)),
        Op::Capture { .. } | Op::CaptureDisplay { .. } => matches!(result, Output::Png(_)),
        Op::WatchPoll { .. } => matches!(result, Output::Events(_)),
        _ => matches!(result, Output::Done),
    }
}

impl Backend for Plugin {
    fn name(&self) -> &str {
        &self.name
    }

    fn call(&self, request: &Request, cancel: &Cancel) -> Result<Vec<Output>, Failure> {
        let hello = self.hello(request, cancel)?;
        if let [Op::Hello] = request.ops[..] {
            return Ok(vec![Output::Hello(hello.clone())]);
        }
        let mut needed = request.ops.iter().filter_map(Op::capability);
        if let Some(missing) = needed.find(|needed| !hello.capabilities.contains(needed)) {
            let missing = serde_json::json!(missing);
            let message = format!("`{}` does not declare {missing}", self.program);
            return Err(Failure::new(FailureKind::Unsupported, message)
                .hint("Run `macos-agent backends list` to see what each backend serves."));
        }
        self.run(request, cancel)
    }
}
