//! Recognising an element of an earlier read in a later one. When in doubt, it is not recognised.

use super::coverage::Extent;
use super::element::GuardedElement;
use super::reading::Reading;
use super::role::Toggle;
use super::{NodeRef, Tree};
use crate::backends::contract::{CHECK_LENGTH, Step};
use crate::digest::digest;
use crate::text;
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};

/// What an element is by itself. It never holds an editable value of its own.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Name {
    pub window: String,
    pub role: String,
    pub identifier: String,
    pub label: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Identity {
    pub name: Name,
    /// The texts of its surroundings.
    pub context: Vec<String>,
    pub binding: bool,
}

/// An element as it was last seen.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RefRecord {
    pub identity: Identity,
    pub element: GuardedElement,
    pub node_id: String,
    /// How many elements had its identity, its name, and its role and identifier.
    pub twins: usize,
    pub namesakes: usize,
    pub identified: usize,
    /// It had the focus, or we have written to it since.
    pub being_edited: bool,
    pub in_row: bool,
    /// A later read showed that it was no longer there.
    pub gone: bool,
    /// Which switches of its row were on, and whether the row was open.
    #[serde(default)]
    pub row_state: Option<u64>,
}

fn short(text: &str) -> String {
    text::prefix(text, CHECK_LENGTH).into()
}

fn window_key(root: NodeRef) -> String {
    match (root.window_id, root.is_window()) {
        (Some(id), _) => id.to_string(),
        (None, true) => format!("titled {}", short(root.own_name().unwrap_or_default())),
        (None, false) => format!("{} {}", root.role, root.index - root.tree.read.window_count),
    }
}

fn name(el: NodeRef, window: &str) -> Name {
    Name {
        window: window.into(),
        role: el.role_name(),
        identifier: short(el.identifier.as_deref().unwrap_or_default()),
        // A window keeps its id when its title changes.
        label: match el.window_id {
            Some(_) => String::new(),
            None if el.own_name() != el.lasting_name() => {
                short(el.lead().and_then(NodeRef::says).unwrap_or_default())
            }
            // That name goes as soon as the field is filled.
            None if el.drawn_placeholder().is_some() => {
                short(el.caption().and_then(NodeRef::words).unwrap_or_default())
            }
            None => short(&el.label().unwrap_or_default()),
        },
    }
}

fn identity(el: NodeRef, name: Name) -> Identity {
    let surroundings = el.surroundings();
    let texts = surroundings.texts.iter().filter_map(|text| text.says());
    Identity {
        name,
        context: texts.map(short).collect(),
        binding: surroundings.binding,
    }
}

fn row_state(el: NodeRef) -> Option<u64> {
    let row = el.row().or_else(|| el.list_item())?;
    let has_state =
        |el: &NodeRef| el.is_toggle() || el.is("AXDisclosureTriangle") || el.expanded.is_some();
    let states = row
        .subtree()
        .take(60)
        .filter(has_state)
        .map(|el| (el.value.as_ref().and_then(Toggle::of), el.expanded));
    Some(digest(format!("{:?}", Vec::from_iter(states))))
}

fn unlabelled(name: &Name) -> Name {
    Name {
        label: String::new(),
        ..name.clone()
    }
}

/// The elements of one read, indexed for recognising those of earlier ones.
pub struct IdentityIndex<'r> {
    reading: &'r Reading,
    roots: HashMap<String, usize>,
    /// Those of which nothing went unread.
    whole_roots: Vec<usize>,
    /// The walk was stopped, or elements vanished during it.
    is_torn: bool,
    identities: HashMap<usize, Identity>,
    by_identity: HashMap<Identity, Vec<usize>>,
    by_name: HashMap<Name, Vec<usize>>,
    by_identifier: HashMap<Name, Vec<usize>>,
    by_handle: HashMap<u64, usize>,
    children: HashMap<(usize, u32), usize>,
}

