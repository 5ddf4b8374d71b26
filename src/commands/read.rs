//! `read`: the full text of an element or a window.

use super::flags::target::TargetFlags;
use super::flags::verb::ScopeFlags;
use super::run::{Kind, Run};
use crate::act::driver::Options;
use crate::act::press::LONGEST_VALUE;
use crate::backends::contract::ReadPlan;
use crate::commands::flags::portion::Portion;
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
use crate::view::prose;
use clap::Args;
use serde::Serialize;

#[derive(Args)]
pub struct Read {
    /// A ref such as @e5, or a whole label [default: the front window]
    #[arg(value_parser = LabelOrRef::parse)]
    what: Option<LabelOrRef>,
    #[command(flatten)]
    scope: ScopeFlags,
    /// Print a table as rows of tab-separated cells
    #[arg(long)]
    table: bool,
    #[command(flatten)]
    portion: Portion,
    /// How long to wait for the element [default: 5000]
    #[arg(long, value_name = "MS")]
    timeout: Option<u64>,
    #[command(flatten)]
    target: TargetFlags,
}

#[derive(Default, Serialize)]
struct Text {
    #[serde(skip_serializing_if = "Option::is_none")]
    element: Option<NodeLine>,
    /// The texts in reading order, joined by line breaks.
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    rows: Option<Vec<Vec<String>>>,
    complete: bool,
    /// How many characters or rows follow.
    omitted: usize,
    #[serde(skip)]
    note: Option<String>,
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
        let by_ref = self.scope.reference(self.what.as_ref());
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
            return self.report(None, &reading, &surface::main_roots(&reading));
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
        // A table is often named by the heading before it.
        let after = el
            .lineage()
            .take(2)
            .filter_map(NodeRef::next)
            .find_map(prose::table);
        let el = after
            .filter(|_| self.table && (el.is_text() || el.is("AXHeading")))
            .unwrap_or(el);
        if el.is_whole(Extent::Texts) {
            return self.report(Some(line), &reading, &[el]);
        }
        let (reading, at) = reader.read_below(el, whole)?.ok_or_else(|| {
            Error::new(
                Code::StaleRef,
                "the element changed while it was being read",
            )
            .hint("Read it again.")
        })?;
        self.report(Some(line), &reading, &[reading.tree.at(at)])
    }
}

impl Read {
    fn report(
        &self,
        element: Option<NodeLine>,
        reading: &Reading,
        roots: &[NodeRef],
    ) -> Result<Outcome> {
        let all = roots.iter().flat_map(|root| root.subtree());
        let complete = reading.tree.shortfall(all, Extent::Texts).is_none();
        let mut read = Text {
            element,
            complete,
            ..Text::default()
        };
        if self.table {
            let table = roots
                .iter()
                .find_map(|root| prose::table(*root))
                .ok_or_else(|| no_table(&read, roots))?;
            let mut rows = prose::rows(table);
            read.omitted = self.portion.keep(&mut rows, 0, |row| tsv(row).len() + 1);
            read.note = self.portion.note(rows.len(), read.omitted, "rows");
            read.text = output::lines(rows.iter().map(|row| tsv(row)));
            read.rows = Some(rows);
            return read.outcome();
        }
        let parts = prose::parts(roots, read.element.is_some());
        // `None` stands between two parts.
        let with_break = |part: &String| Vec::from_iter(part.chars().map(Some).chain([None]));
        let mut characters = Vec::from_iter(parts.iter().flat_map(with_break));
        characters.pop();
        let printed =
            |c: &Option<char>| c.map_or(3, |c| text::quote(c.encode_utf8(&mut [0; 4])).len() - 2);
        read.omitted = self.portion.keep(&mut characters, 2, printed);
        read.note = self
            .portion
            .note(characters.len(), read.omitted, "characters");
        read.parts = characters
            .split(Option::is_none)
            .map(|part| part.iter().flatten().collect())
            .collect();
        read.text = read.parts.join("\n");
        read.outcome()
    }
}

fn tsv(row: &[String]) -> String {
    Vec::from_iter(row.iter().map(output::cell)).join("\t")
}

fn no_table(read: &Text, roots: &[NodeRef]) -> Error {
    let name = read
        .element
        .as_ref()
        .map_or("the window".into(), NodeLine::name);
    let tables = roots
        .iter()
        .flat_map(|root| root.subtree())
        .filter(|el| el.is_list())
        .count();
    let message = match tables {
        0 | 1 => format!("{name} is no table with rows, and holds none"),
        _ => format!("{name} is no table, and holds {tables} tables or lists"),
    };
    Error::new(Code::NotActionable, message)
        .hint("Drop --table to read its text, or name a table from `macos-agent snapshot`.")
}

impl Report for Text {
    fn text(&self) -> String {
        let body = match self.rows {
            Some(_) => self.text.clone(),
            None => output::lines(self.parts.iter().map(|part| text::quote(part))),
        };
        let partial = (!self.complete).then_some("only part of the text could be read");
        let notes = self
            .note
            .as_deref()
            .into_iter()
            .chain(partial)
            .map(|note| format!("note: {note}"));
        output::lines([body].into_iter().chain(notes))
    }
}
