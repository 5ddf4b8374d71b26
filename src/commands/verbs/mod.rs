//! The verbs: the short loop that an agent lives in.

pub mod apps;
pub mod check;
pub mod clipboard;
pub mod dialog;
pub mod file_panel;
pub mod keyboard;
pub mod menu;
pub mod notifications;
pub mod open;
pub mod pointer;
pub mod read;
pub mod scroll;
pub mod select;
pub mod settings;
pub mod window;
