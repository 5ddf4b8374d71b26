//! The verbs: the short loop that an agent lives in.

pub mod apps;
pub mod check;
pub mod dialog;
pub mod file_panel;
pub mod keyboard;
pub mod menu;
pub mod notifications;
pub mod pointer;
pub mod read;
pub mod scroll;
pub mod select;
pub mod system;
pub mod window;
