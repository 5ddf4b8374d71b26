//! The two backends for iOS. Neither ever stands in for the other.

pub mod axe;
pub mod simctl;
pub mod tree;
pub mod wda;
pub mod xctest;
