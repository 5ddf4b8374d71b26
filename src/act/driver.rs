//! One verb from start to end: find the element, act on it, and report what changed.

use super::changes::{self, Changes, ViewState};
use super::done::{self, Done};
use crate::backends::contract::{FailureKind, Viewport};
use crate::error::{Code, Delivery, Error, Result};
use crate::find::element::ElementLocator;
use crate::find::refs::{self, NEAR_THE_SCREEN, Ref};
use crate::find::resolver::{self, changed, final_if_absent};
use crate::output::{Outcome, Report};
use crate::read::last_observed::LastObserved;
use crate::read::reader::{self, Reader};
use crate::read::target::{Target, TargetFlags};
use crate::session::Session;
use crate::session::wait::{self, Timing};
use crate::tree::NodeRef;
use crate::tree::element::GuardedElement;
use crate::tree::reading::Reading;
use crate::view::NodeLine;
use clap::Args;
use serde::Serialize;

pub const USUAL_TIMEOUT_MS: u64 = 5000;
/// How long an element gets to show what was done to it.
const EFFECT: Timing = Timing::new(1500, 100);
/// While scrolling still finds new rows.
pub const STRETCHED_TIMEOUT_MS: u64 = 30_000;
#[derive(Debug, Clone, Default, Args)]
pub struct WaitFlags {
    /// How long to wait for the element or app [default: 5000; 15000 for a launch; up to 30000
    /// while scrolling finds new rows]
    #[arg(long, value_name = "MS")]
    pub timeout: Option<u64>,
    /// Do not wait for the app to settle or print what changed
    #[arg(long)]
    pub no_changes: bool,
}

impl WaitFlags {
    pub fn timeout_ms(&self) -> u64 {
        self.timeout.unwrap_or(USUAL_TIMEOUT_MS)
    }

    pub fn timing(&self) -> Timing {
        Timing::new(self.timeout_ms(), 120)
    }
}

#[derive(Debug, Clone, Default, Args)]
pub struct VerbFlags {
    #[command(flatten)]
    pub patience: WaitFlags,
    #[command(flatten)]
    pub target: TargetFlags,
}

/// An element in the read that found it.
pub struct Found {
    pub reading: Reading,
    pub at: usize,
}

impl Found {
    pub fn el(&self) -> NodeRef<'_> {
        self.reading.tree.at(self.at)
    }

    pub fn element(&self) -> GuardedElement {
        GuardedElement::new(self.el())
    }
}

pub struct ActionRun<'a> {
    pub session: &'a Session<'a>,
    pub patience: &'a WaitFlags,
    pub reader: Reader<'a>,
    /// How the app looked before the first action.
    before: Option<ViewState>,
    /// Where to look afterwards: its app, and its window unless that was the one in front.
    after: Option<Target>,
    subject: Option<NodeLine>,
    complete: bool,
    /// An action that may or may not have happened.
    doubt: Option<Error>,
}

impl<'a> ActionRun<'a> {
    pub fn new(session: &'a Session<'a>, patience: &'a WaitFlags, target: Target) -> Self {
        Self {
            session,
            patience,
            reader: Reader::acting(session, target),
            before: None,
            after: None,
            subject: None,
            complete: true,
            doubt: None,
        }
    }

