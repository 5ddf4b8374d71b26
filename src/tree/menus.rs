//! Menus: paths through them, and their items.

use super::reading::Reading;
use super::surface::{self, Surface};
use super::{NodeRef, matching};
use crate::error::{Code, Error, Result};
use crate::text;
use std::fmt;

#[rustfmt::skip]
const CHANGING: [&str; 20] = [
    "undo", "redo", "show", "hide", "enter", "exit", "start", "stop", "turn", "enable", "disable", "play",
    "pause", "resume", "mute", "unmute", "lock", "unlock", "mark", "unmark",
];

/// Labels from the outermost menu inwards.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct MenuPath(pub Vec<String>);

impl MenuPath {
    /// From `File > Export > PDF`. A label's own `>` or `\` follows a backslash.
    pub fn parse(path: &str) -> Result<Self> {
        let (mut labels, mut label, mut chars) =
            (Vec::new(), String::new(), path.chars().peekable());
        while let Some(c) = chars.next() {
            match c {
                '\\' => label.push(
                    chars
                        .next_if(|next| ['>', '\\'].contains(next))
                        .unwrap_or(c),
                ),
                '>' => labels.push(std::mem::take(&mut label)),
                _ => label.push(c),
            }
        }
        labels.push(label);
        if labels.iter().any(|label| text::is_blank(label)) {
            return Err(Error::usage(
                "a menu path is labels joined by >, such as \"File > Save\"",
            ));
        }
        Ok(Self(
            labels.iter().map(|label| label.trim().into()).collect(),
        ))
    }
}

impl fmt::Display for MenuPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let escape = |label: &String| label.replace('\\', "\\\\").replace('>', "\\>");
        f.write_str(&Vec::from_iter(self.0.iter().map(escape)).join(" > "))
    }
}

/// The menu that an item or a button opens, if it is in the tree.
pub fn submenu(el: NodeRef<'_>) -> Option<NodeRef<'_>> {
    el.children().find(|child| child.is("AXMenu"))
}

/// Of a menu or a menu bar, without separators.
pub fn items(menu: NodeRef<'_>) -> Vec<NodeRef<'_>> {
    let is_item = |el: &NodeRef| {
        el.is_any(&["AXMenuItem", "AXMenuBarItem"])
            || el.has_subrole("AXMenuExtra")
            || (menu.is("AXMenuBar") && el.is_control())
    };
    let all = surface::outermost(menu.descendants().filter(is_item));
    all.into_iter()
        .filter(|item| item.label().is_some())
        .collect()
}

/// The items with a label. An exact spelling tells "Save" from "Save…".
pub fn named<'t>(items: &[NodeRef<'t>], label: &str) -> Vec<NodeRef<'t>> {
    // A path does not keep the spaces around a label's own `>`.
    let key = |name: &str| text::name_key(name).replace(" >", ">").replace("> ", ">");
    let wanted = key(label);
    let mut found = Vec::from_iter(
        items
            .iter()
            .copied()
            .filter(|el| el.names().any(|(name, _)| key(&name) == wanted)),
    );
    let exact = |el: &NodeRef| {
        el.label()
            .is_some_and(|own| text::fold(own.trim()) == text::fold(label))
    };
    if found.iter().any(exact) {
        found.retain(exact);
    }
    found
}

/// The items that some labels begin with, and how many labels that takes: one may hold a `>`.
pub fn step<'t>(items: &[NodeRef<'t>], labels: &[String]) -> (Vec<NodeRef<'t>>, usize) {
    let tries = (1..=labels.len()).map(|count| (named(items, &labels[..count].join(">")), count));
    let tries = Vec::from_iter(tries.filter(|(found, _)| !found.is_empty()));
    let leads_on = |(found, count): &&(Vec<NodeRef>, usize)| {
        *count == labels.len() || found.iter().any(|el| submenu(*el).is_some())
    };
    tries
        .iter()
        .find(leads_on)
        .or(tries.first())
        .cloned()
        .unwrap_or_default()
}

pub fn no_item(items: &[NodeRef], label: &str, place: &str) -> Error {
    let labels = text::list(items.iter().filter_map(|item| item.label()), 30);
    Error::new(
        Code::NotFound,
        format!(
            "{place} has no item {}; it has {labels}",
            text::quote(label)
        ),
    )
    .hint("Give one of those labels, whole.")
}

/// Whether a title is of the kind that an app rewrites just before its menu opens.
pub fn may_be_outdated(item: NodeRef) -> bool {
    let title = text::fold(item.own_name().unwrap_or_default());
    title
        .split(' ')
        .next()
        .is_some_and(|first| CHANGING.contains(&first))
}

/// The items that a path can start with: those of an open menu, else of the menu bars.
pub fn first_items<'r>(
    reading: &'r Reading,
    label: Option<&str>,
) -> (Vec<NodeRef<'r>>, &'static str) {
    // A menu that is part of the page counts for a label that it has.
    let is_shown = |el: &NodeRef| {
        el.is_open_menu()
            || (el.is_page_menu()
                && !el.is_closed_menu()
                && label.is_some_and(|label| !named(&items(*el), label).is_empty()))
    };
    let open = surface::outermost(reading.elements().filter(is_shown))
        .into_iter()
        .flat_map(items);
    let bars = Surface::Menubar.roots(reading).into_iter().flat_map(items);
    let (open, bars): (Vec<NodeRef>, Vec<NodeRef>) = (open.collect(), bars.collect());
    let names =
        |items: &[NodeRef]| label.is_some_and(|label| items.iter().any(matching::is_named(label)));
    match !open.is_empty() && (names(&open) || !names(&bars)) {
        true => (open, "the open menu"),
        false => (bars, "the menu bar"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), ..Default::default() })]
        #[test]
        fn a_path_reads_back_whatever_its_labels_hold(
            labels in prop::collection::vec(r"[a>\\é][a>\\ …]{0,4}[b>\\]", 1..4),
        ) {
            let path = MenuPath(labels);
            prop_assert_eq!(MenuPath::parse(&path.to_string()).unwrap(), path);
        }
    }
}
