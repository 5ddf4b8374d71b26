//! What only the Hammerspoon backend has: its Lua codec, resident state, costs and limits.

mod codec;
mod costs;
mod input;
mod limits;
mod requests;
mod resident;
mod transport;
