//! Finding: the one resolver, and a locator for each way to name an element.

pub mod conditions;
pub mod element;
pub mod menu;
pub mod node_id;
pub mod notifications;
pub mod ref_table;
pub mod refs;
pub mod resolver;
pub mod scope;
pub mod selector;
pub mod shortcut;

use crate::error::Error;
use crate::session::gate::Aim;
use crate::tree::NodeRef;
use crate::tree::element::GuardedElement;
use crate::tree::reading::Reading;
use crate::view::NodeLine;

/// What the gate is told before an element, or else the window that was read, is acted on.
pub fn aim(reading: &Reading, at: Option<usize>) -> Aim {
    let el = at.map(|at| reading.tree.at(at));
    let window = el.map(NodeRef::root).or(reading.window());
    Aim {
        is_field: el.is_some_and(NodeRef::takes_text),
        label: el.and_then(NodeRef::label).map(String::from),
        element: el.map(|el| NodeLine::new(el, None, 0, false).name()),
        ..Aim::app(&reading.app, window.and_then(|window| window.window_id))
    }
}

/// An element in the read that found it.
pub struct Found {
    pub reading: Reading,
    pub at: usize,
}

impl Found {
    pub fn el(&self) -> NodeRef<'_> {
        self.reading.tree.at(self.at)
    }

    pub fn element(&self) -> GuardedElement {
        GuardedElement::new(self.el())
    }
}

pub fn never_gone() -> Error {
    Error::usage("recognition can miss a text, so it cannot show that one is gone")
        .hint("Wait for the text that comes next.")
}
