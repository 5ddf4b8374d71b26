//! Where each DOM node lies, and which boxes clip it.

use std::collections::HashMap;

use serde::Deserialize;

use super::page::DomId;
use crate::desktop::{Point, Rect};

pub const STYLES: [&str; 3] = ["position", "overflow-x", "overflow-y"];

/// The reply of `DOMSnapshot.captureSnapshot`. A text is an index into `strings`.
#[derive(Debug, Default, PartialEq, Deserialize)]
pub struct Snapshot {
    documents: Vec<Document>,
    strings: Vec<String>,
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Document {
    frame_id: i64,
    scroll_offset_x: f64,
    scroll_offset_y: f64,
    nodes: Nodes,
    layout: Boxes,
}

/// Parents come before their children. The states are read only to notice that the page has changed.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Nodes {
    parent_index: Vec<i64>,
    node_name: Vec<i64>,
    backend_node_id: Vec<DomId>,
    attributes: Vec<Vec<i64>>,
    is_clickable: Sparse,
    content_document_index: Sparse,
    input_value: Sparse,
    input_checked: Sparse,
    option_selected: Sparse,
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
struct Sparse {
    index: Vec<usize>,
    value: Vec<i64>,
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Boxes {
    node_index: Vec<usize>,
    styles: Vec<Vec<i64>>,
    bounds: Vec<Rect>,
}

#[derive(Debug, Default)]
pub struct DomNode {
    pub parent: Option<DomId>,
    pub tag: String,
    pub attributes: HashMap<String, String>,
    /// Its whole box on the screen.
    pub bounds: Option<Rect>,
    /// Chromium says that it reacts to a click.
    pub is_clickable: bool,
    /// For a frame, the index of the document in it.
    pub content: Option<usize>,
    /// The nearest node around it that clips it.
    clipper: Option<DomId>,
    /// The same for its children in the flow, and for those that are positioned absolutely.
    clipper_of_flow: Option<DomId>,
    clipper_of_absolute: Option<DomId>,
}

#[derive(Debug, Default)]
pub struct Layout(pub HashMap<DomId, DomNode>);

impl Snapshot {
    fn text(&self, index: i64) -> &str {
        let found = usize::try_from(index)
            .ok()
            .and_then(|index| self.strings.get(index));
        found.map_or("", String::as_str)
    }

    pub fn frame_of(&self, document: usize) -> Option<&str> {
        Some(self.text(self.documents.get(document)?.frame_id))
    }
}

/// Cuts a frame to a box. What lies wholly outside is pinned to the nearest edge, one point thick.
fn clip(frame: Rect, by: Rect) -> Rect {
    if frame.overlaps(by) {
        return frame.intersection(by);
    }
    let pin = |start: f64, length: f64, from: f64, to: f64| match start {
        _ if start >= to => (to - 1.0, 1.0),
        _ if start + length <= from => (from, 1.0),
        _ => (start, length),
    };
    let (x, w) = pin(frame.x, frame.w, by.x, by.right());
    let (y, h) = pin(frame.y, frame.h, by.y, by.bottom());
    Rect { x, y, w, h }
}

impl Layout {
    /// Adds a document that is shown in `view`, inside the frame element `owner`.
    pub fn add(&mut self, snapshot: &Snapshot, document: usize, view: Rect, owner: Option<DomId>) {
        let Some(document) = snapshot.documents.get(document) else {
            return;
        };
        let (nodes, boxes) = (&document.nodes, &document.layout);
        let laid_out = boxes
            .node_index
            .iter()
            .zip(boxes.bounds.iter().zip(&boxes.styles));
        let laid_out: HashMap<_, _> = laid_out.rev().collect();
        let origin = Point {
            x: view.x - document.scroll_offset_x,
            y: view.y - document.scroll_offset_y,
        };
        let root = nodes.backend_node_id.first().copied();
        let described = nodes
            .parent_index
            .iter()
            .zip(&nodes.node_name)
            .zip(&nodes.attributes);
        for (index, (&id, ((&parent, &tag), attributes))) in
            nodes.backend_node_id.iter().zip(described).enumerate()
        {
            let parent = usize::try_from(parent)
                .ok()
                .and_then(|parent| nodes.backend_node_id.get(parent));
            let (parent, tag) = (parent.copied().or(owner), snapshot.text(tag));
            let (bounds, styles) = laid_out.get(&index).copied().unzip();
            // A text is given the styles of the element around it.
            let styles = styles.filter(|_| !tag.starts_with('#'));
            let style = |place: usize| {
                styles
                    .and_then(|all| all.get(place))
                    .map(|text| snapshot.text(*text))
            };
            let around = parent.and_then(|parent| self.0.get(&parent));
            let around_absolute = around.and_then(|around| around.clipper_of_absolute);
            let clipper = match style(0) {
                Some("fixed") => root,
                Some("absolute") => around_absolute,
                _ => around.and_then(|around| around.clipper_of_flow),
            };
            // The overflow of these two belongs to the view.
            let overflows = [style(1), style(2)]
                .iter()
                .flatten()
                .all(|overflow| *overflow == "visible");
            let clips = index == 0 || !(overflows || tag == "HTML" || tag == "BODY");
            let clipper_of_flow = if clips { Some(id) } else { clipper };
            let is_positioned = index == 0 || style(0).is_some_and(|position| position != "static");
            let pairs = attributes.as_chunks().0.iter();
            let frames = &nodes.content_document_index;
            let content = frames
                .index
                .binary_search(&index)
                .ok()
                .and_then(|at| frames.value.get(at));
            let node = DomNode {
                parent,
                tag: tag.to_owned(),
                attributes: pairs
                    .map(|[name, value]| {
                        (snapshot.text(*name).into(), snapshot.text(*value).into())
                    })
                    .collect(),
                bounds: if index == 0 {
                    Some(view)
                } else {
                    bounds.map(|bounds| bounds.shifted(origin.x, origin.y))
                },
                is_clickable: nodes.is_clickable.index.binary_search(&index).is_ok(),
                content: content.map(|document| *document as usize),
                clipper,
                clipper_of_flow,
                clipper_of_absolute: if is_positioned {
                    clipper_of_flow
                } else {
                    around_absolute
                },
            };
            self.0.insert(id, node);
        }
    }

    /// Cuts a frame to every box that clips this node.
    pub fn clipped(&self, node: DomId, frame: Rect) -> Rect {
        let clipper_of = |node: &DomNode| self.0.get(&node.clipper?);
        let clippers = std::iter::successors(self.0.get(&node).and_then(clipper_of), |node| {
            clipper_of(node)
        });
        clippers.filter_map(|node| node.bounds).fold(frame, clip)
    }
}

#[cfg(test)]
mod tests {
    use super::{Rect, clip};

    #[test]
    fn a_frame_is_cut_or_pinned() {
        let view = Rect::new(10.0, 10.0, 100.0, 100.0);
        let clipped = |x, y| clip(Rect::new(x, y, 20.0, 20.0), view);
        assert_eq!(clipped(100.0, 50.0), Rect::new(100.0, 50.0, 10.0, 20.0));
        assert_eq!(clipped(50.0, 500.0), Rect::new(50.0, 109.0, 20.0, 1.0));
        assert_eq!(clipped(-50.0, -50.0), Rect::new(10.0, 10.0, 1.0, 1.0));
    }
}
