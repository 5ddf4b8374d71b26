//! What a running command works through: backend calls, state, its turn, and the record of what it
//! has sent.

pub mod answers;
pub mod device;
pub mod router;
pub mod store;
pub mod wait;

pub use answers::{Answer, Answers};

use crate::backends::contract::{FailureKind, Op};
use crate::backends::system::process::Cancel;
use crate::backends::system::storage::FileLock;
use crate::cli::Invocation;
use crate::dispatch::{Kind, Process};
use crate::environment;
use crate::error::{Delivery, Error, Result};
use crate::output::{Pairs, word};
use device::{DesktopState, Selection};
use router::Router;
use serde::Serialize;
use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::time::{Duration, Instant};
use store::Stored;
use wait::millis;

const DEFAULT_TIMEOUT_MS: u64 = 4000;
/// A short wait still needs time for one whole check, and tidying up for one whole call.
const SHORTEST_CHECK: Duration = Duration::from_secs(1);

#[derive(Debug, Clone, Copy, Serialize)]
pub struct RetrySettings {
    pub dry_run: bool,
    pub retries: u8,
    pub retry_delay_ms: u64,
    pub timeout_ms: u64,
}

/// What the result of every action says about how it ran.
#[derive(Debug, Clone, Serialize)]
pub struct ActionReport {
    pub policy: RetrySettings,
    pub meta: Meta,
    pub delivery: Delivery,
    /// What the caller should know to trust the result.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Meta {
    pub action_id: String,
    pub elapsed_ms: u64,
    pub dry_run: bool,
    pub retries: u8,
    pub attempts_used: u32,
    pub timeout_ms: u64,
}

impl ActionReport {
    /// Ends a base command's text line, whose last key is always `elapsed_ms`.
    pub fn end(&self, line: Pairs) -> String {
        line.add("elapsed_ms", self.meta.elapsed_ms)
            .add("delivery", word(&self.delivery))
            .notes(&self.notes)
            .end()
    }
}

pub struct Session<'a> {
    pub process: &'a Process,
    pub invocation: &'a Invocation,
    pub policy: RetrySettings,
    pub desktop: Arc<DesktopState>,
    pub router: Router,
    pub attempts: Cell<u32>,
    /// The app in which an element was chosen. A retry keeps to it, whichever is in front by then.
    pub chosen_app: Cell<Option<i32>>,
    /// The app that was read last, unless it was in front. Advice to look again must name it.
    pub app_behind: Cell<Option<i32>>,
    started: Instant,
    call_timeout: Duration,
    delivery: Cell<Delivery>,
    /// How many calls have sent something.
    sendings: Cell<u32>,
    is_staging: Cell<bool>,
    is_uninterrupted: Cell<bool>,
    served_by: RefCell<Option<String>>,
    notes: RefCell<Vec<String>>,
    turn: RefCell<Option<FileLock>>,
}

impl<'a> Session<'a> {
    pub fn new(process: &'a Process, invocation: &'a Invocation) -> Result<Self> {
        let global = &invocation.global;
        let selection = Selection::new(global.backend.as_deref(), global.fixture.as_deref())?;
        let desktop = process.desktop(&selection.device);
        let policy = RetrySettings {
            dry_run: global.dry_run,
            retries: global.retries,
            retry_delay_ms: global.retry_delay_ms,
            timeout_ms: global.timeout_ms.map_or_else(default_timeout_ms, Ok)?,
        };
        let mut call_timeout = Duration::from_millis(policy.timeout_ms.max(1));
        let kind = invocation.runner().kind();
        if kind == Kind::BaseWait {
            call_timeout = call_timeout.max(SHORTEST_CHECK);
        }
        Ok(Self {
            process,
            invocation,
            policy,
            router: Router::new(selection, desktop.clone(), kind == Kind::Action),
            desktop,
            attempts: Cell::new(0),
            chosen_app: Cell::new(None),
            app_behind: Cell::new(None),
            started: Instant::now(),
            call_timeout,
            delivery: Cell::default(),
            sendings: Cell::new(0),
            is_staging: Cell::new(false),
            is_uninterrupted: Cell::new(false),
            served_by: RefCell::default(),
            notes: RefCell::default(),
            turn: RefCell::default(),
        })
    }

