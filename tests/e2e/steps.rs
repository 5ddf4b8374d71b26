//! Runs the product one step at a time, and keeps the ledgers and the artifact index.

use super::{Config, Result};
use crate::harness::{Json, PRODUCT, json};
use macos_agent::backends::contract::now_ms;
use macos_agent::backends::system::storage::create_private_dir;
use rustix::process::{Pid, Signal, kill_process};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, process, thread};

/// In `$AGENT_HOME/out`.
pub const FOLDER: &str = "macos-agent-e2e";
const POLL: Duration = Duration::from_millis(200);

fn written<T>(path: &Path, outcome: io::Result<T>) -> Result<T> {
    outcome.map_err(|error| format!("cannot write {}: {error}", path.display()))
}

fn write_pretty(path: &Path, json: &Json) -> io::Result<()> {
    fs::write(path, format!("{json:#}\n"))
}

/// The folder of one check, with a folder for each of its scenarios.
pub struct Artifacts {
    folder: PathBuf,
    scenarios: Vec<Json>,
}

impl Artifacts {
    pub fn new(check: &str) -> Result<Self> {
        let default = || Some(env::home_dir()?.join(".agents"));
        let home = env::var_os("AGENT_HOME")
            .map(PathBuf::from)
            .or_else(default);
        let out = home.ok_or("set AGENT_HOME")?.join("out").join(FOLDER);
        let folder = out.join(format!("{check}-{}-{}", now_ms(), process::id()));
        Ok(Self {
            folder,
            scenarios: Vec::new(),
        })
    }

    /// Runs a flow. Its summary and the index are written however it ends.
    pub fn scenario(
        &mut self,
        config: &Config,
        id: &str,
        flow: impl FnOnce(&mut Steps) -> Result,
    ) -> Result {
        let folder = self.folder.join(id);
        let (ledger, summary_path) = (folder.join("steps.jsonl"), folder.join("step-summary.json"));
        written(&folder, create_private_dir(&folder))?;
        let mut steps = Steps {
            config,
            lines: written(&ledger, File::create(&ledger))?,
            folder,
            passed: 0,
            last_good: None,
            failing: None,
            screenshots: Vec::new(),
        };
        let ended = flow(&mut steps);
        let summary = json!({
            "scenario_id": id,
            "status": if ended.is_ok() { "passed" } else { "failed" },
            "passed_steps": steps.passed,
            "step_ledger_path": ledger,
            "step_summary_path": summary_path,
            "failing_step_id": steps.failing,
            "last_successful_step_id": steps.last_good,
            "screenshots": steps.screenshots,
            "error": ended.as_ref().err(),
        });
        written(&summary_path, write_pretty(&summary_path, &summary))?;
        self.scenarios.push(summary);
        let index = self.folder.join("artifact-index.json");
        written(
            &index,
            write_pretty(&index, &json!({"scenarios": self.scenarios})),
        )?;
        ended.map_err(|error| format!("{id}: {error}; see {}", index.display()))
    }
}

pub struct Steps<'a> {
    pub config: &'a Config,
    folder: PathBuf,
    lines: File,
    passed: u32,
    last_good: Option<String>,
    failing: Option<String>,
    screenshots: Vec<PathBuf>,
}

/// Starts the product, and ends it when the step's time is up.
pub struct Product(Duration);

impl Product {
    /// The envelope of a command, whether it succeeded or failed.
    pub fn envelope(&self, args: &[&str], stdin: &str) -> Result<Json> {
        let all = [&["--format", "json", "--error-format", "json"], args].concat();
        let command = duct::cmd(PRODUCT, all).stdin_bytes(stdin).unchecked();
        let failed = |error: io::Error| format!("cannot run macos-agent: {error}");
        let running = command
            .stdout_capture()
            .stderr_capture()
            .start()
            .map_err(failed)?;
        let Some(output) = running.wait_timeout(self.0).map_err(failed)? else {
            // This signal lets it release its keys and end its tools.
            for pid in running
                .pids()
                .into_iter()
                .filter_map(|pid| Pid::from_raw(pid as i32))
            {
                let _ = kill_process(pid, Signal::TERM);
            }
            let _ = running.wait();
            return Err(format!(
                "the step timed out after {} ms",
                self.0.as_millis()
            ));
        };
        let printed = if output.status.success() {
            &output.stdout
        } else {
            &output.stderr
        };
        serde_json::from_slice(printed)
            .map_err(|_| format!("no JSON was printed ({})", output.status))
    }

