//! Looking for an element in lists that load their rows as they scroll.

use super::scroll::{self, ScrollArea};
use crate::error::Result;
use crate::session::Session;
use crate::session::store::digest;
use crate::tree::NodeRef;
use crate::tree::visibility::{Side, Visibility};
use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

/// How long the end of a list gets to load more.
const LOADING: Duration = Duration::from_millis(700);

/// The search of one scroll area: down to its end, then up to its start.
struct Sweep {
    side: Option<Side>,
    /// Where it stood before the last scroll, and since when.
    position: Option<(u64, Instant)>,
    by_wheel: bool,
    /// Where the user had it: its bar, and the points above its top.
    home: (Option<f64>, f64),
}

#[derive(Default)]
pub struct ScrollSearch {
    /// By the path of the scroll area.
    sweeps: HashMap<Vec<u32>, Sweep>,
    rows: HashSet<u64>,
}

#[derive(PartialEq, Eq)]
pub enum Progress {
    Scrolling,
    Exhausted,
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
fn may_hold_more(area: ScrollArea) -> bool {
    let last = rows(area).filter_map(|row| row.frame).last();
    last.zip(area.el.frame).is_some_and(|(row, view)| {
        row.bottom() + row.height >= view.bottom() || area.overflow(Side::Above) > 0.0
    })
}

impl ScrollSearch {
    /// Whether scrolling has brought rows that were not seen before.
    pub fn has_new_rows(&mut self, areas: &[ScrollArea]) -> bool {
        let known = self.rows.len();
        let all = areas.iter().flat_map(|area| rows(*area));
        self.rows.extend(
            all.filter_map(|row| row.subtree().find_map(NodeRef::says))
                .map(digest),
        );
        !self.sweeps.is_empty() && self.rows.len() > known
    }

    /// Scrolls one step further, in the first list that has not been seen whole.
    pub fn step(
        &mut self,
        session: &Session,
        areas: &[ScrollArea],
        visibilities: &[Visibility],
    ) -> Result<Progress> {
        for area in areas.iter().filter(|area| may_hold_more(**area)) {
            let sweep = self.sweeps.entry(area.el.path()).or_insert_with(|| Sweep {
                side: Some(Side::Below),
                position: None,
                by_wheel: false,
                home: (
                    area.bar(Side::Above).map(|(_, at)| at),
                    area.overflow(Side::Above),
                ),
            });
            if sweep.advance(session, *area, visibilities)? {
                return Ok(Progress::Scrolling);
            }
        }
        Ok(Progress::Exhausted)
    }

    /// Puts the lists back where they were, after a search that found nothing.
    pub fn go_home(&self, session: &Session, areas: &[ScrollArea]) -> Result<()> {
        for area in areas {
            let Some(sweep) = self.sweeps.get(&area.el.path()) else {
                continue;
            };
            let above = area.overflow(Side::Above) - sweep.home.1;
            match (area.bar(Side::Above), sweep.home.0) {
                (Some((bar, at)), Some(0.0)) if at > 0.0 => scroll::set_bar(session, bar, 0.0)?,
                _ if above >= 1.0 => area.scroll(session, Side::Above, above, sweep.by_wheel)?,
                _ if above <= -1.0 => area.scroll(session, Side::Below, -above, sweep.by_wheel)?,
                _ => {}
            }
        }
        Ok(())
    }
}

impl Sweep {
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
            if !self.by_wheel && !area.is_at_end(side, visibilities) {
                self.by_wheel = true;
            } else if since.elapsed() < LOADING {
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
        let read_ahead = if area.was_read_whole() {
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
        self.position = Some((now, Instant::now()));
        Ok(true)
    }
}