    /// Runs a verb on the app that its ref or its flags name. A dry run does nothing.
    pub fn run<Details: Serialize + Default + Send + 'static>(
        session: &'a Session<'a>,
        flags: &'a VerbFlags,
        by_ref: Option<Ref>,
        verb: impl FnOnce(&mut Self) -> Result<(String, Details)>,
    ) -> Result<Outcome> {
        if session.policy.dry_run {
            return done::dry_run::<Details>(session);
        }
        let target = refs::target(session, by_ref, &flags.target)?;
        let mut run = Self::new(session, &flags.patience, target);
        let (summary, details) = verb(&mut run)?;
        run.finish(summary, details)
    }

    /// What is on screen and near it.
    pub fn look(&self) -> Result<Reading> {
        self.look_at(NEAR_THE_SCREEN)
    }

    pub fn look_at(&self, viewport: Viewport) -> Result<Reading> {
        self.reader.read(&reader::front_plan(Some(viewport)))
    }

    /// Looks until `pick` finds something, and gives it with the look. Otherwise the error is the
    /// last reason that `pick` gave.
    pub fn await_look<T>(
        &self,
        timing: Timing,
        mut pick: impl FnMut(&Reading) -> Result<T>,
    ) -> Result<(Reading, T)> {
        let waited = wait::poll(self.session, timing, || {
            self.session.take_turn()?;
            let reading = self.look().map_err(final_if_absent)?.with_window()?;
            let picked = pick(&reading)?;
            Ok(Some((reading, picked)))
        })?;
        let obstacle = waited
            .obstacle
            .unwrap_or_else(|| Error::failed("nothing was found"));
        waited.value.ok_or(obstacle)
    }

    /// Waits for the wanted element to exist and be enabled, and scrolls to it.
    pub fn find(&self, wanted: &ElementLocator) -> Result<Found> {
        resolver::find(self, wanted)
    }

    /// Finds the element and runs `act` on it. If it has moved meanwhile, it is found again.
    pub fn act_on<T>(
        &mut self,
        wanted: &ElementLocator,
        mut act: impl FnMut(&mut Self, &Found) -> Result<T>,
    ) -> Result<T> {
        let mut first: Option<GuardedElement> = None;
        let mut attempts = 0;
        loop {
            let found = self.find(wanted)?;
            if !first
                .get_or_insert_with(|| found.element())
                .looks_like(&found.element())
            {
                return Err(changed().lasting());
            }
            self.complete &= wanted.is_ref() || !found.reading.has_gaps();
            self.about_to_act(&found.reading, Some(found.at))?;
            attempts += 1;
            let sent_before = self.session.sendings();
            match act(self, &found) {
                Err(error) if error.refused(FailureKind::Stale) && attempts < 3 => {
                    if self.session.sendings() != sent_before {
                        return Err(error);
                    }
                }
                done => return done,
            }
        }
    }

    /// Keeps how the app looks, to compare with afterwards, and names the element to act on.
    pub fn about_to_act(&mut self, reading: &Reading, subject: Option<usize>) -> Result<()> {
        self.session.chosen_app.set(Some(reading.app.pid));
        if self.session.delivery().may_repeat() {
            self.before = match self.patience.no_changes {
                true => None,
                false => Some(ViewState::take(self.session, reading)?),
            };
            LastObserved::record(self.session, reading)?;
            let behind = reading.window_behind().and_then(|window| window.window_id);
            self.after = Some(Target::window(reading.app.pid, behind));
        }
        self.subject = subject.map(|at| self.line(reading, at)).transpose()?;
        Ok(())
    }

    /// For a verb that brings something new about: all that `target` shows afterwards is a change.
    pub fn expect_news_from(&mut self, target: Target) {
        self.before = (!self.patience.no_changes).then(|| self.before.take().unwrap_or_default());
        self.after = Some(target);
    }

    /// An element's line, with its ref.
    pub fn line(&self, reading: &Reading, at: usize) -> Result<NodeLine> {
        let reference = refs::assign_one(self.session, reading, at)?;
        Ok(NodeLine::new(reading.tree.at(at), reference, 0, false))
    }

    /// `@e5 [button] "Save"`.
    pub fn subject(&self) -> String {
        self.subject
            .as_ref()
            .map(NodeLine::name)
            .unwrap_or_default()
    }

    pub fn subject_ref(&self) -> Option<Ref> {
        self.subject.as_ref()?.reference
    }

    /// Waits until the element that was acted on shows the effect, which verifies the action.
    pub fn confirm(&self, effect: &str, shows: impl Fn(NodeRef) -> bool) -> Result<()> {
        self.session.end_turn();
        let mut is_there = true;
        let waited = wait::poll(self.session, EFFECT, || {
            let reading = self.look()?;
            let refs = refs::assign(self.session, &reading, &[])?;
            let subject = refs.iter().find(|(_, r)| Some(**r) == self.subject_ref());
            is_there = subject.is_some();
            Ok(subject
                .filter(|(at, _)| shows(reading.tree.at(**at)))
                .map(drop))
        })?;
        let name = self.subject();
        match (waited.value, is_there) {
            (Some(()), _) => self.session.verified(),
            (None, false) => self
                .session
                .note(format!("{name} is no longer there to show the effect")),
            (None, true) => {
                let hint = "It may be asking something: run `macos-agent snapshot`.";
                return Err(waited.timed_out(&format!("{name} {effect}")).hint(hint));
            }
        }
        Ok(())
    }

    /// Lets an action pass whose outcome is unknown, as a press is that opens a menu and then
    /// blocks. The verb fails in the end unless the app is seen to have changed.
    pub fn allowing_doubt<T>(&mut self, acted: Result<T>) -> Result<Option<T>> {
        match acted {
            Err(error) if error.leaves_doubt() => {
                self.doubt = Some(error);
                Ok(None)
            }
            acted => acted.map(Some),
        }
    }

    pub fn finish<Details: Serialize + Send + 'static>(
        self,
        summary: String,
        details: Details,
    ) -> Result<Outcome> {
        let session = self.session;
        session.end_turn();
        let acted = !session.delivery().may_repeat();
        let changes = match self.before.as_ref().zip(self.after.as_ref()) {
            Some((before, target)) if acted => match changes::watch(session, before, target) {
                Ok(changes) => Some(changes),
                Err(error) if error.code == Code::Interrupted => return Err(error),
                Err(error) => {
                    session.note(format!("what changed could not be read: {error}"));
                    None
                }
            },
            Some(_) => Some(Changes::of(Vec::new())),
            None => None,
        };
        if let Some(doubt) = self
            .doubt
            .filter(|_| session.delivery() != Delivery::Verified)
        {
            if !changes.as_ref().is_some_and(|changes| changes.changed) {
                return Err(doubt);
            }
            session.note(format!(
                "{doubt}; judge by the changes, and do not repeat it"
            ));
        }
        Done {
            summary,
            element: self.subject,
            complete: self.complete,
            details,
            changes,
            action: session.action(),
        }
        .outcome()
    }
}
