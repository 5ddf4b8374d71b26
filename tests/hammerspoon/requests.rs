//! Small desktops, and the requests that these tests send to them.

use crate::harness::wire::{self, check};
pub use crate::harness::wire::{EDITOR, failure, press, request};
use crate::harness::*;

pub const BOX: [i32; 4] = [10, 40, 80, 20];

/// One app with one window that holds these elements.
pub fn desktop_of(content: impl IntoIterator<Item = Json>) -> Json {
    let main = window("Main", 71, [0, 0, 800, 600]).children(content);
    desktop([app("Demo", EDITOR, [main])])
}

pub fn mac_with(content: impl IntoIterator<Item = Json>) -> Mac {
    Mac::new(Route::Hammerspoon, desktop_of(content))
}

pub fn mac_with_button() -> Mac {
    mac_with([element("AXButton", "Save", BOX)])
}

#[track_caller]
pub fn tree(mac: &Mac, changes: Json) -> Json {
    mac.answer(wire::read(changes))
}

pub fn nodes(tree: &Json) -> &[Json] {
    tree["nodes"].as_array().unwrap()
}

/// Finds the window's first element, which must have this role and title.
pub fn locate(role: &str, title: &str) -> Json {
    let checks = json!([check("AXRole", role), check("AXTitle", title)]);
    wire::locate(wire::guard(&[0, 0], title).with("checks", checks))
}

pub fn press_save() -> Json {
    json!([locate("AXButton", "Save"), press()])
}
