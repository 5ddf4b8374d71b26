//! Processes and AX calls, as the simulator counts them. A figure counts only if the answer is right.

use crate::Setup;
use crate::mac::{Chunk, Cost, Mac, Route};
use crate::table::{Figure, Table};
use anyhow::{Context, Result, ensure};
use serde_json::{Value as Json, json};
use std::fs;
use std::path::Path;
use tempfile::NamedTempFile;

/// The pauses after an action that changes something. The first look runs within them, which is left aside.
const SETTLING_MS: f64 = 280.0;
const PAGE: &str = "web-api-reference.json";
const GATED_CLICK: &str = "ax click --app Editor --role AXButton --title-contains Submit \
    --gate-app-active --gate-window-present --gate-ax-unique --postcondition-focused true \
    --wait-timeout-ms 2000 --wait-poll-ms 75";

pub fn measure(setup: &Setup, table: &mut Table) -> Result<()> {
    let window = window_of_200_nodes()?;
    for route in Route::ALL {
        actions(&Mac::start(setup, route, window.path())?, route, table)?;
        among_2000_nodes(setup, route, table)?;
    }
    chunks(
        &Mac::start(setup, Route::Hammerspoon, window.path())?,
        table,
    )?;
    let Some(page) = setup.recordings.iter().find(|file| file.ends_with(PAGE)) else {
        table.lacks_recordings("Large page: `snapshot -i`, `ax click --ref`, `ax list`");
        return Ok(());
    };
    for route in Route::ALL {
        let mac = Mac::start(setup, route, page)?;
        links(&mac, route, page, table)?;
        snapshot_and_ref(&mac, route, table)?;
    }
    Ok(())
}

fn window_of_200_nodes() -> Result<NamedTempFile> {
    let row = json!([{"role": "AXStaticText", "value": "Item {i}"}, {"role": "AXButton", "title": "Delete"}]);
    let content = json!([
        {"role": "AXButton", "title": "Submit", "attributes": {"AXFocused": false},
         "on": {"AXPress": {"focus": "self"}}},
        {"role": "AXCheckBox", "title": "Wrap"},
        {"role": "AXCheckBox", "title": "Ruler"},
        {"role": "AXTextField", "title": "Search"},
        {"role": "AXRow", "repeat": 65, "children": row},
    ]);
    let window = json!({"role": "AXWindow", "title": "Draft", "frame": [0, 0, 600, 400], "children": content});
    let file = NamedTempFile::new()?;
    serde_json::to_writer(&file, &json!({"app": {"name": "Editor"}, "root": window}))?;
    Ok(file)
}

fn processes(cost: &Cost) -> Figure {
    Figure::count(cost.processes, "processes")
}

fn ax_calls(cost: &Cost) -> Figure {
    Figure::count(cost.ax_calls, "AX calls")
}

