//! A simulated Mac that stays alive over several commands, and what each of them costs there.

use crate::Setup;
use anyhow::{Context, Result, ensure};
use serde_json::Value as Json;
use std::ffi::OsStr;
use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};
use tempfile::TempDir;

const SOCKET_VARIABLE: &str = "MACOS_AGENT_SIM_SOCKET";

/// Stands before `hs` on `PATH`, and logs each chunk and then the counters.
const TAP: &str = r#"#!/bin/sh
PATH=${PATH#*:}
tee -a "$HOME/chunks" | hs "$@"
status=$?
printf '\0%s\0' "$(sim-counters)" >> "$HOME/chunks"
exit $status
"#;

#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    Hammerspoon,
    Jxa,
}

impl Route {
    pub const ALL: [Self; 2] = [Self::Hammerspoon, Self::Jxa];

    pub fn name(self) -> &'static str {
        self.pick("Hammerspoon", "JXA")
    }

    pub fn pick<T>(self, hammerspoon: T, jxa: T) -> T {
        match self {
            Self::Hammerspoon => hammerspoon,
            Self::Jxa => jxa,
        }
    }
}

#[derive(Default)]
pub struct Cost {
    pub stdout: String,
    pub processes: usize,
    pub osascript_starts: usize,
    pub ax_calls: usize,
    pub bridge_calls: usize,
}

impl Cost {
    /// An estimate for JXA on a Mac, in seconds, from public figures: a start takes 124 ms and an AX call
    /// 0.1 ms. The 20 µs of a bridge call are a guess.
    pub fn seconds_on_a_mac(&self, starts: usize, pauses_ms: f64) -> f64 {
        (starts as f64 * 124.0
            + self.ax_calls as f64 * 0.1
            + self.bridge_calls as f64 * 0.02
            + pauses_ms)
            / 1e3
    }
}

/// One run of `hs`.
pub struct Chunk {
    pub lua: String,
    pub ax_calls: usize,
}

pub struct Mac<'a> {
    setup: &'a Setup,
    route: Route,
    simulator: Child,
    home: TempDir,
    search_path: String,
    socket: String,
}

/// All that was spent so far, from the output of `sim-counters`.
fn totals(counters: &str) -> Result<Cost> {
    let counters: Json = serde_json::from_str(counters)?;
    let spawns = counters["spawns"].as_object().context("no spawns")?;
    let count = |value: &Json| {
        value
            .as_u64()
            .map(|count| count as usize)
            .context("a counter is missing")
    };
    Ok(Cost {
        stdout: String::new(),
        processes: spawns.values().map(count).sum::<Result<_>>()?,
        osascript_starts: count(&counters["spawns"]["osascript"])?,
        ax_calls: count(&counters["ax_calls"])?,
        bridge_calls: count(&counters["bridge_calls"])?,
    })
}

impl<'a> Mac<'a> {
    /// On Hammerspoon, the Lua modules are loaded when this returns.
    pub fn start(setup: &'a Setup, route: Route, desktop: impl AsRef<OsStr>) -> Result<Self> {
        let keep_alive = format!(r#"printf '%s\n' "$PATH" "${SOCKET_VARIABLE}"; read -r _"#);
        let mut simulator = Command::new(setup.binaries.join("macos-agent-sim"))
            .arg("--desktop")
            .arg(desktop)
            .args(["--", "sh", "-c", &keep_alive])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let mut lines = BufReader::new(simulator.stdout.take().context("no pipe")?).lines();
        let mut next = || lines.next().context("the simulator did not start");
        let mac = Self {
            setup,
            route,
            search_path: next()??,
            socket: next()??,
            simulator,
            home: tempfile::tempdir()?,
        };
        mac.run("apps list")?;
        Ok(mac)
    }

    pub fn totals(&self) -> Result<Cost> {
        let mut counters = Command::new("sim-counters");
        counters.env("PATH", &self.search_path);
        let output = counters.env(SOCKET_VARIABLE, &self.socket).output()?;
        totals(&String::from_utf8(output.stdout)?)
    }

    pub fn command(&self, args: &[String]) -> Command {
        let mut command = self.setup.product(self.home.path());
        command
            .args(["--backend", self.route.pick("hammerspoon", "applescript")])
            .args(args)
            .env("PATH", &self.search_path)
            .env(SOCKET_VARIABLE, &self.socket);
        command
    }

    /// Runs a command line that must succeed.
    pub fn run(&self, line: &str) -> Result<Cost> {
        self.run_args(&words(line)?)
    }

    pub fn run_args(&self, args: &[String]) -> Result<Cost> {
        let before = self.totals()?;
        let output = self.command(args).output()?;
        let after = self.totals()?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{}: {stderr}", args.join(" "));
        Ok(Cost {
            stdout: String::from_utf8(output.stdout)?,
            processes: after.processes - before.processes,
            osascript_starts: after.osascript_starts - before.osascript_starts,
            ax_calls: after.ax_calls - before.ax_calls,
            bridge_calls: after.bridge_calls - before.bridge_calls,
        })
    }

    /// The JSON `result` of a command line, and its cost.
    pub fn result(&self, line: &str) -> Result<(Json, Cost)> {
        let cost = self.run(&format!("--format json {line}"))?;
        let mut envelope: Json = serde_json::from_str(&cost.stdout)?;
        Ok((envelope["result"].take(), cost))
    }

    /// What a command line sends to `hs`, and its stderr.
    pub fn tap(&self, line: &str) -> Result<(Vec<Chunk>, String)> {
        let folder = tempfile::tempdir()?;
        let (tap, log) = (folder.path().join("hs"), self.home.path().join("chunks"));
        fs::write(&tap, TAP)?;
        fs::set_permissions(&tap, fs::Permissions::from_mode(0o700))?;
        fs::write(&log, "")?;
        let mut before = self.totals()?.ax_calls;
        let tapped = format!("{}:{}", folder.path().display(), self.search_path);
        let output = self.command(&words(line)?).env("PATH", tapped).output()?;
        let log = fs::read_to_string(&log)?;
        let mut chunks = Vec::new();
        for [lua, counters] in Vec::from_iter(log.split('\0')).as_chunks().0 {
            let after = totals(counters)?.ax_calls;
            chunks.push(Chunk {
                lua: (*lua).into(),
                ax_calls: after - std::mem::replace(&mut before, after),
            });
        }
        Ok((chunks, String::from_utf8(output.stderr)?))
    }
}

impl Drop for Mac<'_> {
    fn drop(&mut self) {
        // This closes its stdin, which ends it.
        let _ = self.simulator.wait();
    }
}

fn words(line: &str) -> Result<Vec<String>> {
    shlex::split(line).context("unbalanced quotes")
}
