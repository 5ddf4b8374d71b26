//! Snapshots: the part of a tree that is worth an agent's tokens, with refs, as lines.

pub mod changes;
pub mod diff;
mod hidden;
mod line;
mod outline;
pub mod picture;
pub mod prose;
mod wrappers;

pub use hidden::Hidden;
pub use line::{Line, NodeLine};
pub use outline::{Filter, Outline};
