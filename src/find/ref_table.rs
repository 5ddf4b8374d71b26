//! The stored table of refs: which element each stands for, kept up to date by every read.

use crate::backends::contract::{App, Guard};
use crate::error::Result;
use crate::session::Session;
use crate::session::store::Stored;
use crate::tree::element::ElementKind;
use crate::tree::element::GuardedElement;
use crate::tree::identity::{IdentityIndex, Loss, RefRecord};
use crate::tree::reading::Reading;
use crate::tree::reference::{MOST_REFS, Ref};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap, HashSet};

const FILE: &str = "refs";
/// An app with more refs than this gets a file of its own, so that commands in other apps do not load them.
const MOST_SHARED: usize = 100;
const MOST_APART: usize = 16;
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
    /// The apps that have a file of their own, the latest last, with their first and last ref.
    #[serde(default)]
    apart: Vec<(i32, Ref, Ref)>,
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
        // A read without recognition says nothing about recognised text.
        let can_show = |element: &GuardedElement| {
            element.nature != ElementKind::Spot || reading.tree.has_recognised_text
        };
        let ours = |entry: &Entry| entry.seen.element.pid() == pid && can_show(&entry.seen.element);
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

    /// Moves an app's refs to its own file, if they are many.
    fn set_apart(&mut self, session: &Session, pid: i32) -> Result<()> {
        let is_its = |entry: &Entry| entry.seen.element.pid() == pid;
        if self.entries.values().filter(|entry| is_its(entry)).count() <= MOST_SHARED {
            return Ok(());
        }
        let (entries, others) = std::mem::take(&mut self.entries)
            .into_iter()
            .partition(|(_, entry)| is_its(entry));
        self.entries = others;
        let own = Self {
            entries,
            apps: self.apps.remove_entry(&pid).into_iter().collect(),
            ..Self::default()
        };
        session.state.write(&own_file(pid), &own)?;
        session
            .state
            .desktop
            .store
            .prune(&format!("{FILE}-of-"), MOST_APART);
        let ends = own
            .entries
            .keys()
            .next()
            .zip(own.entries.keys().next_back());
        self.apart
            .extend(ends.map(|(first, last)| (pid, *first, *last)));
        self.apart
            .drain(..self.apart.len().saturating_sub(MOST_APART));
        Ok(())
    }

    fn remove(&mut self, reference: Ref) -> Option<(RefRecord, App)> {
        let Entry { seen, .. } = self.entries.remove(&reference)?;
        let app = self.apps.remove(&seen.element.pid());
        Some((seen, app.unwrap_or_default()))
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
    update(session, reading.app.pid, |table| {
        table.follow(reading, wanted, are_shown, revive, reserve)
    })
}

fn own_file(pid: i32) -> String {
    format!("{FILE}-of-{pid}")
}

/// Changes the table, with all the refs of one app in it.
fn update<T>(
    session: &Session,
    pid: i32,
    change: impl FnOnce(&mut Table) -> Result<T>,
) -> Result<T> {
    session.state.update(FILE, |table: &mut Table| {
        if table.apart.extract_if(.., |(own, ..)| *own == pid).count() > 0 {
            let own: Table = session.state.read(&own_file(pid))?;
            table.entries.extend(own.entries);
            table.apps.extend(own.apps);
        }
        let answer = change(table)?;
        for pid in Vec::from_iter(table.apps.keys().copied()) {
            table.set_apart(session, pid)?;
        }
        Ok(answer)
    })
}

/// What a ref stood for when it was last seen, and in which app.
pub fn look_up(session: &Session, reference: Ref) -> Result<Option<(RefRecord, App)>> {
    let mut table: Table = session.state.read(FILE)?;
    if let Some(found) = table.remove(reference) {
        return Ok(Some(found));
    }
    let may_hold = |(_, first, last): &&(i32, Ref, Ref)| (*first..=*last).contains(&reference);
    for (pid, ..) in table.apart.iter().rev().filter(may_hold) {
        if let Some(found) = session
            .state
            .read::<Table>(&own_file(*pid))?
            .remove(reference)
        {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// Keeps the ref of a field whose value names its row, and which is about to be written to. It
/// only saves a ref from going stale, so it may fail.
pub fn note_edit(session: &Session, field: &GuardedElement) {
    if field.is_named_by_value() {
        let _ = update(session, field.pid(), |table| {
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
