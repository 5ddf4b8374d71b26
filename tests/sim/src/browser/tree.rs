//! Builds the tree that Chromium shows on macOS from the one that it keeps for itself.

use std::collections::HashMap;

use super::attributes::{self, Attributes};
use super::devtools::Error;
use super::layout::{DomNode, Layout, Snapshot};
use super::node::{AxNode, NameFrom};
use super::page::{DomId, Page, Selection, Target};
use super::roles::{among, is_leaf, is_select, mac_role};
use super::tables;
use crate::desktop::{ElementId, Point, Rect, Value};

#[derive(Debug, Clone, Default)]
pub struct Element {
    /// What makes it the same element in the next reading.
    pub key: String,
    /// An index into the tree. In `attributes` too, an element is its index.
    pub parent: Option<usize>,
    pub role: &'static str,
    pub frame: Rect,
    pub attributes: Attributes,
    pub actions: Vec<String>,
    pub settable: Vec<&'static str>,
    pub target: Option<Target>,
    pub is_select: bool,
    pub is_column_header: bool,
}

/// A parent comes before its children.
#[derive(Debug, Default)]
pub struct Tree {
    pub elements: Vec<Element>,
    pub focus: Option<usize>,
    by_dom_id: HashMap<DomId, usize>,
    layout: Layout,
}

/// One frame's nodes.
struct Frame {
    id: String,
    nodes: HashMap<String, AxNode>,
}

pub fn link(index: usize) -> Value {
    Value::Element(ElementId(index as u32))
}

impl Element {
    pub fn get(&self, name: &str) -> Option<&Value> {
        let found = self.attributes.iter().find(|(own, _)| *own == name);
        found.map(|(_, value)| value)
    }

    pub fn set(&mut self, name: &'static str, value: Value) {
        self.attributes.retain(|(own, _)| *own != name);
        self.attributes.push((name, value));
    }
}

impl Frame {
    /// An ignored node gives way to its children.
    fn children(&self, node: &AxNode) -> Vec<&AxNode> {
        let (mut found, mut pending): (_, Vec<_>) =
            (Vec::new(), node.child_ids.iter().rev().collect());
        while let Some(id) = pending.pop() {
            match self.nodes.get(id) {
                Some(child) if child.ignored => pending.extend(child.child_ids.iter().rev()),
                Some(child) if child.role() != "InlineTextBox" => found.push(child),
                _ => {}
            }
        }
        found
    }

    /// A closed `<select>` shows only its chosen option.
    fn chosen_option(&self, select: &AxNode) -> Vec<&AxNode> {
        let mut pending = self.children(select);
        while let Some(node) = pending.pop() {
            if node.role() == "option" && node.is("selected") {
                return vec![node];
            }
            pending.extend(self.children(node));
        }
        Vec::new()
    }

    /// The one label of a control, if that has a name of its own. A `<label>` seldom has.
    fn title_element(&self, node: &AxNode) -> Option<DomId> {
        const CONTROLS: &str =
            "button combobox listbox searchbox slider spinbutton textbox Date DateTime InputTime";
        let [label] = node.related("labelledby")[..] else {
            return None;
        };
        let is_named = self
            .nodes
            .get(&label.to_string())
            .is_some_and(|label| !label.ignored && !label.name().is_empty());
        (is_named && among(node.role(), CONTROLS) && node.name_from() == NameFrom::OtherText)
            .then_some(label)
    }
}

impl Tree {
    pub fn read(
        page: &Page,
        snapshot: &Snapshot,
        view: Rect,
        selection: Option<&Selection>,
    ) -> Result<Self, Error> {
        let mut tree = Self::default();
        let mut documents = vec![(0, view, None)];
        while let Some((document, shown_in, owner)) = documents.pop() {
            let id = snapshot.frame_of(document).unwrap_or_default().to_owned();
            let (nodes, root) = page.nodes(&id)?;
            let first = tree.elements.len();
            let owner_node =
                owner.and_then(|owner: usize| Some(tree.elements[owner].target.as_ref()?.node));
            tree.layout.add(snapshot, document, shown_in, owner_node);
            tree.add_frame(page, view, &Frame { id, nodes }, &root, owner);
            for (index, element) in tree.elements.iter().enumerate().skip(first) {
                let node = element
                    .target
                    .as_ref()
                    .map(|target| target.node)
                    .unwrap_or_default();
                let inner = tree
                    .layout
                    .0
                    .get(&node)
                    .and_then(|dom| Some((dom.content?, page.box_of(node, "content")?)));
                documents.extend(
                    inner.map(|(document, at)| (document, at.shifted(view.x, view.y), Some(index))),
                );
            }
        }
        tree.fill_empty_frames();
        tables::complete(&mut tree.elements);
        if let Some((focus, selection)) = tree.focus.zip(selection) {
            let (location, length) = (selection.start, selection.length);
            tree.elements[focus].set("AXSelectedTextRange", Value::Range { location, length });
            tree.elements[focus].set("AXSelectedText", selection.text.as_str().into());
        }
        Ok(tree)
    }

