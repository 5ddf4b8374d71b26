//! Reading the desktop: its apps, its windows and their trees.

pub mod apps;
pub mod capture;
pub mod freshness;
pub mod last_field;
pub mod last_observed;
pub mod named_targets;
pub mod picking;
pub mod plan;
pub mod reader;
mod recognition;
pub mod target;
mod waking;
pub mod windows;
