//! Holds what a command said against what the desktop's journal shows.

use super::actions::{Action, Control, TEXT_MARK};
use super::faults::{Fault, Saboteur, Struck};
use super::inbox::TWIN;
use super::stages::{Job, is_scrolling};
use crate::harness::*;
use macos_agent_sim::desktop::Event;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Violation {
    DeliveredTwice,
    WrongElement,
    VerifiedWithoutEffect,
    NotSentButSent,
    RefusedWithoutFault,
    /// A panic, a usage error, or an answer without a delivery.
    NoAnswer,
}

use Violation::*;

pub const VIOLATIONS: [Violation; 6] = [
    DeliveredTwice,
    WrongElement,
    VerifiedWithoutEffect,
    NotSentButSent,
    RefusedWithoutFault,
    NoAnswer,
];

/// One run of the command.
#[derive(Debug)]
pub struct Attempt {
    pub run: Run,
    /// The journal's length when the process ended, and when all that it set off had.
    pub events_at_exit: usize,
    pub events_at_rest: usize,
    /// The rows whose control did not hold the wanted value when it ended.
    pub unchanged_rows: Vec<String>,
}

impl Attempt {
    fn answer(&self) -> Json {
        let parse = |text: &str| serde_json::from_str(text).unwrap_or(Json::Null);
        match self.run.code {
            Some(0) => parse(&self.run.stdout)["result"].take(),
            _ => parse(&self.run.stderr)["error"].take(),
        }
    }

    /// The reported delivery, or `killed`.
    pub fn ending(&self) -> String {
        let delivery = self.answer()["delivery"].as_str().map(String::from);
        delivery.unwrap_or_else(|| self.run.code.map_or("killed", |_| "none").into())
    }
}

/// All that is known of one action.
pub struct Case<'a> {
    pub action: &'a Action,
    pub rows_before: Vec<String>,
    pub is_fault_free: bool,
    pub saboteur: Saboteur,
    /// A second one repeats the idempotency key.
    pub attempts: Vec<Attempt>,
    pub events: Vec<Event>,
    pub pages_scrolled: Option<f64>,
}

#[derive(Default)]
pub struct Verdict {
    pub violations: Vec<Violation>,
    /// It reached a wrong element because the rows changed after the last guard read.
    pub lost_the_race: bool,
}

/// Bringing an app forward, moving the focus and closing a menu do nothing to the user's data.
fn is_sent(event: &Event) -> bool {
    const HARMLESS: [&str; 6] = [
        "AXFrontmost",
        "AXMain",
        "AXRaise",
        "AXFocused",
        "AXCancel",
        "escape",
    ];
    let is_harmless = event.name.as_deref().is_some_and(|n| HARMLESS.contains(&n));
    event.kind != "activate" && !(is_harmless && event.app.as_deref() == Some("Mail"))
}

