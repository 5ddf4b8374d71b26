//! Waiting for a verb's element: looking further, scrolling for it, and giving up in time.

use super::element::{ElementLocator, Miss};
use super::refs::NEAR_THE_SCREEN;
use crate::act::driver::{ActionRun, Found, STRETCHED_TIMEOUT_MS, USUAL_TIMEOUT_MS};
use crate::act::scroll::{self, ScrollArea};
use crate::act::scroll_search::{Progress, ScrollSearch};
use crate::backends::contract::Viewport;
use crate::error::{Code, Error, Result};
use crate::session::wait::{self, Timing};
use crate::tree::NodeRef;
use crate::tree::element::GuardedElement;
use crate::tree::reading::Reading;
use crate::tree::visibility::{self, Visibility};
use crate::view::EVERYWHERE;

/// The deadline moves, so the checks keep it and not the wait.
const UNTIL_TOLD: Timing = Timing::new(u64::MAX, 40);
const IDLE_PAUSE_MS: u64 = 150;
/// A table with no more hidden rows than this is read whole before one of its rows is acted on.
const FEW_ROWS: u32 = 300;

struct Seek<'s> {
    run: &'s ActionRun<'s>,
    wanted: &'s ElementLocator,
    start_ms: u64,
    patience_ms: u64,
    hunt: ScrollSearch,
    viewport: Viewport,
    may_widen: bool,
    /// How long the last look took, if it used up its time on what is near the screen alone.
    slow_look_ms: Option<u64>,
}

pub fn find(run: &ActionRun, wanted: &ElementLocator) -> Result<Found> {
    let mut seek = Seek {
        run,
        wanted,
        start_ms: run.session.elapsed_ms(),
        patience_ms: run.patience.timeout_ms(),
        hunt: ScrollSearch::default(),
        viewport: NEAR_THE_SCREEN,
        may_widen: true,
        slow_look_ms: None,
    };
    let waited = wait::poll(run.session, UNTIL_TOLD, || match seek.check() {
        Err(error) if seek.elapsed_ms() >= seek.patience_ms => Err(error.ending_wait()),
        checked => checked,
    })?;
    waited.or_timed_out("the element")
}

impl Seek<'_> {
    fn elapsed_ms(&self) -> u64 {
        self.run.session.elapsed_ms() - self.start_ms
    }

    fn look(&mut self) -> Result<(Reading, Result<usize, Miss>)> {
        let (session, wanted) = (self.run.session, self.wanted);
        let began_ms = self.elapsed_ms();
        let reading = self.run.look_at(self.viewport).map_err(final_if_absent)?;
        let is_slow = self.viewport == NEAR_THE_SCREEN && reading.tree.ran_out_of_time();
        self.slow_look_ms = is_slow.then(|| self.elapsed_ms() - began_ms);
        let picked = wanted.pick(session, &reading)?;
        let is_doubtful = match picked {
            Ok(at) => !wanted.is_ref() && may_have_twin(reading.tree.at(at)),
            Err(ref miss) => *miss == Miss::Absent && reading.has_gaps(),
        };
        if !is_doubtful || !self.may_widen || is_slow {
            return Ok((reading, picked));
        }
        let reading = self.run.look_at(EVERYWHERE)?;
        // Where hidden rows are too slow to read, they are scrolled to instead.
        self.may_widen = reading.tree.cut_short().is_none();
        self.viewport = if self.may_widen {
            EVERYWHERE
        } else {
            NEAR_THE_SCREEN
        };
        let picked = wanted.pick(session, &reading)?;
        Ok((reading, picked))
    }

    fn check(&mut self) -> Result<Option<Found>> {
        let (session, wanted) = (self.run.session, self.wanted);
        session.take_turn()?;
        let (reading, miss) = match self.look()? {
            (reading, Ok(at)) => return self.bring_into_view(reading, at).map(Some),
            (reading, Err(miss)) => (reading, miss),
        };
        let visibilities = visibility::survey(&reading.tree);
        let areas = ScrollArea::all(&wanted.scope(&reading), &visibilities);
        let may_hunt = miss == Miss::Absent && wanted.may_hunt();
        if may_hunt && self.hunt.has_new_rows(&areas) {
            let longest = self.run.patience.timeout.unwrap_or(STRETCHED_TIMEOUT_MS);
            self.patience_ms =
                (self.elapsed_ms() + USUAL_TIMEOUT_MS).clamp(self.patience_ms, longest);
        }
        // Another such look is begun only if it can end in time.
        let next_end_ms = self.elapsed_ms() + self.slow_look_ms.unwrap_or(0);
        if next_end_ms >= wanted.patience_ms(session, &miss, self.patience_ms) {
            // The search has failed either way.
            let _ = session.staging(|| self.hunt.go_home(session, &areas));
            return Err(wanted.explain(session, &reading, miss).ending_wait());
        }
        let progress =
            may_hunt.then(|| session.staging(|| self.hunt.step(session, &areas, &visibilities)));
        match progress {
            Some(Ok(Progress::Scrolling)) => {}
            Some(Err(error)) if error.code == Code::Interrupted => return Err(error),
            _ => session.pause(IDLE_PAUSE_MS)?,
        }
        Ok(None)
    }

    /// Scrolling is a courtesy to AX actions, so an element that stays out of sight is still found.
    fn bring_into_view(&self, mut reading: Reading, mut at: usize) -> Result<Found> {
        let (session, wanted) = (self.run.session, self.wanted);
        for attempt in 0..3 {
            let (el, visibilities) = (reading.tree.at(at), visibility::survey(&reading.tree));
            if !matches!(visibilities[at], Visibility::Outside { .. }) || !wanted.scrolls_to_it() {
                break;
            }
            match session.staging(|| scroll::reveal(session, el, &visibilities, attempt > 0)) {
                Ok(true) => session.sleep(60)?,
                Err(error) if error.code == Code::Interrupted => return Err(error),
                Ok(false) | Err(_) => break,
            }
            let was = GuardedElement::new(el);
            reading = self.run.look_at(self.viewport)?;
            let same = |at: &usize| GuardedElement::new(reading.tree.at(*at)).looks_like(&was);
            at = wanted
                .pick(session, &reading)?
                .ok()
                .filter(same)
                .ok_or_else(changed)?;
        }
        Ok(Found { reading, at })
    }
}

fn may_have_twin(el: NodeRef) -> bool {
    let table = el.row().and_then(NodeRef::parent);
    table.is_some_and(|table| (1..=FEW_ROWS).contains(&table.unread()))
}

/// Waiting does not start an app.
pub fn final_if_absent(error: Error) -> Error {
    match error.code {
        Code::NotFound => error.ending_wait(),
        _ => error,
    }
}

pub fn changed() -> Error {
    Error::new(
        Code::StaleRef,
        "the element changed while it was being reached",
    )
    .hint("Run `macos-agent snapshot -i` to see what is there now.")
    .ending_wait()
}
