//! `scroll`.

use std::cell::Cell;

use super::flags::values;
use super::flags::verb::VerbFlags;
use super::run::Act;
use crate::act::done;
use crate::act::driver::ActionRun;
use crate::backends::contract::Gesture;
use crate::commands::flags::place::{self, Point};
use crate::error::{Code, Error, Result};
use crate::find::element::ElementLocator;
use crate::find::{Found, refs};
use crate::hint::{Advice, Hint};
use crate::output::{Outcome, word};
use crate::read::last_observed;
use crate::session::Session;
use crate::session::wait::Timing;
use crate::text;
use crate::tree::coverage::Extent;
use crate::tree::matching::{LabelOrRef, Purpose, is_container};
use crate::tree::reading::Reading;
use crate::tree::scroll_area::ScrollArea;
use crate::tree::visibility::{self, Side, Visibility};
use crate::tree::{NodeRef, surface};
use crate::view::NodeLine;
use clap::{Args, ValueEnum};
use serde::Serialize;

/// How long content gets to move, and to load more before its end is believed.
const MOVING: Timing = Timing::new(600, 60);
const LOADING: Timing = Timing::new(1200, 120);

#[derive(Clone, Copy, Default, ValueEnum, Serialize)]
#[serde(rename_all = "snake_case")]
enum Direction {
    Up,
    #[default]
    Down,
    Left,
    Right,
}

#[derive(Args)]
pub struct Scroll {
    /// Towards what should come into view
    #[arg(value_enum)]
    direction: Direction,
    /// The list or scroll area, or something in it [default: the largest that can move]
    #[arg(long = "in", value_name = "WHAT", value_parser = LabelOrRef::parse)]
    within: Option<LabelOrRef>,
    /// How far; with --until, the most [default: 1]
    #[arg(long, value_name = "N", value_parser = values::at_least_one::<u32>)]
    pages: Option<u32>,
    /// Go on until this text is on screen
    #[arg(long, value_name = "TEXT", value_parser = values::not_blank)]
    until: Option<String>,
    /// Turn the wheel over this point of the app's window
    #[arg(long, value_name = "X,Y", value_parser = place::point, allow_hyphen_values = true, conflicts_with_all = ["within", "until"])]
    at: Option<Point>,
    #[command(flatten)]
    flags: VerbFlags,
}

#[derive(Default, Serialize)]
struct Scrolled {
    direction: Direction,
    /// That moved the content.
    pages: u32,
    at_end: bool,
    /// The wheel was turned, and nothing showed whether that moved anything.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    unseen: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    found: Option<NodeLine>,
}

impl Scroll {
    /// Where there is no tree, a page is most of the window.
    fn turn_the_wheel(&self, run: &mut ActionRun, (x, y): Point) -> Result<(String, Scrolled)> {
        let window = place::aim_at(run, (x, y))?;
        let frame = window.el().frame.unwrap_or_default();
        let far = |side: f64| (side * 0.8 * f64::from(self.pages.unwrap_or(1))) as i32;
        let (dx, dy) = match self.direction {
            Direction::Up => (0, -far(frame.height)),
            Direction::Down => (0, far(frame.height)),
            Direction::Left => (-far(frame.width), 0),
            Direction::Right => (far(frame.width), 0),
        };
        crate::act::pointer::gesture(run, window.el(), Gesture::Scroll { dx, dy }, &[])?;
        let scrolled = Scrolled {
            direction: self.direction,
            unseen: true,
            ..Scrolled::default()
        };
        Ok((
            format!("turned the wheel {} over {x},{y}", word(&self.direction)),
            scrolled,
        ))
    }
}

