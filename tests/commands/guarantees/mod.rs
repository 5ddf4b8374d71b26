//! What docs/output.md promises beside the soak.

mod agents;
mod bounds;
mod interruption;
mod limits;

use crate::harness::*;
use std::path::Path;
use std::process::{Child, Command};

/// A command line that answers in JSON, ready to start.
fn command(mac: &Mac, line: &str) -> Command {
    mac.command_line(&format!("--format json --error-format json {line}"))
}

fn start(mac: &Mac, line: &str) -> Child {
    command(mac, line).spawn().unwrap()
}

fn names_in(folder: &Path) -> Vec<String> {
    let name = |entry: std::fs::DirEntry| entry.file_name().into_string().unwrap();
    folder.read_dir().unwrap().flatten().map(name).collect()
}
