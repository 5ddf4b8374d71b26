//! The texts around an element that say which one it is: whose "Delete" button, say.

use super::NodeRef;
use super::layout::share_a_line;

const MOST_TEXTS: usize = 4;
/// A group of at most this many nodes is about one thing.
const SMALL_GROUP: usize = 24;

#[derive(Default)]
pub struct Surroundings<'t> {
    /// Each of these [`NodeRef::says`] something.
    pub texts: Vec<NodeRef<'t>>,
    /// With other texts it would be another element, as in a row or a dialog. Otherwise the texts
    /// only tell look-alikes apart: a status line may change beside the only "Stop" button.
    pub binding: bool,
}

impl<'t> NodeRef<'t> {
    pub fn surroundings(self) -> Surroundings<'t> {
        let (mut texts, binding) = if let Some(row) = self.row() {
            (row.naming_texts(self), true)
        } else if let Some(item) = self.list_item() {
            (item.naming_texts(self), true)
        } else if let Some(menu) = self.parent().filter(|up| up.is("AXMenu") && !up.in_web()) {
            (
                Vec::from_iter(menu.parent().filter(|owner| {
                    owner.is_any(&["AXMenuItem", "AXMenuBarItem"]) && owner.own_name().is_some()
                })),
                true,
            )
        } else if let Some(question) = self.question() {
            (vec![question], true)
        } else {
            (self.texts_nearby(), false)
        };
        texts.truncate(MOST_TEXTS);
        let binding = binding && !texts.is_empty();
        Surroundings { texts, binding }
    }

    /// The name of a row or a group, and the texts in it.
    fn naming_texts(self, of: Self) -> Vec<Self> {
        let own = (self != of && self.lasting_name().is_some()).then_some(self);
        let lead = self.is_row().then(|| self.lead()).flatten();
        // What is typed into an editor changes, and a row within a row has its own texts.
        let is_own = |text: Self| {
            !text
                .lineage()
                .take_while(|up| *up != self)
                .any(|up| up.takes_text() || (self.is_row() && up.is_row()))
                && !self.takes_text()
        };
        let near = self.descendants().take(2 * SMALL_GROUP);
        let texts = near
            .filter(|el| Some(*el) == lead || (el.words().is_some() && *el != of && is_own(*el)));
        let texts: Vec<_> = own.into_iter().chain(texts).take(MOST_TEXTS).collect();
        if !texts.is_empty() {
            return texts;
        }
        // Without any text, what the other controls are called is all that tells rows apart.
        let named = |el: &Self| *el != of && el.own_name().is_some() && !el.takes_text();
        let near = self.descendants().take(SMALL_GROUP);
        near.filter(named).take(MOST_TEXTS).collect()
    }

    /// The small group around it that is a row in all but its role.
    pub fn list_item(self) -> Option<Self> {
        let small = |el: &Self| el.span().len() <= SMALL_GROUP && !el.is_list();
        let mut groups = self.lineage().skip(1).take(4).take_while(small);
        groups.find(|group| group.parent().is_some_and(Self::is_list))
    }

    /// For a button of an alert, what the alert asks.
    fn question(self) -> Option<Self> {
        let mut near = self
            .lineage()
            .skip(1)
            .take(3)
            .filter(|_| self.is("AXButton"));
        let dialog = near.find(|el| el.is_dialog())?;
        let mut inside = dialog.descendants().take(SMALL_GROUP);
        inside.find(|el| el.words().is_some())
    }

    /// The nearest text on its line among its siblings, or else the nearest before it.
    fn text_alongside(self) -> Option<Self> {
        let before = std::iter::successors(self.previous(), |el| el.previous()).take(4);
        let after = std::iter::successors(self.next(), |el| el.next()).take(4);
        let on_its_line = |text: &Self| {
            self.spot()
                .zip(text.spot())
                .is_some_and(|(own, other)| share_a_line(&own, &other))
        };
        let mut texts = before
            .clone()
            .chain(after)
            .filter(|el| el.words().is_some());
        texts
            .find(|text| on_its_line(text) && Some(*text) != self.drawn_placeholder())
            .or_else(|| before.clone().find(|el| el.words().is_some()))
    }

    /// The nearest group's name or texts; in a flat layout, the text alongside it.
    fn texts_nearby(self) -> Vec<Self> {
        for branch in self.lineage().take(4) {
            let Some(group) = branch.parent() else { break };
            let text = branch.text_alongside();
            let is_small = group.span().len() <= SMALL_GROUP && group.depth() > 0;
            let twice = |el: &Self| el.role == self.role && el.own_name() == self.own_name();
            let is_flat = is_small && group.descendants().filter(twice).count() > 1;
            let texts = match is_small && !is_flat {
                true => group.naming_texts(self),
                false => Vec::from_iter(text),
            };
            if !texts.is_empty() {
                return texts;
            }
        }
        Vec::new()
    }
}
