//! Reading the element that a node id names, with the texts around it, at a cost that does not
//! grow with the window.

use crate::backends::contract::{ReadPlan, Viewport};
use crate::error::Result;
use crate::read::reader::Reader;
use crate::tree::NodeRef;
use crate::tree::reading::Reading;
use crate::tree::selector::NodeId;

/// How many levels above and below the element are read too.
const LEVELS: usize = 3;
/// An ancestor with more children than this is no group of related controls.
const MOST_SIBLINGS: u32 = 24;
const MOST_NODES: u32 = 2000;
const ONLY_IN_VIEW: Viewport = Viewport {
    rows: 0,
    each: 0,
    total: 0,
};

/// A reading, and the element's position in it. One that is in view takes one read as a rule.
pub fn read(reader: &Reader, base: &ReadPlan, id: &NodeId) -> Result<(Reading, Option<usize>)> {
    let below = |only: &[u32], viewport| {
        reader.read(&ReadPlan {
            only: only.into(),
            viewport,
            max_depth: u32::try_from(id.0.len() + LEVELS).unwrap_or(u32::MAX),
            max_nodes: MOST_NODES,
            ..base.clone()
        })
    };
    // Under a title filter the first position counts differently for us and for the backend.
    let filtered = reader.target.picks_windows();
    let above = &id.0[..id.0.len().saturating_sub(LEVELS).max(1)];
    let mut reading = below(if filtered { &[] } else { above }, Some(ONLY_IN_VIEW))?;
    let mut path = id.0.clone();
    if filtered {
        let root = reading.roots().nth(path[0] as usize).map(|root| root.index);
        let Some(root) = root else {
            return Ok((reading, None));
        };
        path[0] = root;
    }
    if follow(&reading, &path).is_none() {
        reading = below(&path, None)?;
    }
    let Some(el) = follow(&reading, &path) else {
        return Ok((reading, None));
    };
    let (at, setting) = (el.at, setting(el));
    if setting.subtree().take(50).any(|el| el.unread() > 0) && needs(el, setting) {
        let wider = below(&setting.path(), None)?;
        if let Some(at) = follow(&wider, &path).map(|el| el.at) {
            return Ok((wider, Some(at)));
        }
    }
    Ok((reading, Some(at)))
}

fn follow<'t>(reading: &'t Reading, path: &[u32]) -> Option<NodeRef<'t>> {
    let (first, rest) = path.split_first()?;
    reading
        .roots()
        .find(|root| root.index == *first)?
        .below(rest)
}

/// Its row, or else the largest small group around it.
fn setting(el: NodeRef) -> NodeRef {
    let is_small = |up: &NodeRef| up.depth() > 0 && up.children <= MOST_SIBLINGS && !up.is_list();
    let groups = el.lineage().skip(1).take(LEVELS).take_while(is_small);
    el.row().or(groups.last()).unwrap_or(el)
}

/// Whether more of its setting could tell it from a twin.
fn needs(el: NodeRef, setting: NodeRef) -> bool {
    setting.is_row() || (setting != el && el.surroundings().texts.is_empty())
}