    pub fn elapsed_ms(&self) -> u64 {
        millis(self.started.elapsed())
    }

    pub fn call_timeout(&self) -> Duration {
        self.call_timeout
    }

    /// Makes one call and gives whatever it answered, up to a failure.
    pub fn attempt(&self, ops: &[Op]) -> Result<Answers> {
        self.exchange(ops, !self.is_staging.get())
    }

    /// Makes one call, all of which must succeed.
    pub fn call(&self, ops: &[Op]) -> Result<Answers> {
        self.attempt(ops)?.require(ops.len())
    }

    pub fn ask<T: Answer>(&self, op: Op) -> Result<T> {
        self.call(&[op])?.take()
    }

    /// Acts and then looks, in one call. The look may fail: an action can destroy its element.
    pub fn act(&self, acting: &[Op], looking: &[Op]) -> Result<Answers> {
        self.attempt(&[acting, looking].concat())?
            .require(acting.len())
    }

    /// A call that only sets the stage and is harmless to repeat, such as bringing an app forward.
    /// It does not count as delivery.
    pub fn prepare(&self, ops: &[Op]) -> Result<Answers> {
        let answers = self.exchange(ops, false)?.require(ops.len());
        answers.map_err(|error| Error {
            delivery: None,
            ..error
        })
    }

    /// Runs `work` with all its calls counting as [`Self::prepare`] does.
    pub fn staging<T>(&self, work: impl FnOnce() -> T) -> T {
        with_flag(&self.is_staging, work)
    }

    /// Runs `work` to its end even after an interruption, to leave no mess behind.
    pub fn uninterrupted<T>(&self, work: impl FnOnce() -> T) -> T {
        with_flag(&self.is_uninterrupted, work)
    }

    fn cancel(&self) -> Cancel {
        match self.is_uninterrupted.get() {
            true => Cancel::default(),
            false => self.process.cancel.clone(),
        }
    }

    /// A call that leaves no mess behind, and so runs even after an interruption.
    pub fn tidy(&self, ops: &[Op]) -> Result<Answers> {
        let timeout = self.call_timeout().max(SHORTEST_CHECK);
        let exchange = self.router.send(ops, timeout, &Cancel::default())?;
        exchange.answers.require(ops.len())
    }

    fn exchange(&self, ops: &[Op], counts: bool) -> Result<Answers> {
        if ops.iter().any(Op::mutates) {
            if self.policy.dry_run {
                return Err(Error::failed("--dry-run forbids acting on the desktop"));
            }
            if self.process.read_only {
                return Err(Error::failed("a read-only tool cannot act on the desktop"));
            }
            self.take_turn()?;
        }
        let exchange = self.router.send(ops, self.call_timeout(), &self.cancel())?;
        // The backend that acted is the one to name, whichever looked afterwards.
        let acted = counts && !exchange.delivery.may_repeat();
        if acted || self.delivery().may_repeat() {
            self.served_by.replace(Some(exchange.backend));
        }
        if counts {
            self.record(exchange.delivery);
        }
        let is_input = |op: &Op| matches!(op, Op::Pointer(_) | Op::Key(_) | Op::Text(_));
        if exchange.delivery == Delivery::Unknown && ops.iter().any(is_input) {
            // The tool may have died between a key going down and coming up.
            if self.tidy(&[Op::Release]).is_err() {
                self.note("a modifier key may still be down: press and release it");
            }
        }
        Ok(exchange.answers)
    }

    pub fn delivery(&self) -> Delivery {
        self.delivery.get()
    }

    /// Adds work to the record that no mutating primitive stands for.
    pub fn record(&self, delivery: Delivery) {
        self.delivery.set(self.delivery().then(delivery));
        let sent = u32::from(!delivery.may_repeat());
        self.sendings.set(self.sendings.get().saturating_add(sent));
    }

