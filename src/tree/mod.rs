//! A tree that a backend read, in depth-first order, and what can be said about its elements.

mod caption;
pub mod coverage;
pub mod element;
pub mod file_panel;
pub mod identity;
pub mod label;
pub mod layout;
pub mod matching;
pub mod menus;
pub mod reading;
pub mod reference;
pub mod role;
pub mod sameness;
pub mod scroll_area;
pub mod selector;
pub mod shell;
pub mod surface;
pub mod surroundings;
pub mod visibility;
pub mod within;

use crate::backends::contract::{self, Field, Node, Step, Stop};
use crate::error::{Error, Result};
use std::ops::{Deref, Range};
use std::sync::OnceLock;

/// How many levels are read unless more are asked for.
pub const MAX_DEPTH: u32 = 256;

pub struct Tree {
    /// The nodes in the order of the reply.
    pub read: contract::Tree,
    /// What was read of each described node. Only these can be checked later.
    pub fields: Vec<Field>,
    pub has_recognised_text: bool,
    /// An element whose guard comes from an earlier read, which saw more of its surroundings.
    pub proven: Option<(usize, element::GuardedElement)>,
    places: Vec<Place>,
    /// Worked out when the first is asked for.
    captions: OnceLock<caption::Captions>,
}

/// Where a node stands. Positions count in depth-first order, so a subtree is a range.
#[derive(Clone, Copy)]
struct Place {
    node: usize,
    parent: Option<usize>,
    end: usize,
    depth: u32,
    read_children: u32,
}

impl Tree {
    pub fn new(read: contract::Tree, fields: Vec<Field>) -> Result<Self> {
        let nodes = &read.nodes;
        let parent_of = |node: usize| nodes[node].parent.map(|parent| parent as usize);
        if let Some(orphan) = (0..nodes.len()).find(|&node| parent_of(node) >= Some(node)) {
            return Err(Error::failed(format!(
                "the backend sent a malformed reply: `tree.nodes[{orphan}].parent` is not an \
                 earlier node"
            )));
        }
        let mut by_parent: Vec<usize> = (0..nodes.len()).collect();
        by_parent.sort_by_key(|&node| (nodes[node].parent, nodes[node].index));
        let children_of = |parent: Option<usize>| {
            let start = by_parent.partition_point(|&node| parent_of(node) < parent);
            let rest = by_parent[start..].iter();
            &by_parent[start..start + rest.take_while(|&&n| parent_of(n) == parent).count()]
        };
        let mut places: Vec<Place> = Vec::with_capacity(nodes.len());
        let roots = children_of(None).iter().rev();
        let mut pending: Vec<_> = roots.map(|&node| (node, None, 0)).collect();
        while let Some((node, parent, depth)) = pending.pop() {
            let (at, children) = (places.len(), children_of(Some(node)));
            pending.extend(children.iter().rev().map(|&n| (n, Some(at), depth + 1)));
            places.push(Place {
                node,
                parent,
                end: at + 1,
                depth,
                read_children: children.len() as u32,
            });
        }
        for at in (0..places.len()).rev() {
            if let Place {
                parent: Some(parent),
                end,
                ..
            } = places[at]
            {
                places[parent].end = places[parent].end.max(end);
            }
        }
        Ok(Self {
            read,
            fields,
            places,
            captions: OnceLock::new(),
            proven: None,
            has_recognised_text: false,
        })
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// `at` must be the position of one of this tree's elements.
    pub fn at(&self, at: usize) -> NodeRef<'_> {
        NodeRef { tree: self, at }
    }

    pub fn all(&self) -> impl DoubleEndedIterator<Item = NodeRef<'_>> + Clone {
        (0..self.len()).map(|at| self.at(at))
    }

    pub fn roots(&self) -> impl Iterator<Item = NodeRef<'_>> + Clone {
        self.siblings(0..self.len())
    }

    pub fn windows(&self) -> impl Iterator<Item = NodeRef<'_>> + Clone {
        self.roots().filter(|root| root.is_window())
    }

    fn siblings(&self, range: Range<usize>) -> impl Iterator<Item = NodeRef<'_>> + Clone {
        let within = move |at: usize| (at < range.end).then(|| self.at(at));
        std::iter::successors(within(range.start), move |el| within(el.place().end))
    }

    /// The element with this [`NodeRef::path`], if it was read.
    pub fn at_path(&self, path: &[u32]) -> Option<NodeRef<'_>> {
        let (first, rest) = path.split_first()?;
        self.roots().find(|root| root.index == *first)?.below(rest)
    }

    pub fn has(&self, field: Field) -> bool {
        self.fields.contains(&field)
    }

    /// Whether the walk used up its time, as the next one is likely to.
    pub fn ran_out_of_time(&self) -> bool {
        self.read.stopped == Some(Stop::Time)
    }
}

/// One element of a tree.
#[derive(Clone, Copy)]
pub struct NodeRef<'t> {
    pub tree: &'t Tree,
    /// Its position in depth-first order.
    pub at: usize,
}

