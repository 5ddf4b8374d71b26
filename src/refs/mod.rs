//! Refs: short names for elements, which follow their element from read to read or go stale.

mod identity;

use crate::backends::contract::{App, Apps, Guard, Roots, Viewport, now_ms};
use crate::context::Context;
use crate::desktop::reader::{self, Reader, Reading};
use crate::desktop::target::{Target, TargetFlags};
use crate::error::{Code, Error, Result};
use crate::state::Stored;
use crate::text;

use crate::tree::element::Element;
use crate::wait::{self, Timing};
pub use identity::Sighting;
use identity::{Census, Loss};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap};
use std::fmt;

/// The most refs that are kept. Those seen longest ago go first.
pub const MOST_REFS: usize = 5000;
/// How long after an action a tree may still be catching up with it.
const FRESHNESS_MS: u64 = 2000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Ref(u64);

impl Ref {
    pub fn parse(text: &str) -> Result<Self> {
        let digits = text.trim().strip_prefix("@e");
        let digits = digits.filter(|digits| digits.bytes().all(|b| b.is_ascii_digit()));
        let number = digits.and_then(|digits| digits.parse().ok());
        number.map(Self).ok_or_else(|| {
            let text = text::quote(&text::cut(text, 40));
            Error::usage(format!("{text} is not a ref: a ref looks like @e5"))
                .hint("Run `macos-agent snapshot -i` to get refs.")
        })
    }
}

impl fmt::Display for Ref {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "@e{}", self.0)
    }
}

impl From<Ref> for String {
    fn from(reference: Ref) -> Self {
        reference.to_string()
    }
}

impl TryFrom<String> for Ref {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        Self::parse(&text)
    }
}

#[derive(Serialize, Deserialize)]
struct Entry {
    seen: Sighting,
    /// When, counted in looks.
    look: u64,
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

/// When an action last reached the desktop, in Unix milliseconds.
#[derive(Default, Serialize, Deserialize)]
struct LastAction(u64);

impl Stored for LastAction {}

impl Table {
    /// Finds the known elements in a reading, and gives the `wanted` ones that are new a ref.
    fn follow(
        &mut self,
        reading: &Reading,
        wanted: &[usize],
        revive: Option<Ref>,
        reserve: impl FnOnce(u64, u64) -> Result<u64>,
    ) -> Result<HashMap<usize, Ref>> {
        let pid = reading.app.pid;
        let wanted = &wanted[..wanted.len().min(MOST_REFS)];
        let ours = |entry: &Entry| entry.seen.element.pid() == pid;
        let known = self.entries.values().filter(|entry| ours(entry));
        let census = Census::new(reading, known.map(|entry| &entry.seen), wanted);
        let mut named: HashMap<usize, Ref> = HashMap::new();
        let known = self.entries.iter().filter(|(_, entry)| ours(entry));
        let mut lost: Vec<_> = known.map(|(number, entry)| (*number, entry)).collect();
        // Of two refs that fit one element, the one seen last is the one that an agent holds.
        lost.sort_by_key(|(_, entry)| std::cmp::Reverse(entry.look));
        for allow_change in [false, true] {
            lost.retain(|(number, entry)| {
                let found = match allow_change {
                    false => census.unchanged(&entry.seen, revive == Some(*number)),
                    true => census.changed(&entry.seen),
                };
                found.is_none_or(|at| *named.entry(at).or_insert(*number) != *number)
            });
        }
        let losses = lost
            .iter()
            .filter_map(|(number, e)| Some((*number, census.loss(&e.seen)?)));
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
            if let Some(seen) = census.sighting(*at) {
                let look = self.looks;
                self.entries.insert(*number, Entry { seen, look });
            }
        }
        self.apps.insert(pid, reading.app.clone());
        self.trim(wanted.iter().filter_map(|at| named.get(at)));
        named.retain(|_, number| self.entries.contains_key(number));
        Ok(named)
    }

    fn trim<'a>(&mut self, shown: impl Iterator<Item = &'a Ref>) {
        self.looks += 1;
        for number in shown {
            self.entries
                .entry(*number)
                .and_modify(|e| e.look = self.looks);
        }
        let excess = self.entries.len().saturating_sub(MOST_REFS);
        let mut by_age: Vec<_> = self.entries.iter().map(|(n, e)| (e.look, *n)).collect();
        by_age.sort_unstable();
        for (_, number) in &by_age[..excess] {
            self.entries.remove(number);
        }
        let pids: Vec<i32> = self
            .entries
            .values()
            .map(|e| e.seen.element.pid())
            .collect();
        self.apps.retain(|pid, _| pids.contains(pid));
    }
}

fn follow(
    ctx: &Context,
    reading: &Reading,
    wanted: &[usize],
    revive: Option<Ref>,
) -> Result<HashMap<usize, Ref>> {
    let reserve = |at_least: u64, count: u64| {
        ctx.update_state("ref-counter", |counter: &mut Counter| {
            let first = counter.0.max(at_least).min(u64::MAX / 2) + 1;
            counter.0 = first + count - 1;
            Ok(first)
        })
    };
    ctx.update_state("refs", |table: &mut Table| {
        table.follow(reading, wanted, revive, reserve)
    })
}

