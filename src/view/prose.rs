//! An element's texts as a person reads them: in sentences and lines, or in rows and columns.

use crate::text;
use crate::tree::{NodeRef, surface};

/// The texts in reading order. With `is_asked_for`, a root that is an input gives only its value.
pub fn parts(roots: &[NodeRef], is_asked_for: bool) -> Vec<String> {
    let mut parts: Vec<String> = Vec::new();
    let (mut skip_to, mut last_run) = (0, None);
    for el in roots.iter().flat_map(|root| root.subtree()) {
        if el.at < skip_to || el.is_window() {
            continue;
        }
        let mut said = says(el, is_asked_for && roots.contains(&el));
        // What is inside a field or a text only says its words again.
        let has_words = said.iter().any(|text| !text::is_blank(text));
        if el.is_closed_menu() || el.is_repeat() || (has_words && (el.takes_text() || el.is_text()))
        {
            skip_to = el.span().end;
        }
        let is_run = el.in_web() && el.is_any(&["AXStaticText", "AXLink", "AXListMarker"]);
        said.retain(|text| is_run || !text::is_blank(text));
        for text in said {
            let glue = last_run
                .zip(parts.last())
                .filter(|_| is_run)
                .and_then(|(before, so_far)| glue(before, el, so_far, &text));
            match glue.zip(parts.last_mut()) {
                Some((glue, so_far)) => so_far.extend([glue, &text]),
                None => parts.push(text),
            }
            last_run = is_run.then_some(el);
        }
    }
    parts.retain(|part| !text::is_blank(part));
    parts
}

fn says(el: NodeRef, is_asked_for: bool) -> Vec<String> {
    let shows_value = el.is_input()
        || el.is_text()
        || (el.is_any(&["AXCell", "AXListMarker"])
            && el.children == 0
            && el.value_text() != el.own_name())
        || (el.is_control() && el.value_text().is_some())
        || el.is_any(&["AXProgressIndicator", "AXLevelIndicator"]);
    let value = el
        .switch_state()
        .map(|state| state.word())
        .or(el.shown_value())
        .map(Into::into);
    let value = value.or_else(|| el.value_string().filter(|_| shows_value));
    let has_text = |inner: NodeRef| inner.words().is_some();
    let name = el.own_name().filter(|_| match value {
        Some(_) => !el.is_text() && (!is_asked_for || !el.is_input()),
        None => !(el.descendants().take(8).any(has_text) || (is_asked_for && el.takes_text())),
    });
    name.map(String::from)
        .into_iter()
        .chain(value.map(String::from))
        .collect()
}

fn overlap_in_height(a: NodeRef, b: NodeRef) -> bool {
    a.area()
        .zip(b.area())
        .is_some_and(|(a, b)| a.y.max(b.y) + 3.0 < a.bottom().min(b.bottom()))
}

/// The paragraph, cell or block of code that a run of a page's text is a part of.
fn block(run: NodeRef<'_>) -> Option<NodeRef<'_>> {
    let is_inline = |el: &NodeRef| {
        let beside_text = || {
            [el.previous(), el.next()]
                .into_iter()
                .flatten()
                .any(|other| {
                    other.is_text() && (overlap_in_height(*el, other) || other.area().is_none())
                })
        };
        let is_style = el
            .subrole
            .as_deref()
            .is_some_and(|subrole| subrole.ends_with("StyleGroup"));
        el.is_any(&["AXLink", "AXStaticText"]) || (el.is("AXGroup") && (is_style || beside_text()))
    };
    run.lineage().skip(1).find(|up| !is_inline(up))
}

/// What goes between two runs that read on, one after the other.
fn glue(before: NodeRef, run: NodeRef, so_far: &str, text: &str) -> Option<&'static str> {
    let has_space = so_far.ends_with(char::is_whitespace) || text.starts_with(char::is_whitespace);
    let is_apart = before
        .area()
        .zip(run.area())
        .is_some_and(|(a, b)| b.x - a.right() > 6.0 || a.x - b.right() > 6.0);
    match () {
        () if before.is("AXListMarker") => Some(if has_space { "" } else { " " }),
        () if block(before) != block(run) => None,
        () if has_space => Some(""),
        () if overlap_in_height(before, run) => Some(
            if is_apart && !text.starts_with(|c: char| c.is_ascii_punctuation()) {
                " "
            } else {
                ""
            },
        ),
        () => None,
    }
}

/// The table that an element is, or the only one in it.
pub fn table(el: NodeRef<'_>) -> Option<NodeRef<'_>> {
    let has_rows = |el: &NodeRef| el.is_list() && el.descendants().any(NodeRef::is_row);
    match surface::outermost(el.subtree().filter(has_rows))[..] {
        [only] => Some(only),
        _ => None,
    }
}

/// Its header, if it has one apart, and its rows. An empty cell is an empty text.
pub fn rows(table: NodeRef) -> Vec<Vec<String>> {
    let cell = |el: NodeRef| {
        let input = el.subtree().take(8).find(|inner| inner.is_input());
        let alone = input.filter(|input| {
            el.descendants()
                .all(|other| input.holds(other) || other.words().is_none())
        });
        let texts = parts(&[alone.unwrap_or(el)], true);
        Vec::from_iter(texts.iter().map(|text| text.trim())).join(" ")
    };
    let is_header = |el: &NodeRef| {
        el.is("AXGroup")
            && !el.in_web()
            && !el.is_row()
            && el.children > 0
            && el.children().all(|title| title.is("AXButton"))
    };
    let rows = surface::outermost(table.descendants().filter(|el| el.is_row()));
    let rows = table.children().find(is_header).into_iter().chain(rows);
    rows.map(|row| match row.children {
        0 => vec![cell(row)],
        _ => row.children().map(cell).collect(),
    })
    .collect()
}
