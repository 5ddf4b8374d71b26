//! What must hold after `ax click` and `ax type`. It is first checked in the call that acts.

use super::gates::{GateFlags, Passed};
use crate::act::press::get;
use crate::backends::contract::{Failure, FailureKind, Needs, Node, Op};
use crate::commands::flags::values;
use crate::commands::wait::base::DEFAULT;
use crate::error::{Code, Error, Result};
use crate::find::selector::SelectorLocator;
use crate::hint::{Advice, Hint};
use crate::output::json_line;
use crate::session::{Answers, Session, wait};
use crate::text;
use crate::tree::element::{ElementKind, GuardedElement};
use clap::Args;
use serde::Serialize;
use serde_json::Value;

#[derive(Args)]
pub struct PostconditionFlags {
    /// Afterwards wait until the element has, or lacks, the focus
    #[arg(long, value_name = "BOOL")]
    postcondition_focused: Option<bool>,
    /// Afterwards wait until this attribute has the value below
    #[arg(long, value_name = "NAME", value_parser = values::name)]
    #[arg(requires = "postcondition_attribute_value")]
    postcondition_attribute: Option<String>,
    /// JSON if it parses, else a string
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    #[arg(requires = "postcondition_attribute")]
    postcondition_attribute_value: Option<String>,
    /// How long each postcondition may take
    #[arg(long, value_name = "MS", default_value_t = DEFAULT.timeout_ms)]
    postcondition_timeout_ms: u64,
    /// The pause between a postcondition's checks
    #[arg(long, value_name = "MS", default_value_t = DEFAULT.poll_ms)]
    postcondition_poll_ms: u64,
}

#[derive(Serialize)]
pub struct Postcondition {
    check: String,
    terminal_status: &'static str,
    attempts: u32,
    elapsed_ms: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    attribute: Option<String>,
    expected: Value,
    #[serde(skip_serializing_if = "Value::is_null")]
    observed: Value,
}

impl Postcondition {
    fn new(check: String, attribute: Option<String>, expected: Value) -> Self {
        Self {
            check,
            terminal_status: "satisfied",
            attempts: 0,
            elapsed_ms: 0,
            attribute,
            expected,
            observed: Value::Null,
        }
    }

    fn read(&self) -> Op {
        get(self.attribute.as_deref().unwrap_or("AXFocused"))
    }

    /// Apps give a switch's state as 1 or "1", and a field that holds 42 gives "42".
    pub fn holds(&self) -> bool {
        match (&self.observed, &self.expected) {
            (Value::Null, Value::Bool(false)) => self.attribute.is_none(),
            (Value::Number(seen), Value::Number(wanted)) => seen.as_f64() == wanted.as_f64(),
            (Value::String(seen), wanted) if !wanted.is_string() => *seen == json_line(wanted),
            (seen, wanted) => seen == wanted,
        }
    }
}

impl PostconditionFlags {
    fn list(&self) -> Vec<Postcondition> {
        let focus = self.postcondition_focused;
        let focus = focus.map(|on| Postcondition::new(format!("focused={on}"), None, on.into()));
        let attribute = self.postcondition_attribute.clone();
        let attribute = attribute.zip(self.postcondition_attribute_value.as_deref());
        let attribute = attribute.map(|(name, value)| {
            let expected = serde_json::from_str(value).unwrap_or_else(|_| value.into());
            Postcondition::new(format!("attribute={name}"), Some(name), expected)
        });
        focus.into_iter().chain(attribute).collect()
    }

    /// Whether the error leaves open if the action happened, which is then for these to say.
    pub fn can_decide(&self, error: &Error) -> bool {
        error.leaves_doubt() && !self.list().is_empty()
    }

    /// Whether they all held before the action, so that holding now shows no effect of it.
    pub fn held_for(&self, node: &Node) -> bool {
        self.list().into_iter().all(|mut check| {
            check.observed = match check.attribute.as_deref().unwrap_or("AXFocused") {
                "AXFocused" => node.focused.into(),
                "AXEnabled" => node.enabled.into(),
                "AXValue" => node.value.clone().into(),
                "AXRole" => node.role.as_str().into(),
                "AXSubrole" => node.subrole.clone().into(),
                "AXTitle" => node.title.clone().into(),
                "AXDescription" => node.description.clone().into(),
                "AXIdentifier" => node.identifier.clone().into(),
                _ => return false,
            };
            check.holds()
        })
    }

    /// The primitives to put after the action.
    pub fn reads(&self) -> Vec<Op> {
        self.list().iter().map(Postcondition::read).collect()
    }

    /// Waits for each in turn. `first` holds the answers to [`Self::reads`], if they were made.
    pub fn await_all(
        &self,
        session: &Session,
        gates: &GateFlags,
        (search, element): (&SelectorLocator, &GuardedElement),
        mut first: Option<Answers>,
    ) -> Result<Option<Passed<Postcondition>>> {
        session.gate.end_turn();
        let timing = gates.timing(self.postcondition_timeout_ms, self.postcondition_poll_ms);
        let mut place = element.afterwards();
        let mut checks = self.list();
        for check in &mut checks {
            let mut early = first.as_mut().and_then(|answers| answers.take().ok());
            let waited = wait::poll(session, timing, || {
                check.observed = match early.take() {
                    Some(value) => value,
                    None => observe(session, (search, element), &mut place, check.read())?,
                };
                Ok(check.holds().then_some(()))
            })?;
            if waited.value.is_none() {
                return Err(mismatch(session, check, element, waited.obstacle));
            }
            (check.attempts, check.elapsed_ms) = (waited.attempts, waited.elapsed_ms);
            // Time has passed, so what the acting call saw of the next one is out of date.
            first = first.filter(|_| waited.attempts == 1);
        }
        Ok(Passed::new(timing, checks))
    }
}

/// Reads from the element that was acted on, and finds it again if the action has moved it.
fn observe(
    session: &Session,
    (search, element): (&SelectorLocator, &GuardedElement),
    place: &mut GuardedElement,
    read: Op,
) -> Result<Value> {
    let ask = |place: &GuardedElement| {
        let mut answers = session
            .gate
            .call(&place.then(Needs::default(), [read.clone(), Op::Recheck]))?;
        match answers.take()? {
            true => answers.take(),
            false => Err(Failure::new(FailureKind::Stale, "it changed while it was read").into()),
        }
    };
    match ask(place) {
        Err(error) if error.cause == Some(FailureKind::Stale) => {
            *place = search
                .find_again(element)?
                .ok_or(error)?
                .element
                .afterwards();
            ask(place)
        }
        value => value,
    }
}

/// The expected value is left out, since it is often the text that was typed.
fn mismatch(
    session: &Session,
    check: &Postcondition,
    element: &GuardedElement,
    obstacle: Option<Error>,
) -> Error {
    let seen = match (obstacle, &check.observed) {
        (Some(obstacle), _) => format!("it could not be read: {obstacle}"),
        _ if element.nature == ElementKind::SecureField && check.attribute.is_some() => {
            "a secure field's value cannot be read".into()
        }
        (_, Value::String(held)) if element.takes_text() => {
            format!("it holds {} other characters", held.chars().count())
        }
        (_, value) => format!("it is {}", text::cut(&json_line(value), 80)),
    };
    let message = format!("postcondition mismatch for `{}`: {seen}", check.check);
    Error::new(Code::Timeout, message)
        .operation(format!("{}.postcondition", session.gate.command()))
        .hint(Hint::with(
            "The action went out. Look with {} before acting again.",
            &[Advice::Snapshot],
        ))
}
