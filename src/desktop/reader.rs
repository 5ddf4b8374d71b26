//! Reads a target's tree: finds the app and its windows, and wakes a tree that hides its content.

use super::apps::{self, AppQuery};
use super::target::Target;
use super::windows;
use crate::backends::contract::{self, App, AppGuess, Apps, Field, Op, ReadPlan, Roots, Viewport};
use crate::context::Context;
use crate::error::{Code, Error, Result};
use crate::text;
pub use crate::tree::MAX_DEPTH;
use crate::tree::role::EVERYTHING;
use crate::tree::{El, Tree};
use crate::wait::{self, Timing};
use std::cell::{Cell, OnceCell};

const MAX_NODES: u32 = 400_000;
/// How long an Electron app gets to build its tree.
const WAKING: Timing = Timing::new(1200, 200);

/// A plan for the windows of an app, to be narrowed with struct update syntax.
pub fn plan(fields: &[Field]) -> ReadPlan {
    ReadPlan {
        app: AppGuess::Front,
        roots: Roots::Windows,
        title_hint: None,
        window_ids: Vec::new(),
        only: Vec::new(),
        fields: fields.into(),
        role: None,
        context: false,
        handles: false,
        observe: false,
        viewport: None,
        stop_after: None,
        max_depth: MAX_DEPTH,
        max_nodes: MAX_NODES,
        value_limit: contract::CHECK_LENGTH as u32,
    }
}

/// A plan for what a person would see: the front window and the menus, in every detail.
pub fn front_plan(viewport: Option<Viewport>) -> ReadPlan {
    ReadPlan {
        roots: Roots::Front,
        handles: true,
        viewport,
        value_limit: 20_000,
        ..plan(&EVERYTHING)
    }
}

pub struct Reading {
    pub app: App,
    pub apps: Apps,
    pub tree: Tree,
    /// The positions of the roots that the target and the plan are about, in order.
    roots: Vec<usize>,
    /// Why a window that was asked for is not among them.
    no_window: Option<Error>,
}

impl Reading {
    pub fn roots(&self) -> impl Iterator<Item = El<'_>> + Clone {
        self.roots.iter().map(|at| self.tree.at(*at))
    }

    /// Every element below those roots, in order.
    pub fn elements(&self) -> impl Iterator<Item = El<'_>> + Clone {
        self.roots().flat_map(El::subtree)
    }

    /// The first of the roots that is a window.
    pub fn window(&self) -> Option<El<'_>> {
        self.roots().find(|root| root.is_window())
    }

    /// That window, unless it is the one that its app has in front.
    pub fn window_behind(&self) -> Option<El<'_>> {
        self.window().filter(|window| !window.is_front_window())
    }

    /// Whether anything but a closed menu went unread.
    pub fn has_gaps(&self) -> bool {
        self.elements().any(El::hides_something)
    }

    pub fn has_open_menu(&self) -> bool {
        self.elements().any(El::is_open_menu)
    }

    /// Fails if the target names a window that is not there.
    pub fn with_window(mut self) -> Result<Self> {
        self.no_window.take().map_or(Ok(self), Err)
    }

    pub fn missing_window(&self) -> Option<Error> {
        self.no_window.clone()
    }

    /// Dot-joined positions from 1; the first counts among the roots that were asked for.
    pub fn node_path(&self, el: El) -> Vec<u32> {
        let mut path = el.path();
        let nth_root = self.roots().position(|root| root.holds(el));
        if let (Some(first), Some(nth_root)) = (path.first_mut(), nth_root) {
            *first = nth_root as u32;
        }
        path.iter().map(|index| index.saturating_add(1)).collect()
    }

    pub fn node_id(&self, el: El) -> String {
        let parts: Vec<_> = self.node_path(el).iter().map(u32::to_string).collect();
        parts.join(".")
    }

    /// A window with nothing in it but its own buttons and empty groups.
    pub fn is_bare(&self) -> bool {
        let mut windows = self.roots().filter(|root| root.is_window()).peekable();
        let is_shell = |el: El| {
            let empty_box = el.is_any(&["AXGroup", "AXWebArea", "AXScrollArea"]);
            let own_button = el.is("AXButton") && (el.bare || el.subrole.is_some());
            let own_button = own_button || (el.is("AXButton") && el.own_name().is_none());
            let title = el.is_text() && el.depth() == 1 && el.words() == el.root().own_name();
            el.unread() == 0 && (empty_box || own_button || title)
        };
        windows.peek().is_some()
            && windows.all(|window| window.unread() == 0 && window.descendants().all(is_shell))
    }
}

