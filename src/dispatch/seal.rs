//! What ties an idempotency key to one action. An outcome can repeat the typed text in any spelling,
//! so it is stored under a key that only the same arguments reproduce.

use crate::commands::run::Invocation;
use base64::prelude::{BASE64_STANDARD as BASE64, Engine};
use chacha20poly1305::aead::Aead;
use chacha20poly1305::{ChaCha20Poly1305, KeyInit, Nonce};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

/// Flags that say how to report, where the desktop is, or how hard to try: not what to do.
#[rustfmt::skip]
const NO_PART_OF_THE_ACTION: [&str; 22] = [
    "format", "error_format", "trace", "trace_dir", "idempotency_key", "fixture",
    "backend", "retries", "retry_delay_ms", "timeout", "timeout_ms", "wait_ms", "pre_wait_ms",
    "post_wait_ms", "gate_timeout_ms", "gate_poll_ms", "wait_timeout_ms", "wait_poll_ms",
    "postcondition_timeout_ms", "postcondition_poll_ms", "no_changes", "device",
];
/// [`Scheme::First`] left out only this many of them.
const FIRST_LEFT_OUT: usize = 6;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Scheme {
    /// Read, and never written. It covers every flag, given or not, so one that is added to an
    /// action must not have a default that the parser knows.
    #[default]
    #[serde(skip_deserializing)]
    First,
    /// Covers the flags that differ from their defaults and change the action.
    #[serde(rename = "chacha20poly1305")]
    Current,
}

pub struct Seal {
    pub scheme: Scheme,
    pub salt: u128,
    /// The salted hash of the arguments. It is never stored.
    seed: [u8; 32],
}

impl Seal {
    pub fn new(scheme: Scheme, salt: u128, commands: &[&Invocation], stdin: Option<&str>) -> Self {
        let meaning = |command: &&Invocation| {
            json!([
                command.name,
                flags(command, scheme),
                stdin.filter(|_| command.reads_stdin())
            ])
        };
        let meaning: Value = commands.iter().map(meaning).collect();
        let seed = hash(&salt.to_be_bytes(), meaning.to_string().as_bytes());
        Self { scheme, salt, seed }
    }

    pub fn fingerprint(&self) -> String {
        BASE64.encode(hash(&self.seed, b"fingerprint"))
    }

    /// Each salt seals one outcome, so the nonce need not vary.
    pub fn close(&self, plain: &[u8]) -> Option<String> {
        let sealed = self.cipher().encrypt(&Nonce::default(), plain).ok()?;
        Some(BASE64.encode(sealed))
    }

    pub fn open(&self, sealed: &str) -> Option<Vec<u8>> {
        let sealed = BASE64.decode(sealed).ok()?;
        match self.scheme {
            Scheme::Current => self.cipher().decrypt(&Nonce::default(), &*sealed).ok(),
            Scheme::First => {
                let stream = (0_u64..).flat_map(|block| hash(&self.seed, &block.to_be_bytes()));
                Some(sealed.iter().zip(stream).map(|(a, b)| a ^ b).collect())
            }
        }
    }

    fn cipher(&self) -> ChaCha20Poly1305 {
        ChaCha20Poly1305::new(&self.seed.into())
    }
}

/// The flags with a default that the first scheme never saw.
const SINCE_THE_FIRST: [&str; 4] = ["ocr", "urls", "offset", "table"];

/// A command's flags, whatever their order and spelling.
fn flags(command: &Invocation, scheme: Scheme) -> Value {
    let matches = &command.matches;
    let counts = |id: &&str| match scheme {
        _ if matches.try_get_many::<clap::Id>(id).is_ok() => false,
        Scheme::First if SINCE_THE_FIRST.contains(id) => {
            !command.defaults.iter().any(|left| left == id)
        }
        Scheme::First => !NO_PART_OF_THE_ACTION[..FIRST_LEFT_OUT].contains(id),
        Scheme::Current => {
            !NO_PART_OF_THE_ACTION.contains(id) && !command.defaults.iter().any(|left| left == id)
        }
    };
    let mut ids: Vec<_> = matches.ids().map(clap::Id::as_str).filter(counts).collect();
    ids.sort_unstable();
    let flag = |id: &str| {
        let values = matches.try_get_raw(id).ok().flatten().into_iter().flatten();
        json!([id, Vec::from_iter(values.map(|v| v.to_string_lossy()))])
    };
    ids.into_iter().map(flag).collect()
}

fn hash(first: &[u8], second: &[u8]) -> [u8; 32] {
    Sha256::new()
        .chain_update(first)
        .chain_update(second)
        .finalize()
        .into()
}
