//! What reports from real Macs say that macOS and its apps do, and both outcomes where they differ.

mod breakage;
mod browsers;
mod hammerspoon;
mod input;
mod probes;

use crate::commands::scene::*;
use crate::harness::*;

/// The editor's desktop, with these quirks on the editor.
fn quirky(content: Json, quirks: Json) -> Json {
    let mut desktop = editor(content);
    desktop["apps"][0]["app"]["quirks"] = quirks;
    desktop
}

/// The editor with a focused field and a checkbox, under these options of the simulator.
fn with_tools(route: Route, tools: Json) -> Mac {
    let content = json!([field("Name").with("AXFocused", true), checkbox("Wrap")]);
    Mac::new(route, editor(content).with("tools", tools))
}
