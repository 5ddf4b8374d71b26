//! Keeps the desktop's copy of the page's tree, and tells observers what Chromium would.

use std::collections::{BTreeSet, HashMap};

use super::page::DomId;
use super::tree::{Element, Tree};
use crate::desktop::{Desktop, ElementId, GuestElement, Point, ScriptError, Value};

#[derive(Debug, Default)]
pub struct Mirror {
    tree: Tree,
    /// The desktop's id for each element of `tree`.
    ids: Vec<ElementId>,
    /// A new document's nodes may have the ids of the last one's.
    document: u64,
}

/// The notifications for a change of one element. A new child, a new frame or a new enabled state has none.
fn notifications(
    old: &Element,
    new: &Element,
    has_focus: bool,
) -> impl Iterator<Item = &'static str> {
    let differs = |name| old.get(name) != new.get(name);
    let is_text = new.role == "AXStaticText";
    let rows = |element: &Element| element.get("AXRows").map(|rows| rows.elements().len());
    let expansion = match (new.role, new.get("AXExpanded").is_some_and(Value::is_on)) {
        ("AXRow", true) => "AXRowExpanded",
        ("AXRow", false) => "AXRowCollapsed",
        _ => "AXExpandedChanged",
    };
    let is_renamed =
        differs("AXTitle") || differs("AXDescription") || (is_text && differs("AXValue"));
    let changes = [
        ("AXValueChanged", !is_text && differs("AXValue")),
        ("AXTitleChanged", is_renamed && new.role != "AXWebArea"),
        (expansion, differs("AXExpanded")),
        ("AXRowCountChanged", rows(old) != rows(new)),
        (
            "AXSelectedTextChanged",
            has_focus && differs("AXSelectedTextRange"),
        ),
    ];
    changes
        .into_iter()
        .filter(|(_, applies)| *applies)
        .map(|(name, _)| name)
}

impl Mirror {
    pub fn element(&self, id: ElementId) -> Option<&Element> {
        self.tree
            .elements
            .get(self.ids.iter().position(|own| *own == id)?)
    }

    pub fn root(&self) -> Option<ElementId> {
        self.ids.first().copied()
    }

    pub fn focus(&self) -> Option<ElementId> {
        self.tree.focus.map(|index| self.ids[index]).or(self.root())
    }

    pub fn hit(&self, node: Option<DomId>, at: Point) -> Option<ElementId> {
        let index = node.and_then(|node| self.tree.hit(node, at));
        index.map(|index| self.ids[index]).or(self.root())
    }

    pub fn publish(
        &mut self,
        desktop: &mut Desktop,
        view: ElementId,
        tree: Tree,
        document: u64,
    ) -> Result<(), ScriptError> {
        let before = self
            .tree
            .elements
            .iter()
            .zip(&self.ids)
            .filter(|_| document == self.document);
        let before: HashMap<_, _> = before
            .map(|(element, id)| (&element.key, (element, *id)))
            .collect();
        let id_for = |element: &Element| {
            before
                .get(&element.key)
                .map_or_else(|| desktop.reserve_element(), |(_, id)| Ok(*id))
        };
        let ids = tree
            .elements
            .iter()
            .map(id_for)
            .collect::<Result<Vec<_>, _>>()?;
        let announced = announcements(&before, &tree);
        let copy = |(element, id): (&Element, &ElementId)| GuestElement {
            id: *id,
            parent: element.parent.map_or(view, |parent| ids[parent]),
            role: element.role.to_owned(),
            frame: element.frame,
            attributes: element
                .attributes
                .iter()
                .map(|(name, value)| ((*name).to_owned(), with_ids(value, &ids)))
                .collect(),
            actions: element.actions.clone(),
            settable: element.settable.clone(),
        };
        let elements = tree.elements.iter().zip(&ids).map(copy).collect();
        *self = Self {
            tree,
            ids,
            document,
        };
        desktop.publish(elements, self.focus());
        for (index, name) in announced {
            desktop.notify(self.ids[index], name);
        }
        Ok(())
    }
}

fn announcements(
    before: &HashMap<&String, (&Element, ElementId)>,
    tree: &Tree,
) -> BTreeSet<(usize, &'static str)> {
    let mut all = BTreeSet::new();
    for (index, new) in tree.elements.iter().enumerate() {
        let old = before.get(&new.key).map(|(old, _)| *old);
        let mut lineage = std::iter::successors(Some(index), |index| tree.elements[*index].parent);
        let names: Vec<_> = match (old, new.role) {
            (Some(old), _) => notifications(old, new, tree.focus == Some(index)).collect(),
            (None, "AXWebArea") => vec!["AXLoadComplete"],
            (None, "AXMenu") => vec!["AXMenuOpened"],
            (None, _) => Vec::new(),
        };
        if old.is_none() || !names.is_empty() {
            let live = lineage
                .clone()
                .find(|index| tree.elements[*index].get("AXARIALive").is_some());
            all.extend(live.map(|region| (region, "AXLiveRegionChanged")));
        }
        if old.is_some_and(|old| old.get("AXSelected") != new.get("AXSelected")) {
            all.extend(lineage.find_map(|index| match tree.elements[index].role {
                "AXTable" => Some((index, "AXSelectedRowsChanged")),
                "AXList" | "AXOutline" | "AXTabGroup" => Some((index, "AXSelectedChildrenChanged")),
                _ => None,
            }));
        }
        all.extend(names.into_iter().map(|name| (index, name)));
    }
    all
}

fn with_ids(value: &Value, ids: &[ElementId]) -> Value {
    match value {
        Value::Element(index) => Value::Element(ids[index.0 as usize]),
        Value::List(items) => Value::List(items.iter().map(|item| with_ids(item, ids)).collect()),
        other => other.clone(),
    }
}
