//! The selectors of the `ax` commands: their flags, and which elements they match.

use super::NodeRef;
use super::reading::Reading;
use super::role::RoleFilter;
use crate::backends::contract::{Field, ReadPlan};
use crate::commands::values;
use crate::error::{Error, Result};
use crate::find::refs::Ref;
use crate::read::reader;
use crate::text;
use clap::{Args, ValueEnum};
use regex::{Regex, RegexBuilder};
use serde::Serialize;

const PREVIEW_LENGTH: usize = 160;
#[rustfmt::skip]
pub const FIELDS: [Field; 8] = [
    Field::Subrole, Field::Title, Field::Description, Field::Identifier, Field::Value,
    Field::Enabled, Field::Focused, Field::Frame,
];

#[derive(Debug, Clone, Default, Args)]
#[command(next_help_heading = "Selector (all that are given must hold)")]
#[group(id = "filters")]
pub struct Filters {
    /// Such as AXButton or text-field
    #[arg(long, value_parser = values::name)]
    pub role: Option<String>,
    /// Such as AXSearchField
    #[arg(long, value_parser = values::name)]
    pub subrole: Option<String>,
    /// Text in the title, or else the description; or in the identifier
    #[arg(long, value_name = "TEXT", value_parser = values::not_blank)]
    pub title_contains: Option<String>,
    /// Text in the identifier
    #[arg(long, value_name = "TEXT", value_parser = values::not_blank)]
    pub identifier_contains: Option<String>,
    /// Text in the first 160 characters of the value
    #[arg(long, value_name = "TEXT", value_parser = values::not_blank)]
    pub value_contains: Option<String>,
    /// Whether it has the keyboard focus
    #[arg(long, value_name = "BOOL")]
    pub focused: Option<bool>,
    /// Whether it is enabled
    #[arg(long, value_name = "BOOL")]
    pub enabled: Option<bool>,
}

#[derive(Debug, Clone, Default, Args)]
pub struct SelectorFlags {
    #[command(flatten)]
    pub filters: Filters,
    /// An element by its node_id from `ax list`
    #[arg(long, value_name = "ID", value_parser = NodeId::parse)]
    #[arg(conflicts_with_all = ["filters", "nth"])]
    pub node_id: Option<NodeId>,
    /// An element by its ref from `snapshot`
    #[arg(long = "ref", value_name = "@REF", value_parser = Ref::parse)]
    #[arg(conflicts_with_all = ["filters", "nth", "node_id"])]
    pub reference: Option<Ref>,
    /// Which of several matches, from 1
    #[arg(long, value_name = "N", value_parser = values::at_least_one::<usize>)]
    pub nth: Option<usize>,
    /// How the text filters compare; case is always ignored
    #[arg(long, value_enum, value_name = "HOW", default_value = "contains")]
    pub match_strategy: Strategy,
    /// Report how many elements each filter left
    #[arg(long)]
    pub selector_explain: bool,
}

impl SelectorFlags {
    /// Whether any flag that picks an element was given.
    pub fn is_given(&self) -> bool {
        let any_filter = self.matcher().map_or(true, |m| !m.tests.is_empty());
        any_filter || self.node_id.is_some() || self.reference.is_some() || self.nth.is_some()
    }

    pub fn matcher(&self) -> Result<Matcher> {
        Matcher::new(&self.filters, self.match_strategy)
    }

    /// Rejects a selector that picks nothing or holds a bad pattern.
    pub fn check(&self) -> Result<()> {
        if self.matcher()?.tests.is_empty() && self.node_id.is_none() && self.reference.is_none() {
            return Err(Error::usage(
                "a selector is required: --ref, --node-id, or a filter such as --role or \
                 --title-contains",
            )
            .hint("Run `macos-agent ax list` or `macos-agent snapshot -i` to see the elements."));
        }
        Ok(())
    }
}

/// Positions from 0.
#[derive(Debug, Clone)]
pub struct NodeId(pub Vec<u32>);

impl NodeId {
    fn parse(text: &str) -> Result<Self> {
        let position = |part: &str| part.parse::<u32>().ok()?.checked_sub(1);
        let path: Option<_> = text.trim().split('.').map(position).collect();
        path.map(Self)
            .ok_or_else(|| Error::usage("a node id is positions from 1, joined by dots: 1.3.2"))
    }
}

impl std::fmt::Display for NodeId {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let parts: Vec<_> = self.0.iter().map(|at| (at + 1).to_string()).collect();
        write!(f, "{}", parts.join("."))
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Strategy {
    #[default]
    Contains,
    Exact,
    Prefix,
    Suffix,
    Regex,
}

enum Pattern {
    Plain(Strategy, String),
    Regex(Regex),
}

impl Pattern {
    fn new(flag: &str, text: &str, strategy: Strategy) -> Result<Self> {
        if strategy != Strategy::Regex {
            return Ok(Self::Plain(strategy, text::fold(text)));
        }
        let regex = RegexBuilder::new(text).case_insensitive(true).build();
        regex.map(Self::Regex).map_err(|error| {
            let explained = error.to_string();
            let cause = explained.lines().last().unwrap_or_default();
            let cause = cause.trim_start_matches("error: ");
            Error::usage(format!("invalid regex for --{flag}-contains: {cause}"))
                .hint("Escape special characters with a backslash, or drop --match-strategy regex.")
        })
    }

