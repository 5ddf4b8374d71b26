//! `--idempotency-key`: a mutation that is issued again acts no more, and ends as it first did.
//!
//! Each key has a state file, locked while its command runs and written before anything is sent. A
//! caller that gets the lock and finds no ending there knows that the first one was killed.

use super::seal::{Scheme, Seal};
use crate::backends::contract::FailureKind;
use crate::backends::system::storage::StateFile;
use crate::commands::flags::values;
use crate::commands::run::{Invocation, Kind};
use crate::digest::digest;
use crate::error::{Delivery, Error, Result};
use crate::output::{self, Format, Outcome, Report, word};
use crate::session::Session;
use crate::session::store::Stored;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::time::Duration;

const FILE_PREFIX: &str = "key-";
const KEYS_KEPT: usize = 1000;
const LARGEST_ENDING_BYTES: usize = 256 << 10;
/// How long a caller waits for another that holds the same key.
const PATIENCE: Duration = Duration::from_secs(120);
const REPLAYED: &str = "this is the outcome of the first call with this key; nothing was sent now";

/// A key's file holds `None` after a failure that sent nothing.
#[derive(Serialize, Deserialize)]
struct Entry {
    #[serde(default)]
    scheme: Scheme,
    salt: u128,
    fingerprint: String,
    /// A sealed [`Ending`]; `None` while the command runs.
    ending: Option<String>,
}

impl Stored for Option<Entry> {}

type Ending = Result<Replay>;

#[derive(Serialize, Deserialize)]
struct Replay {
    result: Value,
    text: String,
}

/// A stored result, shown again.
#[derive(Serialize)]
struct Replayed {
    #[serde(flatten)]
    result: Value,
    replayed: bool,
    #[serde(skip)]
    text: String,
}

impl Report for Replayed {
    fn text(&self) -> String {
        format!("{}\nreplayed: {REPLAYED}", self.text)
    }
}

pub enum Claim {
    /// There is no key, or nothing that a key could guard.
    Unkeyed,
    First(Box<Key>),
    Replay(Box<Result<Outcome>>),
}

/// A key that this process holds.
pub struct Key {
    file: StateFile,
    seal: Seal,
}

/// Looks the command's key up, and marks it as in flight if it is new.
pub fn claim(session: &Session, invocation: &Invocation) -> Result<Claim> {
    let key = invocation.global.idempotency_key.as_ref();
    let Some(key) = key.filter(|_| !session.settings.dry_run) else {
        return Ok(Claim::Unkeyed);
    };
    let steps = invocation.runner().steps(session)?;
    if invocation.runner().kind() != Kind::Action && steps.is_empty() {
        return Ok(Claim::Unkeyed);
    }
    let commands: Vec<_> = std::iter::once(invocation).chain(&steps).collect();
    let reads_stdin = commands.iter().any(|command| command.reads_stdin());
    let stdin = reads_stdin
        .then(|| values::stdin_text(session))
        .transpose()?;

    let file = hold(session, key)?;
    let (entry, is_damaged) = match file.read::<Option<Entry>>() {
        Ok(entry) => (entry.flatten(), false),
        // A damaged file has just been set aside, but its key was used.
        Err(_) if matches!(file.read::<Option<Entry>>(), Ok(None)) => (None, true),
        Err(failure) => return Err(failure.into()),
    };
    let (scheme, salt) = entry.as_ref().map_or_else(
        || (Scheme::Current, fastrand::u128(..)),
        |entry| (entry.scheme, entry.salt),
    );
    let seal = Seal::new(scheme, salt, &commands, stdin.as_deref());
    let key = Key { file, seal };
    let Some(entry) = entry else {
        key.write(None)?;
        session.state.desktop.store.prune(FILE_PREFIX, KEYS_KEPT);
        return match is_damaged {
            true => Err(unknown(
                session,
                "its record was damaged and has been set aside",
            )),
            false => Ok(Claim::First(Box::new(key))),
        };
    };
    if entry.fingerprint != key.seal.fingerprint() {
        let message = "this --idempotency-key was first used with other arguments";
        return Err(Error::usage(message).hint("To learn how the first call ended, repeat it exactly. Only another action needs another key."));
    }
    match entry
        .ending
        .and_then(|sealed| serde_json::from_slice(&key.seal.open(&sealed)?).ok())
    {
        Some(ending) => Ok(Claim::Replay(Box::new(replay(session, ending)))),
        None => Err(unknown(session, "it ended without recording one")),
    }
}

fn hold(session: &Session, key: &str) -> Result<StateFile> {
    let name = format!("{FILE_PREFIX}{:016x}", digest(key));
    let store = &session.state.desktop.store;
    let held = store.hold::<Option<Entry>>(&name, PATIENCE, &session.process.cancel);
    held.map_err(|error| match error.cause {
        Some(FailureKind::Timeout | FailureKind::Interrupted) => Error {
            code: error.code,
            ..unknown(session, "it is still running").hint("Ask again with the same key.")
        },
        _ => error,
    })
}

fn unknown(session: &Session, reason: &str) -> Error {
    session.gate.record(Delivery::Unknown);
    let message = format!("the first call with this --idempotency-key has no outcome: {reason}");
    Error {
        replayed: true,
        ..Error::failed(message)
    }
}

fn replay(session: &Session, ending: Ending) -> Result<Outcome> {
    let Replay { result, text } = ending.map_err(|error| Error {
        replayed: true,
        ..error.hint(format!("Replayed: {REPLAYED}."))
    })?;
    let replayed = true;
    let mut outcome = Replayed {
        result,
        replayed,
        text,
    }
    .outcome()?;
    outcome.command = session.gate.command().into();
    outcome.replayed = true;
    Ok(outcome)
}

impl Key {
    /// Records how the command ended, or frees the key if it failed before it sent anything.
    pub fn settle(self, ended: Result<Outcome>, delivery: Delivery) -> Result<Outcome> {
        let written = match &ended {
            Err(_) if delivery.may_repeat() => self.file.write(&None::<Entry>).map_err(Error::from),
            Err(error) => self.write(Some(&Err(error.clone()))),
            Ok(outcome) => self.write(Some(&Ok(to_replay(outcome, delivery)))),
        };
        match written {
            Ok(()) => ended,
            Err(error) => output::warn(ended, format!("the key will answer `unknown`: {error}")),
        }
    }

    fn write(&self, ending: Option<&Ending>) -> Result<()> {
        let seal = |ending| self.seal.close(output::json_line(ending).as_bytes());
        Ok(self.file.write(&Some(Entry {
            scheme: self.seal.scheme,
            salt: self.seal.salt,
            fingerprint: self.seal.fingerprint(),
            ending: ending.and_then(seal),
        }))?)
    }
}

fn to_replay(outcome: &Outcome, delivery: Delivery) -> Replay {
    let (result, text) = (outcome.result(), outcome.render(Format::Text));
    if output::json_line(&result).len() + text.len() <= LARGEST_ENDING_BYTES {
        return Replay { result, text };
    }
    let note = "the first call succeeded, and its result was too large to keep";
    Replay {
        result: json!({"delivery": delivery, "notes": [note]}),
        text: format!("{note}\ndelivery: {}", word(&delivery)),
    }
}
