//! Scroll areas.

use super::geometry::bounded;
use super::{Desktop, ElementId, Event, Holder, Input, Rect, Value};

const POINTS_PER_LINE: f64 = 10.0;

/// A turn of the wheel under the pointer. Positive is up or left.
#[derive(Debug, Clone, Copy)]
pub struct ScrollEvent {
    pub dx: f64,
    pub dy: f64,
    /// Lines of 10 points, or else points.
    pub in_lines: bool,
}

/// How far content can move: the least and the most on one axis.
type Range = (f64, f64);

impl Desktop {
    pub fn post_scroll(&mut self, holder: Holder, event: ScrollEvent) {
        if !self.accepts_input(holder) {
            return;
        }
        let unit = if event.in_lines { POINTS_PER_LINE } else { 1.0 };
        let (dx, dy) = (bounded(event.dx * unit), bounded(event.dy * unit));
        let at = self.pointer();
        let hit = self.hit(at, None);
        let described = self.event("scroll", hit);
        self.record(Event {
            x: Some(at.x),
            y: Some(at.y),
            dx: Some(dx),
            dy: Some(dy),
            ..described
        });
        if let Some(hit) = hit.filter(|hit| !self.is_frozen(*hit) && !self.is_behind_sheet(*hit))
            && !self.hand_on(hit, || Input::Wheel(-dx, -dy))
        {
            self.scroll_around(hit, -dx, -dy);
        }
    }

    fn scroll_areas(&self, id: ElementId) -> Vec<ElementId> {
        let within = self
            .lineage(id)
            .take_while(|id| !self.node(*id).is_overlay());
        within
            .filter(|id| self.node(*id).is("AXScrollArea"))
            .collect()
    }

    /// Scrolls the innermost area around an element that can still move. Positive is down or right.
    pub(super) fn scroll_around(&mut self, id: ElementId, dx: f64, dy: f64) {
        for area in self.scroll_areas(id) {
            if self.scroll_area(area, dx, dy) {
                break;
            }
        }
    }

    fn content(&self, area: ElementId) -> Vec<ElementId> {
        self.children(area)
            .filter(|id| !self.node(*id).is("AXScrollBar") && !self.node(*id).is_overlay())
            .collect()
    }

    fn scroll_ranges(&self, area: ElementId) -> Option<(Range, Range)> {
        let view = self.node(area).area()?;
        let (mut extent, mut stack) = (view, self.content(area));
        while let Some(id) = stack.pop() {
            let node = self.node(id);
            extent = node.area().map_or(extent, |frame| extent.union(frame));
            if !node.is("AXScrollArea") {
                stack.extend(self.content(id));
            }
        }
        // Content that has shrunk can always be brought back.
        let back = self.node(area).extra().scrolled;
        let across = (
            (extent.x - view.x).min(-back.x).min(0.0),
            (extent.right() - view.right()).max(0.0),
        );
        let down = (
            (extent.y - view.y).min(-back.y).min(0.0),
            (extent.bottom() - view.bottom()).max(0.0),
        );
        Some((across, down))
    }

    fn scroll_area(&mut self, area: ElementId, dx: f64, dy: f64) -> bool {
        let Some((across, down)) = self.scroll_ranges(area) else {
            return false;
        };
        let (dx, dy) = (
            bounded(dx).clamp(across.0, across.1),
            bounded(dy).clamp(down.0, down.1),
        );
        let moves = dx != 0.0 || dy != 0.0;
        if moves {
            for child in self.node(area).children.clone() {
                if !self.node(child).is("AXScrollBar") {
                    self.shift(child, -dx, -dy);
                }
            }
            let scrolled = &mut self.node_mut(area).extra_mut().scrolled;
            (scrolled.x, scrolled.y) = (scrolled.x + dx, scrolled.y + dy);
            for (vertical, (least, most), by) in [(false, across, dx), (true, down, dy)] {
                if let Some(bar) = self.scroll_bar(area, vertical).filter(|_| by != 0.0) {
                    self.put(bar, "AXValue", Value::Float((by - least) / (most - least)));
                }
            }
            self.notify(area, "AXLayoutChanged");
            self.react(area, "scroll");
        }
        self.request_lazy_rows(area);
        moves
    }

    pub(super) fn scroll_bar(&self, area: ElementId, vertical: bool) -> Option<ElementId> {
        self.children(area)
            .find(|id| self.node(*id).is("AXScrollBar") && self.is_vertical(*id) == vertical)
    }

    fn is_vertical(&self, bar: ElementId) -> bool {
        self.node(bar).frame.is_none_or(|frame| frame.h >= frame.w)
    }

    pub(super) fn drag_scroll_bar(&mut self, bar: ElementId, fraction: f64) {
        let Some((area, (across, down))) = self
            .node(bar)
            .parent
            .and_then(|area| Some((area, self.scroll_ranges(area)?)))
        else {
            return;
        };
        let way = |(least, most): Range| least + (most - least) * fraction;
        let (dx, dy) = if self.is_vertical(bar) {
            (0.0, way(down))
        } else {
            (way(across), 0.0)
        };
        self.scroll_area(area, dx, dy);
    }

    /// Acts out `AXScrollDownByPage` and its kin.
    pub(super) fn scroll_page(&mut self, id: ElementId, across: f64, down: f64) {
        let page = self.viewport(id).unwrap_or_default();
        self.scroll_around(id, across * page.w, down * page.h);
    }

    pub(super) fn scroll_to_visible(&mut self, id: ElementId) {
        let way = |start: f64, end: f64, from: f64, to: f64| (end - to).max(0.0).min(start - from);
        for area in self.scroll_areas(id).into_iter().filter(|area| *area != id) {
            let frames: Option<(Rect, Rect)> = self.node(id).area().zip(self.node(area).area());
            if let Some((frame, view)) = frames {
                let dx = way(frame.x, frame.right(), view.x, view.right());
                self.scroll_area(
                    area,
                    dx,
                    way(frame.y, frame.bottom(), view.y, view.bottom()),
                );
            }
        }
    }
}
