//! WHAT, a ref or a label: which element it means to a verb.

use super::reference::Ref;
use super::role::RoleFilter;
use super::{NodeRef, surface};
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
    move |el| el.names().any(|name| text::name_key(&name) == wanted)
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
            Self::Fill => Some((|el| el.takes_text(), "a text field")),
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

    /// Least for the best fit. Elements that tie are equals.
    fn rank(self, el: NodeRef) -> u8 {
        // A nameless button or field in a row has only borrowed the row's name. It may be its bin.
        let borrows = el.is_control() && el.borrows_label();
        let stands_for_row = self == Self::Press && (el.is_toggle() || el.is_any(&OPENERS));
        match self {
            Self::Scroll => u8::from(!is_container(el)),
            Self::Read if el.is_input() && !borrows => 0,
            Self::Read => 1 + u8::from(el.is_text() || borrows),
            _ if borrows && !stands_for_row => 2,
            _ if el.is_actionable() => u8::from(el.is_text()),
            _ => 2,
        }
    }
}

/// Controls that open a menu of options.
pub const OPENERS: [&str; 3] = ["AXPopUpButton", "AXMenuButton", "AXComboBox"];

/// The elements among `all` that a label means, all equally good.
pub fn candidates<'t>(
    all: impl Iterator<Item = NodeRef<'t>>,
    label: &str,
    purpose: Purpose,
    role: Option<&RoleFilter>,
) -> Vec<NodeRef<'t>> {
    let named: Vec<NodeRef> = all
        .filter(|el| !el.is_window())
        .filter(is_named(label))
        .collect();
    let demand = purpose.demands();
    let suits = |el: &NodeRef| {
        demand.is_none_or(|(suits, _)| suits(*el)) && role.is_none_or(|role| role.accepts(*el))
    };
    let mut found: Vec<NodeRef> = named.iter().copied().filter(suits).collect();
    if found.is_empty() {
        found = named.iter().flat_map(|el| beside(*el, suits)).collect();
    }
    if demand.is_none() && role.is_none() {
        if !matches!(purpose, Purpose::Read | Purpose::Scroll) {
            found.iter_mut().for_each(|el| *el = acted_on_through(*el));
            // One of the words of a button is not its label; any text of a row stands for the row.
            found.retain(|el| el.is_row() || is_named(label)(el));
        }
        let best = found.iter().map(|el| purpose.rank(*el)).min();
        found.retain(|el| Some(purpose.rank(*el)) == best);
    }
    found.sort_by_key(|el| el.at);
    found.dedup();
    // A row or wrapper gives way to what is inside it, unless the row itself is wanted.
    let wants_outer = matches!(purpose, Purpose::Point | Purpose::Read);
    match wants_outer {
        true => surface::outermost(found.into_iter()),
        false => {
            let holds_next =
                |at: usize| found.get(at + 1).is_some_and(|next| found[at].holds(*next));
            (0..found.len())
                .filter(|at| !holds_next(*at))
                .map(|at| found[at])
                .collect()
        }
    }
}

/// A plain text or a cell is pressed by pressing the link, button or row that it is in.
fn acted_on_through(el: NodeRef<'_>) -> NodeRef<'_> {
    let takes_press = |el: &NodeRef| {
        el.is_control() || el.offers("AXPress") || (el.is_row() && el.is_actionable())
    };
    let is_part = el.children == 0 || el.is_any(&["AXCell", "AXStaticText"]);
    let mut near = el
        .lineage()
        .take(5)
        .take_while(|up| is_part && up.span().len() <= 40);
    near.find(|up| takes_press(up) && up.depth() > 0)
        .unwrap_or(el)
}

/// The suitable elements without a name of their own that a text, a row or a small group names.
fn beside<'t>(name: NodeRef<'t>, suits: impl Fn(&NodeRef) -> bool) -> Vec<NodeRef<'t>> {
    let unnamed = |el: &NodeRef| suits(el) && el.own_name().is_none();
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

/// Of `found`, those in the row or group that `holder` is, or that holds it.
pub fn within<'t>(found: &[NodeRef<'t>], holder: NodeRef<'t>) -> Vec<NodeRef<'t>> {
    let those = |test: &dyn Fn(NodeRef) -> bool| {
        Vec::from_iter(found.iter().copied().filter(|el| test(*el)))
    };
    if let Some(group) = Some(holder).filter(|el| is_container(*el)).or(holder.row()) {
        return those(&|el| group.holds(el));
    }
    let named = those(&|el| el.surroundings().texts.contains(&holder));
    if !named.is_empty() {
        return named;
    }
    // Its group is the first around it that has anything to act on.
    let has_many_things =
        |up: &NodeRef| up.depth() == 0 || up.is_list() || up.is_any(&["AXScrollArea", "AXWebArea"]);
    let mut groups = holder
        .lineage()
        .skip(1)
        .take(3)
        .take_while(|up| !has_many_things(up));
    let is_other_control =
        |el: NodeRef| el.is_actionable() && !el.holds(holder) && !holder.holds(el);
    let Some(group) = groups.find(|group| group.descendants().any(is_other_control)) else {
        return Vec::new();
    };
    // What has a text just like the holder around it belongs to that text.
    let is_rival =
        |el: NodeRef| el != holder && el.role == holder.role && el.depth() == holder.depth();
    let has_own_name = |el: NodeRef| {
        let branch = el.lineage().take_while(|up| !up.holds(holder)).last();
        branch.is_some_and(|branch| {
            branch
                .descendants()
                .any(|inner| is_rival(inner) && !el.holds(inner))
        }) || (holder.is_text()
            && el
                .surroundings()
                .texts
                .iter()
                .any(|text| text.parent() == holder.parent()))
    };
    those(&|el| group.holds(el) && !has_own_name(el))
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
            let found = candidates(tree.all(), label, purpose, None);
            found.iter().map(|el| el.role_name()).collect()
        };
        assert_eq!(roles("zoom:", Purpose::Press), ["checkbox"]);
        assert_eq!(roles("Zoom", Purpose::Toggle), ["checkbox"]);
        assert_eq!(roles("Zoom", Purpose::Point), ["row"]);
        assert_eq!(roles("a.txt", Purpose::Press), ["row"]);
        assert_eq!(roles("a.txt", Purpose::Fill), ["text-field"]);
        assert_eq!(roles("Help", Purpose::Press), ["link"]);
        assert!(roles("Delete", Purpose::Press).is_empty());
    }
}
