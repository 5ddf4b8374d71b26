//! What must hold before `ax click` and `ax type` act. The gates and the selector share one read.

use crate::commands::flags::target::TargetFlags;
use crate::commands::wait::base::{self, DEFAULT};
use crate::error::{Error, Result};
use crate::find::selector::{Matches, SelectorLocator};
use crate::hint::Hint;
use crate::session::Session;
use crate::session::wait::{self, Timing};
use clap::Args;
use serde::Serialize;

#[derive(Args)]
#[command(next_help_heading = "Gates and postconditions")]
pub struct GateFlags {
    /// First wait until the target app is in front
    #[arg(long)]
    gate_app_active: bool,
    /// First wait until the target has a window
    #[arg(long, conflicts_with = "session_id")]
    gate_window_present: bool,
    /// First wait until the selector matches
    #[arg(long)]
    gate_ax_present: bool,
    /// First wait until it matches exactly one element
    #[arg(long)]
    gate_ax_unique: bool,
    /// How long each gate may take
    #[arg(long, value_name = "MS", default_value_t = DEFAULT.timeout_ms)]
    gate_timeout_ms: u64,
    /// The pause between a gate's checks
    #[arg(long, value_name = "MS", default_value_t = DEFAULT.poll_ms)]
    gate_poll_ms: u64,
    /// Overrides the timeouts of gates and postconditions
    #[arg(long, value_name = "MS")]
    wait_timeout_ms: Option<u64>,
    /// Overrides their pauses
    #[arg(long, value_name = "MS")]
    wait_poll_ms: Option<u64>,
}

#[derive(Serialize)]
pub struct Passed<Check> {
    pub timeout_ms: u64,
    pub poll_ms: u64,
    pub checks: Vec<Check>,
}

impl<Check> Passed<Check> {
    /// `None` if nothing was checked.
    pub fn new(timing: Timing, checks: Vec<Check>) -> Option<Self> {
        (!checks.is_empty()).then_some(Self {
            timeout_ms: timing.timeout_ms,
            poll_ms: timing.poll_ms,
            checks,
        })
    }
}

#[derive(Serialize)]
pub struct GateCheck {
    gate: &'static str,
    terminal_status: &'static str,
    attempts: u32,
    elapsed_ms: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    matched_count: Option<usize>,
}

type Holds = fn(&Matches) -> bool;

impl GateFlags {
    pub fn check(&self, target: &TargetFlags, has_ref: bool) -> Result<()> {
        if self.gate_app_active && !target.names_app() && !has_ref {
            return Err(Error::usage("--gate-app-active needs --app or --bundle-id")
                .hint("Name the app that must be in front.")
                .signed());
        }
        Ok(())
    }

    /// These timings, unless the `--wait-*` flags override them.
    pub fn timing(&self, timeout_ms: u64, poll_ms: u64) -> Timing {
        Timing::new(
            self.wait_timeout_ms.unwrap_or(timeout_ms).max(1),
            self.wait_poll_ms.unwrap_or(poll_ms).max(1),
        )
    }

    /// Waits for each gate in turn, and gives the look that passed the last.
    pub fn pass(
        &self,
        session: &Session,
        search: &SelectorLocator,
    ) -> Result<(Option<Matches>, Option<Passed<GateCheck>>)> {
        let has_window: Holds = |look| look.reading.window().is_some();
        let gates: [(bool, &'static str, Holds); 4] = [
            (self.gate_app_active, "app-active", |l| l.reading.app.active),
            (self.gate_window_present, "window-present", has_window),
            (self.gate_ax_present, "ax-present", |l| {
                base::shows(l, false)
            }),
            (self.gate_ax_unique, "ax-unique", |l| base::shows(l, true)),
        ];
        let timing = self.timing(self.gate_timeout_ms, self.gate_poll_ms);
        let (mut look, mut checks) = (None::<Matches>, Vec::new());
        let mut passed: Vec<Holds> = Vec::new();
        for (_, gate, holds) in gates.into_iter().filter(|(wanted, ..)| *wanted) {
            passed.push(holds);
            let mut is_current = look.is_some();
            let waited = wait::poll(session, timing, || {
                if !std::mem::take(&mut is_current) {
                    look = Some(search.look()?);
                }
                // An earlier gate that has closed again meanwhile counts too.
                Ok(look
                    .as_ref()
                    .filter(|look| passed.iter().all(|holds| holds(look)))
                    .map(drop))
            })?;
            let is_ax = gate.starts_with("ax-");
            if waited.value.is_none() {
                let hints = match is_ax {
                    true => base::last_seen(look.as_ref()),
                    false => vec![Hint::from(
                        "Run `macos-agent window activate` for the app first.",
                    )],
                };
                let late = waited.timed_out(&format!("the pre-action gate `{gate}`"));
                let operation = format!("{}.gate.{gate}", session.gate.command());
                return Err(late.hints(hints).operation(operation));
            }
            checks.push(GateCheck {
                gate,
                terminal_status: "satisfied",
                attempts: waited.attempts,
                elapsed_ms: waited.elapsed_ms,
                matched_count: look.as_ref().filter(|_| is_ax).map(|l| l.matches.len()),
            });
        }
        Ok((look, Passed::new(timing, checks)))
    }
}
