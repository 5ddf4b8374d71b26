//! Each primitive of the backend contract, sent straight to one backend.

mod apps;
mod details;
mod element;
mod guard;
mod hazards;
mod input;
mod last_moment;
mod modality;
mod priority;
mod read;
mod recordings;
mod requests;
mod scene;
mod scripts;
mod system;
mod viewport;
mod watch;

pub use crate::harness::wire::*;
pub use scene::*;
