//! What goes wrong during an action. Each fault strikes just before one AX call.

use super::inbox;
use super::stages::Job;
use crate::harness::*;
use macos_agent_sim::Machine;
use macos_agent_sim::desktop::{Desktop, ElementId};
use rustix::process::{Pid, Signal, kill_process};
use std::process::Child;

/// The `--timeout-ms` of an action that meets a fault which only a timeout ends.
pub const SHORT_TIMEOUT_MS: u64 = 1000;
const TOOLS: [Tool; 2] = [Tool::Hs, Tool::Osascript];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    InsertRow,
    InsertTwin,
    DestroyRow,
    ReplaceRow,
    ReuseRows,
    StealFocus,
    FreezeApp,
    /// The app answers so slowly that a read may run out of time.
    SlowAnswers,
    /// The app gets clicks and keys late, and is late to come forward.
    SlowInput,
    /// The app takes the call and acts later.
    LateEffect,
    /// The app takes the call and does nothing.
    NoEffect,
    /// The app acts and returns an error.
    FalseError,
    LateScript,
    LateReply,
    TruncateReply,
    KillTool,
    ReloadHammerspoon,
    QuitHammerspoon,
    KillAgent,
    InterruptAgent,
}

use Fault::*;

/// Those that change rows come twice, as they have the most places to do harm.
#[rustfmt::skip]
pub const FAULTS: [Fault; 23] = [
    InsertRow, InsertRow, InsertTwin, DestroyRow, ReplaceRow, ReuseRows, ReuseRows, StealFocus,
    FreezeApp, LateEffect, NoEffect, FalseError, LateScript, LateReply, TruncateReply, KillTool,
    KillTool, ReloadHammerspoon, QuitHammerspoon, KillAgent, InterruptAgent, SlowAnswers, SlowInput,
];

impl Fault {
    pub fn changes_rows(self) -> bool {
        self <= ReuseRows
    }

    pub fn needs_timeout(self) -> bool {
        matches!(self, FreezeApp | SlowAnswers | LateScript | LateReply)
    }

    /// With a second change of the rows, a twin can take its original's place unseen, and a click
    /// that is on its way can land on another row. Both are stated limits.
    pub fn excludes(self, other: Self) -> bool {
        let needs_still_rows = |fault| matches!(fault, InsertTwin | SlowInput);
        (needs_still_rows(self) && other.changes_rows())
            || (needs_still_rows(other) && self.changes_rows())
    }

    pub fn applies_to(self, route: Route) -> bool {
        route != Route::Jxa || !matches!(self, ReloadHammerspoon | QuitHammerspoon)
    }
}

#[derive(Debug, Clone)]
pub struct Planned {
    pub fault: Fault,
    /// Counted from the action's first AX call, which is 0.
    pub before_call: u64,
    /// Chooses the row or the place.
    pub dice: usize,
}

/// One AX call.
#[derive(Debug, Default)]
pub struct Call {
    /// The desktop's number for it. A killed tool's calls reach nothing, and leave theirs to the next.
    pub number: u64,
    /// The number of the script that made it.
    pub script: u64,
    pub reads_row_name: bool,
    pub acts_on: Option<ElementId>,
}

#[derive(Debug)]
pub struct Struck {
    pub fault: Fault,
    pub before_call: usize,
    /// The rows as it left them.
    pub rows: Vec<String>,
}

/// Stands between the AX calls of one action: it strikes, and notes what the judge needs.
#[derive(Default)]
pub struct Saboteur {
    pub plan: Vec<Planned>,
    /// The row that the action is aimed at.
    pub row: String,
    pub job: Option<Job>,
    /// All that has been a job's target, or on the way to it, at some time.
    pub targets: Vec<ElementId>,
    pub ways: Vec<ElementId>,
    pub agent: Option<Child>,
    pub calls: Vec<Call>,
    pub struck: Vec<Struck>,
    pub twin_parts: Vec<ElementId>,
}

impl Saboteur {
    pub fn before_call(&mut self, machine: &Machine, number: u64) {
        self.note_last_call(&machine.desktop());
        let before_call = self.calls.len();
        self.calls.push(Call {
            number,
            script: machine.scripts_begun(),
            ..Call::default()
        });
        let due = |planned: &mut Planned| planned.before_call == before_call as u64;
        for planned in self.plan.extract_if(.., due).collect::<Vec<_>>() {
            self.strike(machine, &planned);
            self.struck.push(Struck {
                fault: planned.fault,
                before_call,
                rows: inbox::names(&machine.desktop()),
            });
        }
    }

