//! `windows list`, and the `window` commands.

pub mod activate;
pub mod arrange;
pub mod list;
