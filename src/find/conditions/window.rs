//! The condition `--window`.

use super::ConditionWatcher;
use super::condition::{ConditionMatch, Window};
use crate::backends::contract::{self, Field, ReadPlan};
use crate::error::{Code, Error, Result};
use crate::read::apps::AppQuery;
use crate::read::last_observed::{self, LastObserved};
use crate::read::picking::every_window;
use crate::read::plan;
use crate::read::windows::{self, Listing, WindowQuery};
use crate::tree::NodeRef;

impl ConditionWatcher<'_> {
    pub(super) fn window(&mut self, title: &str) -> Result<Option<ConditionMatch>> {
        let mut listing = Listing::read(self.session, None)?;
        self.name_sheets(&mut listing);
        let app = Some(self.reader.target.app.clone()).filter(|app| *app != AppQuery::Front);
        let query = WindowQuery {
            app,
            title: Some(title.into()),
            ..WindowQuery::default()
        };
        let found = listing.matching(&query);
        if self.wanted.gone {
            if listing.apps.locked || listing.titles_withheld() {
                return Err(Error::new(Code::Timeout, listing.warnings.join("; ")));
            }
            let is_it = |window: &contract::Window| {
                windows::is_titled(window, title)
                    && query.app.as_ref().is_none_or(|app| {
                        listing
                            .owners(app)
                            .iter()
                            .any(|owner| owner.pid == window.pid)
                    })
            };
            // The backend that listed them may see only this Space.
            let is_gone = found.is_empty()
                && (listing.warnings.is_empty() || !every_window(self.session).iter().any(is_it));
            return Ok(is_gone.then(ConditionMatch::default));
        }
        for window in found {
            if !was_seen(self.seen(window.owner_pid)?, window) {
                return Ok(Some(ConditionMatch {
                    window: Some(Window {
                        id: format!("w-{}", window.window_id),
                        window_id: window.window_id,
                        title: window.window_title.clone(),
                        app_name: window.owner_name.clone(),
                    }),
                    ..ConditionMatch::default()
                }));
            }
        }
        Ok(None)
    }

    /// To the window server a sheet is a window without a title. The target's tree knows its name.
    fn name_sheets(&self, listing: &mut Listing) {
        let owners: Vec<i32> = listing
            .owners(&self.reader.target.app)
            .iter()
            .map(|app| app.pid)
            .collect();
        let is_unnamed = |window: &windows::Window| {
            window.on_screen
                && window.known.ax_title.is_none()
                && owners.contains(&window.owner_pid)
        };
        if !listing.windows.iter().any(is_unnamed) {
            return;
        }
        let plan = ReadPlan {
            max_depth: 3,
            role: Some("AXSheet".into()),
            ..plan::windows(&[Field::Title, Field::Description, Field::Frame])
        };
        let Ok(reading) = self.reader.read_as_it_is(&plan) else {
            return;
        };
        for window in listing
            .windows
            .iter_mut()
            .filter(|window| is_unnamed(window))
        {
            let is_it = |el: &NodeRef| el.is("AXSheet") && el.frame == Some(window.frame());
            if let Some(name) = reading.elements().find(is_it).and_then(NodeRef::own_name) {
                (window.known.ax_title, window.window_title) = (Some(name.into()), name.into());
            }
        }
    }
}

fn was_seen(seen: &LastObserved, window: &windows::Window) -> bool {
    let titles = windows::titles(&window.known);
    let mut keys = titles.map(|title| last_observed::window_key(Some(window.window_id), title));
    keys.any(|key| seen.windows.contains(&key))
}
