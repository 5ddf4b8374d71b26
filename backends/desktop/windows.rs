//! The window server: ids, stacking, sheets and Spaces.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::layout::USUAL_WINDOW;
use super::{Desktop, ElementId, Holder, Pid, Rect};

pub type WindowId = u32;

const FIRST_ID: WindowId = 100;

/// One row of the window server's list.
#[derive(Debug, Clone, PartialEq)]
pub struct WindowInfo {
    pub id: WindowId,
    pub pid: Pid,
    pub owner: String,
    /// Withheld without Screen Recording and while locked.
    pub title: Option<String>,
    pub frame: Rect,
    pub layer: i32,
    pub alpha: f64,
    /// False when minimized, hidden or on another Space.
    pub on_screen: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Screen {
    /// The windows, from front to back.
    pub stack: Vec<ElementId>,
    pub space: u32,
    pub last_id: WindowId,
}

impl Desktop {
    /// Gives ids to the windows and sheets among new elements, and stacks the windows.
    pub(super) fn register_windows(&mut self, arrived: &[ElementId]) {
        let mut windows: Vec<_> = arrived
            .iter()
            .copied()
            .filter(|id| self.node(*id).is_window_like())
            .collect();
        for &id in &windows {
            if self.node(id).extra().window_id.is_none() {
                self.screen.last_id = self.screen.last_id.wrapping_add(1).max(FIRST_ID);
                self.node_mut(id).extra_mut().window_id = Some(self.screen.last_id);
            }
            self.notify(
                id,
                if self.node(id).is("AXSheet") {
                    "AXSheetCreated"
                } else {
                    "AXWindowCreated"
                },
            );
        }
        windows.retain(|id| self.node(*id).is("AXWindow"));
        windows.sort_by_key(|id| !self.node(*id).is_on("AXMain"));
        if let Some(&first) = windows.first() {
            let index = self.top_for(self.node(first).pid);
            self.screen.stack.splice(index..index, windows);
            self.notify(first, "AXFocusedWindowChanged");
        }
    }

    /// The highest place in the stack that an app can take without being activated.
    fn top_for(&self, pid: Pid) -> usize {
        let in_front =
            |id: &&ElementId| self.front != Some(pid) && Some(self.node(**id).pid) == self.front;
        self.screen.stack.iter().take_while(in_front).count()
    }

    pub(super) fn raise(&mut self, window: ElementId) {
        let pid = self.node(window).pid;
        if !self.screen.stack.contains(&window) || self.screen.stack.first() == Some(&window) {
            return;
        }
        let was_main = self.main_window(pid) == Some(window);
        self.screen.stack.retain(|id| *id != window);
        self.screen.stack.insert(self.top_for(pid), window);
        self.dirty = true;
        if !was_main {
            // An app lists its windows from front to back, so index paths change here.
            self.reposition(window, 0);
            self.notify(window, "AXMainWindowChanged");
            self.notify(window, "AXFocusedWindowChanged");
        }
    }

    pub(super) fn bring_forward_by_click(&mut self, id: ElementId) {
        let pid = self.node(id).pid;
        if let Some(window) = self.nearest(id, |node| node.is("AXWindow")) {
            self.raise(window);
            if self.app(pid).is_some_and(|app| !app.spec.background) {
                self.come_forward(pid);
            }
        }
    }

    /// A `close` reaction decides for itself, as an app with unsaved work does.
    pub(super) fn close_window(&mut self, window: ElementId) {
        if !self.react(window, "close") {
            self.destroy(window);
        }
    }

    /// Whether its app's `AXWindows` has it.
    pub(super) fn is_listed_window(&self, id: ElementId) -> bool {
        let node = self.node(id);
        node.quirks().space == self.screen.space
            || node.quirks().layer != 0
            || node.is_on("AXMinimized")
    }

