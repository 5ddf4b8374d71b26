//! What differs between two snapshots. Lines are paired by ref, so this takes near-linear time.

use super::Line;
use super::line::indent;
use crate::text;
use crate::tree::NodeRef;
use crate::tree::coverage::Extent;
use crate::tree::reference::Ref;
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};

const FOCUSED: &str = " [focused]";

/// A line as a later diff needs it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Row {
    #[serde(rename = "ref", skip_serializing_if = "Option::is_none")]
    pub reference: Option<Ref>,
    pub depth: u32,
    pub text: String,
    #[serde(default, skip_serializing_if = "is_zero")]
    digest: u64,
    /// The read stopped after it, so nothing is known of what follows.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    ends_read: bool,
    #[serde(default, skip_serializing_if = "Standing::is_plain")]
    standing: Standing,
    /// Its value, if the text has only the ends of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    whole_value: Option<String>,
}

/// What a line is worth where a read ran out of time, and so has holes anywhere.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Standing {
    /// Every read has it if it is there, since it is read first.
    leads: bool,
    /// Its read ran out of time, and whether before the end of this element.
    cut: Option<bool>,
}

impl Standing {
    pub fn of(el: NodeRef) -> Self {
        let is_blocker = |up: NodeRef| up.modal || up.is_any(&["AXSheet", "AXPopover", "AXMenu"]);
        Self {
            leads: el.depth() <= 1 || el.lineage().any(is_blocker),
            cut: el.tree.ran_out_of_time().then(|| !el.is_whole(Extent::All)),
        }
    }

    fn is_plain(&self) -> bool {
        *self == Self::default()
    }
}

fn is_zero(digest: &u64) -> bool {
    *digest == 0
}

impl Row {
    /// A line that stands for no element.
    pub fn plain(text: String) -> Self {
        Self::new(None, text)
    }

    pub fn new(reference: Option<Ref>, text: String) -> Self {
        Self {
            reference,
            depth: 0,
            text,
            digest: 0,
            ends_read: false,
            standing: Standing::default(),
            whole_value: None,
        }
    }
}

impl From<&Line> for Row {
    fn from(line: &Line) -> Self {
        Self {
            reference: line.node().and_then(|node| node.reference),
            depth: line.depth(),
            text: line.text(),
            digest: line.node().map_or(0, |node| node.digest),
            ends_read: false,
            standing: line.node().map(|node| node.standing).unwrap_or_default(),
            whole_value: line.node().and_then(|node| node.whole_value.clone()),
        }
    }
}

/// Says of some rows that they are only the start of what there is.
pub fn mark_unfinished(rows: &mut [Row]) {
    if let Some(last) = rows.last_mut() {
        last.ends_read = true;
    }
}

pub fn is_unfinished(rows: &[Row]) -> bool {
    rows.last().is_some_and(|last| last.ends_read)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Added,
    Removed,
    Context,
}

#[derive(Debug, Clone, Serialize)]
pub struct Change {
    pub kind: Kind,
    #[serde(rename = "ref")]
    pub reference: Option<Ref>,
    pub depth: u32,
    pub text: String,
}

impl Change {
    pub fn line(&self) -> String {
        let sign = match self.kind {
            Kind::Added => '+',
            Kind::Removed => '-',
            Kind::Context => ' ',
        };
        format!("{sign} {}", indent(self.depth, &self.text))
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Key<'r> {
    Ref(Ref),
    /// The text, and how many lines before it have the same.
    Text(&'r str, usize),
}

fn keys(rows: &[Row]) -> impl Iterator<Item = Key<'_>> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    rows.iter().map(move |row| match row.reference {
        Some(reference) => Key::Ref(reference),
        None => {
            let count = counts.entry(&row.text).or_default();
            *count += 1;
            Key::Text(&row.text, *count)
        }
    })
}

/// The most pairs of an old and a new position that keep their order. The others have moved.
fn in_order(pairs: &[(usize, usize)]) -> Vec<(usize, usize)> {
    // `ends[n]` is the pair that best ends a run of n + 1.
    let mut ends: Vec<usize> = Vec::new();
    let mut before: Vec<Option<usize>> = Vec::with_capacity(pairs.len());
    for (at, (old, _)) in pairs.iter().enumerate() {
        let length = ends.partition_point(|end| pairs[*end].0 < *old);
        before.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        match ends.get_mut(length) {
            Some(end) => *end = at,
            None => ends.push(at),
        }
    }
    let run = std::iter::successors(ends.last().copied(), |at| before[*at]);
    let mut run: Vec<_> = run.map(|at| pairs[at]).collect();
    run.reverse();
    run
}

/// The changes, with `context` unchanged lines on each side of each. What lies beyond the end of an
/// unfinished side is no change.
pub fn compare(old: &[Row], new: &[Row], context: usize) -> Vec<Change> {
    if old.iter().chain(new).all(|row| row.standing.cut.is_none()) {
        return compare_all(old, new, context);
    }
    let whole = |rows: &[Row]| -> HashSet<Ref> {
        let whole = rows.iter().filter(|row| row.standing.cut != Some(true));
        whole.filter_map(|row| row.reference).collect()
    };
    let in_both = &whole(old) & &whole(new);
    let comparable = |rows: &[Row]| -> Vec<Row> {
        let is_sure =
            |row: &&Row| row.standing.leads || row.reference.is_some_and(|r| in_both.contains(&r));
        rows.iter()
            .filter(is_sure)
            .map(|row| Row {
                ends_read: false,
                ..row.clone()
            })
            .collect()
    };
    compare_all(&comparable(old), &comparable(new), context)
}

