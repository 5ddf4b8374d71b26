//! `ax type`.

use super::gates::{GateCheck, GateFlags, Passed};
use super::postconditions::{Postcondition, PostconditionFlags};
use crate::act::activate::Front;
use crate::act::arrival::Arrival;
use crate::act::driver;
use crate::act::report::ActionReport;
use crate::act::typing::{self, Entered, Entry, Via};
use crate::backends::contract::FailureKind;
use crate::backends::contract::Op;
use crate::commands::flags::selector::SelectorFlags;
use crate::commands::flags::target::TargetFlags;
use crate::commands::flags::values::TextFlags;
use crate::commands::run::Act;
use crate::error::{Error, Result};
use crate::find::selector::Chosen;
use crate::find::selector::{Explain, Selected, SelectorLocator};
use crate::output::{Fallback, Outcome, Pairs, Report};
use crate::read::apps;
use crate::read::reader::Reader;
use crate::session::Session;
use crate::tree::element::{ElementKind, GuardedElement};
use clap::Args;
use serde::Serialize;

#[derive(Args)]
pub struct Type {
    #[command(flatten)]
    text: TextFlags,
    /// With keys or paste, delete the old text first instead of typing over it
    #[arg(long)]
    clear_first: bool,
    /// Press Return afterwards
    #[arg(long)]
    submit: bool,
    /// Paste the text, and restore the clipboard
    #[arg(long)]
    paste: bool,
    /// Use keys where a written value is refused or, in a web page, would not count
    #[arg(long)]
    allow_keyboard_fallback: bool,
    #[command(flatten)]
    selector: SelectorFlags,
    #[command(flatten)]
    target: TargetFlags,
    #[command(flatten)]
    gates: GateFlags,
    #[command(flatten)]
    postconditions: PostconditionFlags,
}

#[derive(Serialize)]
struct Typed {
    #[serde(flatten)]
    selected: Selected,
    applied_via: &'static str,
    text_length: usize,
    submitted: bool,
    used_keyboard_fallback: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    gates: Option<Passed<GateCheck>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    postconditions: Option<Passed<Postcondition>>,
    #[serde(flatten)]
    action: ActionReport,
}

fn not_blank(text: &str) -> Result<()> {
    match text.trim().is_empty() {
        true => Err(Error::usage("--text cannot be empty")
            .hint("To clear a field, run `macos-agent fill WHAT --text \"\"`.")),
        false => Ok(()),
    }
}

impl Act for Type {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        let text = self.text(session)?;
        self.report(session, self.selector.unresolved(), &text, None)
            .outcome()
    }

    fn check(&self) -> Result<()> {
        self.selector.check()?;
        self.text.given().map_or(Ok(()), not_blank)?;
        let has_ref = self.selector.reference.is_some();
        self.gates.check(&self.target, has_ref)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let text = self.text(session)?;
        let search = self
            .selector
            .locator(session, &self.target, Reader::acting)?;
        let (look, gates) = self.gates.pass(session, &search)?;
        let (chosen, mut entered) =
            driver::act_on_selected(session, &search, look, false, |field| {
                self.enter(session, field, &text)
            })?;
        if self.submit {
            entered.arrival = arrival_anew(&search, &chosen.element, &text, &entered)?;
            typing::require_arrival(&chosen.element, entered.arrival)?;
            submit(session, &search, &chosen.element)?;
        }
        if entered.via == Via::Value && !self.submit {
            leave_in_front(session, &chosen);
        }
        let first = entered.after.filter(|_| !self.submit);
        let subject = (&search, &chosen.element);
        let postconditions = self
            .postconditions
            .await_all(session, &self.gates, subject, first)?;
        Typed {
            gates,
            postconditions,
            ..self.report(session, chosen.selected, &text, Some(entered.via))
        }
        .outcome()
    }
}

impl Type {
    fn text(&self, session: &Session) -> Result<String> {
        let text = self.text.read(session)?;
        not_blank(&text).map(|()| text)
    }

