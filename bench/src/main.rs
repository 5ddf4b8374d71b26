//! Measures built binaries from outside and prints one table. `scripts/bench` builds and runs it.

mod calls;
mod jobs;
mod mac;
mod scale;
mod server;
mod table;
mod tokens;
mod usage;

use anyhow::{Context, Result, bail};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};
use table::Table;

type Part = fn(&Setup, &mut Table) -> Result<()>;

/// Memory comes before the tokenizer is loaded, since a child's peak starts at its parent's size.
const PARTS: [(&str, Part); 5] = [
    ("scale", scale::measure),
    ("server", server::measure),
    ("calls", calls::measure),
    ("jobs", jobs::measure),
    ("tokens", tokens::measure),
];

/// So that a busy machine cuts no walk short.
const PATIENCE_MS: &str = "600000";

pub struct Setup {
    binaries: PathBuf,
    /// Empty if they are absent.
    recordings: Vec<PathBuf>,
}

impl Setup {
    /// The product, with a home of its own and nothing of the caller's environment.
    fn product(&self, home: &Path) -> Command {
        let mut command = Command::new(self.binaries.join("macos-agent"));
        command
            .env_clear()
            .env("HOME", home)
            .env("AGENTS_MACOS_AGENT_TIMEOUT_MS", PATIENCE_MS);
        command
    }
}

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn json_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files: Vec<_> = entries.map(|entry| entry.path()).collect();
    files.retain(|file| file.extension().is_some_and(|ending| ending == "json"));
    files.sort();
    files
}

fn main() -> Result<ExitCode> {
    let mut args = env::args().skip(1);
    let binaries = args.next().context("run this through scripts/bench")?;
    let chosen: Vec<String> = args.collect();
    let names = PARTS.map(|(name, _)| name);
    if let Some(unknown) = chosen.iter().find(|name| !names.contains(&name.as_str())) {
        bail!(
            "there is no part {unknown}; choose from {}",
            names.join(", ")
        );
    }
    let recordings =
        env::var_os("AX_TREES").map_or(in_repository("../shared/ax-trees"), Into::into);
    let setup = Setup {
        binaries: fs::canonicalize(&binaries).context(binaries)?,
        recordings: json_files(&recordings),
    };
    let mut table = Table::start();
    for (name, measure) in PARTS {
        let is_chosen = chosen.is_empty() || chosen.iter().any(|wanted| wanted == name);
        if is_chosen && let Err(error) = measure(&setup, &mut table) {
            table.failed(name, &error);
        }
    }
    Ok(table.end())
}
