//! Refs: short names for elements, which follow their element from read to read or go stale.

use super::ref_table;
use crate::backends::contract::{App, Apps, Roots, Viewport};
use crate::error::{Code, Error, Result};
use crate::read::freshness::freshness_left_ms;
use crate::read::reader::{self, Reader};
use crate::read::target::{Target, TargetFlags};
use crate::session::Session;
use crate::session::wait::{self, Timing};
use crate::text;
use crate::tree::identity::RefRecord;
use crate::tree::reading::Reading;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Ref(pub u64);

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

/// The refs of a reading's elements, by position: those they had, and new ones for the `wanted`.
/// The reading must have every field, as from [`reader::front_plan`].
pub fn assign(
    session: &Session,
    reading: &Reading,
    wanted: &[usize],
) -> Result<HashMap<usize, Ref>> {
    ref_table::follow(session, reading, wanted, None)
}

/// Likewise for one element.
pub fn assign_one(session: &Session, reading: &Reading, at: usize) -> Result<Option<Ref>> {
    Ok(assign(session, reading, &[at])?.remove(&at))
}

/// The app and window of a ref or, without one, those that the flags name.
pub fn target(session: &Session, reference: Option<Ref>, flags: &TargetFlags) -> Result<Target> {
    match reference {
        Some(reference) => Ok(StoredRef::load(session, reference, flags)?.target()),
        None => flags.resolve(session),
    }
}

/// A ref with what it stood for when it was last seen.
pub struct StoredRef {
    pub reference: Ref,
    pub seen: RefRecord,
    pub app: App,
}

impl StoredRef {
    /// Starts no tool. The target flags, if they name an app, must name the ref's.
    pub fn load(session: &Session, reference: Ref, flags: &TargetFlags) -> Result<Self> {
        let (seen, app) = ref_table::look_up(session, reference)?
            .ok_or_else(|| stale(format!("{reference} is not a known ref")).lasting())?;
        let alone = Apps {
            apps: vec![app.clone()],
            ..Apps::default()
        };
        let query = flags.resolve(session)?.app;
        if flags.names_app() && query.candidates(&alone).is_empty() {
            let name = text::quote(&app.name);
            return Err(stale(format!("{reference} belongs to {name}, not to {query}")).lasting());
        }
        Ok(Self {
            reference,
            seen,
            app,
        })
    }

    pub fn target(&self) -> Target {
        let guard = &self.seen.element.guard;
        Target::window(guard.pid, guard.window_id)
    }

    /// Where it is in a reading. With `revive`, an element that had gone may have come back.
    pub fn find_in(
        &self,
        session: &Session,
        reading: &Reading,
        revive: bool,
    ) -> Result<Option<usize>> {
        let named = ref_table::follow(session, reading, &[], revive.then_some(self.reference))?;
        let mut found = named.into_iter().filter(|(_, n)| *n == self.reference);
        Ok(found.next().map(|(at, _)| at))
    }

    /// Looks for it on screen and, if that shows too little, in its whole window.
    pub fn look(&self, session: &Session, revive: bool) -> Result<(Reading, Option<usize>)> {
        let reader = Reader::acting(session, self.target());
        let mut plan = reader::front_plan(Some(NEAR_THE_SCREEN));
        if self.seen.element.guard.window_id.is_none() {
            plan.roots = Roots::All;
        }
        loop {
            let reading = reader.read(&plan)?;
            let found = self.find_in(session, &reading, revive)?;
            if found.is_some() || plan.viewport.take().is_none() || !reading.has_gaps() {
                return Ok((reading, found));
            }
        }
    }

    /// Like [`Self::look`], failing as stale; just after an action it keeps looking for a while.
    pub fn find(&self, session: &Session) -> Result<(Reading, usize)> {
        let waited = wait::poll(
            session,
            Timing::new(freshness_left_ms(session), 150),
            || {
                let (reading, found) = self.look(session, false)?;
                Ok(found.map(|at| (reading, at)))
            },
        )?;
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
