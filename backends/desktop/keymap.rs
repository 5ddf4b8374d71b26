//! Keys, modifiers and keyboard layouts.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Modifier flags, with the bits of `CGEventFlags`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Modifiers(pub u64);

/// Each modifier with its names and the codes of its keys.
const MODIFIERS: [(Modifiers, &[&str], &[u16]); 5] = [
    (Modifiers::COMMAND, &["cmd", "command"], &[55, 54]),
    (Modifiers::CONTROL, &["ctrl", "control"], &[59, 62]),
    (Modifiers::OPTION, &["alt", "option", "opt"], &[58, 61]),
    (Modifiers::SHIFT, &["shift"], &[56, 60]),
    (Modifiers::FN, &["fn", "function"], &[63]),
];

impl Modifiers {
    pub const NONE: Self = Self(0);
    pub const SHIFT: Self = Self(1 << 17);
    pub const CONTROL: Self = Self(1 << 18);
    pub const OPTION: Self = Self(1 << 19);
    pub const COMMAND: Self = Self(1 << 20);
    pub const FN: Self = Self(1 << 23);

    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// From `cmd`, `ctrl`, `alt`, `shift`, `fn` or their long forms.
    pub fn from_name(name: &str) -> Option<Self> {
        MODIFIERS
            .iter()
            .find(|(_, names, _)| names.contains(&name))
            .map(|(flag, ..)| *flag)
    }

    pub(super) fn of_key(code: u16) -> Option<Self> {
        MODIFIERS
            .iter()
            .find(|(.., codes)| codes.contains(&code))
            .map(|(flag, ..)| *flag)
    }

    /// Among `cmd`, `ctrl`, `alt`, `shift`, `fn`, in that order.
    pub fn names(self) -> Vec<&'static str> {
        MODIFIERS
            .iter()
            .filter(|(flag, ..)| self.contains(*flag))
            .map(|(_, names, _)| names[0])
            .collect()
    }

    /// Only the five modifiers, without Caps Lock and the device bits.
    pub(super) fn known(self) -> Self {
        Self(self.0 & MODIFIERS.iter().fold(0, |all, (flag, ..)| all | flag.0))
    }
}

impl std::ops::BitOr for Modifiers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

const NAMED_KEYS: [(&str, u16); 35] = [
    ("return", 36),
    ("tab", 48),
    ("space", 49),
    ("delete", 51),
    ("escape", 53),
    ("enter", 76),
    ("forwarddelete", 117),
    ("home", 115),
    ("end", 119),
    ("pageup", 116),
    ("pagedown", 121),
    ("left", 123),
    ("right", 124),
    ("down", 125),
    ("up", 126),
    ("f1", 122),
    ("f2", 120),
    ("f3", 99),
    ("f4", 118),
    ("f5", 96),
    ("f6", 97),
    ("f7", 98),
    ("f8", 100),
    ("f9", 101),
    ("f10", 109),
    ("f11", 103),
    ("f12", 111),
    ("f13", 105),
    ("f14", 107),
    ("f15", 113),
    ("f16", 106),
    ("f17", 64),
    ("f18", 79),
    ("f19", 80),
    ("f20", 90),
];

/// The code of a key that no layout moves: `return`, `tab`, `space`, `delete`, `escape`, `enter` (keypad),
/// `forwarddelete`, `home`, `end`, `pageup`, `pagedown`, `left`, `right`, `up`, `down`, `f1` to `f20`.
pub fn named_key_code(name: &str) -> Option<u16> {
    NAMED_KEYS
        .iter()
        .find(|(own, _)| *own == name)
        .map(|(_, code)| *code)
}

pub fn key_name(code: u16) -> Option<&'static str> {
    NAMED_KEYS
        .iter()
        .find(|(_, own)| *own == code)
        .map(|(name, _)| *name)
}

/// A key with its modifiers, written as `cmd+shift+g`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Chord {
    pub flags: Modifiers,
    pub key: String,
}

impl fmt::Display for Chord {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.flags
            .names()
            .iter()
            .try_for_each(|name| write!(out, "{name}+"))?;
        out.write_str(&self.key)
    }
}

impl From<Chord> for String {
    fn from(chord: Chord) -> Self {
        chord.to_string()
    }
}

