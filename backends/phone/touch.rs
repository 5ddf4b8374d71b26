//! Where a finger may land: on its element, and neither on the keyboard nor on another control.

use std::time::Duration;

use super::call::{Call, Target};
use super::screen::{Screen, WINDOW};
use super::view::{FIELD, SCROLL_AREA, SWITCH};
use super::{Driver, Point};
use crate::backends::contract::{
    self, Failure, FailureKind, Frame, Gesture, Needs, Place, Pointer,
};
use crate::backends::engine::Element;

/// In fractions of a frame.
pub const MIDDLE: Point = (0.5, 0.5);
/// How long the keyboard takes to slide in or out.
pub const SLIDING: Duration = Duration::from_millis(300);
/// Of the extent that is swiped over. The rest keeps clear of the system's gestures at the edges, and
/// leaves room for a fling.
const LONGEST_SWIPE: f64 = 0.6;
const MOST_SWIPES: f64 = 10.0;

impl<D: Driver> Call<'_, D> {
    pub fn point(&mut self, pointer: &Pointer) -> Result<contract::Point, Failure> {
        let (driver, tool) = (self.driver, self.tool);
        let (x, y) = match pointer.at {
            Place::Element { located, x, y, .. } => {
                let target = self
                    .located
                    .get(located as usize)
                    .cloned()
                    .map_or_else(|| self.target(), Ok)?;
                match pointer.gesture {
                    Gesture::Scroll { dx, dy } => self.swipe(&target, dx.into(), dy.into()),
                    _ => self.tap(target, (x, y)),
                }?
            }
            Place::Point(point) if matches!(pointer.gesture, Gesture::Click { .. }) => {
                let at = (point.x.into(), point.y.into());
                self.check(pointer.receiver)?;
                self.send(|| driver.tap(tool, at, false)).map(|()| at)?
            }
            _ => return Err(super::cannot("a swipe needs an element")),
        };
        Ok(contract::Point {
            x: x as i32,
            y: y as i32,
        })
    }

    /// `aim` is in fractions of the element's frame.
    pub fn tap(&mut self, target: Target, aim: Point) -> Result<Point, Failure> {
        let (driver, tool, view) = (self.driver, self.tool, target.screen.view(target.element));
        let free = spots(&target.screen, target.element, aim)?;
        let keyboard_top = (!view.is_key)
            .then(|| driver.keyboard_top(tool, &target.screen))
            .flatten();
        if let Some(at) = free
            .into_iter()
            .find(|(_, y)| keyboard_top.is_none_or(|top| *y < top))
        {
            return self
                .send(|| driver.tap(tool, at, view.subrole == SWITCH))
                .map(|()| at);
        }
        let under_keyboard = covered("the keyboard lies over the element")
            .hint("Close the keyboard with `macos-agent press return`, or scroll.");
        if std::mem::replace(&mut self.memory.has_hidden_keyboard, true) {
            return Err(under_keyboard);
        }
        // That only sets the stage, so the tap still counts as not sent.
        let hidden = self.send(|| driver.hide_keyboard(tool));
        self.has_sent = false;
        hidden.map_err(|_| under_keyboard)?;
        tool.cancel.sleep(SLIDING);
        let (moved, _) = self.locate(
            &target.guard,
            &Needs {
                enabled: true,
                ..Needs::default()
            },
        )?;
        self.tap(moved, aim)
    }

    /// Reveals this much more to the right and below. Up to a page is one swipe.
    fn swipe(
        &mut self,
        Target {
            screen, element, ..
        }: &Target,
        dx: f64,
        dy: f64,
    ) -> Result<Point, Failure> {
        let (driver, tool) = (self.driver, self.tool);
        let bottom = driver.keyboard_top(tool, screen).unwrap_or(f64::MAX);
        let area = screen.visible_frame(*element).map(|area| Frame {
            height: area.height.min(bottom - area.y),
            ..area
        });
        let area = area
            .filter(|area| !area.is_empty())
            .ok_or_else(|| covered("nothing of the list can be touched"))?;
        let pages = (dx.abs() / area.width).max(dy.abs() / area.height);
        let is_one = pages * area.height <= screen.view(*element).frame.height;
        let count = if is_one {
            1.0
        } else {
            (pages / LONGEST_SWIPE).ceil().min(MOST_SWIPES)
        };
        let half = |distance: f64, extent: f64| {
            (distance.abs() / count)
                .min(extent * LONGEST_SWIPE)
                .copysign(distance)
                / 2.0
        };
        let ((x, y), (across, down)) =
            (area.middle(), (half(dx, area.width), half(dy, area.height)));
        // A finger that hardly moves is a long press.
        if across.hypot(down) < screen.view(WINDOW).frame.width / 50.0 {
            return Err(covered("too little of the list is on screen to swipe over"));
        }
        for _ in 0..count as u32 {
            self.send(|| driver.swipe(tool, (x + across, y + down), (x - across, y - down)))?;
        }
        Ok((x, y))
    }
}

fn covered(message: &str) -> Failure {
    Failure::new(FailureKind::Covered, message)
}

/// The points at which a tap would reach the element, the best first.
fn spots(screen: &Screen, element: Element, aim: Point) -> Result<Vec<Point>, Failure> {
    let part = screen
        .visible_frame(element)
        .ok_or_else(|| covered("the element is not on screen"))?;
    let at = |frame: Frame, (x, y): Point| {
        (
            (frame.x + frame.width * x).floor(),
            (frame.y + frame.height * y).floor(),
        )
    };
    let aimed = at(screen.view(element).frame, aim);
    if element == WINDOW {
        return Ok(vec![aimed]);
    }
    let grid = [0.5, 0.2, 0.8]
        .into_iter()
        .flat_map(|y| [0.5, 0.2, 0.8].map(|x| at(part, (x, y))));
    let all = Vec::from_iter(
        [aimed]
            .into_iter()
            .chain(grid)
            .filter(|spot| part.holds(*spot)),
    );

    let is_in = |inner: Element, outer: Element| screen.lineage(inner).any(|up| up == outer);
    let scrolls = |el: Element| {
        screen
            .lineage(el)
            .any(|up| screen.view(up).role == SCROLL_AREA)
    };
    let controls = screen.all().filter(|(other, view)| {
        (view.presses || view.is_backdrop || view.role == FIELD)
            && !view.is_key
            && !is_in(element, *other)
    });
    // What comes later in a dump is taken to be drawn on top, and so is a bar over what scrolls.
    let is_over = |other: Element| {
        let is_bar = !scrolls(other)
            && screen.view(other).frame.height < screen.view(WINDOW).frame.height / 3.0;
        !is_in(other, element) && (other.0 > element.0 || (is_bar && scrolls(element)))
    };
    let clear_of = |matters: &dyn Fn(Element) -> bool| {
        let taken = controls.clone().filter(|(other, _)| matters(*other));
        let taken = Vec::from_iter(taken.filter_map(|(other, _)| screen.visible_frame(other)));
        Vec::from_iter(
            all.iter()
                .copied()
                .filter(|spot| !taken.iter().any(|frame| frame.holds(*spot))),
        )
    };
    let mut choices = [clear_of(&|_| true), clear_of(&is_over)].into_iter();
    choices
        .find(|free| !free.is_empty())
        .ok_or_else(|| covered("another control may lie over the element").hint("Scroll it clear. If `macos-agent screenshot` shows it on top, use `macos-agent click --at X,Y`."))
}
