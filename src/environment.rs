//! The environment variables that the program reads, and the default folders.

use crate::backends::contract::now_ms;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

/// `AGENTS_MACOS_AGENT_<name>`, unless it is unset or blank.
pub fn variable(name: &str) -> Option<String> {
    let value = env::var_os(format!("AGENTS_MACOS_AGENT_{name}"))?;
    let value = value.to_string_lossy().trim().to_owned();
    (!value.is_empty()).then_some(value)
}

pub fn test_mode() -> bool {
    is_on("TEST_MODE")
}

pub fn is_on(name: &str) -> bool {
    let value = variable(name).unwrap_or_default().to_lowercase();
    ["1", "true", "yes", "on"].contains(&value.as_str())
}

/// What makes file names and action ids differ between runs: Unix seconds, fixed in test mode.
pub fn stamp() -> String {
    if test_mode() {
        return variable("TEST_TIMESTAMP").unwrap_or_else(|| "test-timestamp".into());
    }
    (now_ms() / 1000).to_string()
}

pub fn agent_home() -> PathBuf {
    let folder = |name| env::var_os(name).filter(|path| !path.is_empty());
    match (folder("AGENT_HOME"), folder("HOME")) {
        (Some(agent_home), _) => agent_home.into(),
        (None, home) => PathBuf::from(home.unwrap_or_default()).join(".agents"),
    }
}

/// Where traces, bundles and other artifacts go by default.
pub fn out_dir() -> PathBuf {
    agent_home().join("out")
}

/// `<label>-<stamp>-<pid>-<counter><ending>` in a folder, where nothing is yet.
pub fn fresh_path(folder: &Path, label: &str, ending: &str) -> PathBuf {
    static COUNTER: AtomicU64 = AtomicU64::new(1);
    let (stamp, pid) = (stamp(), std::process::id());
    loop {
        let number = COUNTER.fetch_add(1, Ordering::Relaxed);
        let path = folder.join(format!("{label}-{stamp}-{pid}-{number}{ending}"));
        if !path.exists() {
            return path;
        }
    }
}

pub fn state_dir() -> PathBuf {
    agent_home().join("state/macos-agent")
}
