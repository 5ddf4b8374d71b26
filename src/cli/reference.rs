//! Makes `docs/cli.md` from the tree of commands, and fails when the page is out of date.

use super::{is_own, runnable};
use clap::builder::{PossibleValue, StyledStr};
use clap::{Arg, Command};
use std::{env, fs};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/cli.md");
const UPDATE: &str = "UPDATE_DOCS=1 cargo test --workspace --lib reference";

/// Arguments that many commands take, listed once.
struct Shared {
    title: &'static str,
    rows: Vec<String>,
}

fn shared_groups(root: &Command) -> Vec<Shared> {
    let under = |heading: &str, arg: &Arg| {
        arg.get_help_heading()
            .is_some_and(|own| own.starts_with(heading))
    };
    let among = |ids: &[&str], arg: &Arg| ids.contains(&arg.get_id().as_str());
    let mut groups: Vec<Shared> = Vec::new();
    let mut add = |title, example: &str, belongs: &dyn Fn(&Arg) -> bool| {
        let command = example.split(' ').fold(root, |command, word| {
            command.find_subcommand(word).expect("the command exists")
        });
        let mut rows = rows(command, belongs);
        rows.retain(|row| !groups.iter().any(|group| group.rows.contains(row)));
        assert!(!rows.is_empty(), "`{example}` has no {title} arguments");
        groups.push(Shared { title, rows });
    };
    add("Target", "snapshot", &|arg| under("Target", arg));
    add("Element", "click", &|arg| {
        among(&["what", "role", "within"], arg)
    });
    add("Verb", "click", &|arg| {
        among(&["timeout", "no_changes"], arg)
    });
    add("Text", "fill", &|arg| among(&["text", "text_stdin"], arg));
    add("Window", "window close", &|arg| under("Window", arg));
    add("Filter", "ax list", &|arg| under("Selector", arg));
    add("Selector", "ax click", &|arg| under("Selector", arg));
    add("Gate", "ax click", &|arg| under("Gates", arg));
    groups
}

fn plain(text: Option<&StyledStr>) -> String {
    text.map(ToString::to_string).unwrap_or_default()
}

/// Keeps Markdown from reading `<time>` as a tag.
fn prose(text: Option<&StyledStr>) -> String {
    plain(text).replace('<', "\\<")
}

fn row(arg: &Arg) -> String {
    let short = arg.get_short().map(|short| format!("`-{short}`"));
    let aliases = arg.get_all_aliases().unwrap_or_default();
    let aliases = aliases.iter().map(|alias| format!("`--{alias}`"));
    let names = short.into_iter().chain([format!("`{arg}`")]).chain(aliases);
    let mut meaning = prose(arg.get_help());
    if arg.get_action().takes_values() {
        let defaults = arg.get_default_values().iter();
        let defaults: Vec<_> = defaults.map(|value| value.to_string_lossy()).collect();
        if !defaults.is_empty() {
            meaning += &format!(" [default: {}]", defaults.join(","));
        }
        meaning += &choices(arg.get_possible_values());
    }
    let cells = [Vec::from_iter(names).join(", "), meaning];
    let [names, meaning] = cells.map(|cell| cell.trim().replace('|', "\\|"));
    format!("| {names} | {meaning} |\n")
}

fn choices(mut values: Vec<PossibleValue>) -> String {
    values.retain(|value| !value.is_hide_set());
    let name = |value: &PossibleValue| format!("`{}`", value.get_name());
    if values.iter().any(|value| value.get_help().is_some()) {
        let explained = |value| format!("<br>{}: {}", name(value), prose(value.get_help()));
        return values.iter().map(explained).collect();
    }
    match Vec::from_iter(values.iter().map(name)).join(", ") {
        names if names.is_empty() => names,
        names => format!(". One of {names}"),
    }
}

fn rows(command: &Command, wanted: &dyn Fn(&Arg) -> bool) -> Vec<String> {
    let shown = command.get_arguments().filter(|arg| !arg.is_hide_set());
    shown.filter(|arg| wanted(arg)).map(row).collect()
}

fn table(rows: &[String]) -> String {
    match rows.concat() {
        rows if rows.is_empty() => rows,
        rows => format!("\n| Argument | Meaning |\n| --- | --- |\n{rows}"),
    }
}

fn name(command: &Command) -> &str {
    let path = command.get_bin_name().unwrap_or_default();
    path.trim_start_matches("macos-agent ")
}

fn link(text: &str, heading: &str) -> String {
    format!("[{text}](#{})", heading.to_lowercase().replace(' ', "-"))
}

fn section(command: &Command, shared: &[Shared]) -> String {
    let mut own = rows(command, &is_own);
    let mut links = Vec::new();
    for Shared { title, rows } in shared {
        if rows.iter().all(|row| own.contains(row)) {
            own.retain(|row| !rows.contains(row));
            links.push(link(title, &format!("{title} arguments")));
        }
    }
    let takes = match links.is_empty() {
        true => String::new(),
        false => format!(" Takes the {} arguments.", links.join(", ")),
    };
    let usage = command.clone().render_usage().to_string();
    let example = plain(command.get_after_help());
    format!(
        "\n### {}\n\n{}.{takes}\n\n```text\n{usage}\n{}\n```\n{}",
        name(command),
        prose(command.get_about()),
        example.replacen("\n  ", " ", 1),
        table(&own),
    )
}

fn page() -> String {
    let root = super::tree();
    let shared = shared_groups(&root);
    let mut page = format!(
        "# Command reference\n\n\
         This page is generated from the same source as `--help`, with `{UPDATE}`.\n\n\
         | Commands | Purpose |\n| --- | --- |\n"
    );
    for group in root.get_subcommands().filter(|group| !group.is_hide_set()) {
        let links = runnable(group).into_iter().map(|c| link(name(c), name(c)));
        let links = Vec::from_iter(links).join(", ");
        page += &format!("| {links} | {} |\n", prose(group.get_about()));
    }
    page += "\n## Shared arguments\n\n\
             Every command takes the Global arguments, before or after its name. The default \
             target is the app in front.\nAll Filter and Selector arguments that are given must \
             hold.\n\n### Global arguments\n";
    page += &table(&rows(&root, &Arg::is_global_set));
    for Shared { title, rows } in &shared {
        page += &format!("\n### {title} arguments\n{}", table(rows));
    }
    page += "\n## Commands\n";
    page.extend(runnable(&root).iter().map(|c| section(c, &shared)));
    page
}

#[test]
fn the_command_reference_is_current() {
    let current = page();
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(PAGE, &current).unwrap();
    }
    let written = fs::read_to_string(PAGE).unwrap();
    assert!(
        written == current,
        "docs/cli.md is out of date: run `{UPDATE}`"
    );
}
