//! What the caller should know to trust a result.

use std::cell::RefCell;
use std::rc::Rc;

/// Clones share one list.
#[derive(Clone, Default)]
pub struct Notes(Rc<RefCell<Vec<String>>>);

impl Notes {
    pub fn add(&self, note: impl Into<String>) {
        let (mut notes, note) = (self.0.borrow_mut(), note.into());
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    pub fn all(&self) -> Vec<String> {
        self.0.borrow().clone()
    }
}
