//! The text that names a nameless input in a form. Order alone misleads, so frames decide.

use super::NodeRef;
use crate::backends::contract::Frame;

/// How many siblings on each side can hold the caption.
const REACH: usize = 12;
/// In points: how far above its input a caption can stand.
const LARGEST_GAP: f64 = 40.0;

fn share_a_line(a: &Frame, b: &Frame) -> bool {
    let holds_middle = |a: &Frame, b: &Frame| (a.y..a.bottom()).contains(&(b.y + b.height / 2.0));
    holds_middle(a, b) || holds_middle(b, a)
}

/// The text of a sibling that is no more than a text.
fn text_in(sibling: NodeRef<'_>) -> Option<NodeRef<'_>> {
    let is_plain = sibling.span().len() <= 3 && !sibling.subtree().any(NodeRef::is_control);
    sibling
        .subtree()
        .take(3)
        .find(|el| is_plain && el.words().is_some())
}

fn input_in(sibling: NodeRef<'_>) -> Option<NodeRef<'_>> {
    sibling.subtree().take(3).find(|el| el.is_input())
}

impl NodeRef<'_> {
    pub fn caption(self) -> Option<Self> {
        if !self.is_input() || self.own_name().is_some() || self.row().is_some() {
            return None;
        }
        // Form layouts often wrap the caption and its input in a group each.
        let is_wrapper =
            |up: Self| up.children == 1 || (up.is("AXScrollArea") && self.is("AXTextArea"));
        let slot = self
            .lineage()
            .take(3)
            .find(|el| !el.parent().is_some_and(is_wrapper))?;
        let before = std::iter::successors(slot.previous(), |el| el.previous()).take(REACH);
        let after = std::iter::successors(slot.next(), |el| el.next()).take(REACH);
        let siblings: Vec<Self> = before.clone().chain(after).collect();
        let previous = slot.previous().and_then(text_in);
        let framed = siblings.iter().filter_map(|el| text_in(*el));
        let framed: Vec<_> = framed
            .filter_map(|text| Some((text, text.area()?)))
            .collect();
        let Some(own) = slot.area().or(self.area()).filter(|_| !framed.is_empty()) else {
            // Where a box comes before any text, the boxes of that form are followed by theirs.
            let first = before
                .filter(|el| text_in(*el).or(input_in(*el)).is_some())
                .last();
            let follows = self.is_toggle()
                && first.is_none_or(|el| input_in(el).is_some_and(Self::is_toggle));
            return if follows {
                slot.next().and_then(text_in)
            } else {
                previous
            };
        };

        let others = siblings
            .iter()
            .filter_map(|el| input_in(*el))
            .filter_map(NodeRef::area);
        let others: Vec<Frame> = others.collect();
        let gap = |a: &Frame, b: &Frame| (a.x - b.right()).max(b.x - a.right());
        let is_between = |other: &Frame, text: &Frame| {
            let span = own.x.min(text.x)..own.x.max(text.x);
            share_a_line(other, text) && span.contains(&other.x)
        };
        let on_its_line = framed.iter().filter(|(_, text)| {
            share_a_line(text, &own)
                && (self.is_toggle() || text.x < own.x)
                && !others.iter().any(|other| is_between(other, text))
        });
        let beside = on_its_line.min_by(|a, b| gap(&a.1, &own).total_cmp(&gap(&b.1, &own)));
        let stands_above = |text: &Frame| {
            (-2.0..=LARGEST_GAP).contains(&(own.y - text.bottom()))
                && gap(text, &own) < 0.0
                && !others.iter().any(|other| share_a_line(other, text))
        };
        let above = framed.iter().filter(|(_, text)| stands_above(text));
        let above = above.max_by(|a, b| a.1.y.total_cmp(&b.1.y));
        let frameless = previous.filter(|text| text.area().is_none());
        beside.or(above).map(|(text, _)| *text).or(frameless)
    }
}

#[cfg(test)]
mod tests {
    use crate::tree::testing::window;
    use serde_json::{Value, json};

    fn at(role: &str, words: &str, x: i32, y: i32) -> Value {
        json!({"role": role, "value": words, "frame": {"x": x, "y": y, "width": 60, "height": 20}})
    }

    fn captions(form: &[Value]) -> Vec<String> {
        let tree = window(&json!({"role": "AXWindow", "in": form}));
        let inputs = tree.all().filter(|el| el.is_input());
        inputs
            .map(|el| el.label().unwrap_or_default().into())
            .collect()
    }

    #[test]
    fn an_input_takes_the_text_on_its_line_or_just_above_whatever_the_order() {
        let text = |words, x, y| at("AXStaticText", words, x, y);
        let (field, checkbox) = (
            |x, y| at("AXTextField", "", x, y),
            |x, y| at("AXCheckBox", "", x, y),
        );
        let trailing = [
            checkbox(0, 0),
            text("A", 62, 0),
            checkbox(0, 24),
            text("B", 62, 24),
            checkbox(0, 48),
        ];
        assert_eq!(captions(&trailing), ["A", "B", ""]);
        let by_column = [
            text("First", 0, 0),
            text("Last", 0, 24),
            field(70, 0),
            field(70, 24),
        ];
        assert_eq!(captions(&by_column), ["First", "Last"]);
        assert_eq!(
            captions(&[text("Over", 0, 0), field(0, 22), field(0, 200)]),
            ["Over", ""]
        );
    }
}
