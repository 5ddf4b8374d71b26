//! `snapshot -s LABEL`: which part of the tree a label stands for.

use super::resolver::{Locator, Look, Miss};
use crate::backends::contract::ReadPlan;
use crate::error::{Code, Error, Result};
use crate::hint::{Advice, Hint};
use crate::read::plan::EVERYWHERE;
use crate::text;
use crate::tree::reading::Reading;
use crate::tree::{NodeRef, matching, surface};

/// Reads the whole window if the label is not near the screen.
pub struct ScopeLocator<'a> {
    pub label: Option<&'a str>,
    pub plan: ReadPlan,
}

impl Locator for ScopeLocator<'_> {
    type Match = ();

    fn plan(&self) -> ReadPlan {
        self.plan.clone()
    }

    fn pick(&self, reading: &Reading, _: &ReadPlan) -> Result<(), Miss> {
        let is_there = |label| reading.elements().any(|el| matching::is_named(label)(&el));
        self.label
            .is_none_or(is_there)
            .then_some(())
            .ok_or(Miss::Absent)
    }

    fn wider(&self, look: &Look<()>) -> Option<ReadPlan> {
        look.with_viewport(Some(EVERYWHERE))
            .filter(|_| look.is_absent())
    }
}

/// The groups that a label names, or that hold the text or control that it names.
pub fn scopes<'t>(roots: &[NodeRef<'t>], label: &str) -> Result<Vec<NodeRef<'t>>> {
    let all = || roots.iter().flat_map(|root| root.subtree());
    let mut named: Vec<NodeRef> = all().filter(matching::is_named(label)).collect();
    if named.is_empty() {
        named.extend(all().filter(|el| matching::has_identifier(*el, label)));
    }
    if named.is_empty() {
        let part = text::name_key(label);
        named.extend(all().filter(|el| {
            el.names()
                .any(|(name, _)| text::name_key(&name).contains(&part))
        }));
    }
    if named.iter().any(|el| matching::is_container(*el)) {
        named.retain(|el| matching::is_container(*el));
    }
    let around = |el: NodeRef<'t>| match matching::is_container(el) {
        true => el,
        false => {
            let mut above = el.lineage().skip(1).take(3).take_while(|up| up.depth() > 0);
            el.row()
                .or_else(|| above.find(|up| matching::is_container(*up)))
                .unwrap_or(el)
        }
    };
    let mut scopes: Vec<NodeRef> = named.into_iter().map(around).collect();
    scopes.sort_by_key(|el| el.at);
    if scopes.is_empty() {
        let names = all()
            .filter_map(|el| el.label())
            .map(|name| (name.to_string(), name));
        let mut near = text::nearest(label, names);
        near.dedup();
        let message = format!("no element matches the scope {}", text::quote(label));
        return Err(Error::new(Code::NotFound, message)
            .hints((!near.is_empty()).then(|| format!("Near labels: {}.", text::list(near, 5))))
            .hint(Hint::with(
                "Run {} without -s to see the labels.",
                &[Advice::Snapshot],
            )));
    }
    Ok(surface::outermost(scopes.into_iter()))
}
