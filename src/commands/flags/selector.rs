//! The flags of an exact selector.

use super::target::TargetFlags;
use super::values;
use crate::error::{Error, Result};
use crate::find::refs::StoredRef;
use crate::find::selector::{Selected, SelectorLocator};
use crate::hint::{Advice, Hint};
use crate::read::reader::Reader;
use crate::read::target::Target;
use crate::session::Session;
use crate::tree::reference::Ref;
use crate::tree::role::RoleFilter;
use crate::tree::selector::{Matcher, NodeId, Pattern, Selector, Strategy, Test};
use clap::Args;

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

impl Filters {
    pub fn matcher(&self, strategy: Strategy) -> Result<Matcher> {
        let pattern = |flag: &str, text: &Option<String>| {
            let compile = |text: &String| Pattern::new(flag, text, strategy);
            text.as_ref().map(compile).transpose()
        };
        let tests = [
            self.role.as_deref().map(RoleFilter::new).map(Test::Role),
            pattern("title", &self.title_contains)?.map(Test::Title),
            pattern("identifier", &self.identifier_contains)?.map(Test::Identifier),
            pattern("value", &self.value_contains)?.map(Test::Value),
            self.subrole.clone().map(Test::Subrole),
            self.focused.map(Test::Focused),
            self.enabled.map(Test::Enabled),
        ];
        Ok(Matcher::new(tests.into_iter().flatten()))
    }
}

impl SelectorFlags {
    /// Whether any flag that picks an element was given.
    pub fn is_given(&self) -> bool {
        let any_filter = self
            .selector()
            .map_or(true, |selector| !selector.matcher.is_empty());
        any_filter || self.node_id.is_some() || self.reference.is_some() || self.nth.is_some()
    }

    pub fn selector(&self) -> Result<Selector> {
        let Filters {
            title_contains,
            identifier_contains,
            ..
        } = &self.filters;
        Ok(Selector {
            matcher: self.filters.matcher(self.match_strategy)?,
            node_id: self.node_id.clone(),
            nth: self.nth,
            name: title_contains.clone().or(identifier_contains.clone()),
            explained: self.selector_explain.then_some(self.match_strategy),
        })
    }

    /// `reader` is one of the constructors of [`Reader`].
    pub fn locator<'a>(
        &self,
        session: &'a Session,
        target: &TargetFlags,
        reader: fn(&'a Session, Target) -> Reader<'a>,
    ) -> Result<SelectorLocator<'a>> {
        let target = target.resolve(session)?;
        let known = self
            .reference
            .map(|reference| StoredRef::load(session, reference, &target));
        Ok(SelectorLocator::new(
            self.selector()?,
            known.transpose()?,
            reader(session, target),
        ))
    }

    /// What a dry run says of the element.
    pub fn unresolved(&self) -> Selected {
        Selected {
            node_id: self.node_id.as_ref().map(ToString::to_string),
            matched_count: 0,
            selector_explain: None,
        }
    }

    /// Rejects a selector that picks nothing or holds a bad pattern.
    pub fn check(&self) -> Result<()> {
        if self.selector()?.matcher.is_empty() && self.node_id.is_none() && self.reference.is_none()
        {
            let message = "a selector is required: --ref, --node-id, or a filter such as --role or \
                           --title-contains";
            let hint = Hint::with(
                "Run {} or {} to see the elements.",
                &[Advice::AxList, Advice::Controls],
            );
            return Err(Error::usage(message).hint(hint).signed());
        }
        Ok(())
    }
}
