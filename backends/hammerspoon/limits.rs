//! What Hammerspoon cannot do faithfully, known before anything is sent.

use crate::backends::contract::Op;
use serde_json::Value;

/// Hammerspoon turns it into U+2205 on the way out, and ends the clipboard's text at it.
const NUL: char = '\0';

/// Completes "the hammerspoon backend cannot ...", if it cannot.
pub fn beyond_reach(op: &Op) -> Option<&'static str> {
    // It logs the name of a failed call as a format string, which can crash it.
    if names(op).iter().any(|name| name.contains(['%', NUL])) {
        return Some("use an attribute or action whose name holds `%` or NUL");
    }
    match op {
        Op::Capture { .. } | Op::CaptureDisplay { .. } => Some("capture windows"),
        Op::Recognize { .. } => Some("recognise text"),
        Op::Open { .. } => Some("open apps, files or URLs"),
        // Its only look-up by name also starts the app.
        Op::Installed { .. } => Some("look an installed app up by its name"),
        Op::DefaultGet { .. } | Op::DefaultSet { .. } => Some("read or write defaults"),
        Op::ClipboardRestore { items, .. } if items.len() > 1 => {
            Some("put back a clipboard of several items")
        }
        Op::Text(typing) if typing.text.contains(NUL) => Some("type NUL"),
        Op::ClipboardSet { text } if text.contains(NUL) => Some("copy NUL"),
        Op::Set { value, .. } if is_garbled(value) => Some("write NUL, or null inside a list"),
        _ => None,
    }
}

/// The attributes and actions that a primitive asks an app for by name.
fn names(op: &Op) -> Vec<&String> {
    match op {
        Op::Get { attribute, .. } | Op::Set { attribute, .. } => vec![attribute],
        Op::Perform { action } => vec![action],
        Op::Locate { guard, needs } => {
            let witnessed = guard.witnesses.iter().map(|witness| &witness.check);
            let checks = guard.checks.iter().chain(witnessed);
            let checked = checks.map(|check| &check.attribute);
            checked.chain(&needs.settable).collect()
        }
        _ => Vec::new(),
    }
}

fn is_garbled(value: &Value) -> bool {
    match value {
        Value::String(text) => text.contains(NUL),
        Value::Array(items) => items.iter().any(|item| item.is_null() || is_garbled(item)),
        _ => false,
    }
}
