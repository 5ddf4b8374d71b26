//! The parts of an app that can be looked at by themselves, and which of them blocks the others.

use super::NodeRef;
use super::reading::Reading;

use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Surface {
    Window,
    Sheet,
    Menu,
    Menubar,
    Popover,
    Notifications,
    Dock,
}

impl Surface {
    /// The system process that it belongs to, if not to the target.
    pub fn owner(self) -> Option<&'static str> {
        match self {
            Self::Notifications => Some("com.apple.notificationcenterui"),
            Self::Dock => Some("com.apple.dock"),
            _ => None,
        }
    }

    pub fn roots(self, reading: &Reading) -> Vec<NodeRef<'_>> {
        let others = reading.roots().filter(|root| !root.is_window());
        match self {
            Self::Window | Self::Notifications => windows(reading),
            Self::Sheet => Vec::from_iter(dialog(reading)),
            Self::Menu => open_menus(reading),
            Self::Menubar => others.filter(|root| root.is("AXMenuBar")).collect(),
            Self::Popover => outermost(reading.elements().filter(|el| el.is("AXPopover"))),
            Self::Dock => reading.roots().collect(),
        }
    }
}

/// Those that are not inside an earlier one.
pub fn outermost<'t>(elements: impl Iterator<Item = NodeRef<'t>>) -> Vec<NodeRef<'t>> {
    let mut kept: Vec<NodeRef> = Vec::new();
    for el in elements {
        if kept.last().is_none_or(|last| !last.holds(el)) {
            kept.push(el);
        }
    }
    kept
}

fn windows(reading: &Reading) -> Vec<NodeRef<'_>> {
    reading.roots().filter(|root| root.is_window()).collect()
}

pub fn open_menus(reading: &Reading) -> Vec<NodeRef<'_>> {
    outermost(reading.elements().filter(|el| el.is_open_menu()))
}

/// The topmost sheet: one on a sheet lies over that sheet.
pub fn sheet(reading: &Reading) -> Option<NodeRef<'_>> {
    reading.elements().filter(|el| el.is("AXSheet")).last()
}

/// The topmost sheet, or else the window or part of a page that is a dialog.
pub fn dialog(reading: &Reading) -> Option<NodeRef<'_>> {
    sheet(reading).or_else(|| reading.elements().filter(|el| el.is_dialog()).last())
}

/// What takes all clicks and keys for now, if anything does.
pub fn blocking(reading: &Reading) -> Vec<NodeRef<'_>> {
    let menus = open_menus(reading);
    match menus.is_empty() {
        true => Vec::from_iter(sheet(reading)),
        false => menus,
    }
}

/// The front window; for an app without one, whatever else it has.
pub fn main_roots(reading: &Reading) -> Vec<NodeRef<'_>> {
    let windows = windows(reading);
    match windows.is_empty() {
        true => reading.roots().collect(),
        false => windows,
    }
}

/// The main roots, and the open menus that lie outside them.
pub fn everything_shown(reading: &Reading) -> Vec<NodeRef<'_>> {
    let mut roots = [main_roots(reading), open_menus(reading)].concat();
    roots.sort_by_key(|root| root.at);
    outermost(roots.into_iter())
}

/// What a person would be looking at. A menu is shown under the control that opened it.
pub fn in_front(reading: &Reading) -> Vec<NodeRef<'_>> {
    let blocking = blocking(reading).into_iter().map(|el| {
        let opener = el.parent().filter(|up| el.is("AXMenu") && up.is_control());
        opener.filter(|up| !up.takes_text()).unwrap_or(el)
    });
    let blocking: Vec<_> = blocking.collect();
    match blocking.is_empty() {
        true => main_roots(reading),
        false => blocking,
    }
}

/// What a dialog asks: its first text that is not the name of a field.
pub fn question(dialog: NodeRef<'_>) -> Option<&str> {
    let texts = dialog.descendants().take(24).filter_map(NodeRef::words);
    let asked = texts.take(1).find(|text| !text.trim_end().ends_with(':'));
    asked.or_else(|| dialog.own_name())
}
