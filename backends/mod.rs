//! The backends: each carries the contract's primitives out through one tool. Nothing here imports
//! from the core.

pub mod android;
pub mod contract;
pub mod engine;
pub mod fixture;
pub mod hammerspoon;
pub mod host;
pub mod ios;
pub mod jxa;
pub mod phone;
pub mod plugin;
pub mod registry;
pub mod reply;
pub mod system;
pub mod tools;

use contract::{Failure, Output, Request};
use system::process::Cancel;

pub trait Backend: Send + Sync {
    /// The name that `--backend` takes and results report.
    fn name(&self) -> &str;

    /// Runs the primitives in order, up to the first that fails, by the request's deadline.
    ///
    /// `Err` is a failure of the call as a whole. It has `dispatched` unset only if it is certain
    /// that no primitive ran or ever will. A request holding anything that the backend cannot do
    /// is `unsupported`, before any of it runs.
    fn call(&self, request: &Request, cancel: &Cancel) -> Result<Vec<Output>, Failure>;

    /// What the latest call could not check before it went ahead.
    fn take_caveat(&self) -> Option<String> {
        None
    }
}
