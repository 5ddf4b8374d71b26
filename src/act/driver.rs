//! The action driver: locate the element, tell the gate, act, and report what changed.

use super::changes;
use super::done::Done;
use super::effect::expect;
use super::report::ActionReport;
use super::scroll_search::ScrollSearch;
use crate::act::changes::Before;
use crate::backends::contract;
use crate::backends::contract::FailureKind;
use crate::error::{Code, Delivery, Error, Result, Retry};
use crate::find::element::ElementLocator;
use crate::find::resolver::{self, Miss, Picking, Resolver};
use crate::find::selector::{Chosen, Matches, SelectorLocator};
use crate::find::shortcut;
use crate::find::{Found, aim, refs};
use crate::hint::{Advice, Hint};
use crate::output::{Outcome, Report};
use crate::read::last_observed::LastObserved;
use crate::read::plan::{self, NEAR_THE_SCREEN};
use crate::read::reader::Reader;
use crate::read::target::Target;
use crate::session::Session;
use crate::session::wait::Timing;
use crate::tree::NodeRef;

use crate::tree::element::GuardedElement;
use crate::tree::reading::Reading;
use crate::tree::reference::Ref;
use crate::view::NodeLine;
use crate::view::changes::Changes;
use std::cell::Cell;

use serde::Serialize;

pub const USUAL_TIMEOUT_MS: u64 = 5000;
/// How long an element gets to show what was done to it.
const EFFECT: Timing = Timing::new(1500, 100);

#[derive(Debug, Clone, Copy)]
pub struct Options {
    /// How long to wait for the element, unless as long as usual.
    pub timeout_ms: Option<u64>,
    pub shows_changes: bool,
}

impl Options {
    pub fn timing(self) -> Timing {
        Timing::new(self.timeout_ms.unwrap_or(USUAL_TIMEOUT_MS), 150)
    }
}

pub struct ActionRun<'a> {
    pub session: &'a Session,
    pub options: Options,
    pub reader: Reader<'a>,
    /// How the app looked before the first action.
    before: Option<Before>,
    /// In Unix milliseconds.
    began_ms: u64,
    /// Where to look afterwards: its app, and its window unless that was the one in front.
    after: Option<Target>,
    subject: Option<NodeLine>,
    complete: Cell<bool>,
    /// An action that may or may not have happened.
    doubt: Option<Error>,
    claim: Option<Claim>,

    /// Whether the app was in front when its element was found.
    pub is_in_front: bool,
    /// How long the app gets to react to something that it has already shown.
    pub reaction_ms: u64,
    /// A look at a phone takes seconds, so there `--no-changes` also spares the one that verifies.
    pub reads_back: bool,
}

/// What the element must still show once the app has settled.
struct Claim {
    /// How the verb fails otherwise. Without it, the verb only stops short of `verified`.
    failure: Option<String>,
    /// `None` where the reading neither shows the effect nor contradicts it.
    holds: Box<dyn Fn(NodeRef) -> Option<bool>>,
}

/// How a wait for an element's effect ended.
pub enum Confirmed {
    Seen,
    /// The element is no longer there to show it.
    Gone,
    /// It shows something else.
    Not(Box<Found>, Error),
}

impl<'a> ActionRun<'a> {
    pub fn new(session: &'a Session, options: Options, target: Target) -> Self {
        Self {
            session,
            options,
            reader: Reader::acting(session, target).observing(options.shows_changes),
            before: None,
            began_ms: contract::now_ms(),
            after: None,
            subject: None,
            complete: Cell::new(true),
            doubt: None,
            claim: None,

            is_in_front: false,
            reaction_ms: 0,
            reads_back: options.shows_changes || !session.is_phone(),
        }
    }

    /// What is on screen and near it.
    pub fn look(&self) -> Result<Reading> {
        self.reader.read(&plan::front(Some(NEAR_THE_SCREEN)))
    }

