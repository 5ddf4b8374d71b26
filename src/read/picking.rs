//! Which windows of a tree a target means, and why one that it names is missing.

use super::reader::Reader;
use super::target::Target;
use super::windows;
use crate::backends::contract::{self, App, Capability, Op, ReadPlan, Roots};
use crate::backends::registry;
use crate::error::{Code, Error};
use crate::session::Session;
use crate::text;
use crate::tree::{NodeRef, Tree};

impl Reader<'_> {
    /// It only explains a missing window, so it is asked for once and may fail.
    pub(super) fn elsewhere(&self) -> &[contract::Window] {
        self.elsewhere.get_or_init(|| {
            let mut windows = every_window(self.session);
            windows.retain(|window| !window.on_screen);
            windows
        })
    }

    fn server_windows<'t>(&self, tree: &'t Tree) -> impl Iterator<Item = &'t contract::Window> {
        tree.read.server_windows.iter().filter(|window| {
            let title = self.target.title.as_deref();
            title.is_none_or(|title| windows::is_titled(window, title))
                && self.target.window_id.is_none_or(|id| id == window.id)
        })
    }

    /// The windows that the target picks, under either of their two titles.
    fn picked<'t>(&self, tree: &'t Tree) -> Vec<NodeRef<'t>> {
        let Target {
            title, window_id, ..
        } = &self.target;
        let by_ax = |window: &NodeRef| {
            let own = window.title.as_deref().unwrap_or_default();
            title.as_ref().is_none_or(|title| text::holds(own, title))
                && window_id.is_none_or(|id| window.window_id == Some(id))
        };
        let by_server = |window: &NodeRef| {
            let same = |known: &contract::Window| Some(known.id) == window.window_id;
            self.server_windows(tree).any(same)
        };
        let picked = tree.windows().filter(|w| by_ax(w) || by_server(w));
        let picked: Vec<_> = picked.collect();
        if !picked.is_empty() {
            return picked;
        }
        let on_screen = self.server_windows(tree).filter(|known| known.on_screen);
        let parents = on_screen.filter_map(|sheet| parent_window(tree, sheet));
        parents.take(1).collect()
    }

    pub(super) fn roots(&self, tree: &Tree, plan: &ReadPlan) -> Vec<usize> {
        let mut windows = self.picked(tree);
        match plan.roots {
            Roots::Others => windows.clear(),
            Roots::Front => {
                let title = self.target.title.as_deref();
                let is_whole =
                    |window: &NodeRef| window.own_name().map(text::fold) == title.map(text::fold);
                if title.is_some() && windows.iter().any(is_whole) {
                    windows.retain(is_whole);
                }
                windows.sort_by_key(|window| {
                    let invisible = window.frame.is_some_and(|frame| frame.is_empty());
                    let is_modal = window.modal && !window.is_off_screen();
                    (
                        window.is("AXPopover"),
                        !is_modal,
                        !window.is_front_window(),
                        invisible,
                        window.title.is_none(),
                    )
                });
                // An action must not choose among windows that a title leaves open; its element may.
                match title.filter(|_| windows.len() > 1) {
                    Some(_) if self.acting => windows.sort_by_key(|window| window.at),
                    Some(title) => {
                        let (count, title) = (windows.len(), text::brief(title));
                        self.session.notes.add(format!(
                            "{count} windows have {title} in their title; this is the foremost"
                        ));
                        windows.truncate(1);
                    }
                    None => windows.truncate(1),
                }
            }
            Roots::Windows | Roots::All => {}
        }
        let no_windows = tree.read.window_count == 0 && !self.target.picks_windows();
        let with_others = plan.roots != Roots::Windows || no_windows;
        let others = tree.roots().filter(|root| with_others && !root.is_window());
        windows.into_iter().chain(others).map(|el| el.at).collect()
    }

    /// A plan that enters the wanted windows, if the backend's simpler choice passed one over.
    pub(super) fn missed_windows(&self, tree: &Tree, plan: &ReadPlan) -> Option<ReadPlan> {
        let wanted = self.roots(tree, plan).into_iter().map(|at| tree.at(at));
        let wanted: Vec<NodeRef> = wanted.filter(|root| root.is_window()).collect();
        let passed_over =
            |window: &NodeRef| window.children > 0 && window.unread() == window.children;
        let whole = plan.max_depth > 0 && plan.only.is_empty() && tree.read.stopped.is_none();
        if !whole || !wanted.iter().any(passed_over) {
            return None;
        }
        let ids: Option<Vec<u32>> = wanted.iter().map(|window| window.window_id).collect();
        Some(ReadPlan {
            roots: match (&ids, plan.roots) {
                (None, Roots::Front) => Roots::All,
                (_, roots) => roots,
            },
            title_hint: None,
            window_ids: ids.unwrap_or_default(),
            ..plan.clone()
        })
    }

    pub(super) fn window_elsewhere(&self, tree: &Tree) -> Option<u32> {
        let is_away = |window: &&contract::Window| !window.on_screen && !window.frame.is_empty();
        Some(self.server_windows(tree).find(is_away)?.id)
    }

    pub(super) fn on_another_space(&self, app: &App, tree: &Tree) -> Option<Error> {
        let id = self.window_elsewhere(tree)?;
        let name = text::quote(&app.name);
        let message = format!(
            "window {id} of {name} is not on screen: accessibility cannot read one on another Space"
        );
        let hint = format!("Run `macos-agent window activate --window-id {id}` first.");
        Some(Error::new(Code::NotFound, message).hint(hint))
    }

    pub(super) fn no_window(&self, app: &App, tree: &Tree) -> Error {
        if let Some(away) = self.on_another_space(app, tree) {
            return away;
        }
        let name = text::quote(&app.name);
        let wanted = match &self.target.title {
            Some(title) => format!("has {} in its title", text::quote(title)),
            None => format!("has the id {}", self.target.window_id.unwrap_or_default()),
        };
        let titles = text::list(tree.windows().filter_map(NodeRef::own_name), 8);
        let message = format!("no window of {name} {wanted} (windows: {titles})");
        Error::new(Code::NotFound, message).hint("Run `macos-agent windows list`.")
    }
}

/// Those on other Spaces too. They only explain a missing window, so a failure gives none.
pub fn every_window(session: &Session) -> Vec<contract::Window> {
    let mut route = session.gate.router.route(Capability::Windows);
    route.retain(|name| !registry::traits(name).one_space);
    let ask = |name| {
        session
            .gate
            .try_backend(name, &[Op::Windows { pid: None }])
            .ok()?
            .take()
            .ok()
    };
    route
        .into_iter()
        .find_map(ask)
        .map_or_else(Vec::new, |listed: contract::Windows| listed.windows)
}

/// A sheet has a window of its own on screen, but its controls are in the tree of the next window
/// behind it.
fn parent_window<'t>(tree: &'t Tree, sheet: &contract::Window) -> Option<NodeRef<'t>> {
    let stack = tree.read.server_windows.iter();
    let behind = stack.skip_while(|window| window.id != sheet.id);
    let mut under = behind.filter(|window| window.frame.intersect(&sheet.frame).is_some());
    let parent = under.find_map(|known| tree.windows().find(|w| w.window_id == Some(known.id)))?;
    let may_be_it =
        |el: NodeRef| el.unread() > 0 || el.is_any(&["AXSheet", "AXPopover", "AXDrawer"]);
    parent.subtree().any(may_be_it).then_some(parent)
}
