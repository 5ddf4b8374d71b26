//! What every command prints, does to the desktop and asks of its backend, as `insta` snapshots.
//!
//! Each file of `scripts/` is played into the transcript of the same name in `snapshots/`; [`script`]
//! describes both. To accept a change, run `INSTA_UPDATE=always cargo test --workspace --test
//! integration goldens` and read the diff.

mod masks;
mod script;

use crate::harness::*;
use std::fs;
use std::path::{Path, PathBuf};

fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/goldens")
        .join(name)
}

fn script_of(subject: &str) -> String {
    fs::read_to_string(folder("scripts").join(format!("{subject}.txt"))).unwrap()
}

fn check(subject: &str) {
    let transcript = script::play(&script_of(subject));
    insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(subject, transcript);
    });
}

macro_rules! subjects {
    ($($subject:ident)*) => {
        const SUBJECTS: &[&str] = &[$(stringify!($subject)),*];
        $(#[test]
        fn $subject() {
            check(stringify!($subject));
        })*
    };
}

subjects! {
    apps ax_click_and_type ax_list_and_attributes ax_sessions check_and_select click dialog
    diff_and_read edge_cases entrances files fill_and_press idempotency input jobs machine menu
    notifications pointer refs scenario scroll selftest snapshot tools wait windows
}

#[test]
fn every_script_is_played() {
    let played = SUBJECTS.iter().map(|subject| format!("{subject}.txt"));
    let played: Vec<_> = played.map(|name| folder("scripts").join(name)).collect();
    assert_eq!(files_below(&folder("scripts")), played);
}

/// The commands that `--help` lists below these words, at any depth, less those that only group.
fn commands_below(mac: &Mac, words: &str) -> Vec<String> {
    let help = mac.run(&format!("{words} --help"));
    let Some((_, list)) = help.text().split_once("Commands:\n") else {
        return vec![words.into()];
    };
    let rows = list.lines().take_while(|line| !line.is_empty());
    let names = rows.filter_map(|row| row.strip_prefix("  ")?.split(' ').next());
    names
        .filter(|name| !["", "help"].contains(name))
        .flat_map(|name| commands_below(mac, format!("{words} {name}").trim_start()))
        .collect()
}

#[test]
fn every_command_and_every_job_is_in_a_golden() {
    let scripts: String = SUBJECTS.iter().map(|subject| script_of(subject)).collect();
    let mut missing = commands_below(&Mac::new(Route::Fixture, "basic"), "");
    assert!(missing.contains(&"ax watch poll".into()), "{missing:?}");
    let runs = |line: &str, command: &str| format!("{line} ").starts_with(&format!("{command} "));
    missing.retain(|command| !scripts.lines().any(|line| runs(line, command)));
    for job in files_below(Path::new(script::JOBS)) {
        let name = job.file_name().unwrap().to_str().unwrap();
        missing.extend((!scripts.contains(name)).then(|| name.into()));
    }
    assert_eq!(missing, [""; 0]);
}
