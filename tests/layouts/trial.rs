//! Runs a case in one process, and collects what its desktop saw.

use super::case::{Case, LISTENER, OPTION, STAND_IN, TARGET};
use crate::harness::*;
use macos_agent::backends::fixture::Fixture;
use macos_agent::backends::fixture::model::{Desktop, ElementId, Event, Point, Value};
use std::process::Command;
use std::{env, fmt, fs};

/// Where an event landed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Place {
    Target,
    Elsewhere,
}

pub struct Trial {
    pub run: Run,
    pub events: Vec<(Place, Event)>,
    /// What the target holds afterwards.
    pub value: Option<String>,
}

pub fn run(case: &Case) -> Trial {
    let home = tempfile::tempdir().unwrap();
    let (file, json) = (home.path().join("desktop.json"), case.desktop.to_string());
    fs::write(&file, &json).unwrap();
    let before = Desktop::from_json(&json).unwrap_or_else(|error| panic!("{error}: {json}"));
    let run = Run::of(
        Command::new(PRODUCT)
            .env_clear()
            .envs(env::vars_os().filter(|(name, _)| name == "LLVM_PROFILE_FILE"))
            .env("AGENT_HOME", home.path())
            .env("AGENTS_MACOS_AGENT_FIXTURE", &file)
            .env("AGENTS_MACOS_AGENT_VIRTUAL_CLOCK", "1")
            .env("AGENTS_MACOS_AGENT_TIMEOUT_MS", PATIENCE_MS.to_string())
            .args(&case.args)
            .args(["--no-changes", "--timeout=0"])
            .args(["--format=json", "--error-format=json"]),
    );
    // There is no such file unless something changed.
    let mut state = files_below(&home.path().join("state")).into_iter();
    let (events, value) = match state.find(|path| path.ends_with("desktop.json")) {
        Some(state) => Fixture::new(file.to_str().unwrap(), Some(state))
            .and_then(|fixture| fixture.inspect(|after| observe(&before, after)))
            .unwrap(),
        None => observe(&before, &before),
    };
    Trial { run, events, value }
}

fn named(desktop: &Desktop, name: &str) -> Vec<ElementId> {
    desktop.find(json!({"name": name})).unwrap()
}

fn observe(before: &Desktop, after: &Desktop) -> (Vec<(Place, Event)>, Option<String>) {
    let own = [TARGET, STAND_IN].map(|name| named(before, name)).concat();
    let is_within = |event: &Event| {
        let at = event.x.zip(event.y).map(|(x, y)| Point { x, y });
        own.iter().any(|id| match before.peek(*id, "AXFrame") {
            Some(Value::Rect(frame)) => at.is_some_and(|at| frame.contains(at)),
            _ => false,
        })
    };
    let is_own = |event: &Event, id: ElementId| match event.name.as_deref() {
        Some(rows @ ("AXSelectedRows" | "AXSelectedChildren")) => {
            let rows = after.peek(id, rows).map(|rows| rows.elements());
            rows.is_some_and(|rows| matches!(rows[..], [row] if own.contains(&row)))
        }
        _ if own.contains(&id) => true,
        _ if event.role.as_deref() == Some("AXMenuItem") => option(before) == Some(id),
        _ => event.kind == "click" && named(before, LISTENER).contains(&id) && is_within(event),
    };
    let place = |event: &Event| match event.element.is_some_and(|id| is_own(event, id)) {
        true => (Place::Target, event.clone()),
        false => (Place::Elsewhere, event.clone()),
    };
    let value = named(after, TARGET).first().and_then(|target| {
        let number = || Some(after.peek(*target, "AXValue")?.as_number()?.to_string());
        after.stored_text(*target).or_else(number)
    });
    (after.events().iter().map(place).collect(), value)
}

/// The item that is to be chosen, even in a menu that exists only while it is open.
fn option(desktop: &Desktop) -> Option<ElementId> {
    let mut opened = desktop.clone();
    opened.apply(json!({"open_menu": {"name": TARGET}})).ok()?;
    named(&opened, OPTION).pop()
}

impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}{}", self.run.stdout, self.run.stderr)?;
        for (place, event) in &self.events {
            writeln!(f, "{place:?}: {}", json!(event))?;
        }
        writeln!(f, "the target holds {:?}", self.value)
    }
}
