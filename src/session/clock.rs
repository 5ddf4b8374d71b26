//! A command's time, and the interruption that ends it early.

pub use crate::backends::system::clock::millis;

use crate::backends::system::clock::{self as system, Stopwatch};
use crate::backends::system::process::Cancel;
use crate::error::{Error, Result};
use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

#[derive(Clone)]
pub struct Clock {
    time: system::Clock,
    started: Stopwatch,
    cancel: Cancel,
    is_uninterrupted: Rc<Cell<bool>>,
}

impl Clock {
    pub fn new(time: system::Clock, cancel: Cancel) -> Self {
        Self {
            started: time.stopwatch(),
            time,
            cancel,
            is_uninterrupted: Rc::default(),
        }
    }

    /// Since the command began.
    pub fn elapsed_ms(&self) -> u64 {
        self.started.elapsed_ms()
    }

    /// In Unix milliseconds.
    pub fn now_ms(&self) -> u64 {
        self.time.now_ms()
    }

    /// Sleeps in the middle of an action, keeping the turn. Fails if interrupted.
    pub fn sleep(&self, ms: u64) -> Result<()> {
        let slept = self.time.sleep(Duration::from_millis(ms), &self.cancel());
        slept.then_some(()).ok_or_else(Error::interrupted)
    }

    pub fn fail_if_interrupted(&self) -> Result<()> {
        self.sleep(0)
    }

    /// Runs `work` to its end even after an interruption, to leave no mess behind.
    pub fn uninterrupted<T>(&self, work: impl FnOnce() -> T) -> T {
        let before = self.is_uninterrupted.replace(true);
        let done = work();
        self.is_uninterrupted.set(before);
        done
    }

    /// What ends a call or a sleep that begins now.
    pub fn cancel(&self) -> Cancel {
        match self.is_uninterrupted.get() {
            true => Cancel::default(),
            false => self.cancel.clone(),
        }
    }
}
