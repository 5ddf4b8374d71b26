//! What the engine asks of a backend.

use super::Value;
use crate::backends::contract::{Failure, FailureKind, Handle};

/// A source's own number for an element, such as its position in a dump.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Element(pub u32);

/// A tree that answers in the words of macOS: `AXRole`, `AXChildren`, `AXParent`, `AXPosition` and so
/// on, and `AXWindows` for the app. A source that holds a whole dump needs only the first two methods.
pub trait Source {
    /// One answer for each name, all from the same moment.
    fn attributes(
        &mut self,
        element: Element,
        names: &[&str],
    ) -> Result<Vec<Result<Value, Fault>>, Fault>;

    fn actions(&mut self, element: Element) -> Result<Vec<String>, Fault>;

    fn attribute(&mut self, element: Element, name: &str) -> Result<Value, Fault> {
        let answer = self.attributes(element, &[name])?.pop();
        answer.unwrap_or(Err(FaultKind::NoValue.into()))
    }

    fn is_settable(&mut self, _element: Element, _name: &str) -> Result<bool, Fault> {
        Ok(false)
    }

    fn window_id(&mut self, _window: Element) -> Result<u32, Fault> {
        Err(FaultKind::NoValue.into())
    }

    /// Names the span in which elements keep their numbers. Without one, nodes get no handles.
    fn epoch(&self) -> Option<&str> {
        None
    }

    /// The element of this app that a handle names, if the source still knows it.
    fn recall(&mut self, _handle: &Handle, _pid: i32) -> Option<Element> {
        None
    }

    /// Fails once the request is cancelled or late.
    fn may_continue(&self) -> Result<(), Failure> {
        Ok(())
    }

    /// The time for walks and questions.
    fn work_ms_left(&self) -> u64 {
        u64::MAX
    }

    /// How long the latest question took to be answered.
    fn blocked_ms(&self) -> u64 {
        0
    }
}

/// Why a question got no answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    /// The AX error, if there was one.
    pub code: Option<i32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FaultKind {
    NoValue,
    NoSuchAttribute,
    NoSuchAction,
    /// The element no longer exists.
    Gone,
    NotResponding,
    Denied,
    Other,
}

impl Fault {
    /// The attribute is absent, as against unreadable.
    pub fn means_absent(self) -> bool {
        matches!(self.kind, FaultKind::NoValue | FaultKind::NoSuchAttribute)
    }

    pub fn is_silence(self) -> bool {
        self.kind == FaultKind::NotResponding
    }
}

impl From<FaultKind> for Fault {
    fn from(kind: FaultKind) -> Self {
        Self { kind, code: None }
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        use FailureKind::{Failed, NotOffered, NotResponding, PermissionDenied, Stale};
        let (kind, cause) = match fault.kind {
            FaultKind::Denied => (PermissionDenied, "Accessibility is not granted"),
            FaultKind::NotResponding => (NotResponding, "the app does not answer"),
            FaultKind::Gone => (Stale, "the element is gone"),
            FaultKind::NoSuchAttribute | FaultKind::NoSuchAction => {
                (NotOffered, "the element does not support that")
            }
            FaultKind::NoValue | FaultKind::Other => (Failed, "the app reported a failure"),
        };
        match fault.code {
            Some(code) => Self::new(kind, format!("{cause} (AX error {code})")),
            None => Self::new(kind, cause),
        }
    }
}