    /// The `result` of a command that must succeed.
    pub fn run(&self, args: &[&str]) -> Result<Json> {
        self.run_with_stdin(args, "")
    }

    pub fn run_with_stdin(&self, args: &[&str], stdin: &str) -> Result<Json> {
        let mut envelope = self.envelope(args, stdin)?;
        match envelope.get("error") {
            Some(error) => Err(format!("`{}` failed: {error}", args.join(" "))),
            None => Ok(envelope["result"].take()),
        }
    }
}

impl Steps<'_> {
    /// For clean-up, which is no step.
    pub fn product(&self) -> Product {
        Product(self.config.step_timeout)
    }

    /// One line of the ledger. Results stay out of it: they show the user's screen and clipboard.
    pub fn step<T>(&mut self, id: &str, work: impl FnOnce(&Product) -> Result<T>) -> Result<T> {
        let start = Instant::now();
        let ended = work(&self.product());
        let id = format!("{}-{id}", self.passed + 1);
        let line = json!({
            "step_id": id,
            "ok": ended.is_ok(),
            "elapsed_ms": start.elapsed().as_millis(),
            "error": ended.as_ref().err(),
        });
        written(&self.folder, writeln!(self.lines, "{line}"))?;
        match ended {
            Ok(_) => (self.passed, self.last_good) = (self.passed + 1, Some(id.clone())),
            Err(_) => self.failing = Some(id.clone()),
        }
        ended.map_err(|error| format!("step {id}: {error}"))
    }

    pub fn run(&mut self, id: &str, args: &[&str]) -> Result<Json> {
        self.step(id, |product| product.run(args))
    }

    /// A step that looks until it gets a value.
    pub fn until<T>(
        &mut self,
        id: &str,
        look: impl Fn(&Product) -> Result<Option<T>>,
    ) -> Result<T> {
        let deadline = Instant::now() + self.config.step_timeout;
        self.step(id, |product| {
            loop {
                match look(product)? {
                    Some(value) => return Ok(value),
                    None if Instant::now() < deadline => thread::sleep(POLL),
                    None => return Err("it did not happen within the step's time".into()),
                }
            }
        })
    }

    pub fn activate(&mut self, app: &str) -> Result {
        let wait_ms = (self.config.step_timeout / 2).as_millis().to_string();
        self.run(
            &format!("activate-{app}"),
            &["window", "activate", "--app", app, "--wait-ms", &wait_ms],
        )?;
        self.run(
            &format!("{app}-in-front"),
            &["wait", "app-active", "--app", app],
        )
        .map(drop)
    }

    /// Moves the focus from one app to another, and expects the loss to be noticed.
    pub fn drift(&mut self, from: &str, to: &str) -> Result {
        self.activate(to)?;
        self.step("drift-is-noticed", |product| {
            let envelope = product.envelope(&["wait", "app-active", "--app", from], "")?;
            super::require(
                envelope["error"]["code"] == "TIMEOUT",
                format!("it answered {envelope}"),
            )
        })
    }

    pub fn screenshot(&mut self, name: &str) -> Result {
        let path = self.folder.join(format!("{name}.png"));
        self.step(&format!("screenshot-{name}"), |product| {
            product.run(&[
                "observe",
                "screenshot",
                "--active-window",
                "--path",
                &path.to_string_lossy(),
            ])?;
            image::open(&path)
                .map(drop)
                .map_err(|error| error.to_string())
        })?;
        self.screenshots.push(path);
        Ok(())
    }
}
