//! Finding: the one resolver, and a locator for each way to name an element.

pub mod conditions;
pub mod element;
pub mod node_id;
pub mod notifications;
pub mod ref_table;
pub mod refs;
pub mod resolver;
pub mod scope;
pub mod selector;
