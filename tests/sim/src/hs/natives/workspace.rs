//! Apps, the window server and the state of the machine. None of this is an AX call.

use serde_json::json;

use super::data::to_lua;
use super::{Context, HOLDER, Natives};
use crate::desktop::{Installed, WindowInfo};

pub fn add(natives: &Natives) -> mlua::Result<()> {
    natives.add("refreshWorkspace", |context, _, ()| {
        context.refresh_workspace();
        Ok(())
    })?;
    natives.add("workspace", |context, lua, ()| {
        if !context.machine.options().hs.stale_workspace {
            context.refresh_workspace();
        }
        let (running, frontmost) = &*context.workspace.borrow();
        Ok((to_lua(lua, running)?, to_lua(lua, frontmost)?))
    })?;
    natives.add("activate", |context, _, pid| {
        Ok(context.machine.desktop().activate(pid))
    })?;
    natives.add("runningApp", |context, lua, pid: i64| {
        let app = context.machine.desktop().running_app(pid as i32);
        to_lua(lua, app)
    })?;
    natives.add("isResponsive", |context, _, pid| {
        Ok(context.machine.desktop().is_responsive(pid))
    })?;
    natives.add("terminate", |context, _, (pid, force): (i32, bool)| {
        let mut desktop = context.machine.desktop();
        Ok(if force {
            desktop.kill(pid)
        } else {
            desktop.quit(pid)
        })
    })?;
    natives.add(
        "launch",
        |context, _, (hint, is_bundle_id): (String, bool)| {
            let app = if is_bundle_id {
                Installed::BundleId(&hint)
            } else {
                Installed::Name(&hint)
            };
            Ok(context.machine.desktop().launch(app, true).is_ok())
        },
    )?;
    natives.add("windowList", |context, lua, ()| {
        let windows = context.machine.desktop().window_list(HOLDER);
        to_lua(
            lua,
            windows
                .iter()
                .filter(|window| window.on_screen)
                .map(row)
                .collect::<Vec<_>>(),
        )
    })?;
    natives.add("machine", |context, lua, ()| {
        let machine = context.machine.desktop().machine().clone();
        to_lua(lua, machine)
    })
}

impl Context {
    fn refresh_workspace(&self) {
        let desktop = self.machine.desktop();
        self.workspace
            .replace((desktop.running_apps(), desktop.frontmost_app()));
    }
}

fn row(window: &WindowInfo) -> serde_json::Value {
    let frame = window.frame;
    json!({
        "kCGWindowNumber": window.id,
        "kCGWindowOwnerPID": window.pid,
        "kCGWindowOwnerName": window.owner,
        "kCGWindowName": window.title,
        "kCGWindowLayer": window.layer,
        "kCGWindowAlpha": window.alpha,
        "kCGWindowIsOnscreen": true,
        "kCGWindowBounds": {"X": frame.x, "Y": frame.y, "Width": frame.w, "Height": frame.h},
    })
}
