//! What one large window costs the commands beside it: CPU for its stored refs, and a server's memory.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use serde_json::{Value as Json, json};
use wait4::Wait4;

use crate::table::{Figure, Table};
use crate::{Setup, usage};

const NODES: usize = 5000;
const LOOKS: usize = 16;

pub fn measure(setup: &Setup, table: &mut Table) -> Result<()> {
    let app = |name: &str, count: usize| {
        let buttons = json!([{"role": "AXButton", "title": "Item {i}", "repeat": count, "frame": [0, 30, 50, 20]}]);
        json!({"app": {"name": name}, "root": {"role": "AXWindow", "title": name, "frame": [0, 0, 800, 600], "children": buttons}})
    };
    let folder = tempfile::tempdir()?;
    let desktop = folder.path().join("desktop.json");
    fs::write(
        &desktop,
        json!({"apps": [app("Large", NODES), app("Small", 5)]}).to_string(),
    )?;
    stored_refs(setup, &desktop, table)?;
    memory(setup, &desktop, table)
}

fn stored_refs(setup: &Setup, desktop: &Path, table: &mut Table) -> Result<()> {
    let run = |home: &Path, args: &[&str]| {
        let mut command = setup.product(home);
        usage::of(
            command
                .args(args)
                .arg("--fixture")
                .arg(desktop)
                .stdout(Stdio::null()),
        )
    };
    let (with, without) = (tempfile::tempdir()?, tempfile::tempdir()?);
    run(with.path(), &["snapshot", "--raw", "--app", "Large"])?;
    let (mut slow, mut fast) = (Vec::new(), Vec::new());
    for _ in 0..7 {
        slow.push(run(with.path(), &["snapshot", "--app", "Small"])?);
        fast.push(run(without.path(), &["snapshot", "--app", "Small"])?);
    }
    let ratio = Figure::new(usage::ratios(&slow, &fast).1, 1, "times the CPU");
    table.row(
        "`snapshot` of a small app beside 5,000 stored refs",
        &[ratio.at_most(2)],
    );
    Ok(())
}

fn memory(setup: &Setup, desktop: &Path, table: &mut Table) -> Result<()> {
    let home = tempfile::tempdir()?;
    let mut command = setup.product(home.path());
    command.args(["mcp", "--fixture"]).arg(desktop);
    let mut server = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let mut stdin = server.stdin.take().context("no pipe")?;
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}});
    writeln!(
        stdin,
        "{}",
        json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": hello})
    )?;
    writeln!(
        stdin,
        "{}",
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"})
    )?;
    for id in 1..=LOOKS {
        let look = json!({"name": "snapshot", "arguments": {"app": "Large"}});
        writeln!(
            stdin,
            "{}",
            json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": look})
        )?;
    }
    for line in BufReader::new(server.stdout.take().context("no pipe")?)
        .lines()
        .skip(1)
        .take(LOOKS)
    {
        let reply: Json = serde_json::from_str(&line?)?;
        ensure!(reply["result"]["isError"] == false, "{reply}");
    }
    drop(stdin);
    let peak = Figure::new(server.wait4()?.rusage.maxrss as f64 / 1e6, 0, "MB");
    table.row(
        "An MCP server after 16 parallel looks at 5,000 nodes",
        &[peak.at_most(120)],
    );
    Ok(())
}
