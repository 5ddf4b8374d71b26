//! Borrowing the clipboard for a paste, and giving it back on every path.

use crate::backends::contract::{ClipboardItem, Op};
use crate::error::Result;
use crate::session::Session;

/// The clipboard holds our text while this lives.
pub struct Borrowed<'a> {
    session: &'a Session,
    items: Vec<ClipboardItem>,
    text: String,
    /// Unknown if the call that set the text did not answer.
    change_count: Option<i64>,
}

impl<'a> Borrowed<'a> {
    /// `items` is what `clipboard_save` answered.
    pub fn new(session: &'a Session, items: Vec<ClipboardItem>, text: &str) -> Result<Self> {
        let mut borrowed = Self {
            session,
            items,
            text: text.into(),
            change_count: None,
        };
        let set = Op::ClipboardSet { text: text.into() };
        borrowed.change_count = Some(session.gate.prepare(&[set])?.take()?);
        Ok(borrowed)
    }
}

impl Drop for Borrowed<'_> {
    fn drop(&mut self) {
        let restore = [Op::ClipboardRestore {
            items: std::mem::take(&mut self.items),
            text: std::mem::take(&mut self.text),
            change_count: self.change_count,
        }];
        // It restores only over our own text, so a second try cannot do harm.
        let put_back = || self.session.gate.tidy(&restore)?.take::<bool>();
        // The first try may have got as far as clearing it.
        let restored = put_back().or_else(|error| put_back()?.then_some(true).ok_or(error));
        if let Err(error) = restored {
            self.session
                .notes
                .add(format!("the clipboard could not be restored: {error}"));
        }
    }
}
