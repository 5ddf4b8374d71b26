//! The values that accessibility attributes hold.

use serde::{Deserialize, Serialize};

use super::{Point, Rect, Size};

/// An element's identity. An id is never given out twice, so a destroyed element stays stale.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ElementId(pub u32);

impl ElementId {
    pub const SYSTEM_WIDE: Self = Self(0);
    /// The application element of a process that does not exist. Nothing answers calls to it.
    pub const NO_PROCESS: Self = Self(u32::MAX);
}

/// Serializes as a desktop file writes it.
#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    /// Listed but empty. A read answers `AxError::NoValue`, so callers never receive this.
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    /// An attributed string.
    Styled(String),
    Url(String),
    /// Data, which need not be valid UTF-8.
    Bytes(Vec<u8>),
    Point(Point),
    Size(Size),
    Rect(Rect),
    /// Counted in UTF-16 units.
    Range {
        location: usize,
        length: usize,
    },
    Element(ElementId),
    List(Vec<Value>),
}

impl Value {
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) | Self::Styled(text) | Self::Url(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Int(number) => Some(*number as f64),
            Self::Float(number) => Some(*number),
            _ => None,
        }
    }

    pub fn as_element(&self) -> Option<ElementId> {
        match self {
            Self::Element(id) => Some(*id),
            _ => None,
        }
    }

    /// The elements in a list; none for any other value.
    pub fn elements(&self) -> Vec<ElementId> {
        match self {
            Self::List(items) => items.iter().filter_map(Self::as_element).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether this means "on". Some recordings hold their numbers as strings.
    pub fn is_on(&self) -> bool {
        match self {
            Self::Bool(on) => *on,
            Self::Text(text) => text == "1",
            other => other.as_number() == Some(1.0),
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl FromIterator<ElementId> for Value {
    fn from_iter<I: IntoIterator<Item = ElementId>>(ids: I) -> Self {
        Self::List(ids.into_iter().map(Self::Element).collect())
    }
}
