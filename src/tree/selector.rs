//! The selectors of the `ax` commands: which elements they match.

use super::NodeRef;
use super::reading::Reading;
use super::role::RoleFilter;
use crate::error::{Error, Result};
use crate::text;
use regex::{Regex, RegexBuilder};
use serde::Serialize;

const PREVIEW_LENGTH: usize = 160;

pub struct Selector {
    pub matcher: Matcher,
    pub node_id: Option<NodeId>,
    /// Which of several matches, from 1.
    pub nth: Option<usize>,
    /// The title or identifier that it asks for, to suggest near ones.
    pub name: Option<String>,
    /// Set if the result is to say what each filter left.
    pub explained: Option<Strategy>,
}

/// Positions from 0.
#[derive(Debug, Clone)]
pub struct NodeId(pub Vec<u32>);

impl NodeId {
    pub fn parse(text: &str) -> Result<Self> {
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

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Strategy {
    #[default]
    Contains,
    Exact,
    Prefix,
    Suffix,
    Regex,
}

pub enum Pattern {
    Plain(Strategy, String),
    Regex(Regex),
}

impl Pattern {
    pub fn new(flag: &str, text: &str, strategy: Strategy) -> Result<Self> {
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

pub enum Test {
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

/// Compiled filters. With none, everything matches.
#[derive(Default)]
pub struct Matcher {
    tests: Vec<Test>,
}

impl Matcher {
    pub fn new(tests: impl IntoIterator<Item = Test>) -> Self {
        Self {
            tests: tests.into_iter().collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.tests.is_empty()
    }

    /// The role that every match has, for a backend's prefilter.
    pub fn role(&self) -> Option<&str> {
        self.tests.iter().find_map(|test| match test {
            Test::Role(role) => role.sole_role(),
            _ => None,
        })
    }

    /// Whether every node of that role is a match.
    pub fn is_all_in_plan(&self) -> bool {
        self.tests.len() == usize::from(self.role().is_some())
    }

    /// The matches in order, and what each filter left.
    pub fn run<'t>(&self, reading: &'t Reading) -> (Vec<NodeRef<'t>>, Vec<StageResult>) {
        let mut repeated = 0..0;
        let is_once = |el: &NodeRef| {
            if el.is_repeat() {
                repeated = el.at + 1..el.span().end;
            }
            !el.loops && !repeated.contains(&el.at)
        };
        let mut matches: Vec<NodeRef> = reading.elements().filter(is_once).collect();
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tree::testing::reading;
    use serde_json::json;

    #[test]
    fn the_words_of_a_text_are_a_title_only_where_no_real_title_matches() {
        let text = |words| json!({"role": "AXStaticText", "value": words});
        let reading = reading(&json!({"role": "AXWindow", "in": [
            {"role": "AXButton", "title": "Save All", "in": [text("Save All")]},
            text("Saved at noon"),
        ]}));
        let found = |text, strategy| -> Vec<usize> {
            let title = Test::Title(Pattern::new("title", text, strategy).unwrap());
            Matcher::new([title])
                .run(&reading)
                .0
                .iter()
                .map(|el| el.at)
                .collect()
        };
        assert_eq!(found("SAVE", Strategy::Contains), [1]);
        assert_eq!(found("noon", Strategy::Suffix), [3]);
        assert_eq!(found("^saved", Strategy::Regex), [3]);
        assert_eq!(found("Save", Strategy::Exact), [0; 0]);
    }
}
