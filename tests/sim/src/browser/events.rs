//! A Mac's key and pointer events, as DevTools takes them. Control and Command change places, since the page is
//! drawn by Chromium for another system.

use serde_json::{Value as Json, json};

use super::devtools::{DevTools, Error};
use crate::desktop::{Button, Chord, Modifiers, MouseAction, MouseEvent, Point};

/// Our name for a key, the DOM's, its Windows code, and the text that it types.
const KEYS: [(&str, &str, u32, &str); 14] = [
    ("return", "Enter", 13, "\r"),
    ("tab", "Tab", 9, ""),
    ("space", " ", 32, " "),
    ("delete", "Backspace", 8, ""),
    ("forwarddelete", "Delete", 46, ""),
    ("escape", "Escape", 27, ""),
    ("pageup", "PageUp", 33, ""),
    ("pagedown", "PageDown", 34, ""),
    ("end", "End", 35, ""),
    ("home", "Home", 36, ""),
    ("left", "ArrowLeft", 37, ""),
    ("up", "ArrowUp", 38, ""),
    ("right", "ArrowRight", 39, ""),
    ("down", "ArrowDown", 40, ""),
];

/// What a Mac's text system makes of the chords that mean something else elsewhere.
const COMMANDS: [(&str, &str); 12] = [
    ("cmd+left", "moveToBeginningOfLine"),
    ("cmd+right", "moveToEndOfLine"),
    ("cmd+up", "moveToBeginningOfDocument"),
    ("cmd+down", "moveToEndOfDocument"),
    ("alt+left", "moveWordLeft"),
    ("alt+right", "moveWordRight"),
    ("ctrl+a", "moveToBeginningOfParagraph"),
    ("ctrl+e", "moveToEndOfParagraph"),
    ("cmd+delete", "deleteToBeginningOfLine"),
    ("alt+delete", "deleteWordBackward"),
    ("home", "scrollToBeginningOfDocument"),
    ("end", "scrollToEndOfDocument"),
];

/// The punctuation keys, plain and with Shift, from the Windows codes 186 and 219 on.
const PUNCTUATION: [(u32, &str, &str); 3] = [
    (48, "", ")!@#$%^&*("),
    (186, ";=,-./`", ":+<_>?~"),
    (219, "[\\]'", "{|}\""),
];

fn bits(flags: Modifiers) -> u32 {
    let control = if cfg!(target_os = "macos") {
        [Modifiers::CONTROL, Modifiers::COMMAND]
    } else {
        [Modifiers::COMMAND, Modifiers::CONTROL]
    };
    let order = [Modifiers::OPTION, control[0], control[1], Modifiers::SHIFT];
    let held = order
        .into_iter()
        .zip([1, 2, 4, 8])
        .filter(|(flag, _)| flags.contains(*flag));
    held.map(|(_, bit)| bit).sum()
}

/// The Windows code of the key that gives a character.
fn key_code(character: char) -> u32 {
    let in_row = |(first, plain, shifted): &(u32, &str, &str)| {
        Some(first + plain.find(character).or(shifted.find(character))? as u32)
    };
    match character {
        _ if character.is_ascii_alphanumeric() || character == ' ' => {
            character.to_ascii_uppercase().into()
        }
        _ => PUNCTUATION.iter().find_map(in_row).unwrap_or_default(),
    }
}

fn key_event(key: &str, code: u32, flags: Modifiers) -> Json {
    let position = match char::from_u32(code) {
        Some(letter @ 'A'..='Z') if key.len() == 1 => format!("Key{letter}"),
        Some(digit @ '0'..='9') => format!("Digit{digit}"),
        Some(' ') => "Space".to_owned(),
        _ if key.len() > 1 && key.is_ascii() => key.to_owned(),
        _ => String::new(),
    };
    json!({"key": key, "code": position, "windowsVirtualKeyCode": code, "modifiers": bits(flags)})
}