pub struct Reader<'a> {
    pub ctx: &'a Context<'a>,
    pub target: Target,
    acting: bool,
    /// The app keeps its process for the whole command.
    pid: Cell<Option<i32>>,
    follows_front: bool,
    tried_waking: Cell<bool>,
    /// The windows that are not on screen, if the backend that reads cannot see them itself.
    elsewhere: OnceCell<Vec<contract::Window>>,
}

impl<'a> Reader<'a> {
    /// For looking. Of two processes with one name it takes one, and says so.
    pub fn new(ctx: &'a Context<'a>, target: Target) -> Self {
        Self {
            ctx,
            target,
            acting: false,
            pid: Cell::new(None),
            follows_front: false,
            tried_waking: Cell::new(false),
            elsewhere: OnceCell::new(),
        }
    }

    /// For acting, where two processes with one name are an error.
    pub fn acting(ctx: &'a Context<'a>, target: Target) -> Self {
        Self {
            acting: true,
            pid: Cell::new(
                ctx.chosen_app
                    .get()
                    .filter(|_| target.app == AppQuery::Front),
            ),
            ..Self::new(ctx, target)
        }
    }

    /// For waiting, where "the app in front" is whichever is in front at each look.
    pub fn following(ctx: &'a Context<'a>, target: Target) -> Self {
        Self {
            follows_front: target.app == AppQuery::Front,
            ..Self::new(ctx, target)
        }
    }

    /// One call as a rule. The plan's app and windows are filled in from the target.
    pub fn read(&self, plan: &ReadPlan) -> Result<Reading> {
        let reading = self.read_as_it_is(plan)?;
        if reading.is_bare() && !self.tried_waking.replace(true) {
            return self.wake(plan, reading);
        }
        Ok(reading)
    }

    /// Electron apps build their tree only when asked to.
    fn wake(&self, plan: &ReadPlan, bare: Reading) -> Result<Reading> {
        let unfiltered = ReadPlan {
            role: None,
            ..plan.clone()
        };
        let has_bare_nodes = bare.elements().any(|el| el.bare && !el.is("AXGroup"));
        if self.ctx.policy.dry_run
            || (has_bare_nodes && !self.read_as_it_is(&unfiltered)?.is_bare())
        {
            return Ok(bare);
        }
        self.ctx.prepare(&[Op::Expose { pid: bare.app.pid }])?;
        let waited = wait::poll(self.ctx, WAKING, || {
            Ok(Some(self.read_as_it_is(plan)?)
                .filter(|reading| reading.tree.len() > bare.tree.len()))
        })?;
        Ok(waited.value.unwrap_or_else(|| {
            self.ctx.note(
                "the window shows no content over accessibility, even after AXManualAccessibility \
                 was set; if it has some, use `observe screenshot` and the `input` commands",
            );
            bare
        }))
    }

    /// For what has no web content to wake, such as menus and notifications.
    pub fn read_as_it_is(&self, plan: &ReadPlan) -> Result<Reading> {
        let query = self.pid.get().map(AppQuery::Pid);
        let query = query.unwrap_or_else(|| self.target.app.clone());
        let mut plan = ReadPlan {
            app: query.guess(),
            title_hint: self.target.title.clone(),
            window_ids: Vec::from_iter(self.target.window_id),
            ..plan.clone()
        };
        let mut answers = self.ctx.attempt(&[Op::Apps, Op::Read(plan.clone())])?;
        let apps: Apps = answers.take()?;
        if apps.locked {
            return Err(apps::locked());
        }
        let guessed = answers.take::<contract::Tree>();
        // The front app is the one that the backend found in front when it read.
        let query = match (&guessed, query) {
            (Ok(tree), AppQuery::Front) => AppQuery::Pid(tree.pid),
            (_, query) => query,
        };
        let app = query.resolve(self.ctx, &apps, self.target.title.as_deref(), self.acting)?;
        if !self.follows_front {
            self.pid.set(Some(app.pid));
        }
        let guessed_right = plan.app == AppGuess::Pid(app.pid) || plan.app == AppGuess::Front;
        plan.app = AppGuess::Pid(app.pid);
        let read = match guessed {
            Ok(tree) if tree.pid == app.pid => tree,
            Err(error) if guessed_right || error.code != Code::NotFound => return Err(error),
            _ => self.ctx.ask(Op::Read(plan.clone()))?,
        };
        let mut tree = Tree::new(read, plan.fields.clone())?;
        if let Some(wider) = self.missed_windows(&tree, &plan) {
            tree = Tree::new(self.ctx.ask(Op::Read(wider))?, plan.fields.clone())?;
        }
        let roots = self.roots(&tree, &plan);
        let has_window = roots.iter().any(|at| tree.at(*at).is_window());
        let mut no_window = None;
        if !has_window && plan.roots != Roots::Others {
            if !answers.sees_other_spaces && !app.background {
                let own = self.elsewhere().iter().filter(|w| w.pid == app.pid);
                tree.read.server_windows.extend(own.cloned());
            }
            if self.target.picks_windows() {
                no_window = Some(self.no_window(&app, &tree));
            } else if let Some(away) = self.on_another_space(&app, &tree) {
                self.ctx.note(format!("{away}. {}", away.hints.join(" ")));
            }
        }
        Ok(Reading {
            app,
            apps,
            tree,
            roots,
            no_window,
        })
    }

