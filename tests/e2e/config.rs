//! The `MACOS_AGENT_REAL_E2E*` variables.

use super::Result;
use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const OPT_IN: &str = "MACOS_AGENT_REAL_E2E";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum App {
    Arc,
    Spotify,
    Finder,
}

impl App {
    pub fn name(self) -> String {
        format!("{self:?}")
    }

    pub fn key(self) -> String {
        self.name().to_lowercase()
    }

    fn parse(key: &str) -> Result<Self> {
        let mut all = [Self::Arc, Self::Spotify, Self::Finder].into_iter();
        all.find(|app| app.key().eq_ignore_ascii_case(key.trim())).ok_or_else(|| {
            format!("{OPT_IN}_APPS has the unsupported app {key:?}: choose from arc, spotify, finder")
        })
    }
}

#[derive(Clone)]
pub struct Config {
    pub mutating: bool,
    /// For the focus check.
    pub app: String,
    /// In one order, however they were given.
    pub apps: Vec<App>,
    pub profile: PathBuf,
    pub input_source: Option<String>,
    pub step_timeout: Duration,
    pub iterations: u64,
}

fn variable(end: &str) -> Option<String> {
    let value = env::var(format!("{OPT_IN}{end}")).ok()?;
    Some(value.trim().to_owned()).filter(|value| !value.is_empty())
}

fn is_on(end: &str) -> bool {
    variable(end).as_deref() == Some("1")
}

fn number(end: &str, default: u64) -> Result<u64> {
    let number = variable(end).map_or(Some(default), |value| value.parse().ok());
    let number = number.filter(|number| *number > 0);
    number.ok_or_else(|| format!("{OPT_IN}{end} must be a whole number above 0"))
}

/// A name in `fixtures/profiles/`, or a path.
fn profile() -> Result<PathBuf> {
    let name = variable("_PROFILE").unwrap_or_else(|| "default-1440p".into());
    let bundled =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("fixtures/profiles/{name}.json"));
    let found = [bundled, name.into()]
        .into_iter()
        .find(|path| path.is_file());
    found.ok_or_else(|| {
        format!("{OPT_IN}_PROFILE is neither a name in fixtures/profiles nor a file")
    })
}

impl Config {
    /// `None` without the opt-in.
    pub fn from_environment() -> Result<Option<Self>> {
        if !is_on("") {
            return Ok(None);
        }
        let apps = variable("_APPS").unwrap_or_else(|| App::Finder.key());
        let mut apps = apps
            .split(',')
            .map(App::parse)
            .collect::<Result<Vec<_>>>()?;
        apps.sort();
        apps.dedup();
        Ok(Some(Self {
            mutating: is_on("_MUTATING"),
            app: variable("_APP").unwrap_or_else(|| App::Finder.name()),
            apps,
            profile: profile()?,
            input_source: variable("_INPUT_SOURCE"),
            step_timeout: Duration::from_millis(number("_STEP_TIMEOUT_MS", 15_000)?),
            iterations: number("_ITERATIONS", 1)?,
        }))
    }
}
