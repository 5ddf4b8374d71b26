//! Moving a scroll area: by its scroll bar, which leaves the pointer alone, or by the wheel.

use super::press;
use crate::backends::contract::{FailureKind, Frame, Gesture};
use crate::error::Result;
use crate::session::Session;
use crate::session::store::digest;
use crate::tree::NodeRef;
use crate::tree::element::GuardedElement;
use crate::tree::visibility::{Side, Visibility};

/// Of the visible extent. The overlap keeps a row that was cut from being skipped.
const PAGE: f64 = 0.85;

/// A scroll area, or a window that has none, as one read shows it.
#[derive(Clone, Copy)]
pub struct ScrollArea<'t> {
    pub el: NodeRef<'t>,
    view: Frame,
}

/// How far `frame` reaches beyond `view` on one side.
fn beyond(frame: &Frame, view: &Frame, side: Side) -> f64 {
    match side {
        Side::Above => view.y - frame.y,
        Side::Below => frame.bottom() - view.bottom(),
        Side::Left => view.x - frame.x,
        Side::Right => frame.right() - view.right(),
    }
}

impl<'t> ScrollArea<'t> {
    pub fn new(el: NodeRef<'t>) -> Option<Self> {
        el.visible_frame().map(|view| Self { el, view })
    }

    /// Those on screen below some roots, the largest first.
    pub fn all(roots: &[NodeRef<'t>], visibilities: &[Visibility]) -> Vec<Self> {
        let all = roots.iter().flat_map(|root| root.subtree());
        let shown =
            all.filter(|el| el.is("AXScrollArea") && visibilities[el.at] == Visibility::Visible);
        let mut areas: Vec<Self> = shown.filter_map(Self::new).collect();
        let size = |area: &Self| area.view.width * area.view.height;
        areas.sort_by(|a, b| size(b).total_cmp(&size(a)));
        areas
    }

    /// What it scrolls: not its bars, nor what has a clip of its own.
    fn content(self) -> impl Iterator<Item = NodeRef<'t>> {
        let mut skip_to = 0;
        self.el.descendants().filter(move |el| {
            let is_apart = el.is_any(&["AXScrollBar", "AXMenu", "AXPopover", "AXSheet"]);
            let is_content = el.at >= skip_to && !is_apart;
            if el.at >= skip_to && (is_apart || el.is("AXScrollArea")) {
                skip_to = el.span().end;
            }
            is_content
        })
    }

    pub fn page(self, side: Side) -> f64 {
        PAGE * if side.is_vertical() {
            self.view.height
        } else {
            self.view.width
        }
    }

    /// How far the content that was read reaches out of sight on one side.
    pub fn overflow(self, side: Side) -> f64 {
        self.reach(side).max(0.0)
    }

    /// The same, negative where the content ends short of the edge.
    pub fn reach(self, side: Side) -> f64 {
        let frames = self.content().filter_map(NodeRef::area);
        frames
            .map(|frame| beyond(&frame, &self.view, side))
            .fold(f64::MIN, f64::max)
    }

    pub fn was_read_whole(self) -> bool {
        !self.content().any(NodeRef::hides_something)
    }

    /// Differs whenever the content has moved or grown.
    pub fn position(self) -> u64 {
        let describe = |el: NodeRef| format!("{:?}{:?}{}", el.frame, el.says(), el.children);
        let in_view = |el: &NodeRef| {
            el.frame
                .is_some_and(|frame| frame.intersect(&self.view).is_some())
        };
        digest(
            self.content()
                .filter(in_view)
                .map(describe)
                .collect::<String>(),
        )
    }

    /// The scroll bar for one axis, and where it stands from 0 to 1.
    pub fn bar(self, side: Side) -> Option<(NodeRef<'t>, f64)> {
        let is_upright = |bar: &NodeRef| bar.frame.is_none_or(|frame| frame.height >= frame.width);
        let mut bars = self
            .el
            .children()
            .filter(|el| el.is("AXScrollBar") && el.is_enabled());
        let bar = bars.find(|bar| is_upright(bar) == side.is_vertical())?;
        let at = bar
            .value
            .as_ref()?
            .as_f64()
            .filter(|at| (0.0..=1.0).contains(at))?;
        Some((bar, at))
    }

    /// Whether all that can be seen says that nothing lies further on that side.
    pub fn is_at_end(self, side: Side, visibilities: &[Visibility]) -> bool {
        let end = f64::from(matches!(side, Side::Below | Side::Right));
        let has_unread = |el: NodeRef| el.unread_by_side(visibilities).contains(&(side, 0));
        let shown = |el: &NodeRef| visibilities[el.at] == Visibility::Visible && el.unread() > 0;
        self.overflow(side) < 1.0
            && self
                .bar(side)
                .is_none_or(|(_, at)| (at - end).abs() < 0.001)
            && (!side.is_vertical() || self.content().filter(shown).all(has_unread))
    }

    /// Reveals this many more points on one side. With `by_wheel`, the bar is left alone.
    pub fn scroll(self, session: &Session, side: Side, points: f64, by_wheel: bool) -> Result<()> {
        let signed = if matches!(side, Side::Below | Side::Right) {
            points
        } else {
            -points
        };
        let range = self.overflow(side) + self.overflow(side.opposite());
        // The bar's scale is known only if the content's far end was seen.
        let has_scale = self.overflow(side) >= 1.0 && self.was_read_whole();
        if let Some((bar, at)) = self.bar(side).filter(|_| has_scale && !by_wheel) {
            match set_bar(session, bar, at + signed / range) {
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
    session.call(&ops).map(drop)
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
        return session.call(&ops).map(|_| true);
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
