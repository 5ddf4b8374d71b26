//! Moving a scroll area: by its scroll bar, which leaves the pointer alone, or by the wheel.

use super::press;
use crate::backends::contract::{FailureKind, Gesture};
use crate::error::Result;
use crate::session::Session;
use crate::tree::NodeRef;
use crate::tree::element::GuardedElement;
use crate::tree::scroll_area::{ScrollArea, beyond};
use crate::tree::visibility::{Side, Visibility};

impl ScrollArea<'_> {
    /// Reveals this many more points on one side. With `by_wheel`, the bar is left alone.
    pub fn scroll(self, session: &Session, side: Side, points: f64, by_wheel: bool) -> Result<()> {
        let signed = if matches!(side, Side::Below | Side::Right) {
            points
        } else {
            -points
        };
        let range = self.overflow(side) + self.overflow(side.opposite());
        // The bar's scale is known only if the content's far end was seen.
        let has_scale = self.overflow(side) >= 1.0 && self.was_read_to(side);
        if let Some((bar, at)) = self.bar(side).filter(|_| has_scale && !by_wheel) {
            // Without the rows above, what is left of the bar stands for what is left below.
            let moved = if self.was_read_whole() {
                signed / range
            } else {
                (1.0 - at) * points / self.overflow(side)
            };
            match set_bar(session, bar, at + moved) {
                Err(error) if error.refused(FailureKind::NotOffered) => {}
                moved => return moved,
            }
        }
        let (dx, dy) = match side.is_vertical() {
            true => (0, signed.round() as i32),
            false => (signed.round() as i32, 0),
        };
        let wheel = Gesture::Scroll { dx, dy };
        press::point(
            session,
            &GuardedElement::new(self.el),
            wheel,
            &[],
            true,
            &[],
        )
        .map(drop)
    }
}

pub fn set_bar(session: &Session, bar: NodeRef, at: f64) -> Result<()> {
    let ops = press::set(
        &GuardedElement::new(bar),
        "AXValue",
        at.clamp(0.0, 1.0).into(),
    );
    session.gate.call(&ops).map(drop)
}

/// Scrolls towards an element that is out of sight. Says whether there was anything to scroll.
pub fn reveal(
    session: &Session,
    el: NodeRef,
    visibilities: &[Visibility],
    by_wheel: bool,
) -> Result<bool> {
    let Visibility::Outside { owner, side } = visibilities[el.at] else {
        return Ok(false);
    };
    if el.offers("AXScrollToVisible") && !by_wheel {
        let ops = press::perform(&GuardedElement::new(el), "AXScrollToVisible");
        return session.gate.call(&ops).map(|_| true);
    }
    let area = Some(el.tree.at(owner)).filter(|owner| owner.is("AXScrollArea"));
    let frame = el.lineage().find_map(NodeRef::area);
    let Some((area, frame)) = area.and_then(ScrollArea::new).zip(frame) else {
        return Ok(false);
    };
    // Its near edge goes to the middle, so that it is clear of headers that stay in place.
    let size = if side.is_vertical() {
        frame.height
    } else {
        frame.width
    };
    let points = beyond(&frame, &area.view, side) - size + area.page(side) / 2.0;
    area.scroll(session, side, points, by_wheel).map(|()| true)
}
