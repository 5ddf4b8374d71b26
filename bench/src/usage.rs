//! The time and memory of one process.

use anyhow::{Result, ensure};
use std::process::Command;
use std::time::Instant;
use wait4::Wait4;

pub struct Usage {
    pub wall_ms: f64,
    /// User and system time, which other work on the machine disturbs less.
    pub cpu_ms: f64,
    /// Peak resident size, in millions of bytes.
    pub megabytes: f64,
}

/// Runs a command that must succeed.
pub fn of(command: &mut Command) -> Result<Usage> {
    let start = Instant::now();
    let ended = command.spawn()?.wait4()?;
    let wall = start.elapsed();
    ensure!(ended.status.success(), "{command:?}: {}", ended.status);
    Ok(Usage {
        wall_ms: wall.as_secs_f64() * 1e3,
        cpu_ms: (ended.rusage.utime + ended.rusage.stime).as_secs_f64() * 1e3,
        megabytes: ended.rusage.maxrss as f64 / 1e6,
    })
}

pub fn median(runs: &[Usage], figure: impl Fn(&Usage) -> f64) -> f64 {
    let mut values: Vec<f64> = runs.iter().map(figure).collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// How many times longer the median of `slow` takes: by the clock, and in CPU time.
pub fn ratios(slow: &[Usage], fast: &[Usage]) -> (f64, f64) {
    let ratio = |figure: fn(&Usage) -> f64| median(slow, figure) / median(fast, figure);
    (ratio(|run| run.wall_ms), ratio(|run| run.cpu_ms))
}
