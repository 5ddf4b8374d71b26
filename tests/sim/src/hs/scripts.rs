//! The Lua that plays the app, and the state that it runs in.

use std::sync::Arc;

use super::app::App;
use super::{interpreter, natives};
use crate::Machine;

macro_rules! sources {
    ($($path:literal),* $(,)?) => {
        [$(($path, include_str!(concat!("lua/", $path, ".lua")))),*]
    };
}

/// `hs/` holds what a chunk can `require`; `sim/` is out of its reach.
const SOURCES: &[(&str, &str)] = &sources![
    "hs/application",
    "hs/axuielement",
    "hs/axuielement/observer",
    "hs/base64",
    "hs/caffeinate",
    "hs/eventtap",
    "hs/eventtap/event",
    "hs/fnutils",
    "hs/geometry",
    "hs/hash",
    "hs/inspect",
    "hs/ipc",
    "hs/json",
    "hs/keycodes",
    "hs/mouse",
    "hs/pasteboard",
    "hs/screen",
    "hs/styledtext",
    "hs/timer",
    "hs/window",
    "sim/ax",
    "sim/breakage",
    "sim/console",
    "sim/input",
    "sim/main",
    "sim/menus",
    "sim/objects",
    "sim/port",
    "sim/real_names",
    "sim/run_loop",
    "sim/search",
    "sim/skin",
    "sim/stdlib",
    "sim/unmodelled",
];

/// The source of a module, by its dotted name.
pub fn source(module: &str) -> Option<&'static str> {
    let path = module.replace('.', "/");
    SOURCES
        .iter()
        .find(|(known, _)| *known == path)
        .map(|(_, source)| *source)
}

/// Runs the app until it reloads or quits.
pub fn run(machine: &Machine, app: &Arc<App>) -> mlua::Result<()> {
    let lua = interpreter::new();
    let boot = lua.load(include_str!("lua/boot.lua")).set_name("@boot.lua");
    boot.call(natives::table(&lua, machine, app)?)
}
