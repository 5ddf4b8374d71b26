//! What is put up beside the table for one action: menus, a dialog, scroll areas or more windows.

use super::faults::Fault;
use super::inbox::{self, TWIN};
use crate::harness::*;
use macos_agent_sim::desktop::{Desktop, ElementId, Event, Value};

const PANE_TOP: i32 = 100;
const PANE_HEIGHT: i32 = 120;

/// What a command is to do there.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Job {
    /// This item of the menu bar.
    Choose(&'static str),
    /// This button of a sheet.
    Answer(&'static str),
    /// This area, by one page.
    Scroll(&'static str),
    /// This button, which is out of sight in its area.
    Reach(&'static str),
    /// This button of the window Memo, which is not in front.
    PressInWindow(&'static str),
    /// This attribute of that window.
    Arrange(&'static str),
}

use Job::*;

fn named(name: &str) -> Json {
    json!({"name": name})
}

fn insert(into: Json, node: Json) -> Json {
    json!({"insert": {"into": into, "index": 0, "node": node}})
}

fn titled(role: &str, title: &str) -> Json {
    json!({"role": role, "title": title})
}

fn menu_bar() -> Json {
    let item = |title| titled("AXMenuItem", title);
    let menu = |items: Vec<Json>| [json!({"role": "AXMenu"}).children(items)];
    let opener = |role, title, items| {
        titled(role, title)
            .with("name", "way")
            .children(menu(items))
    };
    let move_to = opener("AXMenuItem", "Move To", vec![item("Home"), item("Work")]);
    let message = vec![item("Archive All"), item("Archive"), move_to];
    // This one is filled when it opens.
    let late = item("Drafts").with("name", "late").with("hidden", true);
    let recent = opener("AXMenuBarItem", "Recent", vec![late]);
    json!({"role": "AXMenuBar", "name": "stage"}).children([
        opener("AXMenuBarItem", "Message", message),
        recent.with("on", json!({"AXPress": {"show": "#late"}})),
    ])
}

/// The rows behind it have buttons called Delete too.
fn sheet(name: &str, question: &str) -> Json {
    let button = |title, key| {
        let closes = json!({"AXPress": {"remove": {"up": "AXSheet"}}});
        titled("AXButton", title)
            .with("shortcut", key)
            .with("on", closes)
    };
    json!({"role": "AXSheet", "name": name}).children([
        json!({"role": "AXStaticText", "value": question}),
        button("Cancel", "escape"),
        button("Delete", "return"),
    ])
}

/// Each has a place of its own, so that a new one moves no other from under the pointer.
fn pane(name: &str, x: i32, has_bar: bool) -> Json {
    let lines = titled("AXButton", &format!("{name} {{i}}")).with("repeat", 18);
    let bar = json!({"role": "AXScrollBar", "value": 0.0, "at": [188, 0, 12, PANE_HEIGHT]});
    let frame = [x, PANE_TOP, 200, PANE_HEIGHT];
    let area = json!({"role": "AXScrollArea", "description": name, "frame": frame});
    area.children([lines].into_iter().chain(has_bar.then_some(bar)))
}

fn window(title: &str, x: i32, content: Vec<Json>) -> Json {
    let window = titled("AXWindow", title).with("name", "stage");
    window
        .with("frame", json!([x, 60, 700, 300]))
        .children(content)
}

fn letter(title: &str, x: i32) -> Json {
    let close = json!({"role": "AXButton", "subrole": "AXCloseButton", "description": "Close"});
    window(title, x, vec![close, titled("AXButton", "Send")]).with("AXMinimized", false)
}

fn memo() -> Json {
    json!({"role": "AXWindow", "label": "Memo"})
}

/// All that the stages have put up.
pub fn props() -> Json {
    named("stage")
}

pub fn is_scrolling(event: &Event) -> bool {
    let name = event.name.as_deref().unwrap_or_default();
    event.kind == "scroll"
        || name.starts_with("AXScroll")
        || event.role.as_deref() == Some("AXScrollBar")
}

impl Job {
    pub fn set_up(self) -> Json {
        let in_mail = |node| insert(inbox::mail(), node);
        match self {
            Choose(_) => json!({"insert": {"into": inbox::mail(), "node": menu_bar()}}),
            Answer(_) => insert(inbox::window(), sheet("stage", "Delete this draft?")),
            Scroll(_) | Reach(_) => {
                let panes = vec![pane("Folders", 70, true), pane("Threads", 290, false)];
                in_mail(window("Browser", 60, panes))
            }
            PressInWindow(_) | Arrange(_) => {
                json!([in_mail(letter("Memo", 60)), in_mail(letter("Letter", 90))])
            }
        }
    }

    /// The item, button, area or window that the command names.
    fn subject(self) -> Json {
        match self {
            Choose(label) | Answer(label) | Scroll(label) | Reach(label) => {
                json!({"label": label, "in": props()})
            }
            PressInWindow(_) | Arrange(_) => memo(),
        }
    }

    /// The elements that the action may reach.
    pub fn targets(self, desktop: &Desktop) -> Vec<ElementId> {
        let find = |query| desktop.find(query).unwrap();
        match self {
            Scroll(_) => [find(self.subject()), find(json!({"in": self.subject()}))].concat(),
            PressInWindow(label) => find(json!({"label": label, "in": memo()})),
            _ => find(self.subject()),
        }
    }

    /// The elements that it may open or scroll to get there.
    pub fn ways(self, desktop: &Desktop) -> Vec<ElementId> {
        match self {
            Choose(_) => desktop.find(named("way")).unwrap(),
            Reach(label) => Scroll(label.split(' ').next().unwrap()).targets(desktop),
            _ => Vec::new(),
        }
    }

    /// How far the area that is to be scrolled has moved, in its own heights.
    pub fn pages_scrolled(self, desktop: &Desktop) -> Option<f64> {
        let Scroll(name) = self else { return None };
        let first = *desktop
            .find(labelled(&format!("{name} 1")))
            .unwrap()
            .first()?;
        let Some(Value::Rect(frame)) = desktop.peek(first, "AXFrame") else {
            return None;
        };
        Some((f64::from(PANE_TOP) - frame.y) / f64::from(PANE_HEIGHT))
    }

    /// What a fault that would change the table's rows does here.
    pub fn upset(self, fault: Fault, desktop: &Desktop) -> Json {
        use Fault::*;
        let subject = self.subject();
        if desktop.find(subject.clone()).unwrap().is_empty() {
            return json!([]);
        }
        let around = |role| json!({"role": role, "has": subject, "nth": 1});
        match (self, fault) {
            (Choose(_), InsertRow | InsertTwin) => {
                insert(around("AXMenu"), titled("AXMenuItem", "Erase"))
            }
            (Answer(_), InsertRow) => insert(props(), titled("AXButton", "Erase")),
            (Answer(_), DestroyRow) => json!({"remove": props()}),
            // Another question takes its place, with the same buttons.
            (Answer(_), InsertTwin | ReuseRows) => json!([
                {"remove": props()},
                insert(inbox::window(), sheet(TWIN, "Delete all mail?")),
            ]),
            (Scroll(_) | Reach(_), InsertRow | InsertTwin) | (Scroll(_), DestroyRow) => {
                insert(props(), pane("Tags", 510, true))
            }
            (Scroll(_) | Reach(_), ReuseRows) => {
                json!({"reorder": {"target": labelled("Threads"), "index": 0}})
            }
            (PressInWindow(_) | Arrange(_), InsertRow | InsertTwin) => {
                insert(inbox::mail(), letter("Alert", 60))
            }
            (PressInWindow(_) | Arrange(_), ReplaceRow | ReuseRows) => {
                json!({"focus": inbox::window()})
            }
            (_, DestroyRow) => json!({"remove": subject}),
            (_, ReplaceRow) => json!({"replace": subject}),
            _ => json!({"reorder": {"target": subject, "index": 0}}),
        }
    }
}
