//! Desktops on which a guess would hit the wrong thing or claim too much. All are synthetic.

mod blockers;
mod buttons;
mod claims;
mod controls;
mod labels;
mod windows;

use crate::commands::scene::*;
use crate::harness::*;

fn showing(route: Route, content: Json) -> Mac {
    Mac::new(route, editor(content))
}

/// One app with these windows, menu bars and popovers.
fn with_roots(route: Route, roots: Json) -> Mac {
    let root = json!({"role": "AXApplication", "title": "Editor", "children": roots});
    Mac::new(route, json!({"app": {"name": "Editor"}, "root": root}))
}

fn plain_window(title: &str, content: Json) -> Json {
    json!({"role": "AXWindow", "title": title, "frame": [100, 100, 600, 400], "children": content})
}

fn menu_bar(title: &str, items: Json) -> Json {
    let menu = json!({"role": "AXMenu", "children": items});
    json!({"role": "AXMenuBar", "children": [control("AXMenuBarItem", title).children([menu])]})
}

fn button(title: &str) -> Json {
    control("AXButton", title)
}

fn text(words: &str) -> Json {
    json!({"role": "AXStaticText", "value": words})
}

fn placed(node: Json, frame: [i32; 4]) -> Json {
    node.with("frame", json!(frame))
}

/// A field without a name, which the test knows by its identifier.
fn nameless(role: &str, identifier: &str, frame: [i32; 4]) -> Json {
    json!({"role": role, "identifier": identifier, "frame": frame})
}

fn known_as(identifier: &str) -> Json {
    json!({"identifier": identifier})
}

/// A node as Chrome presents it: everything has a context menu and scrolls into view.
fn web(node: Json, frame: [i32; 4], actions: &[&str]) -> Json {
    let all = [actions, &["AXShowMenu", "AXScrollToVisible"]].concat();
    placed(node, frame).with("actions", json!(all))
}

fn web_text(words: &str, frame: [i32; 4]) -> Json {
    web(text(words), frame, &[])
}

fn web_box(role: &str, frame: [i32; 4], children: Json) -> Json {
    web(json!({"role": role, "children": children}), frame, &[])
}

fn page(route: Route, title: &str, content: Json) -> Mac {
    let whole = [100, 100, 600, 400];
    let area = web_box("AXWebArea", whole, content).with("title", title);
    let scroller = json!({"role": "AXScrollArea", "frame": whole, "children": [area]});
    with_roots(route, json!([plain_window(title, json!([scroller]))]))
}

/// The identifiers of what was pressed.
fn pressed(mac: &Mac) -> Vec<String> {
    let events = mac.events();
    let presses = events.iter().filter(|event| event["name"] == "AXPress");
    let identifiers = presses.filter_map(|event| event["identifier"].as_str());
    identifiers.map(String::from).collect()
}

/// The last event of a kind.
#[track_caller]
fn last(mac: &Mac, kind: &str) -> Json {
    let found = mac
        .events()
        .into_iter()
        .rfind(|event| event["kind"] == kind);
    found.unwrap_or_else(|| panic!("no {kind} in {:?}", mac.journal()))
}

/// The ref on the hint that holds a fragment.
#[track_caller]
fn offered(stderr: &str, fragment: &str) -> String {
    let hints = stderr
        .lines()
        .filter_map(|line| line.strip_prefix("hint: @"));
    let line = hints.into_iter().rfind(|line| line.contains(fragment));
    let name = line.and_then(|line| line.split(' ').next());
    format!("@{}", name.unwrap_or_else(|| panic!("{stderr}")))
}
