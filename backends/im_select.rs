//! The backend for `im-select`.

use super::Backend;
use super::contract::{Failure, FailureKind, Output, Request};
use super::process::Cancel;

pub struct ImSelect;

impl Backend for ImSelect {
    fn name(&self) -> &str {
        "im-select"
    }

    fn call(&self, _: &Request, _: &Cancel) -> Result<Vec<Output>, Failure> {
        Err(Failure::new(FailureKind::Unsupported, "no primitive is served yet"))
    }
}
