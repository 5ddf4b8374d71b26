//! Whether a field holds the text that it was given. It may add separators, and must not change the meaning.

use crate::text;
use serde_json::Value;

/// What the field held in the end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arrival {
    Exact,
    /// The same in another form, such as a phone number with dashes.
    Reformatted,
    /// The text with more around it, as after a completion.
    Extended,
    Different,
    Unreadable,
}

impl Arrival {
    /// `before` is what the field held earlier, where that is known.
    pub fn of(value: &Value, text: &str, before: Option<&str>) -> Self {
        let held = match value {
            Value::Null if text.is_empty() => String::new(),
            Value::Null => return Self::Unreadable,
            Value::Number(number) if number.as_f64() == text.trim().parse().ok() => {
                return Self::Exact;
            }
            Value::String(held) => held.clone(),
            other => other.to_string(),
        };
        let lines = |text: &str| text.replace("\r\n", "\n").replace('\r', "\n");
        // What kept its old text, or has the new one added to that, did not take it.
        let has_old =
            before.is_some_and(|old| !old.is_empty() && !text.contains(old) && held.contains(old));
        match same_amount(text, &held) {
            _ if lines(&held) == lines(text) => Self::Exact,
            Some(true) => Self::Reformatted,
            Some(false) => Self::Different,
            None if same_but_for_separators(text, &held) => Self::Reformatted,
            None if !text.is_empty()
                && !has_old
                && amount(text, '.').is_none()
                && held.contains(text) =>
            {
                Self::Extended
            }
            None => Self::Different,
        }
    }

    /// Whether a step that commits the text may follow.
    pub fn is_the_text(self) -> bool {
        matches!(self, Self::Exact | Self::Reformatted)
    }
}

/// The sign, whole digits and fraction of a number that is written with this decimal mark.
fn amount(text: &str, mark: char) -> Option<(bool, String, String)> {
    let is_ornament = |c: char| c.is_whitespace() || "'’$€£¥₹₩₪%°".contains(c);
    let bare: String = text
        .replace('−', "-")
        .chars()
        .filter(|c| !is_ornament(*c))
        .collect();
    let digits = bare.strip_prefix('-').unwrap_or(&bare);
    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
    let groups: Vec<&str> = whole.split(if mark == '.' { ',' } else { '.' }).collect();
    let is_grouped = match groups[..] {
        [first, ref middle @ .., last] => {
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && last.len() == 3
                && middle.iter().all(|group| (2..=3).contains(&group.len()))
        }
        _ => true,
    };
    let (whole, all) = (groups.concat(), groups.concat() + fraction);
    let is_number = is_grouped && !all.is_empty() && all.bytes().all(|b| b.is_ascii_digit());
    is_number.then(|| {
        (
            digits.len() < bare.len(),
            whole,
            fraction.trim_end_matches('0').into(),
        )
    })
}

/// `None` unless both are numbers.
fn same_amount(text: &str, held: &str) -> Option<bool> {
    let (mark, typed) = ['.', ',']
        .into_iter()
        .find_map(|mark| Some((mark, amount(text, mark)?)))?;
    // A field may add a short unit, such as "cm" or "USD".
    let number = held.trim_matches(|c: char| c.is_alphabetic() || c.is_whitespace());
    let unit = held.trim().chars().count() - number.chars().count();
    if unit > 4 || (unit == 1 && !held.trim().contains(' ')) {
        return None;
    }
    let mut readings: Vec<_> = [mark, if mark == '.' { ',' } else { '.' }]
        .into_iter()
        .filter_map(|mark| amount(number, mark))
        .collect();
    // For a whole number, "5.000" is more likely five thousand than five.
    if !text.contains(['.', ',']) {
        readings.sort_by_key(|(_, whole, _)| std::cmp::Reverse(whole.len()));
    }
    let (sign, whole, fraction) = readings.into_iter().next()?;
    let has_only_more_zeros = whole
        .strip_suffix(&typed.1)
        .is_some_and(|more| more.bytes().all(|b| b == b'0'));
    Some(sign == typed.0 && fraction == typed.2 && has_only_more_zeros)
}

/// A field may add separators anywhere, and drop only the spaces and dashes between digits.
fn same_but_for_separators(text: &str, held: &str) -> bool {
    let split = |text: &str, only_telling: bool| {
        let all: Vec<char> = text::fold(text.trim()).chars().collect();
        let is_soft = |c: &char| " -()".contains(*c);
        let (mut letters, mut breaks) = (Vec::new(), Vec::new());
        for (at, c) in all.iter().enumerate() {
            let next = all[at..].iter().find(|c| !is_soft(c));
            let in_number = letters.last().is_none_or(char::is_ascii_digit)
                && next.is_some_and(char::is_ascii_digit);
            match is_soft(c) || ".,/:".contains(*c) {
                true if only_telling && is_soft(c) && in_number => {}
                true => breaks.push(letters.len()),
                false => letters.push(*c),
            }
        }
        (letters, breaks)
    };
    let ((wanted, needed), (letters, breaks)) = (split(text, true), split(held, false));
    wanted == letters
        && (!wanted.is_empty() || text::is_blank(held))
        && needed.iter().all(|at| breaks.binary_search(at).is_ok())
}

#[cfg(test)]
mod tests {
    use super::Arrival::{self, *};

    #[test]
    fn a_field_may_add_separators_and_must_not_change_the_meaning() {
        #[rustfmt::skip]
        let cases = [
            ("50", "50.00", Reformatted), ("50", "$50", Reformatted), ("50", "50 cm", Reformatted),
            ("1000", "1,000", Reformatted), ("1000", "1.000,00 €", Reformatted), ("1.5", "1,50", Reformatted),
            ("5551234567", "(555) 123-4567", Reformatted), ("555-1234", "5551234", Reformatted),
            ("sw1a1aa", "SW1A 1AA", Reformatted), ("12252026", "12.25.2026", Reformatted),
            ("50", "5000", Different), ("5000", "50.00", Different), ("50", "0.50", Different),
            ("-5", "5", Different), ("1.5", "15", Different), ("5", "5,000", Different),
            ("1.5", "1,500", Different), ("007", "7", Different), ("50", "50k", Different),
            ("a.b@c.de", "ab@c.de", Different), ("1/12", "11/2", Different), ("a+b", "ab", Different),
            ("Egy", "Egypt", Extended),
        ];
        for (text, held, arrival) in cases {
            assert_eq!(
                Arrival::of(&held.into(), text, None),
                arrival,
                "{text} as {held}"
            );
        }
        assert_eq!(
            Arrival::of(&"Annabel".into(), "Ann", Some("Annabel")),
            Different
        );
    }
}
