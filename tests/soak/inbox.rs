//! The synthetic desktop of the soak: rows that only their names tell apart, and an app behind them.

use crate::harness::*;
use macos_agent_sim::desktop::{Desktop, ElementId};

pub const OPTIONS: [&str; 3] = ["Low", "Normal", "High"];
/// What the judge calls a row that copies another. Accessibility shows the other's name.
pub const TWIN: &str = "twin";

pub fn mail() -> Json {
    json!({"app": "Mail"})
}

pub fn window() -> Json {
    json!({"role": "AXWindow", "label": "Inbox"})
}

/// The app gets clicks and keys, and comes forward, this much later.
pub fn lag(ms: usize) -> Json {
    json!({"quirks": {"target": mail(), "set": {"input_ms": ms, "activation_ms": ms}}})
}

pub fn table() -> Json {
    json!({"role": "AXTable"})
}

/// Chat's window covers Mail's, and its field catches stray keys.
pub fn desktop() -> Json {
    let message = json!({"role": "AXTextField", "title": "Message"}).with("AXFocused", true);
    let frame = [50, 50, 1100, 500];
    json!({"apps": [
        {"app": {"name": "Mail", "pid": 100},
         "root": {"role": "AXWindow", "title": "Inbox", "window_id": 11, "frame": frame,
                  "children": [{"role": "AXTable", "children": []}]}},
        {"app": {"name": "Chat", "pid": 200},
         "root": {"role": "AXWindow", "title": "Lounge", "window_id": 21, "frame": frame,
                  "children": [message]}},
    ]})
}

fn new_row(name: &str) -> Json {
    let options = json!({"role": "AXMenuItem", "title": "{item}", "each": OPTIONS});
    json!({"role": "AXRow", "children": [
        {"role": "AXStaticText", "value": name},
        {"role": "AXButton", "title": "Delete", "on": {"AXPress": {"remove": {"up": "AXRow"}}}},
        {"role": "AXCheckBox", "title": "Flag"},
        {"role": "AXLink", "title": format!("Open {name}")},
        {"role": "AXTextField", "title": "Note", "size": [120, 22]},
        {"role": "AXTextField", "title": "Tag", "size": [120, 22], "quirks": {"writes": "refused"}},
        {"role": "AXPopUpButton", "description": "Priority", "value": OPTIONS[0],
         "children": [{"role": "AXMenu", "children": [options]}]},
    ]})
}

pub fn insertion(name: &str, index: usize) -> Json {
    json!({"insert": {"into": table(), "index": index, "node": new_row(name)}})
}

pub fn twin_insertion(name: &str, index: usize) -> Json {
    let mut effect = insertion(name, index);
    effect["insert"]["node"]["name"] = TWIN.into();
    effect
}

pub fn twin() -> Json {
    json!({"name": TWIN})
}

/// A query for a row, which leaves its twin out.
pub fn row(desktop: &Desktop, name: &str) -> Option<Json> {
    let rows = desktop.find(json!({"role": "AXRow"})).unwrap();
    let found = rows.into_iter().find(|row| name_of(desktop, *row) == name);
    found.map(|row| json!({"element": row}))
}

fn name_of(desktop: &Desktop, row: ElementId) -> String {
    if desktop.find(twin()).unwrap().contains(&row) {
        return TWIN.into();
    }
    let text = desktop.peek(row, "AXChildren").unwrap().elements()[0];
    let name = desktop.peek(text, "AXValue").unwrap();
    name.as_text().unwrap().into()
}

/// The rows' names, from the top.
pub fn names(desktop: &Desktop) -> Vec<String> {
    let rows = desktop.find(json!({"role": "AXRow"})).unwrap();
    rows.into_iter().map(|row| name_of(desktop, row)).collect()
}

/// What the app holds for a control, if its row is there.
pub fn value(desktop: &Desktop, name: &str, label: &str) -> Option<String> {
    let query = json!({"label": label, "in": row(desktop, name)?});
    let control = *desktop.find(query).unwrap().first()?;
    if label == "Note" || label == "Tag" {
        return desktop.stored_text(control);
    }
    let value = desktop.peek(control, "AXValue")?;
    let text = value.as_text().map(String::from);
    text.or(value.as_number().map(|number| number.to_string()))
}
