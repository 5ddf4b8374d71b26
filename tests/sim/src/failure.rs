//! How the small tools end when they do not succeed.

use crate::Invocation;

#[derive(Debug)]
pub enum Failure {
    /// The real tool prints this line on stderr and exits with this status.
    Exit(u8, String),
    NotModelled(String),
    Killed,
}

impl Failure {
    /// The usual failure: a message and status 1.
    pub fn new(message: impl Into<String>) -> Self {
        Self::Exit(1, message.into())
    }
}

impl Invocation {
    /// Reports a tool's outcome and returns its exit status.
    pub(crate) fn conclude(&self, outcome: Result<(), Failure>) -> u8 {
        match outcome {
            Ok(()) => 0,
            Err(Failure::Exit(status, message)) => {
                self.stderr(format!("{message}\n"));
                status
            }
            Err(Failure::NotModelled(what)) => self.not_modelled(&what),
            Err(Failure::Killed) => 1,
        }
    }
}
