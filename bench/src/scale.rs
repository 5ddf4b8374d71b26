//! Time and memory on the fixture backend, as a synthetic page grows tenfold and tenfold again.

use crate::Setup;
use crate::table::{Figure, Table};
use crate::usage::{self, Usage};
use anyhow::{Result, ensure};
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;
use tempfile::TempDir;

const SIZES: [usize; 3] = [3_000, 30_000, 300_000];
const MEMORY_BUDGET_AT: usize = 30_000;
/// The sizes take turns, since a virtual machine's speed drifts from one second to the next.
const ROUNDS: usize = 7;
const COMMANDS: [&str; 4] = [
    "ax list",
    "snapshot --raw",
    "diff snapshot",
    "diff snapshot --raw",
];

/// A scrolling page of rows, each a group of a text and a button, written out as a recording is.
fn write_page(path: &Path, nodes: usize) -> Result<()> {
    let open = |role: &str, [x, y, w, h]: [usize; 4], more: &str| {
        let frame = format!(r#"{{"x":{x},"y":{y},"w":{w},"h":{h}}}"#);
        format!(r#"{{"attributes":{{"AXRole":"{role}","AXFrame":{frame}{more}}},"children":["#)
    };
    let mut out = BufWriter::new(File::create(path)?);
    let window = open("AXWindow", [0, 0, 800, 600], r#","AXTitle":"Page""#);
    let area = open("AXScrollArea", [0, 0, 800, 600], "");
    write!(out, r#"{{"app":{{"name":"Reader"}},"root":{window}{area}"#)?;
    for row in 0..nodes / 3 {
        let (y, value) = (row * 24, format!(r#","AXValue":"Item {row}""#));
        let group = open("AXGroup", [0, y, 800, 24], "");
        let text = open("AXStaticText", [0, y, 400, 24], &value);
        let button = open("AXButton", [400, y, 100, 24], r#","AXTitle":"Delete""#);
        let comma = if row == 0 { "" } else { "," };
        write!(out, "{comma}{group}{text}]}},{button}]}}]}}")?;
    }
    write!(out, "]}}]}}}}")?;
    Ok(out.flush()?)
}

/// One command on one page, with the state that its earlier runs left.
struct Case<'a> {
    setup: &'a Setup,
    page: &'a Path,
    line: &'a str,
    home: TempDir,
}

impl Case<'_> {
    fn run(&self, format: &str) -> Result<Usage> {
        let mut command = self.setup.product(self.home.path());
        command
            .args(self.line.split(' '))
            .args(["--format", format, "--fixture"])
            .arg(self.page)
            .stdout(File::create(self.home.path().join("output"))?);
        usage::of(&mut command)
    }

    fn lines_printed(&self) -> Result<usize> {
        let output = File::open(self.home.path().join("output"))?;
        Ok(BufReader::new(output).lines().count())
    }

    /// The first run, which also sets a diff's baseline, and gives the peak of memory so far.
    fn warm_up(&self, nodes: usize) -> Result<f64> {
        let first = self.run("text")?;
        let is_whole = self.line == "diff snapshot" || self.lines_printed()? >= nodes;
        ensure!(is_whole, "`{}` left some of {nodes} nodes out", self.line);
        Ok(match nodes {
            MEMORY_BUDGET_AT => first.megabytes.max(self.run("json")?.megabytes),
            _ => first.megabytes,
        })
    }
}

pub fn measure(setup: &Setup, table: &mut Table) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let pages = SIZES.map(|nodes| folder.path().join(format!("{nodes}.json")));
    for (page, nodes) in pages.iter().zip(SIZES) {
        write_page(page, nodes)?;
    }
    for line in COMMANDS {
        let mut sizes = Vec::new();
        for (page, nodes) in pages.iter().zip(SIZES) {
            let home = tempfile::tempdir()?;
            let case = Case {
                setup,
                page,
                line,
                home,
            };
            let first_peak = case.warm_up(nodes)?;
            sizes.push((case, first_peak, Vec::new()));
        }
        for _ in 0..ROUNDS {
            for (case, _, runs) in &mut sizes {
                runs.push(case.run("text")?);
            }
        }
        let mut smaller: Option<&[Usage]> = None;
        for ((_, first_peak, runs), nodes) in sizes.iter().zip(SIZES) {
            let peaks = runs.iter().map(|run| run.megabytes);
            let memory = Figure::new(peaks.fold(*first_peak, f64::max), 0, "MB");
            let mut figures = vec![
                Figure::new(usage::median(runs, |run| run.wall_ms), 0, "ms"),
                match nodes {
                    MEMORY_BUDGET_AT => memory.at_most(150),
                    _ => memory,
                },
            ];
            if let Some(smaller) = smaller.replace(runs) {
                let (wall, cpu) = usage::ratios(runs, smaller);
                figures.push(Figure::new(wall, 1, "times").at_most(13));
                figures.push(Figure::new(cpu, 1, "times the CPU"));
            }
            table.row(&format!("`{line}`, {nodes} nodes"), &figures);
        }
    }
    Ok(())
}