    /// A dry run has no `via`.
    fn report(&self, session: &Session, selected: Selected, text: &str, via: Option<Via>) -> Typed {
        let applied_via = match via {
            None => "dry-run",
            Some(Via::Value) => "ax-set-value",
            Some(Via::Keys) => "keyboard-keystroke-fallback",
            Some(Via::Paste) if self.paste => "ax-paste",
            Some(Via::Paste) => "keyboard-paste-fallback",
        };
        Typed {
            selected,
            applied_via,
            text_length: text.chars().count(),
            submitted: self.submit && via.is_some(),
            used_keyboard_fallback: !self.paste && via.is_some_and(|via| via != Via::Value),
            gates: None,
            postconditions: None,
            action: ActionReport::of(session),
        }
    }

    fn enter(&self, session: &Session, field: &GuardedElement, text: &str) -> Result<Entered> {
        let entry = Entry {
            text,
            before: None,
            via: if self.paste { Via::Paste } else { Via::Value },
            inserting: None,
            may_use_keys: self.allow_keyboard_fallback,
            clear_first: self.clear_first,
            after: &self.postconditions.reads(),
            reads_back: true,
        };
        let only_writes = !(self.paste || self.allow_keyboard_fallback || self.submit);
        let entered = match typing::enter(session, field, &entry) {
            Err(error) if error.refused(FailureKind::NotOffered) => {
                return Err(error.hint("Add --allow-keyboard-fallback or --paste."));
            }
            Err(error) if only_writes && self.postconditions.can_decide(&error) => Entered {
                via: Via::Value,
                arrival: Arrival::Unreadable,
                same: false,
                after: None,
            },
            entered => entered?,
        };
        match (entered.via, field.in_web) {
            (Via::Value, true) => session.notes.add(
                "a web page may ignore a written value; use --allow-keyboard-fallback or --paste",
            ),
            (Via::Value, false) => session.notes.add(
                "the value was written directly; if the app does not store it, use --paste --submit",
            ),
            _ => {}
        }
        if entered.arrival == Arrival::Unreadable && field.nature != ElementKind::SecureField {
            session.notes.add(typing::UNREADABLE);
        }
        if entered.arrival == Arrival::Different {
            return Err(typing::did_not_arrive());
        }
        Ok(entered)
    }
}

/// The original's scripts go on to type there. Keys have brought the app forward already.
fn leave_in_front(session: &Session, chosen: &Chosen) {
    let front = Front::from(&chosen.element);
    // A ref needs no read, so who is in front must then be asked.
    let is_there = match chosen.node {
        Some(_) => chosen.aim.app.active,
        None => session
            .gate
            .ask_aside(Op::Apps)
            .is_ok_and(|now| apps::front_pid(&now) == Some(front.pid)),
    };
    if !is_there && let Err(error) = front.raise(session) {
        session.notes.add(format!(
            "the text went in, but its app did not come forward: {error}"
        ));
    }
}

/// A field that moved while it was typed into is judged where it is now.
fn arrival_anew(
    search: &SelectorLocator,
    field: &GuardedElement,
    text: &str,
    entered: &Entered,
) -> Result<Arrival> {
    if entered.same || entered.arrival != Arrival::Unreadable {
        return Ok(entered.arrival);
    }
    let node = search.find_again(field)?.and_then(|moved| moved.node);
    Ok(Arrival::of(
        &node.and_then(|node| node.value).into(),
        text,
        None,
    ))
}

/// A list of suggestions that opens beside the field moves it, so it may have to be found again.
fn submit(session: &Session, search: &SelectorLocator, field: &GuardedElement) -> Result<()> {
    let submitted = match typing::submit(session, field) {
        Err(error) if error.refused(FailureKind::Stale) => match search.find_again(field) {
            Ok(Some(moved)) => typing::submit(session, &moved.element),
            _ => Err(error),
        },
        submitted => submitted,
    };
    submitted.map_err(|error| error.hint("The text went in; only Return failed."))
}

impl Report for Typed {
    fn fallback(&self) -> Option<Fallback> {
        Some(Fallback {
            name: "keyboard-fallback",
            used: self.used_keyboard_fallback,
        })
    }

    fn text(&self) -> String {
        self.action.end(
            Pairs::new("ax.type")
                .add("action_id", &self.action.meta.action_id)
                .maybe("node_id", self.selected.node_id.as_ref())
                .add("applied_via", self.applied_via)
                .add("text_length", self.text_length)
                .optional(
                    "selector_explain",
                    self.selected.selector_explain.as_ref().map(Explain::text),
                ),
        )
    }
}
