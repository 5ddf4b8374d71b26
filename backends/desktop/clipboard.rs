//! The general pasteboard: several items, each held in several types.

use serde::{Deserialize, Serialize};

pub const PLAIN_TEXT: &str = "public.utf8-plain-text";

/// Pairs of a type identifier and its data, in the order written.
pub type ClipboardItem = Vec<(String, Vec<u8>)>;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Clipboard {
    pub items: Vec<ClipboardItem>,
    /// Rises when somebody takes ownership by clearing, not when data is added or pasted.
    pub change_count: i64,
}

impl Clipboard {
    /// Clears the clipboard, then holds `items`.
    pub fn replace(&mut self, items: Vec<ClipboardItem>) {
        self.change_count = self.change_count.wrapping_add(1);
        self.items = items;
    }

    pub fn set_text(&mut self, text: &str) {
        self.replace(vec![vec![(
            PLAIN_TEXT.to_owned(),
            text.as_bytes().to_vec(),
        )]]);
    }

    /// The first plain text among the items.
    pub fn text(&self) -> Option<String> {
        let (_, data) = self
            .items
            .iter()
            .flatten()
            .find(|(kind, _)| kind == PLAIN_TEXT)?;
        Some(String::from_utf8_lossy(data).into_owned())
    }
}
