//! A full read of each recorded tree, against a walk of its file that shares no code with the product.

use super::*;
use crate::harness::*;
use macos_agent::backends::contract::Node;
use std::collections::BTreeMap;

const TEXTS: [&str; 5] = [
    "AXRole",
    "AXSubrole",
    "AXTitle",
    "AXDescription",
    "AXIdentifier",
];

type Walk<T> = BTreeMap<Vec<u32>, T>;

fn children(node: &Json) -> &[Json] {
    node["children"].as_array().map_or(&[], Vec::as_slice)
}

fn walk<'a>(node: &'a Json, path: Vec<u32>, found: &mut Walk<&'a Json>) {
    for (index, child) in (0..).zip(children(node)) {
        walk(child, [&path[..], &[index]].concat(), found);
    }
    found.insert(path, node);
}

/// The recorded nodes by the path at which a read must find them.
fn expected(root: &Json) -> Walk<&Json> {
    let mut found = Walk::new();
    match root["attributes"]["AXRole"].as_str() {
        Some("AXApplication") => {
            let mut roots: Vec<_> = children(root).iter().collect();
            roots.sort_by_key(|root| root["attributes"]["AXRole"] != "AXWindow");
            for (index, root) in (0..).zip(roots) {
                walk(root, vec![index], &mut found);
            }
        }
        Some("AXWindow") => walk(root, vec![0], &mut found),
        _ => walk(root, vec![0, 0], &mut found),
    }
    found
}

fn shown(value: &Json) -> Json {
    match value {
        Json::String(text) if text.is_empty() => Json::Null,
        Json::String(text) => text.chars().take(1000).collect::<String>().into(),
        Json::Number(number) => number.as_f64().into(),
        other => other.clone(),
    }
}

/// Pairs of what the file holds and what was read. What the file leaves open is not compared.
fn comparisons(recorded: &Json, node: &Node) -> Vec<(Json, Json)> {
    let attributes = &recorded["attributes"];
    let texts = json!([
        node.role,
        node.subrole,
        node.title,
        node.description,
        node.identifier
    ]);
    let mut pairs = vec![
        (
            TEXTS.iter().map(|name| shown(&attributes[name])).collect(),
            texts,
        ),
        (children(recorded).len().into(), node.children.into()),
        (shown(&attributes["AXValue"]), shown(&json!(node.value))),
    ];
    if let Some(frame) = attributes.get("AXFrame") {
        let read = node
            .frame
            .map(|frame| [frame.x, frame.y, frame.width, frame.height]);
        pairs.push((
            json!(["x", "y", "w", "h"].map(|key| frame[key].as_f64())),
            json!(read),
        ));
    }
    if let Some(enabled) = attributes.get("AXEnabled") {
        pairs.push((enabled.clone(), json!(node.enabled)));
    }
    if let Some(actions) = recorded.get("actions") {
        pairs.push((actions.clone(), json!(node.actions)));
    }
    pairs
}

on_routes! {
    #[ignore = "needs the recordings"]
    fn a_full_read_equals_the_file(route) {
        for file in recordings() {
            let recording = read_json(&file);
            let expected = expected(&recording["root"]);
            let whole = request(json!([read(json!({"roots": "all"}))]), 10 * PATIENCE_MS);
            let mut result = Mac::new(route, file.clone()).serve(&whole).remove(0);
            assert!(
                result["tree"].is_object() && result["tree"]["stopped"].is_null(),
                "{file:?}: {result}"
            );
            let mut nodes = by_path(&serde_json::from_value(result["tree"].take()).unwrap());
            if !expected.contains_key(&vec![0]) {
                assert_eq!(nodes.remove(&vec![0]).unwrap().role, "AXWindow");
            }
            assert_eq!(nodes.len(), expected.len(), "{file:?}");
            for (path, recorded) in expected {
                for (recorded, read) in comparisons(recorded, &nodes[&path]) {
                    assert_eq!(read, recorded, "{file:?} at {path:?}");
                }
            }
        }
    }
}
