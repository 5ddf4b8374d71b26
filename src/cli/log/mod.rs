//! `log` and `log export`.

mod page;
mod replay;

use std::path::PathBuf;

use clap::Args;
use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use crate::artifact;
use crate::backends::contract::now_ms;
use crate::commands::flags::values;
use crate::commands::run::{Kind, Run};
use crate::dispatch::log::{self, Entry};
use crate::error::{Error, Result};
use crate::output::{self, Outcome, Report};
use crate::session::Session;
use crate::text;

#[derive(Debug, Args)]
pub struct Show {
    /// Only since a time such as 2026-12-31T09:00:00Z, or so long ago as 10m or 2h
    #[arg(long, value_name = "TIME", value_parser = since)]
    since: Option<u64>,
    /// Only the last so many
    #[arg(long, value_name = "N", value_parser = values::at_least_one::<usize>)]
    limit: Option<usize>,
}

fn since(text: &str) -> Result<u64> {
    let ago =
        |span: SignedDuration| now_ms().saturating_sub(span.unsigned_abs().as_millis() as u64);
    let time = text
        .parse::<Timestamp>()
        .map(|time| time.as_millisecond().max(0) as u64);
    let days = text
        .strip_suffix('d')
        .and_then(|days| days.parse::<u16>().ok())
        .map(|days| SignedDuration::from_hours(i64::from(days) * 24));
    time.ok()
        .or(days.or(text.parse().ok()).map(ago))
        .ok_or_else(|| {
            Error::usage("it must be a time such as 2026-12-31T09:00:00Z, or a span such as 10m")
        })
}

fn time(entry: &Entry) -> String {
    Timestamp::from_second((entry.time_ms / 1000) as i64)
        .unwrap_or_default()
        .to_string()
}

fn command_line(entry: &Entry) -> String {
    Vec::from_iter(entry.args.iter().map(|arg| text::shell_word(arg))).join(" ")
}

/// The element and the app that it resolved to.
fn subject(entry: &Entry) -> String {
    let app = entry
        .app
        .iter()
        .map(|app| format!("in {}", text::quote(app)));
    Vec::from_iter(entry.element.iter().cloned().chain(app)).join(" ")
}

/// `log --since T export`, which would otherwise export everything.
pub struct Misplaced;

impl Run for Misplaced {
    fn kind(&self) -> Kind {
        Kind::Other
    }

    fn run(&self, _: &Session) -> Result<Outcome> {
        Err(Error::usage("put --since and --limit after `export`"))
    }
}

impl Show {
    pub fn is_given(&self) -> bool {
        self.since.is_some() || self.limit.is_some()
    }

    fn entries(&self, session: &Session) -> Result<Vec<Entry>> {
        let mut entries = log::read(session)?;
        entries.retain(|entry| entry.time_ms >= self.since.unwrap_or(0));
        Ok(entries.split_off(
            entries
                .len()
                .saturating_sub(self.limit.unwrap_or(usize::MAX)),
        ))
    }
}

#[derive(Serialize)]
struct Listed {
    entries: Vec<Entry>,
}

impl Run for Show {
    fn kind(&self) -> Kind {
        Kind::Other
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        Listed {
            entries: self.entries(session)?,
        }
        .outcome()
    }
}

impl Report for Listed {
    fn text(&self) -> String {
        let lines = |entry: &Entry| {
            let first = format!(
                "{} {} ({}) {}",
                time(entry),
                command_line(entry),
                entry.delivery,
                subject(entry)
            );
            let rest = entry
                .changes
                .iter()
                .chain(&entry.error)
                .map(|line| format!("  {}", output::cell(line)));
            output::lines([first.trim_end().to_owned()].into_iter().chain(rest))
        };
        output::lines(
            self.entries.iter().map(lines).chain(
                self.entries
                    .is_empty()
                    .then(|| "nothing is in the log".into()),
            ),
        )
    }
}

#[derive(Debug, Args)]
pub struct Export {
    /// Write a scenario that repeats the actions that succeeded
    #[arg(long, value_name = "FILE", required_unless_present = "html")]
    scenario: Option<PathBuf>,
    /// Write a page for people to read
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    which: Show,
}

#[derive(Default, Serialize)]
struct Exported {
    entries: usize,
    /// What `scenario run` needs a `--var` for.
    variables: Vec<String>,
    warnings: Vec<String>,
}

impl Run for Export {
    fn kind(&self) -> Kind {
        Kind::Other
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let entries = self.which.entries(session)?;
        let mut exported = Exported {
            entries: entries.len(),
            ..Exported::default()
        };
        if let Some(path) = &self.scenario {
            let scenario = replay::scenario(&entries, &mut exported)?;
            artifact::write(path, |file| writeln!(file, "{scenario:#}"))?;
        }
        if let Some(path) = &self.html {
            artifact::write(path, |file| file.write_all(page::html(&entries).as_bytes()))?;
        }
        exported.outcome()
    }
}

impl Report for Exported {
    fn text(&self) -> String {
        let variables = self
            .variables
            .iter()
            .map(|name| format!("note: typed text is not kept; run it with --var {name}=TEXT"));
        let warnings = self
            .warnings
            .iter()
            .map(|warning| format!("note: {warning}"));
        output::lines(
            [format!("exported {} entries", self.entries)]
                .into_iter()
                .chain(variables)
                .chain(warnings),
        )
    }
}
