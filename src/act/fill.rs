//! Giving an element a text, a number or a date, and following a field that typing moves.

use super::arrival::Arrival;
use super::driver::ActionRun;
use super::effect::expect;
use super::press;
use super::typing::{self, Entry, Via};
use crate::backends::contract::{FailureKind, Needs, Op};
use crate::error::{Code, Retry};
use crate::error::{Error, Result};
use crate::session::Session;
use crate::session::wait::{self, Timing};
use crate::text;
use crate::tree::NodeRef;
use crate::tree::element::{ElementKind, GuardedElement};
use serde_json::Value;

const STEP_TIME: Timing = Timing::new(300, 50);
const MOST_STEPS: usize = 100;

pub struct Filled {
    pub via: Via,
    pub arrival: Arrival,
    /// The text as the element was to hold it.
    pub text: String,
    field: GuardedElement,
}

/// Replaces what an element holds, and fails if it is seen to hold something else.
pub fn fill(run: &ActionRun, el: NodeRef, text: &str, via: Option<Via>) -> Result<Filled> {
    let (session, field) = (run.session, GuardedElement::new(el));
    let entry = Entry {
        text,
        before: el.value_text(),
        via: via.unwrap_or(Via::Value),
        inserting: None,
        may_use_keys: via.is_none(),
        clear_first: false,
        after: &[],
        reads_back: run.reads_back,
    };
    let is_number_field = el.is("AXIncrementor") && el.in_web();
    if !el.takes_text() {
        let value = setting(el, text)?;
        require_in_range(run, el, &value)?;
        let typed = is_number_field.then(|| typing::enter(session, &field, &entry));
        return match typed {
            Some(Err(error)) if !error.refused(FailureKind::NotFocused) => Err(error),
            Some(Ok(entered)) if entered.arrival != Arrival::Exact => {
                coax(session, &field, el, &value)?;
                read_back(session, field, entered.via, text)
            }
            Some(Ok(entered)) => judged(field, entered.via, entered.arrival, text),
            _ => match write(session, field.clone(), value.clone()) {
                Err(error)
                    if error.refused(FailureKind::NotOffered)
                        && el.offers("AXIncrement")
                        && value.is_number() =>
                {
                    let act = |up| {
                        session
                            .gate
                            .call(&press::perform(
                                &field.afterwards(),
                                if up { "AXIncrement" } else { "AXDecrement" },
                            ))
                            .map(drop)
                    };
                    step_to(session, &field, &value, act)?;
                    read_back(session, field, Via::Value, text)
                }
                written => written,
            },
        };
    }
    let entered = typing::enter(session, &field, &entry)?;
    if entered.arrival == Arrival::Unreadable && !entered.same && !el.is_secure() && run.reads_back
    {
        if let Some((moved, arrival)) = find_again(run, el, text)? {
            expect(session, |now: &Arrival| *now == Arrival::Exact).seen_in(Some(&arrival));
            return judged(moved, entered.via, arrival, text);
        }
        session.notes.add(typing::UNREADABLE);
    }
    judged(field, entered.via, entered.arrival, text)
}

fn judged(field: GuardedElement, via: Via, arrival: Arrival, text: &str) -> Result<Filled> {
    match arrival {
        Arrival::Different if via == Via::Value && field.takes_text() => {
            Err(typing::did_not_arrive().hint("If the app ignores written values, add --via keys."))
        }
        Arrival::Different => Err(typing::did_not_arrive()),
        _ => Ok(Filled {
            via,
            arrival,
            text: text.into(),
            field,
        }),
    }
}

/// Presses Return in the field, provided that it holds the text.
pub fn submit(run: &ActionRun, el: NodeRef, filled: &Filled) -> Result<()> {
    typing::require_arrival(&filled.field, filled.arrival)?;
    match typing::submit(run.session, &filled.field) {
        Err(error) if error.refused(FailureKind::Stale) => {
            let (moved, arrival) = find_again(run, el, &filled.text)?.ok_or(error)?;
            typing::require_arrival(&moved, arrival)?;
            typing::submit(run.session, &moved)
        }
        submitted => submitted,
    }
}

/// A placeholder that goes, or a list that opens, moves a field in the tree and not on screen.
fn find_again(
    run: &ActionRun,
    was: NodeRef,
    text: &str,
) -> Result<Option<(GuardedElement, Arrival)>> {
    let row_name = |el: NodeRef| {
        el.row()?
            .lead()
            .filter(|lead| *lead != el)?
            .says()
            .map(String::from)
    };
    let is_it = |el: &NodeRef| {
        let overlaps = el
            .area()
            .zip(was.area())
            .is_some_and(|(a, b)| a.intersect(&b).is_some());
        el.focused
            && overlaps
            && (&el.role, el.own_name(), &el.identifier)
                == (&was.role, was.own_name(), &was.identifier)
            && row_name(*el) == row_name(was)
    };
    let arrival = |el: NodeRef| Arrival::of(&el.value.clone().into(), text, was.value_text());
    let mut last = None;
    wait::poll(run.session, typing::ARRIVAL, || {
        let reading = run.look()?;
        last = reading
            .elements()
            .find(is_it)
            .filter(|el| !el.value_cut)
            .map(|el| (GuardedElement::new(el), arrival(el)));
        Ok(last
            .as_ref()
            .is_none_or(|(field, now)| {
                now.is_the_text() || field.nature == ElementKind::SecureField
            })
            .then_some(()))
    })?;
    Ok(last)
}

fn write(session: &Session, field: GuardedElement, value: Value) -> Result<Filled> {
    session
        .gate
        .call(&press::set(&field, "AXValue", value.clone()))?;
    let text = value
        .as_str()
        .map_or_else(|| value.to_string(), String::from);
    read_back(session, field, Via::Value, &text)
}

