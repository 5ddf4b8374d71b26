//! The one resolver. A locator says what to read and what it means in a read; the resolver reads,
//! reads more when that leaves the answer open, waits, and has lists scrolled.

use super::Found;
use crate::backends::contract;
use crate::backends::contract::{ReadPlan, Viewport};
use crate::error::{Code, Error, Result};
use crate::hint::{Advice, Hint};
use crate::read::plan::{self, NEAR_THE_SCREEN};
use crate::read::reader::Reader;
use crate::session::wait::{Timing, Wait};
use crate::tree::NodeRef;
use crate::tree::coverage::{Extent, Shortfall};
use crate::tree::reading::Reading;

/// A locator may ask for a wider read this many times in one look.
const MOST_WIDENINGS: u32 = 2;
/// The pause between looks while a list is being scrolled.
const SCROLLING_MS: u64 = 40;

/// Why a read has nothing to act on.
#[derive(Debug)]
pub enum Miss {
    Absent,
    Disabled(usize),
    /// This sheet, dialog or menu lies over it.
    Blocked(usize),
    /// The wait goes on, and ends with this error.
    NotYet(Error),
    /// The wait goes on if this [may pass](Error::may_pass).
    Other(Error),
}

impl From<Error> for Miss {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

/// A read, and what a locator made of it.
pub struct Look<Match> {
    pub reading: Reading,
    pub picked: Result<Match, Miss>,
    /// The plan of the read, and how many came before it in this look.
    pub plan: ReadPlan,
    pub widenings: u32,
}

impl<Match> Look<Match> {
    pub fn is_absent(&self) -> bool {
        matches!(self.picked, Err(Miss::Absent))
    }

    /// The same plan with another viewport, unless it had that one or has left nothing out.
    pub fn with_viewport(&self, viewport: Option<Viewport>) -> Option<ReadPlan> {
        let may_help = self.plan.viewport != viewport && !self.reading.covers(Extent::All);
        may_help.then(|| ReadPlan {
            viewport,
            ..self.plan.clone()
        })
    }
}

/// One way to name something in an app: a label, a ref, a selector, a node id or a menu path.
pub trait Locator {
    type Match;

    /// The first read.
    fn plan(&self) -> ReadPlan {
        plan::front(Some(NEAR_THE_SCREEN))
    }

    fn pick(&self, reading: &Reading, plan: &ReadPlan) -> Result<Self::Match, Miss>;

    /// What to read next, if this look leaves the answer open.
    fn wider(&self, _: &Look<Self::Match>) -> Option<ReadPlan> {
        None
    }

    /// Whether what is absent now could still come.
    fn may_appear(&self) -> bool {
        true
    }

    /// The error for a search that ended with `miss`.
    fn explain(&self, _: &Reading, miss: Miss) -> Error {
        match miss {
            Miss::NotYet(error) | Miss::Other(error) => error,
            _ => Error::new(Code::NotFound, "nothing was found"),
        }
    }
}

/// A function as a locator, for what has no name: a dialog, an open menu, the next page.
pub struct Picking<Pick>(pub Pick);

impl<Match, Pick: Fn(&Reading) -> Result<Match, Miss>> Locator for Picking<Pick> {
    type Match = Match;

    fn pick(&self, reading: &Reading, _: &ReadPlan) -> Result<Match, Miss> {
        reading.missing_window().map_or(Ok(()), Err)?;
        reading.require_one_window()?;
        self.0(reading)
    }
}

/// Scrolls for the resolver, which cannot act itself.
pub trait Scroller {
    /// Gives a wait more time while scrolling brings rows that were not seen before.
    fn stretch(&mut self, reading: &Reading, wait: &mut Wait);
    /// Scrolls one step further. False if every list has been seen whole.
    fn search(&mut self, reading: &Reading) -> Result<bool>;
    /// Puts the lists back where they were, after a search that found nothing.
    fn go_home(&self, reading: &Reading);
    /// Scrolls towards an element. False if it is in view, or cannot be brought there.
    fn reveal(&self, el: NodeRef, attempt: u32) -> Result<bool>;
}

#[derive(Clone, Copy)]
pub struct Resolver<'r> {
    reader: &'r Reader<'r>,
    takes_turn: bool,
}

