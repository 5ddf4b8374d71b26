//! The Rust functions under the simulated `hs.*` modules. They take and give plain data, and check nothing:
//! strictness is the business of the Lua above them. `lua/sim/native.lua` declares them.

mod ax;
mod data;
mod input;
mod runtime;
mod workspace;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use mlua::{FromLuaMulti, IntoLuaMulti, Lua, Table};

use super::app::App;
use crate::desktop::{AppInfo, Holder, ObserverId};
use crate::{Machine, Process};

const HOLDER: Holder = Holder::Hammerspoon;

/// What one Lua state holds outside Lua.
struct Context {
    machine: Machine,
    app: Arc<App>,
    /// The client whose chunk started last.
    client: RefCell<Option<Arc<Process>>>,
    /// The running apps and the frontmost one, as of the last turn of the run loop.
    workspace: RefCell<(Vec<AppInfo>, Option<AppInfo>)>,
    observers: RefCell<Vec<ObserverId>>,
}

impl Drop for Context {
    fn drop(&mut self) {
        for observer in self.observers.take() {
            self.machine.desktop().drop_observer(observer);
        }
    }
}

struct Natives<'a> {
    lua: &'a Lua,
    table: Table,
    context: Rc<Context>,
}

impl Natives<'_> {
    /// Adds a function. Once the app has quit it raises instead, which unwinds whatever Lua is still running.
    ///
    /// `body` must not make Lua values while it holds the desktop: that can run an observer's finalizer, which needs it too.
    fn add<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        body: impl Fn(&Context, &Lua, A) -> mlua::Result<R> + 'static,
    ) -> mlua::Result<()> {
        let context = self.context.clone();
        let function = self.lua.create_function(move |lua, arguments| {
            if context.app.process.is_killed() {
                return Err(mlua::Error::runtime("Hammerspoon has quit"));
            }
            body(&context, lua, arguments)
        })?;
        self.table.raw_set(name, function)
    }
}

pub fn table(lua: &Lua, machine: &Machine, app: &Arc<App>) -> mlua::Result<Table> {
    let context = Rc::new(Context {
        machine: machine.clone(),
        app: app.clone(),
        client: RefCell::default(),
        workspace: RefCell::default(),
        observers: RefCell::default(),
    });
    let natives = Natives {
        lua,
        table: lua.create_table()?,
        context,
    };
    for add in [ax::add, data::add, input::add, runtime::add, workspace::add] {
        add(&natives)?;
    }
    Ok(natives.table)
}