impl<'r> IdentityIndex<'r> {
    /// Only elements that could be one of `known`, or a twin of one of `wanted`, are studied.
    pub fn new<'s>(
        reading: &'r Reading,
        known: impl Iterator<Item = &'s RefRecord>,
        wanted: &[usize],
    ) -> Self {
        let tree = &reading.tree;
        let mut of_interest: HashSet<Name> = known.map(|s| s.identity.name.clone()).collect();
        let wanted = wanted.iter().map(|at| tree.at(*at));
        of_interest.extend(wanted.map(|el| name(el, &window_key(el.root()))));
        let identifiers: HashSet<Name> = of_interest.iter().map(unlabelled).collect();
        let mut index = Self {
            reading,
            roots: HashMap::new(),
            whole_roots: Vec::new(),
            is_torn: !reading.covers(Extent::Reached),
            identities: HashMap::new(),
            by_identity: HashMap::new(),
            by_name: HashMap::new(),
            by_identifier: HashMap::new(),
            by_handle: HashMap::new(),
            children: HashMap::new(),
        };
        for root in reading.roots() {
            let window = window_key(root);
            for el in root.subtree() {
                let parent = el.parent().map(|parent| ((parent.at, el.index), el.at));
                index.children.extend(parent);
                let name = name(el, &window);
                let has_id =
                    !name.identifier.is_empty() && identifiers.contains(&unlabelled(&name));
                if has_id || of_interest.contains(&name) {
                    index.add(el, name);
                }
            }
            index.roots.insert(window, root.at);
            if root.is_whole(Extent::All) {
                index.whole_roots.push(root.at);
            }
        }
        index
    }

    fn add(&mut self, el: NodeRef, name: Name) {
        let identity = identity(el, name.clone());
        if !name.identifier.is_empty() {
            let same = self.by_identifier.entry(unlabelled(&name));
            same.or_default().push(el.at);
        }
        self.by_name.entry(name).or_default().push(el.at);
        let twins = self.by_identity.entry(identity.clone());
        twins.or_default().push(el.at);
        self.by_handle.extend(el.handle.map(|id| (id, el.at)));
        self.identities.insert(el.at, identity);
    }

    fn tree(&self) -> &'r Tree {
        &self.reading.tree
    }

    pub fn record(&self, at: usize) -> Option<RefRecord> {
        let el = self.tree().at(at);
        // One that was followed through a change of name has not been studied.
        let identity = &self
            .identities
            .get(&at)
            .cloned()
            .unwrap_or_else(|| identity(el, name(el, &window_key(el.root()))));
        let twins = count(self.by_identity.get(identity)).max(1);
        Some(RefRecord {
            element: GuardedElement {
                by_place: twins > 1,
                ..GuardedElement::new(el)
            },
            node_id: self.reading.node_id(el),
            twins,
            namesakes: count(self.by_name.get(&identity.name)),
            identified: count(self.by_identifier.get(&unlabelled(&identity.name))),
            being_edited: el.focused,
            in_row: el.row().is_some(),
            gone: false,
            row_state: row_state(el),
            identity: identity.clone(),
        })
    }

    /// Whether the backend's handles say that it is the same element, if they can say.
    fn same_handle(&self, old: &RefRecord, at: usize) -> Option<bool> {
        let handle = old.element.guard.handle.as_ref()?;
        let same_epoch = self.tree().read.epoch.as_ref() == Some(&handle.epoch);
        Some(self.tree().at(at).handle.filter(|_| same_epoch)? == handle.id)
    }

    /// What stands at its old path now.
    fn at_old_place(&self, old: &RefRecord) -> Place {
        let Some(&(mut at)) = self.roots.get(&old.identity.name.window) else {
            return Place::Unread { undisturbed: true };
        };
        let mut undisturbed = true;
        for Step { index, of } in old.element.guard.path.iter().skip(1) {
            let parent = self.tree().at(at);
            undisturbed &= *of == Some(parent.children);
            match self.children.get(&(at, *index)) {
                Some(child) => at = *child,
                None if *index >= parent.children && !parent.broken => return Place::Empty,
                None => return Place::Unread { undisturbed },
            }
        }
        Place::Taken { at, undisturbed }
    }

    /// What this read shows of an element that it did not find, if anything.
    pub fn loss(&self, old: &RefRecord) -> Option<Loss> {
        let root = self.tree().at(*self.roots.get(&old.identity.name.window)?);
        if self.is_torn {
            return None;
        }
        let place = self.at_old_place(old);
        let is_read = !matches!(place, Place::Unread { .. });
        let group_changed = old.twins > 1 && place == Place::Unread { undisturbed: false };
        if group_changed || (is_read && self.by_identity.contains_key(&old.identity)) {
            return Some(Loss::AmongTwins);
        }
        let is_whole = self.whole_roots.contains(&root.at);
        (is_read && is_whole).then_some(Loss::Gone)
    }

    /// Whether the element can have moved there. If its old place was not read, it may well still
    /// be in it, and what we see is a look-alike that has scrolled into view.
    fn may_have_moved(&self, old: &RefRecord, at: usize) -> bool {
        if let Some(same) = self.same_handle(old, at) {
            return same;
        }
        // A read that failed in part may have met a new twin and not the element itself.
        if self.is_torn {
            return self.at_old_place(old).undisturbed() == Some(at);
        }
        let (el, path) = (self.tree().at(at), &old.element.guard.path);
        let explained = |(now, then): (NodeRef, &Step)| {
            let counts = now.step().of.zip(then.of);
            counts.is_none_or(|(new, old)| now.index.abs_diff(then.index) <= new.abs_diff(old))
        };
        let shifted = path.len() == el.depth() as usize + 1
            && el.lineage().zip(path.iter().rev()).all(explained);
        shifted || !matches!(self.at_old_place(old), Place::Unread { .. })
    }

    /// The element that certainly is `old`: nothing about it has changed, but perhaps its place.
    pub fn unchanged(&self, old: &RefRecord, revive: bool) -> Option<usize> {
        let twins = self.by_identity.get(&old.identity)?;
        let is_twin = |at: &usize| self.identities.get(at) == Some(&old.identity);
        let handle = old.element.guard.handle.as_ref();
        let by_handle = handle.and_then(|handle| self.by_handle.get(&handle.id).copied());
        let by_handle =
            by_handle.filter(|at| is_twin(at) && self.same_handle(old, *at) == Some(true));
        let in_place = self.at_old_place(old).undisturbed().filter(is_twin);
        if let Some(at) = by_handle {
            let step = self.tree().at(at).step();
            let same_group =
                old.twins == twins.len() && old.element.guard.path.last() == Some(&step);
            return (old.twins == 1 || same_group || in_place == Some(at)).then_some(at);
        }
        let alone = sole(Some(twins)).filter(|_| old.twins == 1);
        if old.gone && revive {
            return alone;
        }
        // Rows that are loaded as they scroll into view come back, and their texts say which they are.
        if old.gone && !(old.in_row && old.identity.binding) {
            return None;
        }
        let in_place = in_place.filter(|at| !old.gone && self.same_handle(old, *at).is_none());
        in_place.or(alone.filter(|at| self.may_have_moved(old, *at)))
    }

    /// The element that is `old` although one thing about it has changed.
    pub fn changed(&self, old: &RefRecord) -> Option<usize> {
        if old.gone || self.by_identity.contains_key(&old.identity) {
            return None;
        }
        let before = &old.identity;
        let free = |now: &Identity| !before.binding && !now.binding;
        let fits = |at: &usize, test: &dyn Fn(&Identity) -> bool| {
            self.identities.get(at).is_some_and(test) && self.may_have_moved(old, *at)
        };
        let among_new_texts =
            sole(self.by_name.get(&before.name)).filter(|at| old.namesakes == 1 && fits(at, &free));
        let same_row = |now: &Identity| free(now) || now.context.first() == before.context.first();
        let relabelled = sole(self.by_identifier.get(&unlabelled(&before.name)))
            .filter(|at| old.identified == 1 && fits(at, &same_row));
        let same_field = |now: &Identity| now.name == before.name;
        let edited = self.at_old_place(old).undisturbed().filter(|at| {
            let being_edited = old.being_edited || self.tree().at(*at).focused;
            old.element.is_named_by_value() && being_edited && fits(at, &same_field)
        });
        among_new_texts
            .or(relabelled)
            .or(edited)
            .or_else(|| self.toggled(old))
    }

    /// Ticking or opening a row often rewrites its other texts and the names of its switches. It is
    /// still the same row if it has its place and its first text, and its state is what has changed.
    fn toggled(&self, old: &RefRecord) -> Option<usize> {
        let root = self.tree().at(*self.roots.get(&old.identity.name.window)?);
        let path = old.element.guard.path.get(1..)?;
        let el = root.below(&Vec::from_iter(path.iter().map(|step| step.index)))?;
        let has_lost_none = el
            .lineage()
            .zip(path.iter().rev())
            .all(|(now, then)| now.step().of >= then.of);
        let (before, now) = (
            &old.identity,
            identity(el, name(el, &old.identity.name.window)),
        );
        let names_its_state = el.is_toggle() || el.is_row() || el.is("AXDisclosureTriangle");
        let is_it = has_lost_none
            && old.twins == 1
            && before.binding
            && now.binding
            && now.context.first() == before.context.first()
            && (now.name == before.name
                || (names_its_state && unlabelled(&now.name) == unlabelled(&before.name)))
            && old
                .row_state
                .is_some_and(|state| Some(state) != row_state(el))
            && self.same_handle(old, el.at) != Some(false);
        is_it.then_some(el.at)
    }
}

