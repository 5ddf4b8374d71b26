//! Ways in which any tool's process can go wrong, whatever it was asked to do.

use std::time::Duration;

use serde::Deserialize;

use crate::wire::Frame;
use crate::{Invocation, Machine, Tool};

/// A failure of some runs of one tool.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fault {
    pub tool: Tool,
    #[serde(default)]
    pub when: When,
    pub effect: Effect,
}

impl Fault {
    /// Why its parts do not go together.
    pub(crate) fn flaw(&self) -> Option<&'static str> {
        let reloads = matches!(self.effect, Effect::ReloadBefore | Effect::ReloadAfter);
        if self.when == When::FirstEvent && !self.effect.follows_the_work() {
            Some("`first_event` needs an effect that follows the work")
        } else {
            (reloads && self.tool != Tool::Hs).then_some("only `hs` can meet a reload")
        }
    }
}

/// Which runs a fault strikes. A run is a process or, of one that stays, a request.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum When {
    #[default]
    Always,
    /// The first run of the tool's nth process, counted from 1.
    Spawn(u64),
    /// The next run only.
    Next,
    /// The first run during which an event reaches the desktop. For effects that follow the work.
    FirstEvent,
}

/// What goes wrong.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// The work starts late. Hammerspoon does it even if `hs` has given up by then.
    DelayBeforeMs(u64),
    /// Does nothing, repeats its arguments on stderr and exits with this status.
    Fail(u8),
    /// Dies by `SIGKILL` in place of the AX call that follows this many.
    KillAfterAxCalls(u64),
    /// Hammerspoon has reloaded just before.
    ReloadBefore,
    /// Hammerspoon does the work and reloads before it has replied.
    ReloadAfter,
    /// The work is done at once and the reply comes late.
    DelayAfterMs(u64),
    /// Does the work and never exits.
    Hang,
    /// Does the work and dies by `SIGKILL` before replying.
    Kill,
    /// Only this many bytes of stdout arrive, and the process ends.
    Truncate(usize),
    /// This line precedes the real stdout.
    Noise(String),
}

impl Effect {
    fn follows_the_work(&self) -> bool {
        !matches!(
            self,
            Self::DelayBeforeMs(_) | Self::Fail(_) | Self::KillAfterAxCalls(_) | Self::ReloadBefore
        )
    }
}

/// The effects that strike one run.
#[derive(Debug, Default)]
pub(crate) struct Armed {
    effects: Vec<Effect>,
    events_at_start: usize,
}

impl Invocation {
    /// Removes the delays before the work and returns their sum.
    pub(crate) fn take_delay_before(&mut self) -> Duration {
        self.take_delays(|effect| match effect {
            Effect::DelayBeforeMs(ms) => Some(*ms),
            _ => None,
        })
    }

    /// Likewise for the delays after the work, including those that the work has just triggered.
    pub(crate) fn take_delay_after(&mut self, machine: &Machine) -> Duration {
        if machine.event_count() > self.faults.events_at_start {
            self.arm(machine, |when| when == When::FirstEvent);
        }
        self.take_delays(|effect| match effect {
            Effect::DelayAfterMs(ms) => Some(*ms),
            _ => None,
        })
    }

    pub(crate) fn suffers(&self, effect: &Effect) -> bool {
        self.faults.effects.contains(effect)
    }

    fn take_delays(&mut self, delay: fn(&Effect) -> Option<u64>) -> Duration {
        let effects = &mut self.faults.effects;
        let total = effects
            .iter()
            .filter_map(delay)
            .fold(0, u64::saturating_add);
        effects.retain(|effect| delay(effect).is_none());
        Duration::from_millis(total)
    }

    fn arm(&mut self, machine: &Machine, due: impl Fn(When) -> bool) {
        machine.set_options(|options| {
            options.faults.retain(|fault| {
                let strikes = fault.tool == self.tool && due(fault.when);
                if strikes {
                    self.faults.effects.push(fault.effect.clone());
                }
                !strikes || fault.when == When::Always
            });
        });
    }
}

/// Runs the tool for its `spawn`th time, with the faults that are due, and ends its process.
pub(crate) fn run(invocation: &mut Invocation, machine: &Machine, spawn: u64) -> u8 {
    let failed = begin_run(invocation, machine, Some(spawn));
    let status = failed.unwrap_or_else(|| invocation.tool.run(invocation, machine));
    end_run(invocation, machine);
    status
}

/// Applies the faults that precede the work, and gives an exit status if one ends the process.
///
/// For a tool that stays, each request after the first is a run of its own, without a `spawn`.
pub(crate) fn begin_run(
    invocation: &mut Invocation,
    machine: &Machine,
    spawn: Option<u64>,
) -> Option<u8> {
    invocation.faults.events_at_start = machine.event_count();
    invocation.arm(machine, |when| {
        matches!(when, When::Always | When::Next) || Some(when) == spawn.map(When::Spawn)
    });
    for effect in &invocation.faults.effects {
        match effect {
            Effect::Fail(status) => {
                let (name, args) = (invocation.tool.name(), invocation.args.join(" "));
                invocation.stderr(format!("{name}: failed: {args}\n"));
                return Some(*status);
            }
            Effect::ReloadBefore => machine.reload_hammerspoon(),
            Effect::KillAfterAxCalls(calls) => invocation.process.kill_after_ax_calls(Some(*calls)),
            _ => {}
        }
    }
    // `hs` spends this delay in the app's queue, where killing the client does not cancel the work.
    if invocation.tool == Tool::Hs {
        return None;
    }
    let delay = invocation.take_delay_before();
    (!invocation.sleep(delay)).then_some(1)
}

/// Applies the faults that follow the work, and sends stdout. Says whether all of it was sent.
pub(crate) fn end_run(invocation: &mut Invocation, machine: &Machine) -> bool {
    let delay = invocation.take_delay_after(machine);
    invocation.sleep(delay);
    let mut stdout = std::mem::take(&mut invocation.stdout);
    let mut is_whole = true;
    for effect in std::mem::take(&mut invocation.faults.effects) {
        match effect {
            Effect::Hang => invocation.process.hang(),
            Effect::Kill => invocation.process.kill(),
            Effect::Truncate(length) => {
                is_whole &= stdout.len() <= length;
                stdout.truncate(length);
            }
            Effect::Noise(line) => stdout = [line.as_bytes(), b"\n", &stdout].concat(),
            _ => {}
        }
    }
    invocation.process.kill_after_ax_calls(None);
    // What another process does from now on is no work of this one.
    invocation.faults.events_at_start = usize::MAX;
    if !invocation.is_killed() {
        invocation.process.send(&Frame::Stdout(stdout));
    }
    is_whole
}