impl Act for Scroll {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        done::dry_run::<Scrolled>(session)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let by_ref = self.within.as_ref().and_then(LabelOrRef::reference);
        self.flags.run(session, by_ref, |run| {
            if let Some(point) = self.at {
                return self.turn_the_wheel(run, point);
            }
            let start = self.find_area(run)?;
            run.about_to_act(&start.reading, Some(start.at))?;
            let scrolled = self.scroll(run, start)?;
            let (direction, pages) = (word(&self.direction), scrolled.pages);
            let plural = if pages == 1 { "" } else { "s" };
            let mut summary = format!(
                "scrolled {direction} {pages} page{plural} in {}",
                run.subject()
            );
            summary.extend(
                scrolled
                    .found
                    .iter()
                    .map(|line| format!(", found {}", line.name())),
            );
            if scrolled.unseen {
                let gesture = if session.is_phone() {
                    "swiped to scroll"
                } else {
                    "turned the wheel"
                };
                summary = format!(
                    "{gesture} {direction} over {}; no movement could be seen",
                    run.subject()
                );
            }
            summary.extend(scrolled.at_end.then_some(", end reached"));
            if let (Some(until), None) = (&self.until, &scrolled.found) {
                let message = format!("{} did not come into view: {summary}", text::quote(until));
                let hint = "Try the other direction, or another list with --in.";
                return Err(Error::new(Code::NotFound, message).hint(hint));
            }
            Ok((summary, scrolled))
        })
    }
}

impl Scroll {
    fn side(&self) -> Side {
        match self.direction {
            Direction::Up => Side::Above,
            Direction::Down => Side::Below,
            Direction::Left => Side::Left,
            Direction::Right => Side::Right,
        }
    }

    fn find_area(&self, run: &ActionRun) -> Result<Found> {
        let (reading, inside) = match &self.within {
            Some(what) => {
                let wanted = ElementLocator::new(run.session, what, Purpose::Scroll)?;
                run.find(&wanted)
                    .map(|found| (found.reading, Some(found.at)))?
            }
            None => (run.await_look(run.options.timing(), |_| Ok(()))?.0, None),
        };
        let inside = inside.map(|at| reading.tree.at(at));
        let roots = inside.map_or_else(|| surface::in_front(&reading), |el| vec![el]);
        let visibilities = visibility::survey(&reading.tree);
        let mut areas = ScrollArea::all(&roots, &visibilities);
        areas.sort_by_key(|area| area.is_at_end(self.side(), &visibilities));
        let around = inside.and_then(|el| {
            // A box that scrolls inside a page is no scroll area, and the wheel must be over it.
            let clips = |up: NodeRef| up.descendants().any(|inner| inner.pinned_side().is_some());
            let is_box = |up: NodeRef| {
                up.in_web()
                    && !up.is("AXWebArea")
                    && up.visible_frame().is_some()
                    && ((up == el && (is_container(el) || el.is("AXTextArea"))) || clips(up))
            };
            el.lineage().find(|up| up.is("AXScrollArea") || is_box(*up))
        });
        // Some apps scroll what they do not call a scroll area.
        let area = around
            .or(areas.first().map(|area| area.el))
            .or(roots.first().copied());
        let at = area
            .and_then(ScrollArea::new)
            .map(|area| area.el.at)
            .ok_or_else(|| {
                Error::new(Code::NotActionable, "there is nothing on screen to scroll").hint(
                    Hint::with("Run {} to see what the app shows.", &[Advice::Snapshot]),
                )
            })?;
        Ok(Found { reading, at })
    }

    fn until_in(&self, area: NodeRef, visibilities: &[Visibility]) -> Option<usize> {
        let wanted = text::fold(self.until.as_ref()?);
        let shows =
            |el: &NodeRef| last_observed::texts(*el).any(|text| text::fold(text).contains(&wanted));
        let mut visible = area
            .descendants()
            .filter(|el| visibilities[el.at] == Visibility::Visible);
        visible.find(shows).map(|el| el.at)
    }

