//! The log of what was done to a device: `log.jsonl` in its state folder.
//!
//! An action writes a line before it runs and another when it ends. The later line of an `id` stands, so
//! an action that was cut off stays `unknown`.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::secrets::{self, Secrets};
use crate::backends::contract::now_ms;
use crate::backends::system::process::Cancel;
use crate::commands::run::{Invocation, Kind};
use crate::environment;
use crate::error::{Code, Delivery, Error, Result};
use crate::find::ref_table;
use crate::output::{self, Outcome};
use crate::session::Session;
use crate::text;
use crate::tree::reference::Ref;

const VERSION: u32 = 1;
/// The older first. A full file takes the place of the older.
const FILES: [&str; 2] = ["log.1.jsonl", "log.jsonl"];
const MOST_BYTES: u64 = 4 << 20;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    version: u32,
    id: String,
    /// In Unix milliseconds.
    pub time_ms: u64,
    pub elapsed_ms: Option<u64>,
    pub command: String,
    /// With typed text masked.
    pub args: Vec<String>,
    pub app: Option<String>,
    pub window_id: Option<u32>,
    pub element: Option<String>,
    pub delivery: String,
    pub ok: bool,
    pub changes: Vec<String>,
    pub error: Option<String>,
    /// What each ref among the arguments stood for.
    pub refs: BTreeMap<String, Named>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Named {
    /// Its label, or else `#` and its identifier. Empty if it has neither.
    pub what: String,
    pub role: String,
    /// The text that tells it from its namesakes.
    pub within: Option<String>,
}

fn named(session: &Session, reference: Ref) -> Option<Named> {
    let (seen, _) = ref_table::look_up(session, reference).ok()??;
    let name = seen.identity.name;
    let by_identifier = name.label.is_empty() && !name.identifier.is_empty();
    let mut witnesses = seen
        .element
        .guard
        .witnesses
        .into_iter()
        .map(|witness| witness.check.text);
    let within = witnesses.find(|text| seen.namesakes > 1 && !by_identifier && *text != name.label);
    Some(Named {
        what: if by_identifier {
            format!("#{}", name.identifier)
        } else {
            name.label
        },
        role: name.role,
        within,
    })
}

/// A field can show what an earlier command typed, so its value is left out.
fn without_typed_text(line: &str) -> String {
    let is_field = ["[text-field]", "[text-area]", "[search]", "[combo-box]"]
        .iter()
        .any(|role| line.contains(role));
    line.split_once(" = ")
        .filter(|_| is_field)
        .map_or(line.into(), |(name, _)| format!("{name} = <text>"))
}

fn is_on(session: &Session) -> bool {
    let is_off = environment::variable("LOG").is_some() && !environment::is_on("LOG");
    !is_off && session.state.desktop.is_shared() && !session.settings.dry_run
}

impl Entry {
    fn new(session: &Session, invocation: &Invocation) -> Self {
        let args = secrets::masked(invocation.args.get(1..).unwrap_or_default());
        let references = args
            .iter()
            .filter_map(|arg| Ref::parse(arg.rsplit('=').next()?).ok());
        Self {
            version: VERSION,
            id: format!("{:x}", fastrand::u64(..)),
            time_ms: now_ms(),
            command: invocation.name.clone(),
            refs: references
                .filter_map(|reference| Some((reference.to_string(), named(session, reference)?)))
                .collect(),
            args: args.iter().map(|arg| text::cut(arg, 2000)).collect(),
            delivery: output::word(&Delivery::Unknown),
            ..Self::default()
        }
    }

