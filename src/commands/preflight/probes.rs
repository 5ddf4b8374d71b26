//! Rehearsals: each goes the way of a real command, and stops short of changing anything.

use super::{Check, checks};
use crate::backends::contract::{Apps, Capability, FailureKind, Field, Op, ReadPlan, Tree};
use crate::commands::survey::Survey;
use crate::error::{Error, Result};
use crate::read::{apps, plan};
use crate::session::Session;
use crate::text;
use serde_json::Value;

/// The window server never gives this id out.
const NO_WINDOW: u32 = 0;

pub fn run(session: &Session, survey: &Survey, machine: &Result<Apps>) -> [Check; 3] {
    let row = |id, label, probe: fn(&Session, &Survey, &Apps) -> Result<String>| {
        let found = match machine {
            Ok(now) if now.locked => Err(apps::locked()),
            Ok(now) => probe(session, survey, now),
            Err(error) => Err(error.clone()),
        };
        Check::new(id, label, false, found)
    };
    [
        row("probe_activate", "Probe: window activate", activate),
        row("probe_input_hotkey", "Probe: input hotkey", hotkey),
        row("probe_screenshot", "Probe: observe screenshot", screenshot),
    ]
}

fn activate(session: &Session, survey: &Survey, now: &Apps) -> Result<String> {
    let server = survey.server(Capability::Activate)?;
    let windows_only = ReadPlan {
        max_depth: 0,
        ..plan::windows(&[Field::Title])
    };
    let tree: Tree = session.gate.ask(Op::Read(windows_only))?;
    let front = now.apps.iter().find(|app| app.pid == tree.pid);
    let name = text::quote(front.map_or("", |app| &app.name));
    if tree.stopped.is_some() {
        return Err(Error::failed(format!("{name} is not responding")));
    }
    Ok(format!(
        "{server} would activate; the windows of {name}, in front, can be read"
    ))
}

fn hotkey(session: &Session, survey: &Survey, now: &Apps) -> Result<String> {
    let server = survey.server(Capability::Keys)?;
    let source: Value = session.gate.ask(Op::InputSource)?;
    if now.secure_input {
        return Err(checks::secure_input());
    }
    let source = source.as_str().unwrap_or_default();
    Ok(format!("{server} would send keys through {source}"))
}

/// A real capture makes macOS ask now and then whether to go on allowing them. That of a window
/// which does not exist passes the checks of the grant, the lock and the display, and ends there.
fn screenshot(session: &Session, survey: &Survey, _: &Apps) -> Result<String> {
    let server = survey.server(Capability::Capture)?;
    if survey.hello(server).and_then(|h| h.screen_recording) != Some(true) {
        return Err(Error::failed("not tried, since it might raise a prompt"));
    }
    let window_id = NO_WINDOW;
    match session.gate.call(&[Op::Capture { window_id }]) {
        Err(error) if !error.refused(FailureKind::NotFound) => Err(error),
        _ => Ok(format!("{server} would capture; no picture was taken")),
    }
}
