//! The README and the pages under `docs/`: their examples run as printed, and their links resolve.

use crate::harness::*;
use regex::Regex;
use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn pages() -> Vec<(PathBuf, String)> {
    let folders = ["", "docs", "docs/dev", "fixtures/desktops"];
    let folders = folders.map(|folder| Path::new(ROOT).join(folder));
    let entries = folders.iter().flat_map(|dir| fs::read_dir(dir).unwrap());
    entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|ending| ending == "md"))
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

/// The fenced blocks of one language.
fn blocks<'p>(page: &'p str, language: &str) -> Vec<&'p str> {
    let fenced = page.split("```").skip(1).step_by(2);
    let content = |block: &'p str| block.strip_prefix(language)?.strip_prefix('\n');
    fenced.filter_map(content).collect()
}

fn prose(page: &str) -> String {
    page.split("```").step_by(2).collect()
}

fn without_times(text: &str) -> String {
    let time = Regex::new(r"(after |_ms=|action_id=[a-z.]+-)\d+").unwrap();
    time.replace_all(text, "${1}N").into()
}

/// Runs the `$` lines of a `console` block in a new home, and gives what a terminal would show.
fn replay(session: &str) -> String {
    let mac = Mac::new(Route::Auto, "basic");
    let (mut shown, mut variables) = (String::new(), Vec::new());
    for line in session.lines().filter_map(|line| line.strip_prefix("$ ")) {
        shown += &format!("$ {line}\n");
        if let Some(assignment) = line.strip_prefix("export ") {
            variables.push(assignment.split_once('=').unwrap());
            continue;
        }
        let mut command = mac.command_line(line.strip_prefix("macos-agent ").expect(line));
        let run = Run::of(command.envs(variables.iter().copied()));
        shown += &(run.stdout + &run.stderr);
    }
    shown
}

#[test]
fn every_console_session_prints_what_its_page_shows() {
    let mut replayed = Vec::new();
    for (path, page) in pages() {
        for session in blocks(&page, "console") {
            let shown = replay(session);
            assert!(
                without_times(&shown) == without_times(session),
                "{} shows\n{session}\nbut the commands print\n{shown}",
                path.display()
            );
            replayed.push(path.clone());
        }
    }
    assert!(replayed.contains(&Path::new(ROOT).join("README.md")));
}

#[test]
fn the_first_command_of_the_readme_does_its_jobs_without_any_tool() {
    let readme = blocks(include_str!("../../README.md"), "sh").concat();
    let line = readme.lines().find(|line| line.starts_with("cargo run"));
    let (_, arguments) = line.unwrap().split_once(" -- ").unwrap();
    let mac = Mac::new(Route::Fixture, "demo");
    let mut command = mac.command_line(arguments);
    command
        .env_remove("AGENTS_MACOS_AGENT_FIXTURE")
        .env("PATH", "")
        .current_dir(ROOT);
    let run = Run::of(&mut command);
    for outcome in ["replacing the file", "\"Zoom\" = on", "text \"Done\""] {
        assert!(run.text().contains(outcome), "{outcome}: {run:#?}");
    }
}

/// As GitHub makes them from headings.
fn anchors(page: &str) -> Vec<String> {
    let is_kept = |c: &char| c.is_alphanumeric() || " -_".contains(*c);
    let anchor = |line: &str| {
        let heading = line.strip_prefix('#')?.trim_start_matches('#').trim();
        let kept: String = heading.chars().filter(is_kept).collect();
        Some(kept.to_lowercase().replace(' ', "-"))
    };
    prose(page).lines().filter_map(anchor).collect()
}

#[test]
fn every_relative_link_resolves() {
    let link = Regex::new(r"\]\(([^):#\s]*)(?:#([^)\s]+))?\)").unwrap();
    let (mut checked, mut broken) = (0, Vec::new());
    for (path, page) in pages() {
        for found in link.captures_iter(&prose(&page)) {
            let target = match &found[1] {
                "" => path.clone(),
                file => path.parent().unwrap().join(file),
            };
            let resolves = match found.get(2) {
                Some(anchor) => fs::read_to_string(&target)
                    .is_ok_and(|page| anchors(&page).contains(&anchor.as_str().into())),
                None => target.exists(),
            };
            if !resolves {
                broken.push(format!("{}: {}", path.display(), &found[0]));
            }
            checked += 1;
        }
    }
    assert!(checked > 0 && broken.is_empty(), "{broken:#?}");
}
