//! The gate: the one way from a command to a backend. It decides whether a request may go, waits
//! for the turn, and keeps the record of what was sent.

use super::clock::Clock;
use super::notes::Notes;
use super::router::{Router, holds_keys};
use super::turn::Turn;
use super::{Answer, Answers};
use crate::backends::contract::{App, Effect, Op, Output, Request};
use crate::backends::contract::{DRAG_HOLD_MS, DRAG_REST_MS, Gesture, Pointer};
use crate::backends::plugin;
use crate::backends::system::process::Cancel;
use crate::error::{Delivery, Error, Result};
use crate::session::enforcement::Judge;
use crate::session::policy::Policy;
use serde::Serialize;
use std::cell::OnceCell;
use std::cell::{Cell, RefCell};
use std::time::Duration;

/// A short wait still needs time for one whole check, and tidying up for one whole call.
pub const SHORTEST_CALL: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Live,
    ReadOnly,
    DryRun,
}

/// What a command has chosen to act on.
#[derive(Debug, Clone, Serialize)]
pub struct Aim {
    pub app: App,
    pub window_id: Option<u32>,
    /// Its role and label, as a snapshot prints them.
    pub element: Option<String>,
    #[serde(skip)]
    pub is_field: bool,
    #[serde(skip)]
    pub label: Option<String>,
}

impl Aim {
    pub fn app(app: &App, window_id: Option<u32>) -> Self {
        Self {
            app: app.clone(),
            window_id,
            element: None,
            is_field: false,
            label: None,
        }
    }
}

pub struct Gate {
    /// For asking where a request would go. Only the gate sends through it.
    pub router: Router,
    command: String,
    mode: Mode,
    turn: Turn,
    call_timeout: Duration,
    clock: Clock,
    notes: Notes,
    aim: RefCell<Option<Aim>>,
    /// The app that was read last, unless it was in front. Advice to look again must name it.
    pub app_behind: Cell<Option<i32>>,
    /// The action has left no menu or dialog open that the command did not see.
    pub is_outcome_known: Cell<bool>,
    /// The command was asked to add recognised text to what it reads.
    pub recognises: Cell<bool>,
    /// Set before the command runs, if any is in force.
    pub policy: OnceCell<Policy>,
    delivery: Cell<Delivery>,
    /// How many calls have sent something.
    sendings: Cell<u32>,
    is_staging: Cell<bool>,
    served_by: RefCell<Option<String>>,
}

impl Gate {
    pub(super) fn new(
        command: String,
        mode: Mode,
        router: Router,
        turn: Turn,
        call_timeout: Duration,
        (clock, notes): (&Clock, &Notes),
    ) -> Self {
        Self {
            router,
            command,
            mode,
            turn,
            call_timeout,
            clock: clock.clone(),
            notes: notes.clone(),
            aim: RefCell::default(),
            app_behind: Cell::default(),
            is_outcome_known: Cell::default(),
            recognises: Cell::default(),
            policy: OnceCell::new(),
            delivery: Cell::default(),
            sendings: Cell::default(),
            is_staging: Cell::default(),
            served_by: RefCell::default(),
        }
    }

    /// The command's words, joined with dots.
    pub fn command(&self) -> &str {
        &self.command
    }

    pub fn call_timeout(&self) -> Duration {
        self.call_timeout
    }

    /// Says what the requests that follow are for.
    pub fn aim_at(&self, aim: Aim) {
        self.aim.replace(Some(aim));
    }

    pub fn aim(&self) -> Option<Aim> {
        self.aim.borrow().clone()
    }

    pub fn permits(&self, effect: Effect) -> bool {
        match self.mode {
            Mode::Live => true,
            Mode::ReadOnly => effect <= Effect::Observes,
            Mode::DryRun => effect == Effect::Reads,
        }
    }

    /// Every request passes here. Says whether it changes the desktop, and so needs the turn.
    fn admit(&self, ops: &[Op]) -> Result<bool> {
        let effect = ops.iter().map(Op::effect).max().unwrap_or(Effect::Reads);
        match self.mode {
            _ if self.permits(effect) => Ok(effect >= Effect::Adjusts),
            Mode::DryRun => Err(Error::usage("--dry-run forbids a request that acts")),
            _ => Err(Error::failed("a read-only tool cannot act on the desktop")),
        }
    }

    /// Has the policy, if there is one, judge a request or its answers.
    fn judge(&self, verdict: impl FnOnce(&Judge) -> Result<()>) -> Result<()> {
        let look = |op| {
            Ok(self
                .router
                .send(&[op], self.call_timeout, &self.clock.cancel())?
                .answers)
        };
        self.policy.get().map_or(Ok(()), |policy| {
            verdict(&Judge {
                policy,
                look: &look,
                label: self.aim().and_then(|aim| aim.label),
                apps: OnceCell::new(),
                needs_bundle_id: self.router.is_phone(),
            })
        })
    }

    fn admit_in_turn(&self, ops: &[Op]) -> Result<()> {
        if self.admit(ops)? {
            self.take_turn()?;
        }
        self.judge(|judge| judge.request(ops))
    }

