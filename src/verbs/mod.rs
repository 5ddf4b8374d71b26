//! What the verbs share: finding an element by meaning, and answering with what changed.

pub mod changes;
pub mod done;
mod hunt;
pub mod menus;
pub mod notifications;
pub mod scene;
pub mod scroll;
mod seek;
pub mod wanted;
pub mod what;
