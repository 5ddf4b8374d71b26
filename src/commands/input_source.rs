//! `input-source current` and `input-source switch`.

use super::values;
use crate::backends::contract::Op;
use crate::dispatch::{Kind, Run};
use crate::error::{Error, Result};
use crate::output::{Outcome, Pairs, Report};
use crate::session::wait::{self, Timing};
use crate::session::{ActionReport, Session};
use clap::Args;
use serde::Serialize;
use serde_json::Value;

const ABC: &str = "com.apple.keylayout.ABC";
/// A read straight after a switch can still give the old source.
const SWITCHING: Timing = Timing::new(1500, 50);

fn current(session: &Session) -> Result<String> {
    match session.ask(Op::InputSource)? {
        Value::String(id) => Ok(id),
        _ => Err(Error::failed("the backend named no input source")),
    }
}

#[derive(Args)]
pub struct Current {}

#[derive(Serialize)]
struct Source {
    current: String,
}

impl Run for Current {
    fn kind(&self) -> Kind {
        Kind::Read
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let current = current(session)?;
        Source { current }.outcome()
    }
}

impl Report for Source {
    fn text(&self) -> String {
        let line = Pairs::new("input-source.current");
        line.add("current", &self.current).end()
    }
}

#[derive(Args)]
pub struct Switch {
    /// An enabled source's id; abc, us and english mean com.apple.keylayout.ABC
    #[arg(long, value_parser = values::name)]
    id: String,
}

#[derive(Serialize)]
struct Switched {
    /// Empty in a dry run, as is `current`: nothing is asked.
    previous: String,
    current: String,
    switched: bool,
    #[serde(flatten)]
    action: ActionReport,
}

impl Run for Switch {
    fn kind(&self) -> Kind {
        Kind::Action
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let is_abc = ["abc", "us", "u.s.", "english"].contains(&&*self.id.to_lowercase());
        let wanted = if is_abc { ABC } else { &self.id };
        let (mut previous, mut now) = (String::new(), String::new());
        if !session.policy.dry_run {
            previous = current(session)?;
            now = match previous.eq_ignore_ascii_case(wanted) {
                true => previous.clone(),
                false => switch(session, wanted)?,
            };
        }
        Switched {
            switched: previous != now,
            previous,
            current: now,
            action: session.action(),
        }
        .outcome()
    }
}

fn switch(session: &Session, wanted: &str) -> Result<String> {
    let enable = "A source must be enabled in System Settings > Keyboard > Input Sources.";
    let select = Op::SelectInputSource { id: wanted.into() };
    session
        .call(&[select])
        .map_err(|error| error.hint(enable))?;
    let waited = wait::poll(session, SWITCHING, || {
        Ok(Some(current(session)?).filter(|id| id.eq_ignore_ascii_case(wanted)))
    })?;
    let now = waited.or_timed_out("the input source to change");
    let now = now.map_err(|late| late.hint(enable))?;
    session.verified();
    if !now.contains(".keylayout.") {
        session.note("the focused app may keep the old source until it is focused again");
    }
    Ok(now)
}

impl Report for Switched {
    fn text(&self) -> String {
        Pairs::new("input-source.switch")
            .add("previous", &self.previous)
            .add("current", &self.current)
            .add("switched", self.switched)
            .notes(&self.action.notes)
            .end()
    }
}