    pub fn resolver(&self) -> Resolver<'_> {
        Resolver::new(&self.reader).in_turn()
    }

    /// Looks until `pick` finds something, and otherwise fails with the last reason that it gave.
    pub fn await_look<T>(
        &self,
        timing: Timing,
        pick: impl Fn(&Reading) -> Result<T>,
    ) -> Result<(Reading, T)> {
        let locator = Picking(|reading: &Reading| pick(reading).map_err(Miss::NotYet));
        self.resolver().find(&locator, timing)
    }

    /// How long scrolling may go on while it still finds new rows.
    pub fn longest_scroll_ms(&self) -> u64 {
        self.options
            .timeout_ms
            .unwrap_or(if self.session.is_phone() {
                120_000
            } else {
                30_000
            })
    }

    /// Waits for an element to exist and be enabled, and scrolls to it.
    pub fn find(&self, locator: &ElementLocator) -> Result<Found> {
        let longest_ms = self.longest_scroll_ms();
        let mut scroller = ScrollSearch::new(self.session, locator, longest_ms);
        let (found, is_complete) =
            self.resolver()
                .reach(locator, self.options.timing(), &mut scroller)?;
        self.complete
            .update(|so_far| so_far && (is_complete || locator.is_ref()));
        Ok(found)
    }

    /// Finds the element and runs `act` on it. If it has moved meanwhile, it is found again.
    pub fn act_on<T>(
        &mut self,
        locator: &ElementLocator,
        mut act: impl FnMut(&mut Self, &Found) -> Result<T>,
    ) -> Result<T> {
        let mut found = self.find(locator)?;
        let first = found.element();
        while_stale(self.session, 3, |refusal| {
            if refusal.is_some() {
                found = self.find(locator)?;
                if !first.looks_like(&found.element()) {
                    return Err(resolver::changed().retry(Retry::Never));
                }
            }

            self.about_to_act(&found.reading, Some(found.at))?;
            act(self, &found)
        })
    }

    /// Like [`Self::act_on`]. With no changes to show, a ref is first tried without a walk of its window.
    pub fn act_on_at_once<T>(
        &mut self,
        locator: &ElementLocator,
        mut act: impl FnMut(&mut Self, &Found) -> Result<T>,
    ) -> Result<T> {
        let (session, known) = (self.session, locator.sole_ref());
        let known = known.filter(|_| !self.options.shows_changes);
        if let Some((found, line)) = known.and_then(|known| shortcut::to(known, &self.reader)) {
            session.gate.aim_at(aim(&found.reading, Some(found.at)));
            (self.is_in_front, self.subject) = (found.reading.app.active, Some(line));
            let sendings = session.gate.sendings();
            match act(self, &found) {
                Err(error) if is_lost(&error) && session.gate.sendings() == sendings => {}
                acted => return acted.inspect(|_| self.note_no_menu(found.el())),
            }
        }
        self.act_on(locator, act)
    }

    /// Spares the next command a walk, after a plain press of what opens no menu.
    pub fn note_no_menu(&self, pressed: NodeRef) {
        let may_open = pressed.children > 0
            || pressed.is_any(&["AXPopUpButton", "AXMenuButton", "AXComboBox"]);
        if !may_open && self.doubt.is_none() && !self.options.shows_changes {
            self.session.gate.is_outcome_known.set(true);
        }
    }

    /// Keeps how the app looks, to compare with afterwards, and names the element to act on.
    pub fn about_to_act(&mut self, reading: &Reading, subject: Option<usize>) -> Result<()> {
        self.session.gate.aim_at(aim(reading, subject));
        self.is_in_front = reading.app.active;
        // The action may change the window's title, or give another window the same.
        if let Some(id) = reading.window().and_then(|window| window.window_id)
            && self.reader.target.title.take().is_some()
        {
            self.reader.target.window_id = Some(id);
        }
        if self.session.gate.delivery().may_repeat() {
            self.before = self
                .options
                .shows_changes
                .then(|| Before::of(self.session, reading, self.began_ms))
                .transpose()?;
            // A look at the menus alone says nothing of the window.
            if reading.window().is_some() || reading.tree.windows().next().is_none() {
                LastObserved::record(self.session, reading)?;
            }
            let behind = reading.window_behind().and_then(|window| window.window_id);
            self.after = Some(match self.session.is_phone() {
                true => Target::default(),
                false => Target::window(reading.app.pid, behind),
            });
        }
        self.subject = subject
            .map(|at| refs::line(self.session, reading, at))
            .transpose()?;
        Ok(())
    }

    /// For a verb that brings something new about: all that `target` shows afterwards is a change.
    pub fn expect_news_from(&mut self, target: Target) {
        self.before = self
            .options
            .shows_changes
            .then(|| self.before.take().unwrap_or_default());
        self.after = Some(target);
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

    /// Where the element that was acted on is in a later read.
    fn subject_in(&self, reading: &Reading) -> Result<Option<usize>> {
        let refs = refs::assign(self.session, reading, &[])?;
        Ok(refs
            .into_iter()
            .find(|(_, r)| Some(*r) == self.subject_ref())
            .map(|(at, _)| at))
    }

    /// Waits until the element that was acted on shows the effect, which verifies the action.
    pub fn confirm(&self, effect: &str, shows: impl Fn(NodeRef) -> bool) -> Result<Confirmed> {
        self.session.gate.end_turn();
        let mut last = None;
        let waited = expect(self.session, |is_shown: &bool| *is_shown).within(EFFECT, || {
            let reading = self.look()?;
            let found = self.subject_in(&reading)?.map(|at| Found { reading, at });
            Ok(last
                .insert(found)
                .as_ref()
                .is_some_and(|found| shows(found.el())))
        })?;
        let name = self.subject();
        let hint = Hint::with("It may be asking something: run {}.", &[Advice::Snapshot]);
        let late = waited.timed_out(&format!("{name} {effect}")).hint(hint);
        match (waited.value, last) {
            (Some(_), _) => Ok(Confirmed::Seen),
            (None, Some(Some(found))) => Ok(Confirmed::Not(found.into(), late)),
            (None, Some(None)) => {
                self.session
                    .notes
                    .add(format!("{name} is no longer there to show the effect"));
                Ok(Confirmed::Gone)
            }
            (None, None) => Err(late),
        }
    }

    /// Has the element looked at once more when the app has settled, since apps take an effect back.
    pub fn claim(
        &mut self,
        failure: Option<String>,
        holds: impl Fn(NodeRef) -> Option<bool> + 'static,
    ) {
        self.claim = Some(Claim {
            failure,
            holds: Box::new(holds),
        });
    }

    fn check_claim(&self, settled: &Reading) -> Result<()> {
        let Some(claim) = &self.claim else {
            return Ok(());
        };
        let Some(at) = self.subject_in(settled)? else {
            return Ok(());
        };
        let holds = (claim.holds)(settled.tree.at(at));
        if expect(self.session, |holds: &bool| *holds).seen_in(holds.as_ref()) {
            return Ok(());
        }
        self.session.gate.withdraw_verified();
        match claim.failure.as_ref().filter(|_| holds.is_some()) {
            Some(failure) => {
                let now = refs::line(self.session, settled, at)?;
                let message = format!("{} {failure}", now.name());
                Err(Error::new(Code::NotActionable, message).hint(Hint::with(
                    "Run {} before acting again.",
                    &[Advice::Snapshot],
                )))
            }
            None => Ok(()),
        }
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
        session.gate.end_turn();

        let acted = !session.gate.delivery().may_repeat();
        let changes = match self.before.as_ref().zip(self.after.as_ref()) {
            Some((before, target)) if acted => {
                match changes::watch(session, before, target, self.reaction_ms) {
                    Ok((changes, settled)) => {
                        session.gate.is_outcome_known.set(true);
                        settled.map_or(Ok(()), |settled| self.check_claim(&settled))?;
                        Some(changes)
                    }
                    Err(error) if error.code == Code::Interrupted => return Err(error),
                    Err(error) => {
                        session
                            .notes
                            .add(format!("what changed could not be read: {error}"));
                        None
                    }
                }
            }
            Some(_) => Some(Changes::of(Vec::new())),
            None => None,
        };
        if let Some(doubt) = self
            .doubt
            .filter(|_| session.gate.delivery() != Delivery::Verified)
        {
            if !changes.as_ref().is_some_and(|changes| changes.changed) {
                return Err(doubt);
            }
            session.notes.add(format!(
                "{doubt}; judge by the changes, and do not repeat it"
            ));
        }
        Done {
            summary,
            element: self.subject,
            complete: self.complete.get(),
            details,
            changes,
            action: ActionReport::of(session),
        }
        .outcome()
    }
}

