//! The sample jobs, each step as a call of its own, in order on one `demo` desktop.

use crate::mac::{Mac, Route};
use crate::table::{Figure, Table};
use crate::{Setup, in_repository, json_files, tokens};
use anyhow::{Context, Result};
use serde_json::Value as Json;
use std::fs;
use std::path::Path;

const UNITS: [&str; 4] = ["calls", "processes", "AX calls", "tokens"];

/// Counts in the order of [`UNITS`].
type Counts = [usize; 4];

fn add(sum: &mut Counts, more: Counts) {
    for (sum, more) in sum.iter_mut().zip(more) {
        *sum += more;
    }
}

fn figures(counts: Counts) -> Vec<Figure> {
    let figure = |(count, unit)| Figure::count(count, unit);
    counts.into_iter().zip(UNITS).map(figure).collect()
}

fn run(mac: &Mac, job: &Path) -> Result<Counts> {
    let scenario: Json = serde_json::from_slice(&fs::read(job)?)?;
    let mut counts = Counts::default();
    for step in scenario["steps"].as_array().context("no steps")? {
        let args: Vec<String> = serde_json::from_value(step["args"].clone())?;
        let cost = mac.run_args(&args)?;
        let read = tokens::count(&cost.stdout);
        add(&mut counts, [1, cost.processes, cost.ax_calls, read]);
    }
    Ok(counts)
}

pub fn measure(setup: &Setup, table: &mut Table) -> Result<()> {
    for route in Route::ALL {
        let mac = Mac::start(setup, route, "demo")?;
        let mut total = Counts::default();
        for job in json_files(&in_repository("fixtures/scenarios/jobs")) {
            let name = job.file_stem().unwrap_or_default().display();
            let work = format!("Job {name}, {}", route.name());
            let counts = run(&mac, &job).context(work.clone())?;
            table.row(&work, &figures(counts));
            add(&mut total, counts);
        }
        table.row(&format!("All jobs, {}", route.name()), &figures(total));
    }
    Ok(())
}
