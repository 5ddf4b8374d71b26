//! Keys and modifiers as people write them.

use crate::backends::contract::{KeyPress, Modifier, NAMED_KEYS, Op, Receiver};
use crate::error::{Error, Result};
use crate::text;

#[rustfmt::skip]
const MODIFIERS: [(Modifier, &[&str]); 5] = [
    (Modifier::Cmd, &["cmd", "command", "meta", "⌘"]),
    (Modifier::Ctrl, &["ctrl", "control", "⌃"]),
    (Modifier::Alt, &["alt", "option", "opt", "⌥"]),
    (Modifier::Shift, &["shift", "⇧"]),
    (Modifier::Fn, &["fn", "function"]),
];

#[rustfmt::skip]
const OTHER_NAMES: [(&str, &str); 14] = [
    ("enter", "return"), ("esc", "escape"), ("backspace", "delete"), ("del", "forwarddelete"),
    ("arrowleft", "left"), ("arrowright", "right"), ("arrowup", "up"), ("arrowdown", "down"),
    ("plus", "+"), ("minus", "-"), ("comma", ","), ("period", "."), ("slash", "/"),
    ("spacebar", "space"),
];

/// A button of Android, and no key of a Mac.
pub const BACK: &str = "back";

/// Each once, in the order given.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Modifiers(pub Vec<Modifier>);

impl Modifiers {
    /// From a list such as `cmd,shift`.
    pub fn parse(list: &str) -> Result<Self> {
        let names = list
            .split([',', '+'])
            .filter(|name| !name.trim().is_empty());
        let modifiers = Self::from_names(names)?;
        if modifiers.0.is_empty() {
            return Err(Error::usage("at least one modifier is needed"));
        }
        Ok(modifiers)
    }

    fn from_names<'a>(names: impl Iterator<Item = &'a str>) -> Result<Self> {
        let mut modifiers = Vec::new();
        for name in names {
            let lower = name.trim().to_lowercase();
            let known = MODIFIERS.iter().find(|(_, all)| all.contains(&&*lower));
            let (modifier, _) = known.ok_or_else(|| {
                let name = text::quote(name.trim());
                Error::usage(format!(
                    "invalid modifier {name}; use cmd, ctrl, alt, shift or fn"
                ))
            })?;
            if !modifiers.contains(modifier) {
                modifiers.push(*modifier);
            }
        }
        Ok(Self(modifiers))
    }
}

/// The contract's name for a key. A letter means its key, whatever its case.
pub fn key(name: &str) -> Result<String> {
    let lower = match name {
        " " => "space".into(),
        _ => name.trim().to_lowercase(),
    };
    if lower.chars().count() == 1 && !lower.chars().any(char::is_control) {
        return Ok(lower);
    }
    let joined = lower.replace(['-', '_', ' '], "");
    let named = NAMED_KEYS.iter().map(|(name, _)| (*name, *name));
    let known = named.chain(OTHER_NAMES).find(|(name, _)| *name == joined);
    known.map(|(_, key)| key.into()).ok_or_else(|| {
        Error::usage(format!(
            "unknown key {}; use one character, or return, tab, space, delete, escape, \
             forwarddelete, home, end, pageup, pagedown, left, right, up, down or f1 to f20",
            text::quote(&text::cut(name, 20))
        ))
    })
}

/// A key with its modifiers.
#[derive(Debug, Clone, PartialEq)]
pub struct Chord {
    pub modifiers: Modifiers,
    pub key: String,
}

impl Chord {
    /// From `return`, `cmd+shift+g` or `cmd++`.
    pub fn parse(chord: &str) -> Result<Self> {
        if chord.eq_ignore_ascii_case(BACK) {
            return Ok(Self::new(&[], BACK));
        }
        let last_starts = chord.char_indices().next_back().map_or(0, |(at, _)| at);
        let (names, last) = match chord[..last_starts].rfind('+') {
            Some(at) => (Some(&chord[..at]), &chord[at + 1..]),
            None => (None, chord),
        };
        Ok(Self {
            modifiers: Modifiers::from_names(names.into_iter().flat_map(|n| n.split('+')))?,
            key: key(last).map_err(|error| {
                Error::usage(format!("{error}; modifiers go first, joined by +"))
            })?,
        })
    }

    pub fn new(modifiers: &[Modifier], key: &str) -> Self {
        Self {
            modifiers: Modifiers(modifiers.into()),
            key: key.into(),
        }
    }

    pub fn press(&self, receiver: Receiver) -> Op {
        Op::Key(KeyPress {
            key: self.key.clone(),
            modifiers: self.modifiers.0.clone(),
            receiver,
        })
    }
}

impl std::fmt::Display for Chord {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        for modifier in &self.modifiers.0 {
            write!(f, "{}+", crate::output::word(modifier))?;
        }
        write!(f, "{}", self.key)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn chords_read_as_people_write_them() {
        let canonical = |chord: &str| Chord::parse(chord).map(|chord| chord.to_string()).ok();
        assert_eq!(canonical("Command+Shift+G").unwrap(), "cmd+shift+g");
        assert_eq!(canonical("cmd++").unwrap(), "cmd++");
        assert_eq!(canonical("Enter").unwrap(), "return");
        assert_eq!(canonical("page-down").unwrap(), "pagedown");
        for bad in ["", "cmd+", "hyper+a", "hello", "+a"] {
            assert_eq!(canonical(bad), None, "{bad}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), ..Default::default() })]
        #[test]
        fn a_chord_that_parses_prints_as_itself(text in "((cmd|Alt|⇧|x)?\\+){0,3}(\\PC{0,2}|tab|F5)") {
            if let Ok(chord) = Chord::parse(&text) {
                prop_assert_eq!(Chord::parse(&chord.to_string()).unwrap(), chord);
            }
        }
    }
}
