//! The `ax` commands: exact, low-level access to elements by selector.

pub mod attribute;
pub mod click;
mod gates;
pub mod list;
mod postconditions;
pub mod session;
pub mod type_text;
pub mod watch;
