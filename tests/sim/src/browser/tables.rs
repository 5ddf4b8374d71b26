//! What Chromium adds to tables, outlines and lists on macOS.

use super::tree::{Element, link};
use crate::desktop::{Rect, Value};

fn links(indices: impl IntoIterator<Item = usize>) -> Value {
    Value::List(indices.into_iter().map(link).collect())
}

pub fn complete(elements: &mut Vec<Element>) {
    let mut children = vec![Vec::new(); elements.len()];
    for (index, element) in elements.iter().enumerate() {
        element
            .parent
            .into_iter()
            .for_each(|parent| children[parent].push(index));
    }
    for index in 0..children.len() {
        let role = elements[index].role;
        let members = match role {
            "AXList" => children[index].clone(),
            "AXTable" | "AXOutline" => below(elements, &children, index, "AXRow"),
            _ => continue,
        };
        let is_selected = |member: &usize| {
            elements[*member]
                .get("AXSelected")
                .is_some_and(Value::is_on)
        };
        let (all, selected) = (
            links(members.clone()),
            links(members.iter().copied().filter(is_selected)),
        );
        // All count as visible, wherever they lie.
        let lists = match role {
            "AXList" => vec![("AXVisibleChildren", all), ("AXSelectedChildren", selected)],
            "AXOutline" => vec![("AXRows", all), ("AXSelectedRows", selected)],
            _ => vec![
                ("AXRows", all.clone()),
                ("AXVisibleRows", all),
                ("AXSelectedRows", selected),
            ],
        };
        elements[index].attributes.extend(lists);
        for (number, &row) in members.iter().enumerate().filter(|_| role != "AXList") {
            elements[row].set("AXIndex", Value::Int(number as i64));
        }
        if role == "AXTable" {
            let rows: Vec<_> = members
                .iter()
                .map(|row| below(elements, &children, *row, "AXCell"))
                .collect();
            add_columns(elements, index, &rows);
        }
    }
}

/// The descendants with a role, less those of a table within.
fn below(elements: &[Element], children: &[Vec<usize>], root: usize, role: &str) -> Vec<usize> {
    let (mut found, mut pending): (_, Vec<_>) = (Vec::new(), children[root].iter().rev().collect());
    while let Some(&index) = pending.pop() {
        found.extend(Some(index).filter(|_| elements[index].role == role));
        if elements[index].role != "AXTable" {
            pending.extend(children[index].iter().rev());
        }
    }
    found
}

/// Lists each cell again under a column, and each column header once more under a group.
fn add_columns(elements: &mut Vec<Element>, table: usize, rows: &[Vec<usize>]) {
    let mut columns: Vec<Vec<usize>> = Vec::new();
    for (row, cells) in rows.iter().enumerate() {
        columns.resize(columns.len().max(cells.len()), Vec::new());
        for (column, &cell) in cells.iter().enumerate() {
            for (name, location) in [("AXRowIndexRange", row), ("AXColumnIndexRange", column)] {
                elements[cell].set(
                    name,
                    Value::Range {
                        location,
                        length: 1,
                    },
                );
            }
            columns[column].push(cell);
        }
    }
    let headers = rows
        .iter()
        .flatten()
        .copied()
        .filter(|cell| elements[*cell].is_column_header);
    let (headers, first) = (headers.collect(), elements.len());
    let holders = columns.into_iter().map(|cells| ("AXColumn", cells));
    for (number, (role, cells)) in holders.chain([("AXGroup", headers)]).enumerate() {
        let frame = cells
            .iter()
            .map(|cell| elements[*cell].frame)
            .reduce(Rect::union);
        elements.push(Element {
            key: format!("{} {role} {number}", elements[table].key),
            parent: Some(table),
            role,
            frame: frame.unwrap_or(elements[table].frame),
            attributes: vec![("AXChildren", links(cells)), ("AXEnabled", true.into())],
            actions: vec!["AXShowMenu".to_owned(), "AXScrollToVisible".to_owned()],
            ..Element::default()
        });
    }
    let header = elements.len() - 1;
    elements[table].attributes.extend([
        ("AXColumns", links(first..header)),
        ("AXHeader", link(header)),
    ]);
}
