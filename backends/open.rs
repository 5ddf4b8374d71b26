//! The backend for `open`.

use super::Backend;
use super::contract::{Failure, FailureKind, Output, Request};
use super::process::Cancel;

pub struct Open;

impl Backend for Open {
    fn name(&self) -> &str {
        "open"
    }

    fn call(&self, _: &Request, _: &Cancel) -> Result<Vec<Output>, Failure> {
        Err(Failure::new(FailureKind::Unsupported, "no primitive is served yet"))
    }
}
