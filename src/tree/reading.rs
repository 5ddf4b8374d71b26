//! One read of a target: its app, its tree, and the roots that were asked for.

use super::{NodeRef, Tree};
use crate::backends::contract::{App, Apps};
use crate::error::{Code, Error, Result};
use crate::text;

pub struct Reading {
    pub app: App,
    pub apps: Apps,
    pub tree: Tree,
    /// The positions of the roots that the target and the plan are about, in order.
    pub roots: Vec<usize>,
    /// Why a window that was asked for is not among them.
    pub no_window: Option<Error>,
    /// Its window is on another Space, where accessibility cannot read it.
    pub elsewhere: Option<u32>,
}

impl Reading {
    pub fn roots(&self) -> impl Iterator<Item = NodeRef<'_>> + Clone {
        self.roots.iter().map(|at| self.tree.at(*at))
    }

    /// Every element below those roots, in order.
    pub fn elements(&self) -> impl Iterator<Item = NodeRef<'_>> + Clone {
        self.roots().flat_map(NodeRef::subtree)
    }

    /// The first of the roots that is a window.
    pub fn window(&self) -> Option<NodeRef<'_>> {
        self.roots().find(|root| root.is_window())
    }

    /// That window, unless it is the one that its app has in front.
    pub fn window_behind(&self) -> Option<NodeRef<'_>> {
        self.window().filter(|window| !window.is_front_window())
    }

    pub fn has_open_menu(&self) -> bool {
        self.elements().any(NodeRef::is_open_menu)
    }

    /// Fails if the target names a window that is not there.
    pub fn with_window(mut self) -> Result<Self> {
        self.no_window.take().map_or(Ok(self), Err)
    }

    /// Fails if a title has left several windows to choose from.
    pub fn require_one_window(&self) -> Result<()> {
        let windows = Vec::from_iter(self.roots().filter(|root| root.is_window()));
        if windows.len() < 2 {
            return Ok(());
        }
        let describe = |window: &NodeRef| {
            format!(
                "{} {}",
                window.window_id.unwrap_or_default(),
                text::brief(window.own_name().unwrap_or_default())
            )
        };
        let listed = Vec::from_iter(windows.iter().take(10).map(describe)).join(", ");
        Err(Error::new(Code::Ambiguous, format!("several windows have that in their title: {listed}"))
.hint("Give more of the title; or run `macos-agent window activate --window-id ID`, and drop the title."))
    }

    /// Leaves out the windows but that of one element.
    pub fn keep_window_of(&mut self, at: usize) {
        let own = self.tree.at(at).root();
        let is_kept =
            |root: &usize| *root == own.at || !own.is_window() || !self.tree.at(*root).is_window();
        self.roots = self.roots.iter().copied().filter(is_kept).collect();
    }

    pub fn missing_window(&self) -> Option<Error> {
        self.no_window.clone()
    }

    /// Dot-joined positions from 1; the first counts among the roots that were asked for.
    pub fn node_path(&self, el: NodeRef) -> Vec<u32> {
        let mut path = el.path();
        let nth_root = self.roots().position(|root| root.holds(el));
        if let (Some(first), Some(nth_root)) = (path.first_mut(), nth_root) {
            *first = nth_root as u32;
        }
        path.iter().map(|index| index.saturating_add(1)).collect()
    }

    pub fn node_id(&self, el: NodeRef) -> String {
        let parts: Vec<_> = self.node_path(el).iter().map(u32::to_string).collect();
        parts.join(".")
    }
}
