//! The time just after an action, when a tree may still be catching up with it.

use crate::backends::contract::now_ms;
use crate::session::Context;
use crate::session::state::Stored;
use serde::{Deserialize, Serialize};

const FILE: &str = "last-action";
const FRESHNESS_MS: u64 = 2000;

/// When an action last reached the desktop, in Unix milliseconds.
#[derive(Default, Serialize, Deserialize)]
struct LastAction(u64);

impl Stored for LastAction {}

/// Notes that the desktop may be changing. It only buys patience, so it may fail.
pub fn note_action(ctx: &Context) {
    if ctx.site.is_shared() {
        let _ = ctx.write_state(FILE, &LastAction(now_ms()));
    }
}

/// For how much longer a suspicious read is worth repeating.
pub fn freshness_left_ms(ctx: &Context) -> u64 {
    let last: LastAction = ctx.read_state(FILE).unwrap_or_default();
    let left = last.0.saturating_add(FRESHNESS_MS).saturating_sub(now_ms());
    left.min(FRESHNESS_MS)
}
