//! Which nodes a snapshot prints, and how deep. Every view is one filter over one walk.

use super::hidden::{self, Hidden, Summaries};
use super::line::{Line, NodeLine};
use super::wrappers;
use crate::text;
use crate::tree::NodeRef;
use crate::tree::coverage::Extent;
use crate::tree::reading::Reading;
use crate::tree::reference::Ref;
use crate::tree::visibility::{self, Side, Visibility};
use std::collections::{HashMap, HashSet};

#[derive(Debug, Clone, Copy, Default)]
pub struct Filter {
    /// Only what can be acted on.
    pub interactive: bool,
    /// Everything that was read, on screen or not.
    pub raw: bool,
    /// The most printed levels.
    pub levels: Option<u32>,
    /// The most printed lines.
    pub most: Option<usize>,
}

enum Item {
    /// `selected` may come from the row that it stands for.
    Node {
        at: usize,
        depth: u32,
        selected: bool,
    },
    Hidden(Option<usize>, Hidden),
}

pub struct Outline<'r> {
    pub reading: &'r Reading,
    filter: Filter,
    items: Vec<Item>,
    /// Why something on screen may be missing.
    pub shortfall: Option<&'static str>,
    /// Whether its lines end before the tree does.
    pub is_unfinished: bool,
}

impl<'r> Outline<'r> {
    pub fn new(reading: &'r Reading, roots: &[NodeRef], filter: Filter) -> Self {
        let mut visibilities = visibility::survey(&reading.tree);
        let mut outline = Self {
            reading,
            filter,
            items: Vec::new(),
            shortfall: None,
            is_unfinished: reading.tree.read.stopped.is_some(),
        };
        for root in roots {
            // What was asked for by name is shown, wherever it is scrolled to.
            if filter.raw || visibilities[root.at] != Visibility::Visible {
                visibilities[root.span()].fill(Visibility::Visible);
            }
            outline.add(*root, &visibilities);
        }
        let all = roots.iter().flat_map(|root| root.subtree());
        let shown = all.filter(|el| visibilities[el.at] == Visibility::Visible);
        let extent = if filter.raw {
            Extent::All
        } else {
            Extent::Screen
        };
        let unread = reading.tree.shortfall(shown, extent);
        outline.shortfall = unread
            .map(|shortfall| shortfall.cause)
            .or(outline.shortfall);
        outline
    }

    fn add(&mut self, root: NodeRef, visibilities: &[Visibility]) {
        let mut summaries = match self.filter.raw {
            true => Summaries::new(),
            false => hidden::summarise(root, visibilities),
        };
        // The printed ancestors of the node at hand, with their labels.
        let mut open: Vec<(NodeRef, String)> = Vec::new();
        // Controls that were printed in place of their row, and the latest selected row that was not printed.
        let (mut moved_up, mut selected_row) = (HashSet::new(), None::<NodeRef>);
        for el in root
            .subtree()
            .filter(|el| visibilities[el.at] == Visibility::Visible)
        {
            if self
                .filter
                .most
                .is_some_and(|most| self.items.len() >= most)
            {
                self.shortfall = Some("too much is on screen");
                self.is_unfinished = true;
                return;
            }
            while let Some((done, _)) = open.pop_if(|(up, _)| !up.holds(el)) {
                self.add_hidden(&mut summaries, Some(done.at), false, open.len() + 1);
            }

            let owns_marker = [Side::Above, Side::Left, Side::Right, Side::Below]
                .iter()
                .any(|side| summaries.contains_key(&(Some(el.at), *side)));

            let is_kept = !moved_up.contains(&el.at) && self.keeps(el, open.last());
            let merges = is_kept && !owns_marker && !self.filter.raw;
            let namesake = merges.then(|| wrappers::namesake(el)).flatten();
            let namesake =
                namesake.filter(|control| visibilities[control.at] == Visibility::Visible);
            if merges
                && (wrappers::only_wraps(el)
                    || namesake.is_some_and(|control| !wrappers::heads(control, el)))
            {
                selected_row = Some(el).filter(|el| el.selected).or(selected_row);
            } else if owns_marker || is_kept {
                let depth = open.len() as u32;
                moved_up.extend(namesake.map(|control| control.at));
                let selected = el.selected || selected_row.take().is_some_and(|row| row.holds(el));
                if self.filter.levels.is_none_or(|levels| depth < levels) {
                    self.items.push(Item::Node {
                        at: namesake.unwrap_or(el).at,
                        depth,
                        selected,
                    });
                }
                open.push((el, el.label().unwrap_or_default().into()));
                self.add_hidden(&mut summaries, Some(el.at), true, open.len());
            }
        }
        while let Some((done, _)) = open.pop() {
            self.add_hidden(&mut summaries, Some(done.at), false, open.len() + 1);
        }
        summaries.retain(|_, hidden| hidden.count > 0 || !self.filter.interactive);
        let rest = summaries
            .into_values()
            .map(|hidden| Item::Hidden(None, hidden));
        self.items.extend(rest);
    }

