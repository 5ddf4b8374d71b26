//! What is particular to the fixture backend and to plugins.

mod fixture;
mod plugin;
mod replies;
mod schemas;
