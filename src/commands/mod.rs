//! The commands: each file holds the flags, the work and the result of one, or of a small family.

pub mod ax;
pub mod backends;
pub mod base_wait;
pub mod bundle;
pub mod completion;
pub mod fixture;
pub mod input;
pub mod input_source;
pub mod listing;
pub mod mcp;
pub mod preflight;
pub mod profile;
pub mod record;
pub mod scenario;
pub mod screenshot;
pub mod selftest;
pub mod serve;
pub mod skill;
pub mod snapshot;
pub mod verbs;
pub mod wait;
pub mod window_activate;
