//! The one wait engine, behind the `wait` commands, gates, postconditions and the verbs.

use super::Session;
use crate::error::{Code, Error, Result};
use std::time::{Duration, Instant};

#[derive(Debug, Clone, Copy)]
pub struct Timing {
    pub timeout_ms: u64,
    pub poll_ms: u64,
}

impl Timing {
    pub const fn new(timeout_ms: u64, poll_ms: u64) -> Self {
        Self {
            timeout_ms,
            poll_ms,
        }
    }
}

/// How a wait ended.
pub struct Waited<T> {
    /// `None` if the time ran out.
    pub value: Option<T>,
    pub attempts: u32,
    pub elapsed_ms: u64,
    /// Why the last check could not look, if it could not.
    pub obstacle: Option<Error>,
}

impl<T> Waited<T> {
    /// The error for a wait that ran out. It tells "could not look" from "not there".
    pub fn timed_out(&self, what: &str) -> Error {
        let (elapsed_ms, attempts) = (self.elapsed_ms, self.attempts);
        let mut message =
            format!("timed out waiting for {what} after {elapsed_ms}ms ({attempts} checks)");
        let mut hints = Vec::new();
        if let Some(obstacle) = &self.obstacle {
            message = format!("{message}; the last check could not tell: {obstacle}");
            hints.clone_from(&obstacle.hints);
        }
        Error::new(Code::Timeout, message).hints(hints)
    }

    pub fn or_timed_out(mut self, what: &str) -> Result<T> {
        self.value.take().ok_or_else(|| self.timed_out(what))
    }
}

/// Checks until `check` gives a value or the time is up: at least once, and once at the end.
///
/// An app or window that is not there yet, or does not answer yet, is a reason to check again.
/// Any other error ends the wait.
pub fn poll<T>(
    session: &Session,
    timing: Timing,
    mut check: impl FnMut() -> Result<Option<T>>,
) -> Result<Waited<T>> {
    let start = Instant::now();
    let mut attempts = 0u32;
    loop {
        attempts = attempts.saturating_add(1);
        let (value, obstacle) = match check() {
            Ok(value) => (value, None),
            Err(error) if may_pass(&error) => (None, Some(error)),
            Err(error) => return Err(error),
        };
        let elapsed_ms = millis(start.elapsed());
        if value.is_some() || elapsed_ms >= timing.timeout_ms {
            return Ok(Waited {
                value,
                attempts,
                elapsed_ms,
                obstacle,
            });
        }
        session.pause(timing.poll_ms.clamp(1, timing.timeout_ms - elapsed_ms))?;
    }
}

fn may_pass(error: &Error) -> bool {
    let passing = matches!(error.code, Code::NotFound | Code::Timeout | Code::StaleRef);
    passing
        && !error.lasting
        && !error.ends_wait
        && error.delivery.is_none_or(|sent| sent.may_repeat())
}

pub fn millis(duration: Duration) -> u64 {
    u64::try_from(duration.as_millis()).unwrap_or(u64::MAX)
}
