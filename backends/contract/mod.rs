//! The boundary between the core and every backend: plain data, the same on every route.
//!
//! A request is a list of primitives. They run in order, and the first failure ends the list.

mod apps;
mod clip;
mod failure;
mod guard;
mod input;
mod op;
mod tree;

pub use apps::*;
pub use clip::*;
pub use failure::*;
pub use guard::*;
pub use input::*;
pub use op::*;
pub use tree::*;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// The version of the protocol. Fields and primitives may be added within it.
pub const PROTOCOL: u32 = 1;

/// One call to a backend.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Request {
    pub protocol: u32,
    /// Unique to this call. The reply repeats it.
    pub id: String,
    /// When the core stops waiting, in Unix milliseconds. No primitive may start after it.
    pub deadline_ms: u64,
    /// The time to keep for the reply: walks and AX calls end this long before the deadline.
    pub reserve_ms: u64,
    pub ops: Vec<Op>,
}

impl Request {
    pub fn new(ops: Vec<Op>, timeout: Duration) -> Self {
        let timeout_ms = u64::try_from(timeout.as_millis()).unwrap_or(u64::MAX);
        // Scripts hold numbers as doubles.
        let timeout_ms = timeout_ms.min(1 << 40);
        Self {
            protocol: PROTOCOL,
            id: format!("{:x}-{:x}", std::process::id(), fastrand::u64(..)),
            deadline_ms: now_ms() + timeout_ms,
            reserve_ms: (timeout_ms / 5).min(5000),
            ops,
        }
    }

    pub fn time_left(&self) -> Duration {
        Duration::from_millis(self.deadline_ms.saturating_sub(now_ms()))
    }

    pub fn mutates(&self) -> bool {
        self.ops.iter().any(Op::mutates)
    }

    /// Whether it holds text that may be a secret.
    pub fn carries_text(&self) -> bool {
        self.ops.iter().any(Op::carries_text)
    }
}

/// A backend's answer.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Reply {
    pub id: String,
    /// One entry for each primitive that ran. Only the last can be `failed`.
    pub results: Vec<Output>,
}

/// The constants that the scripts get as data, so that each is written once.
pub fn shared_constants() -> serde_json::Value {
    let set = |names: &[&str]| serde_json::Value::from_iter(names.iter().map(|name| (*name, true)));
    let fn_keys = Vec::from_iter(
        NAMED_KEYS
            .iter()
            .map(|key| key.0)
            .filter(|key| carries_fn(key)),
    );
    serde_json::json!({
        "check_length": CHECK_LENGTH,
        "text_limit": TEXT_LIMIT,
        "large_table": LARGE_TABLE,
        "tail_length": TAIL_LENGTH,
        "last_children": LAST_CHILDREN,
        "most_waiting": MOST_WAITING,
        "most_sheets": MOST_SHEETS,
        "dock_layer": DOCK_LAYER,
        "key_gap_ms": KEY_GAP_MS,
        "fn_keys": set(&fn_keys),
        "drag_hold_ms": DRAG_HOLD_MS,
        "drag_rest_ms": DRAG_REST_MS,
        "drag_nudge": DRAG_NUDGE,
        "drag_steps": DRAG_STEPS,
        "floating_roles": set(&FLOATING_ROLES),
        "dialog_subroles": set(&DIALOG_SUBROLES),
        "range_roles": set(&RANGE_ROLES),
        "state_fields": STATE_FIELDS,
    })
}

/// The wall clock in Unix milliseconds, which the core and the scripts share.
pub fn now_ms() -> u64 {
    let since_epoch = SystemTime::now().duration_since(UNIX_EPOCH);
    u64::try_from(since_epoch.unwrap_or_default().as_millis()).unwrap_or(u64::MAX)
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