pub enum Loss {
    Gone,
    /// It can no longer be told from a look-alike, so whichever is left may not be it.
    AmongTwins,
}

#[derive(PartialEq)]
enum Place {
    /// `undisturbed`: every ancestor has as many children as before.
    Taken {
        at: usize,
        undisturbed: bool,
    },
    Empty,
    Unread {
        undisturbed: bool,
    },
}

impl Place {
    fn undisturbed(self) -> Option<usize> {
        match self {
            Self::Taken { at, undisturbed } => undisturbed.then_some(at),
            Self::Empty | Self::Unread { .. } => None,
        }
    }
}

fn count(positions: Option<&Vec<usize>>) -> usize {
    positions.map_or(0, Vec::len)
}

fn sole(positions: Option<&Vec<usize>>) -> Option<usize> {
    positions.filter(|all| all.len() == 1).map(|all| all[0])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tree::testing::reading;
    use serde_json::{Value, json};

    fn form(content: Vec<Value>) -> Reading {
        reading(&json!({"role": "AXWindow", "window_id": 1, "in": content}))
    }

    fn inbox(names: &[&str]) -> Reading {
        let row = |name| json!({"role": "AXRow", "in": [{"role": "AXStaticText", "value": name}, {"role": "AXButton", "title": "Delete"}]});
        form(vec![
            json!({"role": "AXTable", "in": Vec::from_iter(names.iter().map(row))}),
        ])
    }

    /// Where the first button of one read is in another.
    fn follow(before: &Reading, after: &Reading) -> Option<Vec<u32>> {
        let at = before.elements().find(|el| el.is("AXButton")).unwrap().at;
        let old = IdentityIndex::new(before, [].iter(), &[at])
            .record(at)
            .unwrap();
        let index = IdentityIndex::new(after, [&old].into_iter(), &[]);
        let found = index.unchanged(&old, false).or_else(|| index.changed(&old));
        found.map(|at| after.tree.at(at).path())
    }

    #[test]
    fn a_button_follows_its_row_and_never_passes_to_another() {
        let before = inbox(&["Ann", "Bo"]);
        assert_eq!(
            follow(&before, &inbox(&["Cy", "Bo", "Ann"])).unwrap(),
            [0, 0, 2, 1]
        );
        assert_eq!(follow(&before, &inbox(&["Bo"])), None);
        assert_eq!(follow(&inbox(&["Ann", "Ann"]), &inbox(&["Ann"])), None);
    }

    #[test]
    fn only_an_identifier_carries_an_element_through_a_change_of_name() {
        let player = |title, id: Option<&str>| {
            form(vec![
                json!({"role": "AXButton", "title": title, "identifier": id}),
            ])
        };
        assert!(follow(&player("Play", Some("p")), &player("Pause", Some("p"))).is_some());
        assert!(follow(&player("Play", None), &player("Pause", None)).is_none());
    }
}
