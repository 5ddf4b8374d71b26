//! WHAT, a ref or a label: which element it means to a verb.

use crate::context::Context;
use crate::desktop::reader::Reading;
use crate::error::{Code, Error, Result};
use crate::refs::{self, Ref};
use crate::snapshot::NodeLine;
use crate::text;
use crate::tree::El;
use crate::tree::role::RoleFilter;
use std::fmt;

#[derive(Debug, Clone)]
pub enum What {
    Ref(Ref),
    Label(String),
}

impl What {
    pub fn parse(text: &str) -> Result<Self> {
        if text.starts_with('@') {
            let advise = |error: Error| {
                Error::usage(format!(
                    "{error}; put a space before a label that starts with @"
                ))
            };
            return Ref::parse(text).map(Self::Ref).map_err(advise);
        }
        crate::cli::values::not_blank(text).map(Self::Label)
    }

    pub fn reference(&self) -> Option<Ref> {
        match self {
            Self::Ref(reference) => Some(*reference),
            Self::Label(_) => None,
        }
    }
}

impl fmt::Display for What {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Ref(reference) => reference.fmt(f),
            Self::Label(label) => f.write_str(&text::quote(label)),
        }
    }
}

/// A test for a whole label, with case, spacing and a final colon or ellipsis ignored.
pub fn is_named(label: &str) -> impl Fn(&El) -> bool + use<> {
    let unspaced = |name: &str| text::name_key(name).replace(' ', "");
    let wanted = unspaced(label);
    move |el| el.names().any(|name| unspaced(&name) == wanted)
}

/// Has more in it than its own words.
pub fn is_container(el: El) -> bool {
    let is_titled = el.is("AXHeading") || el.is_control() || el.is_text();
    el.is_row() || (!is_titled && el.children > 0)
}

/// What a verb wants to do with its element.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Press,
    /// Point at it, or pick it from a list: a row stands for itself, not for the control in it.
    Point,
    Pick,
    Fill,
    Toggle,
    Choose,
    Scroll,
    Read,
}

type Suits = fn(El) -> bool;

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
    fn rank(self, el: El) -> u8 {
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
    all: impl Iterator<Item = El<'t>>,
    label: &str,
    purpose: Purpose,
    role: Option<&RoleFilter>,
) -> Vec<El<'t>> {
    let named: Vec<El> = all
        .filter(|el| !el.is_window())
        .filter(is_named(label))
        .collect();
    let demand = purpose.demands();
    let suits = |el: &El| {
        demand.is_none_or(|(suits, _)| suits(*el)) && role.is_none_or(|role| role.accepts(*el))
    };
    let mut found: Vec<El> = named.iter().copied().filter(suits).collect();
    if found.is_empty() {
        found = named.iter().flat_map(|el| beside(*el, suits)).collect();
    }
    if demand.is_none() && role.is_none() {
        if !matches!(purpose, Purpose::Read | Purpose::Scroll) {
            found.iter_mut().for_each(|el| *el = acted_on_through(*el));
        }
        let best = found.iter().map(|el| purpose.rank(*el)).min();
        found.retain(|el| Some(purpose.rank(*el)) == best);
    }
    found.sort_by_key(|el| el.at);
    found.dedup();
    // A row or wrapper gives way to what is inside it, unless the row itself is wanted.
    let wants_outer = matches!(purpose, Purpose::Point | Purpose::Pick | Purpose::Read);
    match wants_outer {
        true => crate::snapshot::surface::outermost(found.into_iter()),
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

/// A plain text is pressed by pressing the link, button or row that it is in.
fn acted_on_through(el: El<'_>) -> El<'_> {
    let is_part = !el.is_control() && el.children == 0;
    let mut near = el
        .lineage()
        .skip(1)
        .take(4)
        .take_while(|up| is_part && up.span().len() <= 40);
    near.find(|up| up.is_actionable() && up.depth() > 0)
        .unwrap_or(el)
}

/// The suitable elements that a text, a row or a small group is the name of.
fn beside<'t>(name: El<'t>, suits: impl Fn(&El) -> bool) -> Vec<El<'t>> {
    let unnamed = |el: &El| suits(el) && (el.own_name().is_none() || el.row().is_some());
    if name.is_control() {
        return Vec::new();
    }
    if let Some(group) = name.row().or(Some(name).filter(|el| is_container(*el))) {
        return group.descendants().take(40).filter(unnamed).collect();
    }
    // In a form, a field follows its text, perhaps in a scroll area of its own.
    let next = name
        .parent()
        .and_then(|up| up.children().find(|el| el.at > name.at));
    let next = next.filter(|next| !next.is_text());
    Vec::from_iter(next.and_then(|next| next.subtree().take(3).find(unnamed)))
}

/// Of `found`, those in the row or group that `holder` is, or that holds it.
pub fn within<'t>(found: &[El<'t>], holder: El<'t>) -> Vec<El<'t>> {
    let inside = |group: El| -> Vec<El> {
        found
            .iter()
            .copied()
            .filter(|el| group.holds(*el))
            .collect()
    };
    if let Some(group) = Some(holder).filter(|el| is_container(*el)).or(holder.row()) {
        return inside(group);
    }
    let named_by_it = |el: &El| el.surroundings().texts.contains(&holder);
    let named: Vec<El> = found.iter().copied().filter(named_by_it).collect();
    if !named.is_empty() {
        return named;
    }
    let has_many_things =
        |up: &El| up.depth() == 0 || up.is_list() || up.is_any(&["AXScrollArea", "AXWebArea"]);
    let groups = holder
        .lineage()
        .skip(1)
        .take(3)
        .take_while(|up| !has_many_things(up));
    // What another text of the group names is not this one's.
    let is_another = |el: &El| {
        el.surroundings()
            .texts
            .iter()
            .any(|text| text.parent() == holder.parent())
    };
    let mut members = groups
        .map(inside)
        .find(|members| !members.is_empty())
        .unwrap_or_default();
    members.retain(|el| !holder.is_text() || !is_another(el));
    members
}

/// Hints that describe elements, each with a ref to choose it by.
pub fn offer(ctx: &Context, reading: &Reading, elements: &[El]) -> Result<Vec<String>> {
    let elements = &elements[..elements.len().min(8)];
    let positions: Vec<usize> = elements.iter().map(|el| el.at).collect();
    let refs = refs::assign(ctx, reading, &positions)?;
    let describe = |el: &El| {
        let line = NodeLine::new(*el, refs.get(&el.at).copied(), 0, false);
        let context = el.surroundings().texts.first().and_then(|text| text.says());
        match context.filter(|context| Some(*context) != line.label.as_deref()) {
            Some(context) => format!("{} in {}", line.text(), text::list([context], 1)),
            None => line.text(),
        }
    };
    Ok(elements.iter().map(describe).collect())
}

pub fn ambiguous(ctx: &Context, reading: &Reading, what: &What, found: &[El]) -> Error {
    let message = format!("{what} matches {} elements", found.len());
    Error::new(Code::Ambiguous, message)
        .hint("Choose one by its ref, or narrow with --in or --role.")
        .hints(offer(ctx, reading, found).unwrap_or_default())
}

/// The elements whose labels resemble one that matched nothing.
pub fn near<'t>(all: impl Iterator<Item = El<'t>>, label: &str) -> Vec<El<'t>> {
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
