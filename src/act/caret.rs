//! The caret and the selection of a text. Accessibility counts them in UTF-16 units.

use std::ops::Range;

use serde_json::{Value, json};

use crate::act::activate::Front;
use crate::act::keys::Chord;
use crate::act::{press, typing};
use crate::backends::contract::{FailureKind, Modifier, Op};
use crate::error::{Code, Error, Result};
use crate::session::Session;
use crate::session::wait::{self, Timing};
use crate::text;
use crate::tree::element::{ENABLED, GuardedElement};

const RANGE: &str = "AXSelectedTextRange";
/// A page reports a new selection a moment later.
const SELECTING: Timing = Timing::new(800, 40);

/// What a field holds.
pub struct Contents {
    pub text: String,
    /// In bytes, if the field tells.
    pub selection: Option<Range<usize>>,
}

fn units(text: &str) -> usize {
    text.encode_utf16().count()
}

/// `None` beyond the end, and inside a character.
fn byte_at(text: &str, wanted: u64) -> Option<usize> {
    let mut passed = 0;
    for (at, c) in text.char_indices() {
        if passed >= wanted {
            return (passed == wanted).then_some(at);
        }
        passed += c.len_utf16() as u64;
    }
    (passed == wanted).then_some(text.len())
}

fn bytes_of(text: &str, range: &Value) -> Option<Range<usize>> {
    let (location, length) = (
        range["location"].as_f64()? as u64,
        range["length"].as_f64()? as u64,
    );
    Some(byte_at(text, location)?..byte_at(text, location.saturating_add(length))?)
}

impl Contents {
    pub fn read(session: &Session, field: &GuardedElement) -> Result<Self> {
        let mut answers = session
            .gate
            .attempt(&field.then(ENABLED, [press::get("AXValue"), press::get(RANGE)]))?;
        let text = answers
            .take::<Value>()?
            .as_str()
            .unwrap_or_default()
            .to_owned();
        let selection = answers
            .take::<Value>()
            .ok()
            .and_then(|range| bytes_of(&text, &range));
        Ok(Self { text, selection })
    }

    /// Where a part occurs. It must do so once.
    pub fn sole(&self, part: &str, field: &str) -> Result<Range<usize>> {
        let step = part.chars().next().map_or(1, char::len_utf8);
        let next = |from: usize| self.text[from..].find(part).map(|at| from + at);
        let starts =
            Vec::from_iter(std::iter::successors(next(0), |at| next(at + step)).take(1000));
        let line_at = |at: &usize| {
            let start = self.text[..*at].rfind('\n').map_or(0, |end| end + 1);
            let start = self.text[start..*at]
                .char_indices()
                .nth_back(30)
                .map_or(start, |(skipped, _)| start + skipped);
            let line = self.text[start..].lines().next().unwrap_or_default();
            format!(
                "line {}: {}",
                self.text[..*at].matches('\n').count() + 1,
                text::quote(&text::cut(line, 100))
            )
        };
        match starts[..] {
            [at] => Ok(at..at + part.len()),
            [] => {
                let likeness = |line: &&str| {
                    text::likeness(part, text::prefix(line, 200))
                        + f64::from(text::holds(line, part))
                };
                let nearest = self
                    .text
                    .lines()
                    .take(20_000)
                    .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
                    .unwrap_or_default();
                Err(Error::new(
                    Code::NotFound,
                    format!("{field} does not hold {}", text::brief(part)),
                )
                .hint(format!(
                    "Its nearest line is {}.",
                    text::quote(&text::cut(nearest, 100))
                ))
                .hint("Give the text exactly, with its case and spaces."))
            }
            _ => Err(Error::new(
                Code::Ambiguous,
                format!("{field} holds {} {} times", text::brief(part), starts.len()),
            )
            .hint("Give more of the text around it.")
            .hints(starts.iter().take(5).map(line_at))),
        }
    }

    /// Focuses the field and selects a part of it. Fails unless that part is then seen to be selected.
    pub fn select(
        &self,
        session: &Session,
        field: &GuardedElement,
        part: Range<usize>,
    ) -> Result<()> {
        let value = json!({"location": units(&self.text[..part.start]), "length": units(&self.text[part.clone()])});
        let focus = || session.gate.call(&field.then(ENABLED, [Op::Focus]));
        match focus() {
            Err(error) if error.refused(FailureKind::NotFocused) => {
                Front::from(field).raise(session).and_then(|()| focus())
            }
            focused => focused,
        }?;
        match session.gate.call(&press::set(field, RANGE, value)) {
            // The ends of a text can be reached by keys too.
            Err(error)
                if error.refused(FailureKind::NotOffered)
                    && part.is_empty()
                    && [0, self.text.len()].contains(&part.start) =>
            {
                let key = if part.start == 0 { "up" } else { "down" };
                return typing::press_chord_in(session, field, &Chord::new(&[Modifier::Cmd], key));
            }
            set => set?,
        };
        let waited = wait::poll(session, SELECTING, || {
            let now = Self::read(session, field)?;
            Ok((now.text == self.text && now.selection.as_ref() == Some(&part)).then_some(()))
        })?;
        waited.value.ok_or_else(|| {
            Error::new(
                Code::NotActionable,
                "the field did not take the selection, or its text changed meanwhile",
            )
            .hint("`macos-agent read` shows its text, and `macos-agent fill` replaces all of it.")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_count_utf16_and_never_split_a_character() {
        let text = "a😀e\u{301}!";
        let bytes = Vec::from_iter((0..8).map(|unit| byte_at(text, unit)));
        assert_eq!(
            bytes,
            [
                Some(0),
                Some(1),
                None,
                Some(5),
                Some(6),
                Some(8),
                Some(9),
                None
            ]
        );
    }
}
