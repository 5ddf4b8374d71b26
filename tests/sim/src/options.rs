//! How the simulated tools behave where a Mac's set-up, or an unconfirmed fact, leaves a choice.

use serde::Deserialize;

use crate::{Fault, Tool, browser, cliclick, hs, im_select, osascript, screencapture};

/// The `tools` section of a desktop file.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// Tools that are not installed. Read at the start only.
    pub without: Vec<Tool>,
    pub faults: Vec<Fault>,
    /// Bridge and `hs.*` functions that raise an error. If given, even empty, their use is recorded.
    pub broken_functions: Option<Vec<String>>,
    /// A key is lost unless its tool has paused this long since the previous one.
    pub key_gap_ms: u64,
    /// The system-wide element answers -25204.
    pub system_wide_fails: bool,
    /// Types that the clipboard lists, and gives no data for.
    pub clipboard_types_without_data: Vec<String>,
    /// Read at the start only.
    pub browser: browser::Options,
    pub hs: hs::Options,
    pub osascript: osascript::Options,
    pub cliclick: cliclick::Options,
    pub screencapture: screencapture::Options,
    pub im_select: im_select::Options,
}

impl Options {
    /// Parses the `tools` section. The error names the place that is wrong.
    pub fn from_json(tools: &serde_json::Value) -> Result<Self, String> {
        if tools.is_null() {
            return Ok(Self::default());
        }
        let options: Self = serde_path_to_error::deserialize(tools)
            .map_err(|error| format!("tools.{}: {}", error.path(), error.inner()))?;
        for (index, fault) in options.faults.iter().enumerate() {
            if let Some(flaw) = fault.flaw() {
                return Err(format!("tools.faults[{index}]: {flaw}"));
            }
        }
        Ok(options)
    }
}
