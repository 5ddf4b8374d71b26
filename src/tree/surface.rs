//! The parts of an app that can be looked at by themselves, and which of them blocks the others.

use super::NodeRef;
use super::coverage::Extent;
use super::reading::Reading;
use crate::error::Result;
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
            Self::Sheet => dialogs(reading),
            Self::Menu => open_menus(reading),
            Self::Menubar => others.filter(|root| root.is("AXMenuBar")).collect(),
            Self::Popover => outermost(
                everything_shown(reading)
                    .into_iter()
                    .flat_map(NodeRef::subtree)
                    .filter(|el| el.is("AXPopover")),
            ),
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

/// The topmost sheet or modal dialog, or else every dialog that is shown.
pub fn dialogs(reading: &Reading) -> Vec<NodeRef<'_>> {
    let shown = || {
        reading
            .elements()
            .filter(|el| el.is_dialog() && is_shown(*el))
    };
    let innermost = shown().filter(|el| {
        !el.descendants()
            .any(|inner| inner.is_dialog() && is_shown(inner))
    });
    let modal = sheet(reading).or_else(|| shown().filter(|el| el.modal).last());
    modal.map_or_else(|| innermost.collect(), |modal| vec![modal])
}

fn is_shown(el: NodeRef) -> bool {
    el.frame.is_none_or(|frame| !frame.is_empty())
}

/// The modal window that keeps clicks and keys from the window that was read.
pub fn modal_window(reading: &Reading) -> Option<NodeRef<'_>> {
    let own = reading.window()?;
    let modals = reading
        .tree
        .windows()
        .filter(|window| window.modal && *window != own && !window.is_off_screen());
    modals
        .into_iter()
        .find(|modal| !own.modal || modal.is_front_window())
}

/// What takes the clicks and keys of the window that was read, or of its page, if anything does.
pub fn blocking(reading: &Reading) -> Vec<NodeRef<'_>> {
    let mut menus = open_menus(reading);
    menus.retain(|menu| !menu.is_page_menu());
    if !menus.is_empty() {
        return menus;
    }
    let last_in = |root: NodeRef<'_>| {
        let sheet = root.subtree().rfind(|el| el.is("AXSheet"));
        sheet
            .or_else(|| root.descendants().rfind(|el| el.modal && is_shown(*el)))
            .map(|el| el.at)
    };
    reading
        .roots()
        .filter_map(last_in)
        .map(|at| reading.tree.at(at))
        .collect()
}

/// Says which elements cannot be acted on for now, and what lies over each.
pub fn blockers<'r>(reading: &'r Reading) -> impl Fn(NodeRef) -> Option<NodeRef<'r>> {
    let (blocking, modal) = (blocking(reading), modal_window(reading));
    move |el| {
        let covers = |blocker: &&NodeRef| {
            let (own, theirs) = (el.root(), blocker.root());
            match blocker.lineage().find(|up| up.is("AXWebArea")) {
                _ if blocker.is("AXMenu") => true,
                Some(page) if !blocker.is("AXSheet") => page.holds(el),
                _ => {
                    !own.is("AXPopover")
                        && (own == theirs || !own.is_window() || !theirs.is_window())
                }
            }
        };
        let is_free = blocking.iter().any(|blocker| blocker.holds(el));
        let over = blocking.iter().find(covers).copied().filter(|_| !is_free);
        over.or(modal.filter(|_| el.root().is_window()))
    }
}

/// Fails unless the read shows whatever blocks its window. Sheets are a window's last children.
pub fn require_blockers(reading: &Reading) -> Result<()> {
    let has_last = |window: NodeRef| {
        window.children == 0 || window.children().any(|el| el.index + 1 == window.children)
    };
    match reading.elsewhere.is_none() && windows(reading).into_iter().all(has_last) {
        true => Ok(()),
        false => reading.require(Extent::Walk),
    }
}

/// Some apps hang a popover on the application, beside its window.
fn popovers(reading: &Reading) -> Vec<NodeRef<'_>> {
    reading
        .tree
        .roots()
        .filter(|root| root.is("AXPopover") && is_shown(*root))
        .collect()
}

/// The front window; for an app without one, whatever else it has.
pub fn main_roots(reading: &Reading) -> Vec<NodeRef<'_>> {
    let windows = windows(reading);
    match windows.is_empty() {
        true => reading.roots().collect(),
        false => windows,
    }
}

/// The main roots, and the open menus and popovers that lie outside them.
pub fn everything_shown(reading: &Reading) -> Vec<NodeRef<'_>> {
    let mut roots = [main_roots(reading), open_menus(reading), popovers(reading)].concat();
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
        true => everything_shown(reading),
        false => [blocking, popovers(reading)].concat(),
    }
}

/// What a dialog asks: its first text that is not the name of a field.
pub fn question(dialog: NodeRef<'_>) -> Option<&str> {
    let texts = dialog.descendants().take(24).filter_map(NodeRef::words);
    let asked = texts.take(1).find(|text| !text.trim_end().ends_with(':'));
    asked.or_else(|| dialog.own_name())
}

/// The buttons that answer a dialog: not those of its title bar, its lists or a sheet upon it.
pub fn buttons(dialog: NodeRef<'_>) -> Vec<NodeRef<'_>> {
    let is_apart =
        |up: NodeRef| up.is_list() || up.is_any(&["AXSheet", "AXToolbar", "AXScrollArea"]);
    let is_own = |el: &NodeRef| !el.lineage().take_while(|up| *up != dialog).any(is_apart);
    let titled = dialog
        .descendants()
        .filter(|el| el.is("AXButton") && el.own_name().is_some());
    titled
        .filter(|el| el.subrole.is_none() || el.title.is_some())
        .filter(is_own)
        .collect()
}
