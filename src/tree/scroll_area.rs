//! A scroll area as one read shows it: how far its content reaches, and where it stands.

use super::NodeRef;
use super::coverage::Extent;
use super::visibility::{Side, Visibility};
use crate::backends::contract::Frame;
use crate::digest::digest;

/// Of the visible extent. The overlap keeps a row that was cut from being skipped.
const PAGE: f64 = 0.85;

/// A scroll area, or a window that has none, as one read shows it.
#[derive(Clone, Copy)]
pub struct ScrollArea<'t> {
    pub el: NodeRef<'t>,
    pub view: Frame,
}

/// How far `frame` reaches beyond `view` on one side.
pub fn beyond(frame: &Frame, view: &Frame, side: Side) -> f64 {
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
    pub fn content(self) -> impl Iterator<Item = NodeRef<'t>> {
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
        let frames = self.content().filter_map(NodeRef::spot);
        frames
            .map(|frame| beyond(&frame, &self.view, side))
            .fold(f64::MIN, f64::max)
    }

    /// Whether content was seen to lie out of sight on one side.
    pub fn hides(self, side: Side) -> bool {
        self.overflow(side) > self.page(side) / 4.0
            || self.content().any(|el| el.pinned_side() == Some(side))
    }

    /// Whether it has anything by which a movement could be seen.
    pub fn shows_movement(self) -> bool {
        self.content()
            .any(|el| el.spot().is_some() && !el.is("AXWebArea"))
            || self.bar(Side::Below).or(self.bar(Side::Right)).is_some()
    }

    pub fn was_read_whole(self) -> bool {
        !self.content().any(|el| el.falls_short(Extent::All))
    }

    /// Whether all from the view to that side was read.
    pub fn was_read_to(self, side: Side) -> bool {
        let lacks_only_earlier_rows = |table: NodeRef| {
            let in_view = |row: &NodeRef| {
                row.frame
                    .is_some_and(|frame| frame.intersect(&self.view).is_some())
            };
            let mut rows = table
                .children()
                .skip_while(|row| !row.is_row() || !in_view(row))
                .peekable();
            let first = rows.peek().map(|row| row.index);
            side == Side::Below
                && first
                    .is_some_and(|first| first as usize + rows.count() == table.children as usize)
        };
        self.content().all(|el| {
            !el.falls_short(Extent::All) || (el.puts_off_rows() && lacks_only_earlier_rows(el))
        })
    }

    /// Differs whenever the content has moved or grown.
    pub fn position(self) -> u64 {
        let describe = |el: NodeRef| format!("{:?}{:?}{}", el.frame, el.says(), el.children);
        let in_view = |el: &NodeRef| {
            el.frame
                .is_some_and(|frame| frame.intersect(&self.view).is_some())
        };
        let bars = [Side::Below, Side::Right].map(|side| self.bar(side).map(|(_, at)| at));
        digest(
            self.content()
                .filter(in_view)
                .map(describe)
                .collect::<String>()
                + &format!("{bars:?}"),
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
            && !self.hides(side)
            && self
                .bar(side)
                .is_none_or(|(_, at)| (at - end).abs() < 0.001)
            && (!side.is_vertical() || self.content().filter(shown).all(has_unread))
    }
}
