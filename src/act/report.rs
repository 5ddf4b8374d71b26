//! What the result of every action says about how it ran.

use crate::environment;
use crate::error::Delivery;
use crate::output::{Pairs, word};
use crate::session::{RetrySettings, Session};
use serde::Serialize;

#[derive(Debug, Clone, Serialize)]
pub struct ActionReport {
    pub policy: RetrySettings,
    pub meta: Meta,
    pub delivery: Delivery,
    /// What the caller should know to trust the result.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Meta {
    pub action_id: String,
    pub elapsed_ms: u64,
    pub dry_run: bool,
    pub retries: u8,
    pub attempts_used: u32,
    pub timeout_ms: u64,
}

impl ActionReport {
    /// Call it last, when the delivery is known.
    pub fn of(session: &Session) -> Self {
        let policy = session.settings;
        let (command, count) = (session.gate.command(), session.process.next_number());
        Self {
            policy,
            meta: Meta {
                action_id: format!("{command}-{}-{count}", environment::stamp()),
                elapsed_ms: session.clock.elapsed_ms(),
                dry_run: policy.dry_run,
                retries: policy.retries,
                attempts_used: session.attempts.get(),
                timeout_ms: policy.timeout_ms,
            },
            delivery: session.gate.delivery(),
            notes: session.notes.all(),
        }
    }

    /// Ends a base command's text line, whose last key is always `elapsed_ms`.
    pub fn end(&self, line: Pairs) -> String {
        self.timed(line).notes(&self.notes).end()
    }

    /// The line up to its notes.
    pub fn timed(&self, line: Pairs) -> Pairs {
        line.add("elapsed_ms", self.meta.elapsed_ms)
            .add("delivery", word(&self.delivery))
    }
}
