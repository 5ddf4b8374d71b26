//! The walk and the guard in Rust, for any backend that can answer questions about a tree.
//!
//! A backend implements [`Source`]. It then serves `read` with [`RootList::read`] and [`walk`],
//! `locate` with [`locate`], and `recheck` and `get` with the [`Found`] that this gives. Acting is its
//! own business. The scripts in `lua/` and `jxa/` do the same, since they must run inside their tools.

mod agenda;
mod guard;
mod node;
mod query;
mod roots;
mod source;
#[cfg(test)]
mod tests;
mod value;
mod walk;

pub use guard::{Found, locate};
pub use query::Query;
pub use roots::RootList;
pub use source::{Element, Fault, FaultKind, Source};
pub use value::Value;
pub use walk::walk;
