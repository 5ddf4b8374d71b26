//! The conformance suite: every route must give the same results and have the same effects.

#[path = "../harness/mod.rs"]
mod harness;

mod backends;
mod contract;
