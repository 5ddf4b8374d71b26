//! The backends: each carries the contract's primitives out through one tool. Nothing here imports
//! from the core.

pub mod cliclick;
pub mod contract;
pub mod defaults;
pub mod desktop;
pub mod fixture;
pub mod hammerspoon;
pub mod host;
pub mod im_select;
pub mod json_file;
pub mod jxa;
pub mod open;
pub mod plugin;
pub mod process;
pub mod reply;
pub mod screencapture;
pub mod storage;
mod tool;

use contract::{Failure, Output, Request};
use process::Cancel;

pub trait Backend: Send + Sync {
    /// The name that `--backend` takes and results report.
    fn name(&self) -> &str;

    /// Runs the primitives in order, up to the first that fails, by the request's deadline.
    ///
    /// `Err` is a failure of the call as a whole. It has `dispatched` unset only if it is certain
    /// that no primitive ran or ever will. A request holding anything that the backend cannot do
    /// is `unsupported`, before any of it runs.
    fn call(&self, request: &Request, cancel: &Cancel) -> Result<Vec<Output>, Failure>;
}
