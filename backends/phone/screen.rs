//! One dump of a phone's screen, as a source for the engine: an app with one window.

use super::view::{DIALOG, FIELD, SCROLL_AREA, View, text_value};
use crate::backends::contract::{App, Frame, Handle, SCROLLS};
use crate::backends::engine::{Element, Fault, FaultKind, Source, Value};

pub const APP: Element = Element(0);
pub const WINDOW: Element = Element(1);
pub const WINDOW_ID: u32 = 1;

struct Placed {
    view: View,
    parent: Option<Element>,
    children: Vec<Element>,
}

/// Its elements are numbered in the order of the dump.
pub struct Screen {
    pub app: App,
    /// Where the soft keyboard begins, if the dump shows it.
    pub keyboard_top: Option<f64>,
    /// The tool stopped at its greatest depth.
    pub is_cut: bool,
    elements: Vec<Placed>,
}

/// An app in front. Android's tools give no process id, so a number is made from the app's id.
pub fn app(name: &str, id: &str, pid: Option<i32>) -> App {
    let hash = siphasher::sip::SipHasher13::new().hash(format!("{id} {name}").as_bytes());
    App {
        pid: pid.unwrap_or((hash % 900_000) as i32 + 100_000),
        name: if name.trim().is_empty() { id } else { name }.into(),
        bundle_id: Some(id.to_owned()).filter(|id| !id.is_empty()),
        active: true,
        ..App::default()
    }
}

impl Screen {
    pub fn new(app: App, frame: Frame, is_dialog: bool, children: Vec<View>) -> Self {
        let subrole = if is_dialog {
            DIALOG
        } else {
            "AXStandardWindow"
        };
        let window = View {
            role: "AXWindow",
            subrole,
            frame,
            children,
            ..View::default()
        };
        let root = View {
            role: "AXApplication",
            children: window.tidy(),
            ..View::default()
        };
        let mut screen = Self {
            app,
            keyboard_top: None,
            is_cut: false,
            elements: Vec::new(),
        };
        screen.add(root, None);
        screen
    }

    fn add(&mut self, mut view: View, parent: Option<Element>) -> Element {
        let own = Element(self.elements.len() as u32);
        let below = std::mem::take(&mut view.children);
        self.elements.push(Placed {
            view,
            parent,
            children: Vec::new(),
        });
        let children = below
            .into_iter()
            .map(|child| self.add(child, Some(own)))
            .collect();
        self.elements[own.0 as usize].children = children;
        own
    }

    /// `element` must be one of this screen's. The view comes without its children.
    pub fn view(&self, element: Element) -> &View {
        &self.elements[element.0 as usize].view
    }

    pub fn children(&self, element: Element) -> &[Element] {
        &self.elements[element.0 as usize].children
    }

    pub fn all(&self) -> impl Iterator<Item = (Element, &View)> + Clone {
        (0..)
            .map(Element)
            .zip(self.elements.iter().map(|placed| &placed.view))
    }

    /// Itself, then its ancestors.
    pub fn lineage(&self, element: Element) -> impl Iterator<Item = Element> {
        std::iter::successors(Some(element), |at| self.elements[at.0 as usize].parent)
    }

    /// The part of its frame that neither the window nor a scroll area clips away.
    pub fn visible_frame(&self, element: Element) -> Option<Frame> {
        let mut clips = self
            .lineage(element)
            .filter(|up| *up == WINDOW || self.view(*up).role == SCROLL_AREA);
        clips.try_fold(self.view(element).frame, |part, up| {
            part.intersect(&self.view(up).frame)
        })
    }

    /// Marks the field at this frame, for a tool that tells the focus apart from its dump.
    pub fn focus_on(&mut self, frame: Frame) {
        for Placed { view, .. } in &mut self.elements {
            view.focused = view.role == FIELD && view.frame == frame;
        }
    }

