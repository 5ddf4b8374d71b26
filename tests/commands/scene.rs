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

pub fn labelled(label: &str) -> Json {
    json!({"label": label})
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
    mac.alter(|desktop| desktop.clear_events());
    journal
}

#[track_caller]
pub fn assert_untouched(mac: &Mac) {
    assert_eq!(drain(mac), [""; 0]);
}

/// One field of each item of a list.
pub fn column(items: &Json, key: &str) -> Json {
    let items = items.as_array().expect("a list").iter();
    items.map(|item| item[key].clone()).collect()
}

/// Asserts that `actual` has all that `expected` has. A null stands for a key that is absent.
#[track_caller]
pub fn assert_has(actual: &Json, expected: Json) {
    fn has(actual: &Json, expected: &Json) -> bool {
        match (actual, expected) {
            (_, Json::Object(keys)) => keys.iter().all(|(key, value)| has(&actual[key], value)),
            (Json::Array(actual), Json::Array(items)) => {
                actual.len() == items.len() && actual.iter().zip(items).all(|(a, b)| has(a, b))
            }
            _ => actual == expected,
        }
    }
    assert!(has(actual, &expected), "{actual}\nlacks\n{expected}");
}

#[track_caller]
pub fn assert_says(json: &Json, fragment: &str) {
    assert!(
        json.to_string().contains(fragment),
        "no `{fragment}` in {json}"
    );
}

/// The tool behind a route that uses one.
pub fn tool(route: Route) -> Tool {
    match route {
        Route::Jxa => Tool::Osascript,
        _ => Tool::Hs,
    }
}

pub fn wait_until(mut holds: impl FnMut() -> bool) {
    let mut tries = 0..PATIENCE_MS / 10;
    while !holds() {
        tries.next().expect("it happens in time");
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}