    /// Makes one call and gives whatever it answered, up to a failure.
    pub fn attempt(&self, ops: &[Op]) -> Result<Answers> {
        self.admit_in_turn(ops)?;
        let timeout = self.call_timeout.saturating_add(
            ops.iter()
                .map(|op| allowance(op, self.router.is_phone()))
                .sum(),
        );
        let mut exchange = self.router.send(ops, timeout, &self.clock.cancel())?;
        self.router
            .caveats
            .borrow()
            .iter()
            .for_each(|caveat| self.notes.add(caveat));
        // The backend that acted is the one to name, whichever looked afterwards.
        let acted = !self.is_staging.get() && !exchange.delivery.may_repeat();
        if acted || self.delivery().may_repeat() {
            self.served_by.replace(Some(exchange.backend));
        }
        self.record(exchange.delivery);
        // The tool may have died between a key going down and coming up.
        if exchange.delivery == Delivery::Unknown
            && holds_keys(ops)
            && self.tidy(&[Op::Release]).is_err()
        {
            self.notes
                .add("a modifier key may still be down: press and release it");
        }
        self.judge(|judge| judge.answers(exchange.answers.outputs_mut()))?;
        Ok(exchange.answers)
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

    /// Runs steps that only set the stage and are harmless to repeat, such as scrolling to an
    /// element. They do not count as delivery, and verify nothing.
    pub fn staging<T>(&self, work: impl FnOnce() -> T) -> T {
        let before = self.is_staging.replace(true);
        let done = work();
        self.is_staging.set(before);
        done
    }

    /// One call of [`Self::staging`].
    pub fn prepare(&self, ops: &[Op]) -> Result<Answers> {
        let answers = self.staging(|| self.call(ops));
        answers.map_err(|error| Error {
            delivery: None,
            ..error
        })
    }

    /// A call that leaves no mess behind. It runs even after an interruption, and without the turn
    /// if that cannot be had.
    pub fn tidy(&self, ops: &[Op]) -> Result<Answers> {
        if self.admit(ops)? {
            let _ = self.take_turn();
        }
        let timeout = self.call_timeout.max(SHORTEST_CALL);
        let exchange = self.router.send(ops, timeout, &Cancel::default())?;
        exchange.answers.require(ops.len())
    }

    /// A call that only explains something, so its backend is not the one that served the command.
    pub fn ask_aside<T: Answer>(&self, op: Op) -> Result<T> {
        let served_by = self.served_by();
        let answer = self.ask(op);
        self.served_by.replace(served_by);
        answer
    }

    /// One call to one backend, with no fallback.
    pub fn try_backend(&self, name: &str, ops: &[Op]) -> Result<Answers> {
        self.admit_in_turn(ops)?;
        let cancel = self.clock.cancel();
        let mut answers = self
            .router
            .send_to(name, ops, self.call_timeout, &cancel)?
            .answers;
        self.judge(|judge| judge.answers(answers.outputs_mut()))?;
        Ok(answers)
    }

    /// Hands another program's request to the first backend on its route, as it is.
    pub fn relay(&self, request: &Request) -> Result<Vec<Output>> {
        // The command that runs a plugin holds the turn for it.
        if self.admit(&request.ops)? && std::env::var_os(plugin::IN_TURN).is_none() {
            self.take_turn()?;
        }
        self.judge(|judge| judge.request(&request.ops))?;
        let mut outputs = self.router.relay(request, &self.clock.cancel())?;
        self.judge(|judge| judge.answers(&mut outputs))?;
        Ok(outputs)
    }

    /// Waits until no other process is acting on this desktop. Calls that change it do so by
    /// themselves; take it earlier to keep others from acting between a look and what follows.
    pub fn take_turn(&self) -> Result<()> {
        self.turn.take(self.call_timeout, &self.clock.cancel())
    }

    /// Lets others act, once this command has only looking and waiting left to do.
    pub fn end_turn(&self) {
        self.turn.end();
    }

    pub fn delivery(&self) -> Delivery {
        self.delivery.get()
    }

    /// Adds work to the record of what was sent.
    pub fn record(&self, delivery: Delivery) {
        if !self.is_staging.get() && !delivery.may_repeat() {
            self.delivery.set(self.delivery().then(delivery));
            self.sendings.set(self.sendings.get().saturating_add(1));
        }
    }

    /// Moves whenever something is sent, so that one step of several can tell whether it did.
    pub fn sendings(&self) -> u32 {
        self.sendings.get()
    }

    /// Only the driver calls this, when it has read the effect back from the target.
    pub fn mark_verified(&self) {
        if !self.is_staging.get() {
            self.delivery.set(Delivery::Verified);
        }
    }

    /// A later reading no longer shows the effect.
    pub fn withdraw_verified(&self) {
        self.delivery.set(self.delivery().unproven());
    }

    pub fn served_by(&self) -> Option<String> {
        self.served_by.borrow().clone()
    }
}

/// What some primitives get beyond the usual time.
fn allowance(op: &Op, on_phone: bool) -> Duration {
    Duration::from_millis(match op {
        // It would spend its time resting, and have none left for its last check.
        Op::Pointer(Pointer {
            gesture: Gesture::Drag { .. },
            ..
        }) => DRAG_HOLD_MS + DRAG_REST_MS,
        // A first call to Vision has been seen to take 14 s.
        Op::Recognize { .. } => 25_000,
        // An old Android takes 0.6 s for eight characters.
        Op::Set { value, .. } if on_phone => 80 * value.as_str().map_or(0, str::len) as u64,
        Op::Text(typing) if on_phone => 80 * typing.text.len() as u64,
        _ => 0,
    })
}
