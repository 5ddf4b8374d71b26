//! The conditions that a tree shows: a text, an element, a menu, and rest.

use super::condition::{Condition, ConditionMatch};
use super::{ConditionWatcher, Walk};
use crate::digest::digest;
use crate::error::{Code, Result};
use crate::find::refs::{self, StoredRef};
use crate::read::last_observed;
use crate::read::picking::every_window;
use crate::read::plan::{self, NEAR_THE_SCREEN};
use crate::read::reader::Reader;
use crate::read::target::Target;
use crate::text;
use crate::tree::coverage::{Extent, ON_ANOTHER_SPACE, Shortfall};
use crate::tree::reading::Reading;
use crate::tree::reference::Ref;
use crate::tree::{NodeRef, surface};
use std::collections::BTreeMap;

/// An app is idle once it has looked the same for this long.
const IDLE_MS: u64 = 500;

impl ConditionWatcher<'_> {
    pub(super) fn in_tree(
        &mut self,
        condition: &Condition,
        walk: &Walk,
    ) -> Result<Option<ConditionMatch>> {
        let reading = &walk.reading;
        let has_menu = reading.has_open_menu();
        let holds = match condition {
            Condition::Text(wanted) => return self.text(reading, wanted),
            Condition::Menu => {
                let seen = self.seen(reading.app.pid)?;
                seen.menu &= has_menu;
                has_menu && !seen.menu
            }
            Condition::MenuClosed => {
                !has_menu && reading.require(Extent::Reached).map(|()| true)?
            }
            _ => {
                let describe = |el: NodeRef| {
                    format!(
                        "{:?}",
                        (&el.role, &el.title, &el.description, &el.value, el.frame)
                    )
                };
                let looks = digest(reading.elements().map(describe).collect::<String>());
                let (_, since_ms) = self
                    .still
                    .filter(|(was, _)| *was == looks)
                    .unwrap_or((looks, walk.at_ms));
                self.still = Some((looks, since_ms));
                walk.at_ms - since_ms >= IDLE_MS
                    && reading.require(Extent::Reached).map(|()| true)?
            }
        };
        Ok(holds.then(ConditionMatch::default))
    }

    fn text(&mut self, reading: &Reading, wanted: &str) -> Result<Option<ConditionMatch>> {
        let folded = text::fold(wanted);
        let all = surface::everything_shown(reading)
            .into_iter()
            .flat_map(NodeRef::subtree);
        let texts = all.flat_map(|el| last_observed::texts(el).map(move |text| (el, text)));
        let matches: Vec<_> = texts
            .filter(|(_, text)| text::fold(text).contains(&folded))
            .collect();
        let mut sign = ConditionMatch {
            text: Some(wanted.into()),
            ..ConditionMatch::default()
        };
        if self.wanted.gone {
            if !matches.is_empty() {
                self.shown_in = matches
                    .iter()
                    .filter_map(|(el, _)| el.root().window_id)
                    .collect();
                return Ok(None);
            }
            reading.require(Extent::All)?;
            let is_unread = |id: u32| {
                self.shown_in.contains(&id)
                    && reading
                        .tree
                        .windows()
                        .all(|window| window.window_id != Some(id))
            };
            if self.shown_in.iter().any(|id| is_unread(*id))
                && every_window(self.session)
                    .iter()
                    .any(|window| is_unread(window.id) && !window.on_screen)
            {
                return Err(Shortfall {
                    cause: ON_ANOTHER_SPACE,
                    unread: 0,
                }
                .into());
            }
            return Ok(Some(sign));
        }
        let lines = matches.iter().flat_map(|(el, text)| {
            let holding = text
                .lines()
                .filter(|line| text::fold(line).contains(&folded));
            let holding: Vec<&str> = holding.collect();
            let lines = if holding.is_empty() {
                text.lines().collect()
            } else {
                holding
            };
            lines.into_iter().map(move |line| (*el, line))
        });
        let seen = &mut self.seen(reading.app.pid)?.texts;
        let counts = if seen.is_empty() {
            BTreeMap::new()
        } else {
            last_observed::count_lines(reading)
        };
        let is_new = |(_, line): &(NodeRef, &str)| {
            let key = digest(line);
            seen.get(&key)
                .is_none_or(|old| counts.get(&key).is_some_and(|now| now > old))
        };
        let Some((el, found)) = lines.into_iter().find(is_new) else {
            // A text that has gone is new when it comes back.
            reading.require(Extent::All)?;
            for (key, old) in seen {
                *old = counts.get(key).map_or(0, |now| *now.min(old));
            }
            return Ok(None);
        };
        sign.role = Some(el.role_name());
        sign.label = Some(text::cut(found, 200));
        sign.reference = self.ref_of(reading, el).ok().flatten();
        Ok(Some(sign))
    }

    /// A ref needs more of an element than the walks read, so its window is read once more.
    fn ref_of(&self, walked: &Reading, el: NodeRef) -> Result<Option<Ref>> {
        let reader = Reader::new(
            self.session,
            Target::window(walked.app.pid, el.root().window_id),
        );
        let reading = reader.read(&plan::front(Some(NEAR_THE_SCREEN)))?;
        match reading.same_as(el) {
            Some(again) => refs::assign_one(self.session, &reading, again.at),
            None => Ok(None),
        }
    }

    pub(super) fn element(&self, reference: Ref) -> Result<Option<ConditionMatch>> {
        let known = StoredRef::load(self.session, reference, &self.wanted.target)?;
        let mut sign = ConditionMatch {
            reference: Some(reference),
            ..ConditionMatch::default()
        };
        let (reading, found) = match known.look(self.session, true) {
            Err(error) if error.code == Code::NotFound && self.wanted.gone => {
                return Ok(Some(sign));
            }
            looked => looked?,
        };
        let found = found.map(|at| reading.tree.at(at));
        let found = found.filter(|el| !el.lineage().any(NodeRef::is_closed_menu));
        if self.wanted.gone {
            return found
                .is_none()
                .then(|| reading.require(Extent::Reached).map(|()| sign))
                .transpose();
        }
        sign.role = found.map(NodeRef::role_name);
        sign.label = found
            .and_then(NodeRef::label)
            .map(|label| text::cut(&label, 200));
        Ok(found.map(|_| sign))
    }
}
