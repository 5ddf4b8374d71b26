//! A run of random actions on one fresh desktop. Its seed decides every choice.

use super::actions::{Action, Control, FORMS, Form};
use super::faults::{Fault, Planned, SHORT_TIMEOUT_MS, Saboteur};
use super::inbox;
use super::judge::{Attempt, Case};
use super::stages;
use super::tally::Tally;
use crate::harness::*;
use fastrand::Rng;
use std::collections::HashMap;
use std::process::Stdio;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;
use std::{io, mem, thread};

pub const ROUTES: [Route; 3] = [Route::Hammerspoon, Route::Jxa, Route::Auto];
const ROWS: usize = 3;
/// The guard, the act and the look afterwards lie within this many calls of an action's end.
const LAST_CALLS: u64 = 16;

/// How many AX calls each form takes when nothing goes wrong, so that faults can fall on any.
fn usual_calls(route: Route, form: usize) -> u64 {
    static CALLS: [[OnceLock<u64>; FORMS.len()]; 2] =
        [const { [const { OnceLock::new() }; FORMS.len()] }; 2];
    *CALLS[usize::from(route == Route::Jxa)][form].get_or_init(|| {
        let mut episode = Episode::new(route, 0);
        let action = episode.aim(&FORMS[form]);
        let line = episode.line(&action, &[]);
        episode.mac.ax_calls_of(|| episode.mac.result(&line)).1
    })
}

pub struct Episode {
    pub mac: Mac,
    pub tally: Tally,
    seed: u64,
    dice: Rng,
    serial: usize,
    saboteur: Arc<Mutex<Saboteur>>,
    /// By row and label. They are kept across actions, so that many are older than the last change.
    refs: HashMap<(String, String), String>,
}

impl Episode {
    pub fn new(route: Route, seed: u64) -> Self {
        let mac = Mac::new(route, inbox::desktop());
        let saboteur = Arc::new(Mutex::new(Saboteur::default()));
        let hooked = saboteur.clone();
        let hook = move |machine: &_, number| hooked.lock().unwrap().before_call(machine, number);
        mac.sim.before_ax_call(hook);
        let mut episode = Self {
            mac,
            tally: Tally::default(),
            seed,
            dice: Rng::with_seed(seed),
            serial: 0,
            saboteur,
            refs: HashMap::new(),
        };
        episode.tidy();
        episode
    }

    /// One action of some form, which meets up to two of the faults, or none.
    pub fn step(&mut self, forms: &[usize], faults: &[Fault]) {
        let form = forms[self.dice.usize(..forms.len())];
        let action = self.aim(&FORMS[form]);
        let plan = self.plan(usual_calls(self.mac.route, form), faults);
        let (retries, is_keyed) = (self.dice.bool(), self.dice.usize(..4) == 0);
        self.play(action, plan, retries, is_keyed);
    }

    /// Runs the action under these faults, and counts the verdict.
    pub fn play(&mut self, action: Action, plan: Vec<Planned>, retries: bool, is_keyed: bool) {
        let mut line = self.line(&action, &plan);
        if retries {
            line += " --retries 2 --retry-delay-ms 1";
        }
        if is_keyed {
            line += &format!(" --idempotency-key {}", self.serial);
        }
        let rows_before = self.mac.inspect(inbox::names);
        self.mac.clear_events();
        let job = action.form.job();
        let mut saboteur = Saboteur {
            plan: plan.clone(),
            row: action.row.clone(),
            job,
            ..Saboteur::default()
        };
        self.mac.inspect(|desktop| saboteur.note_stage(desktop));
        *self.saboteur.lock().unwrap() = saboteur;
        let attempts = (0..=usize::from(is_keyed)).map(|_| self.attempt(&action, &line));
        let attempts = attempts.collect();
        let mut saboteur = mem::take(&mut *self.saboteur.lock().unwrap());
        self.mac.inspect(|desktop| saboteur.note_last_call(desktop));
        self.mac.inspect(|desktop| saboteur.note_stage(desktop));
        let case = Case {
            pages_scrolled: self.mac.inspect(|desktop| job?.pages_scrolled(desktop)),
            action: &action,
            rows_before,
            is_fault_free: plan.is_empty(),
            saboteur,
            attempts,
            events: self.mac.sim.events(),
        };
        let place = format!("seed {}, {:?}: {line}\n{plan:?}", self.seed, self.mac.route);
        self.tally.count(self.mac.route, &case, &place);
        // After these a ref may rightly be stale, which would count as a refusal later.
        let keeps_refs = |fault: Fault| !fault.changes_rows() || fault == Fault::InsertRow;
        if !plan.iter().all(|planned| keeps_refs(planned.fault)) {
            self.refs.clear();
        }
        self.tidy();
    }

    pub fn aim(&mut self, form: &'static Form) -> Action {
        self.serial += 1;
        let names = self.mac.inspect(inbox::names);
        let position = self.dice.usize(..names.len());
        let key = (names[position].clone(), form.label());
        if form.uses_ref() && !self.refs.contains_key(&key) {
            self.take_refs(&names);
        }
        let held = self.mac.inspect(|d| inbox::value(d, &key.0, &key.1));
        let wanted = match form.0 {
            Control::Row => Some(names[(position + 1) % names.len()].clone()),
            _ => form.next_value(held, self.serial),
        };
        if let Some(job) = form.job() {
            self.mac.apply(job.set_up());
        }
        Action {
            form,
            position,
            reference: self.refs.get(&key).cloned().unwrap_or_default(),
            wanted,
            row: key.0,
        }
    }

