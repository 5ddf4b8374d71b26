//! Hides what differs between two runs of the same command.

use crate::harness::Mac;
use regex::Regex;
use std::sync::LazyLock;

/// Patterns and their replacements, in order.
const MASKS: &[(&str, &str)] = &[
    // Durations and times.
    (
        r#"\b((?:elapsed|waited|created_at|at)_ms\\?"?[:=] ?)\d+"#,
        "${1}[ms]",
    ),
    (r"\b(after|in) \d+ ?ms", "$1 [ms]"),
    (r"\b(pass|fail|skip) +\d+  ", "$1     [ms]  "),
    // How often a poll went round.
    (r#"\b((?:attempts|ax_call)\\?"?[:=] ?)\d+"#, "${1}[n]"),
    (r"\(\d+ checks\)", "([n] checks)"),
    // Ids and file names that hold the time, and then a process id or a random number.
    (r"\b\d{10}(-[0-9a-f]+)*\b", "[id]"),
    (r"selftest [0-9a-f]{8}\b", "selftest [id]"),
    // The encoder's bytes are not ours to pin.
    (r#""data":"[A-Za-z0-9+/=]+""#, r#""data":"[picture]""#),
];

pub fn apply(text: &str, mac: &Mac) -> String {
    static COMPILED: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
        let compile = |&(pattern, mask)| (Regex::new(pattern).unwrap(), mask);
        MASKS.iter().map(compile).collect()
    });
    let folders = [
        (mac.path("").canonicalize().unwrap(), "[home]"),
        (mac.path("").components().collect(), "[home]"),
        (mac.sim.bin_dir().into(), "[tools]"),
        (env!("CARGO_MANIFEST_DIR").into(), "[repository]"),
    ];
    let mut text = text.replace(env!("CARGO_PKG_VERSION"), "[version]");
    for (folder, mask) in folders {
        text = text.replace(folder.to_str().unwrap(), mask);
    }
    for (pattern, mask) in COMPILED.iter() {
        text = pattern.replace_all(&text, *mask).into();
    }
    text
}
