//! What the commands of one process share.

use super::device::{DesktopState, Device};
use crate::backends::system::process::Cancel;
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Clone)]
pub struct Process {
    pub cancel: Cancel,
    /// Whether a command may read stdin, which an MCP server needs for itself.
    pub has_stdin: bool,
    /// Whether whatever would change the desktop is refused.
    pub read_only: bool,
    desktops: Arc<Mutex<HashMap<Device, Arc<DesktopState>>>>,
    counter: Arc<AtomicU64>,
}

impl Process {
    pub fn new(has_stdin: bool) -> Self {
        Self {
            cancel: Cancel::default(),
            has_stdin,
            read_only: false,
            desktops: Arc::default(),
            counter: Arc::default(),
        }
    }

    /// For one call of a server: the same desktops, no stdin, and a cancellation of its own.
    pub fn for_call(&self, read_only: bool) -> Self {
        Self {
            cancel: Cancel::default(),
            has_stdin: false,
            read_only,
            ..self.clone()
        }
    }

    pub fn desktop(&self, device: &Device) -> Arc<DesktopState> {
        let mut desktops = self.desktops.lock().unwrap_or_else(PoisonError::into_inner);
        let desktop = desktops.entry(device.clone());
        desktop
            .or_insert_with(|| Arc::new(DesktopState::new(device.clone())))
            .clone()
    }

    /// Counts the process's actions from 1.
    pub fn next_number(&self) -> u64 {
        self.counter.fetch_add(1, Ordering::Relaxed) + 1
    }
}
