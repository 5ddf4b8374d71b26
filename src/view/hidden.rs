//! Summaries of what is scrolled out of sight.

use crate::text;
use crate::tree::NodeRef;
use crate::tree::coverage::Extent;
use crate::tree::reference::Ref;
use crate::tree::visibility::{Side, Visibility};
use serde::Serialize;
use std::collections::BTreeMap;

const LABELS: usize = 3;

/// The content on one side of one list or scroll area, or of the window.
#[derive(Debug, Clone, Serialize)]
pub struct Hidden {
    pub side: Side,
    /// The role of the list or scroll area.
    pub container: Option<String>,
    #[serde(rename = "ref")]
    pub reference: Option<Ref>,
    /// Of interactive items.
    pub count: u64,
    /// Not all of it was read, so there may be more.
    pub lower_bound: bool,
    pub labels: Vec<String>,
    pub depth: u32,
}

impl Hidden {
    pub fn text(&self) -> String {
        let side = crate::output::word(&self.side);
        let marker = match &self.container {
            Some(role) => format!("[content {side} {role} hidden]"),
            None => format!("[off-screen {side}]"),
        };
        let (count, more) = (self.count, if self.lower_bound { "+" } else { "" });
        let items = if count == 1 && !self.lower_bound {
            "item"
        } else {
            "items"
        };
        match (count, self.labels.is_empty()) {
            (0, _) => marker,
            (_, true) => format!("{marker} {count}{more} interactive {items}"),
            (_, false) => {
                let labels = text::list(&self.labels, LABELS);
                format!("{marker} {count}{more} interactive {items}: {labels}")
            }
        }
    }

    /// Keeps the labels nearest to what is shown.
    fn name(&mut self, label: &str) {
        let label = text::cut(label.trim(), 32);
        if self.labels.contains(&label) {
            return;
        }
        if self.labels.len() == LABELS && matches!(self.side, Side::Above | Side::Left) {
            self.labels.remove(0);
        }
        if self.labels.len() < LABELS {
            self.labels.push(label);
        }
    }
}

/// By the position of the owner, if there is one below `root`, and by side.
pub type Summaries = BTreeMap<(Option<usize>, Side), Hidden>;

pub fn summarise(root: NodeRef, visibilities: &[Visibility]) -> Summaries {
    let mut summaries = Summaries::new();
    // The owner of the outside subtree that the walk is in, and where that ends.
    let mut current: (Option<usize>, usize) = (None, 0);
    for el in root.subtree() {
        match visibilities[el.at] {
            // A wrapper can lie elsewhere than what it holds.
            Visibility::Outside { .. }
                if el
                    .children()
                    .any(|child| visibilities[child.at] == Visibility::Visible) => {}
            Visibility::Outside { owner, side } => {
                if el.at >= current.1 {
                    current = (shown_owner(root, el, owner, visibilities), el.span().end);
                }
                let summary = entry(&mut summaries, root, current.0, side);
                summary.lower_bound |= el.falls_short(Extent::All);
                if el.is_actionable() {
                    summary.count += 1;
                    el.label().inspect(|label| summary.name(label));
                }
            }
            Visibility::Visible if el.puts_off_rows() => {
                for (side, rows) in el.unread_by_side(visibilities) {
                    if rows > 0 {
                        let summary = entry(&mut summaries, root, Some(el.at), side);
                        summary.count += u64::from(rows);
                        summary.lower_bound = true;
                    }
                }
            }
            _ => {}
        }
    }
    summaries
}

/// The list that it is an item of, or else the scroll area that clips it.
fn shown_owner(
    root: NodeRef,
    el: NodeRef,
    clipper: usize,
    visibilities: &[Visibility],
) -> Option<usize> {
    let clipper = el.tree.at(clipper);
    // In a page, a list is one of many things that scroll, so the scroll area speaks for them all.
    let is_list =
        |up: &NodeRef| up.is_list() && visibilities[up.at] == Visibility::Visible && !up.in_web();
    let list = el.lineage().take_while(|up| *up != clipper).find(is_list);
    let owner = list.or(Some(clipper).filter(|area| area.is("AXScrollArea")));
    owner
        .filter(|owner| root.holds(*owner))
        .map(|owner| owner.at)
}

fn entry<'s>(
    all: &'s mut Summaries,
    root: NodeRef,
    owner: Option<usize>,
    side: Side,
) -> &'s mut Hidden {
    all.entry((owner, side)).or_insert_with(|| Hidden {
        side,
        container: owner.map(|at| root.tree.at(at).role_name()),
        reference: None,
        count: 0,
        lower_bound: false,
        labels: Vec::new(),
        depth: 0,
    })
}
