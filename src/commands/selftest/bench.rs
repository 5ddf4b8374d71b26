//! What the checks work with: calls to the backend under test, the scratch window, and clean-up.

use super::recording::{Call, Recorder};
use super::scratch::{self, Kind, Scratch, Window};
use crate::act::activate::Front;
use crate::backends::contract::{Apps, Op};
use crate::error::{Code, Error, Result};
use crate::read::apps;
use crate::session::clock::millis;
use crate::session::router::{capability_for, most_telling};
use crate::session::wait::{self, Timing};
use crate::session::{Answer, Answers, Session};
use std::cell::{Cell, RefCell};
use std::time::Instant;

const POLL_MS: u64 = 50;

pub struct Bench<'a> {
    pub session: &'a Session,
    pub recorder: Recorder,
    backend: RefCell<String>,
    time_in_backend_ms: Cell<u64>,
    scratch: RefCell<Option<(Scratch, Window)>>,
    kind: Cell<Kind>,
    /// Why no window can be had. It is not waited for again.
    no_window: RefCell<Option<Error>>,
    /// The app that was in front before the first window.
    front: Cell<Option<i32>>,
    /// What could not be put back, and the backend whose check had changed it.
    messes: RefCell<Vec<(String, Error)>>,
}

impl<'a> Bench<'a> {
    pub fn new(session: &'a Session) -> Self {
        Self {
            session,
            recorder: Recorder::default(),
            backend: RefCell::default(),
            time_in_backend_ms: Cell::default(),
            scratch: RefCell::default(),
            kind: Cell::default(),
            no_window: RefCell::default(),
            front: Cell::default(),
            messes: RefCell::default(),
        }
    }

    pub fn turn_to(&self, backend: &str) {
        self.backend.replace(backend.into());
    }

    /// The sum of the calls under test. Opening windows and waiting are no backend's time.
    pub fn time_in_backend_ms(&self) -> u64 {
        self.time_in_backend_ms.get()
    }

    /// One call to the backend under test, and to no other.
    pub fn call(&self, ops: &[Op]) -> Result<Answers> {
        let start = Instant::now();
        let answers = self.send(&self.backend.borrow(), ops);
        self.time_in_backend_ms
            .update(|sum| sum + millis(start.elapsed()));
        answers
    }

    pub fn ask<T: Answer>(&self, op: Op) -> Result<T> {
        self.call(&[op])?.take()
    }

    /// A call that only sets the stage and is harmless to repeat, by whichever backend manages it.
    pub fn prepare(&self, ops: &[Op]) -> Result<Answers> {
        self.send_to_any(ops)
    }

    /// Likewise for putting something back, even after an interruption, unless it is gone.
    pub fn tidy(&self, what: &str, ops: &[Op]) {
        if let Err(error) = self.session.clock.uninterrupted(|| self.send_to_any(ops))
            && error.code != Code::NotFound
        {
            let message = format!("{what} could not be put back: {error}");
            let mess = (self.backend.borrow().clone(), Error { message, ..error });
            self.messes.borrow_mut().push(mess);
        }
    }

    fn send(&self, backend: &str, ops: &[Op]) -> Result<Answers> {
        let start = Instant::now();
        let answers = self.session.gate.try_backend(backend, ops)?;
        self.recorder
            .add(backend, ops, &answers, millis(start.elapsed()));
        answers.require(ops.len())
    }

    fn send_to_any(&self, ops: &[Op]) -> Result<Answers> {
        let mut route = self.session.gate.router.route(capability_for(ops));
        route.sort_by_key(|name| *name != *self.backend.borrow());
        let mut failures = Vec::new();
        for backend in route {
            match self.send(backend, ops) {
                Ok(answers) => return Ok(answers),
                Err(error) => failures.push(error),
            }
        }
        Err(most_telling(failures))
    }

