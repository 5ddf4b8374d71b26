//! What an element is called.

use super::NodeRef;
use super::role::kebab;
use crate::text;
use serde_json::Value;
use std::borrow::Cow;

/// The text inside an element is looked for among this many of its descendants.
const NEARBY: usize = 40;
const LONGEST_JOINED: usize = 300;

fn telling(text: &Option<String>) -> Option<&str> {
    text.as_deref().filter(|text| !text::is_blank(text))
}

impl<'t> NodeRef<'t> {
    /// Its value, if that is a text that is not blank.
    pub fn value_text(self) -> Option<&'t str> {
        let value = self.node().value.as_ref()?.as_str();
        value.filter(|text| !text::is_blank(text))
    }

    /// Any value, as text.
    pub fn value_string(self) -> Option<Cow<'t, str>> {
        Some(match self.node().value.as_ref()? {
            Value::String(text) => text.into(),
            other => other.to_string().into(),
        })
    }

    /// The title or else the description.
    pub fn own_name(self) -> Option<&'t str> {
        let node = self.node();
        telling(&node.title).or_else(|| telling(&node.description))
    }

    /// What a static text says.
    pub fn words(self) -> Option<&'t str> {
        let words = || self.value_text().or_else(|| self.own_name());
        self.is_text().then(words).flatten()
    }

    /// The first that exists of title, description, title element, placeholder, the text inside,
    /// the text of its row, help and subrole.
    pub fn label(self) -> Option<Cow<'t, str>> {
        let node = self.node();
        let own = self.own_name().or_else(|| self.words());
        let own = own.or_else(|| telling(&node.title_element));
        own.or_else(|| telling(&node.placeholder))
            .map(Cow::from)
            .or_else(|| self.text_inside())
            .or_else(|| self.text_beside().map(Cow::from))
            .or_else(|| telling(&node.help).map(Cow::from))
            .or_else(|| self.name_from_subrole().map(Cow::from))
    }

    /// Whether its label is only that of the row that it is in.
    pub fn borrows_label(self) -> bool {
        let node = self.node();
        let own = [
            &node.title,
            &node.description,
            &node.title_element,
            &node.placeholder,
        ];
        let is_nameless = own.into_iter().all(|name| telling(name).is_none());
        is_nameless && self.row().is_some() && self.text_inside().is_none()
    }

    /// Everything that it could be asked for by: its label first.
    pub fn names(self) -> impl Iterator<Item = Cow<'t, str>> {
        let node = self.node();
        let others = [&node.description, &node.title_element, &node.placeholder];
        let others = others.into_iter().filter_map(telling).chain(self.words());
        self.label().into_iter().chain(others.map(Cow::from))
    }

    /// Wrappers have none, or every group would be named after whatever comes first in it.
    fn text_inside(self) -> Option<Cow<'t, str>> {
        if self.is_row() {
            return self.lead().and_then(Self::says).map(Cow::from);
        }
        let is_small = self.span().len() <= NEARBY;
        let is_pressable = is_small && self.offers("AXPress") && self.depth() > 0;
        let holds_label = self.is("AXHeading") || self.is_control() || is_pressable;
        if !holds_label || self.takes_text() {
            return None;
        }
        let mut joined = String::new();
        let mut skip_to = 0;
        for el in self.descendants().take(NEARBY) {
            if el.at < skip_to || joined.len() > LONGEST_JOINED {
                continue;
            }
            let image_name = || el.own_name().filter(|_| el.is("AXImage"));
            if let Some(words) = el.words().or_else(image_name) {
                joined.push_str(if joined.is_empty() { "" } else { " " });
                joined.push_str(words.trim());
            } else if !el.is_any(&["AXMenu", "AXPopover"]) {
                continue;
            }
            skip_to = el.span().end;
        }
        (!joined.is_empty()).then_some(joined.into())
    }

    /// The element that names a row: its first text, or a field before that, as in Finder.
    pub fn lead(self) -> Option<Self> {
        let mut near = self.descendants().take(NEARBY);
        let by_text = near.clone().find(|el| el.is_text() || el.is("AXTextField"));
        let by_text = by_text.filter(|el| el.says().is_some());
        by_text
            .or_else(|| near.clone().find(|el| el.words().is_some()))
            .or_else(|| near.find(|el| el.is("AXCell") && el.own_name().is_some()))
    }

    /// The text by which it names or distinguishes something else.
    pub fn says(self) -> Option<&'t str> {
        match self.is_text() || self.takes_text() {
            true => self.value_text().or_else(|| self.words()),
            false => self.own_name(),
        }
    }

    /// The row that it is in, or is.
    pub fn row(self) -> Option<Self> {
        let within = |el: &Self| !el.is_any(&["AXMenu", "AXPopover", "AXWebArea"]);
        let mut near = self.lineage().take(6).take_while(within);
        near.find(|el| el.is_row())
    }

    /// For a control: the name of its row or, outside one, its caption.
    fn text_beside(self) -> Option<&'t str> {
        if !self.is_control() {
            return None;
        }
        let Some(row) = self.row() else {
            return self.caption()?.words();
        };
        // A field that names its row is not named by its own value.
        let lead = || row.lead().filter(|lead| *lead != self)?.says();
        row.own_name().or_else(lead)
    }

    /// `AXCloseButton` is `close`.
    fn name_from_subrole(self) -> Option<String> {
        let subrole = self.subrole.as_deref().filter(|_| self.is("AXButton"))?;
        let name = kebab(subrole.strip_suffix("Button").unwrap_or(subrole));
        (name != "unknown").then(|| name.replace('-', " "))
    }
}

#[cfg(test)]
mod tests {
    use crate::tree::testing::window;
    use serde_json::json;

    #[test]
    fn a_nameless_control_is_named_by_what_is_in_or_beside_it() {
        let text = |words: &str| json!({"role": "AXStaticText", "value": words});
        let tree = window(&json!({"role": "AXWindow", "in": [
            {"role": "AXButton", "subrole": "AXCloseButton"},
            {"role": "AXLink", "in": [text("Read"), text("more")]},
            text("Save As:"),
            {"role": "AXTextField", "value": "a.txt"},
            {"role": "AXRow", "in": [text("Zoom"), {"role": "AXCheckBox"}]},
            {"role": "AXRow", "in": [{"role": "AXTextField", "value": "b.txt"}, text("2 KB")]},
        ]}));
        let labels: Vec<_> = tree
            .all()
            .filter(|el| el.is_actionable())
            .map(|el| el.label().unwrap_or_default())
            .collect();
        let expected = [
            "close",
            "Read more",
            "Save As:",
            "Zoom",
            "Zoom",
            "b.txt",
            "",
        ];
        assert_eq!(labels, expected);
    }
}
