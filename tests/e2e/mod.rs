//! What the two suites for a real Mac share.
//!
//! With the opt-in, a suite runs its real checks. Without it they show as ignored, and the suite
//! rehearses them instead: it starts itself again, opted in, on the simulator's `demo` desktop.
// Each suite uses its own part of this.
#![allow(dead_code, unused_imports)]

mod config;
mod steps;

pub use config::{App, Config};
pub use steps::{Artifacts, Product, Steps};

use crate::harness::{Json, Mac, Run, read_json};
use libtest_mimic::{Arguments, Completion, Trial};
use std::env;
use std::path::PathBuf;
use std::process::ExitCode;

pub type Result<T = (), E = String> = std::result::Result<T, E>;

pub struct RealCheck {
    pub name: &'static str,
    pub mutates: bool,
    pub apps: &'static [App],
    pub run: fn(&Config, &mut Artifacts) -> Result,
}

pub type Rehearsal = (&'static str, fn());

pub fn main(checks: &'static [RealCheck], rehearsals: &[Rehearsal]) -> ExitCode {
    let mut arguments = Arguments::from_args();
    let config = match Config::from_environment() {
        Ok(config) => config,
        Err(problem) => {
            eprintln!("error: {problem}");
            return ExitCode::from(2);
        }
    };
    let mut trials: Vec<_> = checks
        .iter()
        .map(|check| trial(check, config.clone()))
        .collect();
    // libtest-mimic does not read this variable.
    let threads = env::var("RUST_TEST_THREADS").ok();
    arguments.test_threads = arguments.test_threads.or_else(|| threads?.parse().ok());
    match config {
        // There is one keyboard.
        Some(_) => arguments.test_threads = Some(1),
        None => trials.extend(rehearsals.iter().map(|&(name, rehearse)| {
            Trial::test(format!("simulated::{name}"), move || {
                rehearse();
                Ok(())
            })
        })),
    }
    libtest_mimic::run(&arguments, trials).exit_code()
}

/// The reason is found as it runs, so that `--include-ignored` cannot stand in for the opt-in.
fn trial(check: &'static RealCheck, config: Option<Config>) -> Trial {
    Trial::ignorable_test(check.name, move || {
        let lacking = |variable: &str| Ok(Completion::ignored_with(format!("set {variable}")));
        let Some(config) = config else {
            return lacking("MACOS_AGENT_REAL_E2E=1");
        };
        if check.mutates && !config.mutating {
            return lacking("MACOS_AGENT_REAL_E2E_MUTATING=1");
        }
        if !check.apps.iter().all(|app| config.apps.contains(app)) {
            let keys: Vec<_> = check.apps.iter().map(|app| app.key()).collect();
            return lacking(&format!("MACOS_AGENT_REAL_E2E_APPS={}", keys.join(",")));
        }
        let mut artifacts = Artifacts::new(check.name)?;
        (check.run)(&config, &mut artifacts)?;
        Ok(Completion::Completed)
    })
}

pub fn require(holds: bool, otherwise: impl Into<String>) -> Result {
    holds.then_some(()).ok_or_else(|| otherwise.into())
}

/// Runs this suite on a simulated Mac. Each setting is the end of a variable's name, and a value.
pub fn rehearse(mac: &Mac, settings: &[(&str, &str)], args: &[&str]) -> Run {
    let variable =
        |(end, value): &(&str, &str)| (format!("{}{end}", config::OPT_IN), value.to_string());
    let patience = crate::harness::PATIENCE_MS.to_string();
    let settings = [&[("_STEP_TIMEOUT_MS", &*patience)], settings].concat();
    let mut suite = mac.program(env::current_exe().unwrap());
    Run::of(suite.args(args).envs(settings.iter().map(variable)))
}

/// The artifact index of the one check that has run.
pub fn artifact_index(mac: &Mac) -> Json {
    let runs = mac
        .home()
        .join("out")
        .join(steps::FOLDER)
        .read_dir()
        .unwrap();
    let runs: Vec<PathBuf> = runs.map(|run| run.unwrap().path()).collect();
    assert_eq!(runs.len(), 1);
    read_json(runs[0].join("artifact-index.json"))
}
