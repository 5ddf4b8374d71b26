//! What an action changed: the app is read until it has settled, and compared with how it was.

use crate::backends::contract::ReadPlan;
use crate::backends::registry;
use crate::error::{Code, Result, Retry};
use crate::find::refs;
use crate::read::last_observed::LastObserved;
use crate::read::plan::{self, ON_SCREEN};
use crate::read::reader::Reader;
use crate::read::target::Target;
use crate::session::Session;
use crate::session::wait::{self, Timing};
use crate::text;
use crate::tree::reading::Reading;
use crate::tree::surface;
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
/// Two more looks at most.
const PHONE_SETTLING: Timing = Timing::new(1200, 1200);

/// How an app was before an action.
#[derive(Default)]
pub struct Before {
    view: ViewState,
    /// Its count of changes, from a backend that also tells how long an app has been quiet.
    change_count: Option<i64>,
    /// When it was first read, in Unix milliseconds.
    read_since: Option<u64>,
}

impl Before {
    pub fn of(session: &Session, reading: &Reading, read_since: u64) -> Result<Self> {
        let read = &reading.tree.read;
        Ok(Self {
            view: view(session, reading)?,
            change_count: read.quiet_ms.and(read.change_count),
            read_since: Some(read_since),
        })
    }
}

/// Waits for the target to settle, and says how it differs from `before`. Gives the last read too.
pub fn watch(
    session: &Session,
    before: &Before,
    target: &Target,
    reaction_ms: u64,
) -> Result<(Changes, Option<Reading>)> {
    let plan = ReadPlan {
        max_nodes: MOST_NODES,
        observe: before.change_count.is_some(),
        actions_since: before.read_since,
        ..plan::front(Some(ON_SCREEN))
    };
    let reader = Reader::following(session, target.clone());
    let look = || {
        // Only an app that has not been looked at can still need waking.
        let reading = match before.view.is_blank() {
            true => reader.read(&plan)?,
            false => reader.read_as_it_is(&plan)?,
        };
        let whole_app = Target::window(reading.app.pid, None);
        // If its window has closed, what the app shows now is the news.
        reading
            .with_window()
            .or_else(|_| Reader::new(session, whole_app).read(&plan))
    };
    let app = session
        .gate
        .aim()
        .filter(|_| session.is_phone())
        .map(|aim| aim.app);
    let seen = app.and_then(|app| LastObserved::load(session, app.pid).ok());
    let is_suspicious = |reading: &Reading| {
        // A phone passes through a bare screen on the way to the next. A dialog is small by nature.
        let has_shrunk = || {
            seen.as_ref()
                .is_some_and(|seen| seen.makes_suspicious(reading))
                && surface::dialogs(reading).is_empty()
        };
        reading
            .roots()
            .any(|root| root.is_window() && root.children == 0)
            || has_shrunk()
    };
    match settle(session, before, reaction_ms, look, is_suspicious) {
        Ok((reading, settled)) => {
            LastObserved::record(session, &reading)?;
            // A phone's one window has no title to tell by.
            if session.is_phone()
                && session
                    .gate
                    .aim()
                    .is_none_or(|aim| aim.app.pid != reading.app.pid)
            {
                session.notes.add(format!(
                    "the app in front is {}",
                    text::quote(&reading.app.name)
                ));
            }
            Ok((
                Changes::new(&before.view, view(session, &reading)?, settled),
                Some(reading),
            ))
        }
        Err(error) if error.code == Code::NotFound => {
            session.notes.add("the app is no longer running");
            Ok((Changes::new(&before.view, ViewState::default(), true), None))
        }
        Err(error) => Err(error),
    }
}

/// Looks until two looks agree or the app itself has fallen quiet. Gives the last look, and whether so.
fn settle(
    session: &Session,
    before: &Before,
    reaction_ms: u64,
    look: impl Fn() -> Result<Reading>,
    is_suspicious: impl Fn(&Reading) -> bool,
) -> Result<(Reading, bool)> {
    // An app that announces its changes shows by its silence what a second look would.
    let silence_ms = before.change_count.map_or(0, |_| QUIET_MS);
    session.pause(FIRST_LOOK_MS + silence_ms)?;
    let began_ms = session.clock.elapsed_ms();
    let mut reading = look()?;
    // Two looks that the clock cuts short would not agree.
    if reading.tree.ran_out_of_time() {
        return Ok((reading, false));
    }
    let mut previous = ViewState::glance(&reading);
    let has_changed = !previous.looks_like(&before.view);
    let due_ms = reaction_ms.max(if has_changed { QUIET_MS } else { REACTION_MS });
    let read = &reading.tree.read;
    let has_announced = before
        .change_count
        .is_some_and(|then| read.change_count > Some(then));
    let is_quiet = has_announced && due_ms <= silence_ms && read.quiet_ms >= Some(QUIET_MS);
    let awaited_quiet = session
        .gate
        .served_by()
        .is_some_and(|name| registry::traits(&name).awaits_quiet);
    if has_changed && (is_quiet || awaited_quiet) && !is_suspicious(&reading) {
        return Ok((reading, true));
    }
    // From the start of one look to the start of the next, which is how far apart they read each element.
    let apart_ms = due_ms.saturating_sub(silence_ms).max(QUIET_MS);
    session.pause(apart_ms.saturating_sub(session.clock.elapsed_ms() - began_ms))?;
    let waited = wait::poll(
        session,
        if session.is_phone() {
            PHONE_SETTLING
        } else {
            SETTLING
        },
        || {
            reading = look().map_err(|error| error.retry(Retry::WholeCommand))?;
            let then = std::mem::replace(&mut previous, ViewState::glance(&reading));
            let is_at_rest =
                then.looks_like(&previous) || (awaited_quiet && !previous.looks_like(&before.view));
            Ok((is_at_rest && !is_suspicious(&reading)).then_some(()))
        },
    )?;
    let settled = waited.value.is_some() || is_suspicious(&reading);
    Ok((reading, settled))
}

/// How an app looks, with refs.
fn view(session: &Session, reading: &Reading) -> Result<ViewState> {
    let outline = outline(reading);
    let lines = refs::lines_to_compare(session, &outline)?;
    Ok(ViewState::new(&outline, &lines))
}