/// Makes an attempt again while its guard finds the element changed or gone before anything was
/// sent. A further attempt is given that refusal, and must find the element again.
fn while_stale<T>(
    session: &Session,
    attempts: u32,
    mut attempt: impl FnMut(Option<Error>) -> Result<T>,
) -> Result<T> {
    let mut refusal = None;
    for _ in 1..attempts {
        let sendings = session.gate.sendings();
        match attempt(refusal.take()) {
            Err(error) if is_lost(&error) && session.gate.sendings() == sendings => {
                refusal = Some(error)
            }
            ended => return ended,
        }
    }
    attempt(refusal)
}

fn is_lost(error: &Error) -> bool {
    error.refused_any(&[FailureKind::Stale, FailureKind::NotFound])
}

/// Runs `act` on a selector's element, chosen from `look` if there is one. A ref goes straight to
/// its element, and is looked for only if its guard fails; so is any element if `reselect` is set.
pub fn act_on_selected<T>(
    session: &Session,
    locator: &SelectorLocator,
    look: Option<Matches>,
    reselect: bool,
    mut act: impl FnMut(&GuardedElement) -> Result<T>,
) -> Result<(Chosen, T)> {
    let remembered = locator.remembered().filter(|_| look.is_none());
    let was_not_read = remembered.is_some();
    let mut chosen = remembered.map_or_else(|| locator.choose(look), Ok)?;
    // After a change, the same position is another element: only the same one will do.
    let by_position = locator.selector.nth.is_some() || locator.selector.node_id.is_some();
    let done = while_stale(
        session,
        1 + u32::from(was_not_read || reselect),
        |refusal| {
            match refusal {
                Some(refusal) if by_position => {
                    chosen = locator.find_again(&chosen.element)?.ok_or(refusal)?
                }
                Some(_) => chosen = locator.choose(None)?,
                None => {}
            }
            session.gate.aim_at(chosen.aim.clone());
            act(&chosen.element)
        },
    );
    match done {
        Err(error) if by_position && is_lost(&error) => Err(error.retry(Retry::Never)),
        done => Ok((chosen, done?)),
    }
}
