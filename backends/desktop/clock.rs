//! Time, chance, and the work that waits for its moment.

use serde::{Deserialize, Serialize};

use super::pointer::Press;
use super::script::{Context, Effects};
use super::tree::Presence;
use super::{Desktop, ElementId, KeyEvent, Pid, Value};

/// Bounds the work of one `advance`, and the tasks that may wait.
const MAX_TASKS: usize = 10_000;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Task {
    Run {
        effects: Effects,
        context: Context,
        every_ms: Option<u64>,
    },
    Perform {
        id: ElementId,
        action: String,
        ignored: bool,
    },
    Write {
        id: ElementId,
        name: String,
        value: Value,
        ignored: bool,
    },
    Key(Pid, KeyEvent),
    Click(Press),
    Paste(ElementId),
    CatchUp(ElementId),
    LoadRows(ElementId),
    Activate(Pid),
    FinishLaunch(ElementId, Vec<ElementId>),
    SwitchSource(usize),
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Clock {
    /// Zero until the first `advance`, from which the delays of a fresh desktop count.
    now_ms: u64,
    /// In the order in which they are due.
    tasks: Vec<(u64, Task)>,
    dice: u64,
    varies: bool,
}

impl Desktop {
    pub fn now_ms(&self) -> u64 {
        self.clock.now_ms
    }

    /// When the next delayed effect is due.
    pub fn next_due_ms(&self) -> Option<u64> {
        self.clock.tasks.first().map(|(due, _)| *due)
    }

    /// Moves the clock to `now_ms` (Unix time) and runs the effects that are due. Call it before each use.
    pub fn advance(&mut self, now_ms: u64) {
        if self.clock.now_ms == 0 {
            for (due, _) in &mut self.clock.tasks {
                *due = due.saturating_add(now_ms);
                self.dirty = true;
            }
            self.clock.now_ms = now_ms;
        }
        for _ in 0..MAX_TASKS {
            if self.next_due_ms().is_none_or(|due| due > now_ms) {
                break;
            }
            let (due, task) = self.clock.tasks.remove(0);
            self.clock.now_ms = self.clock.now_ms.max(due);
            self.dirty = true;
            if let Task::Run {
                every_ms: Some(period),
                context,
                ..
            } = &task
            {
                if context
                    .source
                    .is_some_and(|id| self.node(id).presence == Presence::Gone)
                {
                    continue;
                }
                // Ticks that nobody could have seen are not made up for.
                let period = (*period).max(1);
                self.schedule_at(
                    (now_ms - (now_ms - due) % period).saturating_add(period),
                    task.clone(),
                );
            }
            self.run_task(task);
        }
        self.clock.now_ms = self.clock.now_ms.max(now_ms);
    }

    /// Shuffles the marked rows and varies delays from now on.
    pub(super) fn reseed(&mut self, seed: u64) {
        (self.clock.dice, self.clock.varies, self.dirty) = (seed, true, true);
        for id in (0..self.nodes.len() as u32).map(ElementId) {
            if self.node(id).quirks().shuffle && self.node(id).presence != Presence::Gone {
                self.shuffle(id);
            }
        }
    }

    /// The dice as they lie, for a choice that must not change the desktop.
    pub(super) fn peek_dice(&self) -> fastrand::Rng {
        fastrand::Rng::with_seed(self.clock.dice)
    }

    pub(super) fn dice(&mut self) -> fastrand::Rng {
        self.clock.dice = self.peek_dice().u64(..);
        self.peek_dice()
    }

    /// Runs a task after a delay, which a seed varies from half to one and a half times; at once for 0.
    pub(super) fn schedule(&mut self, ms: u64, task: Task) {
        if ms == 0 {
            return self.run_task(task);
        }
        let ms = if self.clock.varies {
            self.dice().u64(ms.div_ceil(2)..=ms.saturating_add(ms / 2))
        } else {
            ms
        };
        self.schedule_at(self.clock.now_ms.saturating_add(ms), task);
    }

    fn schedule_at(&mut self, due: u64, task: Task) {
        self.dirty = true;
        // Effects that schedule more effects than they use up must not fill the memory.
        if self.clock.tasks.len() < MAX_TASKS || !matches!(task, Task::Run { .. }) {
            let index = self.clock.tasks.partition_point(|(other, _)| *other <= due);
            self.clock.tasks.insert(index, (due, task));
        }
    }

    /// Hands an event to the app that owns an element. Events keep their order, so their delay never varies.
    pub(super) fn deliver(&mut self, to: ElementId, late_ms: u64, task: Task) {
        match self
            .app_mut(self.node(to).pid)
            .and_then(|app| app.backlog.as_mut())
        {
            Some(backlog) => backlog.push(task),
            None if late_ms == 0 => self.run_task(task),
            None => self.schedule_at(self.clock.now_ms.saturating_add(late_ms), task),
        }
    }

    pub(super) fn is_scheduled(&self, wanted: impl Fn(&Task) -> bool) -> bool {
        self.clock.tasks.iter().any(|(_, task)| wanted(task))
    }

    pub(super) fn cancel(&mut self, unwanted: impl Fn(&Task) -> bool) {
        self.clock.tasks.retain(|(_, task)| !unwanted(task));
    }

    pub(super) fn run_task(&mut self, task: Task) {
        match task {
            Task::Perform { id, .. }
            | Task::Write { id, .. }
            | Task::Paste(id)
            | Task::LoadRows(id)
                if !self.exists(id) => {}
            Task::Run {
                effects, context, ..
            } => self.run_reaction(&effects, &context),
            Task::Perform {
                id,
                action,
                ignored,
            } => self.act(id, &action, ignored),
            Task::Write {
                id,
                name,
                value,
                ignored,
            } => self.write(id, &name, value, ignored),
            Task::Key(pid, event) => self.receive_key(pid, &event),
            Task::Click(press) => self.click(press),
            Task::Paste(id) => self.paste(id),
            Task::CatchUp(id) => self.catch_up(id),
            Task::LoadRows(id) => self.load_rows(id),
            Task::Activate(pid) => self.come_forward(pid),
            Task::FinishLaunch(app, windows) => self.finish_launch(app, &windows),
            Task::SwitchSource(index) => {
                (self.keyboard.current, self.keyboard.alias) = (index, None)
            }
        }
    }
}
