//! The one rule for whether an element of one read is that of another, within a command. Refs, which
//! must outlast changes of place and name, are recognised in [`identity`](super::identity).

use super::NodeRef;
use super::element::GuardedElement;
use super::reading::Reading;
use crate::backends::contract::{CHECK_LENGTH, Check, Field, Guard};
use crate::text;

impl NodeRef<'_> {
    /// Whether both have the same role and names, as far as both reads took them in.
    fn is_named_as(self, other: NodeRef) -> bool {
        // A window keeps its id when its title changes.
        if self.window_id.is_some() {
            return self.window_id == other.window_id;
        }
        let names = [
            (Field::Subrole, &self.subrole, &other.subrole),
            (Field::Identifier, &self.identifier, &other.identifier),
            (Field::Title, &self.title, &other.title),
            (Field::Description, &self.description, &other.description),
        ];
        let were_read = |field| self.tree.has(field) && other.tree.has(field);
        let words = |el: NodeRef| {
            el.words()
                .map(|all| text::prefix(all, CHECK_LENGTH).to_owned())
        };
        self.role == other.role
            && words(self) == words(other)
            && names
                .iter()
                .all(|(field, own, theirs)| !were_read(*field) || own == theirs)
    }
}

impl Reading {
    /// The element that stands where one of another read stood, under the same names.
    pub fn same_as(&self, earlier: NodeRef) -> Option<NodeRef<'_>> {
        let (old_root, path) = (earlier.root(), earlier.path());
        // Windows change places with each other.
        let root = self.tree.roots().find(|root| match old_root.window_id {
            Some(id) => root.window_id == Some(id),
            None => root.index == old_root.index,
        })?;
        root.below(path.get(1..)?)
            .filter(|el| el.is_named_as(earlier))
    }
}

impl GuardedElement {
    /// Whether both were read with the same names and among the same texts, wherever they stood.
    pub fn looks_like(&self, other: &Self) -> bool {
        let texts = |guard: &Guard| -> Vec<Check> {
            let witnessed = guard.witnesses.iter().map(|witness| &witness.check);
            guard.checks.iter().chain(witnessed).cloned().collect()
        };
        let (this, other) = (&self.guard, &other.guard);
        (this.pid, this.window_id, texts(this)) == (other.pid, other.window_id, texts(other))
    }
}

#[cfg(test)]
mod tests {
    use crate::tree::testing::reading;
    use serde_json::json;

    #[test]
    fn an_element_is_the_same_in_its_place_under_its_names_whatever_it_holds() {
        let form = |title: &str, name: &str, value: &str| {
            let field = json!({"role": "AXTextField", "title": name, "value": value});
            reading(&json!({"role": "AXWindow", "window_id": 7, "title": title, "in": [field]}))
        };
        let before = form("Page 1", "Name", "");
        let finds =
            |after: &super::Reading| [0, 1].map(|at| after.same_as(before.tree.at(at)).is_some());
        assert_eq!(finds(&form("Page 2", "Name", "Ann")), [true, true]);
        assert_eq!(finds(&form("Page 1", "City", "")), [true, false]);
    }
}
