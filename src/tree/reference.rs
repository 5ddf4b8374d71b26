//! A ref: the short name that a snapshot gives an element.

use crate::error::{Error, Result};
use crate::hint::{Advice, Hint};
use crate::text;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Ref(pub u64);

impl Ref {
    pub fn parse(text: &str) -> Result<Self> {
        let digits = text.trim().strip_prefix("@e");
        let digits = digits.filter(|digits| digits.bytes().all(|b| b.is_ascii_digit()));
        let number = digits.and_then(|digits| digits.parse().ok());
        number.map(Self).ok_or_else(|| {
            let text = text::quote(&text::cut(text, 40));
            Error::usage(format!("{text} is not a ref: a ref looks like @e5"))
                .hint(Hint::with("Run {} to get refs.", &[Advice::Controls]))
        })
    }

    /// A ref as other tools write it: `e5`, `ref=e5` or `[ref=e5]`.
    pub fn without_its_sign(text: &str) -> Option<Self> {
        let bare = text.trim_matches(['[', ']']);
        Self::parse(&format!("@{}", bare.strip_prefix("ref=").unwrap_or(bare))).ok()
    }
}

impl fmt::Display for Ref {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "@e{}", self.0)
    }
}

impl From<Ref> for String {
    fn from(reference: Ref) -> Self {
        reference.to_string()
    }
}

impl TryFrom<String> for Ref {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        Self::parse(&text)
    }
}

/// The most refs that are kept. Those seen longest ago go first.
pub const MOST_REFS: usize = 5000;
