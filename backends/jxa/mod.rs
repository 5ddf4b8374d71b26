//! The backend for `applescript`.

use super::Backend;
use super::contract::{Failure, FailureKind, Output, Request};
use super::process::Cancel;

pub struct Jxa;

impl Backend for Jxa {
    fn name(&self) -> &str {
        "applescript"
    }

    fn call(&self, _: &Request, _: &Cancel) -> Result<Vec<Output>, Failure> {
        Err(Failure::new(FailureKind::Unsupported, "no primitive is served yet"))
    }
}
