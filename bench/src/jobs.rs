//! The sample jobs, each step as a call of its own, in order on one `demo` desktop.

use crate::mac::{Mac, Route};
use crate::table::{Figure, Table};
use crate::{Setup, in_repository, json_files, tokens};
use anyhow::ensure;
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

fn figures(counts: Counts, limited: &str, most: Option<u32>) -> Vec<Figure> {
    let figure = |(count, unit)| match most.filter(|_| unit == limited) {
        Some(most) => Figure::count(count, unit).at_most(most),
        None => Figure::count(count, unit),
    };
    counts.into_iter().zip(UNITS).map(figure).collect()
}

fn run(mac: &Mac, job: &Path) -> Result<Counts> {
    let scenario: Json = serde_json::from_slice(&fs::read(job)?)?;
    let mut counts = Counts::default();
    for step in scenario["steps"].as_array().context("no steps")? {
        let args: Vec<String> = serde_json::from_value(step["args"].clone())?;
        let cost = mac.run_args(&args)?;
        ensure!(
            cost.osascript_starts <= 1,
            "{args:?} started `osascript` {} times",
            cost.osascript_starts
        );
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
            // Half of what reading the whole list after each scroll takes.
            let most = name
                .to_string()
                .ends_with("far-switch")
                .then(|| route.pick(5900, 3800));
            table.row(&work, &figures(counts, "AX calls", most));
            add(&mut total, counts);
        }
        table.row(
            &format!("All jobs, {}", route.name()),
            &figures(total, "processes", route.pick(None, Some(35))),
        );
    }
    Ok(())
}
