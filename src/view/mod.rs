//! Snapshots: the part of a tree that is worth an agent's tokens, with refs, as lines.

pub mod diff;
mod hidden;
mod line;
mod outline;
pub mod picture;

pub use hidden::Hidden;
pub use line::{Line, NodeLine};
pub use outline::{Filter, Outline};

use crate::backends::contract::Viewport;

/// What is on screen, and a few samples of what is not, to name it.
pub const ON_SCREEN: Viewport = Viewport {
    rows: 3,
    each: 30,
    total: 200,
};

/// The whole window, but what is on screen first, in case the time runs out.
pub const EVERYWHERE: Viewport = Viewport {
    rows: u32::MAX,
    each: u32::MAX,
    total: u32::MAX,
};
