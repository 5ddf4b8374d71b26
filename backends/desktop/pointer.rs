//! The pointer: hit tests, clicks, hovering and drags.

use serde::{Deserialize, Serialize};

use super::clock::Task;
use super::tree::Node;
use super::{Desktop, ElementId, Event, Holder, Input, Modifiers, Pid, Point, Rect};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Button {
    Left,
    Right,
    Middle,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MouseAction {
    Move,
    Down(Button),
    Drag(Button),
    Up(Button),
}

#[derive(Debug, Clone, Copy)]
pub struct MouseEvent {
    pub action: MouseAction,
    pub at: Point,
    /// The event's click state; 0 counts as 1. A double click is a pair with 1, then a pair with 2.
    pub click_count: u32,
    /// `None` inherits the held modifiers.
    pub flags: Option<Modifiers>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Pointer {
    at: Point,
    over: Option<ElementId>,
    pressed: Option<Press>,
}

/// A button that is down.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Press {
    button: Button,
    at: Point,
    on: Option<ElementId>,
    count: u32,
    flags: Modifiers,
    dragged: bool,
}

impl Desktop {
    pub fn pointer(&self) -> Point {
        self.pointer.at
    }

    /// The buttons that went down and have not come up.
    pub fn held_buttons(&self) -> Vec<Button> {
        self.pointer
            .pressed
            .iter()
            .map(|press| press.button)
            .collect()
    }

    pub fn post_mouse(&mut self, holder: Holder, event: MouseEvent) {
        if !self.accepts_input(holder) {
            return;
        }
        self.dirty = true;
        let at = Rect::new(event.at.x, event.at.y, 0.0, 0.0)
            .bounded()
            .origin();
        let (flags, on) = (
            event.flags.unwrap_or(self.keyboard.held).known(),
            self.hit(at, None),
        );
        (self.pointer.at, self.keyboard.held) = (at, flags);
        // Whatever took the press gets all events until the release, and an open menu gets them first.
        let taker = self.pointer.pressed.map_or(on, |press| press.on);
        let taker = taker.filter(|id| self.open_menus.is_empty() && !self.is_behind_sheet(*id));
        match (event.action, &mut self.pointer.pressed) {
            (MouseAction::Move, _) | (MouseAction::Drag(_), None) => self.hover(on),
            (MouseAction::Drag(_), Some(press)) => press.dragged |= press.at != at,
            (MouseAction::Down(button), pressed) => {
                *pressed = Some(Press {
                    button,
                    at,
                    on,
                    count: event.click_count.max(1),
                    flags,
                    dragged: false,
                });
            }
            (MouseAction::Up(button), pressed) => {
                match pressed.take_if(|press| press.button == button) {
                    Some(press) if press.dragged => self.drop_on(on, at, press),
                    Some(press) if press.on == on => match on {
                        Some(id) => self.deliver(
                            id,
                            self.app_quirks(self.node(id).pid).input_ms,
                            Task::Click(press),
                        ),
                        None => self.click(press),
                    },
                    _ => {}
                }
            }
        }
        if let Some(id) = taker {
            let flags = Some(flags);
            self.hand_on(id, || Input::Mouse(MouseEvent { at, flags, ..event }));
        }
    }

    fn hover(&mut self, on: Option<ElementId>) {
        let around = |id: Option<ElementId>| {
            id.map(|id| self.lineage(id).collect::<Vec<_>>())
                .unwrap_or_default()
        };
        let (mut left, mut entered) = (around(self.pointer.over), around(on));
        while !left.is_empty() && left.last() == entered.last() {
            left.pop();
            entered.pop();
        }
        self.pointer.over = on;
        left.into_iter().for_each(|id| _ = self.react(id, "leave"));
        entered
            .into_iter()
            .for_each(|id| _ = self.react(id, "hover"));
        if let Some(submenu) = on
            .filter(|id| self.node(*id).is("AXMenuItem") && !self.node(*id).is_guest())
            .and_then(|item| self.menu_of(item))
        {
            self.open_menu(submenu, None);
        }
    }

    fn pointer_event(&self, kind: &str, on: Option<ElementId>, press: Press) -> Event {
        let mods = press.flags.names().into_iter().map(str::to_owned).collect();
        Event {
            x: Some(press.at.x),
            y: Some(press.at.y),
            button: Some(press.button),
            mods,
            ..self.event(kind, on)
        }
    }

    fn drop_on(&mut self, on: Option<ElementId>, at: Point, press: Press) {
        let event = self.pointer_event("drag", press.on, press);
        let name = on
            .and_then(|id| self.row_words(id).or(self.node(id).words()))
            .map(str::to_owned);
        self.record(Event {
            dx: Some(at.x - press.at.x),
            dy: Some(at.y - press.at.y),
            name,
            ..event
        });
        if let (Some(from), Some(onto)) = (press.on, on) {
            let dragged = self.nearest(from, Node::is_selectable).unwrap_or(from);
            if !self.lineage(onto).any(|id| id == dragged) {
                self.react_upwards(onto, "drop", Some(dragged));
            }
        }
    }

    /// A click that has reached its app.
    pub(super) fn click(&mut self, press: Press) {
        let hit = press.on.filter(|id| self.exists(*id));
        // A click on a button's text or icon is the button's.
        let control = hit.map(|hit| {
            let mut within = self
                .lineage(hit)
                .take_while(|id| !self.node(*id).is_overlay());
            within
                .find(|id| takes_clicks(self.node(*id)))
                .unwrap_or(hit)
        });
        let is_guest = hit.is_some_and(|id| self.node(id).is_guest());
        let in_menu = !is_guest
            && control.is_some_and(|id| self.node(id).is_any(&["AXMenuItem", "AXMenuBarItem"]));
        let dismisses = !self.open_menus.is_empty() && !in_menu;
        let ignored = dismisses
            || control.is_none_or(|id| !self.node(id).is_enabled() || self.is_behind_sheet(id));
        let event = self.pointer_event("click", control, press);
        self.record(Event {
            count: Some(press.count),
            ignored,
            ..event
        });
        if dismisses {
            return self.close_menus();
        }
        let (Some(hit), Some(control)) = (hit, control) else {
            return;
        };
        if !in_menu {
            self.bring_forward_by_click(control);
        }
        match press.button {
            _ if ignored || is_guest => {}
            Button::Left if !press.flags.contains(Modifiers::CONTROL) => {
                self.primary_click(hit, control, press)
            }
            Button::Left | Button::Right => {
                if !self.react_upwards(hit, "right_click", None) {
                    self.show_context_menu(hit, Some(press.at));
                }
            }
            Button::Middle => {}
        }
    }

    fn primary_click(&mut self, hit: ElementId, control: ElementId, press: Press) {
        let node = self.node(control);
        if node.is_field() {
            self.focus(control);
            self.select_text(
                control,
                if press.count < 3 { usize::MAX } else { 0 },
                usize::MAX,
            );
        } else if node.is_pressable() {
            self.press(control);
        } else if let Some(list) = node.parent.filter(|_| node.is_selectable()) {
            let adds = press.flags.contains(Modifiers::COMMAND);
            let chosen: Vec<_> = self
                .children(list)
                .filter(|id| (adds && self.node(*id).is_on("AXSelected")) != (*id == control))
                .collect();
            self.focus(list);
            self.select_children(list, &chosen);
        }
        self.react_upwards(
            hit,
            if press.count == 2 {
                "double_click"
            } else {
                "click"
            },
            None,
        );
    }

    /// The element at a point, among the windows of one app or of all.
    pub(super) fn hit(&self, at: Point, pid: Option<Pid>) -> Option<ElementId> {
        let mut surfaces = self
            .surfaces()
            .into_iter()
            .filter(|id| pid.is_none_or(|pid| self.node(*id).pid == pid));
        let hit = surfaces.find_map(|surface| self.hit_within(surface, at))?;
        let inside = self.guest_in(hit);
        inside
            .and_then(|(guest, view)| guest.element_at(view, at))
            .or(Some(hit))
    }

    /// Recordings hold children that lie outside their parents, so the smallest element at the point wins.
    fn hit_within(&self, surface: ElementId, at: Point) -> Option<ElementId> {
        let is_at = |node: &Node| node.area().is_some_and(|frame| frame.contains(at));
        let above = self
            .walk(surface, |node| !node.hidden && !node.is("AXMenu"))
            .filter(|id| {
                let node = self.node(*id);
                (node.is_overlay() || node.quirks().covers) && is_at(node)
            });
        let root = above.last().unwrap_or(surface);
        if self.node(root).area().is_some() && !is_at(self.node(root)) {
            return None;
        }
        let enters = |node: &Node| {
            let clips = node.is("AXScrollArea") && node.area().is_some() && !is_at(node);
            !(node.hidden || node.is_overlay() || node.is("AXColumn") || node.is_guest() || clips)
        };
        let size = |id: &ElementId| self.node(*id).area().map_or(0.0, |frame| frame.w * frame.h);
        self.walk(root, enters)
            .filter(|id| is_at(self.node(*id)))
            .max_by(|a, b| size(b).total_cmp(&size(a)))
    }
}

fn takes_clicks(node: &Node) -> bool {
    node.is_pressable() || node.is_field() || node.is_selectable()
}
