//! The backend for `cliclick`.

use super::Backend;
use super::contract::{Failure, FailureKind, Output, Request};
use super::process::Cancel;

pub struct Cliclick;

impl Backend for Cliclick {
    fn name(&self) -> &str {
        "cliclick"
    }

    fn call(&self, _: &Request, _: &Cancel) -> Result<Vec<Output>, Failure> {
        Err(Failure::new(FailureKind::Unsupported, "no primitive is served yet"))
    }
}
