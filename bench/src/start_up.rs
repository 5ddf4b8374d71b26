//! `apps list` in test mode, in turns with a Rust program that does nothing.

use crate::table::{Figure, Table};
use crate::{Setup, usage};
use anyhow::Result;
use std::fs;
use std::process::{Command, Stdio};

const PAIRS: usize = 1000;

pub fn measure(setup: &Setup, table: &mut Table) -> Result<()> {
    let home = tempfile::tempdir()?;
    fs::write(home.path().join("empty.rs"), "fn main() {}")?;
    let mut rustc = Command::new("rustc");
    rustc.args(["-O", "-Cstrip=debuginfo", "--out-dir"]);
    usage::of(rustc.arg(home.path()).arg(home.path().join("empty.rs")))?;

    let mut empty = Command::new(home.path().join("empty"));
    empty.env_clear().stdout(Stdio::null());
    let mut product = setup.product(home.path());
    product
        .args(["apps", "list"])
        .env("AGENTS_MACOS_AGENT_TEST_MODE", "1")
        .stdout(Stdio::null());
    let (mut ours, mut floor) = (Vec::new(), Vec::new());
    for _ in 0..PAIRS {
        ours.push(usage::of(&mut product)?);
        floor.push(usage::of(&mut empty)?);
    }
    let (wall, cpu) = usage::ratios(&ours, &floor);
    let figures = [
        Figure::new(usage::median(&ours, |run| run.wall_ms), 2, "ms"),
        Figure::new(wall, 2, "times").at_most(2.5),
        Figure::new(cpu, 2, "times the CPU"),
    ];
    table.row(
        "Start-up: `apps list` against an empty Rust program",
        &figures,
    );
    Ok(())
}
