//! `input-source current` and `input-source switch`.

use super::flags::values;
use super::run::{Act, Kind, Run};
use crate::act::effect::expect;
use crate::act::report::ActionReport;
use crate::backends::contract::Op;
use crate::error::{Error, Result};
use crate::output::{Outcome, Pairs, Report};
use crate::session::Session;
use crate::session::wait::Timing;
use clap::Args;
use serde::Serialize;
use serde_json::Value;

const ABC: &str = "com.apple.keylayout.ABC";
/// A read straight after a switch can still give the old source.
const SWITCHING: Timing = Timing::new(1500, 50);

fn current(session: &Session) -> Result<String> {
    match session.gate.ask(Op::InputSource)? {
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

fn source_id(text: &str) -> Result<String> {
    values::name(text).map_err(|error| error.operation("input-source.switch"))
}

#[derive(Args)]
pub struct Switch {
    /// An enabled source's id; abc, us and english mean com.apple.keylayout.ABC
    #[arg(long, value_parser = source_id)]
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

impl Act for Switch {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        report(session, String::new(), String::new())
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let is_abc = ["abc", "us", "u.s.", "english"].contains(&&*self.id.to_lowercase());
        let wanted = if is_abc { ABC } else { &self.id };
        let previous = current(session)?;
        let now = match previous.eq_ignore_ascii_case(wanted) {
            true => previous.clone(),
            false => switch(session, wanted)?,
        };
        report(session, previous, now)
    }
}

fn report(session: &Session, previous: String, current: String) -> Result<Outcome> {
    Switched {
        switched: previous != current,
        previous,
        current,
        action: ActionReport::of(session),
    }
    .outcome()
}

fn switch(session: &Session, wanted: &str) -> Result<String> {
    let enable = "A source must be enabled in System Settings > Keyboard > Input Sources.";
    let select = Op::SelectInputSource { id: wanted.into() };
    session
        .gate
        .call(&[select])
        .map_err(|error| error.hint(enable))?;
    let is_wanted = |id: &String| id.eq_ignore_ascii_case(wanted);
    let waited = expect(session, is_wanted).within(SWITCHING, || current(session))?;
    let now = waited.or_timed_out("the input source to change");
    let now = now.map_err(|late| late.hint(enable))?;

    if !now.contains(".keylayout.") {
        session
            .notes
            .add("the focused app may keep the old source until it is focused again");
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
