//! The stored table of refs: which element each stands for, kept up to date by every read.

use crate::backends::contract::{App, Guard};
use crate::error::Result;
use crate::session::Session;
use crate::session::store::Stored;
use crate::tree::element::GuardedElement;
use crate::tree::identity::{IdentityIndex, Loss, RefRecord};
use crate::tree::reading::Reading;
use crate::tree::reference::{MOST_REFS, Ref};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap, HashSet};

const FILE: &str = "refs";
#[derive(Serialize, Deserialize)]
struct Entry {
    seen: RefRecord,
    /// When, counted in looks.
    look: u64,
    /// The look in which a caller was last given it, or 0.
    #[serde(default)]
    shown: u64,
}

#[derive(Default, Serialize, Deserialize)]
struct Table {
    looks: u64,
    last: u64,
    apps: BTreeMap<i32, App>,
    entries: BTreeMap<Ref, Entry>,
}

impl Stored for Table {}

/// The last number given out. It has a file of its own, so that losing the table repeats no number.
#[derive(Default, Serialize, Deserialize)]
struct Counter(u64);

impl Stored for Counter {}

impl Table {
    /// Finds the known elements in a reading, and gives the `wanted` ones that are new a ref.
    fn follow(
        &mut self,
        reading: &Reading,
        wanted: &[usize],
        are_shown: bool,
        revive: Option<Ref>,
        reserve: impl FnOnce(u64, u64) -> Result<u64>,
    ) -> Result<HashMap<usize, Ref>> {
        let pid = reading.app.pid;
        let wanted = &wanted[..wanted.len().min(MOST_REFS)];
        let ours = |entry: &Entry| entry.seen.element.pid() == pid;
        let known = self.entries.values().filter(|entry| ours(entry));
        let index = IdentityIndex::new(reading, known.map(|entry| &entry.seen), wanted);
        let mut named: HashMap<usize, Ref> = HashMap::new();
        let known = self.entries.iter().filter(|(_, entry)| ours(entry));
        let mut lost: Vec<_> = known.map(|(number, entry)| (*number, entry)).collect();
        // Of two refs that fit one element, the one seen last is the one that an agent holds.
        lost.sort_by_key(|(_, entry)| std::cmp::Reverse(entry.look));
        for allow_change in [false, true] {
            lost.retain(|(number, entry)| {
                let found = match allow_change {
                    false => index.unchanged(&entry.seen, revive == Some(*number)),
                    true => index.changed(&entry.seen),
                };
                found.is_none_or(|at| *named.entry(at).or_insert(*number) != *number)
            });
        }
        let losses = lost
            .iter()
            .filter_map(|(number, e)| Some((*number, index.loss(&e.seen)?)));
        for (number, loss) in losses.collect::<Vec<_>>() {
            self.entries.entry(number).and_modify(|Entry { seen, .. }| {
                seen.gone = true;
                if matches!(loss, Loss::AmongTwins) {
                    seen.twins = seen.twins.max(2);
                }
            });
        }

        let new: Vec<usize> = wanted
            .iter()
            .copied()
            .filter(|at| !named.contains_key(at))
            .collect();
        if !new.is_empty() {
            let first = reserve(self.last, new.len() as u64)?;
            self.last = first + new.len() as u64 - 1;
            named.extend(new.into_iter().zip((first..).map(Ref)));
        }
        self.looks += 1;
        for (at, number) in &named {
            if let Some(seen) = index.record(*at) {
                let look = self.looks;
                let shown = self.entries.get(number).map_or(0, |entry| entry.shown);
                self.entries.insert(*number, Entry { seen, look, shown });
            }
        }
        self.apps.insert(pid, reading.app.clone());
        self.looks += 1;
        for number in wanted.iter().filter_map(|at| named.get(at)) {
            if let Some(entry) = self.entries.get_mut(number) {
                entry.look = self.looks;
                entry.shown = if are_shown { self.looks } else { entry.shown };
            }
        }
        self.trim();
        named.retain(|_, number| self.entries.contains_key(number));
        Ok(named)
    }

    fn latest(&self, when: fn(&Entry) -> u64) -> impl Iterator<Item = Ref> {
        let mut by_age: Vec<_> = self.entries.iter().map(|(n, e)| (when(e), *n)).collect();
        by_age.retain(|(look, _)| *look > 0);
        by_age.sort_unstable();
        by_age.into_iter().rev().take(MOST_REFS).map(|(_, n)| n)
    }

    /// Keeps the refs that were seen last, and those that were shown last.
    fn trim(&mut self) {
        let (seen, shown) = (self.latest(|e| e.look), self.latest(|e| e.shown));
        let kept: HashSet<Ref> = seen.chain(shown).collect();
        self.entries.retain(|number, _| kept.contains(number));
        let pids: Vec<i32> = self
            .entries
            .values()
            .map(|e| e.seen.element.pid())
            .collect();
        self.apps.retain(|pid, _| pids.contains(pid));
    }
}

/// [`Table::follow`] on the stored table.
pub fn follow(
    session: &Session,
    reading: &Reading,
    wanted: &[usize],
    revive: Option<Ref>,
) -> Result<HashMap<usize, Ref>> {
    follow_stored(session, reading, wanted, true, revive)
}

/// The same for elements that are only compared.
pub fn follow_unshown(
    session: &Session,
    reading: &Reading,
    wanted: &[usize],
) -> Result<HashMap<usize, Ref>> {
    follow_stored(session, reading, wanted, false, None)
}

fn follow_stored(
    session: &Session,
    reading: &Reading,
    wanted: &[usize],
    are_shown: bool,
    revive: Option<Ref>,
) -> Result<HashMap<usize, Ref>> {
    let reserve = |at_least: u64, count: u64| {
        session
            .state
            .update("ref-counter", |counter: &mut Counter| {
                let first = counter.0.max(at_least).min(u64::MAX / 2) + 1;
                counter.0 = first + count - 1;
                Ok(first)
            })
    };
    session.state.update(FILE, |table: &mut Table| {
        table.follow(reading, wanted, are_shown, revive, reserve)
    })
}

/// What a ref stood for when it was last seen, and in which app.
pub fn look_up(session: &Session, reference: Ref) -> Result<Option<(RefRecord, App)>> {
    let mut table: Table = session.state.read(FILE)?;
    Ok(table.entries.remove(&reference).map(|Entry { seen, .. }| {
        let app = table.apps.remove(&seen.element.pid());
        (seen, app.unwrap_or_default())
    }))
}

/// Keeps the ref of a field whose value names its row, and which is about to be written to. It
/// only saves a ref from going stale, so it may fail.
pub fn note_edit(session: &Session, field: &GuardedElement) {
    if field.is_named_by_value() {
        let _ = session.state.update(FILE, |table: &mut Table| {
            for Entry { seen, .. } in table.entries.values_mut() {
                let (known, now) = (&seen.element.guard, &field.guard);
                let place = |guard: &Guard| {
                    (
                        guard.pid,
                        guard.window_id,
                        guard.path.get(1..).map(<[_]>::to_vec),
                    )
                };
                seen.being_edited |= seen.element.is_named_by_value() && place(known) == place(now);
            }
            Ok(())
        });
    }
}
