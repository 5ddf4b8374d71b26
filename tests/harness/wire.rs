//! Builds requests, sends them through `backends serve`, and takes the replies apart.

use super::{Build, Json, Mac, PATIENCE_MS, json};
use macos_agent::backends::contract::{Node, Request, Tree};
use std::collections::BTreeMap;
use std::time::Duration;

/// The pid of the app that guards are written for.
pub const EDITOR: i32 = 100;

pub fn request(ops: Json, timeout_ms: u64) -> Json {
    let empty = Request::new(Vec::new(), Duration::from_millis(timeout_ms));
    json!(empty).with("ops", ops)
}

/// Replaces some keys of an object.
pub fn changed(mut object: Json, changes: Json) -> Json {
    for (key, value) in changes.as_object().unwrap() {
        object[key] = value.clone();
    }
    object
}

impl Mac {
    /// The results of a request. What no script serves goes to the tool that does.
    #[track_caller]
    pub fn serve(&self, request: &Json) -> Vec<Json> {
        let backend = match request["ops"][0]["op"].as_str() {
            _ if !self.route.uses_tools() => vec![],
            Some("capture") => vec!["--backend", "screencapture"],
            Some("installed") => vec!["--backend", "applescript"],
            Some("open") => vec!["--backend", "open"],
            Some("default_get" | "default_set") => vec!["--backend", "defaults"],
            _ => vec![],
        };
        let args = [backend, vec!["backends", "serve"]].concat();
        let reply = self.run_with_stdin(&args, request.to_string()).json();
        assert_eq!(reply["id"], request["id"]);
        reply["results"].as_array().unwrap().clone()
    }

    /// Takes one primitive or a list.
    #[track_caller]
    pub fn send(&self, ops: Json) -> Vec<Json> {
        let ops = if ops.is_array() { ops } else { json!([ops]) };
        self.serve(&request(ops, PATIENCE_MS))
    }

    /// What the last primitive answered, without its tag. All must succeed.
    #[track_caller]
    pub fn answer(&self, ops: Json) -> Json {
        let count = ops.as_array().map_or(1, Vec::len);
        let results = self.send(ops);
        let failed = results.iter().any(|result| result.get("failed").is_some());
        assert!(!failed && results.len() == count, "{results:#?}");
        match &results[count - 1] {
            Json::Object(tagged) => tagged.values().next().unwrap().clone(),
            done => done.clone(),
        }
    }

    /// The kind of the failure, which must have come before its primitive sent anything.
    #[track_caller]
    pub fn refusal(&self, ops: Json) -> String {
        let (kind, dispatched) = failure(&self.send(ops));
        assert!(!dispatched, "`{kind}` is marked as dispatched");
        kind
    }

    #[track_caller]
    pub fn read(&self, changes: Json) -> Tree {
        serde_json::from_value(self.answer(read(changes))).unwrap()
    }
}

/// The kind of the failure that ends the results, and whether it was dispatched.
#[track_caller]
pub fn failure(results: &[Json]) -> (String, bool) {
    let failure = &results.last().unwrap()["failed"];
    assert!(failure.is_object(), "nothing failed: {results:#?}");
    assert_ne!(failure["message"], "");
    let kind = failure["kind"].as_str().unwrap();
    (kind.into(), failure["dispatched"] == true)
}

/// A read of every field of the front app's windows, but for the `changes`.
pub fn read(changes: Json) -> Json {
    let plan = json!({
        "op": "read", "app": "front", "roots": "windows", "window_ids": [], "only": [],
        "fields": [
            "subrole", "title", "description", "identifier", "value", "placeholder", "help",
            "title_element", "enabled", "focused", "selected", "expanded", "frame", "actions",
        ],
        "context": false, "handles": false, "observe": false,
        "max_depth": 200, "max_nodes": 1_000_000, "value_limit": 1000,
    });
    changed(plan, changes)
}

/// The nodes by their path of positions, since siblings may come in any order.
pub fn by_path(tree: &Tree) -> BTreeMap<Vec<u32>, Node> {
    let mut paths: Vec<Vec<u32>> = Vec::new();
    for node in &tree.nodes {
        let above = node.parent.map_or(&[][..], |at| &paths[at as usize]);
        paths.push([above, &[node.index]].concat());
    }
    let nodes: BTreeMap<_, _> = paths.into_iter().zip(tree.nodes.clone()).collect();
    assert_eq!(nodes.len(), tree.nodes.len(), "a node was read twice");
    nodes
}

/// The titles in tree order, joined by spaces.
pub fn titles(tree: &Tree) -> String {
    let titles = by_path(tree).into_values().filter_map(|node| node.title);
    titles.collect::<Vec<_>>().join(" ")
}

pub fn check(attribute: &str, text: &str) -> Json {
    json!({"attribute": attribute, "text": text})
}

/// A guard on an element of the editor, by its path and its title.
pub fn guard(path: &[u32], title: &str) -> Json {
    let steps = Json::from_iter(path.iter().map(|index| json!({"index": index})));
    let checks = [check("AXTitle", title)];
    json!({"pid": EDITOR, "path": steps, "checks": checks, "witnesses": []})
}

pub fn locate(guard: Json) -> Json {
    json!({"op": "locate", "guard": guard, "needs": {}})
}

pub fn press() -> Json {
    json!({"op": "perform", "action": "AXPress"})
}

pub fn get(attribute: &str) -> Json {
    json!({"op": "get", "attribute": attribute, "limit": 1000})
}

pub fn set(attribute: &str, value: impl Into<Json>) -> Json {
    json!({"op": "set", "attribute": attribute, "value": value.into()})
}

pub fn text(text: &str) -> Json {
    json!({"op": "text", "text": text, "delay_ms": 0, "receiver": {}})
}

pub fn key(key: &str, modifiers: &[&str]) -> Json {
    json!({"op": "key", "key": key, "modifiers": modifiers, "receiver": {}})
}

pub fn pointer(gesture: Json, at: Json) -> Json {
    json!({"op": "pointer", "gesture": gesture, "at": at, "modifiers": [], "receiver": {}})
}

pub fn click(at: Json) -> Json {
    pointer(json!({"kind": "click", "button": "left", "count": 1}), at)
}

pub fn point(x: i32, y: i32) -> Json {
    json!({"kind": "point", "x": x, "y": y})
}

/// The middle of what the request's `locate` with this number found.
pub fn middle(located: u32) -> Json {
    json!({"kind": "element", "located": located, "x": 0.5, "y": 0.5, "lenient": false})
}
