//! Synthetic trees for unit tests.

use super::Tree;
use super::role::EVERYTHING;
use crate::backends::contract::{self, Node};
use serde_json::Value;

/// From a window written as a contract node, with its children nested under `"in"`.
pub fn window(root: &Value) -> Tree {
    fn add(source: &Value, parent: Option<u32>, index: u32, nodes: &mut Vec<Node>) {
        let children = source["in"].as_array().cloned().unwrap_or_default();
        let at = nodes.len() as u32;
        nodes.push(Node {
            parent,
            index,
            children: children.len() as u32,
            ..serde_json::from_value(source.clone()).unwrap()
        });
        for (index, child) in (0..).zip(&children) {
            add(child, Some(at), index, nodes);
        }
    }
    let mut read = contract::Tree {
        window_count: 1,
        front: Some(0),
        ..Default::default()
    };
    add(root, None, 0, &mut read.nodes);
    Tree::new(read, EVERYTHING.into()).unwrap()
}
