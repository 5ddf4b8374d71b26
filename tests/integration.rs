//! The tests that run the product. They are one executable, so that their waits overlap and it is
//! linked once.

mod harness;

mod browser;
mod commands;
mod conformance;
mod goldens;
mod hammerspoon;
mod layers;
mod layouts;
mod phones;
mod soak;
mod tools;
