//! cliclick's key commands. All of them send key codes; none sends Unicode.

use super::{Cliclick, missing_argument};
use crate::desktop::{Holder, KeyEvent, Layout, Modifiers};
use crate::failure::Failure;

const SHIFT: u16 = 56;
const OPTION: u16 = 58;
const SPACE: u16 = 49;
const RETURN: u16 = 36;
const TAB: u16 = 48;
const LAST_TYPING_KEY: u16 = 50;

const MODIFIER_KEYS: &[(&str, u16)] = &[
    ("alt", OPTION),
    ("cmd", 55),
    ("ctrl", 59),
    ("fn", 63),
    ("shift", SHIFT),
];

#[rustfmt::skip]
const NAMED_KEYS: &[(&str, u16)] = &[
    ("arrow-down", 125), ("arrow-left", 123), ("arrow-right", 124), ("arrow-up", 126),
    ("delete", 51), ("end", 119), ("enter", 76), ("esc", 53),
    ("f1", 122), ("f2", 120), ("f3", 99), ("f4", 118), ("f5", 96), ("f6", 97), ("f7", 98), ("f8", 100),
    ("f9", 101), ("f10", 109), ("f11", 103), ("f12", 111), ("f13", 105), ("f14", 107), ("f15", 113), ("f16", 106),
    ("fwd-delete", 117), ("home", 115),
    ("num-0", 82), ("num-1", 83), ("num-2", 84), ("num-3", 85), ("num-4", 86),
    ("num-5", 87), ("num-6", 88), ("num-7", 89), ("num-8", 91), ("num-9", 92),
    ("num-clear", 71), ("num-divide", 75), ("num-enter", 76), ("num-equals", 81),
    ("num-minus", 78), ("num-multiply", 67), ("num-plus", 69),
    ("page-down", 121), ("page-up", 116), ("return", RETURN), ("space", SPACE), ("tab", TAB),
];

#[rustfmt::skip]
const MEDIA_KEYS: &[&str] = &[
    "brightness-down", "brightness-up", "keys-light-down", "keys-light-toggle", "keys-light-up",
    "mute", "play-next", "play-pause", "play-previous", "volume-down", "volume-up",
];

const FIRST_KEY_MS: u64 = 65;
const BETWEEN_KEYS_MS: u64 = 20;
/// A typed character takes 50 ms: this long before its key, and this long after.
const KEYSTROKE_MS: (u64, u64) = (20, 30);

impl Cliclick<'_> {
    pub(super) fn use_keys(&mut self, name: &str, data: &str) -> Result<(), Failure> {
        self.pause(if self.is_first {
            FIRST_KEY_MS
        } else {
            BETWEEN_KEYS_MS
        })?;
        if data.is_empty() {
            return Err(missing_argument(
                name,
                "one or more keys (separated by a comma)",
            ));
        }
        let keys = data.split(',').map(|key| Ok((key, key_code(name, key)?)));
        let keys = keys.collect::<Result<Vec<_>, Failure>>()?;
        for (index, &(key, code)) in keys.iter().enumerate() {
            if index > 0 {
                self.pause(BETWEEN_KEYS_MS)?;
            }
            let lost = self.options.final_key_lost && self.is_last && index + 1 == keys.len();
            match name {
                "kd" if self.announce(&format!("Hold {key} key down")) => {
                    self.post_key(code, true, None)?
                }
                "ku" if self.announce(&format!("Release {key} key")) => {
                    self.post_key(code, false, None)?
                }
                "kp" if self.announce(&format!("Press + release {key} key")) && !lost => {
                    self.press_named(code)?
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn type_text(&mut self, text: &str) -> Result<(), Failure> {
        if text.is_empty() {
            return Err(missing_argument("t", "a string"));
        }
        if !self.announce(&format!("Type: “{text}”")) {
            return Ok(());
        }
        let layout = self.desktop()?.current_input_source().layout;
        let strokes: Vec<_> = text
            .chars()
            .filter_map(|character| self.stroke_for(layout, character))
            .collect();
        for (code, flags) in strokes {
            let modifiers = [(Modifiers::SHIFT, SHIFT), (Modifiers::OPTION, OPTION)];
            let needed = modifiers.iter().filter(|(flag, _)| flags.contains(*flag));
            needed
                .clone()
                .try_for_each(|(_, key)| self.post_key(*key, true, None))?;
            self.pause(KEYSTROKE_MS.0)?;
            self.press(code, None)?;
            self.pause(KEYSTROKE_MS.1)?;
            needed
                .rev()
                .try_for_each(|(_, key)| self.post_key(*key, false, None))?;
        }
        Ok(())
    }

    /// A character without a key is skipped with a warning, and the run still succeeds.
    fn stroke_for(&self, layout: Layout, character: char) -> Option<(u16, Modifiers)> {
        if character == ' ' && self.options.space_with_shift {
            return Some((SPACE, Modifiers::SHIFT));
        }
        let stroke = layout.key_for(character);
        let stroke =
            stroke.filter(|(code, _)| *code <= LAST_TYPING_KEY && ![RETURN, TAB].contains(code));
        if stroke.is_none() {
            self.invocation.stderr(format!(
                "Unable to get key code for {character} (see the cliclick documentation)\n"
            ));
        }
        stroke
    }

    /// A held fn does not apply to `kp:`.
    fn press_named(&self, code: u16) -> Result<(), Failure> {
        let held = self.desktop()?.held_modifiers();
        let drops_fn = held.contains(Modifiers::FN);
        self.press(code, drops_fn.then_some(held.without(Modifiers::FN)))
    }

    fn press(&self, code: u16, flags: Option<Modifiers>) -> Result<(), Failure> {
        self.post_key(code, true, flags)?;
        self.post_key(code, false, flags)
    }

    fn post_key(&self, code: u16, down: bool, flags: Option<Modifiers>) -> Result<(), Failure> {
        self.desktop()?.post_key(
            Holder::Host,
            KeyEvent {
                code,
                down,
                flags,
                ..KeyEvent::default()
            },
        );
        Ok(())
    }
}

fn key_code(command: &str, key: &str) -> Result<u16, Failure> {
    let table = if command == "kp" {
        NAMED_KEYS
    } else {
        MODIFIER_KEYS
    };
    if let Some((_, code)) = table.iter().find(|(name, _)| *name == key) {
        return Ok(*code);
    }
    if command == "kp" && MEDIA_KEYS.contains(&key) {
        return Err(Failure::NotModelled(format!("the media key {key}")));
    }
    let names: String = table
        .iter()
        .map(|(name, _)| format!("\n  - {name}"))
        .collect();
    Err(Failure::new(format!(
        "Invalid key “{key}” given as argument to command “{command}”.\nThe key name may only be one of:{names}"
    )))
}
