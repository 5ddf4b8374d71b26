//! The one wait engine, behind the `wait` commands, gates, postconditions and the verbs.

use super::Session;
use crate::error::{Code, Error, Result};
use std::cell::Cell;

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

    /// Fails as the last check did, if it failed.
    pub fn or_obstacle(mut self, what: &str) -> Result<T> {
        self.obstacle
            .take()
            .map_or_else(|| self.or_timed_out(what), Err)
    }

    pub fn or_timed_out(mut self, what: &str) -> Result<T> {
        self.value.take().ok_or_else(|| self.timed_out(what))
    }
}

/// From one look at a phone to the next. A dump of Android takes longer than this by itself.
const PHONE_POLL_MS: u64 = 1700;

/// A wait that is under way.
pub struct Wait<'a> {
    session: &'a Session,
    start_ms: u64,
    /// When the latest check began.
    checked_ms: Cell<u64>,
    /// A search that makes progress may raise it.
    pub timeout_ms: u64,
}

impl<'a> Wait<'a> {
    pub fn start(session: &'a Session, timeout_ms: u64) -> Self {
        Self {
            session,
            start_ms: session.clock.elapsed_ms(),
            checked_ms: Cell::new(0),
            timeout_ms,
        }
    }

    pub fn elapsed_ms(&self) -> u64 {
        self.session
            .clock
            .elapsed_ms()
            .saturating_sub(self.start_ms)
    }

    pub fn left_ms(&self) -> u64 {
        self.timeout_ms.saturating_sub(self.elapsed_ms())
    }

    /// Pauses before the next check, but not past the end.
    pub fn pause(&self, ms: u64) -> Result<()> {
        let least_ms = if self.session.is_phone() {
            PHONE_POLL_MS
        } else {
            0
        };
        let ms = ms.max((self.checked_ms.get() + least_ms).saturating_sub(self.elapsed_ms()));
        self.session.pause(ms.min(self.left_ms()).max(1))?;
        self.checked_ms.set(self.elapsed_ms());
        Ok(())
    }
}

/// Checks until `check` gives a value or the time is up: at least once, and once at the end.
/// An error ends the wait unless it [may pass](Error::may_pass).
pub fn poll<T>(
    session: &Session,
    timing: Timing,
    mut check: impl FnMut() -> Result<Option<T>>,
) -> Result<Waited<T>> {
    let wait = Wait::start(session, timing.timeout_ms);
    let mut attempts = 0u32;
    loop {
        attempts = attempts.saturating_add(1);
        let (value, obstacle) = match check() {
            Ok(value) => (value, None),
            Err(error) if error.may_pass() => (None, Some(error)),
            Err(error) => return Err(error),
        };
        if value.is_some() || wait.left_ms() == 0 {
            let elapsed_ms = wait.elapsed_ms();
            return Ok(Waited {
                value,
                attempts,
                elapsed_ms,
                obstacle,
            });
        }
        wait.pause(timing.poll_ms)?;
    }
}
