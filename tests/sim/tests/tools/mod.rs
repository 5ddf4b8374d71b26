//! The stand-ins for osascript, cliclick, screencapture, im-select, open and defaults, run as real processes.

mod accessibility;
mod appkit;
mod bridge;
mod cliclick;
mod dialog;
mod input;
mod osascript;
mod screencapture;
mod small_tools;
mod system_events;
