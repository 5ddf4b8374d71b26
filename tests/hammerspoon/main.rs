//! What only the Hammerspoon backend has: its Lua codec, resident state, costs and limits.

mod codec;
