//! What surrounds a command: scenarios, profiles, traces, idempotency keys and completions.

mod completion;
mod idempotency;
mod profile;
mod scenario;
mod scenario_file;
mod secrets;
mod trace;

use crate::harness::*;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

const SEND: &str = "ax click --role AXButton --title-contains Send";
const SENT: &str = "action AXPress Send";
const NOTHING: [&str; 0] = [];

/// A window with a Send button and the fields Name and Password.
fn form() -> Json {
    let controls = [
        element("AXButton", "Send", [10, 40, 80, 24]),
        element("AXTextField", "Name", [10, 80, 200, 24]),
        element("AXTextField", "Password", [10, 120, 200, 24])
            .with("AXSubrole", "AXSecureTextField"),
    ];
    let window = window("Sign in", 1, [0, 0, 400, 300]).children(controls);
    desktop([app("Form", 500, [window])])
}

/// Writes job.json, with a step for each command line.
fn write_job(mac: &Mac, lines: &[&str]) {
    let step = |line: &&str| json!({"args": shlex::split(line).unwrap()});
    let job = json!({"steps": Json::from_iter(lines.iter().map(step))});
    fs::write(mac.path("job.json"), job.to_string()).unwrap();
}

fn is_private(path: &Path) -> bool {
    path.metadata().unwrap().permissions().mode() & 0o077 == 0
}