    /// Looks until `look` gives a value, for as long as one backend call may take.
    pub fn until<T>(&self, what: &str, look: impl FnMut() -> Result<Option<T>>) -> Result<T> {
        let patience = Timing::new(millis(self.session.gate.call_timeout()), POLL_MS);
        wait::poll(self.session, patience, look)?.or_timed_out(what)
    }

    pub fn front_app(&self) -> Result<Option<i32>> {
        let apps: Apps = self.prepare(&[Op::Apps])?.take()?;
        Ok(apps::front_pid(&apps))
    }

    /// The scratch window, which is opened if there is none.
    pub fn window(&self) -> Result<Window> {
        if let Some((_, window)) = &*self.scratch.borrow() {
            return Ok(window.clone());
        }
        if let Some(error) = self.no_window.borrow().clone() {
            return Err(error);
        }
        let (scratch, window) = self.open().map_err(|error| {
            let message = format!("no scratch window: {error}");
            let error = Error { message, ..error };
            self.no_window.replace(Some(error.clone()));
            error
        })?;
        self.scratch.replace(Some((scratch, window.clone())));
        Ok(window)
    }

    fn open(&self) -> Result<(Scratch, Window)> {
        if self.front.get().is_none() {
            self.front.set(self.front_app()?);
        }
        let scratch = Scratch::open(self.kind.get())?;
        let window = self.until("it to appear", || scratch.find(self))?;
        Ok((scratch, window))
    }

    /// Runs a check on another kind of window.
    pub fn with_window<T>(&self, kind: Kind, check: impl FnOnce() -> T) -> T {
        self.close_window();
        let usual = self.kind.replace(kind);
        let ended = check();
        self.close_window();
        self.kind.set(usual);
        // The usual kind may open although this one did not.
        self.no_window.take();
        ended
    }

    pub fn reread(&self, window: &Window) -> Result<Window> {
        Window::within(
            self.prepare(&[scratch::read(window.pid, &window.title)])?
                .take()?,
            &window.title,
        )
    }

    pub fn first_front(&self) -> Option<i32> {
        self.front.get()
    }

    /// The scratch window, with the keyboard.
    pub fn window_in_front(&self) -> Result<Window> {
        let window = self.window()?;
        if self.front_app()? != Some(window.pid) {
            self.prepare(&[window.front().request()])?;
            self.await_front(window.pid)?;
        }
        Ok(window)
    }

    pub fn await_front(&self, pid: i32) -> Result<()> {
        let in_front = || Ok((self.front_app()? == Some(pid)).then_some(()));
        self.until("the window to come to the front", in_front)
    }

    /// Waits until the window has closed, and fails unless it reports this button and this text.
    pub fn expect_closed_by(&self, button: &str, text: &str) -> Result<()> {
        let taken = self.scratch.take();
        let (scratch, _) = taken.ok_or_else(|| Error::new(Code::NotFound, "no scratch window"))?;
        let answer = self.until("the window to close", || scratch.answer())?;
        if answer.button != button {
            return Err(Error::failed(format!(
                "the window was not closed by {button}"
            )));
        }
        if answer.text != text {
            let (got, sent) = (answer.text.chars().count(), text.chars().count());
            let message = format!("the field held other text: {got} characters, for {sent} sent");
            return Err(Error::failed(message));
        }
        Ok(())
    }

    pub fn close_window(&self) {
        self.scratch.take();
    }

    /// Closes the window and hands the front back. Gives the calls made and what is left changed.
    pub fn clear(self) -> (Vec<Call>, Vec<(String, Error)>) {
        self.close_window();
        let now = self
            .session
            .clock
            .uninterrupted(|| self.send_to_any(&[Op::Apps]));
        let now: Apps = now.and_then(|mut now| now.take()).unwrap_or_default();
        let mut behind = now.apps.iter().filter(|app| !app.active).map(|app| app.pid);
        if let Some(pid) = behind.find(|pid| Some(*pid) == self.front.get()) {
            self.tidy("the front app", &[Front::app(pid).request()]);
        }
        (self.recorder.into_calls(), self.messes.into_inner())
    }
}
