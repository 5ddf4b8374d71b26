//! The commands of the base specification.

mod bad_input;
mod costs;
mod effects;
mod recordings;
mod routing;
mod selectors;
mod text;
mod wire;
