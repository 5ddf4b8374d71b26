//! Reading attributes: those that were recorded, and those that follow from the desktop's state.

use super::script::Context;
use super::tree::Node;
use super::{AxError, Desktop, ElementId, Value};

/// Every attribute that `derived` may answer.
const DERIVED: [&str; 39] = [
    "AXRole",
    "AXRoleDescription",
    "AXParent",
    "AXChildren",
    "AXFrame",
    "AXPosition",
    "AXSize",
    "AXWindow",
    "AXTopLevelUIElement",
    "AXFocused",
    "AXValue",
    "AXSelected",
    "AXFocusedApplication",
    "AXFocusedUIElement",
    "AXWindows",
    "AXMainWindow",
    "AXFocusedWindow",
    "AXFrontmost",
    "AXHidden",
    "AXMenuBar",
    "AXExtrasMenuBar",
    "AXMain",
    "AXMinimized",
    "AXCloseButton",
    "AXMinimizeButton",
    "AXZoomButton",
    "AXDefaultButton",
    "AXCancelButton",
    "AXRows",
    "AXVisibleRows",
    "AXSelectedRows",
    "AXVisibleChildren",
    "AXSelectedChildren",
    "AXVerticalScrollBar",
    "AXHorizontalScrollBar",
    "AXShownMenuUIElement",
    "AXSelectedText",
    "AXSelectedTextRange",
    "AXNumberOfCharacters",
];

/// `AXShowMenu` as `show menu`.
pub fn in_words(name: &str) -> String {
    let mut words = String::new();
    for character in name.strip_prefix("AX").unwrap_or(name).chars() {
        if character.is_uppercase() && !words.is_empty() {
            words.push(' ');
        }
        words.extend(character.to_lowercase());
    }
    words
}

fn element(id: Option<ElementId>) -> Value {
    id.map_or(Value::Null, Value::Element)
}

impl Desktop {
    /// An attribute as it truly is, free of faults, costs and counting.
    pub fn peek(&self, id: ElementId, name: &str) -> Option<Value> {
        self.read(id, name).ok().filter(|_| self.exists(id))
    }

    pub(super) fn read(&self, id: ElementId, name: &str) -> Result<Value, AxError> {
        let node = self.node(id);
        let linked = node
            .quirks()
            .links
            .get(name)
            .map(|query| self.matches(query, &Context::of(id)));
        let value = match linked {
            Some(more) if name == "AXChildren" => {
                Some(self.listed_children(id).into_iter().chain(more).collect())
            }
            Some(all) if name.ends_with('s') => Some(all.into_iter().collect()),
            Some(one) => Some(element(one.first().copied())),
            None => self
                .derived(id, name)
                .or_else(|| node.attributes.get(name).cloned()),
        };
        match value {
            None => Err(AxError::AttributeUnsupported),
            Some(Value::Null) => Err(AxError::NoValue),
            Some(value) => Ok(value),
        }
    }

    pub(super) fn listed_attributes(&self, id: ElementId) -> Vec<String> {
        let node = self.node(id);
        let derived = DERIVED
            .into_iter()
            .filter(|name| self.derived(id, name).is_some());
        let stored = node
            .attributes
            .0
            .iter()
            .map(|(name, _)| name)
            .chain(node.quirks().links.keys());
        let mut names: Vec<String> = Vec::new();
        for name in derived.chain(stored.map(String::as_str)) {
            if name != "AXManualAccessibility" && !names.iter().any(|listed| listed == name) {
                names.push(name.to_owned());
            }
        }
        names
    }

    fn listed_children(&self, id: ElementId) -> Vec<ElementId> {
        let node = self.node(id);
        if node.is("AXApplication") {
            let here = self
                .children(id)
                .filter(|child| !self.node(*child).is("AXWindow") || self.is_listed_window(*child));
            let locked_out =
                |child: ElementId| self.machine.locked && self.node(child).is("AXWindow");
            return here
                .map(|child| if locked_out(child) { id } else { child })
                .collect();
        }
        let viewport = if node.quirks().lists_visible_only {
            self.viewport(id)
        } else {
            None
        };
        self.children(id)
            .filter(|child| self.shows_in(viewport, *child))
            .collect()
    }

