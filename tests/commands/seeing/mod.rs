//! Snapshots, refs, diffs and waits.

mod recordings;
mod refs;
mod snapshot;
mod waits;

use crate::harness::*;

/// The ref of the first node with this label in a fresh snapshot.
pub fn ref_of(mac: &Mac, label: &str) -> String {
    let nodes = mac.result("snapshot")["nodes"].take();
    let mut named = nodes
        .as_array()
        .unwrap()
        .iter()
        .filter(|node| node["label"] == label);
    named.next().expect(label)["ref"].as_str().unwrap().into()
}

/// A scroll area, 100 points high, around a table of these rows.
pub fn scrolling(rows: Json) -> Json {
    json!({"role": "AXScrollArea", "size": [0, 100], "children": [
        {"role": "AXTable", "name": "table", "children": rows},
    ]})
}
