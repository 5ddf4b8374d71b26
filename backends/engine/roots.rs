//! An app's root list, and which of its roots a plan enters.

use super::{Element, Fault, Query, Source};
use crate::backends::contract::{Node, ReadPlan, Roots};
use std::collections::HashSet;

pub struct RootList {
    pub app: Element,
    /// The windows come first.
    pub elements: Vec<Element>,
    pub window_count: usize,
    /// The position of the focused window or, failing that, the main one.
    pub front: Option<usize>,
}

impl RootList {
    pub fn read(source: &mut impl Source, app: Element) -> Result<Self, Fault> {
        // A browser builds its page once the app has been asked for its role.
        const LISTS: [&str; 6] = [
            "AXRole",
            "AXWindows",
            "AXChildren",
            "AXExtrasMenuBar",
            "AXFocusedWindow",
            "AXMainWindow",
        ];
        let batch = source.batch(app, &LISTS)?;
        if let Some(fault) = batch.fault("AXWindows") {
            return Err(fault);
        }
        let [_, mut elements, children, extras, focused, main] =
            LISTS.map(|name| batch.elements(name));
        let window_count = elements.len();
        let place = |window: &Element| elements.iter().position(|listed| listed == window);
        let front = focused.iter().chain(&main).find_map(place);
        let mut listed: HashSet<Element> = elements.iter().copied().collect();
        let others = children.into_iter().chain(extras);
        elements.extend(others.filter(|other| listed.insert(*other)));
        Ok(Self {
            app,
            elements,
            window_count,
            front,
        })
    }

    pub fn windows(&self) -> impl Iterator<Item = Element> {
        self.elements.iter().copied().take(self.window_count)
    }

    /// Whether the root at this position is described.
    pub(super) fn describes(&self, plan: &ReadPlan, index: usize) -> bool {
        match plan.only.first() {
            _ if index < self.window_count => true,
            Some(first) => *first as usize == index,
            None => plan.roots != Roots::Windows || self.window_count == 0,
        }
    }

    /// Whether each described root is entered. `titles` are the windows' own, if the plan has a hint.
    pub(super) fn entered(&self, plan: &ReadPlan, roots: &[Node], titles: &[String]) -> Vec<bool> {
        let hint = plan.title_hint.as_deref().map(str::to_ascii_lowercase);
        let qualifies = |index: &usize| {
            let title = titles.get(*index).map(|title| title.to_ascii_lowercase());
            hint.as_ref()
                .is_none_or(|hint| title.is_some_and(|title| title.contains(hint)))
        };
        let front = self
            .front
            .into_iter()
            .chain(0..self.window_count)
            .find(qualifies);
        let enters = |root: &Node| {
            let index = root.index as usize;
            if let Some(first) = plan.only.first() {
                return *first == root.index;
            }
            match plan.roots {
                _ if index >= self.window_count => true,
                Roots::Front if root.modal || root.role == "AXPopover" => true,
                _ if !plan.window_ids.is_empty() => root
                    .window_id
                    .is_some_and(|id| plan.window_ids.contains(&id)),
                Roots::Windows | Roots::All => qualifies(&index),
                Roots::Front => front == Some(index),
                Roots::Others => false,
            }
        };
        roots.iter().map(enters).collect()
    }
}
