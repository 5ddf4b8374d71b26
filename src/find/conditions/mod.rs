//! Checks a wait's conditions, walking a tree only as often as it must.

pub mod condition;
mod notification;
mod tree;
mod window;

use super::notifications::{SHOWN, Shown};
use super::refs::StoredRef;
use crate::backends::contract::{Field, Op, ReadPlan, Roots};
use crate::error::{Code, Result};
use crate::read::last_observed::LastObserved;
use crate::read::plan::{self, EVERYWHERE, ON_SCREEN};
use crate::read::reader::Reader;
use crate::session::Session;
use crate::tree::reading::Reading;
use condition::{Condition, ConditionMatch, Conditions};
use std::collections::BTreeMap;

/// Between walks, where the backend reports changes: a safety net for those that apps keep quiet.
const OBSERVED_WALK_MS: u64 = 2000;
const UNOBSERVED_WALK_MS: u64 = 200;
/// The last walk of the target's tree.
struct Walk {
    reading: Reading,
    at_ms: u64,
}

pub struct ConditionWatcher<'a> {
    session: &'a Session,
    wanted: &'a Conditions,
    reader: Reader<'a>,
    walk: Option<Walk>,
    /// By app: what does not count under `--new`.
    seen: BTreeMap<i32, LastObserved>,
    /// What the tree last looked like, and since when.
    still: Option<(u64, u64)>,
    old_notifications: Option<Vec<u64>>,
    notifications_at_ms: Option<u64>,
    /// The windows in which a text that must go was seen.
    shown_in: Vec<u32>,
}

impl<'a> ConditionWatcher<'a> {
    pub fn new(session: &'a Session, wanted: &'a Conditions) -> Result<Self> {
        let mut old_notifications = None;
        for condition in &wanted.any_of {
            match condition {
                Condition::Element(reference) => {
                    drop(StoredRef::load(session, *reference, &wanted.target)?)
                }
                Condition::Notification { .. } if wanted.new => {
                    old_notifications = Some(session.state.read::<Shown>(SHOWN)?.0)
                }
                _ => {}
            }
        }
        Ok(Self {
            session,
            wanted,
            reader: Reader::following(session, wanted.target.clone()),
            walk: None,
            seen: BTreeMap::new(),
            still: None,
            old_notifications,
            notifications_at_ms: None,
            shown_in: Vec::new(),
        })
    }

    /// The first condition that holds. One that cannot be checked does not hide a later one.
    pub fn check(&mut self) -> Result<Option<(usize, ConditionMatch)>> {
        let needs_tree = |c: &Condition| {
            matches!(
                c,
                Condition::Text(_) | Condition::Menu | Condition::MenuClosed | Condition::Idle
            )
        };
        let walked = match self.wanted.any_of.iter().any(needs_tree) {
            true => self.walk_if_due(),
            false => Ok(()),
        };
        let mut obstacle = None;
        for (index, condition) in self.wanted.any_of.iter().enumerate() {
            let sign = match (&walked, needs_tree(condition)) {
                // An app that has quit shows no text, if it was seen to run.
                (Err(error), true) if error.code == Code::NotFound && self.walk.is_some() => {
                    Ok((self.wanted.gone && condition.can_go()).then(ConditionMatch::default))
                }
                (Err(error), true) => Err(error.clone()),
                _ => self.sign_of(condition),
            };
            match sign {
                Ok(Some(sign)) => return Ok(Some((index, sign))),
                Ok(None) => {}
                Err(error) => obstacle = obstacle.or(Some(error)),
            }
        }
        obstacle.map_or(Ok(None), Err)
    }

    /// The app whose tree was watched, if no flag named it.
    pub fn assumed_app(&self) -> Option<&str> {
        let walk = self
            .walk
            .as_ref()
            .filter(|_| !self.wanted.target.names_app());
        walk.map(|walk| walk.reading.app.name.as_str())
    }

    fn plan(&self) -> ReadPlan {
        let has_text = self
            .wanted
            .any_of
            .iter()
            .any(|c| matches!(c, Condition::Text(_)));
        let fields = [
            Field::Subrole,
            Field::Title,
            Field::Description,
            Field::Value,
            Field::Frame,
            Field::Focused,
            Field::Expanded,
        ];
        ReadPlan {
            roots: if has_text { Roots::All } else { Roots::Front },
            // With a viewport, closed menus are not entered: their items are no text of the app's.
            viewport: Some(if has_text { EVERYWHERE } else { ON_SCREEN }),
            observe: true,
            value_limit: 1 << 20,
            ..plan::windows(&fields)
        }
    }

    fn walk_if_due(&mut self) -> Result<()> {
        let now_ms = self.session.clock.elapsed_ms();
        if let Some(Walk { reading, at_ms }) = &self.walk {
            let age_ms = now_ms - at_ms;
            let is_last_check = now_ms >= self.wanted.timeout_ms;
            let quiet = |count: i64| {
                let now = self.session.gate.ask::<i64>(Op::Changes {
                    pid: reading.app.pid,
                });
                now.is_ok_and(|now| now == count)
            };
            let is_current = match reading.tree.read.change_count {
                Some(count) if !self.wanted.any_of.contains(&Condition::Idle) => {
                    age_ms < OBSERVED_WALK_MS && quiet(count)
                }
                _ => age_ms < UNOBSERVED_WALK_MS,
            };
            if is_current && !is_last_check {
                return Ok(());
            }
        }
        let reading = self.reader.read(&self.plan())?.with_window()?;
        let at_ms = self.session.clock.elapsed_ms();
        self.walk = Some(Walk { reading, at_ms });
        Ok(())
    }

    fn seen(&mut self, pid: i32) -> Result<&mut LastObserved> {
        if self.wanted.new && !self.seen.contains_key(&pid) {
            self.seen
                .insert(pid, LastObserved::load(self.session, pid)?);
        }
        Ok(self.seen.entry(pid).or_default())
    }

    fn sign_of(&mut self, condition: &Condition) -> Result<Option<ConditionMatch>> {
        match condition {
            Condition::Element(reference) => self.element(*reference),
            Condition::Window(title) => self.window(title),
            Condition::Notification { app, texts } => self.notification(app.as_deref(), texts),
            Condition::Text(_) | Condition::Menu | Condition::MenuClosed | Condition::Idle => {
                let Some(walk) = self.walk.take() else {
                    return Ok(None);
                };
                let sign = self.in_tree(condition, &walk);
                self.walk = Some(walk);
                sign
            }
        }
    }
}