    fn matches(&self, text: Option<&str>) -> bool {
        text.is_some_and(|text| match self {
            Self::Regex(regex) => regex.is_match(text),
            Self::Plain(Strategy::Exact, wanted) => text::fold(text) == *wanted,
            Self::Plain(Strategy::Prefix, wanted) => text::fold(text).starts_with(wanted),
            Self::Plain(Strategy::Suffix, wanted) => text::fold(text).ends_with(wanted),
            Self::Plain(_, wanted) => text::fold(text).contains(wanted),
        })
    }
}

enum Test {
    Role(RoleFilter),
    Title(Pattern),
    Identifier(Pattern),
    Value(Pattern),
    Subrole(String),
    Focused(bool),
    Enabled(bool),
}

impl Test {
    fn stage(&self) -> &'static str {
        match self {
            Self::Role(_) => "role",
            Self::Title(_) => "title",
            Self::Identifier(_) => "identifier",
            Self::Value(_) => "value",
            Self::Subrole(_) => "subrole",
            Self::Focused(_) => "focused",
            Self::Enabled(_) => "enabled",
        }
    }

    fn passes(&self, el: NodeRef) -> bool {
        let identifier = el.identifier.as_deref();
        match self {
            Self::Role(role) => role.accepts(el),
            Self::Title(text) => text.matches(el.own_name()) || text.matches(identifier),
            Self::Identifier(text) => text.matches(identifier),
            Self::Value(text) => text.matches(value_preview(el).as_deref()),
            Self::Subrole(name) => el.subrole.iter().any(|own| own.eq_ignore_ascii_case(name)),
            Self::Focused(focused) => el.focused == *focused,
            Self::Enabled(enabled) => el.is_enabled() == *enabled,
        }
    }

    /// A static text keeps its words in its value. They count as a title only when no real title
    /// matches, or the text inside every button would make that button ambiguous.
    fn keep<'t>(&self, candidates: &[NodeRef<'t>]) -> Vec<NodeRef<'t>> {
        let those = |test: &dyn Fn(NodeRef) -> bool| -> Vec<NodeRef<'t>> {
            candidates.iter().copied().filter(|el| test(*el)).collect()
        };
        let kept = those(&|el| self.passes(el));
        match self {
            Self::Title(text) if kept.iter().all(|el| el.is_text()) => {
                those(&|el| self.passes(el) || text.matches(el.words()))
            }
            _ => kept,
        }
    }
}

/// The first 160 characters of the value, and `...` if there are more.
pub fn value_preview(el: NodeRef) -> Option<String> {
    let value = el.value_string()?;
    let head = text::prefix(&value, PREVIEW_LENGTH);
    let mark = if head.len() < value.len() { "..." } else { "" };
    Some(format!("{head}{mark}"))
}

#[derive(Debug, Clone, Serialize)]
pub struct StageResult {
    pub stage: &'static str,
    pub before_count: usize,
    pub after_count: usize,
}

/// Compiled filters.
pub struct Matcher {
    tests: Vec<Test>,
}

impl Matcher {
    pub fn new(filters: &Filters, strategy: Strategy) -> Result<Self> {
        let pattern = |flag: &str, text: &Option<String>| {
            let compile = |text: &String| Pattern::new(flag, text, strategy);
            text.as_ref().map(compile).transpose()
        };
        let tests = [
            filters.role.as_deref().map(RoleFilter::new).map(Test::Role),
            pattern("title", &filters.title_contains)?.map(Test::Title),
            pattern("identifier", &filters.identifier_contains)?.map(Test::Identifier),
            pattern("value", &filters.value_contains)?.map(Test::Value),
            filters.subrole.clone().map(Test::Subrole),
            filters.focused.map(Test::Focused),
            filters.enabled.map(Test::Enabled),
        ];
        let tests = tests.into_iter().flatten().collect();
        Ok(Self { tests })
    }

    /// A plan that describes only what could match.
    pub fn plan(&self) -> ReadPlan {
        let role = self.tests.iter().find_map(|test| match test {
            Test::Role(role) => role.sole_role(),
            _ => None,
        });
        ReadPlan {
            role: role.map(String::from),
            ..reader::plan(&FIELDS)
        }
    }

    /// Whether every node that the plan describes is a match.
    pub fn is_all_in_plan(&self) -> bool {
        self.tests.len() == usize::from(self.plan().role.is_some())
    }

    /// The matches in order, and what each filter left.
    pub fn run<'t>(&self, reading: &'t Reading) -> (Vec<NodeRef<'t>>, Vec<StageResult>) {
        let mut matches: Vec<NodeRef> = reading.elements().filter(|el| !el.loops).collect();
        let stages = self.tests.iter().map(|test| {
            let before_count = matches.len();
            matches = test.keep(&matches);
            StageResult {
                stage: test.stage(),
                before_count,
                after_count: matches.len(),
            }
        });
        let stages = stages.collect();
        (matches, stages)
    }
}

/// Why a reading is not the whole tree, if it is not. Levels below `max_depth` do not count.
pub fn shortfall(reading: &Reading, max_depth: Option<u32>) -> Option<String> {
    let asked_for = |el: &NodeRef| el.broken || max_depth.is_none_or(|max| el.depth() < max);
    let gaps: Vec<NodeRef> = reading
        .elements()
        .filter(|el| el.has_gap() && asked_for(el))
        .collect();
    let unread: u64 = gaps.iter().map(|el| u64::from(el.unread())).sum();
    let failed = gaps
        .first()
        .map(|_| "elements vanished or failed while being read");
    let cause = reading.tree.cut_short().or(failed)?;
    Some(match unread {
        0 => format!("the tree was read only in part: {cause}"),
        _ => format!("the tree was read only in part, {unread} or more elements unread: {cause}"),
    })
}