    fn scroll(&self, run: &ActionRun, mut now: Found) -> Result<Scrolled> {
        let (session, side) = (run.session, self.side());
        let most = self
            .pages
            .unwrap_or(if self.until.is_some() { u32::MAX } else { 1 });
        let longest = run.longest_scroll_ms();
        let mut scrolled = Scrolled {
            direction: self.direction,
            ..Scrolled::default()
        };
        let mut by_wheel = false;
        loop {
            let visibilities = visibility::survey(&now.reading.tree);
            let area = ScrollArea::new(now.el()).ok_or_else(gone)?;
            if let Some(at) = self.until_in(area.el, &visibilities) {
                scrolled.found = Some(refs::line(run.session, &now.reading, at)?);
                return Ok(scrolled);
            }
            if scrolled.pages >= most
                || (scrolled.pages > 0 && session.clock.elapsed_ms() > longest)
            {
                // A list may load more once its last row shows.
                let has_grown = |reading: &Reading| {
                    let area = ScrollArea::new(reading.same_as(area.el)?)?;
                    (!area.is_at_end(side, &visibility::survey(&reading.tree))).then_some(())
                };
                // On a phone, only a swipe that moves nothing shows the end.
                scrolled.at_end = !session.is_phone()
                    && now.reading.covers(Extent::Walk)
                    && area.is_at_end(side, &visibilities)
                    && has_edge(area, side)
                    && run.resolver().until(LOADING, has_grown)?.is_none();
                return Ok(scrolled);
            }
            if !area.shows_movement() || !(run.reads_back || self.until.is_some()) {
                let pages = f64::from(self.pages.unwrap_or(1));
                area.scroll(session, side, area.page(side) * pages, true)?;
                scrolled.unseen = true;
                return Ok(scrolled);
            }
            area.scroll(session, side, area.page(side), by_wheel)?;
            let was = area.position();
            let timing = if area.is_at_end(side, &visibilities) {
                LOADING
            } else {
                MOVING
            };
            let is_in_sight = Cell::new(true);
            let moved = run.resolver().until(timing, |reading| {
                // A phone's bars fold away as it scrolls, which moves the list in the tree.
                let is_alike = |el: &NodeRef| {
                    session.is_phone()
                        && (&el.role, &el.identifier) == (&area.el.role, &area.el.identifier)
                };
                let again = reading
                    .same_as(area.el)
                    .or_else(|| reading.elements().find(is_alike));
                is_in_sight.set(again.is_some());
                // Where the wheel went on to the page, the box may have left the screen.
                let area = again?.lineage().find_map(|up| {
                    ScrollArea::new(up)
                        .filter(|_| up.depth() == area.el.depth() || up.is("AXScrollArea"))
                })?;
                (area.position() != was).then_some(area.el.at)
            })?;
            match moved {
                Some((reading, at)) => {
                    (now, scrolled.pages) = (Found { reading, at }, scrolled.pages + 1)
                }

                // What was not read again may well have moved, so it is not scrolled a second time.
                None if !by_wheel
                    && !is_in_sight.get()
                    && (area.bar(side).is_some() || session.is_phone()) =>
                {
                    scrolled.unseen = scrolled.pages == 0;
                    return Ok(scrolled);
                }
                None if !by_wheel
                    && area.bar(side).is_some()
                    && !area.is_at_end(side, &visibilities) =>
                {
                    by_wheel = true
                }
                None if area.hides(side) => {
                    let message = "nothing moved, although there is content further on";
                    let hint = "Name another list with --in; a verb reaches an element by its label without scrolling.";
                    return Err(Error::new(Code::NotActionable, message).hint(hint));
                }
                None => {
                    let ends_short = area.reach(side) < -1.0
                        && area.el.is("AXScrollArea")
                        && !area.el.descendants().any(|el| el.is("AXWebArea"));
                    scrolled.at_end = now.reading.covers(Extent::Walk)
                        && (scrolled.pages > 0
                            || has_edge(area, side)
                            || ends_short
                            || (session.is_phone() && area.el.is("AXScrollArea")));
                    scrolled.unseen = scrolled.pages == 0 && !scrolled.at_end;
                    return Ok(scrolled);
                }
            }
        }
    }
}

/// Without a bar, a list that shows only what is in view looks the same at its end as anywhere.
fn has_edge(area: ScrollArea, side: Side) -> bool {
    area.bar(side).is_some() || area.hides(side.opposite())
}

fn gone() -> Error {
    Error::new(Code::StaleRef, "the scroll area is no longer on screen")
}
