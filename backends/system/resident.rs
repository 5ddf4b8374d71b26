//! Tools that stay between requests: each line on their stdin is answered by one on their stdout.
//!
//! A tool ends when its stdin does, and so with this process. One that fails to answer is killed, and
//! its request is never sent again.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use super::process::{Cancel, Finished, Launch, Running};
use crate::backends::contract::Failure;

/// `osascript` can free nothing that it reads, so a tool is retired once this much has passed through it.
const MOST_TRAFFIC: usize = 8 << 20;
/// What a request counts as beyond its bytes: the lists of apps and windows that it reads and leaves out.
const REQUEST_WEIGHT: usize = 4 << 10;
/// Parallel calls each get a tool, and this many wait afterwards.
const MOST_WAITING: usize = 3;

static WAITING: Mutex<Vec<Resident>> = Mutex::new(Vec::new());

struct Resident {
    running: Running,
    traffic: usize,
}

pub enum Answer {
    Line(Vec<u8>),
    /// The tool ended. The output is what it printed for this request.
    Ended(Finished),
}

fn waiting() -> MutexGuard<'static, Vec<Resident>> {
    WAITING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Sends `launch.stdin` to a waiting tool, or else to a new one, and gives the first line that `is_reply`.
pub fn ask(
    launch: Launch,
    is_reply: impl Fn(&[u8]) -> bool,
    cancel: &Cancel,
) -> Result<Answer, Failure> {
    if cancel.is_raised() {
        return Err(Failure::interrupted());
    }
    let started = Instant::now();
    let Resident {
        mut running,
        traffic,
    } = match take(&launch.program) {
        Some(resident) => resident,
        None => Resident {
            running: Running::start(&launch, cancel)?,
            traffic: 0,
        },
    };
    let traffic = traffic + launch.stdin.len() + REQUEST_WEIGHT;
    running.send(launch.stdin);
    let (mut line_start, mut searched) = (0, 0);
    loop {
        if let Some(finished) = running.advance(started, launch.timeout, cancel)? {
            return Ok(Answer::Ended(finished));
        }
        while let Some(offset) = running.stdout[searched..]
            .iter()
            .position(|byte| *byte == b'\n')
        {
            searched += offset + 1;
            if is_reply(&running.stdout[line_start..searched]) {
                let mut line = std::mem::take(&mut running.stdout);
                line.truncate(searched);
                line.drain(..line_start);
                running.stderr.clear();
                keep(Resident {
                    running,
                    traffic: traffic + line.len(),
                });
                return Ok(Answer::Line(line));
            }
            line_start = searched;
        }
        searched = running.stdout.len();
    }
}

/// The one that answered last, since it holds the newest handles.
fn take(program: &str) -> Option<Resident> {
    let mut waiting = waiting();
    waiting.retain(|resident| resident.running.is_alive());
    let latest = waiting
        .iter()
        .rposition(|resident| resident.running.program == program)?;
    Some(waiting.remove(latest))
}

fn keep(resident: Resident) {
    if resident.traffic < MOST_TRAFFIC {
        let mut waiting = waiting();
        waiting.push(resident);
        if waiting.len() > MOST_WAITING {
            waiting.remove(0);
        }
    }
}

pub fn is_waiting(program: &str) -> bool {
    waiting()
        .iter()
        .any(|resident| resident.running.program == program)
}

/// Kills and reaps the tools that wait.
pub fn retire_all() {
    waiting().clear();
}
