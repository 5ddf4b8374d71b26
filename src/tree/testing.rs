//! Synthetic trees for unit tests.

use super::Tree;
use super::reading::Reading;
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
            // A larger count stands for children that were not read.
            children: source["children"].as_u64().unwrap_or(children.len() as u64) as u32,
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

pub fn reading(root: &Value) -> Reading {
    Reading {
        app: Default::default(),
        apps: Default::default(),
        tree: window(root),
        roots: vec![0],
        no_window: None,
        elsewhere: None,
    }
}
