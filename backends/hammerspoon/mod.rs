//! The Hammerspoon backend: requests go through `hs` to the modules in `lua/`, which stay resident.

mod chunk;
mod clipboard;
mod limits;
mod outcome;

use crate::backends::contract::{Failure, FailureKind, Output, Request};
use crate::backends::system::process::{self, Cancel, Launch};
use crate::backends::system::storage::{FileLock, write_atomically};
use crate::backends::{Backend, reply};
use std::fs;
use std::path::PathBuf;

const INSTALL: &str = "Install Hammerspoon with `brew install --cask hammerspoon`.";

#[derive(Debug)]
pub struct Hammerspoon {
    lock_file: PathBuf,
    is_urgent: bool,
}

impl Hammerspoon {
    /// Processes that share `lock_file` take turns, since Hammerspoon nests concurrent calls.
    /// An urgent one goes first, until another has spent half of its time waiting.
    pub fn new(lock_file: PathBuf, is_urgent: bool) -> Self {
        Self {
            lock_file,
            is_urgent,
        }
    }

    fn exchange(&self, request: &Request, cancel: &Cancel) -> Result<Vec<Output>, Failure> {
        let patience = request.time_left();
        let courtesy = patience / 2 * u32::from(!self.is_urgent);
        let _turn = match FileLock::acquire_in_order(&self.lock_file, (courtesy, patience), cancel)
        {
            Ok(lock) => Some(lock),
            // A state folder that cannot be written is no reason to refuse the call.
            Err(failure) if failure.kind == FailureKind::Failed => None,
            Err(failure) => return Err(failure),
        };
        // The note only saves work: a wrong one costs a second call, a missing one a longer chunk.
        let note = self.lock_file.with_extension("loaded");
        let noted = fs::read(&note).is_ok_and(|hash| hash == chunk::HASH.as_bytes());
        if noted && let Some(results) = send(request, false, cancel)? {
            return Ok(results);
        }
        let results = send(request, true, cancel)?.ok_or_else(|| {
            Failure::new(FailureKind::Failed, "Hammerspoon did not load the modules")
        })?;
        if !noted {
            let _ = write_atomically(&note, |file| file.write_all(chunk::HASH.as_bytes()));
        }
        Ok(results)
    }
}

impl Backend for Hammerspoon {
    fn name(&self) -> &str {
        "hammerspoon"
    }

    fn call(&self, request: &Request, cancel: &Cancel) -> Result<Vec<Output>, Failure> {
        if let Some(work) = request.ops.iter().find_map(limits::beyond_reach) {
            let message = format!("the hammerspoon backend cannot {work}");
            return Err(Failure::new(FailureKind::Unsupported, message));
        }
        clipboard::from_hex(self.exchange(&clipboard::to_hex(request)?, cancel)?)
    }
}

/// One run of `hs`. `None` means that the modules are not resident and nothing ran.
fn send(
    request: &Request,
    with_modules: bool,
    cancel: &Cancel,
) -> Result<Option<Vec<Output>>, Failure> {
    let json = reply::request_json(request)?;
    let mark = chunk::mark(&request.id);
    let stdin = chunk::build(&mark, &json, with_modules).into_bytes();
    let timeout = request.time_left();
    if timeout.is_zero() {
        let message = "the time was up before `hs` could be started";
        return Err(Failure::new(FailureKind::Timeout, message));
    }
    // `-t` bounds each message and not the whole run, so the runner's own deadline decides.
    let seconds = format!("{:.3}", timeout.as_secs_f64());
    let launch = Launch {
        program: "hs".into(),
        args: ["-q", "-a", "-n", "-t", &seconds, "-s"]
            .map(Into::into)
            .into(),
        stdin,
        timeout,
        flag: None,
    };
    let finished = process::run(launch, cancel).map_err(|failure| match failure.kind {
        FailureKind::Missing => failure.hint(INSTALL),
        _ => failure,
    })?;
    outcome::read(&finished, &mark, request)
}
