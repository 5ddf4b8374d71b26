//! What one backend call answered, taken out by type.

use crate::backends::contract;
use crate::backends::contract::*;
use crate::error::{Error, Result};
use serde_json::Value;

pub struct Answers {
    /// Of the primitives that succeeded, in order.
    outputs: Vec<Output>,
    /// What ended the list early.
    pub failure: Option<Error>,
    /// False if the backend that answered cannot see the windows on other Spaces.
    pub sees_other_spaces: bool,
}

/// A type that some primitive answers with.
pub trait Answer: Sized {
    /// Takes the value out if the output is of this type.
    fn take_from(output: &mut Output) -> Option<Self>;
}

macro_rules! answers {
    ($($variant:ident($type:ty)),*) => {$(
        impl Answer for $type {
            fn take_from(output: &mut Output) -> Option<Self> {
                match std::mem::replace(output, Output::Done) {
                    Output::$variant(value) => return Some(value),
                    other => *output = other,
                }
                None
            }
        }
    )*};
}

answers! {
    Hello(Hello), Apps(Apps), Windows(Windows), Texts(Vec<contract::TextRun>), Displays(Vec<contract::Display>), Tree(Tree), Located(Located), Value(Value),
    Flag(bool), Count(i64), Point(Point), Clipboard(Vec<ClipboardItem>), Png(String),
    Events(WatchEvents)
}

impl Answers {
    pub fn new(outputs: Vec<Output>, failure: Option<Error>) -> Self {
        Self {
            outputs,
            failure,
            sees_other_spaces: true,
        }
    }

    pub fn outputs(&self) -> &[Output] {
        &self.outputs
    }

    pub(super) fn outputs_mut(&mut self) -> &mut [Output] {
        &mut self.outputs
    }

    /// The next answer of this type, or the failure that came before it.
    pub fn take<T: Answer>(&mut self) -> Result<T> {
        let answer = self.outputs.iter_mut().find_map(T::take_from);
        answer.ok_or_else(|| {
            self.failure.clone().unwrap_or_else(|| {
                Error::failed("the backend sent a malformed reply: a result is of the wrong kind")
            })
        })
    }

    /// The next value, if the guard that was checked after it shows that it is the element's own.
    pub fn read_back(&mut self) -> Option<Value> {
        let is_own = self.take().unwrap_or(false);
        self.take().ok().filter(|_| is_own)
    }

    /// Fails unless the first `count` primitives succeeded.
    pub fn require(self, count: usize) -> Result<Self> {
        match self.failure {
            Some(failure) if self.outputs.len() < count => Err(failure),
            _ => Ok(self),
        }
    }
}