    fn ended(
        mut self,
        session: &Session,
        invocation: &Invocation,
        ended: &Result<Outcome>,
    ) -> Self {
        let (secrets, aim) = (Secrets::of([invocation]), session.gate.aim());
        let result = ended.as_ref().map(Outcome::result).unwrap_or_default();
        let line = |change: &serde_json::Value| {
            let sign = if change["kind"] == "added" { '+' } else { '-' };
            Some(secrets.redact(&format!(
                "{sign} {}",
                without_typed_text(change["text"].as_str()?)
            )))
        };
        let delivery = session.gate.delivery();
        self.changes = result["changes"]["lines"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(line)
            .collect();
        self.delivery = output::word(&if ended.is_ok() {
            delivery
        } else {
            delivery.unproven()
        });
        self.error = ended.as_ref().err().map(|error| {
            format!(
                "{}: {}",
                output::word(&error.code),
                secrets.redact(&error.message)
            )
        });
        self.element = aim
            .as_ref()
            .and_then(|aim| Some(secrets.redact(aim.element.as_ref()?)));
        self.window_id = aim.as_ref().and_then(|aim| aim.window_id);
        (self.app, self.ok) = (aim.map(|aim| aim.app.name), ended.is_ok());
        self.elapsed_ms = Some(now_ms().saturating_sub(self.time_ms));
        self
    }

    fn append(&self, session: &Session) -> Result<()> {
        let store = &session.state.desktop.store;
        // An interrupted command is logged too.
        let _lock = store.lock("log", Duration::from_secs(10), &Cancel::default())?;
        let folder = store.folder()?;
        let [older, path] = FILES.map(|name| folder.join(name));
        let write = || -> io::Result<()> {
            if path.metadata().is_ok_and(|file| file.len() > MOST_BYTES) {
                fs::rename(&path, older)?;
            }
            // The break comes first, so that a line which a full disk has torn spoils no other.
            let line = format!("\n{}", output::json_line(self));
            File::options()
                .create(true)
                .append(true)
                .mode(0o600)
                .open(&path)?
                .write_all(line.as_bytes())
        };
        write().map_err(|error| Error::failed(format!("{}: {error}", path.display())))
    }
}

/// Runs a command, and logs it if it is an action or the policy refuses it.
pub fn around(
    session: &Session,
    invocation: &Invocation,
    run: impl FnOnce() -> Result<Outcome>,
) -> Result<Outcome> {
    let begun = (is_on(session) && invocation.runner().kind() == Kind::Action)
        .then(|| Entry::new(session, invocation));
    if let Some(Err(cause)) = begun.as_ref().map(|entry| entry.append(session)) {
        let problem = format!("the log cannot be written ({cause})");
        if session.gate.policy.get().is_some() {
            return Err(Error::failed(format!("{problem}, so nothing was done"))
                .hint("Make that file writable, or free some space."));
        }
        session
            .notes
            .add(format!("{problem}, so this action is not in it"));
    }
    let ended = run();
    let is_refusal = is_on(session)
        && ended
            .as_ref()
            .is_err_and(|error| error.code == Code::PolicyDenied);
    if let Some(entry) = begun.or_else(|| is_refusal.then(|| Entry::new(session, invocation))) {
        // If it fails, the first line stands.
        let _ = entry.ended(session, invocation, &ended).append(session);
    }
    ended
}

/// The entries, the oldest first.
pub fn read(session: &Session) -> Result<Vec<Entry>> {
    let (mut entries, mut positions): (Vec<Entry>, HashMap<String, usize>) = Default::default();
    let folder = session.state.desktop.store.folder()?;
    for path in FILES
        .map(|name| folder.join(name))
        .iter()
        .filter(|path| path.exists())
    {
        let bytes = fs::read(path)
            .map_err(|error| Error::failed(format!("cannot read {}: {error}", path.display())))?;
        for entry in bytes
            .split(|byte| *byte == b'\n')
            .filter_map(|line| serde_json::from_slice::<Entry>(line).ok())
        {
            if entry.version > VERSION {
                return Err(Error::failed(format!(
                    "{} is from a newer macos-agent",
                    path.display()
                ))
                .hint("Update macos-agent."));
            }
            let at = *positions.entry(entry.id.clone()).or_insert(entries.len());
            entries.splice(at..entries.len().min(at + 1), [entry]);
        }
    }
    Ok(entries)
}
