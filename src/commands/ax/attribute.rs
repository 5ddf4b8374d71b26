//! `ax attr get`, `ax attr set` and `ax action perform`: one primitive on one element.

use crate::act::effect::expect;
use crate::act::report::ActionReport;
use crate::act::{driver, press};
use crate::backends::contract::{Needs, Op};
use crate::commands::flags::selector::SelectorFlags;
use crate::commands::flags::target::TargetFlags;
use crate::commands::flags::values;
use crate::commands::run::{Act, Kind, Run};
use crate::error::{Error, Result};
use crate::find::ref_table;
use crate::find::selector::{Explain, Selected};
use crate::output::{self, Outcome, Pairs, Report, word};
use crate::read::reader::Reader;
use crate::session::Session;
use crate::tree::element::GuardedElement;
use clap::{Args, ValueEnum};
use serde::Serialize;
use serde_json::Value;

#[derive(Args)]
pub struct Subject {
    /// The attribute or action, such as AXValue or AXPress
    #[arg(long, value_parser = values::name)]
    name: String,
    #[command(flatten)]
    selector: SelectorFlags,
    #[command(flatten)]
    target: TargetFlags,
}

impl Subject {
    fn act(
        &self,
        session: &Session,
        act: impl Fn(&GuardedElement) -> Result<()>,
    ) -> Result<Selected> {
        let search = self
            .selector
            .locator(session, &self.target, Reader::acting)?;
        Ok(driver::act_on_selected(session, &search, None, false, act)?
            .0
            .selected)
    }

    fn line(label: &str, selected: &Selected, name: &str) -> Pairs {
        Pairs::new(label)
            .maybe("node_id", selected.node_id.as_ref())
            .add("name", name)
            .add("matched_count", selected.matched_count)
            .optional(
                "selector_explain",
                selected.selector_explain.as_ref().map(Explain::text),
            )
    }
}

#[derive(Args)]
pub struct Get {
    #[command(flatten)]
    subject: Subject,
}

#[derive(Serialize)]
struct Got {
    #[serde(flatten)]
    selected: Selected,
    name: String,
    value: Value,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    value_cut: bool,
}

impl Run for Get {
    fn kind(&self) -> Kind {
        Kind::Read
    }

    fn check(&self) -> Result<()> {
        self.subject.selector.check()
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let Subject {
            name,
            selector,
            target,
        } = &self.subject;
        let search = selector.locator(session, target, Reader::new)?;
        let (chosen, mut value) =
            driver::act_on_selected(session, &search, None, true, |element| {
                let ops = element.then(Needs::default(), [press::get(name)]);
                session.gate.call(&ops)?.take::<Value>()
            })?;
        // The original's spelling.
        for (short, long) in [("w", "width"), ("h", "height")] {
            if let Some(size) = value.get(long).cloned() {
                value[short] = size;
            }
        }
        let length = value.as_str().map_or(0, |text| text.chars().count());
        Got {
            selected: chosen.selected,
            name: name.clone(),
            value_cut: length >= press::LONGEST_VALUE as usize,
            value,
        }
        .outcome()
    }
}

impl Report for Got {
    fn text(&self) -> String {
        let line = Subject::line("ax.attr.get", &self.selected, &self.name);
        let cut = self.value_cut.then(|| "the value was cut".to_owned());
        line.add(
            "value",
            crate::text::escape(&output::json_line(&self.value)),
        )
        .notes(cut.as_slice())
        .end()
    }
}

#[derive(Clone, Copy, ValueEnum, Serialize)]
#[serde(rename_all = "snake_case")]
enum ValueType {
    String,
    Number,
    Bool,
    Json,
    Null,
}

#[derive(Args)]
pub struct Set {
    /// The new value
    #[arg(long, allow_hyphen_values = true)]
    value: String,
    /// How to read it; a point is JSON such as {"x":0,"y":0}
    #[arg(long, value_enum, value_name = "TYPE", default_value = "string")]
    value_type: ValueType,
    #[command(flatten)]
    subject: Subject,
}

#[derive(Serialize)]
struct WasSet {
    #[serde(flatten)]
    selected: Selected,
    name: String,
    applied: bool,
    value_type: ValueType,
    #[serde(flatten)]
    action: ActionReport,
}

impl Set {
    fn report(&self, session: &Session, selected: Selected, applied: bool) -> Result<Outcome> {
        WasSet {
            selected,
            name: self.subject.name.clone(),
            applied,
            value_type: self.value_type,
            action: ActionReport::of(session),
        }
        .outcome()
    }

    fn value(&self) -> Result<Value> {
        let text = self.value.trim();
        let value =
            match self.value_type {
                ValueType::String => Some(self.value.as_str().into()),
                ValueType::Null => Some(Value::Null),
                ValueType::Bool => text.to_lowercase().parse().ok().map(Value::Bool),
                ValueType::Json => serde_json::from_str(text).ok(),
                ValueType::Number => text.parse::<i64>().ok().map(Value::from).or_else(|| {
                    serde_json::Number::from_f64(text.parse().ok()?).map(Value::Number)
                }),
            };
        value.ok_or_else(|| {
            let expected = word(&self.value_type);
            Error::usage(format!("--value is not valid for --value-type {expected}"))
                .hint("A number is finite, a bool is true or false, and json must parse.")
        })
    }
}

impl Act for Set {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        self.report(session, self.subject.selector.unresolved(), false)
    }

    fn check(&self) -> Result<()> {
        self.subject.selector.check()?;
        self.value().map(drop)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let (name, value) = (&self.subject.name, self.value()?);
        let selected = self.subject.act(session, |element| {
            ref_table::note_edit(session, element);
            let writing = press::set(element, name, value.clone());
            let mut answers = session
                .gate
                .act(&writing, &[press::get(name), Op::Recheck])?;

            if element.in_web && name == "AXValue" {
                session
                    .notes
                    .add("a web page may ignore a written value; `fill` types it");
            } else {
                let holds = |held: &Value| *held == value && !held.is_null();
                expect(session, holds).seen_in(answers.read_back().as_ref());
            }
            Ok(())
        })?;
        self.report(session, selected, true)
    }
}

impl Report for WasSet {
    fn text(&self) -> String {
        self.action.end(
            Subject::line("ax.attr.set", &self.selected, &self.name)
                .add("applied", self.applied)
                .add("value_type", word(&self.value_type))
                .add("action_id", &self.action.meta.action_id),
        )
    }
}

#[derive(Args)]
pub struct Perform {
    #[command(flatten)]
    subject: Subject,
}

#[derive(Serialize)]
struct Performed {
    #[serde(flatten)]
    selected: Selected,
    name: String,
    performed: bool,
    #[serde(flatten)]
    action: ActionReport,
}

impl Perform {
    fn report(&self, session: &Session, selected: Selected, performed: bool) -> Result<Outcome> {
        Performed {
            selected,
            name: self.subject.name.clone(),
            performed,
            action: ActionReport::of(session),
        }
        .outcome()
    }
}

impl Act for Perform {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        self.report(session, self.subject.selector.unresolved(), false)
    }

    fn check(&self) -> Result<()> {
        self.subject.selector.check()
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let name = &self.subject.name;
        let perform =
            |element: &GuardedElement| session.gate.call(&press::perform(element, name)).map(drop);
        self.report(session, self.subject.act(session, perform)?, true)
    }
}

impl Report for Performed {
    fn text(&self) -> String {
        self.action.end(
            Subject::line("ax.action.perform", &self.selected, &self.name)
                .add("performed", self.performed)
                .add("action_id", &self.action.meta.action_id),
        )
    }
}
