//! A recorded screen as a desktop file, which is how `--fixture` loads one.

use serde_json::{Map, Value as Json, json};

use super::markup::Tag;
use super::screen::{Screen, WINDOW};
use crate::backends::engine::Element;
use crate::backends::{android, ios};

#[rustfmt::skip]
const ATTRIBUTES: [&str; 11] = [
    "AXRole", "AXSubrole", "AXTitle", "AXDescription", "AXIdentifier", "AXPlaceholderValue", "AXValue",
    "AXEnabled", "AXFocused", "AXSelected", "AXModal",
];

/// `None` if the text is no dump of any phone's tool.
pub fn from_dump(text: &str) -> Option<Result<String, String>> {
    let screen = match text
        .trim_start_matches('\u{feff}')
        .trim_start()
        .chars()
        .next()?
    {
        '<' if text.contains("<hierarchy") => android::dump::screen(text),
        '<' => Tag::parse(text).and_then(|root| ios::tree::screen(&root)),
        _ => ios::tree::screen(&ios::axe::tree(text.as_bytes())?),
    };
    Some(screen.map(|screen| {
        let app = json!({"name": screen.app.name, "bundle_id": screen.app.bundle_id});
        json!({"app": app, "root": node(&screen, WINDOW)}).to_string()
    }))
}

fn node(screen: &Screen, element: Element) -> Json {
    let known = |name: &&str| {
        Some((
            (*name).into(),
            screen.attribute_of(element, name)?.plain_json(usize::MAX),
        ))
    };
    let mut attributes = Map::from_iter(ATTRIBUTES.iter().filter_map(known));
    let frame = screen.view(element).frame;
    attributes.insert(
        "AXFrame".into(),
        json!({"x": frame.x, "y": frame.y, "w": frame.width, "h": frame.height}),
    );
    let children = Vec::from_iter(
        screen
            .children(element)
            .iter()
            .map(|child| node(screen, *child)),
    );
    json!({"attributes": attributes, "actions": screen.actions_of(element), "children": children})
}
