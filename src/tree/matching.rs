//! WHAT, a ref or a label: which element it means to a verb.

use super::label::Source;
use super::reference::Ref;
use super::role::RoleFilter;
use super::visibility::Side;
use super::{NodeRef, layout, surface};
use crate::error::{Error, Result};
use crate::text;
use std::fmt;

#[derive(Debug, Clone)]
pub enum LabelOrRef {
    Ref(Ref),
    Label(String),
}

impl LabelOrRef {
    pub fn parse(text: &str) -> Result<Self> {
        if text.starts_with('@') {
            let advise = |error: Error| {
                Error::usage(format!(
                    "{error}; put a space before a label that starts with @"
                ))
            };
            return Ref::parse(text).map(Self::Ref).map_err(advise);
        }
        match text::is_blank(text) {
            true => Err(Error::usage("it cannot be empty")),
            false => Ok(Self::Label(text.into())),
        }
    }

    pub fn label(&self) -> Option<&str> {
        match self {
            Self::Label(label) => Some(label),
            Self::Ref(_) => None,
        }
    }

    pub fn reference(&self) -> Option<Ref> {
        match self {
            Self::Ref(reference) => Some(*reference),
            Self::Label(_) => None,
        }
    }
}

impl fmt::Display for LabelOrRef {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Ref(reference) => reference.fmt(f),
            Self::Label(label) => f.write_str(&text::quote(label)),
        }
    }
}

/// A test for a whole label, with case, spacing and a final colon or ellipsis ignored.
pub fn is_named(label: &str) -> impl Fn(&NodeRef) -> bool + use<> {
    let wanted = text::name_key(label);
    move |el| source_of(*el, &wanted).is_some()
}

/// Whether a WHAT such as `#save` is the element's identifier.
pub fn has_identifier(el: NodeRef, what: &str) -> bool {
    what.strip_prefix('#')
        .is_some_and(|id| el.identifier.as_deref() == Some(id))
}

fn source_of(el: NodeRef, wanted: &str) -> Option<Source> {
    let is_it = |name: &str| match el.is_recognised() {
        true => is_recognised_as(name, wanted),
        false => text::name_key(name) == wanted,
    };
    el.names()
        .find(|(name, _)| is_it(name))
        .map(|(_, source)| source)
}

/// Recognition garbles case, spaces and dots, and reads the icon before a text as a character or two.
fn is_recognised_as(run: &str, wanted: &str) -> bool {
    let after_icon = run.split_once(' ').filter(|(icon, _)| {
        text::letters(icon).chars().count() <= 1 && !icon.contains(char::is_numeric)
    });
    [Some(run), after_icon.map(|(_, rest)| rest)]
        .into_iter()
        .flatten()
        .any(|own| text::letters(own) == text::letters(wanted))
}

/// Has more in it than its own words.
pub fn is_container(el: NodeRef) -> bool {
    let is_titled = el.is("AXHeading") || el.is_control() || el.is_text();
    el.is_row() || (!is_titled && el.children > 0)
}

/// What a verb wants to do with its element.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Press,
    /// Point at it: a row stands for itself, not for the control in it.
    Point,
    /// One of the options of a list or a tab group.
    Pick,
    Fill,
    Toggle,
    Choose,
    Scroll,
    Read,
}

type Suits = fn(NodeRef) -> bool;

impl Purpose {
    /// Whether only some elements will do, and how to call those.
    pub fn demands(self) -> Option<(Suits, &'static str)> {
        match self {
            Self::Fill => Some((|el| el.is_fillable(), "a text field")),
            Self::Toggle => Some((
                |el| el.is_toggle() || el.is("AXDisclosureTriangle"),
                "a switch or checkbox",
            )),
            Self::Choose => Some((
                |el| {
                    el.is_list()
                        || el.is_any(&OPENERS)
                        || el.is_any(&["AXTabGroup", "AXRadioGroup"])
                },
                "a pop-up button, list or tab group",
            )),
            _ => None,
        }
    }

    pub fn needs_enabled(self) -> bool {
        !matches!(self, Self::Point | Self::Scroll | Self::Read)
    }

    pub fn can_be_blocked(self) -> bool {
        self != Self::Read
    }