impl TryFrom<String> for Chord {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let lower = written.to_lowercase();
        let (mut flags, mut key) = (Modifiers::NONE, lower.as_str());
        while let Some((flag, rest)) = key
            .split_once('+')
            .and_then(|(name, rest)| Some((Modifiers::from_name(name)?, rest)))
        {
            (flags, key) = (flags | flag, rest);
        }
        if key.chars().count() != 1 && named_key_code(key).is_none() {
            return Err(format!(
                "`{written}` is no chord; write one such as `cmd+shift+g` or `return`"
            ));
        }
        Ok(Self {
            flags,
            key: key.to_owned(),
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Layout {
    Abc,
    Us,
    German,
    Dvorak,
    French,
    Russian,
}

/// The character keys, row by row from the top left of a US keyboard.
const POSITIONS: [u16; 47] = [
    50, 18, 19, 20, 21, 23, 22, 26, 28, 25, 29, 27, 24, 12, 13, 14, 15, 17, 16, 32, 34, 31, 35, 33,
    30, 42, 0, 1, 2, 3, 5, 4, 38, 40, 37, 41, 39, 6, 7, 8, 9, 11, 45, 46, 43, 47, 44,
];
const KEYPAD: [(u16, char); 16] = [
    (82, '0'),
    (83, '1'),
    (84, '2'),
    (85, '3'),
    (86, '4'),
    (87, '5'),
    (88, '6'),
    (89, '7'),
    (91, '8'),
    (92, '9'),
    (65, '.'),
    (67, '*'),
    (69, '+'),
    (75, '/'),
    (78, '-'),
    (81, '='),
];
const SPACE: u16 = 49;

impl Layout {
    /// What the keys at `POSITIONS` give, plain and with Shift.
    fn rows(self) -> [&'static str; 2] {
        match self {
            Self::Abc | Self::Us => [
                "`1234567890-=qwertyuiop[]\\asdfghjkl;'zxcvbnm,./",
                "~!@#$%^&*()_+QWERTYUIOP{}|ASDFGHJKL:\"ZXCVBNM<>?",
            ],
            Self::Dvorak => [
                "`1234567890[]',.pyfgcrl/=\\aoeuidhtns-;qjkxbmwvz",
                "~!@#$%^&*(){}\"<>PYFGCRL?+|AOEUIDHTNS_:QJKXBMWVZ",
            ],
            Self::German => [
                "<1234567890ß´qwertzuiopü+#asdfghjklöäyxcvbnm,.-",
                ">!\"§$%&/()=?`QWERTZUIOPÜ*'ASDFGHJKLÖÄYXCVBNM;:_",
            ],
            Self::French => [
                "<&é\"'(§è!çà)-azertyuiop^$`qsdfghjklmùwxcvbn,;:=",
                ">1234567890°_AZERTYUIOP¨*£QSDFGHJKLM%WXCVBN?./+",
            ],
            Self::Russian => [
                "]1234567890-=йцукенгшщзхъёфывапролджэячсмитьбю/",
                "[!\"№%:,.;()_+ЙЦУКЕНГШЩЗХЪЁФЫВАПРОЛДЖЭЯЧСМИТЬБЮ?",
            ],
        }
    }

    /// The part of the Option layer that is modelled.
    fn with_option(self) -> &'static [(u16, char)] {
        match self {
            Self::Abc | Self::Us => &[
                (0, 'å'),
                (1, 'ß'),
                (8, 'ç'),
                (9, '√'),
                (5, '©'),
                (31, 'ø'),
                (19, '™'),
                (20, '£'),
                (41, '…'),
            ],
            Self::German => &[
                (37, '@'),
                (14, '€'),
                (23, '['),
                (22, ']'),
                (26, '|'),
                (28, '{'),
                (25, '}'),
            ],
            Self::French => &[(23, '{'), (27, '}'), (30, '€')],
            Self::Dvorak | Self::Russian => &[],
        }
    }

    /// The character that a key gives with Shift and Option as in `flags`. With Command, Russian gives Latin.
    pub fn character(self, code: u16, flags: Modifiers) -> Option<char> {
        let find = |keys: &[(u16, char)]| {
            keys.iter()
                .find(|(own, _)| *own == code)
                .map(|(_, character)| *character)
        };
        if flags.contains(Modifiers::COMMAND) && self.for_shortcuts() != self {
            return self.for_shortcuts().character(code, flags);
        }
        let Some(position) = POSITIONS.iter().position(|own| *own == code) else {
            return find(&KEYPAD).or((code == SPACE).then_some(' '));
        };
        match (
            flags.contains(Modifiers::OPTION),
            flags.contains(Modifiers::SHIFT),
        ) {
            (true, true) => None,
            (true, false) => find(self.with_option()),
            (false, shift) => self.rows()[usize::from(shift)].chars().nth(position),
        }
    }

    /// The Latin layout that says where the keys of a shortcut are.
    pub fn for_shortcuts(self) -> Self {
        match self {
            Self::Russian => Self::Us,
            latin => latin,
        }
    }

    /// The key and the modifiers that give a character.
    pub fn key_for(self, character: char) -> Option<(u16, Modifiers)> {
        let layers = [Modifiers::NONE, Modifiers::SHIFT, Modifiers::OPTION].into_iter();
        let mut keys = layers.flat_map(|flags| {
            POSITIONS
                .into_iter()
                .chain([SPACE])
                .map(move |code| (code, flags))
        });
        keys.find(|(code, flags)| self.character(*code, *flags) == Some(character))
    }
}
