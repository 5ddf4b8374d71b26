//! The simulator's tests, in one executable.
//!
//! It has the name of the product's, so that `cargo test --test integration` also builds the
//! simulator's binary, which the product's tests start.

mod mac;

mod desktop;
mod hs;
mod tools;
