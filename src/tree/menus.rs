//! Menus: paths through them, and their items.

use super::reading::Reading;
use super::surface::{self, Surface};
use super::{NodeRef, matching};
use crate::error::{Code, Error, Result};
use crate::text;
use std::fmt;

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
    let is_item = |el: &NodeRef| el.is_any(&["AXMenuItem", "AXMenuBarItem"]);
    let all = surface::outermost(menu.descendants().filter(is_item));
    all.into_iter()
        .filter(|item| item.label().is_some())
        .collect()
}

/// The one item with a label. An exact spelling tells "Save" from "Save…".
pub fn item<'t>(items: &[NodeRef<'t>], label: &str, place: &str) -> Result<NodeRef<'t>> {
    let mut found: Vec<NodeRef> = items
        .iter()
        .copied()
        .filter(matching::is_named(label))
        .collect();
    let exact = |el: &NodeRef| {
        el.label()
            .is_some_and(|own| text::fold(own.trim()) == text::fold(label))
    };
    if found.iter().any(exact) {
        found.retain(exact);
    }
    let quoted = text::quote(label);
    let (code, problem) = match found[..] {
        [item] => return Ok(item),
        [] => (Code::NotFound, format!("{place} has no item {quoted}")),
        _ => (
            Code::Ambiguous,
            format!("{place} has {} items {quoted}", found.len()),
        ),
    };
    let labels = text::list(items.iter().filter_map(|item| item.label()), 30);
    Err(Error::new(code, format!("{problem}; it has {labels}"))
        .hint("Give one of those labels, whole."))
}

/// The items that a path can start with: those of an open menu, else of the menu bars.
pub fn first_items<'r>(
    reading: &'r Reading,
    label: Option<&str>,
) -> (Vec<NodeRef<'r>>, &'static str) {
    let open = surface::open_menus(reading).into_iter().flat_map(items);
    let bars = Surface::Menubar.roots(reading).into_iter().flat_map(items);
    let (open, bars): (Vec<NodeRef>, Vec<NodeRef>) = (open.collect(), bars.collect());
    let names =
        |items: &[NodeRef]| label.is_some_and(|label| items.iter().any(matching::is_named(label)));
    match !open.is_empty() && (names(&open) || !names(&bars)) {
        true => (open, "the open menu"),
        false => (bars, "the menu bar"),
    }
}

/// Follows the rest of a path from its first item, as far as the tree has menus, and says how many
/// labels that used.
pub fn follow<'t>(first: NodeRef<'t>, path: &MenuPath) -> Result<(NodeRef<'t>, usize)> {
    let (mut reached, mut used) = (first, 1);
    for label in path.0.iter().skip(1) {
        let items = submenu(reached).map(items).unwrap_or_default();
        if items.is_empty() || !reached.is_enabled() {
            break;
        }
        let place = text::quote(&MenuPath(path.0[..used].into()).to_string());
        (reached, used) = (item(&items, label, &place)?, used + 1);
    }
    Ok((reached, used))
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
