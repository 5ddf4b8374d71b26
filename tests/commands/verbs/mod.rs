//! The verbs, and the ten jobs that they are for.

mod acting;
mod finding;
mod jobs;
mod menus;
mod system;
