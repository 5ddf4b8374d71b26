//! The order of the layers, and the few rules that the compiler cannot hold.

use crate::harness::files_below;
use std::fs;
use std::path::Path;

/// A module may name only those before it.
#[rustfmt::skip]
const ORDER: [&str; 17] = [
    "backends", "digest", "text", "hint", "error", "environment", "output", "artifact",
    "tree", "view", "session", "read", "find", "act", "commands", "dispatch", "cli",
];

/// The path, the top module and the text of each source file.
fn sources() -> Vec<(String, String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = [
        files_below(&root.join("src")),
        files_below(&root.join("backends")),
    ]
    .concat();
    let describe = |file: &Path| {
        let path = file.strip_prefix(root).unwrap().to_str().unwrap();
        let module = path
            .trim_start_matches("src/")
            .split(['/', '.'])
            .next()
            .unwrap();
        (
            path.to_owned(),
            module.to_owned(),
            fs::read_to_string(file).unwrap(),
        )
    };
    let all = files.iter().map(|file| describe(file));
    all.filter(|(_, module, _)| !["lib", "main"].contains(&&**module))
        .collect()
}

fn rank(module: &str) -> usize {
    let rank = ORDER.iter().position(|known| *known == module);
    rank.unwrap_or_else(|| panic!("`{module}` has no place in the order"))
}

fn files_with(words: &str) -> Vec<String> {
    let holding = sources()
        .into_iter()
        .filter(|(.., text)| text.contains(words));
    holding.map(|(path, ..)| path).collect()
}

#[test]
fn a_module_names_only_those_below_it() {
    for (path, module, text) in sources() {
        for rest in text.split("crate::").skip(1) {
            let named = rest.split(|c: char| !c.is_alphanumeric()).next().unwrap();
            assert!(rank(named) <= rank(&module), "{path} names `{named}`");
        }
        assert!(
            !text.contains("clap::") || rank(&module) >= rank("commands"),
            "{path} uses clap"
        );
    }
}

#[test]
fn only_the_driver_verifies_and_no_command_asks_about_a_dry_run() {
    assert_eq!(files_with(".mark_verified()"), ["src/act/effect.rs"]);
    let mut asking = files_with("settings.dry_run");
    asking.retain(|path| path.starts_with("src/commands"));
    assert_eq!(asking, [""; 0]);
}