    /// The markers that go before an owner's content, or those that go after it.
    fn add_hidden(
        &mut self,
        all: &mut Summaries,
        owner: Option<usize>,
        before: bool,
        depth: usize,
    ) {
        let sides = match before {
            true => [Side::Above, Side::Left],
            false => [Side::Right, Side::Below],
        };
        let depth = depth as u32;
        for hidden in sides
            .into_iter()
            .filter_map(|side| all.remove(&(owner, side)))
        {
            if self.filter.levels.is_none_or(|levels| depth <= levels) {
                self.items
                    .push(Item::Hidden(owner, Hidden { depth, ..hidden }));
            }
        }
    }

    /// `above` is the nearest printed ancestor, with its label.
    fn keeps(&self, el: NodeRef, above: Option<&(NodeRef, String)>) -> bool {
        if self.filter.raw {
            return !self.filter.interactive || el.is_actionable();
        }
        let says_again = |(up, label): &(NodeRef, String)| {
            el.is_actionable() && wrappers::repeats(el, *up, label)
        };
        if el.is_window()
            || el.loops
            || wrappers::is_decoration(el)
            || above.is_some_and(says_again)
        {
            return false;
        }
        if el.is_actionable() || self.filter.interactive {
            // The texts of a list that listens for clicks are what there is to click.
            let is_target = |(up, label): &(NodeRef, String)| {
                up.is_listener() && (up.is_list() || (label.is_empty() && up.span().len() <= 12))
            };
            return el.is_actionable() || (el.is_loose_text() && above.is_some_and(is_target));
        }
        // Only a label that is made of an element's content says that content again.
        let repeats = |name: &str| {
            above.is_some_and(|(up, label)| {
                let is_built = up.is_control()
                    || up.is_one_thing()
                    || up.is_any(&["AXHeading", "AXCell"])
                    || up.own_name() != up.lasting_name();
                (label.trim() == name.trim() && !up.is("AXWebArea"))
                    || (is_built && text::has_words(label.trim(), name.trim()))
            })
        };
        if el.is_text() || el.is_any(&["AXImage", "AXCell"]) {
            let mut says = el.words().into_iter().chain(el.own_name());
            return says.any(|name| !repeats(name));
        }
        let shows_position = el.is("AXValueIndicator");
        let has_value = el
            .value_string()
            .is_some_and(|value| !text::is_blank(&value));
        let is_telling = [
            "AXSheet",
            "AXPopover",
            "AXMenu",
            "AXBusyIndicator",
            "AXProgressIndicator",
        ];
        el.label().is_some()
            || (has_value && !shows_position)
            || el.is_any(&is_telling)
            || el.is_dialog()
    }

    /// The elements that it prints.
    pub fn elements(&self) -> impl Iterator<Item = NodeRef<'r>> {
        self.items.iter().filter_map(|item| match item {
            Item::Node { at, .. } => Some(self.reading.tree.at(*at)),
            Item::Hidden(..) => None,
        })
    }

    /// Without the texts, twins under one parent look alike, so each gets the text that tells it apart.
    fn contexts(&self) -> HashMap<usize, String> {
        let mut alike: HashMap<_, Vec<NodeRef>> = HashMap::new();
        let mut parents: Vec<usize> = Vec::new();
        for item in self
            .items
            .iter()
            .filter(|_| self.filter.interactive && !self.filter.raw)
        {
            if let Item::Node { at, depth, .. } = item {
                let el = self.reading.tree.at(*at);
                parents.truncate(*depth as usize);
                alike
                    .entry((parents.last().copied(), el.role_name(), el.label()))
                    .or_default()
                    .push(el);
                parents.push(*at);
            }
        }
        let context = |el: &NodeRef| {
            Some((
                el.at,
                text::cut(el.surroundings().texts.first()?.says()?.trim(), 40),
            ))
        };
        let twins = alike
            .values()
            .filter(|twins| twins.len() > 1 && twins[0].label().is_some());
        let told = twins.map(|twins| Vec::from_iter(twins.iter().filter_map(context)));
        told.filter(|told| told.iter().any(|(_, text)| *text != told[0].1))
            .flatten()
            .collect()
    }

    pub fn lines(&self, refs: &HashMap<usize, Ref>) -> Vec<Line> {
        let mut contexts = self.contexts();
        let line = |item: &Item| match item {
            Item::Node {
                at,
                depth,
                selected,
            } => {
                let (el, reference) = (self.reading.tree.at(*at), refs.get(at).copied());
                let mut line = NodeLine::new(el, reference, *depth, self.filter.raw);
                line.states
                    .extend((*selected && !el.selected).then_some("selected"));
                line.near = contexts.remove(at);
                Line::Node(line)
            }
            Item::Hidden(owner, hidden) => Line::Hidden(Hidden {
                reference: owner.and_then(|at| refs.get(&at).copied()),
                ..hidden.clone()
            }),
        };
        self.items.iter().map(line).collect()
    }
}
