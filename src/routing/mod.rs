//! From a list of primitives to the backend that serves it, and back to typed answers.

mod answers;
pub mod router;
pub mod selection;
pub mod survey;

pub use answers::{Answer, Answers};
