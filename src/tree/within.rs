//! `--in`: which of several like elements belong to a row, a group or a text.

use super::NodeRef;
use super::caption::is_aside;
use super::layout::{is_nearer, leading_side, share_a_column, share_a_line};
use super::matching::{is_container, is_named};
use super::visibility::Side;

/// A group of at most this many nodes is about one thing.
const SMALL_GROUP: usize = 24;

/// Of `found`, those in the row or group that `holder` is, or that holds it.
pub fn within<'t>(found: &[NodeRef<'t>], holder: NodeRef<'t>) -> Vec<NodeRef<'t>> {
    let inside =
        |group: NodeRef| Vec::from_iter(found.iter().copied().filter(|el| group.holds(*el)));
    if let Some(group) = Some(holder).filter(|el| is_container(*el)).or(holder.row()) {
        let own = inside(group);
        return if own.is_empty() {
            rows_below(group).flat_map(inside).collect()
        } else {
            own
        };
    }
    let holder = holder
        .lineage()
        .take(2)
        .find(|up| up.is("AXHeading"))
        .unwrap_or(holder);
    let Some(group) = group_of(holder, found) else {
        return Vec::new();
    };
    let mut twins = inside(group);
    twins.retain(|el| *el != holder && !has_group_of_its_own(*el, holder));
    let is_like = |el: &NodeRef| match holder.is_text() {
        true => el.is_loose_text() && !has_group_of_its_own(*el, holder),
        false => el.role == holder.role && !twins.contains(el),
    };
    let texts = Vec::from_iter(
        group
            .descendants()
            .filter(|el| *el == holder || is_like(el)),
    );
    let layout = Flat {
        texts,
        twins: &twins,
        by_section: holder.is("AXHeading"),
    };
    if let [sole] = twins[..]
        && layout.is_about_one_thing(group, holder, sole)
    {
        return twins;
    }
    twins
        .iter()
        .copied()
        .filter(|el| layout.owners(*el).contains(&holder))
        .collect()
}

/// From top to bottom, and else in the order of the tree.
fn comes_before(el: NodeRef, other: NodeRef) -> bool {
    match el.spot().zip(other.spot()) {
        Some((a, b)) if !share_a_line(&a, &b) => a.y < b.y,
        _ => el.at < other.at,
    }
}

/// An outline lists a row's children after it, one level deeper.
fn rows_below(row: NodeRef<'_>) -> impl Iterator<Item = NodeRef<'_>> {
    let later = std::iter::successors(row.next(), |el| el.next());
    later.take_while(move |next| row.level.is_some() && next.level > row.level)
}

/// The first group around a text that has anything to act on, unless a named one closes it off.
fn group_of<'t>(holder: NodeRef<'t>, found: &[NodeRef]) -> Option<NodeRef<'t>> {
    let is_other = |el: NodeRef| {
        (el.is_control() || found.contains(&el)) && !el.holds(holder) && !holder.holds(el)
    };
    for up in holder.lineage().skip(1).take(5) {
        if up.descendants().any(is_other) {
            return Some(up);
        }
        let is_item = up.parent().is_some_and(NodeRef::is_list);
        if is_item || up.own_name().is_some() || up.is_dialog() || up.is("AXScrollArea") {
            break;
        }
    }
    None
}

/// Whether it lies in a group beside the holder's that has a name, or a control and a text like it.
fn has_group_of_its_own(el: NodeRef, holder: NodeRef) -> bool {
    let Some(branch) = el
        .lineage()
        .skip(1)
        .take_while(|up| !up.holds(holder))
        .last()
    else {
        return false;
    };
    let is_rival = |text: NodeRef| {
        text.role == holder.role
            && text.depth() <= holder.depth()
            && !text.parent().is_some_and(NodeRef::is_control)
    };
    let is_named = branch.own_name().is_some() && !branch.is_list() && !holder.is("AXHeading");
    is_named
        || (branch.descendants().any(NodeRef::is_control) && branch.descendants().any(is_rival))
}

