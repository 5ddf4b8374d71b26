//! The ways in which a Mac misleads automation, each met through the Lua and the JavaScript.

mod actions;
mod keyboard;
mod machine;
mod targets;
mod trees;
