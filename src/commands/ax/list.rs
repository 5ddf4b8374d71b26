//! `ax list`.

use crate::backends::contract::{Field, Frame, ReadPlan, Stop};
use crate::commands::flags::selector::Filters;
use crate::commands::flags::target::TargetFlags;
use crate::commands::run::{Kind, Run};
use crate::error::Result;
use crate::output::{self, Outcome, Pairs, Report};
use crate::read::plan;
use crate::read::reader::Reader;
use crate::session::Session;
use crate::tree::coverage::Extent;
use crate::tree::reading::Reading;
use crate::tree::selector::{self, Matcher, Strategy};
use crate::tree::{MAX_DEPTH, NodeRef};
use clap::Args;
use serde::Serialize;

/// The caller asked for this, so the text form keeps to one line for each node.
const TOO_SHALLOW: &str = "--max-depth left deeper elements unread";

#[derive(Args)]
pub struct List {
    /// How many levels below the windows to read [default: 256]
    #[arg(long, value_name = "N")]
    max_depth: Option<u32>,
    /// The most matches to list
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    target: TargetFlags,
}

#[derive(Serialize)]
struct Node<'t> {
    node_id: String,
    role: &'t str,
    #[serde(skip_serializing_if = "Option::is_none")]
    subrole: Option<&'t str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<&'t str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    identifier: Option<&'t str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value_preview: Option<String>,
    enabled: bool,
    focused: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    frame: Option<Frame>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    actions: &'t [String],
    path: Vec<String>,
}

/// Some elements of a reading. Each is described only while it is written, to save memory.
pub struct Nodes {
    reading: std::sync::Arc<Reading>,
    matches: Vec<usize>,
}

impl Nodes {
    fn elements(&self) -> impl Iterator<Item = NodeRef<'_>> {
        self.matches.iter().map(|at| self.reading.tree.at(*at))
    }
}

impl Serialize for Nodes {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.elements().map(|el| {
            let (node, path) = (el.node(), self.reading.node_path(el));
            let path: Vec<_> = path.iter().map(u32::to_string).collect();
            Node {
                node_id: path.join("."),
                role: &node.role,
                subrole: node.subrole.as_deref(),
                title: el.own_name(),
                identifier: node.identifier.as_deref(),
                // Backends leave an empty text out.
                value_preview: selector::value_preview(el)
                    .or_else(|| (el.takes_text() && !el.is_secure()).then(String::new)),
                enabled: el.is_enabled(),
                focused: node.focused,
                frame: node.frame,
                actions: &node.actions,
                path,
            }
        }))
    }
}

#[derive(Serialize)]
pub struct Listed {
    nodes: Nodes,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
    /// False if more elements may match.
    complete: bool,
}

impl Listed {
    /// The plan that reads what a listing shows of each match.
    pub fn plan(matcher: &Matcher) -> ReadPlan {
        let mut plan = plan::matching(matcher);
        plan.fields.push(Field::Actions);
        plan
    }

    pub fn new(
        reading: std::sync::Arc<Reading>,
        matcher: &Matcher,
        limit: Option<usize>,
        max_depth: Option<u32>,
    ) -> Self {
        let (matches, _) = matcher.run(&reading);
        let (limit, found) = (limit.unwrap_or(usize::MAX), matches.len());
        let matches: Vec<_> = matches.iter().take(limit).map(|el| el.at).collect();
        let stopped_at_limit = reading.tree.read.stopped == Some(Stop::Enough);
        let shortfall = reading.shortfall(max_depth.map_or(Extent::All, Extent::Depth));
        let shortfall = shortfall
            .filter(|_| !stopped_at_limit)
            .map(|why| why.to_string());
        let cut_off = |el: NodeRef| Some(el.depth()) == max_depth && el.unread() > 0;
        let shallow = reading.elements().any(cut_off);
        let shallow = shallow.then(|| TOO_SHALLOW.to_owned());
        let warnings: Vec<_> = shortfall.into_iter().chain(shallow).collect();
        Self {
            complete: warnings.is_empty() && !stopped_at_limit && found <= limit,
            warnings,
            nodes: Nodes { reading, matches },
        }
    }
}

impl Run for List {
    fn kind(&self) -> Kind {
        Kind::Read
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let matcher = self.filters.matcher(Strategy::Contains)?;
        let target = self.target.resolve(session)?;
        let can_stop_early = matcher.is_all_in_plan() && !target.picks_windows();
        let limit = self.limit.filter(|_| can_stop_early);
        let plan = ReadPlan {
            max_depth: self.max_depth.unwrap_or(MAX_DEPTH),
            stop_after: limit.map(|limit| u32::try_from(limit.max(1)).unwrap_or(u32::MAX)),
            ..Listed::plan(&matcher)
        };
        let reading = Reader::new(session, target).read(&plan)?.with_window()?;
        let mut listed = Listed::new(reading.into(), &matcher, self.limit, self.max_depth);
        listed.warnings.extend(session.notes.all());
        listed.outcome()
    }
}

impl Report for Listed {
    fn text(&self) -> String {
        let rows = self.nodes.elements().map(|el| {
            Pairs::new("ax.list")
                .add("node_id", self.nodes.reading.node_id(el))
                .add("role", &el.role)
                .maybe("title", el.own_name().or_else(|| el.words()))
                .add("actions", el.actions.join(","))
                .end()
        });
        let none = self.nodes.matches.is_empty();
        let none = none.then(|| Pairs::new("ax.list").add("nodes", 0).end());
        let warn = |warning| Pairs::new("ax.list.warning").add("message", warning).end();
        let unasked = self.warnings.iter().filter(|text| *text != TOO_SHALLOW);
        output::lines(rows.chain(none).chain(unasked.map(warn)))
    }
}
