//! The command line: from arguments to a typed command.

mod commands;
pub mod completion;
pub mod mcp;
#[cfg(test)]
mod reference;
mod rejection;
pub mod scenario;

pub use rejection::Rejected;

use crate::commands::values;
use crate::dispatch::Run;
use crate::output::{ErrorFormat, Format};
use clap::error::ErrorKind;
use clap::{Args, CommandFactory, FromArgMatches, Parser};
use commands::{Command, Leaf};
use std::ffi::OsString;
use std::path::PathBuf;

#[derive(Parser)]
#[command(
    name = "macos-agent",
    bin_name = "macos-agent",
    version,
    about = "See and operate Mac apps through the accessibility tree",
    after_help = "Example:\n  macos-agent --fixture demo snapshot -i",
    disable_help_subcommand = true,
    max_term_width = 100
)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

#[derive(Debug, Clone, Args)]
#[command(next_help_heading = "Global options")]
pub struct Global {
    /// How to print the result; tsv is for `windows list` and `apps list`
    #[arg(long, global = true, value_enum, default_value = "text")]
    pub format: Format,
    /// How to print an error on stderr
    #[arg(long, global = true, value_enum, default_value = "text")]
    #[arg(value_name = "FORMAT")]
    pub error_format: ErrorFormat,
    /// Check an action's arguments, but start no tool and change nothing
    #[arg(long, global = true)]
    pub dry_run: bool,
    /// Further attempts after a failure, made only while nothing was sent
    #[arg(long, global = true, value_name = "N", default_value = "0")]
    pub retries: u8,
    /// The pause between attempts
    #[arg(long, global = true, value_name = "MS", default_value = "150")]
    pub retry_delay_ms: u64,
    /// The bound on each backend call [default: 4000], and the total of `wait app-active`,
    /// `window-present`, `ax-present` and `ax-unique` [default: 1500]
    #[arg(long, global = true, value_name = "MS")]
    pub timeout_ms: Option<u64>,
    /// Put this backend first; `backends list` names them
    #[arg(long, global = true, value_name = "NAME")]
    pub backend: Option<String>,
    /// Work on a fixture desktop: basic, demo or a desktop file
    #[arg(long, global = true, value_name = "NAME|FILE")]
    pub fixture: Option<String>,
    /// Make an action safe to repeat: a second call with this key returns the first outcome
    #[arg(long, global = true, value_name = "KEY", value_parser = values::not_blank)]
    pub idempotency_key: Option<String>,
    /// Record the command and its backend calls in $AGENT_HOME/out/macos-agent-trace
    #[arg(long, global = true)]
    pub trace: bool,
    /// Trace into this folder
    #[arg(long, global = true, value_name = "DIR")]
    pub trace_dir: Option<PathBuf>,
}

/// A parsed command line.
pub struct Invocation {
    /// The subcommand's words, joined with dots.
    pub name: String,
    pub global: Global,
    /// As given, with the program first. They may hold secrets.
    pub args: Vec<OsString>,
    /// The command's own arguments as parsed. They may hold secrets.
    pub matches: clap::ArgMatches,
    command: Command,
}

impl Invocation {
    pub fn runner(&self) -> &dyn Run {
        self.command.leaf()
    }

    pub fn reads_stdin(&self) -> bool {
        matches!(self.matches.try_get_one("text_stdin"), Ok(Some(true)))
    }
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

/// `args` begins with the program's name.
pub fn parse(args: Vec<OsString>) -> Result<Parsed, Rejected> {
    let parsed = Cli::command()
        .try_get_matches_from(&args)
        .and_then(|matches| Ok((Cli::from_arg_matches(&matches)?, matches)));
    let (cli, mut matches) = match parsed {
        Ok(parsed) => parsed,
        Err(error) => {
            return match error.kind() {
                ErrorKind::DisplayHelp | ErrorKind::DisplayVersion => {
                    Ok(Parsed::Help(error.to_string()))
                }
                _ => Err(Rejected::new(&error, &args)),
            };
        }
    };
    let mut words = Vec::new();
    while let Some((word, inner)) = matches.remove_subcommand() {
        words.push(word);
        matches = inner;
    }
    Ok(Parsed::Invocation(Box::new(Invocation {
        name: words.join("."),
        global: cli.global,
        args,
        matches,
        command: cli.command,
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
}
