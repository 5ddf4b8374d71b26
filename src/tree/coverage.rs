//! The one rule for whether a read is complete. "Could not look" is not "not there".

use super::reading::Reading;
use super::{MAX_DEPTH, NodeRef, Tree};
use crate::backends::contract::{LARGE_TABLE, Stop};
use crate::error::{Code, Error, Result};
use std::fmt;

pub const ON_ANOTHER_SPACE: &str =
    "its window is on another Space, where accessibility cannot read it";

/// How much must have been read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// Only that the walk ran to its end.
    Walk,
    /// Also that every element it reached answered.
    Reached,
    /// Also their children, but for the hidden rows of a large table, which are put off.
    Screen,
    /// Everything above this depth.
    Depth(u32),
    /// Everything. A closed menu is no part of what an app shows.
    All,
    /// Everything, with every value uncut.
    Texts,
}

/// Why a read proves no absence.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shortfall {
    pub cause: &'static str,
    /// At least this many elements went unread.
    pub unread: u64,
}

impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the tree was read only in part")?;
        if self.unread > 0 {
            write!(f, ", {} or more elements unread", self.unread)?;
        }
        write!(f, ": {}", self.cause)
    }
}

impl From<Shortfall> for Error {
    fn from(shortfall: Shortfall) -> Self {
        Self::new(Code::Timeout, shortfall.to_string())
    }
}

impl NodeRef<'_> {
    /// Whether it, or one of its children, is missing from that extent.
    pub fn falls_short(self, extent: Extent) -> bool {
        let has_unread = self.unread() > 0 && !self.is_closed_menu();
        match extent {
            Extent::Walk => false,
            Extent::Reached => self.broken,
            Extent::Screen => self.broken || (has_unread && !self.puts_off_rows()),
            Extent::Depth(depth) => self.broken || (has_unread && self.depth() < depth),
            Extent::All => self.broken || has_unread,
            Extent::Texts => self.broken || has_unread || self.value_cut,
        }
    }

    pub fn puts_off_rows(self) -> bool {
        self.is_any(&["AXTable", "AXOutline"]) && self.children as usize > LARGE_TABLE
    }

    /// Whether all below it was read.
    pub fn is_whole(self, extent: Extent) -> bool {
        !self.subtree().any(|el| el.falls_short(extent))
    }
}

impl Tree {
    /// Why a conclusion about these elements may be wrong.
    pub fn shortfall<'t>(
        &self,
        elements: impl Iterator<Item = NodeRef<'t>>,
        extent: Extent,
    ) -> Option<Shortfall> {
        let gaps = elements.filter(|el| el.falls_short(extent));
        let unread = gaps.map(|el| u64::from(el.unread())).reduce(|a, b| a + b);
        let failed = unread.map(|_| "some elements could not be read");
        Some(Shortfall {
            cause: self.cut_short().or(failed)?,
            unread: unread.unwrap_or(0),
        })
    }

    /// Why the walk ended before it had read what was asked for.
    fn cut_short(&self) -> Option<&'static str> {
        let is_too_deep = |el: NodeRef| el.depth() >= MAX_DEPTH && el.unread() > 0;
        let Some(stop) = self.read.stopped else {
            return self
                .all()
                .any(is_too_deep)
                .then_some("it is nested too deep");
        };
        match stop {
            Stop::Enough => None,
            Stop::Time => Some("the time ran out (raise --timeout-ms)"),
            Stop::Nodes => Some("the tree has too many elements"),
            Stop::NotResponding => Some("the app stopped responding"),
        }
    }
}

impl Reading {
    pub fn shortfall(&self, extent: Extent) -> Option<Shortfall> {
        let away = self.elsewhere.map(|_| Shortfall {
            cause: ON_ANOTHER_SPACE,
            unread: 0,
        });
        away.or_else(|| self.tree.shortfall(self.elements(), extent))
    }

    pub fn covers(&self, extent: Extent) -> bool {
        self.shortfall(extent).is_none()
    }

    /// Fails unless it can prove that something is absent.
    pub fn require(&self, extent: Extent) -> Result<()> {
        self.shortfall(extent)
            .map_or(Ok(()), |shortfall| Err(shortfall.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::Extent::*;
    use super::*;
    use crate::tree::testing::reading;
    use serde_json::{Value, json};

    fn missed(node: Value) -> Vec<Extent> {
        let reading = reading(&json!({"role": "AXWindow", "in": [node]}));
        let extents = [Walk, Reached, Screen, Depth(1), All, Texts];
        extents
            .into_iter()
            .filter(|extent| !reading.covers(*extent))
            .collect()
    }

    #[test]
    fn each_extent_misses_only_what_it_asks_for() {
        assert_eq!(missed(json!({"role": "AXMenu", "children": 9})), []);
        assert_eq!(
            missed(json!({"role": "AXTextArea", "value_cut": true})),
            [Texts]
        );
        assert_eq!(
            missed(json!({"role": "AXTable", "children": 99})),
            [All, Texts]
        );
        assert_eq!(
            missed(json!({"role": "AXGroup", "children": 2})),
            [Screen, All, Texts]
        );
        assert_eq!(
            missed(json!({"broken": true})),
            [Reached, Screen, Depth(1), All, Texts]
        );
    }

    #[test]
    fn a_walk_that_was_stopped_proves_nothing() {
        let mut reading = reading(&json!({"role": "AXWindow", "children": 3}));
        reading.tree.read.stopped = Some(Stop::NotResponding);
        assert!(!reading.covers(Walk));
        let error = reading.require(All).unwrap_err();
        assert!(
            error
                .message
                .ends_with("3 or more elements unread: the app stopped responding")
        );
    }
}
