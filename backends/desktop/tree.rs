//! The elements, and the changes to their tree.

use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::faults::Fault;
use super::file::Quirks;
use super::keymap::Chord;
use super::layout::{Axis, Place};
use super::script::{Effects, Trigger};
use super::text::Editor;
use super::value_json::Attributes;
use super::{Desktop, ElementId, Pid, Point, Rect, ScriptError, Value, WindowId, is_default};

const MAX_NODES: usize = 1_000_000;

pub fn check_node_count(count: usize) -> Result<(), ScriptError> {
    if count > MAX_NODES {
        let cause = format!("a desktop holds at most {MAX_NODES} elements");
        return Err(ScriptError(cause));
    }
    Ok(())
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Presence {
    #[default]
    Present,
    /// It or an ancestor is hidden, and may come back.
    Dormant,
    Gone,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Node {
    pub role: String,
    pub pid: Pid,
    pub parent: Option<ElementId>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<ElementId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame: Option<Rect>,
    #[serde(skip_serializing_if = "is_default")]
    pub attributes: Attributes,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actions: Option<Vec<String>>,
    #[serde(skip_serializing_if = "is_default")]
    pub presence: Presence,
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub place: Place,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layout: Option<Axis>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extra: Option<Box<Extra>>,
}

/// What few elements have.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Extra {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window_id: Option<WindowId>,
    /// In a window or sheet, the element that has its keyboard focus.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub focus: Option<ElementId>,
    /// How far a scroll area has moved its content.
    #[serde(skip_serializing_if = "is_default")]
    pub scrolled: Point,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shortcut: Option<Chord>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub on: BTreeMap<Trigger, Effects>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<Fault>,
    #[serde(skip_serializing_if = "is_default")]
    pub quirks: Quirks,
    #[serde(skip_serializing_if = "is_default")]
    pub editor: Editor,
    /// For an element of a guest, the attributes that may be written.
    #[serde(skip)]
    pub guest_settable: Option<Vec<&'static str>>,
}

impl Node {
    pub fn extra(&self) -> &Extra {
        static NONE: LazyLock<Extra> = LazyLock::new(Extra::default);
        self.extra.as_deref().unwrap_or(&NONE)
    }

    pub fn extra_mut(&mut self) -> &mut Extra {
        self.extra.get_or_insert_default()
    }

    pub fn quirks(&self) -> &Quirks {
        &self.extra().quirks
    }

    pub fn is(&self, role: &str) -> bool {
        self.role == role
    }

    /// An attribute that holds text which is not empty.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.attributes
            .get(name)?
            .as_text()
            .filter(|text| !text.is_empty())
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.attributes.get(name).is_some_and(Value::is_on)
    }

    pub fn is_enabled(&self) -> bool {
        self.attributes.get("AXEnabled") != Some(&Value::Bool(false))
    }

    pub fn label(&self) -> Option<&str> {
        self.text("AXTitle").or_else(|| self.text("AXDescription"))
    }

    /// Its label, or else the text that it shows.
    pub fn words(&self) -> Option<&str> {
        self.label()
            .or_else(|| self.text("AXValue").filter(|_| !self.is_switch()))
    }

    /// Its frame, if that has an area.
    pub fn area(&self) -> Option<Rect> {
        self.frame.filter(|frame| !frame.is_empty())
    }
}

impl Desktop {
    pub(super) fn node(&self, id: ElementId) -> &Node {
        static UNKNOWN: LazyLock<Node> = LazyLock::new(|| Node {
            presence: Presence::Gone,
            ..Node::default()
        });
        self.nodes.get(id.0 as usize).unwrap_or(&UNKNOWN)
    }

    /// An unknown id leads to the system-wide element, which always exists.
    pub(super) fn node_mut(&mut self, id: ElementId) -> &mut Node {
        self.dirty = true;
        if self.nodes.is_empty() {
            self.nodes.push(Node {
                role: "AXSystemWide".to_owned(),
                ..Node::default()
            });
        }
        let index = Some(id.0 as usize).filter(|index| *index < self.nodes.len());
        &mut self.nodes[index.unwrap_or(0)]
    }

    pub fn exists(&self, id: ElementId) -> bool {
        self.node(id).presence == Presence::Present
    }

    /// Adds a node as its parent's last child.
    pub(super) fn add_node(&mut self, mut node: Node) -> Result<ElementId, ScriptError> {
        check_node_count(self.nodes.len())?;
        self.node_mut(ElementId::SYSTEM_WIDE);
        let id = ElementId(self.nodes.len() as u32);
        node.presence = self.presence_due(&node);
        if let Some(parent) = node.parent {
            self.node_mut(parent).children.push(id);
        }
        self.nodes.push(node);
        Ok(id)
    }

    fn presence_due(&self, node: &Node) -> Presence {
        if node.hidden || node.parent.is_some_and(|parent| !self.exists(parent)) {
            Presence::Dormant
        } else {
            Presence::Present
        }
    }

