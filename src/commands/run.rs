//! What a command is to dispatch.

use super::flags::global::Global;
use crate::error::Result;
use crate::output::Outcome;
use crate::session::Session;
use std::ffi::OsString;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Looks at the desktop. `--retries` applies.
    Read,
    /// A `Read` that can print TSV.
    Table,
    /// Changes the desktop, and is retried only while nothing was sent.
    Action,
    /// A pause, or a wait with a `--timeout` of its own.
    Wait,
    /// A wait whose total is the global `--timeout-ms`.
    BaseWait,
    /// Runs other commands, or takes over stdin and stdout or the desktop, so it cannot be a step.
    Exclusive,
    /// Anything else. It runs once.
    Other,
}

/// A command: its parsed flags, and what it does with them.
pub trait Run {
    fn kind(&self) -> Kind;

    /// Rejects what the parser cannot, without touching anything. Scenarios check every step first.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// The commands that this one runs in turn. An idempotency key covers them too.
    fn steps(&self, _: &Session) -> Result<Vec<Invocation>> {
        Ok(Vec::new())
    }

    fn run(&self, session: &Session) -> Result<Outcome>;

    /// What runs under `--dry-run`, where the gate lets only reads through.
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        self.run(session)
    }
}

/// A command of [`Kind::Action`], which must say what its dry run answers.
pub trait Act {
    fn check(&self) -> Result<()> {
        Ok(())
    }

    fn dry_run(&self, session: &Session) -> Result<Outcome>;

    fn run(&self, session: &Session) -> Result<Outcome>;
}

impl<T: Act> Run for T {
    fn kind(&self) -> Kind {
        Kind::Action
    }

    fn check(&self) -> Result<()> {
        Act::check(self)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        Act::run(self, session)
    }

    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        Act::dry_run(self, session)
    }
}

/// A command, or a group that holds the chosen one.
pub trait Leaf {
    fn leaf(&self) -> &dyn Run;
}

impl<T: Run> Leaf for T {
    fn leaf(&self) -> &dyn Run {
        self
    }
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
    /// The ids of the arguments that are at their defaults, given or not.
    pub defaults: Vec<String>,
    pub command: Box<dyn Leaf>,
}

impl Invocation {
    pub fn runner(&self) -> &dyn Run {
        self.command.leaf()
    }

    pub fn reads_stdin(&self) -> bool {
        matches!(self.matches.try_get_one("text_stdin"), Ok(Some(true)))
    }
}
