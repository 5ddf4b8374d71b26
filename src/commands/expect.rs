//! `expect`: waits until an element is as stated, and otherwise says what it saw.

use clap::Args;
use serde::Serialize;
use serde_json::Value;

use crate::act::driver::Options;
use crate::act::press::LONGEST_VALUE;
use crate::backends::contract::ReadPlan;
use crate::commands::flags::target::TargetFlags;
use crate::commands::flags::verb::WhatFlags;
use crate::commands::run::{Kind, Run};
use crate::error::{Code, Error, Result};
use crate::find::element::ElementLocator;
use crate::find::refs;
use crate::find::resolver::{self, Locator, Look, Miss, Resolver};
use crate::output::{Outcome, Report};
use crate::read::plan::{self, EVERYWHERE, NEAR_THE_SCREEN};
use crate::read::reader::Reader;
use crate::session::Session;
use crate::text;
use crate::tree::NodeRef;
use crate::tree::coverage::Extent;
use crate::tree::matching::Purpose;
use crate::tree::reading::Reading;
use crate::tree::role::Toggle;
use crate::view::NodeLine;

#[derive(Debug, Args)]
pub struct Expect {
    #[command(flatten)]
    what: WhatFlags,
    #[command(flatten)]
    state: State,
    /// How long to wait [default: 5000]
    #[arg(long, value_name = "MS")]
    timeout: Option<u64>,
    #[command(flatten)]
    target: TargetFlags,
}

#[derive(Debug, Args)]
#[group(multiple = false)]
struct State {
    /// It has exactly this value
    #[arg(long, allow_hyphen_values = true)]
    value: Option<String>,
    /// It is a switch that is on
    #[arg(long)]
    on: bool,
    /// It is a switch that is off
    #[arg(long)]
    off: bool,
    /// It is enabled
    #[arg(long)]
    enabled: bool,
    /// It is disabled
    #[arg(long)]
    disabled: bool,
    /// It, or its row, is selected
    #[arg(long)]
    selected: bool,
    /// It has the keyboard focus
    #[arg(long)]
    focused: bool,
    /// It is not there
    #[arg(long)]
    gone: bool,
    /// Exactly this many elements match
    #[arg(long, value_name = "N")]
    count: Option<usize>,
}

type Test = fn(NodeRef) -> bool;

impl State {
    fn flag(&self) -> Option<(&'static str, Test)> {
        let flags: [(bool, &str, Test); 6] = [
            (self.on, "on", |el| {
                el.switch_state().or(el.tick()) == Some(Toggle::On)
            }),
            (self.off, "off", |el| el.switch_state() == Some(Toggle::Off)),
            (self.enabled, "enabled", |el| el.is_enabled()),
            (self.disabled, "disabled", |el| !el.is_enabled()),
            (self.selected, "selected", |el| {
                el.selected
                    || el.row().is_some_and(|row| row.selected)
                    || (el.is("AXRadioButton") && el.switch_state() == Some(Toggle::On))
            }),
            (self.focused, "focused", |el| el.focused),
        ];
        flags
            .into_iter()
            .find(|flag| flag.0)
            .map(|(_, word, test)| (word, test))
    }

    fn number(&self) -> Option<usize> {
        self.count.or(self.gone.then_some(0))
    }

    fn words(&self) -> String {
        match (&self.value, self.flag(), self.count) {
            (Some(value), ..) => format!("to have the value {}", text::brief(value)),
            (_, Some((word, _)), _) => format!("to be {word}"),
            (.., Some(count)) => format!("to match {count} times"),
            _ if self.gone => "to be gone".into(),
            _ => "to be there".into(),
        }
    }
}

fn has_value(el: NodeRef, wanted: &str) -> bool {
    let as_number = wanted.trim().parse::<f64>().ok();
    let is_number = as_number.is_some() && el.value.as_ref().and_then(Value::as_f64) == as_number;
    let own = el
        .value_string()
        .or_else(|| el.takes_text().then(Default::default));
    let shown = [
        el.switch_state().map(Toggle::word),
        el.shown_value(),
        own.as_deref().filter(|_| !el.value_cut),
    ];
    is_number || shown.contains(&Some(wanted))
}

