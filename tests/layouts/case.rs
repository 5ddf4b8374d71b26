//! One generated desktop, a command, and what a person would expect of it.

use crate::harness::Json;
use std::fmt;

// Nodes are marked by `name`, which accessibility does not show.
/// The element that the command means.
pub const TARGET: &str = "target";
/// What stands for the target, as a row does for its text.
pub const STAND_IN: &str = "stand-in";
/// The item to choose in the target's menu.
pub const OPTION: &str = "option";
/// A container that takes the clicks of several things, and tells them apart by the point.
pub const LISTENER: &str = "listener";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Expect {
    /// The layout has one reading, and the control does as it is told.
    Success,
    /// The reading is in doubt, or the control resists. The command may fail, but not stray.
    Either,
    /// Nothing fits, or several things do equally. Any action is a guess.
    Refusal,
}

/// What must be so if the command succeeds.
#[derive(Debug, Clone)]
pub enum Goal {
    Pressed,
    /// The target holds this value.
    Holds(String),
    /// And then got Return.
    Submitted(String),
}

pub struct Case {
    pub desktop: Json,
    pub args: Vec<String>,
    pub goal: Goal,
    pub expect: Expect,
    /// The layout's traits, in words.
    pub traits: String,
}

pub fn words(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| (*word).into()).collect()
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let line = shlex::try_join(self.args.iter().map(String::as_str)).unwrap();
        write!(f, "{line} [{:?}; {}]", self.expect, self.traits)
    }
}
