//! The engine over the least that a source can be: a dump of one screen, as a phone would give it.

use super::*;
use crate::backends::contract::{FailureKind, Guard, Needs, ReadPlan, Stop, Tree};
use serde_json::{Value as Json, json};

const APP: Element = Element(0);

/// Each element's parent, role, title and top edge. Each is a square of 100 points.
struct Dump(Vec<(u32, &'static str, &'static str, f64)>);

impl Source for Dump {
    fn attributes(
        &mut self,
        element: Element,
        names: &[&str],
    ) -> Result<Vec<Result<Value, Fault>>, Fault> {
        let &(parent, role, title, y) = self.0.get(element.0 as usize).ok_or(FaultKind::Gone)?;
        let children = (1..self.0.len() as u32).filter(|at| self.0[*at as usize].0 == element.0);
        let children: Vec<_> = children.map(Element).map(Value::Element).collect();
        let (width, height) = (100.0, 100.0);
        let answer = |name: &&str| match *name {
            "AXRole" => Ok(Value::Text(role.into())),
            "AXTitle" | "AXValue" => Ok(Value::Text(title.into())),
            "AXChildren" | "AXWindows" => Ok(Value::List(children.clone())),
            "AXParent" => Ok(Value::Element(Element(parent))),
            "AXPosition" => Ok(Value::Point { x: 0.0, y }),
            "AXSize" => Ok(Value::Size { width, height }),
            _ => Err(FaultKind::NoSuchAttribute.into()),
        };
        Ok(names.iter().map(answer).collect())
    }

    fn actions(&mut self, _: Element) -> Result<Vec<String>, Fault> {
        Ok(vec!["AXPress".into()])
    }
}

fn inbox() -> Dump {
    Dump(vec![
        (0, "AXApplication", "Mail", 0.0),
        (0, "AXWindow", "Inbox", 0.0),
        (1, "AXRow", "near", 10.0),
        (2, "AXStaticText", "Ann", 10.0),
        (2, "AXButton", "Delete", 20.0),
        (1, "AXRow", "far", 500.0),
        (5, "AXSecureTextField", "hunter2", 500.0),
    ])
}

fn read(changes: Json) -> Tree {
    let mut plan = json!({
        "app": "front", "roots": "front", "window_ids": [], "only": [], "fields": ["title"],
        "context": false, "handles": true, "observe": false,
        "max_depth": 9, "max_nodes": 99, "value_limit": 99,
    });
    for (key, value) in changes.as_object().unwrap() {
        plan[key] = value.clone();
    }
    let plan: ReadPlan = serde_json::from_value(plan).unwrap();
    let mut dump = inbox();
    let roots = RootList::read(&mut dump, APP).unwrap();
    walk(&mut dump, &plan, &roots)
}

/// Sorted, since nodes come in the order in which they were read.
fn titles(tree: &Tree) -> String {
    let mut titles: Vec<_> = tree.nodes.iter().flat_map(|n| n.title.clone()).collect();
    titles.sort();
    titles.join(" ")
}

/// The Delete button in Ann's row.
fn find_delete(dump: &mut Dump, needs: Json) -> Result<Found, FailureKind> {
    let title = |text| json!({"attribute": "AXTitle", "text": text});
    let guard = json!({
        "pid": 1, "path": [{"index": 0}, {"index": 0, "of": 2}, {"index": 1}],
        "checks": [title("Delete")], "witnesses": [{"up": 1, "down": [0], "check": title("Ann")}],
    });
    let guard: Guard = serde_json::from_value(guard).unwrap();
    let needs: Needs = serde_json::from_value(needs).unwrap();
    locate(dump, Some(APP), &guard, &needs).map_err(|failure| failure.kind)
}

#[test]
fn a_dump_is_walked_as_the_plan_says() {
    assert_eq!(
        titles(&read(json!({}))),
        "Ann Delete Inbox far hunter2 near"
    );
    let on_screen = read(json!({"viewport": {"rows": 0, "each": 0, "total": 0}}));
    assert_eq!(titles(&on_screen), "Ann Delete Inbox far near");
    let cut = read(json!({"max_nodes": 2}));
    assert_eq!(
        (&*titles(&cut), cut.stopped),
        ("Inbox near", Some(Stop::Nodes))
    );
}

#[test]
fn a_dump_gives_no_handles_and_no_secrets() {
    let tree = read(json!({"fields": ["value"]}));
    assert!(tree.epoch.is_none() && tree.nodes.iter().all(|node| node.handle.is_none()));
    let value_of = |role: &str| {
        &tree
            .nodes
            .iter()
            .find(|node| node.role == role)
            .unwrap()
            .value
    };
    assert_eq!(*value_of("AXStaticText"), Some(json!("Ann")));
    assert_eq!(*value_of("AXSecureTextField"), None);
}

#[test]
fn a_guard_gives_the_frame_to_tap_and_refuses_what_the_element_lacks() {
    let found = find_delete(&mut inbox(), json!({"frame": true, "action": "AXPress"})).unwrap();
    assert_eq!((found.element, found.frame.unwrap().y), (Element(4), 20.0));
    let refusal = find_delete(&mut inbox(), json!({"settable": "AXValue"}));
    assert_eq!(refusal.unwrap_err(), FailureKind::NotOffered);
}

#[test]
fn a_guard_fails_on_a_later_dump_whose_rows_have_changed() {
    let found = find_delete(&mut inbox(), json!({})).unwrap();
    let (mut renamed, mut longer) = (inbox(), inbox());
    renamed.0[3].2 = "Bob";
    longer.0.push((1, "AXRow", "new", 900.0));
    assert!(found.verify(&mut renamed).is_err());
    for mut dump in [renamed, longer] {
        let refusal = find_delete(&mut dump, json!({}));
        assert_eq!(refusal.unwrap_err(), FailureKind::Stale);
    }
}