    /// A field of an earlier dump, which typing and the keyboard may have moved. Fields that look alike
    /// are told apart by their order, and only while their number stays the same.
    pub fn field_from(&self, earlier: &Self, field: Element) -> Option<Element> {
        let was = earlier.view(field);
        let alike = |screen: &Self| {
            let is_alike = |view: &View| {
                // A placeholder may go when the text comes.
                let is_open = view.placeholder.is_empty() || was.placeholder.is_empty();
                (view.role, view.subrole, &view.identifier, &view.title)
                    == (was.role, was.subrole, &was.identifier, &was.title)
                    && (is_open || view.placeholder == was.placeholder)
            };
            Vec::from_iter(
                screen
                    .all()
                    .filter(|(_, view)| is_alike(view))
                    .map(|(at, _)| at),
            )
        };
        let (then, now) = (alike(earlier), alike(self));
        let order = then.iter().position(|at| *at == field)?;
        (self.app == earlier.app && then.len() == now.len()).then(|| now[order])
    }

    pub fn attribute_of(&self, element: Element, name: &str) -> Option<Value> {
        let Placed {
            view,
            parent,
            children,
        } = self.elements.get(element.0 as usize)?;
        let Frame {
            x,
            y,
            width,
            height,
        } = view.frame;
        let list = || Value::List(children.iter().copied().map(Value::Element).collect());
        match name {
            "AXRole" => text_value(view.role),
            "AXSubrole" => text_value(view.subrole),
            "AXTitle" => text_value(&view.title),
            "AXDescription" => text_value(&view.description),
            "AXIdentifier" => text_value(&view.identifier),
            "AXPlaceholderValue" => text_value(&view.placeholder),
            "AXValue" if view.role == FIELD => Some(Value::Text(view.text().into())),
            "AXValue" => view.value.clone(),
            "AXEnabled" => Some(Value::Bool(!view.disabled)),
            "AXFocused" => Some(Value::Bool(view.focused)),
            "AXSelected" => Some(Value::Bool(view.selected)),
            "AXModal" => Some(Value::Bool(view.subrole == DIALOG && element != WINDOW)),
            "AXPosition" => Some(Value::Point { x, y }),
            "AXSize" => Some(Value::Size { width, height }),
            "AXParent" => parent.map(Value::Element),
            "AXChildren" => Some(list()),
            "AXWindows" if element == APP => Some(list()),
            "AXFocusedWindow" if element == APP => Some(Value::Element(WINDOW)),
            "AXDefaultButton" | "AXCancelButton" => self
                .all()
                .find(|(_, view)| view.answers == name)
                .map(|(at, _)| Value::Element(at)),
            _ => None,
        }
    }

    pub fn actions_of(&self, element: Element) -> Vec<String> {
        let view = self.view(element);
        let offered = [(view.presses, "AXPress"), (view.scrolls, SCROLLS)];
        offered
            .iter()
            .filter(|(is_offered, _)| *is_offered)
            .map(|(_, name)| (*name).into())
            .collect()
    }
}

impl Source for &Screen {
    fn attributes(
        &mut self,
        element: Element,
        names: &[&str],
    ) -> Result<Vec<Result<Value, Fault>>, Fault> {
        let answer = |name: &&str| {
            self.attribute_of(element, name)
                .ok_or(FaultKind::NoSuchAttribute.into())
        };
        Ok(names.iter().map(answer).collect())
    }

    fn actions(&mut self, element: Element) -> Result<Vec<String>, Fault> {
        Ok(self.actions_of(element))
    }

    fn is_settable(&mut self, element: Element, name: &str) -> Result<bool, Fault> {
        Ok(self.view(element).role == FIELD && ["AXValue", "AXSelectedText"].contains(&name))
    }

    fn window_id(&mut self, _: Element) -> Result<u32, Fault> {
        Ok(WINDOW_ID)
    }

    /// Dumps give no handles. One without an epoch is the backend's own way to name an element of this dump.
    fn recall(&mut self, handle: &Handle, _: i32) -> Option<Element> {
        let is_own = handle.epoch.is_empty() && handle.id < self.elements.len() as u64;
        is_own.then_some(Element(handle.id as u32))
    }
}
