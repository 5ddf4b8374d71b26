//! `read`: the full text of an element or a window.

use super::flags::target::TargetFlags;
use super::flags::verb::ScopeFlags;
use super::run::{Kind, Run};
use crate::act::driver::Options;
use crate::act::press::LONGEST_VALUE;
use crate::backends::contract::ReadPlan;
use crate::error::{Code, Error, Result};
use crate::find::refs;
use crate::find::resolver::Resolver;
use crate::output::{self, Outcome, Report};
use crate::read::plan::{self, EVERYWHERE};
use crate::read::reader::Reader;
use crate::session::Session;
use crate::text;
use crate::tree::coverage::Extent;
use crate::tree::matching::{LabelOrRef, Purpose};
use crate::tree::reading::Reading;
use crate::tree::{NodeRef, surface};
use crate::view::NodeLine;
use clap::Args;
use serde::Serialize;

#[derive(Args)]
pub struct Read {
    /// A ref such as @e5, or a whole label [default: the front window]
    #[arg(value_parser = LabelOrRef::parse)]
    what: Option<LabelOrRef>,
    #[command(flatten)]
    scope: ScopeFlags,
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
        let narrows = self.scope.role.is_some() || self.scope.within.is_some();
        match narrows && self.what.is_none() {
            true => Err(Error::usage(
                "--role and --in narrow a label: say what to read",
            )),
            false => Ok(()),
        }
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let by_ref = [&self.what, &self.scope.within]
            .into_iter()
            .flatten()
            .find_map(LabelOrRef::reference);
        let target = refs::target(session, by_ref, self.target.resolve(session)?)?;
        let reader = Reader::acting(session, target);
        let whole = ReadPlan {
            value_limit: LONGEST_VALUE,
            ..plan::front(None)
        };
        let Some(what) = &self.what else {
            let plan = ReadPlan {
                viewport: Some(EVERYWHERE),
                ..whole
            };
            let reading = reader.read(&plan)?.with_window()?;
            reading.require_one_window()?;
            return Text::new(None, &reading, &surface::main_roots(&reading)).outcome();
        };
        let timing = Options {
            timeout_ms: self.timeout,
            shows_changes: false,
        }
        .timing();
        let locator = self.scope.locator(session, what, Purpose::Read)?;
        let (reading, at) = Resolver::new(&reader).find(&locator, timing)?;
        let (el, line) = (reading.tree.at(at), refs::line(session, &reading, at)?);
        if el.is_secure() {
            let message = format!(
                "{} is a secure field, whose text is never read",
                line.name()
            );
            return Err(Error::new(Code::NotActionable, message));
        }
        if el.is_whole(Extent::Texts) {
            return Text::new(Some(line), &reading, &[el]).outcome();
        }
        let (reading, at) = reader.read_below(el, whole)?.ok_or_else(|| {
            Error::new(
                Code::StaleRef,
                "the element changed while it was being read",
            )
            .hint("Read it again.")
        })?;
        Text::new(Some(line), &reading, &[reading.tree.at(at)]).outcome()
    }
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
                None if el.shown_value().is_some() => el.shown_value().map(Into::into),
                None => el.value_string().filter(|_| {
                    el.is_input()
                        || el.is_text()
                        || (el.is_control() && el.value_text().is_some())
                        || el.is_any(&["AXProgressIndicator", "AXLevelIndicator"])
                }),
            };
            let is_asked_for = element.is_some() && roots.contains(&el);
            let has_text = |inner: NodeRef| inner.words().is_some();
            let name = el.own_name().filter(|_| match value {
                Some(_) => !el.is_text() && (!is_asked_for || !el.is_input()),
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
            if el.is_closed_menu()
                || el.is_repeat()
                || (parts.len() > before && (el.takes_text() || el.is_text()))
            {
                skip_to = el.span().end;
            }
        }
        let all = roots.iter().flat_map(|root| root.subtree());
        Self {
            element,
            text: parts.join("\n"),
            complete: reading.tree.shortfall(all, Extent::Texts).is_none(),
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
