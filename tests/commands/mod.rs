//! The commands, run as a user runs them, on every route that can serve them.

mod scene;

mod arguments;
mod base;
mod bundle;
mod first_contact;
mod guarantees;
mod hazards;
mod manual;
pub mod mcp;
mod never_guess;
mod newcomers;
mod one_way;
mod original;
mod preflight;
mod quick_start;
mod record;
mod released;
mod resident;
mod runs;
mod screenshot;
mod seeing;
mod selftest;
mod sessions;
mod teams;
mod verbs;