    /// It only explains a missing window, so it is asked for once and may fail.
    fn elsewhere(&self) -> &[contract::Window] {
        self.elsewhere.get_or_init(|| {
            let (ctx, ops) = (self.ctx, [Op::Windows { pid: None }]);
            let sent = ctx.router.send(&ops, ctx.call_timeout(), &ctx.host.cancel);
            let listed = sent.and_then(|mut sent| sent.answers.take::<contract::Windows>());
            let mut windows = listed.unwrap_or_default().windows;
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
    fn picked<'t>(&self, tree: &'t Tree) -> Vec<El<'t>> {
        let Target {
            title, window_id, ..
        } = &self.target;
        let by_ax = |window: &El| {
            let own = window.title.as_deref().unwrap_or_default();
            title.as_ref().is_none_or(|title| text::holds(own, title))
                && window_id.is_none_or(|id| window.window_id == Some(id))
        };
        let by_server = |window: &El| {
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

    fn roots(&self, tree: &Tree, plan: &ReadPlan) -> Vec<usize> {
        let mut windows = self.picked(tree);
        match plan.roots {
            Roots::Others => windows.clear(),
            Roots::Front => {
                windows.sort_by_key(|window| {
                    let invisible = window.frame.is_some_and(|frame| frame.is_empty());
                    (!window.is_front_window(), invisible, window.title.is_none())
                });
                windows.truncate(1);
            }
            Roots::Windows | Roots::All => {}
        }
        let no_windows = tree.read.window_count == 0 && !self.target.picks_windows();
        let with_others = plan.roots != Roots::Windows || no_windows;
        let others = tree.roots().filter(|root| with_others && !root.is_window());
        windows.into_iter().chain(others).map(|el| el.at).collect()
    }

    /// A plan that enters the wanted windows, if the backend's simpler choice passed one over.
    fn missed_windows(&self, tree: &Tree, plan: &ReadPlan) -> Option<ReadPlan> {
        let wanted = self.roots(tree, plan).into_iter().map(|at| tree.at(at));
        let wanted: Vec<El> = wanted.filter(|root| root.is_window()).collect();
        let passed_over = |window: &El| window.children > 0 && window.unread() == window.children;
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

    fn on_another_space(&self, app: &App, tree: &Tree) -> Option<Error> {
        let is_away = |window: &&contract::Window| !window.on_screen && !window.frame.is_empty();
        let id = self.server_windows(tree).find(is_away)?.id;
        let name = text::quote(&app.name);
        let message = format!(
            "window {id} of {name} is not on screen: accessibility cannot read one on another Space"
        );
        let hint = format!("Run `macos-agent window activate --window-id {id}` first.");
        Some(Error::new(Code::NotFound, message).hint(hint))
    }

    fn no_window(&self, app: &App, tree: &Tree) -> Error {
        if let Some(away) = self.on_another_space(app, tree) {
            return away;
        }
        let name = text::quote(&app.name);
        let wanted = match &self.target.title {
            Some(title) => format!("has {} in its title", text::quote(title)),
            None => format!("has the id {}", self.target.window_id.unwrap_or_default()),
        };
        let titles = text::list(tree.windows().filter_map(El::own_name), 8);
        let message = format!("no window of {name} {wanted} (windows: {titles})");
        Error::new(Code::NotFound, message).hint("Run `macos-agent windows list`.")
    }
}

/// A sheet has a window of its own on screen, but its controls are in the tree of the next window
/// behind it.
fn parent_window<'t>(tree: &'t Tree, sheet: &contract::Window) -> Option<El<'t>> {
    let stack = tree.read.server_windows.iter();
    let behind = stack.skip_while(|window| window.id != sheet.id);
    let mut under = behind.filter(|window| window.frame.intersect(&sheet.frame).is_some());
    let parent = under.find_map(|known| tree.windows().find(|w| w.window_id == Some(known.id)))?;
    let may_be_it = |el: El| el.unread() > 0 || el.is_any(&["AXSheet", "AXPopover", "AXDrawer"]);
    parent.subtree().any(may_be_it).then_some(parent)
}
