//! The way to a ref's element without a walk of its window.
//!
//! The stored guard proves the element. What could lie over it is looked for only where a window keeps
//! its sheets and an app its menus, so whatever leaves a doubt takes the long way.

use super::Found;
use super::refs::StoredRef;
use crate::backends::contract::{Field, ReadPlan};
use crate::read::last_observed::LastObserved;
use crate::read::plan::{self, ON_SCREEN};
use crate::read::reader::Reader;
use crate::tree::element::GuardedElement;
use crate::tree::surface;
use crate::view::NodeLine;

/// Enough for the windows, the last children of the one that is read, and what they hold if it blocks.
const FIRST_NODES: u32 = 24;

/// The element and its line, if it is in its place, in view and free to be acted on.
pub fn to(known: &StoredRef, reader: &Reader) -> Option<(Found, NodeLine)> {
    let (session, seen, guard) = (reader.session, &known.seen, &known.seen.element.guard);
    // A page keeps its dialogs anywhere.
    let is_simple = !seen.gone && seen.twins <= 1 && !seen.element.in_web && known.title.is_none();
    if !is_simple
        || session.gate.recognises.get()
        || guard.window_id.is_none()
        || LastObserved::may_hide_blocker(session, guard.pid)
    {
        return None;
    }
    session.gate.take_turn().ok()?;
    let mut first = ReadPlan {
        max_nodes: FIRST_NODES,
        ..plan::front(Some(ON_SCREEN))
    };
    first.fields.retain(|field| *field != Field::Actions);
    let top = reader.read_as_it_is(&first).ok()?;
    let window = top
        .window()
        .filter(|window| window.window_id == guard.window_id)?;
    let has_others = top
        .roots()
        .all(|root| root.unread() == 0 || root.is_window() || root.is("AXMenuBar"));
    let is_free = surface::blocking(&top).is_empty() && surface::modal_window(&top).is_none();
    if !has_others || !is_free || surface::require_blockers(&top).is_err() {
        return None;
    }

    let below = guard.path.iter().skip(1).map(|step| step.index);
    let only = Vec::from_iter([window.index].into_iter().chain(below));
    let along = ReadPlan {
        only: only.clone(),
        ..plan::front(Some(ON_SCREEN))
    };
    let mut reading = reader.read_as_it_is(&along).ok()?;
    let el = reading.elements().find(|el| el.path() == only)?;
    let is_ready = el.is_actionable() && el.is_enabled() && el.visible_frame() == el.frame;
    if !is_ready || el.broken || !surface::blocking(&reading).is_empty() {
        return None;
    }
    let mut line = NodeLine::new(el, Some(known.reference), 0, false);
    // Its caption is among the elements that were not read.
    let label = &seen.identity.name.label;
    line.label = line
        .label
        .or_else(|| (!label.is_empty()).then(|| label.clone()));
    let (at, now) = (el.at, GuardedElement::new(el));
    let proven = GuardedElement {
        guard: guard.clone(),
        by_place: true,
        ..now
    };
    reading.tree.proven = Some((at, proven));
    Some((Found { reading, at }, line))
}
