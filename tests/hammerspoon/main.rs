//! What only the Hammerspoon backend has: its Lua codec, resident state, costs and limits.

#[path = "../harness/mod.rs"]
mod harness;

mod codec;
mod costs;
mod input;
mod limits;
mod requests;
mod resident;
mod transport;
