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

/// Every file below a folder, in order.
fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten();
    let below = |path: PathBuf| match path.is_dir() {
        true => files(&path),
        false => vec![path],
    };
    let mut found: Vec<_> = entries.flat_map(|e| below(e.unwrap().path())).collect();
    found.sort();
    found
}

fn read_json(path: impl AsRef<Path>) -> Json {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn is_private(path: &Path) -> bool {
    path.metadata().unwrap().permissions().mode() & 0o077 == 0
}

#[track_caller]
fn assert_holds(text: &str, fragments: &[&str]) {
    for fragment in fragments {
        assert!(text.contains(fragment), "no {fragment:?} in {text}");
    }
}
