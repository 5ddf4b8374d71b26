//! `clean`: removes the old files that this tool wrote into the default output folder.

use std::fs;
use std::path::Path;
use std::time::Duration;

use clap::Args;
use serde::Serialize;

use crate::commands::run::{Kind, Run};
use crate::environment;
use crate::error::{Error, Result};
use crate::output::{Outcome, Report};
use crate::session::Session;

/// A folder below the output folder, and how the names of our files in it begin.
const OURS: [(&str, &str); 3] = [
    ("macos-agent-trace", "trace-"),
    ("", "macos-agent-scenario-"),
    ("", "macos-agent-debug-bundle-"),
];

#[derive(Debug, Args)]
pub struct Clean {
    /// Keep what is younger than this
    #[arg(long, value_name = "DAYS", default_value = "7")]
    older_than: u32,
}

#[derive(Serialize)]
struct Cleaned {
    removed: Vec<String>,
    dry_run: bool,
}

/// Other tools share the folder, so a name must also go on with nothing but our numbers.
fn is_ours(path: &Path, start: &str) -> bool {
    let name = path
        .file_stem()
        .and_then(|name| name.to_str())
        .and_then(|name| name.strip_prefix(start));
    name.is_some_and(|name| name.split('-').all(|part| part.parse::<u64>().is_ok()))
}

impl Run for Clean {
    fn kind(&self) -> Kind {
        Kind::Other
    }

    fn run(&self, _: &Session) -> Result<Outcome> {
        self.clean(false)
    }

    fn dry_run(&self, _: &Session) -> Result<Outcome> {
        self.clean(true)
    }
}

impl Clean {
    fn clean(&self, dry_run: bool) -> Result<Outcome> {
        let age = Duration::from_secs(u64::from(self.older_than) * 24 * 3600);
        let mut removed = Vec::new();
        for (folder, start) in OURS {
            for entry in fs::read_dir(environment::out_dir().join(folder))
                .into_iter()
                .flatten()
                .flatten()
            {
                let (path, Ok(about)) = (entry.path(), entry.metadata()) else {
                    continue;
                };
                let is_old = about
                    .modified()
                    .is_ok_and(|time| time.elapsed().is_ok_and(|passed| passed >= age));
                if !is_old || about.is_symlink() || !is_ours(&path, start) {
                    continue;
                }
                let remove = if about.is_dir() {
                    fs::remove_dir_all
                } else {
                    fs::remove_file
                };
                if !dry_run {
                    remove(path.clone()).map_err(|error| {
                        Error::failed(format!("cannot remove {}: {error}", path.display()))
                    })?;
                }
                removed.push(path.display().to_string());
            }
        }
        Cleaned { removed, dry_run }.outcome()
    }
}

impl Report for Cleaned {
    fn text(&self) -> String {
        let did = if self.dry_run {
            "would remove"
        } else {
            "removed"
        };
        format!("{did} {} traces, bundles and ledgers", self.removed.len())
    }
}
