//! `fixture reset` and `fixture journal`.

use super::run::{Kind, Run};
use crate::backends::fixture::Fixture;
use crate::error::{Error, Result};
use crate::output::{self, Outcome, Pairs, Report};
use crate::session::Session;
use clap::Args;
use serde::Serialize;
use serde_json::Value;
use std::sync::Arc;

fn selected(session: &Session) -> Result<Arc<Fixture>> {
    session.state.desktop.fixture()?.ok_or_else(|| {
        Error::usage("no fixture desktop is selected")
            .hint("Add --fixture NAME|FILE, or set AGENTS_MACOS_AGENT_FIXTURE.")
    })
}

#[derive(Args)]
pub struct Reset {}

#[derive(Serialize)]
struct WasReset {
    reset: bool,
}

impl Run for Reset {
    fn kind(&self) -> Kind {
        Kind::Other
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        selected(session)?.reset()?;
        // Refs, sessions and keys were about the desktop that has just ended.
        session.state.desktop.store.forget_all_but("desktop");
        WasReset { reset: true }.outcome()
    }

    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        selected(session)?;
        WasReset { reset: false }.outcome()
    }
}

impl Report for WasReset {
    fn text(&self) -> String {
        Pairs::new("fixture.reset").add("reset", self.reset).end()
    }
}

#[derive(Args)]
pub struct Journal {}

#[derive(Serialize)]
struct Events {
    events: Vec<Value>,
    /// How many earlier events were not kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    dropped: Option<usize>,
}

impl Run for Journal {
    fn kind(&self) -> Kind {
        Kind::Other
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let (events, dropped) = selected(session)?.journal()?;
        let dropped = Some(dropped).filter(|count| *count > 0);
        Events { events, dropped }.outcome()
    }
}

impl Report for Events {
    fn text(&self) -> String {
        let line = |event: &Value| {
            let fields = event.as_object().into_iter().flatten();
            let add = |line: Pairs, (key, value): (&String, &Value)| match value {
                Value::String(text) => line.add(key, text),
                other => line.add(key, output::json_line(other)),
            };
            fields.fold(Pairs::new("fixture.event"), add).end()
        };
        let dropped = |count| Pairs::new("fixture.journal").add("dropped", count).end();
        let dropped = self.dropped.map(dropped).into_iter();
        match self.events.is_empty() {
            true => Pairs::new("fixture.journal").add("events", 0).end(),
            false => output::lines(dropped.chain(self.events.iter().map(line))),
        }
    }
}