    /// Least for the best fit. Elements that tie are equals. Without a source, it was reached through
    /// its row or a text nearby.
    fn rank(self, el: NodeRef, source: Option<Source>) -> u8 {
        let is_inferred = source.is_none_or(Source::is_inferred);
        match (self, source) {
            (Self::Scroll, _) => u8::from(!is_container(el) && !el.is("AXTextArea")),
            // A stepper often has the name of the field that it steps.
            (Self::Fill | Self::Toggle | Self::Choose | Self::Pick, _) => {
                2 * u8::from(is_inferred) + u8::from(el.is("AXIncrementor") || el.is("AXSlider"))
            }
            (_, Some(Source::Subrole)) => 6,
            (_, Some(Source::Row)) => 5,
            (Self::Read, _) if el.is_text() || el.is("AXHeading") => 3,
            (Self::Read, Some(Source::Caption)) => 2,
            (Self::Read, _) => u8::from(!el.is_input() && !el.is_list()),
            // A click on a text never flips the switch beside it.
            (_, Some(Source::Caption)) if el.is_toggle() => 5,
            (_, Some(Source::Caption)) => 2,
            (_, Some(Source::Remark)) if el.is_listener() && el.children > 0 => 4,
            _ if el.is_actionable() => u8::from(el.is_text()),
            _ => 3,
        }
    }
}

/// Controls that open a menu of options.
pub const OPENERS: [&str; 3] = ["AXPopUpButton", "AXMenuButton", "AXComboBox"];

/// What a verb asks for by label.
pub struct Query<'q> {
    pub label: &'q str,
    pub purpose: Purpose,
    pub role: Option<&'q RoleFilter>,
}

impl Query<'_> {
    /// Every element among `all` that the label could mean, in order.
    pub fn candidates<'t>(&self, all: impl Iterator<Item = NodeRef<'t>>) -> Vec<NodeRef<'t>> {
        let named: Vec<NodeRef> = all
            .filter(|el| !el.is_window())
            .filter(is_named(self.label))
            .collect();
        let demand = self.purpose.demands();
        let suits = |el: &NodeRef| {
            demand.is_none_or(|(suits, _)| suits(*el))
                && self.role.is_none_or(|role| role.accepts(*el))
        };
        let mut found: Vec<NodeRef> = named.iter().copied().filter(suits).collect();
        if found.is_empty() {
            found = named.iter().flat_map(|el| beside(*el, suits)).collect();
        }
        if demand.is_none()
            && self.role.is_none()
            && !matches!(self.purpose, Purpose::Read | Purpose::Scroll)
        {
            found.iter_mut().for_each(|el| *el = acted_on_through(*el));
            // One of the words of a button is not its label; any text of a row stands for the row.
            found.retain(|el| el.is_row() || is_named(self.label)(el));
        }
        found.sort_by_key(|el| el.at);
        found.dedup();
        found
    }

    /// Those of the candidates that fit best, all equally well.
    pub fn best<'t>(&self, mut found: Vec<NodeRef<'t>>) -> Vec<NodeRef<'t>> {
        let wanted = text::name_key(self.label);
        let rank = |el: &NodeRef| self.purpose.rank(*el, source_of(*el, &wanted));
        let best = found.iter().map(rank).min();
        // A page's own "Forward" is no less likely to be meant than the browser's.
        let is_best_outside = |el: &NodeRef| Some(rank(el)) == best && !el.in_web();
        let is_browsers = self.purpose == Purpose::Press && found.iter().any(is_best_outside);
        let takes_clicks = |el: &NodeRef| {
            el.in_web()
                && el
                    .lineage()
                    .take(3)
                    .any(|up| up.offers("AXPress") && !up.is("AXWebArea"))
        };
        found.retain(|el| Some(rank(el)) == best || (is_browsers && takes_clicks(el)));
        // A row or wrapper gives way to what is inside it, unless the row itself is wanted.
        if matches!(self.purpose, Purpose::Point | Purpose::Read) {
            return surface::outermost(found.into_iter());
        }
        let holds_next = |at: usize| found.get(at + 1).is_some_and(|next| found[at].holds(*next));
        (0..found.len())
            .filter(|at| !holds_next(*at))
            .map(|at| found[at])
            .collect()
    }
}

/// A plain text or a cell is pressed by pressing the link, button or row that it is in. A container
/// that merely listens for clicks would not know which of its texts was meant.
fn acted_on_through(el: NodeRef<'_>) -> NodeRef<'_> {
    if el.is_recognised() {
        return el;
    }
    let is_sole_text = |up: &NodeRef| {
        up.descendants()
            .all(|other| other == el || other.words().is_none())
    };
    // In a page, each cell of a row is a place of its own.
    let is_its_row = |up: &NodeRef| {
        up.is_row()
            && up.is_actionable()
            && (!up.in_web() || up.lead().is_some_and(|lead| el.holds(lead)))
    };
    let takes_press = |up: &NodeRef| {
        up.is_control()
            || is_its_row(up)
            || (*up == el && el.offers("AXPress"))
            || (up.is_one_thing() && is_sole_text(up))
    };
    let is_part = el.children == 0 || el.is_any(&["AXCell", "AXStaticText"]);
    let mut near = el
        .lineage()
        .take(5)
        .take_while(|up| is_part && up.span().len() <= 40 && !up.is_list());
    near.find(|up| takes_press(up) && up.depth() > 0)
        .unwrap_or(el)
}

/// The suitable elements without a name of their own that a text, a row or a small group names.
fn beside<'t>(name: NodeRef<'t>, suits: impl Fn(&NodeRef) -> bool) -> Vec<NodeRef<'t>> {
    let unnamed =
        |el: &NodeRef| suits(el) && el.declared_name().is_none() && el.caption().is_none();
    if name.is_control() {
        return Vec::new();
    }
    if let Some(group) = name.row().or(Some(name).filter(|el| is_container(*el))) {
        return group.descendants().take(40).filter(unnamed).collect();
    }
    // An input has its caption for a label already. A list or a group of options follows its text.
    let next = name.next().filter(|next| !next.is_text());
    let group = next.and_then(|next| next.subtree().take(3).find(unnamed));
    Vec::from_iter(group.filter(|el| !el.is_input()))
}

