//! How elements lie to each other on screen.

use super::NodeRef;
use super::visibility::Side;
use crate::backends::contract::Frame;

/// In points: frames that were meant to touch often overlap a little.
const SLACK: f64 = 3.0;

pub fn share_a_line(a: &Frame, b: &Frame) -> bool {
    let holds_middle = |a: &Frame, b: &Frame| (a.y..a.bottom()).contains(&(b.y + b.height / 2.0));
    holds_middle(a, b) || holds_middle(b, a)
}

pub fn share_a_column(a: &Frame, b: &Frame) -> bool {
    a.x < b.right() && b.x < a.right()
}

/// On which side of `frame` another lies, and how far away. `None` if it lies askew or over it.
pub fn beside(frame: &Frame, other: &Frame) -> Option<(Side, f64)> {
    let (left, right) = (frame.x - other.right(), other.x - frame.right());
    let (above, below) = (frame.y - other.bottom(), other.y - frame.bottom());
    let (side, gap) = match share_a_line(frame, other) {
        true if left >= right => (Side::Left, left),
        true => (Side::Right, right),
        false if !share_a_column(frame, other) => return None,
        false if above >= below => (Side::Above, above),
        false => (Side::Below, below),
    };
    (gap >= -SLACK).then_some((side, gap.max(0.0)))
}

/// Whether a person would see one gap as the smaller.
pub fn is_nearer(gap: f64, other: f64) -> bool {
    gap * 1.25 + 2.0 < other
}

/// The side on which these texts begin a line.
pub fn leading_side<'t>(texts: impl Iterator<Item = &'t str>) -> Side {
    let is_right_to_left = |c: char| matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}');
    let firsts = texts.filter_map(|text| text.chars().find(|c| c.is_alphabetic()));
    match firsts
        .map(|c| if is_right_to_left(c) { 1 } else { -1 })
        .sum::<i64>()
    {
        1.. => Side::Right,
        _ => Side::Left,
    }
}

impl NodeRef<'_> {
    /// Its frame, if that says where it is.
    pub fn spot(self) -> Option<Frame> {
        self.area().filter(|_| self.pinned_side().is_none())
    }

    /// A text that stands by itself, and is no part of a control.
    pub fn is_loose_text(self) -> bool {
        let is_whole = |up: Self| up.is_control() || up.is_text();
        self.words().is_some() && !self.lineage().skip(1).take(4).any(is_whole)
    }
}