fn value_of(session: &Session, field: &GuardedElement) -> Result<Value> {
    let reading = field
        .afterwards()
        .then(Needs::default(), [press::get("AXValue"), Op::Recheck]);
    Ok(session.gate.call(&reading)?.read_back().into())
}

fn require_in_range(run: &ActionRun, el: NodeRef, value: &Value) -> Result<()> {
    match el.range.zip(value.as_f64()) {
        Some(((least, most), number)) if least < most && !(least..=most).contains(&number) => {
            let now = el.value_string().unwrap_or_default();
            let message = format!("{} takes {least} to {most}, and is at {now}", run.subject());
            Err(Error::new(Code::NotActionable, message)
                .hint("Give a number in that range.")
                .retry(Retry::Never))
        }
        _ => Ok(()),
    }
}

/// The field's number, once it is no longer `old`.
fn moved_from(session: &Session, field: &GuardedElement, old: Option<f64>) -> Result<Option<f64>> {
    let waited = wait::poll(session, STEP_TIME, || {
        Ok(Some(value_of(session, field)?.as_f64()).filter(|now| *now != old))
    });
    waited.map(|waited| waited.value.flatten())
}

/// Takes steps up or down for as long as another would not pass the number.
fn step_to(
    session: &Session,
    field: &GuardedElement,
    wanted: &Value,
    step: impl Fn(bool) -> Result<()>,
) -> Result<()> {
    let Some((mut now, wanted)) = value_of(session, field)?
        .as_f64()
        .zip(wanted.as_f64())
        .filter(|(now, wanted)| now != wanted)
    else {
        return Ok(());
    };
    for _ in 0..MOST_STEPS {
        step(wanted > now)?;
        match moved_from(session, field, Some(now))? {
            Some(next) if (wanted - next) / (next - now) > 0.999 => now = next,
            _ => break,
        }
    }
    Ok(())
}

/// A page's own number field may take up what was typed only when it is left, or take nothing but
/// its arrow keys. One that has changed in some other way is left alone.
fn coax(session: &Session, field: &GuardedElement, found: NodeRef, wanted: &Value) -> Result<()> {
    let before = found.value.as_ref().and_then(Value::as_f64);
    if value_of(session, field)?.as_f64() != before || before == wanted.as_f64() {
        return Ok(());
    }
    typing::press_in(session, field, "tab")?;
    match moved_from(session, field, before)? {
        Some(_) => Ok(()),
        None => step_to(session, field, wanted, |up| {
            typing::press_in(session, field, if up { "up" } else { "down" })
        }),
    }
}

fn read_back(session: &Session, field: GuardedElement, via: Via, text: &str) -> Result<Filled> {
    let mut arrival = Arrival::Unreadable;
    expect(session, |now: &Arrival| now.is_the_text()).within(typing::ARRIVAL, || {
        arrival = Arrival::of(&value_of(session, &field)?, text, None);
        Ok(arrival)
    })?;
    judged(field, via, arrival, text)
}

/// The value that a slider, a number field, or a date or time field takes for a text.
fn setting(el: NodeRef, text: &str) -> Result<Value> {
    let (value, example) = match el.role.as_str() {
        "AXDateField" => (date(el, text).map(Value::from), "a date such as 2026-12-31"),
        "AXTimeField" => (time(text).map(Value::from), "a time such as 16:05"),
        _ if text.is_empty() && el.in_web() && el.is("AXIncrementor") => (Some("".into()), ""),
        _ => (
            serde_json::from_str(text.trim())
                .ok()
                .filter(Value::is_number),
            "a number",
        ),
    };
    value.ok_or_else(|| {
        Error::usage(format!("a [{}] takes {example}", el.role_name()))
            .hint("Give it in that form.")
    })
}

fn numbers(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_ascii_digit())
        .filter(|part| !part.is_empty())
        .collect()
}

/// A date with the year last is taken in the order in which the field shows its parts.
fn date(field: NodeRef, text: &str) -> Option<String> {
    let names = field
        .descendants()
        .filter_map(NodeRef::own_name)
        .map(text::fold);
    let first = names
        .into_iter()
        .find(|name| name.starts_with("month") || name.starts_with("day"));
    let parts = numbers(text);
    let [year, month, day] = match (&parts[..], first) {
        ([year, _, _, ..], _) if year.len() == 4 && text.contains('T') => {
            return Some(text.trim().into());
        }
        (&[year, month, day], _) if year.len() == 4 => [year, month, day],
        (&[month, day, year], Some(first)) if first.starts_with("month") => [year, month, day],
        (&[day, month, year], Some(_)) => [year, month, day],
        _ => return None,
    };
    let (month, day): (u8, u8) = (month.parse().ok()?, day.parse().ok()?);
    let is_valid = year.len() == 4 && (1..=12).contains(&month) && (1..=31).contains(&day);
    is_valid.then(|| format!("{year}-{month:02}-{day:02}"))
}

fn time(text: &str) -> Option<String> {
    let parts = numbers(text)
        .into_iter()
        .map(|part| part.parse::<u8>().ok());
    let parts = parts.collect::<Option<Vec<_>>>()?;
    let (hour, rest) = parts
        .split_first()
        .filter(|(_, rest)| (1..=2).contains(&rest.len()))?;
    let hour = match text::fold(text).replace('.', "").trim_end() {
        half if half.ends_with("am") && *hour <= 12 => hour % 12,
        half if half.ends_with("pm") && *hour <= 12 => hour % 12 + 12,
        _ => *hour,
    };
    let is_valid = hour < 24 && rest.iter().all(|part| *part < 60);
    is_valid.then(|| {
        rest.iter().fold(format!("{hour:02}"), |time, part| {
            format!("{time}:{part:02}")
        })
    })
}
