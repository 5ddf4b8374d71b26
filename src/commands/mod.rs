//! The commands: each file holds the flags, the work and the result of one, or of a small family.

pub mod apps;
pub mod ax;
pub mod backends;
pub mod bundle;
pub mod check;
pub mod clipboard;
pub mod dialog;
pub mod file_panel;
pub mod fixture;
pub mod flags;
pub mod input;
pub mod input_source;
pub mod keyboard;
pub mod menu;
pub mod notifications;
pub mod open;
pub mod pointer;
pub mod preflight;
pub mod profile;
pub mod read;
pub mod record;
pub mod run;
pub mod screenshot;
pub mod scroll;
pub mod select;
pub mod selftest;
pub mod serve;
pub mod settings;
pub mod skill;
pub mod snapshot;
pub mod survey;

pub mod wait;
pub mod window;
