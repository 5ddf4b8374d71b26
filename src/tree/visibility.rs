//! What is on screen: each node against the window and the scroll areas that clip it.

use super::{NodeRef, Tree};
use crate::backends::contract::{Clip, Frame, floats};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Above,
    Left,
    Right,
    Below,
}

impl Side {
    pub fn is_vertical(self) -> bool {
        matches!(self, Self::Above | Self::Below)
    }

    pub fn opposite(self) -> Self {
        match self {
            Self::Above => Self::Below,
            Self::Below => Self::Above,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Visibility {
    Visible,
    /// Scrolled out of `owner`: the position of a scroll area, or of the root or surface.
    Outside {
        owner: usize,
        side: Side,
    },
    /// Has no area. Its children may have one.
    Flat,
    /// In a closed menu, or listed a second time.
    Closed,
}

/// The clip for the children of `el`, given its own.
fn narrow(el: NodeRef, clip: Option<Clip>) -> Option<Clip> {
    Clip::below(&el.role, el.is_window(), Clip::of(el.at, el.frame), clip)
}

fn side_of(frame: &Frame, clip: &Frame) -> Side {
    if frame.bottom() <= clip.y {
        Side::Above
    } else if frame.y >= clip.bottom() {
        Side::Below
    } else if frame.right() <= clip.x {
        Side::Left
    } else {
        Side::Right
    }
}

/// The visibility of every node, by position.
pub fn survey(tree: &Tree) -> Vec<Visibility> {
    let mut visibilities: Vec<Visibility> = Vec::with_capacity(tree.len());
    let mut clips: Vec<Option<Clip>> = Vec::new();
    for el in tree.all() {
        clips.truncate(el.depth() as usize);
        let clip = clips.last().copied().flatten();
        let above = el
            .parent()
            .map_or(Visibility::Visible, |up| visibilities[up.at]);
        let outside = |side| Visibility::Outside {
            owner: clip.map_or(el.root().at, |clip| clip.owner),
            side,
        };
        // A child can be drawn outside its parent, but not outside a scroll area or its row.
        let holds_it = |up: NodeRef| {
            (up.is("AXScrollArea") || up.is_row())
                && matches!(visibilities[up.at], Visibility::Outside { .. })
        };
        let is_inside = |frame: Frame| {
            !frame.is_empty() && clip.is_some_and(|clip| !clip.hides(&el.role, &frame))
        };
        let own = match (above, el.frame, el.pinned_side()) {
            (Visibility::Closed, ..) => Visibility::Closed,
            _ if el.is_closed_menu() || el.is_repeat() => Visibility::Closed,
            (Visibility::Outside { .. }, _, Some(_)) => above,
            (.., Some(side)) => outside(side),
            _ if floats(&el.role) || el.parent().is_none() => Visibility::Visible,
            (Visibility::Outside { .. }, Some(frame), _)
                if is_inside(frame) && !el.lineage().skip(1).any(holds_it) =>
            {
                Visibility::Visible
            }
            (Visibility::Outside { .. }, ..) | (_, None, _) => above,
            (_, Some(frame), _) if frame.is_empty() => Visibility::Flat,
            (_, Some(frame), _) => match clip.filter(|clip| clip.hides(&el.role, &frame)) {
                Some(clip) => outside(side_of(&frame, &clip.frame)),
                None => Visibility::Visible,
            },
        };
        visibilities.push(own);
        clips.push(narrow(el, clip));
    }
    visibilities
}

impl NodeRef<'_> {
    /// Its frame, unless that is empty.
    pub fn area(self) -> Option<Frame> {
        self.frame.filter(|frame| !frame.is_empty())
    }

    /// Chrome pins what is scrolled out of a box to that box's edge, one point thick. It leaves
    /// rows uncut, so a row is judged by its text.
    pub fn pinned_side(self) -> Option<Side> {
        if self.is("AXRow") {
            return self.lead()?.pinned_side();
        }
        let frame = self.area()?;
        let (is_flat, is_thin) = (frame.height <= 1.0, frame.width <= 1.0);
        if !(is_flat || is_thin) || self.is("AXSplitter") || !self.in_web() {
            return None;
        }
        let is_at = |a: f64, b: f64| (a - b).abs() <= 1.0;
        let boxes = self
            .lineage()
            .skip(1)
            .filter_map(|up| up.frame.filter(|f| f.height > 1.0 && f.width > 1.0));
        let by_edge = boxes.clone().find_map(|around| match () {
            () if is_flat && is_at(frame.bottom(), around.bottom()) => Some(Side::Below),
            () if is_flat && is_at(frame.y, around.y) => Some(Side::Above),
            () if !is_flat && is_at(frame.right(), around.right()) => Some(Side::Right),
            () if !is_flat && is_at(frame.x, around.x) => Some(Side::Left),
            () => None,
        });
        // A single point is a control that the page draws in some other way. The box itself may be missing from the tree.
        let is_strip = is_flat != is_thin;
        let later = || {
            std::iter::successors(self.next(), |el| el.next())
                .take(60)
                .filter_map(Self::area)
        };
        by_edge.filter(|_| is_strip).or_else(|| {
            match (
                is_strip,
                is_flat,
                later().any(|f| {
                    f.height > 1.0
                        && f.width > 1.0
                        && f.y <= frame.bottom() + 1.0
                        && f.bottom() > frame.y
                }),
            ) {
                (false, ..) => None,
                (_, true, true) => Some(Side::Above),
                (_, true, false) => Some(Side::Below),
                (_, false, true) => Some(Side::Left),
                (_, false, false) => Some(Side::Right),
            }
        })
    }

    /// Whether it is a window that the window server does not show.
    pub fn is_off_screen(self) -> bool {
        let mut known = self.tree.read.server_windows.iter();
        known.any(|window| Some(window.id) == self.window_id && !window.on_screen)
    }

    /// The part of its frame that nothing clips away.
    pub fn visible_frame(self) -> Option<Frame> {
        let frame = self.spot()?;
        let ancestors: Vec<_> = self.lineage().skip(1).collect();
        let clip = ancestors.iter().rfold(None, |clip, el| narrow(*el, clip));
        match clip.filter(|_| !floats(&self.role)) {
            Some(clip) => frame.intersect(&clip.frame),
            None => Some(frame),
        }
    }

    /// On which side of what is shown its unread children lie, and how many on each: rows that
    /// were put off have no frame to judge by, only a position.
    pub fn unread_by_side(self, visibilities: &[Visibility]) -> [(Side, u32); 2] {
        let shown = |el: &Self| visibilities[el.at] == Visibility::Visible;
        let rows = self.children().filter(|el| el.is_row());
        let first = rows.chain(self.children()).find(shown);
        let first = first.map_or(0, |el| el.index);
        let read_before = self.children().filter(|el| el.index < first).count() as u32;
        let above = first.saturating_sub(read_before).min(self.unread());
        [(Side::Above, above), (Side::Below, self.unread() - above)]
    }
}
