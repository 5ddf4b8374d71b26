//! Menus. One is open exactly when its frame has an area.

use super::layout::{LINE, text_width};
use super::{Desktop, ElementId, Point, Rect};

const SEPARATOR: f64 = 11.0;

impl Desktop {
    /// The menu that an element opens, hidden or not.
    pub(super) fn menu_of(&self, id: ElementId) -> Option<ElementId> {
        self.node(id)
            .children
            .iter()
            .copied()
            .find(|child| self.node(*child).is("AXMenu"))
    }

    /// The menu that a secondary click on an element opens.
    pub(super) fn context_menu(&self, id: ElementId) -> Option<ElementId> {
        self.lineage(id).find_map(|id| self.menu_of(id))
    }

    /// Gives a menu and all in it the frame of a closed one: no size, at the bottom left of the screen.
    pub(super) fn park_menu(&mut self, menu: ElementId) {
        let bottom = self
            .machine
            .displays
            .first()
            .map_or(0.0, |display| display.frame.bottom());
        for id in self.whole_subtree(menu) {
            self.node_mut(id).frame = Some(Rect::new(0.0, bottom, 0.0, 0.0));
        }
    }

    /// A menu that a press opens starts closed, whatever its frame, unless its owner says otherwise.
    pub(super) fn starts_closed(&self, menu: ElementId) -> bool {
        let node = self.node(menu);
        let waits_for_press = |id: ElementId| {
            let owner = self.node(id);
            owner.is_any(&["AXPopUpButton", "AXMenuButton", "AXMenuBarItem"])
                && !owner.is_on("AXSelected")
                && !owner.is_on("AXExpanded")
        };
        node.frame.is_none() || (node.area().is_some() && node.parent.is_some_and(waits_for_press))
    }

    pub fn open_menu(&mut self, menu: ElementId, at: Option<Point>) {
        if self.open_menus.contains(&menu) {
            return;
        }
        let around = self
            .open_menus
            .iter()
            .take_while(|open| self.lineage(menu).any(|id| id == **open));
        self.close_menus_from(around.count());
        let owner = self.node(menu).parent.unwrap_or(menu);
        let beside = self.node(owner).frame.unwrap_or_default();
        let at = at.unwrap_or(match self.node(owner).is("AXMenuItem") {
            true => Point {
                x: beside.right(),
                y: beside.y,
            },
            false => Point {
                x: beside.x,
                y: beside.bottom(),
            },
        });
        let items: Vec<_> = self.children(menu).collect();
        let width = items
            .iter()
            .map(|item| text_width(self.node(*item)))
            .fold(160.0, f64::max);
        let height = |desktop: &Self, item| {
            if desktop.node(item).words().is_some() {
                LINE
            } else {
                SEPARATOR
            }
        };
        let mut frame = Rect::new(
            at.x,
            at.y,
            width,
            items
                .iter()
                .map(|item| height(self, *item))
                .sum::<f64>()
                .max(LINE),
        );
        if let Some(display) = self.machine.display_of(frame) {
            frame.y = frame
                .y
                .min(display.frame.bottom() - frame.h)
                .max(display.frame.y);
        }
        let mut top = frame.y;
        for item in items {
            let height = height(self, item);
            self.node_mut(item).frame = Some(Rect::new(frame.x, top, width, height));
            top += height;
        }
        self.open_menus.push(menu);
        self.node_mut(menu).frame = Some(frame);
        self.set_node_hidden(menu, false);
        self.mark_owner(menu, true);
        self.notify(menu, "AXMenuOpened");
    }

    fn mark_owner(&mut self, menu: ElementId, open: bool) {
        let is_item =
            |id: &ElementId| self.node(*id).is("AXMenuBarItem") || self.node(*id).is("AXMenuItem");
        if let Some(item) = self.node(menu).parent.filter(is_item) {
            *self.node_mut(item).attributes.slot("AXSelected") = open.into();
        }
    }

    /// Closes all but the outermost `kept` menus.
    pub(super) fn close_menus_from(&mut self, kept: usize) {
        for menu in self
            .open_menus
            .split_off(kept.min(self.open_menus.len()))
            .into_iter()
            .rev()
        {
            self.notify(menu, "AXMenuClosed");
            self.highlight(menu, None);
            self.park_menu(menu);
            self.mark_owner(menu, false);
            if self.node(menu).quirks().transient {
                self.set_node_hidden(menu, true);
            }
        }
    }

    pub(super) fn close_menus(&mut self) {
        self.close_menus_from(0);
    }

    /// Closes the menus and tells the owner, which shows the item if it is a pop-up button.
    pub(super) fn choose(&mut self, item: ElementId) {
        self.notify(item, "AXMenuItemSelected");
        self.close_menus();
        let Some(owner) = self.nearest(item, |node| !node.is("AXMenuItem") && !node.is("AXMenu"))
        else {
            return;
        };
        if self.node(owner).is("AXPopUpButton") || self.node(owner).is("AXComboBox") {
            let title = self.node(item).words().unwrap_or_default().into();
            self.put(owner, "AXValue", title);
            self.react(owner, "change");
        }
        self.react_upwards(item, "choose", Some(item));
    }

    fn highlight(&mut self, menu: ElementId, item: Option<ElementId>) {
        for child in self.children(menu).collect::<Vec<_>>() {
            if self.node(child).is_on("AXSelected") != (item == Some(child)) {
                *self.node_mut(child).attributes.slot("AXSelected") = (item == Some(child)).into();
            }
        }
    }

    /// An open menu takes every key.
    pub(super) fn menu_key(&mut self, menu: ElementId, key: &str) {
        let items: Vec<_> = self
            .children(menu)
            .filter(|id| self.node(*id).is_enabled())
            .collect();
        let current = items
            .iter()
            .position(|id| self.node(*id).is_on("AXSelected"));
        match (key, current.map(|index| items[index])) {
            ("escape", _) => self.close_menus(),
            ("left", _) if self.open_menus.len() > 1 => {
                self.close_menus_from(self.open_menus.len() - 1)
            }
            ("down", _) => self.highlight(
                menu,
                items
                    .get(current.map_or(0, |index| index + 1))
                    .or(items.last())
                    .copied(),
            ),
            ("up", _) => self.highlight(
                menu,
                items
                    .get(current.unwrap_or(items.len()).saturating_sub(1))
                    .copied(),
            ),
            ("right", Some(item)) if self.menu_of(item).is_some() => self.press(item),
            ("return" | "enter" | "space", Some(item)) => self.press(item),
            ("return" | "enter", None) => self.close_menus(),
            _ => {}
        }
    }
}
