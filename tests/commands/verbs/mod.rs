//! The verbs, and the ten jobs that they are for.

mod acting;
mod editing;
mod finding;
mod habits;
mod jobs;
mod looking;
mod menus;
mod pictures;
mod system;
