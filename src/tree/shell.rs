//! Tells a window that shows only its frame from one that has content.

use super::NodeRef;
use super::reading::Reading;

/// How the bundle ids of Chromium's and Firefox's kin begin.
#[rustfmt::skip]
const BROWSERS: [&str; 10] = [
    "com.google.chrome", "org.chromium.", "com.microsoft.edgemac", "com.brave.browser", "com.vivaldi.",
    "com.operasoftware.", "company.thebrowser.", "org.mozilla.firefox", "org.mozilla.nightly", "app.zen-browser.",
];

fn is_bar(el: NodeRef) -> bool {
    el.is("AXToolbar")
}

/// Whether every window holds nothing but its own buttons, empty groups and what is `excused`.
fn is_shell(reading: &Reading, excused: fn(NodeRef) -> bool) -> bool {
    let mut windows = reading.roots().filter(|root| root.is_window()).peekable();
    let is_frame = |el: NodeRef| {
        let empty_box = el.is_any(&["AXGroup", "AXWebArea", "AXScrollArea"]);
        let own_button =
            el.is("AXButton") && (el.bare || el.subrole.is_some() || el.own_name().is_none());
        let title = el.is_text() && el.depth() == 1 && el.words() == el.root().own_name();
        (el.unread() == 0 && (empty_box || own_button || title)) || excused(el)
    };
    windows.peek().is_some()
        && windows.all(|window| window.unread() == 0 && window.descendants().all(is_frame))
}

pub fn is_bare(reading: &Reading) -> bool {
    is_shell(reading, |_| false)
}

pub fn has_only_toolbars(reading: &Reading) -> bool {
    is_shell(reading, |el| el.lineage().any(is_bar)) && reading.elements().any(is_bar)
}

pub fn has_page(reading: &Reading) -> bool {
    reading
        .elements()
        .any(|el| el.is("AXWebArea") && el.children > 0)
}

/// By its bundle id, or by a web address in a toolbar's field.
pub fn is_browser(reading: &Reading) -> bool {
    let id = reading
        .app
        .bundle_id
        .as_deref()
        .unwrap_or_default()
        .to_ascii_lowercase();
    let is_address = |el: NodeRef| {
        let value = el.value_text().unwrap_or_default();
        ["https://", "http://", "www."]
            .iter()
            .any(|start| value.starts_with(start))
            && el.takes_text()
            && el.lineage().any(is_bar)
    };
    BROWSERS.iter().any(|start| id.starts_with(start)) || reading.elements().any(is_address)
}