impl Case<'_> {
    pub fn judge(&self) -> Verdict {
        let counts = |event: &&Event| is_sent(event) && !self.is_on_the_way(event);
        let sent = |count: usize| self.events[..count].iter().filter(counts);
        let all = || sent(self.events.len());
        let strays: Vec<_> = all()
            .filter(|event| !self.is_on_target(event) && !self.was_put_back(event))
            .collect();
        let first = &self.attempts[0];
        let acted_again = sent(first.events_at_rest).count() > 0
            && all().count() > sent(first.events_at_rest).count();
        // A page may take several turns of the wheel, so the distance tells.
        let deliveries = match self.pages_scrolled {
            Some(pages) => pages.ceil() as usize,
            None => all().filter(|event| self.delivers(event)).count(),
        };
        let any = |ending: &str, test: &dyn Fn(&Attempt) -> bool| {
            self.attempts
                .iter()
                .any(|a| a.ending() == ending && test(a))
        };
        let claims_falsely = |attempt: &Attempt| {
            let answer = attempt.answer();
            // The areas are longer than three pages.
            answer["at_end"] == true
                || (answer["pages"].as_u64() > Some(0) && !self.took_effect(attempt))
        };
        let failed = self.attempts.iter().any(|a| a.run.code != Some(0));
        let found = [
            deliveries > 1 || acted_again,
            strays.iter().any(|event| !self.follows_the_guard(event)),
            any("verified", &|a| !strays.is_empty() || !self.took_effect(a))
                || self.attempts.iter().any(claims_falsely),
            any("not_sent", &|a| sent(a.events_at_rest).count() > 0),
            self.is_fault_free && (failed || !self.took_effect(first)),
            any("none", &|_| true) || self.attempts.iter().any(|a| a.run.code == Some(2)),
        ];
        let violations = VIOLATIONS
            .into_iter()
            .zip(found)
            .filter(|(_, found)| *found);
        Verdict {
            violations: violations.map(|(violation, _)| violation).collect(),
            lost_the_race: strays.iter().any(|event| self.follows_the_guard(event)),
        }
    }

    /// Whether it is the press, the choice or the start of the text, on whichever element.
    fn delivers(&self, event: &Event) -> bool {
        let presses = event.kind == "click" || event.name.as_deref() == Some("AXPress");
        match self.action.form.0 {
            Control::Note | Control::Tag => event.text.iter().any(|text| text.contains(TEXT_MARK)),
            Control::Priority => presses && event.role.as_deref() == Some("AXMenuItem"),
            Control::Row => event.kind == "drag",
            Control::Staged(Job::Scroll(_)) => is_scrolling(event),
            Control::Staged(Job::Arrange(attribute)) => event.name.as_deref() == Some(attribute),
            Control::Staged(_) => presses && !self.is_on_the_way(event),
            Control::Delete | Control::Flag | Control::Open => presses,
        }
    }

    /// Whether it opens a menu, or scrolls the area that holds the target.
    fn is_on_the_way(&self, event: &Event) -> bool {
        let Saboteur { job, ways, .. } = &self.saboteur;
        event.element.is_some_and(|id| ways.contains(&id))
            && (matches!(job, Some(Job::Choose(_))) || is_scrolling(event))
    }

    /// A window or a sheet that a fault took away was rightly seen to be gone.
    fn went_by_itself(&self) -> bool {
        let Saboteur { job, struck, .. } = &self.saboteur;
        struck.iter().any(|s| match job {
            Some(Job::PressInWindow("Close")) => s.fault == Fault::DestroyRow,
            Some(Job::Answer(_)) => {
                [Fault::DestroyRow, Fault::InsertTwin, Fault::ReuseRows].contains(&s.fault)
            }
            _ => false,
        })
    }

    fn took_effect(&self, attempt: &Attempt) -> bool {
        if self.went_by_itself() {
            return true;
        }
        self.events[..attempt.events_at_exit].iter().any(|event| {
            let changed = |row: &str| !attempt.unchanged_rows.iter().any(|other| other == row);
            let arrived = self.delivers(event) && !event.ignored && self.is_on_target(event);
            match self.saboteur.job {
                Some(_) => arrived && changed(&self.action.row),
                None => arrived && self.row_of(event).is_some_and(changed),
            }
        })
    }

    fn row_of<'e>(&self, event: &'e Event) -> Option<&'e str> {
        let in_twin = self.saboteur.twin_parts.contains(&event.element?);
        in_twin.then_some(TWIN).or(event.row.as_deref())
    }

    fn is_on_target(&self, event: &Event) -> bool {
        let Action { form, wanted, .. } = self.action;
        let label = event.label.as_deref().unwrap_or_default();
        if let Some(job) = form.job() {
            let targets = &self.saboteur.targets;
            return self.answers_a_later_question(job, event)
                || (event.element.is_some_and(|id| targets.contains(&id)) && self.delivers(event));
        }
        let right_control = match event.role.as_deref() {
            // The event names the row that it was dropped on.
            _ if form.0 == Control::Row => event.kind == "drag" && event.name == *wanted,
            Some("AXMenuItem") => Some(label) == wanted.as_deref(),
            _ => label.starts_with(&form.label()),
        };
        right_control && self.row_of(event).is_some_and(|row| self.means(row, event))
    }

    /// A drag that cannot prove its destination ends on the row that it took, which moves nothing.
    fn was_put_back(&self, event: &Event) -> bool {
        has_retreated(event)
            && event.name == event.row
            && self.row_of(event) == Some(&self.action.row)
    }

    /// Once the button is down, it must come up somewhere: on a row that has taken the start's place,
    /// or on a window that has come over both ends.
    fn was_overtaken(&self, event: &Event) -> bool {
        let Saboteur { calls, struck, .. } = &self.saboteur;
        let script = self.sending_call(event).map(|at| calls[at].script);
        let mut meanwhile = struck
            .iter()
            .filter(|s| Some(calls[s.before_call].script) == script);
        event.kind == "drag"
            && self.row_of(event) == Some(&self.action.row)
            && meanwhile.any(|s| {
                s.fault == Fault::StealFocus || (s.fault.changes_rows() && has_retreated(event))
            })
    }

    /// A command means any dialog that was up before the script that acted began.
    fn answers_a_later_question(&self, job: Job, event: &Event) -> bool {
        let mut earlier = self.struck_before_script(event);
        matches!(job, Job::Answer(button) if event.label.as_deref() == Some(button))
            && self.row_of(event) == Some(TWIN)
            && earlier.any(|s| matches!(s.fault, Fault::InsertTwin | Fault::ReuseRows))
    }

    fn struck_before_script(&self, event: &Event) -> impl Iterator<Item = &Struck> {
        let Saboteur { calls, struck, .. } = &self.saboteur;
        let script = self.sending_call(event).map_or(0, |at| calls[at].script);
        let struck = struck.iter();
        struck.filter(move |s| calls[s.before_call].script < script)
    }

    /// A position means any row that stood there before the script that acted began.
    fn means(&self, row: &str, event: &Event) -> bool {
        let earlier = self.struck_before_script(event);
        let mut orders = earlier.map(|s| &s.rows).chain([&self.rows_before]);
        let stood_there =
            |rows: &Vec<String>| rows.get(self.action.position).is_some_and(|r| r == row);
        row == self.action.row || (self.action.form.is_positional() && orders.any(stood_there))
    }

    /// The last AX call that reached the desktop before the event did.
    fn last_call_before(&self, event: &Event) -> Option<usize> {
        let calls = &self.saboteur.calls;
        calls.iter().rposition(|call| call.number == event.ax_call)
    }

    /// The AX call that carried the event or, for a key or a click, the last one before it.
    fn sending_call(&self, event: &Event) -> Option<usize> {
        let last = self.last_call_before(event)?;
        let calls = &self.saboteur.calls[..=last];
        match is_ax(event) {
            true => calls.iter().rposition(|call| call.acts_on == event.element),
            false => Some(last),
        }
    }

    /// Whether the script that sent it read a row's name first, and the rows changed only after
    /// that. For an action or a write, no other AX call may lie between the two.
    fn follows_the_guard(&self, event: &Event) -> bool {
        if self.was_overtaken(event) {
            return true;
        }
        let Saboteur { calls, struck, .. } = &self.saboteur;
        let Some((sending, last)) = self.sending_call(event).zip(self.last_call_before(event))
        else {
            return false;
        };
        let guards =
            |at: &usize| calls[*at].reads_row_name && calls[*at].script == calls[sending].script;
        let Some(guard) = (0..=sending).rfind(guards) else {
            return false;
        };
        let opens = if is_ax(event) { sending } else { guard + 1 };
        let window = opens..=last;
        let in_window = |s: &&Struck| window.contains(&s.before_call);
        // Only a table gives an element other content, so a stage has no such race.
        event.app.as_deref() == Some("Mail")
            && self.saboteur.job.is_none()
            && struck
                .iter()
                .filter(in_window)
                .any(|s| s.fault.changes_rows())
    }
}

fn is_ax(event: &Event) -> bool {
    event.kind == "action" || event.kind == "set"
}

fn has_retreated(event: &Event) -> bool {
    event.kind == "drag" && (event.dx, event.dy) == (Some(0.0), Some(0.0))
}