    /// Moves whenever something is sent, so that one step of several can tell whether it did.
    pub fn sendings(&self) -> u32 {
        self.sendings.get()
    }

    /// The effect of what was sent has been seen on the intended target.
    pub fn verified(&self) {
        self.delivery.set(Delivery::Verified);
    }

    pub fn note(&self, note: impl Into<String>) {
        let (mut notes, note) = (self.notes.borrow_mut(), note.into());
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    pub fn notes(&self) -> Vec<String> {
        self.notes.borrow().clone()
    }

    pub fn served_by(&self) -> Option<String> {
        self.served_by.borrow().clone()
    }

    /// Call it last, when the delivery is known.
    pub fn action(&self) -> ActionReport {
        let policy = self.policy;
        let (command, count) = (&self.invocation.name, self.process.next_number());
        ActionReport {
            policy,
            meta: Meta {
                action_id: format!("{command}-{}-{count}", environment::stamp()),
                elapsed_ms: self.elapsed_ms(),
                dry_run: policy.dry_run,
                retries: policy.retries,
                attempts_used: self.attempts.get() * u32::from(!policy.dry_run),
                timeout_ms: policy.timeout_ms,
            },
            delivery: self.delivery(),
            notes: self.notes(),
        }
    }

    /// Waits until no other process is acting on this desktop. Mutating calls do so by themselves;
    /// take it earlier to keep others from acting between a look and what follows from it.
    pub fn take_turn(&self) -> Result<()> {
        if self.turn.borrow().is_some() || !self.desktop.is_shared() {
            return Ok(());
        }
        let store = &self.desktop.store;
        match store.lock("turn", self.call_timeout(), &self.cancel()) {
            Ok(lock) => drop(self.turn.replace(Some(lock))),
            // Acting needs no state, so a folder that cannot be written does not prevent it.
            Err(error) if error.cause == Some(FailureKind::Failed) => {
                self.note("the state folder is not writable, so other agents were not held off");
            }
            Err(error) => return Err(error.lasting()),
        }
        Ok(())
    }

    /// Lets others act, once this command has only looking and waiting left to do.
    pub fn end_turn(&self) {
        self.turn.take();
    }

    /// Sleeps, and fails if interrupted. A command that has sent nothing yet gives up its turn.
    pub fn pause(&self, ms: u64) -> Result<()> {
        if ms > 0 && self.delivery().may_repeat() {
            self.end_turn();
        }
        self.sleep(ms)
    }

    /// Sleeps in the middle of an action, keeping the turn.
    pub fn sleep(&self, ms: u64) -> Result<()> {
        let slept = self.cancel().sleep(Duration::from_millis(ms));
        slept.then_some(()).ok_or_else(Error::interrupted)
    }

    pub fn fail_if_interrupted(&self) -> Result<()> {
        self.sleep(0)
    }

    pub fn read_state<T: Stored>(&self, name: &str) -> Result<T> {
        self.desktop.store.read(name, &self.process.cancel)
    }

    pub fn write_state<T: Stored>(&self, name: &str, data: &T) -> Result<()> {
        self.desktop.store.write(name, &self.process.cancel, data)
    }

    pub fn update_state<T: Stored, R>(
        &self,
        name: &str,
        change: impl FnOnce(&mut T) -> Result<R>,
    ) -> Result<R> {
        self.desktop
            .store
            .update(name, &self.process.cancel, change)
    }
}

fn with_flag<T>(flag: &Cell<bool>, work: impl FnOnce() -> T) -> T {
    let before = flag.replace(true);
    let done = work();
    flag.set(before);
    done
}

fn default_timeout_ms() -> Result<u64> {
    let Some(value) = environment::variable("TIMEOUT_MS") else {
        return Ok(DEFAULT_TIMEOUT_MS);
    };
    value.parse().map_err(|_| {
        Error::usage("AGENTS_MACOS_AGENT_TIMEOUT_MS must be a whole number of milliseconds")
    })
}
