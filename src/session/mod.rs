//! What a running command works through: the gate to the desktop, the stored state and the clock.

pub mod answers;
pub mod clock;
pub mod device;
mod enforcement;
pub mod gate;
pub mod notes;
pub mod policy;
pub mod process;
pub mod router;
pub mod selection;
pub mod state;
pub mod store;
pub mod turn;
pub mod wait;

pub use answers::{Answer, Answers};

use crate::error::Result;
use clock::Clock;
use gate::{Gate, Mode};
use notes::Notes;
use process::Process;
use router::Router;
use selection::Selection;
use serde::Serialize;
use state::State;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::time::Duration;
use turn::Turn;

/// The JSON of results and traces calls these `policy`.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct RetrySettings {
    pub dry_run: bool,
    pub retries: u8,
    pub retry_delay_ms: u64,
    pub timeout_ms: u64,
}

pub struct Session {
    pub gate: Gate,
    pub state: State,
    pub clock: Clock,
    pub notes: Notes,
    pub process: Process,
    pub settings: RetrySettings,
    pub attempts: Cell<u32>,
    /// Where the app of each name that was asked about is installed.
    pub installed_paths: RefCell<BTreeMap<String, Option<String>>>,
}

/// What dispatch knows of a command before it runs.
pub struct Setup {
    /// Its words, joined with dots.
    pub command: String,
    /// Its calls go before those of commands that only look.
    pub is_urgent: bool,
    pub selection: Selection,
    pub settings: RetrySettings,
    pub call_timeout: Duration,
}

impl Session {
    pub fn new(process: &Process, setup: Setup) -> Self {
        let desktop = process.desktop(&setup.selection.device);
        let clock = Clock::new(desktop.clock.clone(), process.cancel.clone());
        let notes = Notes::default();
        let mode = match (setup.settings.dry_run, process.read_only) {
            (true, _) => Mode::DryRun,
            (_, true) => Mode::ReadOnly,
            _ => Mode::Live,
        };
        let router = Router::new(setup.selection, desktop.clone(), setup.is_urgent);
        let turn = Turn::new(desktop.clone(), notes.clone());
        Self {
            gate: Gate::new(
                setup.command,
                mode,
                router,
                turn,
                setup.call_timeout,
                (&clock, &notes),
            ),
            state: State::new(desktop, process.cancel.clone()),
            clock,
            notes,
            process: process.clone(),
            settings: setup.settings,
            attempts: Cell::new(0),
            installed_paths: RefCell::default(),
        }
    }

    pub fn is_phone(&self) -> bool {
        self.gate.router.is_phone()
    }

    /// Sleeps, and fails if interrupted. A command that has sent nothing yet gives up its turn.
    pub fn pause(&self, ms: u64) -> Result<()> {
        if ms > 0 && self.gate.delivery().may_repeat() {
            self.gate.end_turn();
        }
        self.clock.sleep(ms)
    }
}