/// The rows or items of a list, or the tabs of a group, but nothing on a tab's page.
pub fn options(group: NodeRef<'_>) -> Vec<NodeRef<'_>> {
    let is_option = |el: &NodeRef| {
        let is_child = el.parent() == Some(group);
        match group.is_list() {
            true => el.is_row() || (is_child && group.is("AXList")),
            false => {
                el.is("AXRadioButton")
                    && (is_child || el.has_subrole("AXTabButton") || group.is("AXRadioGroup"))
            }
        }
    };
    surface::outermost(group.descendants().filter(is_option))
}

/// What an option is called: an item of a list is often a nameless group around its text.
pub fn option_name(option: NodeRef<'_>) -> Option<NodeRef<'_>> {
    option.subtree().take(40).find(|el| el.label().is_some())
}

/// The elements whose labels resemble one that matched nothing.
pub fn near<'t>(all: impl Iterator<Item = NodeRef<'t>>, label: &str) -> Vec<NodeRef<'t>> {
    let named = all
        .filter(|el| !el.is_window())
        .filter_map(|el| Some((el.label()?.into_owned(), acted_on_through(el))));
    let mut near = text::nearest(label, named);
    near.dedup();
    near
}

/// What `--in LABEL` can mean. The row that is called so beats one that says so in another column.
pub fn holders<'t>(all: impl Iterator<Item = NodeRef<'t>>, label: &str) -> Vec<NodeRef<'t>> {
    let wanted = text::name_key(label);
    let is_own = |source| !Source::is_inferred(source) && source != Source::Remark;
    let mut named: Vec<NodeRef> = all
        .filter(|el| source_of(*el, &wanted).is_some_and(is_own) || has_identifier(*el, label))
        .collect();
    if named.iter().any(|el| el.is_row()) {
        named.retain(|el| el.is_row() || el.row().is_none_or(|row| begins(row, *el)));
    }
    named
}

/// Whether a text is the first of its row on screen, whatever its place in the tree.
fn begins(row: NodeRef, text: NodeRef) -> bool {
    let texts = row.descendants().filter(|el| el.words().is_some());
    let leading = layout::leading_side(texts.clone().filter_map(NodeRef::words));
    text.spot().is_some_and(|own| {
        let mut places = texts.filter_map(|other| layout::beside(&own, &other.spot()?));
        places.all(|(side, _)| side != leading && side != Side::Above)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tree::testing::window;
    use serde_json::json;

    #[test]
    fn each_verb_takes_the_element_that_suits_it() {
        let text = |words: &str| json!({"role": "AXStaticText", "value": words});
        let row = |cells: serde_json::Value| json!({"role": "AXRow", "in": cells});
        let tree = window(&json!({"role": "AXWindow", "in": [
            row(json!([text("Zoom"), {"role": "AXCheckBox"}])),
            row(json!([{"role": "AXTextField", "value": "a.txt"}, {"role": "AXButton"}])),
            {"role": "AXButton", "title": "Delete All"},
            {"role": "AXLink", "in": [text("Help")]},
        ]}));
        let roles = |label: &str, purpose: Purpose| -> Vec<String> {
            let query = Query {
                label,
                purpose,
                role: None,
            };
            let found = query.best(query.candidates(tree.all()));
            found.iter().map(|el| el.role_name()).collect()
        };
        assert_eq!(roles("zoom:", Purpose::Press), ["row"]);
        assert_eq!(roles("Zoom", Purpose::Toggle), ["checkbox"]);
        assert_eq!(roles("Zoom", Purpose::Point), ["row"]);
        assert_eq!(roles("a.txt", Purpose::Press), ["row"]);
        assert_eq!(roles("a.txt", Purpose::Fill), ["text-field"]);
        assert_eq!(roles("Help", Purpose::Press), ["link"]);
        assert!(roles("Delete", Purpose::Press).is_empty());
    }
}
