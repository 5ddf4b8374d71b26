//! Reading the element that a node id names, with the texts around it, at a cost that does not
//! grow with the window.

use super::resolver::{Locator, Look, Miss};
use crate::backends::contract::{ReadPlan, Viewport};
use crate::error::Result;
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
    rows_after: None,
    each: 0,
    total: 0,
};

pub struct NodeIdLocator<'a> {
    pub id: &'a NodeId,
    pub base: ReadPlan,
    /// Under a title filter the first position counts differently for us and for the backend.
    pub is_filtered: bool,
}

impl NodeIdLocator<'_> {
    fn below(&self, only: &[u32], viewport: Option<Viewport>) -> ReadPlan {
        ReadPlan {
            only: only.into(),
            viewport,
            max_depth: u32::try_from(self.id.0.len() + LEVELS).unwrap_or(u32::MAX),
            max_nodes: MOST_NODES,
            ..self.base.clone()
        }
    }

    /// The path as the backend counts.
    fn path(&self, reading: &Reading, plan: &ReadPlan) -> Option<Vec<u32>> {
        let (first, rest) = self.id.0.split_first()?;
        let root = plan.only.first().copied();
        let root = root.or_else(|| Some(reading.roots().nth(*first as usize)?.index))?;
        Some([&[root], rest].concat())
    }
}

/// An element that is in view takes one read as a rule.
impl Locator for NodeIdLocator<'_> {
    type Match = usize;

    fn plan(&self) -> ReadPlan {
        let above = &self.id.0[..self.id.0.len().saturating_sub(LEVELS).max(1)];
        self.below(
            if self.is_filtered { &[] } else { above },
            Some(ONLY_IN_VIEW),
        )
    }

    fn pick(&self, reading: &Reading, plan: &ReadPlan) -> Result<usize, Miss> {
        let el = self
            .path(reading, plan)
            .and_then(|path| reading.tree.at_path(&path));
        let is_asked_for = |el: &NodeRef| reading.roots().any(|root| root.holds(*el));
        el.filter(is_asked_for).map(|el| el.at).ok_or(Miss::Absent)
    }

    fn wider(&self, look: &Look<usize>) -> Option<ReadPlan> {
        let only = match look.picked {
            Ok(at) => {
                let el = look.reading.tree.at(at);
                let setting = setting(el);
                let is_partial = setting.subtree().take(50).any(|el| el.unread() > 0);
                (is_partial && needs(el, setting)).then(|| setting.path())?
            }
            Err(_) if look.widenings == 0 => self.path(&look.reading, &look.plan)?,
            Err(_) => return None,
        };
        let is_new = look.widenings == 0 || look.plan.only != only;
        is_new.then(|| self.below(&only, None))
    }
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