    fn derived(&self, id: ElementId, name: &str) -> Option<Value> {
        let node = self.node(id);
        if id == ElementId::SYSTEM_WIDE {
            return self.of_system(name);
        }
        let is_unrecorded = || node.attributes.get(name).is_none();
        let above =
            |wanted: fn(&Node) -> bool| self.nearest(node.parent?, wanted).map(Value::Element);
        match name {
            "AXRole" => Some(node.role.as_str())
                .filter(|role| !role.is_empty())
                .map(Value::from),
            "AXRoleDescription" => is_unrecorded().then(|| Value::Text(in_words(&node.role))),
            "AXParent" => node.parent.map(Value::Element),
            "AXChildren" if node.is_guest() && !is_unrecorded() => None,
            "AXChildren" => Some(self.listed_children(id).into_iter().collect()),
            "AXFrame" => node.frame.map(Value::Rect),
            "AXPosition" => node.frame.map(|frame| Value::Point(frame.origin())),
            "AXSize" => node.frame.map(|frame| Value::Size(frame.size())),
            "AXWindow" => above(|node| node.is("AXWindow")),
            "AXTopLevelUIElement" => above(Node::is_window_like),
            "AXFocused" if node.is_guest() => Some(self.has_focus(id).into()),
            _ if node.is_guest() => None,
            "AXFocused" => node.is_focusable().then(|| self.has_focus(id).into()),
            "AXSelected" => (node.is("AXRow") && is_unrecorded()).then_some(false.into()),
            "AXShownMenuUIElement" => Some(element(
                Some(self.menu_of(id)?).filter(|menu| self.open_menus.contains(menu)),
            )),
            _ if node.is_field() => node.text_attribute(name),
            _ if node.is("AXApplication") => self.of_application(id, name),
            _ if node.is_window_like() => self.of_window(id, name),
            _ if node.is_collection() => self.of_collection(id, name),
            "AXVerticalScrollBar" => self.scroll_bar(id, true).map(Value::Element),
            "AXHorizontalScrollBar" => self.scroll_bar(id, false).map(Value::Element),
            _ => None,
        }
    }

    fn of_system(&self, name: &str) -> Option<Value> {
        let front = self.front.filter(|_| !self.machine.locked);
        Some(match name {
            "AXRole" => "AXSystemWide".into(),
            "AXFocusedApplication" => element(front.map(|pid| self.application_element(pid))),
            "AXFocusedUIElement" => element(front.and_then(|pid| self.key_receiver(pid))),
            _ => return None,
        })
    }

    fn of_application(&self, id: ElementId, name: &str) -> Option<Value> {
        let pid = self.node(id).pid;
        let is_extras = |bar: ElementId| {
            self.children(bar)
                .any(|item| self.node(item).text("AXSubrole") == Some("AXMenuExtra"))
        };
        let bar = |extras: bool| {
            self.children(id)
                .find(|child| self.node(*child).is("AXMenuBar") && is_extras(*child) == extras)
        };
        Some(match name {
            "AXWindows" => self
                .listed_children(id)
                .into_iter()
                .filter(|child| *child == id || self.node(*child).is("AXWindow"))
                .collect(),
            "AXMainWindow" | "AXFocusedWindow" => element(
                self.main_window(pid)
                    .map(|window| if self.machine.locked { id } else { window }),
            ),
            "AXFocusedUIElement" => {
                element(self.key_receiver(pid).filter(|_| !self.machine.locked))
            }
            "AXFrontmost" => (self.front == Some(pid) && !self.machine.locked).into(),
            "AXHidden" => self.app(pid)?.hidden.into(),
            "AXMenuBar" => element(bar(false)),
            "AXExtrasMenuBar" => element(bar(true)),
            _ => return None,
        })
    }

    fn of_window(&self, id: ElementId, name: &str) -> Option<Value> {
        let node = self.node(id);
        match name {
            "AXDefaultButton" => Some(element(self.dialog_button(id, "return"))),
            "AXCancelButton" => Some(element(self.dialog_button(id, "escape"))),
            _ if node.is("AXSheet") => None,
            "AXMain" => Some((self.main_window(node.pid) == Some(id)).into()),
            "AXMinimized" => Some(node.is_on(name).into()),
            "AXCloseButton" | "AXMinimizeButton" | "AXZoomButton" | "AXFullScreenButton" => {
                Some(element(self.children(id).find(|child| {
                    self.node(*child).text("AXSubrole") == Some(name)
                })))
            }
            _ => None,
        }
    }

    fn of_collection(&self, id: ElementId, name: &str) -> Option<Value> {
        let (node, rows) = (self.node(id), self.rows(id));
        let visible = |rows: &mut dyn Iterator<Item = ElementId>| {
            let viewport = self.viewport(id);
            rows.filter(|row| self.shows_in(viewport, *row)).collect()
        };
        Some(match (name, node.is_table()) {
            ("AXRows", true) if !node.quirks().lists_visible_only => rows.collect(),
            ("AXRows" | "AXVisibleRows", true) | ("AXVisibleChildren", false) => {
                visible(&mut { rows })
            }
            ("AXSelectedRows", true) | ("AXSelectedChildren", false) => rows
                .filter(|row| self.node(*row).is_on("AXSelected"))
                .collect(),
            _ => return None,
        })
    }
}
