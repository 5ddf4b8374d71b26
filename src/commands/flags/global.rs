//! The flags that every command takes.

use super::values;
use crate::backends::system::process::Cancel;
use crate::error::{Error, Result};
use crate::output::{ErrorFormat, Format};
use crate::session::selection::Selection;
use clap::{ArgMatches, Args, Command, FromArgMatches};
use std::path::PathBuf;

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
    /// The bound on each backend call [default: 4000; 30000 on a phone], and the total of `wait app-active`,
    /// `window-present`, `ax-present` and `ax-unique` [default: 1500]
    #[arg(long, global = true, value_name = "MS")]
    pub timeout_ms: Option<u64>,
    /// Put this backend first; `backends list` names them
    #[arg(long, global = true, value_name = "NAME")]
    pub backend: Option<String>,
    /// Work on a fixture desktop: basic, demo, a desktop file or a phone's dump
    #[arg(long, global = true, value_name = "NAME|FILE")]
    pub fixture: Option<String>,
    /// Work on a phone: android, android:SERIAL, ios or ios:UDID; `devices list` names them
    #[arg(long, global = true, value_name = "DEVICE")]
    pub device: Option<String>,

    /// Refuse what this policy file denies, beside what the other policies do
    #[arg(long, global = true, value_name = "FILE")]
    pub policy: Vec<PathBuf>,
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

impl Global {
    /// A dry run starts no tool, and so leaves open which phone is the only one.
    pub fn selection(&self, cancel: &Cancel) -> Result<Selection> {
        let mut selection = Selection::new(
            self.backend.as_deref(),
            self.fixture.as_deref(),
            self.device.as_deref(),
        )?;
        if !self.dry_run {
            selection.identify(cancel);
        }
        Ok(selection)
    }
}

/// A command's arguments as parsed, for one that needs their order or the global flags. It must be
/// the first field, since the others take their values out.
pub struct OwnArguments(pub ArgMatches);

impl OwnArguments {
    pub fn global(&self) -> Result<Global> {
        Global::from_arg_matches(&self.0).map_err(|error| Error::usage(error.to_string()))
    }
}

impl FromArgMatches for OwnArguments {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.clone()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.clone_from(matches);
        Ok(())
    }
}

impl Args for OwnArguments {
    fn augment_args(command: Command) -> Command {
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        command
    }
}
