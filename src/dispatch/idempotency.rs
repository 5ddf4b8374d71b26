//! `--idempotency-key`: a mutation that is issued again acts no more, and ends as it first did.
//!
//! Each key has a state file, locked while its command runs and written before anything is sent. A
//! caller that gets the lock and finds no ending there knows that the first one was killed.

use super::Kind;
use crate::backends::contract::FailureKind;
use crate::backends::system::storage::StateFile;
use crate::cli::Invocation;
use crate::commands::values;
use crate::error::{Delivery, Error, Result};
use crate::output::{self, Format, Outcome, Report, word};
use crate::session::Session;
use crate::session::store::{self, Stored};
use base64::prelude::{BASE64_STANDARD as BASE64, Engine};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use std::time::Duration;

const FILE_PREFIX: &str = "key-";
const KEYS_KEPT: usize = 1000;
const LARGEST_ENDING_BYTES: usize = 256 << 10;
/// How long a caller waits for another that holds the same key.
const PATIENCE: Duration = Duration::from_secs(120);
/// The arguments that may differ between calls. The desktop is implied by where the file is.
const IGNORED: [&str; 6] = [
    "format",
    "error_format",
    "trace",
    "trace_dir",
    "idempotency_key",
    "fixture",
];
const REPLAYED: &str = "this is the outcome of the first call with this key; nothing was sent now";

/// A key's file holds `None` after a failure that sent nothing.
#[derive(Serialize, Deserialize)]
struct Entry {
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
    Replay(Result<Outcome>),
}

/// A key that this process holds.
pub struct Key {
    file: StateFile,
    salt: u128,
    /// The salted hash of the arguments. It is never stored.
    seed: [u8; 32],
}

/// Looks the command's key up, and marks it as in flight if it is new.
pub fn claim(session: &Session) -> Result<Claim> {
    let invocation = session.invocation;
    let key = invocation.global.idempotency_key.as_ref();
    let Some(key) = key.filter(|_| !session.policy.dry_run) else {
        return Ok(Claim::Unkeyed);
    };
    let steps = invocation.runner().steps(session)?;
    if invocation.runner().kind() != Kind::Action && steps.is_empty() {
        return Ok(Claim::Unkeyed);
    }
    let commands = std::iter::once(invocation).chain(&steps);
    let arguments = commands.map(|command| arguments(session, command));
    let arguments = arguments.collect::<Result<Value>>()?.to_string();

    let file = hold(session, key)?;
    let (entry, is_damaged) = match file.read::<Option<Entry>>() {
        Ok(entry) => (entry.flatten(), false),
        // A damaged file has just been set aside, but its key was used.
        Err(_) if matches!(file.read::<Option<Entry>>(), Ok(None)) => (None, true),
        Err(failure) => return Err(failure.into()),
    };
    let salt = entry
        .as_ref()
        .map_or_else(|| fastrand::u128(..), |e| e.salt);
    let seed = hash(&salt.to_be_bytes(), arguments.as_bytes());
    let key = Key { file, salt, seed };
    let Some(entry) = entry else {
        key.write(None)?;
        session.desktop.store.prune(FILE_PREFIX, KEYS_KEPT);
        return match is_damaged {
            true => Err(unknown(
                session,
                "its record was damaged and has been set aside",
            )),
            false => Ok(Claim::First(Box::new(key))),
        };
    };
    if entry.fingerprint != key.fingerprint() {
        let message = "this --idempotency-key was first used with other arguments";
        return Err(Error::usage(message).hint("Give each action a key of its own."));
    }
    match entry.ending.and_then(|sealed| key.unseal(&sealed)) {
        Some(ending) => Ok(Claim::Replay(replay(session, ending))),
        None => Err(unknown(session, "it ended without recording one")),
    }
}

fn hold(session: &Session, key: &str) -> Result<StateFile> {
    let name = format!("{FILE_PREFIX}{:016x}", store::digest(key));
    let store = &session.desktop.store;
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
    session.record(Delivery::Unknown);
    let message = format!("the first call with this --idempotency-key has no outcome: {reason}");
    Error {
        replayed: true,
        ..Error::failed(message)
    }
}

/// What a command line means, whatever the order and the spelling of its flags. Defaults count, so
/// a flag that a later release adds must be left out here while it is at its default.
fn arguments(session: &Session, invocation: &Invocation) -> Result<Value> {
    let matches = &invocation.matches;
    let is_group = |id: &str| matches.try_get_many::<clap::Id>(id).is_ok();
    let ids = matches.ids().map(clap::Id::as_str);
    let mut ids: Vec<_> = ids
        .filter(|id| !IGNORED.contains(id) && !is_group(id))
        .collect();
    ids.sort_unstable();
    let flag = |id: &str| {
        let values = matches.try_get_raw(id).ok().flatten().into_iter().flatten();
        json!([id, Vec::from_iter(values.map(|v| v.to_string_lossy()))])
    };
    let flags: Value = ids.into_iter().map(flag).collect();
    let stdin = invocation
        .reads_stdin()
        .then(|| values::stdin_text(session));
    Ok(json!([invocation.name, flags, stdin.transpose()?]))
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
    outcome.command.clone_from(&session.invocation.name);
    outcome.replayed = true;
    Ok(outcome)
}

fn hash(first: &[u8], second: &[u8]) -> [u8; 32] {
    let hasher = Sha256::new().chain_update(first).chain_update(second);
    hasher.finalize().into()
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
        let seal = |ending| BASE64.encode(self.cipher(output::json_line(ending).into_bytes()));
        Ok(self.file.write(&Some(Entry {
            salt: self.salt,
            fingerprint: self.fingerprint(),
            ending: ending.map(seal),
        }))?)
    }

    fn fingerprint(&self) -> String {
        BASE64.encode(hash(&self.seed, b"fingerprint"))
    }

    fn unseal(&self, sealed: &str) -> Option<Ending> {
        serde_json::from_slice(&self.cipher(BASE64.decode(sealed).ok()?)).ok()
    }

    /// An outcome can repeat the typed text in any spelling, so it is stored under a stream that
    /// only the same arguments reproduce. Each salt seals one ending. This is its own inverse.
    fn cipher(&self, mut bytes: Vec<u8>) -> Vec<u8> {
        let stream = (0_u64..).flat_map(|block| hash(&self.seed, &block.to_be_bytes()));
        bytes.iter_mut().zip(stream).for_each(|(a, b)| *a ^= b);
        bytes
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
