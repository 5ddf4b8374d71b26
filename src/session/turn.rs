//! The turn: a lock that lets one command at a time change a desktop.

use super::device::DesktopState;
use super::notes::Notes;
use crate::backends::contract::FailureKind;
use crate::backends::system::process::Cancel;
use crate::backends::system::storage::FileLock;
use crate::error::{Result, Retry};
use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

pub struct Turn {
    desktop: Arc<DesktopState>,
    notes: Notes,
    lock: RefCell<Option<FileLock>>,
}

impl Turn {
    pub fn new(desktop: Arc<DesktopState>, notes: Notes) -> Self {
        Self {
            desktop,
            notes,
            lock: RefCell::default(),
        }
    }

    pub fn take(&self, patience: Duration, cancel: &Cancel) -> Result<()> {
        if self.lock.borrow().is_some() || !self.desktop.is_shared() {
            return Ok(());
        }
        match self.desktop.store.lock("turn", patience, cancel) {
            Ok(lock) => drop(self.lock.replace(Some(lock))),
            // Acting needs no state, so a folder that cannot be written does not prevent it.
            Err(error) if error.cause == Some(FailureKind::Failed) => {
                self.notes
                    .add("the state folder is not writable, so other agents were not held off");
            }
            Err(mut error) => {
                if error.cause == Some(FailureKind::Timeout) {
                    error.message =
                        "another macos-agent kept the turn until the time was up".into();
                }
                return Err(error.retry(Retry::Never));
            }
        }
        Ok(())
    }

    pub fn end(&self) {
        self.lock.take();
    }
}
