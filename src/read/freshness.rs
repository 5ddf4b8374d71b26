//! The time just after an action, when a tree may still be catching up with it.

use crate::session::Session;
use crate::session::store::Stored;
use serde::{Deserialize, Serialize};

const FILE: &str = "last-action";
const FRESHNESS_MS: u64 = 2000;

/// When an action last reached the desktop, in Unix milliseconds.
#[derive(Default, Serialize, Deserialize)]
struct LastAction(u64);

impl Stored for LastAction {}

/// Notes that the desktop may be changing. It only buys patience, so it may fail.
pub fn note_action(session: &Session) {
    if session.state.desktop.is_shared() {
        let _ = session
            .state
            .write(FILE, &LastAction(session.clock.now_ms()));
    }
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