fn compare_all(old: &[Row], new: &[Row], context: usize) -> Vec<Change> {
    let old_at: HashMap<Key, usize> = keys(old).zip(0..).collect();
    let paired = keys(new)
        .zip(0..)
        .filter_map(|(key, at)| Some((*old_at.get(&key)?, at)));
    let mut all: Vec<(Kind, &Row)> = Vec::with_capacity(new.len());
    let mut excerpts: HashMap<usize, String> = HashMap::new();
    let mut next = (0, 0);
    for (was, is) in in_order(&paired.collect::<Vec<_>>()) {
        all.extend(old[next.0..was].iter().map(|row| (Kind::Removed, row)));
        all.extend(new[next.1..is].iter().map(|row| (Kind::Added, row)));
        next = (was + 1, is + 1);
        let (was, is) = (&old[was], &new[is]);
        let unfocused = |row: &Row| (row.text.replacen(FOCUSED, "", 1), row.digest);
        if (&was.text, was.digest) == (&is.text, is.digest) {
            all.push((Kind::Context, is));
        } else if unfocused(was) == unfocused(is) {
            // Where the focus went says where it no longer is.
            all.push((
                if is.text.len() > was.text.len() {
                    Kind::Added
                } else {
                    Kind::Context
                },
                is,
            ));
        } else {
            excerpts.extend((all.len()..).zip(changed_parts(was, is).into_iter().flatten()));
            all.extend([(Kind::Removed, was), (Kind::Added, is)]);
        }
    }
    if !is_unfinished(new) {
        all.extend(old[next.0..].iter().map(|row| (Kind::Removed, row)));
    }
    if !is_unfinished(old) {
        all.extend(new[next.1..].iter().map(|row| (Kind::Added, row)));
    }
    let near_a_change = |at: usize| {
        let mut around = all
            .iter()
            .take(at + context + 1)
            .skip(at.saturating_sub(context));
        around.any(|(kind, _)| *kind != Kind::Context)
    };
    let shown = all.iter().enumerate().filter(|(at, _)| near_a_change(*at));
    shown
        .map(|(at, (kind, row))| Change {
            kind: *kind,
            reference: row.reference,
            depth: row.depth,
            text: excerpts.remove(&at).unwrap_or_else(|| row.text.clone()),
        })
        .collect()
}

/// The two lines with the part of the value that differs, if they would not show it.
fn changed_parts(was: &Row, is: &Row) -> Option<[String; 2]> {
    const AROUND: usize = 20;
    let name = is.text.split_once(" = ")?.0;
    let [old, new] = [was, is].map(|row| Some(Vec::from_iter(row.whole_value.as_ref()?.chars())));
    let (old, new) = old.zip(new).filter(|(old, new)| {
        old != new && was.text.replacen(FOCUSED, "", 1) == is.text.replacen(FOCUSED, "", 1)
    })?;
    let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let end = old[start..]
        .iter()
        .rev()
        .zip(new[start..].iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    Some([old, new].map(|value| {
        let part = String::from_iter(
            &value[start.saturating_sub(AROUND)..value.len() - end.saturating_sub(AROUND)],
        );
        format!("{name} = …{}…", text::quote(&text::cut(&part, 200)))
    }))
}

pub fn count(changes: &[Change], kind: Kind) -> usize {
    changes.iter().filter(|change| change.kind == kind).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each word is a line; one that starts with a digit has that ref. A final `…` ends the read.
    fn diff(old: &str, new: &str) -> Vec<String> {
        let row = |word: &str| Row::new(Ref::parse(&format!("@e{}", &word[..1])).ok(), word.into());
        let rows = |words: &str| {
            let mut rows: Vec<_> = words.trim_end_matches('…').split(' ').map(row).collect();
            if words.ends_with('…') {
                mark_unfinished(&mut rows);
            }
            rows
        };
        let changes = compare(&rows(old), &rows(new), 1);
        changes.iter().map(Change::line).collect()
    }

    #[test]
    fn a_changed_element_is_a_pair_between_two_lines_of_context() {
        let changed = diff("1a 2b 3off 4d 5e", "1a 2b 3on 4d 5e");
        assert_eq!(changed, ["  2b", "- 3off", "+ 3on", "  4d"]);
        assert!(diff("1a x x", "1a x x").is_empty());
    }

    #[test]
    fn what_one_side_did_not_read_is_no_change() {
        assert_eq!(diff("1off 2b…", "1on 2b 3c x"), ["- 1off", "+ 1on", "  2b"]);
        assert_eq!(diff("1a 2b 3c 4d", "1a 3c…"), ["  1a", "- 2b", "  3c"]);
        assert_eq!(diff("1a 2b…", "1a"), ["  1a", "- 2b"]);
    }

    #[test]
    fn a_move_is_one_removal_and_one_addition() {
        let moved = diff("1a 2b 3c 4d", "2b 3c 4d 1a");
        assert_eq!(moved, ["- 1a", "  2b", "  4d", "+ 1a"]);
    }
}
