//! The part of a window that a selector names.

use crate::backends::contract::{Frame, ReadPlan};
use crate::commands::flags::selector::SelectorFlags;
use crate::error::{Code, Error, Result};
use crate::find::refs::StoredRef;
use crate::find::selector::{Explain, SelectorLocator};
use crate::read::plan;
use crate::read::reader::Reader;
use crate::read::target::Target;
use crate::read::windows::Window;
use crate::session::Session;
use crate::tree::NodeRef;
use crate::tree::selector::NodeId;
use crate::view::picture;
use serde::Serialize;

#[derive(Serialize)]
pub struct Crop {
    node_id: String,
    matched_count: usize,
    padding: i32,
    frame: Frame,
    /// Padded, and clipped to the window.
    pub capture_region: Frame,
    #[serde(skip_serializing_if = "Option::is_none")]
    selector_explain: Option<Explain>,
    /// Where the window was when the element's frame was read.
    #[serde(skip)]
    pub window_frame: Frame,
}

pub struct Subject<'a> {
    pub window: &'a Window,
    /// The title filter that picked the window.
    pub title: Option<&'a str>,
    pub selector: &'a SelectorFlags,
    pub known: Option<StoredRef>,
}

impl Subject<'_> {
    pub fn find(self, session: &Session, padding: i32) -> Result<Crop> {
        let window = self.window;
        // Node ids count windows as `ax list` does with the same app and title.
        let target = match self.selector.node_id {
            None => window.target(),
            Some(_) => Target {
                title: self.title.map(String::from),
                ..Target::window(window.owner_pid, None)
            },
        };
        let search = SelectorLocator::new(
            self.selector.selector()?,
            self.known,
            Reader::new(session, target),
        );
        let look = search.settled_look()?;
        let el = look.reading.tree.at(search.pick(&look)?);
        let node_id = match (&self.selector.node_id, self.title) {
            (Some(id), _) => id.to_string(),
            (None, Some(_)) => look.reading.node_id(el),
            (None, None) => NodeId(el.path()).to_string(),
        };
        let refuse = |problem: &str, hint: &str| {
            let message = format!("the element {node_id} {problem}");
            Error::new(Code::NotActionable, message).hint(hint)
        };
        let root = el.root();
        let is_own = root.window_id == Some(window.window_id);
        let sheet_frame = |up: NodeRef| up.frame.filter(|_| up.is("AXSheet"));
        let in_sheet = el
            .lineage()
            .any(|up| sheet_frame(up) == Some(window.frame()));
        if !root.is_window() || (root.window_id.is_some() && !is_own && !in_sheet) {
            let problem = format!("is not in window {}", window.window_id);
            return Err(refuse(&problem, "Name its own window with --window-id."));
        }
        let frame = el
            .area()
            .ok_or_else(|| refuse("has no frame", "Crop to one of its parents."))?;
        let window_frame = root.frame.filter(|_| is_own).unwrap_or(window.frame());
        let padding = padding.max(0);
        let region = picture::padded(&frame, padding.into()).intersect(&window_frame);
        let in_view = is_in_view(session, window, el)?;
        let capture_region = region.filter(|_| in_view).ok_or_else(|| {
            let hint = "Bring it into view with `macos-agent scroll`.";
            refuse("is out of view", hint)
        })?;
        Ok(Crop {
            selector_explain: search.explain(&look).map(|explain| Explain {
                selected_node_id: Some(node_id.clone()),
                ..explain
            }),
            node_id,
            matched_count: look.matches.len(),
            padding,
            frame,
            capture_region,
            window_frame,
        })
    }
}

/// A row that is scrolled under the toolbar is still inside the window, but not in its picture.
fn is_in_view(session: &Session, window: &Window, el: NodeRef) -> Result<bool> {
    // A role prefilter leaves the frames of the scroll areas unread.
    if !el.lineage().any(|up| up.bare && up.is("AXScrollArea")) {
        return Ok(el.visible_frame().is_some());
    }
    let plan = ReadPlan {
        only: el.path(),
        max_depth: el.depth(),
        ..plan::windows(&plan::SELECTOR_FIELDS)
    };
    let reading = Reader::new(session, window.target()).read(&plan)?;
    let again = reading.tree.at_path(&plan.only);
    Ok(again.unwrap_or(el).visible_frame().is_some())
}
