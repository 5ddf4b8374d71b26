//! What a person would see of an app, and how two such views differ.

use super::diff::{self, Change, Kind, Row};
use super::{Filter, Line, Outline};
use crate::output;
use crate::text;
use crate::tree::reading::Reading;
use crate::tree::reference::{MOST_REFS, Ref};
use crate::tree::surface;
use serde::Serialize;
use std::collections::{HashMap, HashSet};

const MOST_LINES: usize = 40;
/// When not all lines fit, what has gone matters least.
const MOST_REMOVALS: usize = 3;

/// What a person would see of an app.
#[derive(Default)]
pub struct ViewState {
    /// The process and the window that `rows` show.
    subject: (i32, Option<u32>),
    /// The titles of the windows.
    outside: Vec<Row>,
    /// The app in front, if it is another.
    front: Option<String>,
    rows: Vec<Row>,
    /// `rows` without their refs, which only the last of several looks needs.
    plain: Vec<Row>,
    has_shortfall: bool,
}

pub fn outline(reading: &Reading) -> Outline<'_> {
    let filter = Filter {
        most: Some(MOST_REFS),
        ..Filter::default()
    };
    Outline::new(reading, &surface::everything_shown(reading), filter)
}

fn rows(outline: &Outline, lines: &[Line]) -> Vec<Row> {
    let nodes = lines.iter().filter(|line| line.node().is_some());
    let mut rows: Vec<Row> = nodes.map(Row::from).collect();
    if outline.is_unfinished {
        diff::mark_unfinished(&mut rows);
    }
    rows
}

impl ViewState {
    /// Without refs.
    pub fn glance(reading: &Reading) -> Self {
        Self::without_refs(reading, &outline(reading))
    }

    fn without_refs(reading: &Reading, outline: &Outline) -> Self {
        let front = reading
            .apps
            .apps
            .iter()
            .find(|app| app.active && app.pid != reading.app.pid);
        let front = front.map(|app| format!("[app in front] {}", text::quote(&app.name)));
        let mut windows: Vec<_> = reading.tree.windows().collect();
        windows.sort_by_key(|window| window.window_id);
        let titles = windows
            .iter()
            .map(|window| window.own_name().unwrap_or_default());
        let titles = titles.map(|title| format!("[window] {}", text::brief(title)));
        let window = reading.window();
        Self {
            subject: (reading.app.pid, window.and_then(|window| window.window_id)),
            outside: titles.map(Row::plain).collect(),
            front,
            rows: Vec::new(),
            plain: rows(outline, &outline.lines(&HashMap::new())),
            has_shortfall: outline.shortfall.is_some(),
        }
    }

    /// `lines` are those of the reading's [`outline`], with refs.
    pub fn new(outline: &Outline, lines: &[Line]) -> Self {
        Self {
            rows: rows(outline, lines),
            ..Self::without_refs(outline.reading, outline)
        }
    }

    pub fn is_blank(&self) -> bool {
        self.subject.0 == 0
    }

    pub fn looks_like(&self, other: &Self) -> bool {
        (self.subject, &self.outside, &self.plain) == (other.subject, &other.outside, &other.plain)
    }
}

#[derive(Debug, Serialize)]
pub struct Changes {
    pub changed: bool,
    /// False if the app was not seen at rest when the wait ended.
    pub settled: bool,
    /// False if part of the window could not be read.
    pub complete: bool,
    pub added: usize,
    pub removed: usize,
    /// At most 40. What was inside a removed element is not listed.
    pub lines: Vec<Change>,
    /// How many lines did not fit.
    pub omitted: usize,
}

impl Changes {
    /// `now` is blank if the app is gone.
    pub fn new(before: &ViewState, now: ViewState, settled: bool) -> Self {
        // What is in another window has not been removed; it is only no longer what we look at.
        let old_rows: &[Row] = if before.subject == now.subject {
            &before.rows
        } else {
            &[]
        };
        let mut lines = diff::compare(&before.outside, &now.outside, 0);
        let came_forward = now
            .front
            .filter(|front| before.front.as_ref() != Some(front));
        lines.extend(diff::compare(
            &[],
            came_forward.map(Row::plain).as_slice(),
            0,
        ));
        // An app whose last window has closed has only its menu bar left, which is no news.
        if !now.outside.is_empty() || before.outside.is_empty() {
            lines.extend(diff::compare(old_rows, &now.rows, 0));
        }
        Self {
            settled,
            complete: !now.has_shortfall && !diff::is_unfinished(old_rows),
            ..Self::of(lines)
        }
    }

    /// For what is not a window's content: lines with their refs, before and after.
    pub fn between(old: Vec<(Option<Ref>, String)>, new: Vec<(Option<Ref>, String)>) -> Self {
        let rows =
            |lines: Vec<_>| Vec::from_iter(lines.into_iter().map(|(r, text)| Row::new(r, text)));
        Self::of(diff::compare(&rows(old), &rows(new), 0))
    }

    pub fn of(lines: Vec<Change>) -> Self {
        let (added, removed) = (
            diff::count(&lines, Kind::Added),
            diff::count(&lines, Kind::Removed),
        );
        let mut lines = without_inner_removals(lines);
        let all = lines.len();
        if all > MOST_LINES {
            let (is_gone, mut removals) = (is_gone(&lines), 0);
            lines.retain(|line| {
                removals += usize::from(is_gone(line));
                !is_gone(line) || removals <= MOST_REMOVALS
            });
            lines.truncate(MOST_LINES);
        }
        Self {
            changed: all > 0,
            settled: true,
            complete: true,
            added,
            removed,
            omitted: all - lines.len(),
            lines,
        }
    }

    pub fn text(&self) -> String {
        let omitted = format!(
            "note: {} more lines changed; run `snapshot -i`",
            self.omitted
        );
        let remarks = [
            (!self.changed && self.complete, "no changes"),
            (!self.changed && !self.complete, "no change was seen"),
            (self.omitted > 0, &omitted),
            (
                !self.settled,
                "note: the app was still changing when the wait ended (not settled)",
            ),
            (!self.complete, "note: part of the window could not be read"),
        ];
        let remarks = remarks
            .iter()
            .filter(|remark| remark.0)
            .map(|remark| remark.1.to_owned());
        output::lines(self.lines.iter().map(Change::line).chain(remarks))
    }
}

/// A test for the lines of elements that have gone, as against the old halves of changed ones.
fn is_gone(lines: &[Change]) -> impl Fn(&Change) -> bool + use<> {
    let added = lines.iter().filter(|line| line.kind == Kind::Added);
    let added: HashSet<Ref> = added.filter_map(|line| line.reference).collect();
    move |line| line.kind == Kind::Removed && line.reference.is_some_and(|r| !added.contains(&r))
}

/// A closed sheet or menu is one line, not one for everything that it held.
fn without_inner_removals(mut lines: Vec<Change>) -> Vec<Change> {
    let is_gone = is_gone(&lines);
    let mut gone_at: Option<u32> = None;
    lines.retain(|line| {
        let is_inner = is_gone(line) && gone_at.is_some_and(|depth| line.depth > depth);
        if !is_inner {
            gone_at = is_gone(line).then_some(line.depth);
        }
        !is_inner
    });
    lines
}
