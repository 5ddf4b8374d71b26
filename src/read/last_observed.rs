//! What the last snapshot or action saw of an app: for `wait --new`, and to doubt a shrunken tree.

use crate::digest::digest;
use crate::error::Result;
use crate::read::freshness;
use crate::session::Session;
use crate::session::store::Stored;
use crate::tree::NodeRef;
use crate::tree::reading::Reading;
use crate::tree::surface;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const MOST_APPS: usize = 16;
const MOST_TEXTS: usize = 50_000;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct LastObserved {
    /// How often each line of text showed, by its [`digest`].
    pub texts: BTreeMap<u64, usize>,
    /// The [`window_key`] of each window.
    pub windows: Vec<u64>,
    /// Whether a menu was open.
    pub menu: bool,
    /// The id and the number of elements of the window that was read.
    front: (Option<u32>, usize),
    /// Whether a menu, a sheet or a dialog lay over that window.
    #[serde(default)]
    blocked: bool,
    /// When that was seen, in Unix milliseconds.
    #[serde(default)]
    at_ms: u64,
}

impl Stored for LastObserved {}

/// The texts of an element that a wait can match.
pub fn texts(el: NodeRef<'_>) -> impl Iterator<Item = &str> {
    let node = el.node();
    let named = [node.title.as_deref(), node.description.as_deref()];
    named
        .into_iter()
        .chain([
            el.value_text(),
            node.value_tail.as_deref(),
            el.shown_value(),
        ])
        .flatten()
}

/// Lines, not whole texts, so that an old line of a log is still old when the log has grown.
pub fn count_lines(reading: &Reading) -> BTreeMap<u64, usize> {
    let mut counts = BTreeMap::new();
    for line in reading
        .tree
        .all()
        .flat_map(texts)
        .flat_map(str::lines)
        .take(MOST_TEXTS)
    {
        *counts.entry(digest(line)).or_default() += 1;
    }
    counts
}

pub fn window_key(id: Option<u32>, title: &str) -> u64 {
    digest(format!("{id:?} {title}"))
}

fn front(reading: &Reading) -> (Option<u32>, usize) {
    let window = reading.window();
    window.map_or((None, 0), |window| (window.window_id, window.span().len()))
}

impl LastObserved {
    pub fn load(session: &Session, pid: i32) -> Result<Self> {
        session.state.read(&format!("seen-{pid}"))
    }

    pub fn record(session: &Session, reading: &Reading) -> Result<()> {
        let by_ax = reading.tree.windows();
        let by_ax = by_ax.map(|w| window_key(w.window_id, w.title.as_deref().unwrap_or_default()));
        let by_server = reading.tree.read.server_windows.iter();
        let by_server =
            by_server.map(|w| window_key(Some(w.id), w.title.as_deref().unwrap_or_default()));
        let seen = Self {
            texts: count_lines(reading),
            windows: by_ax.chain(by_server).collect(),
            menu: reading.has_open_menu(),
            front: front(reading),
            blocked: !surface::blocking(reading).is_empty(),
            at_ms: session.clock.now_ms(),
        };
        session
            .state
            .write(&format!("seen-{}", reading.app.pid), &seen)?;
        session.state.desktop.store.prune("seen-", MOST_APPS);
        Ok(())
    }

    /// Whether a menu or a dialog may be open deep in the app's window, where only a walk finds it.
    pub fn may_hide_blocker(session: &Session, pid: i32) -> bool {
        let is_clear = |seen: Self| {
            !seen.menu
                && !seen.blocked
                && freshness::last_blind_action_ms(session) < seen.at_ms.max(1)
        };
        !Self::load(session, pid).is_ok_and(is_clear)
    }

    /// Whether the window is empty, or sharply smaller than it was, as it is in mid-transition.
    pub fn makes_suspicious(&self, reading: &Reading) -> bool {
        let ((was_id, was), (id, size)) = (self.front, front(reading));
        let lost_window = size == 0 && was > 0;
        lost_window || size == 1 || (id == was_id && was >= 12 && size * 4 < was)
    }
}