struct Expectation<'a> {
    expect: &'a Expect,
    element: ElementLocator<'a>,
}

impl Expectation<'_> {
    fn unmet(&self, saw: &str) -> Error {
        let (what, state) = (&self.expect.what.what, self.expect.state.words());
        Error::new(Code::Timeout, format!("expected {what} {state}, but {saw}"))
    }
}

impl Locator for Expectation<'_> {
    type Match = Vec<usize>;

    fn plan(&self) -> ReadPlan {
        let viewport = self
            .expect
            .state
            .number()
            .map_or(NEAR_THE_SCREEN, |_| EVERYWHERE);
        ReadPlan {
            value_limit: LONGEST_VALUE,
            ..plan::front(Some(viewport))
        }
    }

    fn pick(&self, reading: &Reading, plan: &ReadPlan) -> Result<Vec<usize>, Miss> {
        let (state, found) = (&self.expect.state, self.element.all(reading)?);
        let lines = found
            .iter()
            .take(3)
            .map(|el| NodeLine::new(*el, None, 0, false).text());
        let lines = Vec::from_iter(lines).join(", ");
        let saw = match (&found[..], state.number()) {
            (_, Some(number)) if found.len() == number => reading
                .require(Extent::All)
                .err()
                .map(|error| error.to_string()),
            ([], _) => return Err(Miss::Absent),
            (_, Some(_)) => Some(format!("saw {}: {lines}", found.len())),
            _ if state.value.is_none() && state.flag().is_none() => None,
            ([el], _) if el.is_secure() && state.value.is_some() => {
                return Err(Error::usage("the text of a secure field is never read").into());
            }
            ([el], _) => {
                let holds = state
                    .value
                    .as_ref()
                    .is_none_or(|value| has_value(*el, value))
                    && state.flag().is_none_or(|(_, test)| test(*el));
                (!holds).then(|| format!("saw {lines}"))
            }
            _ => {
                return Err(self
                    .element
                    .pick(reading, plan)
                    .err()
                    .unwrap_or(Miss::Absent));
            }
        };
        match saw {
            Some(saw) => Err(Miss::NotYet(self.unmet(&saw))),
            None => Ok(found.iter().map(|el| el.at).collect()),
        }
    }

    fn wider(&self, look: &Look<Vec<usize>>) -> Option<ReadPlan> {
        look.with_viewport(Some(EVERYWHERE))
            .filter(|_| look.is_absent())
    }

    fn explain(&self, reading: &Reading, miss: Miss) -> Error {
        let is_absent = matches!(miss, Miss::Absent);
        let error = resolver::explain(&self.element, reading, miss);
        match is_absent {
            true => Error {
                message: self.unmet(&error.message).message,
                ..error
            },
            false => error,
        }
    }
}

#[derive(Serialize)]
struct Met {
    count: usize,
    /// The first that matches.
    element: Option<NodeLine>,
    #[serde(skip)]
    summary: String,
}

impl Run for Expect {
    fn kind(&self) -> Kind {
        Kind::Wait
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let target = refs::target(
            session,
            self.what.reference(),
            self.target.resolve(session)?,
        )?;
        if session.gate.recognises.get() && self.state.number() == Some(0) {
            return Err(crate::find::never_gone());
        }
        let purpose = if self.state.on || self.state.off {
            Purpose::Toggle
        } else {
            Purpose::Read
        };
        let expectation = Expectation {
            expect: self,
            element: self.what.locator(session, purpose)?,
        };
        let timing = Options {
            timeout_ms: self.timeout,
            shows_changes: false,
        }
        .timing();
        let (reading, found) =
            Resolver::new(&Reader::acting(session, target)).find(&expectation, timing)?;
        let element = found
            .first()
            .map(|at| refs::line(session, &reading, *at))
            .transpose()?;
        let summary = match (&element, found.len()) {
            (None, _) => format!("{} is not there", self.what.what),
            (Some(line), 1) => line.text(),
            (_, count) => format!("{} matches {count} times", self.what.what),
        };
        Met {
            count: found.len(),
            element,
            summary,
        }
        .outcome()
    }
}

impl Report for Met {
    fn text(&self) -> String {
        format!("as expected: {}", self.summary)
    }
}
