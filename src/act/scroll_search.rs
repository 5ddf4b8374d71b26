//! Looking for an element in lists that load their rows as they scroll.

use super::scroll;
use crate::backends::contract::{Frame, SCROLLS};
use crate::digest::digest;
use crate::error::{Code, Result};
use crate::find::element::ElementLocator;
use crate::find::resolver::Scroller;
use crate::session::Session;
use crate::session::wait::Wait;
use crate::tree::NodeRef;
use crate::tree::reading::Reading;
use crate::tree::scroll_area::ScrollArea;
use crate::tree::scroll_area::beyond;
use crate::tree::visibility::{self, Side, Visibility};
use std::collections::{HashMap, HashSet};

/// How long the end of a list gets to load more.
const LOADING_MS: u64 = 700;
/// How much longer the search gets each time that it meets new rows.
const GRACE_MS: u64 = 5000;

/// The search of one scroll area: down to its end, then up to its start.
struct Sweep {
    side: Option<Side>,
    /// Where it stood before the last scroll, and since when.
    position: Option<(u64, u64)>,
    by_wheel: bool,
    /// Where the user had it: its bar, and the points above its top.
    home: (Option<f64>, f64),
}

pub struct ScrollSearch<'a> {
    session: &'a Session,
    locator: &'a ElementLocator<'a>,
    /// How long the wait may become.
    longest_ms: u64,
    /// By the path of the scroll area.
    sweeps: HashMap<Vec<u32>, Sweep>,
    rows: HashSet<u64>,
    /// In the latest step of the search.
    has_scrolled: bool,
}

fn rows(area: ScrollArea<'_>) -> impl Iterator<Item = NodeRef<'_>> {
    let is_item = |el: &NodeRef| {
        el.is_row()
            || el
                .parent()
                .is_some_and(|up| up.is("AXList") && !up.in_web())
    };
    area.el.descendants().filter(is_item)
}

/// A list that ends well inside its area has nothing more to load.
fn may_hold_more(area: ScrollArea, on_phone: bool) -> bool {
    // A phone may list only what is in view. What keeps clear of both edges is no list, and a swipe there can do anything.
    if on_phone {
        let mut frames = area
            .content()
            .filter(|el| el.children == 0 || el.is_actionable())
            .filter_map(NodeRef::area);
        let is_near =
            |frame: &Frame, side| beyond(frame, &area.view, side) > -area.view.height / 12.0;
        return frames.any(|frame| {
            is_near(&frame, Side::Below)
                || (is_near(&frame, Side::Above) && area.el.offers(SCROLLS))
        }) || area.overflow(Side::Above) > 0.0;
    }
    let last = rows(area).filter_map(|row| row.frame).last();
    last.zip(area.el.frame).is_some_and(|(row, view)| {
        row.bottom() + row.height >= view.bottom() || area.overflow(Side::Above) > 0.0
    })
}

impl<'a> ScrollSearch<'a> {
    pub fn new(session: &'a Session, locator: &'a ElementLocator, longest_ms: u64) -> Self {
        Self {
            session,
            locator,
            longest_ms,
            sweeps: HashMap::new(),
            rows: HashSet::new(),
            has_scrolled: false,
        }
    }

    /// A ref's element is in the tree or gone, so no list is searched for it.
    fn areas<'r>(&self, reading: &'r Reading) -> (Vec<ScrollArea<'r>>, Vec<Visibility>) {
        let visibilities = visibility::survey(&reading.tree);
        let mut areas = ScrollArea::all(&self.locator.scope(reading), &visibilities);
        areas.retain(|_| !self.locator.is_ref());
        (areas, visibilities)
    }

    /// Scrolling sets the stage, and a list that will not scroll is no failure of the verb.
    fn quietly(&self, scroll: impl FnOnce() -> Result<bool>) -> Result<bool> {
        match self.session.gate.staging(scroll) {
            Err(error) if error.code != Code::Interrupted => Ok(false),
            scrolled => scrolled,
        }
    }
}