    fn take_refs(&mut self, names: &[String]) {
        let snapshot = self.mac.result("snapshot -i --app Mail");
        for label in FORMS.iter().map(Form::label) {
            let nodes = snapshot["nodes"].as_array().unwrap().iter();
            for (node, name) in nodes.filter(|node| node["label"] == label).zip(names) {
                let reference = node["ref"].as_str().unwrap().into();
                self.refs.insert((name.clone(), label.clone()), reference);
            }
        }
    }

    fn plan(&mut self, calls: u64, faults: &[Fault]) -> Vec<Planned> {
        let mut faults = faults.to_vec();
        faults.retain(|fault| fault.applies_to(self.mac.route));
        let mut plan: Vec<Planned> = Vec::new();
        for _ in 0..[0, 1, 1, 1, 2][self.dice.usize(..5)] {
            let Some(&fault) = self.dice.choice(&faults) else {
                break;
            };
            let earliest = calls.saturating_sub([calls, LAST_CALLS][self.dice.usize(..2)]);
            plan.push(Planned {
                fault,
                before_call: self.dice.u64(earliest..calls),
                dice: self.dice.usize(..1_000_000),
            });
            faults.retain(|other| !fault.excludes(*other));
        }
        plan
    }

    fn line(&self, action: &Action, plan: &[Planned]) -> String {
        let mut line = format!("{} --app Mail", action.line());
        if action.form.is_verb() {
            let patience_ms = if plan.is_empty() { PATIENCE_MS } else { 300 };
            line += &format!(" --no-changes --timeout {patience_ms}");
        }
        if plan.iter().any(|planned| planned.fault.needs_timeout()) {
            line += &format!(" --timeout-ms {SHORT_TIMEOUT_MS}");
        }
        line
    }

    fn attempt(&self, action: &Action, line: &str) -> Attempt {
        let run = self.run(&format!("--format json --error-format json {line}"));
        let (events_at_exit, unchanged_rows) = self.mac.inspect(|desktop| {
            let mut rows = inbox::names(desktop);
            rows.retain(|row| match action.form.0 {
                Control::Row => false,
                Control::Staged(job) => job.pages_scrolled(desktop) == Some(0.0),
                _ => inbox::value(desktop, row, &action.form.label()) != action.wanted,
            });
            (desktop.events().len(), rows)
        });
        self.come_to_rest();
        Attempt {
            run,
            events_at_exit,
            events_at_rest: self.mac.sim.events().len(),
            unchanged_rows,
        }
    }

    /// The saboteur holds the process until it is reaped, so that no signal can reach another.
    fn run(&self, line: &str) -> Run {
        let mut command = self.mac.command_line(line);
        let mut saboteur = self.saboteur.lock().unwrap();
        let agent = saboteur.agent.insert(command.spawn().unwrap());
        let (stdout, stderr) = (agent.stdout.take().unwrap(), agent.stderr.take().unwrap());
        drop(saboteur);
        let stdout = io::read_to_string(stdout).unwrap();
        let stderr = io::read_to_string(stderr).unwrap();
        let mut agent = self.saboteur.lock().unwrap().agent.take().unwrap();
        Run {
            code: agent.wait().unwrap().code(),
            stdout,
            stderr,
        }
    }

    /// Waits for orphaned tools, for chunks that outlive their `hs`, and for late effects.
    fn come_to_rest(&self) {
        let sim = &self.mac.sim;
        let was_struck = {
            let mut saboteur = self.saboteur.lock().unwrap();
            saboteur.plan.clear();
            !saboteur.struck.is_empty()
        };
        let wait_while = |busy: &dyn Fn() -> bool| {
            while busy() {
                thread::sleep(Duration::from_millis(5));
            }
        };
        wait_while(&|| sim.live_processes() > 0);
        sim.set_options(|options| options.faults.clear());
        sim.launch_hammerspoon();
        if was_struck && self.mac.route != Route::Jxa {
            let mut last_in_queue = sim.command(sim.bin_dir().join("hs"));
            last_in_queue.args(["-q", "-a", "-t", "600", "-c", "1"]);
            last_in_queue.stdin(Stdio::null()).output().unwrap();
        }
        wait_while(&|| sim.desktop().next_due_ms().is_some());
        self.mac.apply(json!(["clear_faults", inbox::lag(0)]));
    }

    /// Brings the desktop back to a few rows with names of their own.
    fn tidy(&mut self) {
        let front = ["Chat", "Mail", "Mail", "Mail"][self.dice.usize(..4)];
        self.mac
            .apply(json!(["close_menus", {"activate": {"app": front}}]));
        for extra in [inbox::twin(), stages::props()] {
            if self.mac.count(extra.clone()) > 0 {
                self.mac.apply(json!({"remove": extra}));
            }
        }
        loop {
            let rows = self.mac.count(json!({"role": "AXRow"}));
            let index = self.dice.usize(..=rows);
            self.serial += 1;
            self.mac.apply(match rows {
                ROWS => return,
                ..ROWS => inbox::insertion(&format!("Row{}x", self.serial), index),
                _ => json!({"remove": {"role": "AXRow", "nth": index.max(1)}}),
            });
        }
    }
}
