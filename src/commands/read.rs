//! `read`: the full text of an element or a window.

use crate::act::driver::{ActionRun, WaitFlags};
use crate::act::press::LONGEST_VALUE;
use crate::backends::contract::ReadPlan;
use crate::dispatch::{Kind, Run};
use crate::error::{Code, Error, Result};
use crate::find::element::{ElementLocator, ScopeFlags};
use crate::find::refs;
use crate::output::{self, Outcome, Report};
use crate::read::reader;
use crate::read::target::TargetFlags;
use crate::session::Session;
use crate::text;
use crate::tree::element::GuardedElement;
use crate::tree::matching::{LabelOrRef, Purpose};
use crate::tree::reading::Reading;
use crate::tree::{NodeRef, surface};
use crate::view::{EVERYWHERE, NodeLine};
use clap::Args;
use serde::Serialize;

#[derive(Args)]
pub struct Read {
    /// A ref such as @e5, or a whole label [default: the front window]
    #[arg(value_parser = LabelOrRef::parse)]
    what: Option<LabelOrRef>,
    #[command(flatten)]
    scope_flags: ScopeFlags,
    /// How long to wait for the element [default: 5000]
    #[arg(long, value_name = "MS")]
    timeout: Option<u64>,
    #[command(flatten)]
    target: TargetFlags,
}

#[derive(Serialize)]
struct Text {
    #[serde(skip_serializing_if = "Option::is_none")]
    element: Option<NodeLine>,
    /// The texts in reading order, joined by line breaks.
    text: String,
    complete: bool,
    #[serde(skip)]
    parts: Vec<String>,
}

impl Run for Read {
    fn kind(&self) -> Kind {
        Kind::Read
    }

    fn check(&self) -> Result<()> {
        let narrows = self.scope_flags.role.is_some() || self.scope_flags.within.is_some();
        match narrows && self.what.is_none() {
            true => Err(Error::usage(
                "--role and --in narrow a label: say what to read",
            )),
            false => Ok(()),
        }
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let by_ref = [&self.what, &self.scope_flags.within]
            .into_iter()
            .flatten()
            .find_map(LabelOrRef::reference);
        let target = refs::target(session, by_ref, &self.target)?;
        let patience = WaitFlags {
            timeout: self.timeout,
            no_changes: true,
        };
        let run = ActionRun::new(session, &patience, target);
        let whole = ReadPlan {
            value_limit: LONGEST_VALUE,
            ..reader::front_plan(None)
        };
        let Some(what) = &self.what else {
            let plan = ReadPlan {
                viewport: Some(EVERYWHERE),
                ..whole
            };
            let reading = run.reader.read(&plan)?.with_window()?;
            return Text::new(None, &reading, &surface::main_roots(&reading)).outcome();
        };
        let found = run.find(&ElementLocator::new(
            session,
            what,
            &self.scope_flags,
            Purpose::Read,
        )?)?;
        let (el, line) = (found.el(), run.line(&found.reading, found.at)?);
        if el.is_secure() {
            let message = format!(
                "{} is a secure field, whose text is never read",
                line.name()
            );
            return Err(Error::new(Code::NotActionable, message));
        }
        if !el.subtree().any(is_unfinished) {
            return Text::new(Some(line), &found.reading, &[el]).outcome();
        }
        let only = el.path();
        let reading = run.reader.read(&ReadPlan {
            only: only.clone(),
            ..whole
        })?;
        let again = reading.tree.at_path(&only);
        // The read along one path has no siblings, so the element's own names must do.
        let same = |again: &NodeRef| {
            GuardedElement::new(*again).guard.checks == found.element().guard.checks
        };
        let again = again.filter(same).ok_or_else(|| {
            Error::new(
                Code::StaleRef,
                "the element changed while it was being read",
            )
            .hint("Read it again.")
        })?;
        Text::new(Some(line), &reading, &[again]).outcome()
    }
}

fn is_unfinished(el: NodeRef) -> bool {
    el.value_cut || el.hides_something()
}

impl Text {
    fn new(element: Option<NodeLine>, reading: &Reading, roots: &[NodeRef]) -> Self {
        let mut parts: Vec<String> = Vec::new();
        let mut skip_to = 0;
        for el in roots.iter().flat_map(|root| root.subtree()) {
            if el.at < skip_to || el.is_window() {
                continue;
            }
            let value = match el.switch_state() {
                Some(state) => Some(state.word().into()),
                None => el.value_string().filter(|_| el.is_input() || el.is_text()),
            };
            let is_asked_for = element.is_some() && roots.contains(&el);
            let has_text = |inner: NodeRef| inner.words().is_some();
            let name = el.own_name().filter(|_| match value {
                Some(_) => !is_asked_for && !el.is_text(),
                None => {
                    !(el.descendants().take(8).any(has_text) || (is_asked_for && el.takes_text()))
                }
            });
            let said = name
                .map(String::from)
                .into_iter()
                .chain(value.map(String::from));
            let before = parts.len();
            parts.extend(said.filter(|text| !text::is_blank(text)));
            // What is inside a field or a text only says its words again.
            if el.is_closed_menu() || (parts.len() > before && (el.takes_text() || el.is_text())) {
                skip_to = el.span().end;
            }
        }
        let unfinished = roots
            .iter()
            .flat_map(|root| root.subtree())
            .any(is_unfinished);
        Self {
            element,
            text: parts.join("\n"),
            complete: !unfinished && reading.tree.cut_short().is_none(),
            parts,
        }
    }
}

impl Report for Text {
    fn text(&self) -> String {
        let none = self.parts.is_empty().then(|| text::quote(""));
        let partial = (!self.complete).then(|| "note: only part of the text could be read".into());
        output::lines(
            self.parts
                .iter()
                .map(|part| text::quote(part))
                .chain(none)
                .chain(partial),
        )
    }
}
