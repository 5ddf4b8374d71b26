//! The flags that several commands share, and what each group means to the core.

pub mod choices;
pub mod global;
pub mod place;
pub mod portion;
pub mod selector;
pub mod target;
pub mod values;
pub mod verb;