impl<'r> Resolver<'r> {
    pub fn new(reader: &'r Reader<'r>) -> Self {
        Self {
            reader,
            takes_turn: false,
        }
    }

    /// Keeps other agents from acting between a look and the action that follows from it.
    pub fn in_turn(self) -> Self {
        Self {
            takes_turn: true,
            ..self
        }
    }

    /// One look, with no waiting.
    pub fn look<L: Locator>(self, locator: &L) -> Result<Look<L::Match>> {
        self.widen(locator, self.read(locator, locator.plan(), 0)?)
    }

    fn read<L: Locator>(
        self,
        locator: &L,
        plan: ReadPlan,
        widenings: u32,
    ) -> Result<Look<L::Match>> {
        if self.takes_turn {
            self.reader.session.gate.take_turn()?;
        }
        let reading = self.reader.read(&plan)?;
        let picked = locator.pick(&reading, &plan);
        Ok(Look {
            reading,
            picked,
            plan,
            widenings,
        })
    }

    fn widen<L: Locator>(self, locator: &L, mut look: Look<L::Match>) -> Result<Look<L::Match>> {
        while let Some(plan) = locator
            .wider(&look)
            .filter(|_| look.widenings < MOST_WIDENINGS)
        {
            look = self.read(locator, plan, look.widenings + 1)?;
        }
        Ok(look)
    }

    /// Looks until there is a match or the time is up, and gives the last look.
    pub fn wait_for<L: Locator>(
        self,
        locator: &L,
        timing: Timing,
        mut scroller: Option<&mut dyn Scroller>,
    ) -> Result<Look<L::Match>> {
        let mut wait = Wait::start(self.reader.session, timing.timeout_ms);
        let (mut plan, mut may_widen) = (locator.plan(), true);
        let (since, mut is_scrolling) = (contract::now_ms(), false);
        loop {
            let began_ms = wait.elapsed_ms();
            // The rows that a list has scrolled past were read on the way.
            let reads_on = is_scrolling && plan.viewport == Some(plan::EVERYWHERE);
            let next = ReadPlan {
                viewport: if reads_on {
                    Some(plan::FROM_THE_SCREEN_ON)
                } else {
                    plan.viewport
                },
                actions_since: is_scrolling.then_some(since),
                ..plan.clone()
            };
            let look = match self.read(locator, next, 0) {
                Ok(look) if may_widen && !(reads_on && look.is_absent()) => {
                    self.widen(locator, look)
                }
                look => look,
            };
            let look = match look {
                Ok(look) => look,
                // Waiting does not start an app.
                Err(error)
                    if error.code != Code::NotFound && error.may_pass() && wait.left_ms() > 0 =>
                {
                    wait.pause(timing.poll_ms)?;
                    continue;
                }
                Err(error) => return Err(error),
            };
            match &look.picked {
                Err(Miss::Absent) if !locator.may_appear() => return Ok(look),
                Err(Miss::Other(error)) if !error.may_pass() => return Ok(look),
                Err(_) => {}
                Ok(_) => return Ok(look),
            }
            // Later looks begin as wide as this one. What is too slow to read is scrolled to instead.
            if look.widenings > 0 {
                may_widen = look.reading.covers(Extent::Walk);
                plan = if may_widen {
                    look.plan.clone()
                } else {
                    locator.plan()
                };
            }
            if let Some(scroller) = scroller.as_mut().filter(|_| look.is_absent()) {
                scroller.stretch(&look.reading, &mut wait);
            }
            // Another look that uses up its time is begun only if it can end in time.
            let is_slow = look.widenings == 0 && look.reading.tree.ran_out_of_time();
            let next_ms = if is_slow {
                wait.elapsed_ms() - began_ms
            } else {
                0
            };
            if wait.left_ms() <= next_ms {
                scroller.inspect(|scroller| scroller.go_home(&look.reading));
                return Ok(look);
            }
            let searcher = scroller.as_mut().filter(|_| look.is_absent());
            is_scrolling = searcher.map_or(Ok(false), |scroller| scroller.search(&look.reading))?;
            match is_scrolling {
                true => self.reader.session.pause(SCROLLING_MS),
                false => wait.pause(timing.poll_ms),
            }?;
        }
    }

