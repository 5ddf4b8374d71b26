//! The field that the last action focused, so that raw keys can say when they go to another app.

use crate::backends::contract::App;
use crate::session::Session;
use crate::session::store::Stored;
use crate::text;
use serde::{Deserialize, Serialize};

const FILE: &str = "last-field";

/// The process and the name of its app.
#[derive(Default, PartialEq, Serialize, Deserialize)]
struct LastField(Option<(i32, String)>);

impl Stored for LastField {}

/// After any action. It only buys a warning, so it may fail.
pub fn remember(session: &Session) {
    let aim = session.gate.aim().filter(|aim| aim.is_field);
    let now = LastField(aim.map(|aim| (aim.app.pid, aim.app.name)));
    if session
        .state
        .read(FILE)
        .is_ok_and(|before: LastField| before != now)
    {
        let _ = session.state.write(FILE, &now);
    }
}

pub fn is_set(session: &Session) -> bool {
    session
        .state
        .read(FILE)
        .is_ok_and(|last: LastField| last.0.is_some())
}

pub fn warn_unless_in(session: &Session, receiver: &App) {
    let last: LastField = session.state.read(FILE).unwrap_or_default();
    if let Some((pid, name)) = last.0.filter(|(pid, _)| *pid != receiver.pid) {
        let (front, name) = (text::quote(&receiver.name), text::quote(&name));
        session.notes.add(format!(
            "the keys went to {front}, but the last field focused was in {name}; use `fill`, or `window activate --pid {pid}` first"
        ));
    }
}
