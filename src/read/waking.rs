//! Wakes a tree that hides its content. Electron builds one when `AXManualAccessibility` is set. A browser
//! builds its page a moment after the app's role was read, which every read does, or else when it believes
//! that a screen reader runs.

use super::reader::Reader;
use crate::backends::contract::{Effect, Guard, Needs, Op, ReadPlan};
use crate::error::Result;
use crate::session::store::Stored;
use crate::session::wait::{self, Timing};
use crate::tree::reading::Reading;
use crate::tree::shell;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const WAKING: Timing = Timing::new(1200, 100);
/// Chrome puts the change off by two seconds.
const ENHANCING: Timing = Timing::new(3000, 200);
const FILE: &str = "pageless";
const MOST_REMEMBERED: usize = 32;

/// The processes, with their names, that were waited for in vain. Newest first.
#[derive(Default, Serialize, Deserialize)]
struct Pageless(Vec<(i32, String)>);

impl Stored for Pageless {}

pub fn may_be_asleep(reading: &Reading, plan: &ReadPlan) -> bool {
    shell::is_bare(reading) || lacks_page(reading, plan)
}

fn lacks_page(reading: &Reading, plan: &ReadPlan) -> bool {
    let is_cut = reading
        .elements()
        .any(|el| el.depth() >= plan.max_depth && el.children > 0);
    let is_whole = plan.only.is_empty() && reading.tree.read.stopped.is_none() && !is_cut;
    is_whole
        && reading.window().is_some()
        && !shell::has_page(reading)
        && (shell::is_browser(reading) || shell::has_only_toolbars(reading))
}

impl Reader<'_> {
    pub(super) fn wake(&self, plan: &ReadPlan, asleep: Reading) -> Result<Reading> {
        let (session, pid) = (self.session, asleep.app.pid);
        let may_write = session.gate.permits(Effect::Observes);
        let is_bare = may_write && self.is_bare_unfiltered(plan, &asleep)?;
        let is_browser = shell::is_browser(&asleep);
        let process = (pid, asleep.app.name.clone());
        let mut pageless: Pageless = session.state.read(FILE).unwrap_or_default();
        let is_hopeful = lacks_page(&asleep, plan) && !pageless.0.contains(&process);
        let await_content = |timing| {
            let is_awake = |now: &Reading| match is_browser {
                true => shell::has_page(now),
                false => now.tree.len() > asleep.tree.len(),
            };
            let waited = wait::poll(session, timing, || {
                Ok(Some(self.read_tree(plan)?).filter(is_awake))
            });
            waited.map(|waited| waited.value)
        };
        if is_bare {
            session.gate.prepare(&[Op::Expose {
                pid,
                enhanced: None,
            }])?;
        }
        if (is_bare || is_hopeful)
            && let Some(awake) = await_content(WAKING)?
        {
            return Ok(awake);
        }
        if is_hopeful && may_write {
            if is_browser && let Some(awake) = self.enhanced(pid, || await_content(ENHANCING))? {
                return Ok(awake);
            }
            pageless.0.insert(0, process);
            pageless.0.truncate(MOST_REMEMBERED);
            // It only saves a wait.
            let _ = session.state.write(FILE, &pageless);
        }
        let advice = "add --ocr, or use `observe screenshot` and `click --at`";
        if is_bare {
            session.notes.add(format!("the window shows no content over accessibility, even after AXManualAccessibility was set; if it has some, {advice}"));
        } else if is_browser {
            session.notes.add(format!(
                "the browser shows no page over accessibility; if it has one, {advice}"
            ));
        }
        Ok(asleep)
    }

    /// A read for one role leaves out the names that tell a window's own buttons from others.
    fn is_bare_unfiltered(&self, plan: &ReadPlan, reading: &Reading) -> Result<bool> {
        let unfiltered = ReadPlan {
            role: None,
            ..plan.clone()
        };
        let has_bare_nodes = reading.elements().any(|el| el.bare && !el.is("AXGroup"));
        Ok(shell::is_bare(reading)
            && (!has_bare_nodes || shell::is_bare(&self.read_tree(&unfiltered)?)))
    }

    /// Runs `work` with `AXEnhancedUserInterface` on. It is put back, since it slows windows' moves and
    /// confuses window managers; if a screen reader has it on already, there is nothing to try.
    fn enhanced<T>(&self, pid: i32, work: impl FnOnce() -> Result<Option<T>>) -> Result<Option<T>> {
        let gate = &self.session.gate;
        let app = Op::Locate {
            guard: Guard {
                pid,
                ..Guard::default()
            },
            needs: Needs::default(),
        };
        let get = Op::Get {
            attribute: "AXEnhancedUserInterface".into(),
            limit: 1,
        };
        let before: Value = gate.attempt(&[app, get])?.take().unwrap_or_default();
        if before == true || before == 1 {
            return Ok(None);
        }
        let turn = |on| {
            [Op::Expose {
                pid,
                enhanced: Some(on),
            }]
        };
        let found = gate.prepare(&turn(true)).and_then(|_| work());
        if gate.tidy(&turn(false)).is_err() {
            self.session
                .notes
                .add("the app's AXEnhancedUserInterface could not be turned off again");
        }
        found
    }
}