    /// Waits for a match, and fails with the reason why there is none.
    pub fn find<L: Locator>(self, locator: &L, timing: Timing) -> Result<(Reading, L::Match)> {
        let look = self.wait_for(locator, timing, None)?;
        match look.picked {
            Ok(found) => Ok((look.reading, found)),
            Err(miss) => Err(explain(locator, &look.reading, miss)),
        }
    }

    /// Waits for something that may well not come.
    pub fn until<T>(
        self,
        timing: Timing,
        pick: impl Fn(&Reading) -> Option<T>,
    ) -> Result<Option<(Reading, T)>> {
        let locator = Picking(|reading: &Reading| pick(reading).ok_or(Miss::Absent));
        let look = self.wait_for(&locator, timing, None)?;
        match look.picked {
            Err(Miss::Other(error)) => Err(error),
            picked => Ok(picked.ok().map(|found| (look.reading, found))),
        }
    }

    /// Like [`Self::find`], scrolling for the element and then to it. That is a courtesy to AX
    /// actions, so an element that stays out of sight is still found. Also says whether it was picked
    /// from a read of the whole window.
    pub fn reach(
        self,
        locator: &impl Locator<Match = usize>,
        timing: Timing,
        scroller: &mut dyn Scroller,
    ) -> Result<(Found, bool)> {
        let Look {
            reading,
            picked,
            plan,
            ..
        } = self.wait_for(locator, timing, Some(&mut *scroller))?;
        let at = picked.map_err(|miss| explain(locator, &reading, miss))?;
        let is_complete = reading.covers(Extent::All);
        let mut found = Found { reading, at };
        for attempt in 0..3 {
            if !scroller.reveal(found.el(), attempt)? {
                break;
            }
            let Look {
                reading, picked, ..
            } = match self.read(locator, locator.plan(), 0)? {
                near if near.picked.is_err() && near.plan.viewport != plan.viewport => {
                    self.read(locator, plan.clone(), 0)?
                }
                near => near,
            };
            let again = picked.map(|at| Found { reading, at }).ok();
            found = again
                .filter(|again| again.element().looks_like(&found.element()))
                .ok_or_else(changed)?;
        }
        found.reading.keep_window_of(found.at);
        Ok((found, is_complete))
    }
}

/// A read that was cut short proves no absence, and makes no ref stale.
pub fn explain(locator: &impl Locator, reading: &Reading, miss: Miss) -> Error {
    let error = locator.explain(reading, miss);
    match reading
        .shortfall(Extent::Walk)
        .filter(|_| reading.elsewhere.is_none() || error.code == Code::StaleRef)
    {
        Some(Shortfall { cause, .. }) if error.code == Code::NotFound => Error {
            code: Code::Timeout,
            message: format!("{error}, as far as it was read: {cause}"),
            ..error
        },
        Some(shortfall) if error.code == Code::StaleRef => {
            Error::from(shortfall).hint("The element may still be there.")
        }
        _ => error,
    }
}

pub fn changed() -> Error {
    let hint = Hint::with("Run {} to see what is there now.", &[Advice::Controls]);
    Error::new(
        Code::StaleRef,
        "the element changed while it was being reached",
    )
    .hint(hint)
}