/// Texts and like controls side by side, with no group around each pair.
struct Flat<'f, 't> {
    texts: Vec<NodeRef<'t>>,
    twins: &'f [NodeRef<'t>],
    /// The texts are headings, each of which stands for all that follows it.
    by_section: bool,
}

impl<'t> Flat<'_, 't> {
    /// Whether a group with one such control is a card or a section, whose title names that control.
    fn is_about_one_thing(&self, group: NodeRef, holder: NodeRef, control: NodeRef) -> bool {
        if group.depth() == 0 || group.is_list() || group.is_any(&["AXScrollArea", "AXWebArea"]) {
            return false;
        }
        let is_like =
            |other: NodeRef| (&other.role, other.children) == (&group.role, group.children);
        let is_card = group.is_dialog()
            || group.parent().is_some_and(NodeRef::is_list)
            || group
                .previous()
                .into_iter()
                .chain(group.next())
                .any(is_like);
        let is_title = self
            .texts
            .iter()
            .all(|text| *text == holder || comes_before(holder, *text));
        let line = self.on_line_of(control, &self.texts);
        let is_part_of_form = |text: &NodeRef| {
            let names_it = |el: NodeRef| {
                el.is_input() && text.words().is_some_and(|words| is_named(words)(&el))
            };
            is_aside(*text) || group.descendants().any(names_it)
        };
        let is_section = is_title
            && control.is_input()
            && comes_before(holder, control)
            && line.iter().all(is_part_of_form);
        let ends_with_it = self.texts.iter().all(|text| comes_before(*text, control));
        let is_small = group.span().len() <= SMALL_GROUP;
        match line.is_empty() {
            _ if is_section
                && (is_card
                    || self
                        .texts
                        .iter()
                        .all(|text| *text == holder || is_part_of_form(text))) =>
            {
                true
            }
            false => is_small && is_card && is_title,
            true => is_small && (is_card || (is_title && ends_with_it && !self.by_section)),
        }
    }

    fn on_line_of(&self, el: NodeRef, others: &[NodeRef<'t>]) -> Vec<NodeRef<'t>> {
        let shares = |other: &NodeRef| {
            el.spot()
                .zip(other.spot())
                .is_some_and(|(a, b)| share_a_line(&a, &b))
        };
        others.iter().copied().filter(shares).collect()
    }

    /// The texts that a control belongs to.
    fn owners(&self, control: NodeRef<'t>) -> Vec<NodeRef<'t>> {
        let (line, mates) = (
            self.on_line_of(control, &self.texts),
            self.on_line_of(control, self.twins),
        );
        let are_placed = self
            .texts
            .iter()
            .chain(self.twins)
            .all(|el| el.spot().is_some());
        let Some(frame) = control.spot().filter(|_| are_placed) else {
            return self.along(
                control,
                &self.texts,
                self.twins,
                |el| (el.at as f64, el.at as f64),
                false,
            );
        };
        let span = |el: NodeRef| el.spot().unwrap_or_default();
        if !line.is_empty() {
            let has_one_column = self
                .twins
                .iter()
                .all(|twin| self.on_line_of(*twin, self.twins).len() == 1);
            return match leading_side(line.iter().filter_map(|text| text.words())) {
                _ if has_one_column => line,
                Side::Right => self.along(
                    control,
                    &line,
                    &mates,
                    |el| (-span(el).right(), -span(el).x),
                    true,
                ),
                _ => self.along(
                    control,
                    &line,
                    &mates,
                    |el| (span(el).x, span(el).right()),
                    true,
                ),
            };
        }
        let in_column = |el: &NodeRef| mates.len() == 1 || share_a_column(&frame, &span(*el));
        // A text with such a control on its own line is that one's.
        let is_free =
            |text: &NodeRef| self.by_section || self.on_line_of(*text, self.twins).is_empty();
        let texts = Vec::from_iter(
            self.texts
                .iter()
                .copied()
                .filter(|text| in_column(text) && is_free(text)),
        );
        let twins = Vec::from_iter(
            self.twins
                .iter()
                .copied()
                .filter(|twin| in_column(twin) && self.on_line_of(*twin, &self.texts).is_empty()),
        );
        self.along(
            control,
            &texts,
            &twins,
            |el| (span(el).y, span(el).bottom()),
            false,
        )
    }

    /// The text before or after a control, where texts and controls alternate. The ends of the
    /// series say which, and distance must not say otherwise.
    fn along(
        &self,
        control: NodeRef<'t>,
        texts: &[NodeRef<'t>],
        twins: &[NodeRef<'t>],
        extent: impl Fn(NodeRef) -> (f64, f64),
        is_line: bool,
    ) -> Vec<NodeRef<'t>> {
        let mut series = [texts, twins].concat();
        series.sort_by(|a, b| extent(*a).0.total_cmp(&extent(*b).0));
        let is_text = |el: &&NodeRef| texts.contains(el);
        let at = series.iter().position(|el| *el == control).unwrap_or(0);
        let (before, after) = (
            series[..at].iter().rfind(is_text),
            series[at..].iter().find(is_text),
        );
        let is_placed = control.spot().is_some() && texts.iter().all(|text| text.spot().is_some());
        let gaps = before.zip(after).filter(|_| is_placed).map(|(a, b)| {
            (
                extent(control).0 - extent(*a).1,
                extent(*b).0 - extent(control).1,
            )
        });
        let (nearer_before, nearer_after) =
            gaps.map_or((false, false), |(a, b)| (is_nearer(a, b), is_nearer(b, a)));
        let ends = [series.first(), series.last()].map(|end| end.is_some_and(|el| is_text(&el)));
        let owner = match ends {
            _ if self.by_section => before,
            [true, false] => before.filter(|_| is_line || !nearer_after),
            [false, true] => after.filter(|_| is_line || !nearer_before),
            _ if nearer_after => after.filter(|_| !is_line),
            [true, true] => before,
            [false, false] => before.filter(|_| nearer_before),
        };
        Vec::from_iter(owner.copied())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tree::testing::window;
    use serde_json::{Value, json};

    fn at(role: &str, words: &str, x: i32, y: i32) -> Value {
        json!({"role": role, "title": words, "frame": {"x": x, "y": y, "width": 60, "height": 20}})
    }

    /// Which of the buttons, counted from 0, belong to the text "B".
    fn of_b(content: &[Value]) -> Vec<usize> {
        let tree = window(&json!({"role": "AXWindow", "in": content}));
        let buttons = Vec::from_iter(tree.all().filter(|el| el.is("AXButton")));
        let holder = tree.all().find(|el| el.words() == Some("B")).unwrap();
        let own = within(&buttons, holder);
        (0..buttons.len())
            .filter(|nth| own.contains(&buttons[*nth]))
            .collect()
    }

    #[test]
    fn a_control_belongs_to_the_text_that_the_layout_pairs_it_with() {
        let (text, button) = (
            |words, x, y| at("AXStaticText", words, x, y),
            |x, y| at("AXButton", "Delete", x, y),
        );
        assert_eq!(
            of_b(&[
                button(90, 0),
                text("A", 0, 0),
                button(90, 30),
                text("B", 0, 30)
            ]),
            [1]
        );
        assert_eq!(
            of_b(&[button(90, 0), text("A", 0, 0), text("B", 0, 30)]),
            [0; 0]
        );
        assert_eq!(
            of_b(&[
                button(0, 0),
                text("B", 70, 0),
                button(140, 0),
                text("C", 210, 0)
            ]),
            [0]
        );
        assert_eq!(
            of_b(&[
                text("A", 0, 0),
                button(0, 24),
                text("B", 0, 48),
                button(0, 72)
            ]),
            [1]
        );
        assert_eq!(
            of_b(&[button(0, 0), text("B", 0, 24), button(0, 48)]),
            [0; 0]
        );
    }
}
