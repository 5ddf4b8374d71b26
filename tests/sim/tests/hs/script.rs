//! `scripts/sim`, on the binaries of this build.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::mac::{Run, apps};

fn sim(directory: &TempDir, args: &[&str]) -> Run {
    let binaries = Path::new(env!("CARGO_BIN_EXE_macos-agent-sim"))
        .parent()
        .unwrap();
    let mut command = Command::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scripts/sim"));
    command
        .args(args)
        .current_dir(directory)
        .env("MACOS_AGENT_SIM_BIN_DIR", binaries)
        .env("GREETING", "hello");
    Run::of(
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap(),
    )
}

#[test]
fn it_passes_the_environment_streams_and_status_through() {
    let directory = TempDir::new().unwrap();
    let run = sim(
        &directory,
        &["--", "sh", "-c", "echo $GREETING; echo oops >&2; exit 7"],
    );
    assert_eq!(
        (run.status, run.stdout.as_str(), run.stderr.as_str()),
        (7, "hello\n", "oops\n")
    );
    assert_eq!(sim(&directory, &["--", "sh", "-c", "kill $$"]).status, -15);
}

#[test]
fn one_desktop_serves_the_whole_command_and_is_reported() {
    let directory = TempDir::new().unwrap();
    fs::write(
        directory.path().join("desktop.json"),
        json!({"apps": apps()}).to_string(),
    )
    .unwrap();
    let script = r#"
        hs -q -c 'box = hs.axuielement.applicationElementForPID(100).AXWindows[1][2]'
        hs -q -c 'box:doAXPress() return'
        sim-counters"#;
    let counters = sim(
        &directory,
        &[
            "--desktop",
            "desktop.json",
            "--report",
            "r.json",
            "--",
            "sh",
            "-c",
            script,
        ],
    )
    .json();
    assert_eq!(
        (&counters["spawns"]["hs"], &counters["ax_calls"]),
        (&json!(2), &json!(6))
    );
    let mut report: Value =
        serde_json::from_slice(&fs::read(directory.path().join("r.json")).unwrap()).unwrap();
    let events = report
        .as_object_mut()
        .unwrap()
        .shift_remove("events")
        .unwrap();
    assert_eq!(report, counters);
    assert_eq!(
        ["kind", "name", "label"].map(|key| events[0][key].clone()),
        ["action", "AXPress", "Wrap"]
    );
}

#[test]
fn a_tool_can_be_absent() {
    let found =
        "for tool in hs cliclick osascript; do command -v $tool >/dev/null && echo $tool; done";
    let run = sim(
        &TempDir::new().unwrap(),
        &[
            "--without",
            "hs",
            "--without",
            "cliclick",
            "--",
            "sh",
            "-c",
            found,
        ],
    );
    assert_eq!(run.ok(), "osascript\n");
}

#[test]
fn bad_input_is_explained() {
    let directory = TempDir::new().unwrap();
    sim(&directory, &["--without", "nonsense", "--", "true"]).ends(2, "choose from hs");
    sim(&directory, &["--desktop", "absent.json", "--", "true"]).ends(2, "absent.json");
    sim(&directory, &["--"]).ends(2, "usage: ");
    sim(&directory, &["--", "no-such-command"]).ends(127, "no-such-command");
}
