//! `xcrun simctl`: the simulators, and their apps.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::backends::contract::{Failure, FailureKind};
use crate::backends::phone::Attached;
use crate::backends::system::process::Finished;
use crate::backends::tools::Tool;

pub fn run(tool: Tool, args: &[&str]) -> Result<Finished, Failure> {
    xcrun(tool).run(&[&["simctl"], args].concat(), Vec::new())
}

/// What a command prints that must succeed.
pub fn output(tool: Tool, args: &[&str]) -> Result<Vec<u8>, Failure> {
    let finished = run(tool, args)?;
    match finished.status.success() {
        true => Ok(finished.stdout),
        false => Err(xcrun(tool).failed(&finished)),
    }
}

pub fn xcrun(tool: Tool) -> Tool {
    Tool {
        program: "xcrun",
        install: "It comes with Xcode.",
        ..tool
    }
}

/// The simulators that run.
pub fn booted(tool: Tool) -> Result<Vec<Attached>, Failure> {
    #[derive(Deserialize)]
    struct Simulator {
        udid: String,
        name: String,
        state: String,
    }
    #[derive(Deserialize)]
    struct Listed {
        devices: BTreeMap<String, Vec<Simulator>>,
    }
    let listed: Listed = serde_json::from_slice(&output(tool, &["list", "devices", "-j"])?)
        .map_err(|_| Failure::new(FailureKind::Failed, "`simctl list` gave no list of devices"))?;
    let all = listed
        .devices
        .into_values()
        .flatten()
        .filter(|simulator| simulator.state == "Booted");
    let describe = |Simulator { udid, name, state }| Attached {
        device: format!("ios:{udid}"),
        backend: "ax",
        name,
        state,
        ready: true,
    };
    Ok(all.map(describe).collect())
}

/// The UDID of the running simulator that is meant.
pub fn choose(tool: Tool, wanted: Option<&str>) -> Result<String, Failure> {
    let mut all = booted(tool).map_err(Failure::undispatched)?;
    let names = Vec::from_iter(all.iter().map(|attached| &*attached.device)).join(", ");
    all.retain(|attached| wanted.is_none_or(|wanted| wanted.eq_ignore_ascii_case(attached.id())));
    let choice = format!("Choose one with --device: {names}.");
    let (message, hint) = match (&all[..], wanted) {
        ([one], _) => return Ok(one.id().into()),
        _ if names.is_empty() => (
            "no simulator is running".into(),
            "Start one with `open -a Simulator`. A real iPhone needs `--backend xctest`.".into(),
        ),
        ([], Some(wanted)) => (format!("ios:{wanted} is no running simulator"), choice),
        _ => ("several simulators are running".into(), choice),
    };
    Err(Failure::new(FailureKind::Unavailable, message).hint(hint))
}

/// The bundle id of an app's process. AXe gives only the pid.
pub fn bundle_id(tool: Tool, udid: &str, pid: i32) -> Option<String> {
    let printed = output(tool, &["spawn", udid, "launchctl", "list"]).ok()?;
    let printed = String::from_utf8_lossy(&printed);
    let job = printed
        .lines()
        .find(|line| line.split('\t').next() == Some(&pid.to_string()))?
        .rsplit('\t')
        .next()?;
    job.trim_start_matches("UIKitApplication:")
        .split('[')
        .next()
        .map(String::from)
}