    fn is_on_screen(&self, id: ElementId) -> bool {
        let node = self.node(id);
        self.is_listed_window(id)
            && !node.is_on("AXMinimized")
            && self.app(node.pid).is_some_and(|app| !app.hidden)
    }

    pub(super) fn main_window(&self, pid: Pid) -> Option<ElementId> {
        self.screen.stack.iter().copied().find(|id| {
            let node = self.node(*id);
            node.pid == pid
                && self.is_listed_window(*id)
                && !node.is_on("AXMinimized")
                && !node.quirks().invisible
        })
    }

    fn sheets(&self, window: ElementId) -> impl Iterator<Item = ElementId> + '_ {
        std::iter::successors(Some(window), |id| {
            self.children(*id)
                .rfind(|child| self.node(*child).is("AXSheet"))
        })
    }

    /// The sheet that blocks a window, or else the window.
    pub(super) fn topmost_sheet(&self, window: ElementId) -> ElementId {
        self.sheets(window).last().unwrap_or(window)
    }

    pub(super) fn is_behind_sheet(&self, id: ElementId) -> bool {
        self.nearest(id, |node| node.is_window_like())
            .is_some_and(|window| self.topmost_sheet(window) != window)
    }

    fn stacked_windows(&self) -> Vec<ElementId> {
        let mut windows = self.screen.stack.clone();
        windows.sort_by_key(|id| {
            (
                !self.is_on_screen(*id),
                Reverse(self.node(*id).quirks().layer),
            )
        });
        windows
    }

    /// All that can be seen and clicked, from front to back: open menus, bars such as the Dock, and windows.
    pub(super) fn surfaces(&self) -> Vec<ElementId> {
        let shows_bars = self
            .apps
            .iter()
            .filter(|app| app.running && (app.spec.background || self.front == Some(app.pid)));
        let bars = shows_bars.flat_map(|app| self.children(app.element));
        let bars = bars.filter(|id| !self.node(*id).is("AXWindow") && !self.node(*id).is("AXMenu"));
        let windows = self
            .stacked_windows()
            .into_iter()
            .filter(|id| self.is_on_screen(*id) && !self.node(*id).quirks().invisible);
        self.open_menus
            .iter()
            .rev()
            .copied()
            .chain(bars)
            .chain(windows)
            .collect()
    }

    pub(super) fn window_frame(&self, id: ElementId) -> Rect {
        self.node(id).frame.unwrap_or(USUAL_WINDOW)
    }

    /// The window or sheet with this id, unless it is minimized.
    pub(super) fn window_to_render(&self, id: WindowId) -> Option<ElementId> {
        let windows = self
            .screen
            .stack
            .iter()
            .filter(|window| !self.node(**window).is_on("AXMinimized"));
        windows
            .flat_map(|window| self.sheets(*window))
            .find(|window| self.node(*window).extra().window_id == Some(id))
    }

    /// Every window and sheet, those on screen first and from front to back.
    pub fn window_list(&self, holder: Holder) -> Vec<WindowInfo> {
        let shows_titles = self.machine.grants(holder).screen_recording && !self.machine.locked;
        let mut list = Vec::new();
        for window in self.stacked_windows() {
            let (pid, quirks) = (self.node(window).pid, self.node(window).quirks());
            for id in self.sheets(window).collect::<Vec<_>>().into_iter().rev() {
                let node = self.node(id);
                let title = node
                    .quirks()
                    .server_title
                    .as_deref()
                    .or(node.text("AXTitle"));
                list.push(WindowInfo {
                    id: node.extra().window_id.unwrap_or_default(),
                    pid,
                    owner: self
                        .app(pid)
                        .map(|app| app.spec.name.clone())
                        .unwrap_or_default(),
                    title: shows_titles.then(|| title.unwrap_or_default().to_owned()),
                    frame: self.window_frame(id),
                    layer: quirks.layer,
                    alpha: if quirks.invisible { 0.0 } else { 1.0 },
                    on_screen: self.is_on_screen(window),
                });
            }
        }
        list
    }
}
