//! A small synthetic desktop, and short ways to ask what happened on it.

use crate::harness::*;

/// Editor (pid 100) is in front with the window Draft (11), which holds `content`. Viewer (pid 200)
/// has the window Photo (21), whose field Caption catches stray keys.
pub fn editor(content: Json) -> Json {
    let caption = field("Caption").with("AXFocused", true);
    json!({"apps": [
        {"app": {"name": "Editor", "pid": 100, "bundle_id": "com.example.editor"},
         "root": {"role": "AXWindow", "title": "Draft", "window_id": 11,
                  "frame": [100, 100, 600, 400], "children": content}},
        {"app": {"name": "Viewer", "pid": 200, "bundle_id": "com.example.viewer"},
         "root": {"role": "AXWindow", "title": "Photo", "window_id": 21,
                  "frame": [300, 50, 600, 400], "children": [caption]}},
    ]})
}

pub fn control(role: &str, title: &str) -> Json {
    json!({"role": role, "title": title})
}

pub fn field(title: &str) -> Json {
    control("AXTextField", title)
}

pub fn checkbox(title: &str) -> Json {
    control("AXCheckBox", title)
}

/// A row with a name and a Delete button for each person.
pub fn people(names: &[&str]) -> Json {
    json!({"role": "AXRow", "each": names, "children": [
        {"role": "AXStaticText", "value": "{item}"},
        {"role": "AXButton", "title": "Delete"},
    ]})
}

pub fn is_on(mac: &Mac, label: &str) -> bool {
    mac.attribute(labelled(label), "AXValue") == 1
}

pub fn text_of(mac: &Mac, label: &str) -> String {
    mac.stored_text(labelled(label))
}

pub fn set_quirks(mac: &Mac, target: Json, quirks: Json) {
    mac.apply(json!({"quirks": {"target": target, "set": quirks}}));
}

/// The journal since the last call, less the writes that only move the focus.
pub fn drain(mac: &Mac) -> Vec<String> {
    let mut journal = mac.journal();
    journal.retain(|line| !line.starts_with("set AXFocused"));
    mac.clear_events();
    journal
}

#[track_caller]
pub fn assert_untouched(mac: &Mac) {
    assert_eq!(drain(mac), [""; 0]);
}