impl Deref for NodeRef<'_> {
    type Target = Node;

    fn deref(&self) -> &Node {
        self.node()
    }
}

impl PartialEq for NodeRef<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.at == other.at
    }
}

impl<'t> NodeRef<'t> {
    fn place(self) -> Place {
        self.tree.places[self.at]
    }

    pub fn node(self) -> &'t Node {
        &self.tree.read.nodes[self.place().node]
    }

    pub fn parent(self) -> Option<Self> {
        self.place().parent.map(|at| self.tree.at(at))
    }

    /// Roots have depth 0.
    pub fn depth(self) -> u32 {
        self.place().depth
    }

    /// Itself, then its ancestors.
    pub fn lineage(self) -> impl Iterator<Item = Self> + Clone {
        std::iter::successors(Some(self), |el| el.parent())
    }

    pub fn root(self) -> Self {
        self.lineage().last().unwrap_or(self)
    }

    pub fn is_window(self) -> bool {
        self.depth() == 0 && self.index < self.tree.read.window_count
    }

    /// Whether it is the window that its app has in front.
    pub fn is_front_window(self) -> bool {
        self.is_window() && Some(self.index) == self.tree.read.front
    }

    /// The children that were read.
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        self.tree.siblings(self.at + 1..self.place().end)
    }

    /// The positions of itself and all that was read below it.
    pub fn span(self) -> Range<usize> {
        self.at..self.place().end
    }

    pub fn subtree(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        self.span().map(move |at| self.tree.at(at))
    }

    pub fn descendants(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (self.at + 1..self.place().end).map(move |at| self.tree.at(at))
    }

    pub fn holds(self, other: Self) -> bool {
        self.span().contains(&other.at)
    }

    fn precedes(self, other: Self) -> bool {
        self.parent() == other.parent() && self.index.checked_add(1) == Some(other.index)
    }

    /// The sibling before it, if that was read.
    pub fn previous(self) -> Option<Self> {
        let before = self.tree.at(self.at.checked_sub(1)?);
        let sibling = before.lineage().find(|el| el.depth() <= self.depth())?;
        sibling.precedes(self).then_some(sibling)
    }

    /// The sibling after it, if that was read.
    pub fn next(self) -> Option<Self> {
        let after = self
            .tree
            .siblings(self.place().end..self.tree.len())
            .next()?;
        self.precedes(after).then_some(after)
    }

    /// How many of its children were not read.
    pub fn unread(self) -> u32 {
        let read = self.place().read_children;
        match self.loops {
            true => 0,
            false => self.children.saturating_sub(read),
        }
    }

    /// Its position among its siblings, and how many they are.
    pub fn step(self) -> Step {
        Step {
            index: self.index,
            of: self.parent().map(NodeRef::own_children),
        }
    }

    /// How many children the app gives it. Recognised text comes after them.
    fn own_children(self) -> u32 {
        let added = self
            .tree
            .has_recognised_text
            .then(|| self.children().filter(|el| el.is_recognised()).count());
        self.children.saturating_sub(added.unwrap_or(0) as u32)
    }

    pub fn position_in_reply(self) -> usize {
        self.place().node
    }

    /// The descendant that these positions lead to, if it was read.
    pub fn below(self, path: &[u32]) -> Option<Self> {
        let child = |el: Self, index: &u32| el.children().find(|child| child.index == *index);
        path.iter().try_fold(self, child)
    }

    /// Its position among its siblings, and those of its ancestors, from the root down.
    pub fn path(self) -> Vec<u32> {
        let mut path: Vec<u32> = self.lineage().map(|el| el.index).collect();
        path.reverse();
        path
    }
}

#[cfg(test)]
pub mod testing;

#[cfg(test)]
mod tests {
    use super::*;

    fn node(parent: Option<u32>, index: u32, children: u32) -> Node {
        Node {
            parent,
            index,
            children,
            ..Node::default()
        }
    }

    fn tree(nodes: Vec<Node>) -> Result<Tree> {
        let read = contract::Tree {
            nodes,
            ..Default::default()
        };
        Tree::new(read, Vec::new())
    }

    #[test]
    fn nodes_that_were_put_off_return_to_their_place() {
        let root = node(None, 0, 3);
        let nodes = vec![
            root,
            node(Some(0), 2, 0),
            node(Some(0), 0, 1),
            node(Some(2), 0, 0),
        ];
        let tree = tree(nodes).unwrap();
        let paths: Vec<_> = tree.all().map(NodeRef::path).collect();
        assert_eq!(paths, [vec![0], vec![0, 0], vec![0, 0, 0], vec![0, 2]]);
        assert_eq!(tree.at(0).unread(), 1);
        assert!(tree.at(3).previous().is_none());
    }

    #[test]
    fn a_node_that_is_its_own_parent_is_refused() {
        let error = tree(vec![node(Some(0), 0, 0)]).err().unwrap();
        assert!(error.message.contains("nodes[0].parent"), "{error}");
    }
}
