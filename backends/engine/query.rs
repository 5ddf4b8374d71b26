//! The usual questions about an element, in terms of what any source answers.

use super::{Element, Fault, Source, Value};
use crate::backends::contract::{Frame, MOST_SHEETS};

const SECURE: &str = "AXSecureTextField";
pub const FRAME: [&str; 2] = ["AXPosition", "AXSize"];

pub trait Query: Source {
    fn batch<'n>(&mut self, element: Element, names: &'n [&'n str]) -> Result<Batch<'n>, Fault> {
        let answers = self.attributes(element, names)?;
        Ok(Batch { names, answers })
    }

    /// `None` if the element lacks the attribute or it has no value.
    fn optional(&mut self, element: Element, name: &str) -> Result<Option<Value>, Fault> {
        match self.attribute(element, name) {
            Err(fault) if fault.means_absent() => Ok(None),
            other => other.map(Some),
        }
    }

    fn elements(&mut self, element: Element, name: &str) -> Result<Vec<Element>, Fault> {
        let list = self.optional(element, name)?;
        Ok(list.map(|list| list.elements()).unwrap_or_default())
    }

    fn is_on(&mut self, element: Element, name: &str) -> Result<bool, Fault> {
        Ok(self.optional(element, name)?.is_some_and(|on| on.is_on()))
    }

    fn parent(&mut self, child: Element) -> Result<Option<Element>, Fault> {
        let parent = self.optional(child, "AXParent")?;
        Ok(parent.and_then(|parent| parent.as_element()))
    }

    fn frame(&mut self, element: Element) -> Result<Option<Frame>, Fault> {
        Ok(self.batch(element, &FRAME)?.frame())
    }

    fn title(&mut self, element: Element) -> Result<String, Fault> {
        let batch = self.batch(element, &["AXTitle"]);
        Ok(or_nothing(batch.map(|batch| batch.text("AXTitle")))?.unwrap_or_default())
    }

    fn id_of_window(&mut self, window: Element) -> Result<Option<u32>, Fault> {
        or_nothing(self.window_id(window).map(Some))
    }

    /// The app's window with this id, if it lists one.
    fn window_with_id(&mut self, app: Element, id: u32) -> Result<Option<Element>, Fault> {
        for window in self.elements(app, "AXWindows")? {
            if self.id_of_window(window)? == Some(id) {
                return Ok(Some(window));
            }
        }
        Ok(None)
    }

    /// Whether the app's keys are known to go to a window other than this one or a sheet on it.
    fn focuses_another_window(&mut self, app: Element, id: u32) -> Result<bool, Fault> {
        let focused = or_nothing(self.optional(app, "AXFocusedWindow"))?;
        let mut next = focused.and_then(|focused| focused.as_element());
        for _ in 0..MOST_SHEETS {
            let Some(window) = next else { break };
            let own = self.id_of_window(window)?;
            if own == Some(id) {
                break;
            }
            let role = or_nothing(self.optional(window, "AXRole"))?;
            match role.and_then(|role| role.short_text()).as_deref() {
                Some("AXSheet") => next = or_nothing(self.parent(window))?,
                // Finder's desktop.
                Some("AXScrollArea") => return Ok(true),
                role => return Ok(role == Some("AXWindow") && own.is_some()),
            }
        }
        Ok(false)
    }
}

impl<S: Source> Query for S {}

/// A detail that cannot be read is left out, unless the whole app has stopped answering.
pub fn or_nothing<T: Default>(read: Result<T, Fault>) -> Result<T, Fault> {
    match read {
        Err(fault) if fault.is_silence() => Err(fault),
        other => Ok(other.unwrap_or_default()),
    }
}

/// The answers to one batched read.
pub struct Batch<'n> {
    names: &'n [&'n str],
    answers: Vec<Result<Value, Fault>>,
}

impl Batch<'_> {
    fn answer(&self, name: &str) -> Option<&Result<Value, Fault>> {
        let position = self.names.iter().position(|asked| *asked == name)?;
        self.answers.get(position)
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.answer(name)?.as_ref().ok()
    }

    /// The fault of an attribute that could not be read, as against one that is absent.
    pub fn fault(&self, name: &str) -> Option<Fault> {
        let fault = *self.answer(name)?.as_ref().err()?;
        (!fault.means_absent()).then_some(fault)
    }

    /// `None` if it is absent, empty or no text.
    pub fn text(&self, name: &str) -> Option<String> {
        self.get(name)?.short_text()
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        self.get(name).map(Value::is_on)
    }

    pub fn elements(&self, name: &str) -> Vec<Element> {
        match self.get(name) {
            Some(Value::Element(element)) => vec![*element],
            other => other.map(Value::elements).unwrap_or_default(),
        }
    }

    pub fn frame(&self) -> Option<Frame> {
        let (&Value::Point { x, y }, &Value::Size { width, height }) =
            (self.get(FRAME[0])?, self.get(FRAME[1])?)
        else {
            return None;
        };
        let finite = [x, y, width, height].iter().all(|n| n.is_finite());
        finite.then_some(Frame {
            x,
            y,
            width,
            height,
        })
    }

    /// Needs `AXRole` and `AXSubrole`.
    pub fn is_secure(&self) -> bool {
        let says_so = |name| matches!(self.get(name), Some(Value::Text(text)) if text == SECURE);
        says_so("AXRole") || says_so("AXSubrole")
    }
}
