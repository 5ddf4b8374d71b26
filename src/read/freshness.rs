//! The time just after an action, when a tree may still be catching up with it.

use crate::session::Session;
use crate::session::store::Stored;
use serde::{Deserialize, Serialize};

const FILE: &str = "last-action";
const BLIND_FILE: &str = "last-blind-action";
const FRESHNESS_MS: u64 = 2000;

/// When an action last reached the desktop, in Unix milliseconds.
#[derive(Default, Serialize, Deserialize)]
struct LastAction(u64);

impl Stored for LastAction {}

/// Notes that the desktop may be changing. It only buys patience, so it may fail.
pub fn note_action(session: &Session) {
    let now = LastAction(session.clock.now_ms());
    if !session.gate.is_outcome_known.get() {
        let _ = session.state.write(BLIND_FILE, &now);
    }
    if session.state.desktop.is_shared() {
        let _ = session.state.write(FILE, &now);
    }
}

/// When an action last went without a look at what it opened, in Unix milliseconds; 0 if none has.
pub fn last_blind_action_ms(session: &Session) -> u64 {
    session
        .state
        .read::<LastAction>(BLIND_FILE)
        .unwrap_or_default()
        .0
}

/// For how much longer a suspicious read is worth repeating.
pub fn freshness_left_ms(session: &Session) -> u64 {
    let last: LastAction = session.state.read(FILE).unwrap_or_default();
    let left = last
        .0
        .saturating_add(FRESHNESS_MS)
        .saturating_sub(session.clock.now_ms());
    left.min(FRESHNESS_MS)
}