impl Scroller for ScrollSearch<'_> {
    fn stretch(&mut self, reading: &Reading, wait: &mut Wait) {
        let known = self.rows.len();
        let all = self.areas(reading).0.into_iter().flat_map(rows);
        self.rows.extend(
            all.filter_map(|row| row.subtree().find_map(NodeRef::says))
                .map(digest),
        );
        // A phone's list is passed a page at a time, on the way back too.
        let is_under_way = self.session.is_phone() && self.has_scrolled;
        if is_under_way || (!self.sweeps.is_empty() && self.rows.len() > known) {
            let wanted_ms = (wait.elapsed_ms() + GRACE_MS).min(self.longest_ms);
            wait.timeout_ms = wait.timeout_ms.max(wanted_ms);
        }
    }

    fn search(&mut self, reading: &Reading) -> Result<bool> {
        let (areas, visibilities) = self.areas(reading);
        let mut sweeps = std::mem::take(&mut self.sweeps);
        let scrolled = self.quietly(|| {
            for area in areas
                .into_iter()
                .filter(|area| may_hold_more(*area, self.session.is_phone()))
            {
                let sweep = sweeps
                    .entry(area.el.path())
                    .or_insert_with(|| Sweep::new(area));
                if sweep.advance(self.session, area, &visibilities)? {
                    return Ok(true);
                }
            }
            Ok(false)
        });
        self.sweeps = sweeps;
        self.has_scrolled = matches!(scrolled, Ok(true));
        scrolled
    }

    fn go_home(&self, reading: &Reading) {
        for area in self.areas(reading).0 {
            if let Some(sweep) = self.sweeps.get(&area.el.path()) {
                // The search has failed either way.
                let _ = self
                    .session
                    .gate
                    .staging(|| sweep.go_home(self.session, area));
            }
        }
    }

    fn reveal(&self, el: NodeRef, attempt: u32) -> Result<bool> {
        let visibilities = visibility::survey(el.tree);
        let scrolled =
            self.quietly(|| scroll::reveal(self.session, el, &visibilities, attempt > 0))?;
        self.session.clock.sleep(if scrolled { 60 } else { 0 })?;
        Ok(scrolled)
    }
}

impl Sweep {
    fn new(area: ScrollArea) -> Self {
        Self {
            side: Some(Side::Below),
            position: None,
            by_wheel: false,
            home: (
                area.bar(Side::Above).map(|(_, at)| at),
                area.overflow(Side::Above),
            ),
        }
    }

    fn go_home(&self, session: &Session, area: ScrollArea) -> Result<()> {
        let above = area.overflow(Side::Above) - self.home.1;
        match (area.bar(Side::Above), self.home.0) {
            (Some((bar, at)), Some(0.0)) if at > 0.0 => scroll::set_bar(session, bar, 0.0),
            _ if above >= 1.0 => area.scroll(session, Side::Above, above, self.by_wheel),
            _ if above <= -1.0 => area.scroll(session, Side::Below, -above, self.by_wheel),
            _ => Ok(()),
        }
    }

    /// Whether there is more to see.
    fn advance(
        &mut self,
        session: &Session,
        area: ScrollArea,
        visibilities: &[Visibility],
    ) -> Result<bool> {
        let (Some(mut side), now) = (self.side, area.position()) else {
            return Ok(false);
        };
        if let Some((_, since)) = self.position.filter(|(then, _)| *then == now) {
            // A swipe has no second way, and a dump has taken long enough.
            let may_yet_move = !session.is_phone();
            if may_yet_move && !self.by_wheel && !area.is_at_end(side, visibilities) {
                self.by_wheel = true;
            } else if may_yet_move && session.clock.elapsed_ms() - since < LOADING_MS {
                return Ok(true);
            } else {
                let began_at_top = self.home.0 == Some(0.0);
                self.side = Some(Side::Above).filter(|_| side == Side::Below && !began_at_top);
                let Some(up) = self.side else {
                    return Ok(false);
                };
                side = up;
            }
        }
        // Rows that were read need not be passed a page at a time.
        let read_ahead = if area.was_read_to(side) {
            area.overflow(side)
        } else {
            0.0
        };
        area.scroll(
            session,
            side,
            area.page(side).max(read_ahead),
            self.by_wheel,
        )?;
        self.position = Some((now, session.clock.elapsed_ms()));
        Ok(true)
    }
}
