//! One line for one thing: the elements that a snapshot leaves out, since another line says all of it.

use crate::tree::NodeRef;

/// Bounds the look into a wrapper, so that a snapshot stays linear.
const MOST_INSIDE: usize = 40;

fn inside(el: NodeRef<'_>) -> impl Iterator<Item = NodeRef<'_>> + Clone {
    el.descendants().take(MOST_INSIDE)
}

/// A spacer, a bullet, a separator or a part of a scroll bar.
pub fn is_decoration(el: NodeRef) -> bool {
    let is_blank = || {
        el.subtree()
            .take(MOST_INSIDE)
            .all(|part| part.label().is_none() && !part.is_control() && part.unread() == 0)
    };
    el.is_any(&["AXListMarker", "AXSplitter"])
        || el.lineage().take(2).any(|up| up.is("AXScrollBar"))
        || (el.is_row() && !el.selected && el.span().len() <= MOST_INSIDE && is_blank())
}

/// A nameless row, cell or group whose controls, or whose row, say all that it would.
pub fn only_wraps(el: NodeRef) -> bool {
    if !el.is_any(&["AXRow", "AXCell", "AXGroup"]) || el.label().is_some() || el.is_dialog() {
        return false;
    }
    let mut controls = inside(el).filter(|inner| inner.is_control());
    if el.is("AXCell")
        && el.value.is_none()
        && el
            .parent()
            .is_some_and(|up| up.is_row() && up.is_actionable())
    {
        return true;
    }
    if !el.is("AXGroup") || el.is_row() {
        return controls.any(|control| control.label().is_some());
    }
    controls.next().is_some_and(|control| {
        el.span().len() <= MOST_INSIDE
            && inside(el).all(|inner| {
                control.holds(inner) || (!inner.is_control() && inner.says().is_none())
            })
    })
}

/// The control in a container that has the container's label, and so can stand for both.
pub fn namesake(el: NodeRef<'_>) -> Option<NodeRef<'_>> {
    let label = el.label().filter(|_| {
        !el.is_control() && !el.is_dialog() && !el.is_any(&["AXWebArea", "AXHeading"])
    })?;
    inside(el).find(|inner| {
        inner.is_control() && inner.label().is_some_and(|own| own.trim() == label.trim())
    })
}

/// Whether the rest of a row can be printed under its namesake. The days of a week are equals.
pub fn heads(control: NodeRef, row: NodeRef) -> bool {
    row.is_row() && inside(row).all(|other| other == control || other.role != control.role)
}

/// Whether it has its parent's label, and offers nothing that the parent does not.
pub fn repeats(el: NodeRef, parent: NodeRef, label: &str) -> bool {
    let adds_nothing =
        !el.is_control() || (parent.is_control() && (el.role == parent.role || !el.is_input()));
    let has_own_value = el.is_input() && el.value != parent.value;
    adds_nothing && !has_own_value && el.label().is_some_and(|own| own.trim() == label.trim())
}