/// The refs of a reading's elements, by position: those they had, and new ones for the `wanted`.
/// The reading must have every field, as from [`reader::front_plan`].
pub fn assign(ctx: &Context, reading: &Reading, wanted: &[usize]) -> Result<HashMap<usize, Ref>> {
    follow(ctx, reading, wanted, None)
}

/// Likewise for one element.
pub fn assign_one(ctx: &Context, reading: &Reading, at: usize) -> Result<Option<Ref>> {
    Ok(assign(ctx, reading, &[at])?.remove(&at))
}

/// The app and window of a ref or, without one, those that the flags name.
pub fn target(ctx: &Context, reference: Option<Ref>, flags: &TargetFlags) -> Result<Target> {
    match reference {
        Some(reference) => Ok(Known::load(ctx, reference, flags)?.target()),
        None => flags.resolve(ctx),
    }
}

/// A ref with what it stood for when it was last seen.
pub struct Known {
    pub reference: Ref,
    pub seen: Sighting,
    pub app: App,
}

impl Known {
    /// Starts no tool. The target flags, if they name an app, must name the ref's.
    pub fn load(ctx: &Context, reference: Ref, flags: &TargetFlags) -> Result<Self> {
        let mut table: Table = ctx.read_state("refs")?;
        let entry = table
            .entries
            .remove(&reference)
            .ok_or_else(|| stale(format!("{reference} is not a known ref")).lasting())?;
        let app = table.apps.remove(&entry.seen.element.pid());
        let app = app.unwrap_or_default();
        let alone = Apps {
            apps: vec![app.clone()],
            ..Apps::default()
        };
        let query = flags.resolve(ctx)?.app;
        if flags.names_app() && query.candidates(&alone).is_empty() {
            let name = text::quote(&app.name);
            return Err(stale(format!("{reference} belongs to {name}, not to {query}")).lasting());
        }
        Ok(Self {
            reference,
            seen: entry.seen,
            app,
        })
    }

    pub fn target(&self) -> Target {
        let guard = &self.seen.element.guard;
        Target::window(guard.pid, guard.window_id)
    }

    /// Where it is in a reading. With `revive`, an element that had gone may have come back.
    pub fn find_in(&self, ctx: &Context, reading: &Reading, revive: bool) -> Result<Option<usize>> {
        let named = follow(ctx, reading, &[], revive.then_some(self.reference))?;
        let mut found = named.into_iter().filter(|(_, n)| *n == self.reference);
        Ok(found.next().map(|(at, _)| at))
    }

    /// Looks for it on screen and, if that shows too little, in its whole window.
    pub fn look(&self, ctx: &Context, revive: bool) -> Result<(Reading, Option<usize>)> {
        let reader = Reader::acting(ctx, self.target());
        let mut plan = reader::front_plan(Some(NEAR_THE_SCREEN));
        if self.seen.element.guard.window_id.is_none() {
            plan.roots = Roots::All;
        }
        loop {
            let reading = reader.read(&plan)?;
            let found = self.find_in(ctx, &reading, revive)?;
            if found.is_some() || plan.viewport.take().is_none() || !reading.has_gaps() {
                return Ok((reading, found));
            }
        }
    }

    /// Like [`Self::look`], failing as stale; just after an action it keeps looking for a while.
    pub fn find(&self, ctx: &Context) -> Result<(Reading, usize)> {
        let waited = wait::poll(ctx, Timing::new(freshness_left_ms(ctx), 150), || {
            let (reading, found) = self.look(ctx, false)?;
            Ok(found.map(|at| (reading, at)))
        })?;
        match (waited.value, waited.obstacle) {
            (Some(found), _) => Ok(found),
            (None, Some(obstacle)) if obstacle.code == Code::Timeout => Err(obstacle),
            (None, _) => Err(self.stale()),
        }
    }

    pub fn stale(&self) -> Error {
        let name = &self.seen.identity.name;
        let label = text::brief(&name.label);
        stale(format!(
            "{} is stale: [{}] {label} is gone, or can no longer be told from others",
            self.reference, name.role
        ))
    }
}

/// What is on screen, and a good deal around it: all of most windows.
pub const NEAR_THE_SCREEN: Viewport = Viewport {
    rows: 2,
    each: 2000,
    total: 2000,
};

fn stale(message: String) -> Error {
    Error::new(Code::StaleRef, message).hint("Run `macos-agent snapshot -i` for current refs.")
}

/// Keeps the ref of a field whose value names its row, and which is about to be written to. It
/// only saves a ref from going stale, so it may fail.
pub fn note_edit(ctx: &Context, field: &Element) {
    if field.is_named_by_value() {
        let _ = ctx.update_state("refs", |table: &mut Table| {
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

/// Notes that the desktop may be changing. It only buys patience, so it may fail.
pub fn note_action(ctx: &Context) {
    if ctx.site.is_shared() {
        let _ = ctx.write_state("last-action", &LastAction(now_ms()));
    }
}

/// For how much longer a suspicious read is worth repeating.
pub fn freshness_left_ms(ctx: &Context) -> u64 {
    let last: LastAction = ctx.read_state("last-action").unwrap_or_default();
    let left = last.0.saturating_add(FRESHNESS_MS).saturating_sub(now_ms());
    left.min(FRESHNESS_MS)
}
