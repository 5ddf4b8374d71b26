//! What an element is called.

use super::NodeRef;
use super::role::kebab;
use crate::text;
use serde_json::Value;
use std::borrow::Cow;

/// The text inside an element is looked for among this many of its descendants.
const NEARBY: usize = 40;
const LONGEST_JOINED: usize = 300;

#[rustfmt::skip]
const WINDOW_BUTTONS: [&str; 4] = [
    "AXCloseButton", "AXMinimizeButton", "AXZoomButton", "AXFullScreenButton",
];

/// Where a name comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// A title, description, title element or placeholder, or the words of a text.
    Declared,
    /// The text inside it.
    Content,
    /// A text beside it or drawn over it.
    Caption,
    /// The row that it is in.
    Row,
    Subrole,
    /// Its help, or all the words of a card.
    Remark,
}

impl Source {
    pub fn is_inferred(self) -> bool {
        matches!(self, Self::Caption | Self::Row)
    }
}

fn telling(text: &Option<String>) -> Option<&str> {
    text.as_deref().filter(|text| !text::is_blank(text))
}

impl<'t> NodeRef<'t> {
    /// Its value, if that is a text that is not blank.
    pub fn value_text(self) -> Option<&'t str> {
        let value = self.node().value.as_ref()?.as_str();
        value.filter(|text| !text::is_blank(text))
    }

    /// How the app shows a number, if that says more than the number.
    pub fn shown_value(self) -> Option<&'t str> {
        let is_plain = |shown: &&str| {
            shown.trim().parse().ok()
                == self
                    .value
                    .as_ref()
                    .and_then(Value::as_f64)
                    .or(Some(f64::NAN))
                || self.value_text() == Some(shown)
        };
        telling(&self.node().value_description).filter(|shown| !is_plain(shown))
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

    /// The name that the app gives it.
    pub fn declared_name(self) -> Option<&'t str> {
        self.own_name()
            .or_else(|| telling(&self.node().title_element))
    }

    pub fn label(self) -> Option<Cow<'t, str>> {
        self.all_names().next().map(|(name, _)| name)
    }

    /// Whether its label comes from the layout, and not from the app.
    pub fn has_inferred_label(self) -> bool {
        self.all_names()
            .next()
            .is_some_and(|(_, source)| source.is_inferred())
    }

    /// Everything that it could be asked for by: its label first.
    pub fn names(self) -> impl Iterator<Item = (Cow<'t, str>, Source)> {
        let is_alias = |source: &Source| matches!(source, Source::Declared | Source::Caption);
        let all = self.all_names().enumerate();
        let names = all
            .filter(move |(nth, (_, source))| *nth == 0 || is_alias(source))
            .map(|(_, name)| name);
        // A card answers to all its words, although it is not labelled with them.
        let is_card =
            self.is_listener() && self.own_name().is_none() && self.span().len() <= NEARBY;
        names.chain(
            is_card
                .then(|| self.words_inside())
                .flatten()
                .map(|words| (words.into(), Source::Remark)),
        )
    }

    fn all_names(self) -> impl Iterator<Item = (Cow<'t, str>, Source)> {
        let node = self.node();
        let declared = [
            telling(&node.title),
            telling(&node.description),
            self.words(),
            telling(&node.title_element),
            telling(&node.placeholder),
        ];
        let declared = declared
            .into_iter()
            .flatten()
            .map(|name| (name.into(), Source::Declared));
        let is_chrome = move || {
            WINDOW_BUTTONS
                .iter()
                .any(|subrole| self.has_subrole(subrole))
        };
        let later = (0..7).filter_map(move |step| match step {
            0 => Some((self.text_inside()?, Source::Content)),
            1 => Some((self.drawn_placeholder()?.words()?.into(), Source::Caption)),
            2 => Some((self.caption()?.words()?.into(), Source::Caption)),
            3 => Some((self.name_of_row()?.into(), Source::Row)),
            4 | 6 => Some((
                self.name_from_subrole()
                    .filter(|_| is_chrome() == (step == 4))?
                    .into(),
                Source::Subrole,
            )),
            _ => Some((telling(&node.help)?.into(), Source::Remark)),
        });
        declared.chain(later)
    }

    /// It takes a press without being a control, as a container with a click listener does.
    pub fn is_listener(self) -> bool {
        self.offers("AXPress")
            && self.depth() > 0
            && !self.is_control()
            && !self.is_text()
            && !self.is_row()
    }

    /// Whether a listener is one thing, as a button made of a box and a text is. Otherwise its texts
    /// are things of their own, and it has no name.
    pub fn is_one_thing(self) -> bool {
        if !self.is_listener() || self.is_list() || self.span().len() > 12 {
            return false;
        }
        let texts = Vec::from_iter(self.descendants().filter(|el| el.words().is_some()));
        let is_flat = texts.iter().all(|text| text.parent() == Some(self));
        !self
            .descendants()
            .any(|el| el.is_control() || el.is_listener())
            && is_flat
            && (texts.len() <= 1 || !self.in_web())
    }

    /// Wrappers have none, or every group would be named after whatever comes first in it.
    fn text_inside(self) -> Option<Cow<'t, str>> {
        if self.is_row() {
            return self.lead().and_then(Self::says).map(Cow::from);
        }
        let holds_label = self.is("AXHeading") || self.is_control() || self.is_one_thing();
        (holds_label && !self.is_fillable())
            .then(|| self.words_inside())?
            .map(Cow::from)
    }

    fn words_inside(self) -> Option<String> {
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
            } else if !el.is_any(&["AXMenu", "AXPopover"]) && !el.is_list() {
                continue;
            }
            skip_to = el.span().end;
        }
        (!joined.is_empty()).then_some(joined)
    }

    /// A row's own name, unless the app builds that from the row's content and states.
    pub fn lasting_name(self) -> Option<&'t str> {
        let is_built = |name: &&str| {
            self.is_row()
                && self
                    .lead()
                    .and_then(Self::says)
                    .is_some_and(|lead| name.contains(lead.trim()))
        };
        self.own_name().filter(|name| !is_built(name))
    }

    fn name_of_row(self) -> Option<&'t str> {
        let row = self.row().filter(|_| self.is_control())?;
        // A field that names its row is not named by its own value.
        let lead = || row.lead().filter(|lead| *lead != self)?.says();
        row.lasting_name().or_else(lead)
    }

    /// `AXCloseButton` is `close`.
    fn name_from_subrole(self) -> Option<String> {
        let subrole = self.subrole.as_deref().filter(|_| self.is("AXButton"))?;
        let name = kebab(subrole.strip_suffix("Button").unwrap_or(subrole));
        (name != "unknown").then(|| name.replace('-', " "))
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