fn actions(mac: &Mac, route: Route, table: &mut Table) -> Result<()> {
    let (result, cost) = mac.result(GATED_CLICK)?;
    ensure!(result["delivery"] == "verified", "{result}");
    let figures = [
        processes(&cost).at_most(route.pick(2, 1)),
        ax_calls(&cost).at_most(route.pick(550, 330)),
    ];
    let name = route.name();
    table.row(&format!("Gated `ax click`, 200 nodes, {name}"), &figures);

    let cost = mac.run("click Wrap")?;
    ensure!(cost.stdout.contains(r#""Wrap" = on"#), "{}", cost.stdout);
    let figures = [
        processes(&cost).at_most(route.pick(3, 1)),
        ax_calls(&cost).at_most(route.pick(1300, 900)),
    ];
    table.row(
        &format!("`click` with its diff, 200 nodes, {name}"),
        &figures,
    );
    if let Route::Jxa = route {
        estimate("`click` with its diff", &cost, SETTLING_MS, table);
        let cost = mac.run("snapshot")?;
        let per_node = Figure::new(cost.bridge_calls as f64 / 200.0, 1, "bridge calls a node");
        table.row("`snapshot`, 200 nodes, JXA", &[per_node.at_most(35)]);
        estimate("`snapshot`", &cost, 0.0, table);
        estimate(
            "`click --no-changes`",
            &mac.run("click Wrap --no-changes")?,
            0.0,
            table,
        );
    }
    Ok(())
}

fn estimate(work: &str, cost: &Cost, pauses_ms: f64, table: &mut Table) {
    let seconds = |starts, unit| Figure::new(cost.seconds_on_a_mac(starts, pauses_ms), 2, unit);
    let figures = [
        seconds(cost.osascript_starts, "s from the shell"),
        seconds(0, "s over MCP"),
    ];
    table.row(
        &format!("Estimate for a Mac: {work}, 200 nodes, JXA"),
        &figures,
    );
}

fn among_2000_nodes(setup: &Setup, route: Route, table: &mut Table) -> Result<()> {
    let cell = json!({"role": "AXCell", "description": "c{i}", "repeat": 20, "size": [60, 10]});
    let row = json!({"role": "AXRow", "layout": "row", "repeat": 95, "size": [0, 10], "children": [cell]});
    let content =
        json!([{"role": "AXTable", "children": [row]}, {"role": "AXCheckBox", "title": "Totals"}]);
    let window = json!({"role": "AXWindow", "title": "Sheet", "frame": [0, 0, 1400, 1300], "children": content});
    let file = NamedTempFile::new()?;
    serde_json::to_writer(&file, &json!({"app": {"name": "Editor"}, "root": window}))?;
    let mac = Mac::start(setup, route, file.path())?;
    let shot = mac.run("snapshot -s Totals")?.stdout;
    let line = shot
        .lines()
        .find(|line| line.contains("[checkbox]"))
        .context("no checkbox")?;
    let reference = line.split_whitespace().next().unwrap_or_default();
    let (result, cost) = mac.result(&format!("click {reference} --no-changes"))?;
    ensure!(result["delivery"] == "verified", "{result}");
    let work = format!("`click @ref --no-changes`, 2,000 nodes, {}", route.name());
    table.row(&work, &[ax_calls(&cost).at_most(150)]);
    Ok(())
}

/// What is sent to `hs`, and how a wait spends its time.
fn chunks(mac: &Mac, table: &mut Table) -> Result<()> {
    let (chunks, stderr) = mac.tap("wait --text Never --timeout 5000 --error-format json")?;
    ensure!(stderr.contains(r#""TIMEOUT""#), "{stderr}");
    let is_walk = |chunk: &&Chunk| chunk.lua.contains(r#""op":"read""#);
    let (walks, checks): (Vec<_>, Vec<_>) = chunks.iter().partition(is_walk);
    ensure!(!walks.is_empty(), "no walk was recognised");
    let between = checks.iter().map(|chunk| chunk.ax_calls).sum();
    let figures = [
        Figure::count(walks.len(), "walks").at_most(4),
        Figure::count(checks.len(), "checks").at_most(50),
        Figure::count(between, "AX calls in checks").at_most(0),
    ];
    table.row("`wait --text` for 5 s of no change, Hammerspoon", &figures);

    let mut most = 0;
    for Chunk { lua, .. } in chunks.iter().chain(&mac.tap(GATED_CLICK)?.0) {
        let request = lua.find(r#"'{"protocol""#).zip(lua.find("]}'"));
        let (start, end) = request.context("no request in the chunk")?;
        most = most.max(lua.len() - (end + 1 - start));
    }
    let figures = [Figure::count(most, "bytes").at_most(1000)];
    table.row("Lua sent with each call, beside the request", &figures);
    Ok(())
}

fn count(node: &Json, test: &dyn Fn(&Json) -> bool) -> usize {
    let children = node["children"].as_array().into_iter().flatten();
    usize::from(test(node)) + children.map(|child| count(child, test)).sum::<usize>()
}

fn nodes(result: &Json) -> Result<&[Json]> {
    Ok(result["nodes"].as_array().context("no nodes")?)
}

fn links(mac: &Mac, route: Route, page: &Path, table: &mut Table) -> Result<()> {
    let recorded: Json = serde_json::from_slice(&fs::read(page)?)?;
    let size = count(&recorded["root"], &|_| true);
    let links = count(&recorded["root"], &|node| {
        node["attributes"]["AXRole"] == "AXLink"
    });
    let (all, cost) = mac.result("ax list --role AXLink")?;
    ensure!(nodes(&all)?.len() == links, "not all {links} links came");
    let per_node = Figure::new(cost.ax_calls as f64 / size as f64, 2, "AX calls a node");
    let figures = [processes(&cost), per_node.at_most(route.pick(3.0, 1.3))];
    let name = route.name();
    let work = format!("Large page: `ax list --role AXLink`, {name}");
    table.row(&work, &figures);

    let (first, cost) = mac.result("ax list --role AXLink --limit 5")?;
    ensure!(nodes(&first)? == &nodes(&all)?[..5], "{first}");
    let figures = [processes(&cost), ax_calls(&cost).at_most(1000)];
    let work = format!("Large page: the same with `--limit 5`, {name}");
    table.row(&work, &figures);
    Ok(())
}

fn snapshot_and_ref(mac: &Mac, route: Route, table: &mut Table) -> Result<()> {
    let snapshot = mac.run("snapshot -i")?;
    let figures = [
        processes(&snapshot).at_most(1),
        ax_calls(&snapshot).at_most(route.pick(4000, 1500)),
        Figure::count(snapshot.stdout.len(), "bytes").at_most(2000),
    ];
    let name = route.name();
    table.row(&format!("Large page: `snapshot -i`, {name}"), &figures);

    let mut dearest = Cost::default();
    for line in snapshot.stdout.lines().filter(|l| l.contains("[link]")) {
        let reference = line.split_whitespace().next().unwrap_or_default();
        let cost = mac.run(&format!("ax click --ref {reference}"))?;
        dearest.processes = dearest.processes.max(cost.processes);
        dearest.ax_calls = dearest.ax_calls.max(cost.ax_calls);
    }
    ensure!(dearest.processes > 0, "the snapshot shows no link");
    let figures = [
        processes(&dearest).at_most(1),
        ax_calls(&dearest).at_most(150),
    ];
    let work = format!("Large page: `ax click --ref`, dearest link, {name}");
    table.row(&work, &figures);
    Ok(())
}
