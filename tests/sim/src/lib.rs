//! Stand-ins for the macOS tools that `macos-agent` starts, all working on one simulated desktop.
//!
//! A [`Simulator`] listens on a private socket. Each stand-in is a link to this crate's binary, which lends its
//! arguments and streams to the server; the tool itself runs there, as a function of an [`Invocation`] and the
//! [`Machine`]. Nothing here knows the product's scripts or protocol. `docs/dev/simulator.md` is the manual.

use std::sync::{Mutex, MutexGuard, PoisonError};

#[path = "../../../backends/fixture/model/mod.rs"]
pub mod desktop;
#[path = "../../../backends/system/json_file.rs"]
pub mod json_file;

pub mod browser;
pub mod cliclick;
mod defaults;
mod failure;
mod faults;
mod getopt;
pub mod hs;
pub mod im_select;
mod invocation;
mod machine;
mod open;
mod options;
pub mod osascript;
pub mod phone;
mod process;
mod quartz;
pub mod screencapture;
mod server;
mod simulator;
pub mod stand_in;
mod tool;
mod wire;

pub use faults::{Effect, Fault, When};
pub use invocation::Invocation;
pub use machine::{Counters, Machine, Spawn};
pub use options::Options;
pub use process::Process;
pub use simulator::Simulator;
pub use tool::Tool;

/// The exit status of a stand-in that was asked for something it does not imitate.
pub const NOT_MODELLED: u8 = 70;

/// The interpreters recurse on the native stack, and their own limits assume a main thread's size or more.
const STACK_BYTES: usize = 64 << 20;

/// A test's failed assertion in one thread must not take the other threads down with it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
