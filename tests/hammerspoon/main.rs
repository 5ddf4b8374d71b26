//! What only the Hammerspoon backend has: its Lua codec, resident state, costs and limits.

#[path = "../harness/mod.rs"]
mod harness;
#[allow(dead_code)]
#[path = "../conformance/contract/wire.rs"]
mod wire;

mod codec;
mod costs;
mod input;
mod limits;
mod requests;
mod resident;
mod transport;

/// The app that `wire` writes its guards for.
const EDITOR: i32 = requests::PID;
