//! The implementation of the `macos-agent` program. This Rust API is not public and may change.

#[doc(hidden)]
#[path = "../backends/mod.rs"]
pub mod backends;
