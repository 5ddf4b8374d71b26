//! Apps: launching, activating, hiding, freezing and quitting. None of this is an AX call.

use serde::{Deserialize, Serialize};

use super::clock::Task;
use super::file::{AppQuirks, AppSpec};
use super::script::Context;
use super::{Desktop, ElementId, Event};

pub type Pid = i32;

const FIRST_PID: Pid = 1001;
const LOGIN_WINDOW_PID: Pid = 88;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AppKind {
    Regular,
    Accessory,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AppInfo {
    pub pid: Pid,
    /// The localized name.
    pub name: String,
    /// The name of the bundle on disk.
    pub bundle_name: String,
    pub bundle_id: Option<String>,
    pub path: String,
    pub kind: AppKind,
    pub hidden: bool,
}

/// An installed app, as Launch Services finds it. Case is ignored.
#[derive(Debug, Clone, Copy)]
pub enum Installed<'a> {
    /// The name on disk, with or without `.app`, or the bundle's path.
    Name(&'a str),
    BundleId(&'a str),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OpenError {
    NoSuchApp,
    NoHandler,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct App {
    pub spec: AppSpec,
    pub pid: Pid,
    pub element: ElementId,
    pub running: bool,
    pub installed: bool,
    pub hidden: bool,
    /// While it is frozen, what it will handle when it thaws.
    pub backlog: Option<Vec<Task>>,
    /// The input source when it was last activated.
    pub input_source: usize,
}

impl App {
    fn info(&self) -> AppInfo {
        let bundle_name = self.spec.bundle_name.as_ref().unwrap_or(&self.spec.name);
        AppInfo {
            pid: self.pid,
            name: self.spec.name.clone(),
            bundle_name: bundle_name.clone(),
            bundle_id: self.spec.bundle_id.clone(),
            path: format!("/Applications/{bundle_name}.app"),
            kind: if self.spec.background {
                AppKind::Accessory
            } else {
                AppKind::Regular
            },
            hidden: self.hidden,
        }
    }

    fn is(&self, wanted: Installed) -> bool {
        let info = self.info();
        let same = |a: &str, b: &str| a.to_lowercase() == b.to_lowercase();
        match wanted {
            Installed::BundleId(id) => info.bundle_id.is_some_and(|own| same(&own, id)),
            Installed::Name(name) => {
                same(name.strip_suffix(".app").unwrap_or(name), &info.bundle_name)
                    || same(name.trim_end_matches('/'), &info.path)
            }
        }
    }

    /// How well it claims a URL or path: an ending beats a beginning.
    fn claim(&self, target: &str) -> Option<u8> {
        let strength = |claim: &String| {
            if claim.starts_with('.') {
                target.ends_with(claim).then_some(2)
            } else {
                target.starts_with(claim).then_some(1)
            }
        };
        self.spec.opens.iter().filter_map(strength).max()
    }
}

impl Desktop {
    pub(super) fn app(&self, pid: Pid) -> Option<&App> {
        self.apps.iter().find(|app| app.running && app.pid == pid)
    }

    pub(super) fn app_mut(&mut self, pid: Pid) -> Option<&mut App> {
        self.dirty = true;
        self.apps
            .iter_mut()
            .find(|app| app.running && app.pid == pid)
    }

    pub(super) fn app_quirks(&self, pid: Pid) -> AppQuirks {
        self.app(pid)
            .map(|app| app.spec.quirks.clone())
            .unwrap_or_default()
    }

    pub(super) fn unused_pid(&mut self) -> Pid {
        loop {
            self.last_pid = self.last_pid.wrapping_add(1).max(FIRST_PID);
            if self.apps.iter().all(|app| app.pid != self.last_pid) {
                return self.last_pid;
            }
        }
    }

    /// Running or not. One that does not run has the pid 0.
    pub fn installed_apps(&self) -> Vec<AppInfo> {
        let info = |app: &App| AppInfo {
            pid: if app.running { app.pid } else { 0 },
            ..app.info()
        };
        self.apps
            .iter()
            .filter(|app| app.installed)
            .map(info)
            .collect()
    }

    /// False while the app is frozen.
    pub fn is_responsive(&self, pid: Pid) -> bool {
        self.app(pid).is_none_or(|app| app.backlog.is_none())
    }

    pub fn running_apps(&self) -> Vec<AppInfo> {
        let running = self.apps.iter().filter(|app| app.running).map(App::info);
        running.chain(self.login_window()).collect()
    }

    pub fn running_app(&self, pid: Pid) -> Option<AppInfo> {
        self.app(pid)
            .map(App::info)
            .or_else(|| self.login_window().filter(|info| info.pid == pid))
    }

    /// `loginwindow` while the screen is locked.
    pub fn frontmost_app(&self) -> Option<AppInfo> {
        self.login_window()
            .or_else(|| self.running_app(self.front?))
    }

    fn login_window(&self) -> Option<AppInfo> {
        self.machine.locked.then(|| AppInfo {
            pid: LOGIN_WINDOW_PID,
            name: "loginwindow".to_owned(),
            bundle_name: "loginwindow".to_owned(),
            bundle_id: Some("com.apple.loginwindow".to_owned()),
            path: "/System/Library/CoreServices/loginwindow.app".to_owned(),
            kind: AppKind::Accessory,
            hidden: false,
        })
    }

    fn record_for_app(&mut self, kind: &str, pid: Pid, name: Option<&str>) {
        let app = self.app(pid).map(|app| app.spec.name.clone());
        let event = self.event(kind, None);
        self.record(Event {
            app,
            pid: Some(pid),
            name: name.map(str::to_owned),
            ..event
        });
    }

    /// Whether the request was accepted. The app may come forward later, or never.
    pub fn activate(&mut self, pid: Pid) -> bool {
        if self.app(pid).is_none() {
            return false;
        }
        self.record_for_app("activate", pid, None);
        let quirks = self.app_quirks(pid);
        if !quirks.never_activates && !self.machine.locked {
            self.schedule(quirks.activation_ms, Task::Activate(pid));
        }
        true
    }

    pub(super) fn come_forward(&mut self, pid: Pid) {
        let source = self.keyboard.current;
        let was_in_front = self.front == Some(pid);
        let Some(app) = self.app_mut(pid) else {
            return;
        };
        app.hidden = false;
        let element = app.element;
        if !was_in_front {
            app.input_source = source;
            self.close_menus();
            if let Some(previous) = self.front.replace(pid) {
                self.notify(
                    self.application_element(previous),
                    "AXApplicationDeactivated",
                );
            }
        }
        let mut stack = std::mem::take(&mut self.screen.stack);
        stack.sort_by_key(|id| self.node(*id).pid != pid);
        self.screen.stack = stack;
        let first = self
            .screen
            .stack
            .first()
            .map(|id| self.node(*id))
            .filter(|window| window.pid == pid);
        if let Some(window) = first.filter(|_| self.main_window(pid).is_none()) {
            self.screen.space = window.quirks().space;
        }
        if !was_in_front {
            self.notify(element, "AXApplicationActivated");
            self.react(element, "activate");
        }
    }

    /// Hands the front to the app whose window comes next.
    fn step_back(&mut self, pid: Pid) {
        if self.front == Some(pid) {
            let mut candidates = self
                .screen
                .stack
                .iter()
                .map(|id| self.node(*id).pid)
                .chain(self.apps.iter().map(|app| app.pid));
            let next = candidates.find(|other| {
                *other != pid
                    && self
                        .app(*other)
                        .is_some_and(|app| !app.hidden && !app.spec.background)
            });
            self.front = None;
            next.into_iter().for_each(|next| self.come_forward(next));
        }
    }

    pub fn set_hidden(&mut self, pid: Pid, hidden: bool) -> bool {
        let Some(app) = self.app_mut(pid) else {
            return false;
        };
        let element = app.element;
        if std::mem::replace(&mut app.hidden, hidden) != hidden {
            self.notify(
                element,
                if hidden {
                    "AXApplicationHidden"
                } else {
                    "AXApplicationShown"
                },
            );
        }
        if hidden {
            self.step_back(pid);
        }
        true
    }

    /// Starts the app unless it runs, and brings it forward if `activate`. Its windows may come later.
    pub fn launch(&mut self, app: Installed, activate: bool) -> Result<Pid, OpenError> {
        Ok(self.launch_at(self.index_of_app(app)?, activate))
    }

    fn index_of_app(&self, app: Installed) -> Result<usize, OpenError> {
        let index = self.apps.iter().position(|own| own.is(app));
        index.ok_or(OpenError::NoSuchApp)
    }

    fn launch_at(&mut self, index: usize, activate: bool) -> Pid {
        let App {
            pid,
            element,
            running,
            ..
        } = self.apps[index];
        if !running {
            self.apps[index].running = true;
            self.record_for_app("launch", pid, None);
            let windows: Vec<_> = self
                .children(element)
                .filter(|id| self.node(*id).is("AXWindow"))
                .collect();
            windows
                .iter()
                .for_each(|window| self.set_node_hidden(*window, true));
            self.set_node_hidden(element, false);
            self.schedule(
                self.app_quirks(pid).launch_ms,
                Task::FinishLaunch(element, windows),
            );
        }
        if activate {
            self.activate(pid);
        }
        pid
    }

    pub(super) fn finish_launch(&mut self, app: ElementId, windows: &[ElementId]) {
        windows
            .iter()
            .rev()
            .for_each(|window| self.set_node_hidden(*window, false));
        self.arrange(app);
        self.react(app, "launch");
    }

    /// Asks the app to quit; it may refuse. False if it does not run.
    pub fn quit(&mut self, pid: Pid) -> bool {
        let Some(app) = self.app(pid) else {
            return false;
        };
        let (element, refuses) = (
            app.element,
            app.spec.quirks.refuses_quit || app.backlog.is_some(),
        );
        self.record_for_app("quit", pid, None);
        if !refuses && !self.react(element, "quit") {
            self.kill(pid);
        }
        true
    }

    /// The app stays installed, and comes back under a new pid with its windows as they were.
    pub fn kill(&mut self, pid: Pid) -> bool {
        let Some(old) = self.app(pid).map(|app| app.element) else {
            return false;
        };
        if self
            .open_menus
            .iter()
            .any(|menu| self.node(*menu).pid == pid)
        {
            self.close_menus();
        }
        if self.app(pid).is_some_and(|app| !app.installed) {
            self.destroy(old);
            self.apps.retain(|app| app.pid != pid);
            self.step_back(pid);
            return true;
        }
        let next_pid = self.unused_pid();
        let element = self.duplicate(old, true).unwrap_or(old);
        for id in self.whole_subtree(element) {
            self.node_mut(id).pid = next_pid;
        }
        self.destroy(old);
        if let Some(app) = self.app_mut(pid) {
            (app.pid, app.element, app.running, app.hidden, app.backlog) =
                (next_pid, element, false, false, None);
        }
        self.step_back(pid);
        true
    }

    /// Opens a URL or a path with `app`, or with the app that claims it.
    pub fn open(
        &mut self,
        target: &str,
        app: Option<Installed>,
        activate: bool,
    ) -> Result<Pid, OpenError> {
        let index = match app {
            Some(app) => self.index_of_app(app)?,
            None => {
                let claims = self
                    .apps
                    .iter()
                    .enumerate()
                    .rev()
                    .filter_map(|(index, app)| Some((index, app.claim(target)?)));
                claims
                    .max_by_key(|(_, strength)| *strength)
                    .ok_or(OpenError::NoHandler)?
                    .0
            }
        };
        let pid = self.launch_at(index, activate);
        self.record_for_app("open", pid, Some(target));
        let context = Context {
            item: Some(target.to_owned()),
            ..Context::of(self.application_element(pid))
        };
        self.react_with("open", &context);
        Ok(pid)
    }

    pub(super) fn is_frozen(&self, id: ElementId) -> bool {
        !self.is_responsive(self.node(id).pid)
    }

    pub(super) fn set_frozen(&mut self, pid: Pid, frozen: bool) {
        match self.app_mut(pid) {
            Some(app) if frozen => drop(app.backlog.get_or_insert_default()),
            Some(app) => app
                .backlog
                .take()
                .into_iter()
                .flatten()
                .for_each(|task| self.run_task(task)),
            None => {}
        }
    }
}