    /// The children that are not hidden.
    pub(super) fn children(
        &self,
        id: ElementId,
    ) -> impl DoubleEndedIterator<Item = ElementId> + '_ {
        self.node(id)
            .children
            .iter()
            .copied()
            .filter(|child| !self.node(*child).hidden)
    }

    /// The element itself, then its parent, and so on.
    pub(super) fn lineage(&self, id: ElementId) -> impl Iterator<Item = ElementId> + '_ {
        std::iter::successors(Some(id), |id| self.node(*id).parent)
    }

    pub(super) fn nearest(
        &self,
        id: ElementId,
        wanted: impl Fn(&Node) -> bool,
    ) -> Option<ElementId> {
        self.lineage(id).find(|id| wanted(self.node(*id)))
    }

    /// The root and its descendants in tree order, less each subtree whose top `enters` refuses.
    pub(super) fn walk<'a>(
        &'a self,
        root: ElementId,
        enters: impl Fn(&Node) -> bool + 'a,
    ) -> impl Iterator<Item = ElementId> + 'a {
        let mut stack = vec![root];
        std::iter::from_fn(move || {
            let id = stack.pop()?;
            stack.extend(
                self.node(id)
                    .children
                    .iter()
                    .rev()
                    .filter(|child| enters(self.node(**child))),
            );
            Some(id)
        })
    }

    pub(super) fn subtree(&self, root: ElementId) -> impl Iterator<Item = ElementId> + '_ {
        self.walk(root, |node| !node.hidden)
    }

    /// Hidden elements too.
    pub(super) fn whole_subtree(&self, root: ElementId) -> Vec<ElementId> {
        self.walk(root, |_| true).collect()
    }

    /// The first words in or under an element.
    pub(super) fn first_words(&self, id: ElementId) -> Option<&str> {
        self.subtree(id).find_map(|id| self.node(id).words())
    }

    pub(super) fn row_words(&self, id: ElementId) -> Option<&str> {
        self.first_words(self.nearest(id, |node| node.is("AXRow"))?)
    }

    pub(super) fn shift(&mut self, root: ElementId, dx: f64, dy: f64) {
        for id in self.whole_subtree(root) {
            let node = self.node_mut(id);
            // A closed menu stays where it is parked.
            if node
                .frame
                .is_some_and(|frame| frame.w != 0.0 || frame.h != 0.0)
            {
                node.frame = node.frame.map(|frame| frame.shifted(dx, dy).bounded());
            }
        }
    }

    /// Moves a child to another position among its siblings.
    pub(super) fn reposition(&mut self, id: ElementId, index: usize) {
        if let Some(parent) = self.node(id).parent {
            let siblings = &mut self.node_mut(parent).children;
            siblings.retain(|sibling| *sibling != id);
            siblings.insert(index.min(siblings.len()), id);
        }
    }

    pub(super) fn set_node_hidden(&mut self, root: ElementId, hidden: bool) {
        if self.node(root).hidden == hidden || self.node(root).presence == Presence::Gone {
            return;
        }
        if hidden {
            self.announce_departure(root);
        }
        self.node_mut(root).hidden = hidden;
        for id in self.whole_subtree(root) {
            self.node_mut(id).presence = self.presence_due(self.node(id));
        }
        self.forget_absent();
        if !hidden {
            self.announce_arrival(root);
        }
    }

    pub(super) fn destroy(&mut self, root: ElementId) {
        self.destroy_siblings(&[root]);
    }

    /// Passes their parent's children once, however many go.
    pub(super) fn destroy_siblings(&mut self, siblings: &[ElementId]) {
        for &root in siblings {
            self.announce_departure(root);
            for id in self.whole_subtree(root) {
                self.node_mut(id).presence = Presence::Gone;
            }
        }
        if let Some(parent) = siblings.first().and_then(|id| self.node(*id).parent) {
            let gone: HashSet<_> = siblings.iter().collect();
            let children = &mut self.node_mut(parent).children;
            children.retain(|child| !gone.contains(child));
        }
        self.forget_absent();
    }

    fn forget_absent(&mut self) {
        self.open_menus = self
            .open_menus
            .iter()
            .copied()
            .filter(|id| self.exists(*id))
            .collect();
        self.screen.stack = self
            .screen
            .stack
            .iter()
            .copied()
            .filter(|id| self.exists(*id))
            .collect();
    }

    /// An identical subtree with new identities, as the last child of the same parent.
    pub(super) fn duplicate(
        &mut self,
        root: ElementId,
        hidden: bool,
    ) -> Result<ElementId, ScriptError> {
        let mut copies = BTreeMap::new();
        for id in self.whole_subtree(root) {
            let mut node = self.node(id).clone();
            node.children.clear();
            node.parent = node
                .parent
                .map(|parent| copies.get(&parent).copied().unwrap_or(parent));
            node.hidden |= hidden && id == root;
            if let Some(extra) = &mut node.extra {
                (extra.focus, extra.window_id) = (None, None);
            }
            copies.insert(id, self.add_node(node)?);
        }
        Ok(copies.get(&root).copied().unwrap_or(root))
    }

    fn announce_departure(&mut self, root: ElementId) {
        if self.is_observed() && self.exists(root) {
            for id in self.subtree(root).collect::<Vec<_>>() {
                self.notify(id, "AXUIElementDestroyed");
            }
            self.announce_to_parent(root);
        }
    }

    fn announce_to_parent(&mut self, child: ElementId) {
        if let Some(parent) = self.node(child).parent {
            let is_row = self.node(child).is("AXRow");
            self.notify(
                parent,
                if is_row {
                    "AXRowCountChanged"
                } else {
                    "AXLayoutChanged"
                },
            );
        }
    }

    /// Puts a new or newly shown subtree on the screen.
    pub(super) fn announce_arrival(&mut self, root: ElementId) {
        if !self.exists(root) {
            return;
        }
        self.notify(root, "AXCreated");
        self.announce_to_parent(root);
        let arrived: Vec<_> = self.subtree(root).collect();
        self.register_windows(&arrived);
        for id in arrived {
            let node = self.node(id);
            if node.is_on("AXFocused") && !node.is_window_like() {
                *self.node_mut(id).attributes.slot("AXFocused") = false.into();
                self.focus(id);
            } else if node.is("AXMenu") && node.area().is_some() && !self.open_menus.contains(&id) {
                self.open_menus.push(id);
            }
        }
    }
}
