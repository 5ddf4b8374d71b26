//! The two things that mlua's safe interface withholds: the whole standard library, and userdata whose metatable
//! is written in Lua.
#![allow(unsafe_code)]

use std::ffi::c_int;

use mlua::{Function, Lua, ffi};

/// A state with every standard library, `debug` included, as in Hammerspoon.
pub fn new() -> Lua {
    // SAFETY: `debug` lets Lua break mlua's invariants on purpose. The simulator runs only its user's own scripts.
    unsafe { Lua::unsafe_new() }
}

/// The Lua function `(metatable, state) -> userdata`. The state is the userdata's user value.
pub fn userdata_constructor(lua: &Lua) -> mlua::Result<Function> {
    unsafe extern "C-unwind" fn construct(state: *mut ffi::lua_State) -> c_int {
        // SAFETY: the metatable is checked, two of the 20 free stack slots are used, and no Rust value needs a drop.
        unsafe {
            ffi::luaL_checktype(state, 1, ffi::LUA_TTABLE);
            ffi::lua_settop(state, 2);
            ffi::lua_newuserdatauv(state, 0, 1);
            ffi::lua_insert(state, 1);
            ffi::lua_setiuservalue(state, 1, 1);
            ffi::lua_setmetatable(state, 1);
        }
        1
    }
    // SAFETY: `construct` follows Lua's calling convention.
    unsafe { lua.create_c_function(construct) }
}