    pub fn note_last_call(&mut self, desktop: &Desktop) {
        if let Some((call, last)) = self.calls.last_mut().zip(desktop.last_call()) {
            let role = desktop.peek(last.element, "AXRole");
            call.reads_row_name |= role.is_some_and(|role| role.as_text() == Some("AXStaticText"));
            call.acts_on = last.acts.then_some(last.element);
        }
    }

    pub fn note_stage(&mut self, desktop: &Desktop) {
        if let Some(job) = self.job {
            self.targets.extend(job.targets(desktop));
            self.ways.extend(job.ways(desktop));
        }
    }

    fn strike(&mut self, machine: &Machine, planned: &Planned) {
        let break_tools = |when, effect: Effect| {
            for tool in TOOLS {
                machine.inject(tool, when, effect.clone());
            }
        };
        let next_or_acting = [When::Next, When::FirstEvent][planned.dice % 2];
        let too_long_ms = SHORT_TIMEOUT_MS + 200;
        match planned.fault {
            LateScript => break_tools(When::Next, Effect::DelayBeforeMs(too_long_ms)),
            LateReply => break_tools(When::FirstEvent, Effect::DelayAfterMs(too_long_ms)),
            TruncateReply => break_tools(next_or_acting, Effect::Truncate(planned.dice % 90)),
            KillTool => TOOLS.into_iter().for_each(|tool| machine.kill(tool)),
            ReloadHammerspoon => machine.reload_hammerspoon(),
            QuitHammerspoon => machine.quit_hammerspoon(),
            KillAgent => self.signal(Signal::KILL),
            InterruptAgent => self.signal(Signal::INT),
            _ => {
                let mut desktop = machine.desktop();
                let effects = match self.job.filter(|_| planned.fault.changes_rows()) {
                    Some(job) => job.upset(planned.fault, &desktop),
                    None => self.effects(&desktop, planned),
                };
                self.note_stage(&desktop);
                desktop.apply(effects).unwrap();
                self.note_stage(&desktop);
                let twin_parts = desktop.find(json!({"in": inbox::twin()})).unwrap();
                self.twin_parts.extend(twin_parts);
            }
        }
    }

    fn signal(&self, signal: Signal) {
        if let Some(agent) = &self.agent {
            kill_process(Pid::from_child(agent), signal).unwrap();
        }
    }

    fn effects(&self, desktop: &Desktop, planned: &Planned) -> Json {
        let (names, dice) = (inbox::names(desktop), planned.dice);
        let index = dice % (names.len() + 1);
        let victim = inbox::row(desktop, names.get(index).unwrap_or(&self.row));
        let written = match self.job {
            Some(Job::Arrange(attribute)) => attribute,
            _ => "AXValue",
        };
        let on_acts = |key: &str, value: Json| {
            let calls = [
                json!({"call": "action"}),
                json!({"call": "set", "name": written}),
            ];
            json!(calls.map(|call| json!({"fault": call.with(key, value.clone())})))
        };
        match (planned.fault, victim) {
            (InsertRow, _) => inbox::insertion(&format!("New{dice}x"), index),
            (InsertTwin, _) => inbox::twin_insertion(&self.row, index),
            (DestroyRow, Some(row)) => json!({"remove": row}),
            (ReplaceRow, Some(row)) => json!({"replace": row}),
            (ReuseRows, _) => json!({"reuse": inbox::table()}),
            (StealFocus, _) => json!({"activate": {"app": "Chat"}}),
            (FreezeApp, _) => json!([
                {"freeze": inbox::mail()},
                {"after": {"ms": SHORT_TIMEOUT_MS + 200, "do": {"thaw": inbox::mail()}}},
            ]),
            (SlowAnswers, _) => {
                json!({"fault": {"target": inbox::mail(), "blocks_ms": 10 + dice % 50, "times": 30}})
            }
            (SlowInput, _) => inbox::lag(20 + dice % 100),
            (LateEffect, _) => on_acts("late_ms", json!(dice % 200)),
            (NoEffect, _) => on_acts("ignore", json!(true)),
            (FalseError, _) => on_acts("error", [-25200, -25204, -25205, -25206][dice % 4].into()),
            _ => json!([]),
        }
    }
}
