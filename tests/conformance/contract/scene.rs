//! The synthetic desktop that most contract tests use, and the places of its controls.

use super::{EDITOR, check, guard, locate};
use crate::harness::*;
use macos_agent_sim::desktop::Machine;

pub const VIEWER: i32 = 200;
pub const NO_APP: i32 = 9999;

const CONTROLS: [&str; 6] = ["Save", "Wrap", "Name", "Password", "Publish", "People"];

pub fn person(name: &str, y: i32) -> Json {
    element("AXRow", "", [110, y, 300, 20]).children([
        element("AXStaticText", "", [110, y, 100, 20]).with("AXValue", name),
        element("AXButton", "Delete", [300, y, 60, 20]).with("AXIdentifier", name),
    ])
}

fn draft() -> Json {
    window("Draft", 11, [100, 100, 600, 400]).children([
        element("AXButton", "Save", [110, 130, 81, 21]),
        element("AXCheckBox", "Wrap", [200, 130, 80, 20]).with("AXValue", 0),
        element("AXTextField", "Name", [110, 160, 200, 20]).with("AXValue", ""),
        element("AXTextField", "Password", [110, 190, 200, 20])
            .with("AXSubrole", "AXSecureTextField")
            .with("AXValue", "hunter2"),
        element("AXButton", "Publish", [300, 130, 80, 20]).with("AXEnabled", false),
        element("AXTable", "People", [110, 220, 300, 200])
            .children([person("Ann", 220), person("Bob", 240)]),
    ])
}

/// The editor, in front, has the windows Draft and Notes and a menu bar. The viewer has one window.
pub fn office() -> Json {
    let pin = element("AXButton", "Pin", [810, 130, 80, 20]);
    let notes = window("Notes", 12, [800, 100, 300, 300]).children([pin]);
    let file = element("AXMenuBarItem", "File", [50, 0, 40, 24]);
    let bar = element("AXMenuBar", "Bar", [0, 0, 2560, 24]).children([file]);
    let zoom = element("AXButton", "Zoom", [1210, 130, 80, 20]);
    let photo = window("Photo", 21, [1200, 100, 400, 300]).children([zoom]);
    let mut helper = app("Helper", 300, []);
    helper["app"]["background"] = true.into();
    desktop([
        app("Editor", EDITOR, [draft(), notes, bar]),
        app("Viewer", VIEWER, [photo]),
        helper,
    ])
}

/// An editor with one window, titled `W`, of 600 by 400 points at 100, 100.
pub fn showing(content: impl IntoIterator<Item = Json>) -> Json {
    let only = window("W", 11, [100, 100, 600, 400]).children(content);
    desktop([app("Editor", EDITOR, [only])])
}

/// A node whose place does not matter.
pub fn node(role: &str, title: &str) -> Json {
    element(role, title, [110, 130, 80, 20])
}

/// Locates a control of the window Draft.
pub fn control(title: &str) -> Json {
    let index = CONTROLS.iter().position(|known| *known == title).unwrap();
    locate(guard(&[0, index as u32], title))
}

/// Bob's Delete button, which only its row's text tells from Ann's.
pub fn bobs_delete() -> Json {
    let witness = json!({"up": 1, "down": [0], "check": check("AXValue", "Bob")});
    guard(&[0, 5, 1, 1], "Delete").with("witnesses", json!([witness]))
}

/// The identifiers of the elements that were acted on.
pub fn pressed(mac: &Mac) -> Json {
    column(&json!(mac.events()), "identifier")
}

impl Mac {
    pub fn set_machine(&self, change: impl FnOnce(&mut Machine)) {
        self.alter(|desktop| change(desktop.machine_mut()));
    }

    pub fn revoke_accessibility(&self) {
        self.set_machine(|machine| {
            machine.host.accessibility = false;
            machine.hammerspoon.accessibility = false;
        });
    }

    #[track_caller]
    pub fn assert_untouched(&self) {
        assert_eq!(self.journal(), [""; 0]);
    }
}
