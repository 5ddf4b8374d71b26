//! A simulated Mac desktop, at the level of macOS itself.
//!
//! It serves the fixture backend and the tool simulator, and knows nothing of either. It never sleeps
//! and reads no clock: a call says how long it blocks, and [`Desktop::advance`] moves time on.

mod api;
mod clipboard;
mod geometry;
mod machine;
mod value;

pub use api::*;
pub use clipboard::{Clipboard, ClipboardItem, PLAIN_TEXT};
pub use geometry::{Point, Rect, Size};
pub use machine::{Consent, Display, Grants, Holder, Machine};
pub use value::{ElementId, Value};
