//! The operations that every command is built from.

pub mod activate;
pub mod apps;
pub mod keys;
pub mod lifecycle;
pub mod paste;
pub mod press;
pub mod reader;
pub mod sessions;
pub mod target;
pub mod typing;
pub mod windows;