/// Presses and releases a key. One event's several characters are committed as an input method's are.
fn stroke(tools: &DevTools, mut event: Json, text: &str) -> Result<(), Error> {
    let mut release = event.clone();
    let is_one = text.encode_utf16().count() == 1;
    event["type"] = if is_one { "keyDown" } else { "rawKeyDown" }.into();
    event["text"] = if is_one { text } else { "" }.into();
    release["type"] = "keyUp".into();
    let pressed = tools.call("Input.dispatchKeyEvent", event);
    if !is_one && !text.is_empty() {
        tools.call("Input.insertText", json!({"text": text}))?;
    }
    pressed
        .and(tools.call("Input.dispatchKeyEvent", release))
        .map(drop)
}

pub fn text(tools: &DevTools, text: &str) -> Result<(), Error> {
    let first = text.chars().next().unwrap_or(' ');
    let flags = if first.is_uppercase() {
        Modifiers::SHIFT
    } else {
        Modifiers::NONE
    };
    stroke(
        tools,
        key_event(&first.to_string(), key_code(first), flags),
        text,
    )
}

pub fn chord(tools: &DevTools, chord: &Chord) -> Result<(), Error> {
    let function = chord
        .key
        .strip_prefix('f')
        .and_then(|number| number.parse::<u32>().ok());
    let (mut event, text) = match (KEYS.iter().find(|(name, ..)| *name == chord.key), function) {
        (Some((_, key, code, text)), _) => (key_event(key, *code, chord.flags), *text),
        (None, Some(number)) => (
            key_event(&chord.key.to_uppercase(), 111 + number, chord.flags),
            "",
        ),
        (None, None) => (
            key_event(
                &chord.key,
                chord.key.chars().next().map_or(0, key_code),
                chord.flags,
            ),
            "",
        ),
    };
    let unshifted = Chord {
        flags: chord.flags.without(Modifiers::SHIFT),
        key: chord.key.clone(),
    };
    let extends = chord.flags.contains(Modifiers::SHIFT);
    event["commands"] = match COMMANDS
        .iter()
        .find(|(name, _)| *name == unshifted.to_string())
    {
        Some((_, command)) if !extends => json!([command]),
        Some((_, command)) if command.starts_with("move") => {
            json!([format!("{command}AndModifySelection")])
        }
        _ => json!([]),
    };
    stroke(
        tools,
        event,
        if unshifted.flags == Modifiers::NONE {
            text
        } else {
            ""
        },
    )
}

/// `at` is in the view. Control with the primary button is a secondary click.
pub fn mouse(tools: &DevTools, event: MouseEvent, at: Point) -> Result<(), Error> {
    let (kind, button) = match event.action {
        MouseAction::Move => ("mouseMoved", None),
        MouseAction::Drag(button) => ("mouseMoved", Some(button)),
        MouseAction::Down(button) => ("mousePressed", Some(button)),
        MouseAction::Up(button) => ("mouseReleased", Some(button)),
    };
    let (name, held) = match button {
        None => ("none", 0),
        Some(_) if is_secondary(event) => ("right", 2),
        Some(Button::Middle) => ("middle", 4),
        Some(_) => ("left", 1),
    };
    let request = json!({
        "type": kind, "x": at.x, "y": at.y, "button": name,
        "buttons": if kind == "mouseReleased" { 0 } else { held },
        "clickCount": if kind == "mouseMoved" { 0 } else { event.click_count.max(1) },
        "modifiers": bits(event.flags.unwrap_or_default()),
    });
    tools.call("Input.dispatchMouseEvent", request).map(drop)
}

pub fn is_secondary(event: MouseEvent) -> bool {
    match event.action {
        MouseAction::Move => false,
        MouseAction::Down(button) | MouseAction::Drag(button) | MouseAction::Up(button) => {
            button == Button::Right
                || event
                    .flags
                    .is_some_and(|flags| flags.contains(Modifiers::CONTROL))
        }
    }
}

pub fn wheel(tools: &DevTools, at: Point, dx: f64, dy: f64) -> Result<(), Error> {
    let request = json!({"type": "mouseWheel", "x": at.x, "y": at.y, "deltaX": dx, "deltaY": dy});
    tools.call("Input.dispatchMouseEvent", request).map(drop)
}
