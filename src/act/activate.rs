//! Bringing an app forward, and sending it events only while it is there.

use super::effect::expect;
use super::keys::Chord;
use crate::backends::contract::{Apps, FailureKind, Op, Receiver};
use crate::error::{Code, Error, Result, Retry};
use crate::read::apps;
use crate::read::windows::{Listing, Window};
use crate::session::wait::{self, Timing};
use crate::session::{Answers, Session};
use crate::tree::element::GuardedElement;

/// Long enough for a change of Space.
pub const USUAL_WAIT_MS: u64 = 2000;
/// How often a window is made main again while its app, in front, names none as focused.
const MOST_REMINDERS: u32 = 3;

/// An app, or one of its windows.
#[derive(Debug, Clone, Copy)]
pub struct Front {
    pub pid: i32,
    pub window_id: Option<u32>,
}

impl Front {
    pub fn app(pid: i32) -> Self {
        let window_id = None;
        Self { pid, window_id }
    }

    /// Events for this receiver go out only while the app is in front.
    pub fn receiver(self) -> Receiver {
        Receiver {
            pid: Some(self.pid),
            focused: false,
            window_id: None,
        }
    }

    pub fn request(self) -> Op {
        Op::Activate {
            pid: self.pid,
            window_id: self.window_id,
        }
    }

    /// What to ask to see whether it is in front.
    pub fn look(self) -> Vec<Op> {
        let pid = Some(self.pid);
        let windows = self.window_id.map(|_| Op::Windows { pid });
        [Op::Apps].into_iter().chain(windows).collect()
    }

    fn listing(self, mut answers: Answers) -> Result<Listing<'static>> {
        let apps: Apps = answers.take()?;
        if apps.locked {
            return Err(apps::locked());
        }
        let is_needed = self.window_id.is_some() && apps::front_pid(&apps) == Some(self.pid);
        let windows = is_needed.then(|| answers.take()).transpose()?;
        Ok(Listing::new(apps, windows.unwrap_or_default()))
    }

    fn is_shown_by(self, Listing { apps, windows, .. }: &Listing) -> bool {
        // A sheet is never its app's focused window, nor is any window whose sheet has the focus.
        let unranked = |window: &Window| {
            window.known.ax_title.is_none() || !windows.iter().any(|other| other.known.focused)
        };
        let is_on_top = |id| {
            let shown = windows.iter().find(|w| w.window_id == id && w.on_screen);
            shown.is_some_and(|window| window.active || unranked(window))
        };
        apps::front_pid(apps) == Some(self.pid) && self.window_id.is_none_or(is_on_top)
    }

    /// Finder gives the focus to its desktop when it comes forward.
    fn has_lost_focus(self, now: &Listing) -> bool {
        let is_idle = |window: &Window| {
            !window.on_screen || (window.known.ax_title.is_some() && !window.known.focused)
        };
        self.window_id.is_some() && self.is_shown_by(now) && now.windows.iter().all(is_idle)
    }

    /// Waits until it is in front. `first` answers a [`Self::look`] made with the request.
    pub fn confirm(self, session: &Session, first: Answers, wait_ms: u64) -> Result<()> {
        let mut first = Some(first);
        let in_front = expect(session, |now: &Listing| self.is_shown_by(now));
        let (mut reminders, mut needs_reminder) = (0, false);
        let waited = wait::poll(session, Timing::new(wait_ms, 50), || {
            let now = self.listing(match first.take() {
                Some(first) => first,
                None if needs_reminder => session
                    .gate
                    .prepare(&[vec![self.request()], self.look()].concat())?,
                None => session.gate.call(&self.look())?,
            })?;
            needs_reminder = self.has_lost_focus(&now);
            reminders += u32::from(needs_reminder);
            if needs_reminder && reminders > MOST_REMINDERS {
                session
                    .notes
                    .add("the app is in front, but does not say that this window has the focus");
                return Ok(Some(()));
            }
            Ok((!needs_reminder && in_front.seen_in(Some(&now))).then_some(()))
        })?;
        waited.value.as_ref().map(drop).ok_or_else(|| {
            let what = match self.window_id {
                Some(id) => format!("window {id} to come to the front"),
                None => format!("the app with pid {} to come to the front", self.pid),
            };
            let hint =
                "Another app may be holding the focus: `macos-agent windows list` shows which.";
            waited.timed_out(&what).hint(hint)
        })
    }

    /// Brings it forward as a step towards an action.
    pub fn raise(self, session: &Session) -> Result<()> {
        let answers = session
            .gate
            .prepare(&[vec![self.request()], self.look()].concat())?;
        session
            .gate
            .staging(|| self.confirm(session, answers, USUAL_WAIT_MS))
            .map_err(|error| match error.code {
                Code::Timeout => Error {
                    code: Code::NotActionable,
                    ..error.retry(Retry::Never)
                },
                _ => error,
            })?;
        session.gate.take_turn()
    }

    /// Presses keys in the app, bringing it forward first if need be. With `only_to`, no other window may get them.
    pub fn press(self, session: &Session, chords: &[Chord], only_to: Option<u32>) -> Result<()> {
        let receiver = Receiver {
            window_id: only_to,
            ..self.receiver()
        };
        let keys: Vec<Op> = chords.iter().map(|chord| chord.press(receiver)).collect();
        self.with(session, || session.gate.call(&keys)).map(drop)
    }

    /// Runs `send`, whose call checks who would get its events. If it refuses because something
    /// else is in front, this is brought forward and it runs once more.
    pub fn with<T>(self, session: &Session, send: impl Fn() -> Result<T>) -> Result<T> {
        use FailureKind::{Covered, NotFocused, NotInFront};
        match send() {
            Err(error)
                if error.refused_any(&[NotInFront, Covered, NotFocused]) && !session.is_phone() =>
            {
                self.raise(session)?;
                send()
            }
            sent => sent,
        }
    }
}

impl From<&GuardedElement> for Front {
    fn from(element: &GuardedElement) -> Self {
        Self {
            pid: element.pid(),
            window_id: element.guard.window_id,
        }
    }
}
