//! What an action changed: the app is read until it has settled, and compared with how it was.

use crate::backends::contract::ReadPlan;
use crate::error::{Code, Result, Retry};
use crate::find::refs;
use crate::read::last_observed::LastObserved;
use crate::read::plan::{self, ON_SCREEN};
use crate::read::reader::Reader;
use crate::read::target::Target;
use crate::session::Session;
use crate::session::wait::{self, Timing};
use crate::tree::reading::Reading;
use crate::view::changes::{Changes, ViewState, outline};

/// Elements without a frame all count as on screen, and an app is read several times over.
const MOST_NODES: u32 = 20_000;

/// The first look comes this long after the action.
const FIRST_LOOK_MS: u64 = 80;

/// An app has settled when two looks this far apart agree. While nothing has changed yet, the
/// second waits longer, since the reaction may not have begun.
const QUIET_MS: u64 = 200;

const REACTION_MS: u64 = 450;

const SETTLING: Timing = Timing::new(2000, QUIET_MS);

/// Waits for the target to settle, and says how it differs from `before`. Gives the last read too.
pub fn watch(
    session: &Session,
    before: &ViewState,
    target: &Target,
    reaction_ms: u64,
) -> Result<(Changes, Option<Reading>)> {
    let plan = ReadPlan {
        max_nodes: MOST_NODES,
        ..plan::front(Some(ON_SCREEN))
    };
    let reader = Reader::following(session, target.clone());
    let look = || {
        // Only an app that has not been looked at can still need waking.
        let reading = match before.is_blank() {
            true => reader.read(&plan)?,
            false => reader.read_as_it_is(&plan)?,
        };
        let whole_app = Target::window(reading.app.pid, None);
        // If its window has closed, what the app shows now is the news.
        reading
            .with_window()
            .or_else(|_| Reader::new(session, whole_app).read(&plan))
    };
    let is_empty = |reading: &Reading| {
        reading
            .roots()
            .any(|root| root.is_window() && root.children == 0)
    };
    match settle(session, before, reaction_ms, look, is_empty) {
        Ok((reading, settled)) => {
            LastObserved::record(session, &reading)?;
            Ok((
                Changes::new(before, view(session, &reading)?, settled),
                Some(reading),
            ))
        }
        Err(error) if error.code == Code::NotFound => {
            session.notes.add("the app is no longer running");
            Ok((Changes::new(before, ViewState::default(), true), None))
        }
        Err(error) => Err(error),
    }
}

/// Looks until two looks agree, and gives the last and whether they did.
fn settle(
    session: &Session,
    before: &ViewState,
    reaction_ms: u64,
    look: impl Fn() -> Result<Reading>,
    is_suspicious: impl Fn(&Reading) -> bool,
) -> Result<(Reading, bool)> {
    session.pause(FIRST_LOOK_MS)?;
    let mut reading = look()?;
    // Two looks that the clock cuts short would not agree.
    if reading.tree.ran_out_of_time() {
        return Ok((reading, false));
    }
    let mut previous = ViewState::glance(&reading);
    let usual_ms = if previous.looks_like(before) {
        REACTION_MS
    } else {
        QUIET_MS
    };
    session.pause(usual_ms.max(reaction_ms))?;
    let waited = wait::poll(session, SETTLING, || {
        reading = look().map_err(|error| error.retry(Retry::WholeCommand))?;
        let then = std::mem::replace(&mut previous, ViewState::glance(&reading));
        Ok((then.looks_like(&previous) && !is_suspicious(&reading)).then_some(()))
    })?;
    let settled = waited.value.is_some() || is_suspicious(&reading);
    Ok((reading, settled))
}

/// How an app looks, with refs.
pub fn view(session: &Session, reading: &Reading) -> Result<ViewState> {
    let outline = outline(reading);
    let lines = refs::lines_to_compare(session, &outline)?;
    Ok(ViewState::new(&outline, &lines))
}
