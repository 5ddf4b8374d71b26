//! The backend for `screencapture`.

use super::Backend;
use super::contract::{Failure, FailureKind, Output, Request};
use super::process::Cancel;

pub struct Screencapture;

impl Backend for Screencapture {
    fn name(&self) -> &str {
        "screencapture"
    }

    fn call(&self, _: &Request, _: &Cancel) -> Result<Vec<Output>, Failure> {
        Err(Failure::new(FailureKind::Unsupported, "no primitive is served yet"))
    }
}