    fn add_frame(
        &mut self,
        page: &Page,
        view: Rect,
        frame: &Frame,
        root: &str,
        owner: Option<usize>,
    ) {
        let (no_dom, mut titled) = (DomNode::default(), Vec::new());
        let mut pending = Vec::from_iter(frame.nodes.get(root).map(|root| (root, owner, 0)));
        while let Some((node, parent, known_around)) = pending.pop() {
            let index = self.elements.len();
            let known = node
                .dom_id
                .and_then(|id| Some((id, self.layout.0.get(&id)?)));
            let (known_id, dom) = known.unwrap_or((known_around, &no_dom));
            let in_select = parent.is_some_and(|parent| self.elements[parent].is_select);
            let (role, subrole) = mac_role(node, dom);
            // The snapshot leaves out the parts of built-in controls, such as the month of a date field.
            let inner_box = || {
                page.box_of(node.dom_id?, "border")
                    .map(|at| at.shifted(view.x, view.y))
            };
            let bounds = if known.is_some() {
                dom.bounds
            } else {
                inner_box()
            };
            let is_cut = !among(node.role(), "row cell gridcell columnheader rowheader");
            let bounds = bounds.filter(|bounds| bounds.w > 0.0 || bounds.h > 0.0);
            let bounds = bounds.map(|bounds| {
                if is_cut {
                    self.layout.clipped(known_id, bounds)
                } else {
                    bounds
                }
            });
            let title_element = frame.title_element(node);
            let mut element = Element {
                key: format!("{} {} {role}", frame.id, node.node_id),
                parent,
                role: if in_select { "AXMenuItem" } else { role },
                frame: bounds.map(enclosing).unwrap_or_default(),
                attributes: attributes::attributes(
                    node,
                    dom,
                    role,
                    title_element.map(|_| Value::Null),
                ),
                actions: attributes::actions(node, dom),
                settable: attributes::settable(node),
                target: node.dom_id.map(|node| Target {
                    frame: frame.id.clone(),
                    node,
                }),
                is_select: is_select(node, dom),
                is_column_header: node.role() == "columnheader",
            };
            element.set("AXSubrole", subrole.map_or(Value::Null, Value::from));
            let children = match frame.children(node) {
                _ if element.is_select => frame.chosen_option(node),
                children if is_leaf(node, dom, &children) => Vec::new(),
                children => children,
            };
            pending.extend(
                children
                    .into_iter()
                    .rev()
                    .map(|child| (child, Some(index), known_id)),
            );
            // A document counts as focused beside the element in it that is.
            if node.is("focused")
                && (role != "AXWebArea" || self.focus.is_none_or(|focus| Some(focus) <= owner))
            {
                self.focus = Some(index);
            }
            titled.extend(title_element.map(|label| (index, label)));
            self.by_dom_id.extend(node.dom_id.map(|id| (id, index)));
            self.elements.push(element);
        }
        for (index, label) in titled {
            let label = self
                .by_dom_id
                .get(&label)
                .map_or(Value::Null, |label| link(*label));
            self.elements[index].set("AXTitleUIElement", label);
        }
    }

    /// An element without a size takes that of its children, or else its parent's frame.
    fn fill_empty_frames(&mut self) {
        let is_missing = |element: &Element| element.frame == Rect::default();
        let missing: Vec<_> = self.elements.iter().map(is_missing).collect();
        for index in (0..self.elements.len()).rev() {
            let Element { parent, frame, .. } = self.elements[index];
            if let Some(parent) = parent.filter(|parent| missing[*parent] && !frame.is_empty()) {
                let parent = &mut self.elements[parent];
                parent.frame = if is_missing(parent) {
                    frame
                } else {
                    parent.frame.union(frame)
                };
            }
        }
        for index in 0..self.elements.len() {
            if let Some(parent) = self.elements[index]
                .parent
                .filter(|_| is_missing(&self.elements[index]))
            {
                self.elements[index].frame = self.elements[parent].frame;
            }
        }
    }

    /// The innermost element at a point of the screen, given the DOM node that a click there would reach.
    pub fn hit(&self, node: DomId, at: Point) -> Option<usize> {
        let mut around = std::iter::successors(Some(node), |node| self.layout.0.get(node)?.parent);
        let element = around.find_map(|node| self.by_dom_id.get(&node)).copied()?;
        // DevTools names the element around a text, and a built-in control in place of its parts.
        let is_part = |child: &Element| {
            let dom = child
                .target
                .as_ref()
                .map(|target| self.layout.0.get(&target.node));
            dom.is_some_and(|dom| {
                dom.is_none_or(|dom| dom.parent == Some(node) && dom.tag == "#text")
            })
        };
        let part_of = |outer: &usize| {
            let is_hit = |child: &Element| child.parent == Some(*outer) && child.frame.contains(at);
            self.elements
                .iter()
                .position(|child| is_hit(child) && is_part(child))
        };
        std::iter::successors(Some(element), part_of).last()
    }
}

/// Frames are whole points.
fn enclosing(rect: Rect) -> Rect {
    let (x, y) = (rect.x.floor(), rect.y.floor());
    Rect::new(x, y, rect.right().ceil() - x, rect.bottom().ceil() - y)
}
