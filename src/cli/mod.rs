//! The command line: from arguments to a typed command.

mod commands;
pub mod completion;
mod habits;
mod log;
pub mod mcp;
#[cfg(test)]
mod reference;
mod rejection;
pub mod scenario;
mod short_forms;

pub use rejection::Rejected;

use crate::commands::flags::global::Global;
use crate::commands::run::Invocation;
use crate::error::Result;
use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser};
use commands::Command;
use std::ffi::OsString;

#[derive(Parser)]
#[command(
    name = "macos-agent",
    bin_name = "macos-agent",
    version,
    about = "See and operate Mac apps through the accessibility tree",
    after_help = include_str!("after_help.txt"),
    disable_help_subcommand = true,
    arg_required_else_help = false,
    max_term_width = 100
)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

/// Every command with its flags. Parsing builds only the chosen one.
pub fn tree() -> clap::Command {
    let mut root = Cli::command();
    root.build();
    root
}

/// A command and all below it, in the order of the help.
pub fn with_descendants(command: &clap::Command) -> Vec<&clap::Command> {
    let below = command.get_subcommands().flat_map(with_descendants);
    std::iter::once(command).chain(below).collect()
}

/// Those of [`with_descendants`] that are shown and can be run.
pub fn runnable(command: &clap::Command) -> Vec<&clap::Command> {
    let mut commands = with_descendants(command);
    commands.retain(|command| !command.is_subcommand_required_set() && !command.is_hide_set());
    commands
}

/// Whether an argument is shown, and is not one that every command has.
pub fn is_own(arg: &clap::Arg) -> bool {
    !arg.is_global_set() && !arg.is_hide_set() && arg.get_id() != "help"
}

pub enum Parsed {
    Invocation(Box<Invocation>),
    /// What `--help` or `--version` prints.
    Help(String),
}

/// `args` begins with the program's name. A short form is parsed as the long one.
pub fn parse(args: Vec<OsString>) -> Result<Parsed, Rejected> {
    let rejected = match parse_as_it_is(args.clone()) {
        Err(rejected) if !rejected.is_final => rejected,
        parsed => return parsed,
    };
    let Some(words) = words_of(&args) else {
        return Err(rejected);
    };
    let tree = tree();
    let given = short_forms::Line::new(&tree, &words, |_| false);
    let long = given.clone().expanded(&tree).args(&tree);
    let mut rejected = match long == given.args(&tree) {
        true => rejected,
        false => match parse_as_it_is(
            args.iter()
                .take(1)
                .cloned()
                .chain(long.into_iter().map(Into::into))
                .collect(),
        ) {
            Err(rejected) => rejected,
            parsed => return parsed,
        },
    };
    if let Some(hint) = meant(&args) {
        rejected
            .error
            .hints
            .retain(|hint| !hint.to_string().starts_with("Did you mean"));
        rejected.error.hints.insert(0, hint.into());
    }
    Err(rejected)
}

fn words_of(args: &[OsString]) -> Option<Vec<String>> {
    args.iter()
        .skip(1)
        .map(|arg| arg.to_str().map(String::from))
        .collect()
}

/// Advice for a command line in the words of another tool.
pub fn meant(args: &[OsString]) -> Option<String> {
    habits::meant(&tree(), &words_of(args)?).map(|line| format!("Run `{line}`."))
}

fn parse_as_it_is(args: Vec<OsString>) -> Result<Parsed, Rejected> {
    let mut root = Cli::command();
    let parsed = root
        .try_get_matches_from_mut(&args)
        .and_then(|matches| Ok((Cli::from_arg_matches(&matches)?, matches)));
    if let Err(help) = &parsed
        && [ErrorKind::DisplayHelp, ErrorKind::DisplayVersion].contains(&help.kind())
    {
        return Ok(Parsed::Help(help.to_string()));
    }
    if let Some(error) = rejection::flag_taken_for_text(&root, &args) {
        return Err(Rejected {
            is_final: true,
            ..Rejected::of(error, &args)
        });
    }
    let (cli, mut matches) = parsed.map_err(|error| Rejected::new(&error, &args))?;
    let mut words = Vec::new();
    while let Some((word, inner)) = matches.remove_subcommand() {
        words.push(word);
        matches = inner;
    }
    let chosen = words
        .iter()
        .try_fold(&root, |above, word| above.find_subcommand(word));
    let is_at_default = |arg: &&clap::Arg| {
        let given = matches.try_get_raw(arg.get_id().as_str()).ok().flatten();
        given.is_some_and(|given| given.eq(arg.get_default_values().iter().map(|value| &**value)))
    };
    let defaults = chosen
        .into_iter()
        .flat_map(clap::Command::get_arguments)
        .filter(is_at_default);
    let defaults = defaults.map(|arg| arg.get_id().to_string()).collect();
    Ok(Parsed::Invocation(Box::new(Invocation {
        defaults,
        name: words.join("."),
        global: cli.global,
        args,
        matches,
        command: Box::new(cli.command),
    })))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_says_what_it_is_for_and_shows_an_example_of_itself() {
        let root = tree();
        for command in with_descendants(&root) {
            let path = command.get_bin_name().unwrap();
            assert!(command.get_about().is_some(), "{path}");
            let example = command.get_after_help().map(ToString::to_string);
            assert!(example.unwrap_or_default().contains(path), "{path}");
        }
    }

    #[test]
    fn every_command_in_the_guide_is_valid() {
        let lines: Vec<_> = crate::commands::skill::GUIDE
            .lines()
            .filter(|line| line.starts_with("macos-agent "))
            .collect();
        assert!(lines.len() > 10);
        for line in lines {
            let args = shlex::split(line).unwrap().into_iter().map(Into::into);
            match parse(args.collect()) {
                Ok(Parsed::Invocation(command)) => crate::dispatch::check(&command).unwrap(),
                Ok(Parsed::Help(_)) => panic!("{line} only prints help"),
                Err(rejected) => panic!("{line}: {}", rejected.error),
            }
        }
    }
}
