//! Keeps text arguments out of what is written down: command lines, results and errors.

use crate::commands::flags::values::{self, SECRET_FLAGS};
use crate::commands::run::{Invocation, Kind};
use crate::error::Error;
use crate::hint::Hint;
use crate::text;
use serde_json::Value;
use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;

/// A shorter text occurs by chance, so it is masked only where it is a whole value.
const SHORTEST_SOUGHT: usize = 4;
/// Output cuts long values, so this many bytes of a text's start are taken for the text.
const TELLING_START: usize = 16;

/// Each argument in two parts: what may be shown, and the text that follows it, if any.
pub fn split(args: &[OsString]) -> Vec<(String, Option<String>)> {
    let mut follows_flag = false;
    let parts = |arg: &OsString| {
        let arg = arg.to_string_lossy();
        let is_value = std::mem::replace(&mut follows_flag, SECRET_FLAGS.contains(&&*arg));
        match arg.split_once('=') {
            _ if is_value => (String::new(), Some(arg.into())),
            Some((flag, text)) if SECRET_FLAGS.contains(&flag) => {
                (format!("{flag}="), Some(text.into()))
            }
            _ => (arg.into(), None),
        }
    };
    args.iter().map(parts).collect()
}

/// A command line with its text arguments replaced by their lengths.
pub fn masked(args: &[OsString]) -> Vec<String> {
    masked_unless(args, |_| false)
}

fn masked_unless(args: &[OsString], may_show: impl Fn(&str) -> bool) -> Vec<String> {
    let join = |(shown, text): (String, Option<String>)| match text {
        Some(text) if may_show(&text) => shown + &text,
        Some(text) => shown + &text::mask(&text),
        None => shown,
    };
    split(args).into_iter().map(join).collect()
}

/// The same beside the command's answer, where it is no use to mask what a wait looks for or what
/// the answer shows as a value on the screen.
pub fn masked_beside(command: &Invocation, answer: &str) -> Vec<String> {
    let is_on_screen = |text: &str| answer.contains(&format!(" = {}", text::quote(text)));
    let args = command.args.get(1..).unwrap_or_default();
    let is_wait = command.runner().kind() == Kind::Wait;
    masked_unless(args, |text| is_wait || is_on_screen(text))
}

/// The text arguments of some commands, to be masked wherever a result or an error repeats them.
#[derive(Default)]
pub struct Secrets {
    /// By their first [`SHORTEST_SOUGHT`] characters.
    by_start: HashMap<String, BTreeSet<String>>,
}

impl Secrets {
    /// Includes the text on stdin, if it has been read.
    pub fn of<'a>(invocations: impl IntoIterator<Item = &'a Invocation>) -> Self {
        let arguments = invocations.into_iter().flat_map(|call| split(&call.args));
        let texts = arguments.filter_map(|(_, text)| text);
        Self::new(texts.chain(values::stdin_text_if_read()))
    }

    fn new(texts: impl Iterator<Item = String>) -> Self {
        let mut secrets = Self::default();
        for text in texts.filter(|text| !text.is_empty()) {
            let quoted = text::quote(&text);
            let spellings = [quoted[1..quoted.len() - 1].to_owned(), text];
            for spelling in spellings {
                let start = text::prefix(&spelling, SHORTEST_SOUGHT).to_owned();
                secrets.by_start.entry(start).or_default().insert(spelling);
            }
        }
        secrets
    }

    /// How many bytes at the start of `text` are a secret, or a telling part of one.
    fn length_at(&self, text: &str) -> Option<usize> {
        let sought = self.by_start.get(text::prefix(text, SHORTEST_SOUGHT))?;
        let shared = |secret: &String| {
            let same = secret.chars().zip(text.chars()).take_while(|(a, b)| a == b);
            let length = same.map(|(c, _)| c.len_utf8()).sum();
            (length == secret.len() || length >= TELLING_START).then_some(length)
        };
        sought.iter().filter_map(shared).max()
    }

    pub fn redact(&self, text: &str) -> String {
        let (mut clean, mut rest) = (String::new(), text);
        while let Some(first) = rest.chars().next() {
            let counts = clean.is_empty() || rest.chars().nth(SHORTEST_SOUGHT - 1).is_some();
            match self.length_at(rest).filter(|_| counts) {
                Some(length) => {
                    clean.push_str(&text::mask(&rest[..length]));
                    rest = &rest[length..];
                }
                None => {
                    clean.push(first);
                    rest = &rest[first.len_utf8()..];
                }
            }
        }
        clean
    }

    pub fn redact_json(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.redact(text),
            // A postcondition reads a PIN as a number.
            Value::Number(number) => {
                let digits = number.to_string();
                if digits.len() >= SHORTEST_SOUGHT && self.length_at(&digits) == Some(digits.len())
                {
                    *value = text::mask(&digits).into();
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.redact_json(item)),
            Value::Object(fields) => fields.values_mut().for_each(|item| self.redact_json(item)),
            Value::Null | Value::Bool(_) => {}
        }
    }

    pub fn redact_error(&self, error: &Error) -> Error {
        let mut error = Error {
            message: self.redact(&error.message),
            ..error.clone()
        };
        for Hint::Text(text) | Hint::Commands { rest: text, .. } in &mut error.hints {
            *text = self.redact(text);
        }
        error
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn redact(secret: &str, text: &str) -> String {
        Secrets::new([secret.to_owned()].into_iter()).redact(text)
    }

    #[test]
    fn a_text_is_masked_whole_quoted_and_cut() {
        assert_eq!(redact("sésame", "a sésame b"), "a <6 characters> b");
        assert_eq!(redact("a\"b\nc", r#"= "a\"b\nc""#), "= \"<7 characters>\"");
        let long = "correct horse battery staple";
        assert_eq!(redact(long, &text::cut(long, 20)), "<20 characters>…");
        assert_eq!(redact(long, "correct answer"), "correct answer");
    }

    #[test]
    fn a_short_text_is_masked_only_as_a_whole_value() {
        assert_eq!(redact("e", "e"), "<1 characters>");
        assert_eq!(redact("e", "else"), "else");
    }
}
