//! Content that a real program runs inside a simulated window. The desktop holds a copy of its tree, counts and
//! journals what is sent to it, and hands that on in place of acting it out.

use std::collections::HashSet;
use std::fmt::Debug;
use std::sync::Arc;

use image::RgbaImage;

use super::keymap::Chord;
use super::tree::{Node, Presence};
use super::value_json::Attributes;
use super::{Desktop, ElementId, MouseEvent, Point, Rect, ScriptError, Value};

pub trait Guest: Debug + Send + Sync {
    fn receive(&self, desktop: &mut Desktop, input: Input);
    /// Its element at a point of the screen. `view` is where it is shown.
    fn element_at(&self, view: Rect, at: Point) -> Option<ElementId>;
    fn picture(&self) -> Option<RgbaImage>;
}

#[derive(Debug)]
pub enum Input {
    Action(ElementId, String),
    Write(ElementId, String, Value),
    Mouse(MouseEvent),
    /// In points, under the pointer. Positive is down or right.
    Wheel(f64, f64),
    /// A key is about to be journalled with the focused element, so the copy must know which that is.
    BeforeKey,
    Text(String),
    Key(Chord),
    /// One of the app's own elements has met a trigger, such as `AXPress`. The text is that of `{item}`.
    Trigger(ElementId, String, Option<String>),
}

/// One element of the copy. Its attributes are answered as they stand.
#[derive(Debug)]
pub struct GuestElement {
    pub id: ElementId,
    pub parent: ElementId,
    pub role: String,
    pub frame: Rect,
    pub attributes: Vec<(String, Value)>,
    pub actions: Vec<String>,
    pub settable: Vec<&'static str>,
}

#[derive(Debug, Clone)]
pub struct Hosted {
    guest: Arc<dyn Guest>,
    view: ElementId,
    elements: Vec<ElementId>,
}

impl Node {
    pub(super) fn is_guest(&self) -> bool {
        self.extra().guest_settable.is_some()
    }
}

impl Desktop {
    /// Shows a guest in the frame of `view`.
    pub fn host(&mut self, view: ElementId, guest: Arc<dyn Guest>) {
        let elements = Vec::new();
        self.hosted = Some(Hosted {
            guest,
            view,
            elements,
        });
    }

    /// An identity for an element of the next [`Self::publish`].
    pub fn reserve_element(&mut self) -> Result<ElementId, ScriptError> {
        self.add_node(Node {
            hidden: true,
            ..Node::default()
        })
    }

    /// Replaces the copy. A parent comes before its children. Only the loss of elements and a move of the focus are
    /// announced; the guest announces the rest.
    pub fn publish(&mut self, elements: Vec<GuestElement>, focus: Option<ElementId>) {
        let Some(hosted) = &mut self.hosted else {
            return;
        };
        let view = hosted.view;
        let ids: Vec<_> = elements.iter().map(|element| element.id).collect();
        let kept: HashSet<_> = ids.iter().copied().collect();
        let before = std::mem::replace(&mut hosted.elements, ids);
        if !self.exists(view) {
            return;
        }
        let pid = self.node(view).pid;
        let takes_focus = self
            .focused_in(pid)
            .is_none_or(|id| self.node(id).is_guest());
        for id in before.into_iter().chain([view]) {
            let mut children = std::mem::take(&mut self.node_mut(id).children);
            // What the app itself has put among them, such as a menu, stays.
            children.retain(|child| !self.node(*child).is_guest());
            self.node_mut(id).children = children.clone();
            if id != view && !kept.contains(&id) {
                self.destroy_siblings(&children);
                self.notify(id, "AXUIElementDestroyed");
                self.node_mut(id).presence = Presence::Gone;
            }
        }
        for element in elements {
            self.node_mut(element.parent).children.push(element.id);
            let node = self.node_mut(element.id);
            (node.pid, node.parent, node.role) = (pid, Some(element.parent), element.role);
            (node.hidden, node.presence) = (false, Presence::Present);
            node.frame = Some(element.frame.bounded());
            node.attributes = Attributes(element.attributes);
            node.actions = Some(element.actions);
            node.extra_mut().guest_settable = Some(element.settable);
        }
        if let Some(id) = focus.filter(|_| takes_focus) {
            self.focus(id);
        }
    }

    /// Changes one attribute of the copy, unannounced, until the next [`Self::publish`].
    pub fn amend(&mut self, id: ElementId, name: &str, value: Value) {
        *self.node_mut(id).attributes.slot(name) = value;
    }

    /// Hands an input to the guest if `target` is one of its elements, and tells whether it is.
    pub(super) fn hand_on(&mut self, target: ElementId, input: impl FnOnce() -> Input) -> bool {
        let is_guest = self.node(target).is_guest();
        if is_guest {
            self.tell_guest(target, input());
        }
        is_guest
    }

    /// Tells the guest of something that has happened anywhere in its app.
    pub(super) fn tell_guest(&mut self, about: ElementId, input: Input) {
        let shares_app = |hosted: &&Hosted| self.node(hosted.view).pid == self.node(about).pid;
        if let Some(hosted) = self.hosted.as_ref().filter(shares_app) {
            Arc::clone(&hosted.guest).receive(self, input);
        }
    }

    /// The guest that `view` shows, and where.
    pub(super) fn guest_in(&self, view: ElementId) -> Option<(&dyn Guest, Rect)> {
        let hosted = self.hosted.as_ref().filter(|hosted| hosted.view == view)?;
        Some((&*hosted.guest, self.node(view).area()?))
    }
}
