//! Judges each request by the policy: the app, the element and the keys that it would really reach.

use std::cell::OnceCell;

use super::answers::{Answer, Answers};
use super::policy::Policy;
use crate::backends::contract::{
    self, App, AppGuess, Apps, Effect, Gesture, Guard, Op, Output, Place, ReadPlan, Roots, Windows,
};
use crate::error::Result;
use crate::tree::{NodeRef, Tree};

pub struct Judge<'a> {
    pub policy: &'a Policy,
    /// Looks at the desktop for the judge alone.
    pub look: &'a dyn Fn(Op) -> Result<Answers>,
    /// What the command has resolved to, which covers text that was recognised in a picture.
    pub label: Option<String>,
    pub apps: OnceCell<Vec<App>>,
    /// A phone's app may have no name, so one whose id is not known cannot be judged.
    pub needs_bundle_id: bool,
}

impl Judge<'_> {
    fn ask<T: Answer>(&self, op: Op) -> Result<T> {
        (self.look)(op)?.take()
    }

    fn apps(&self) -> Result<&[App]> {
        if self.apps.get().is_none() {
            let _ = self.apps.set(self.ask::<Apps>(Op::Apps)?.apps);
        }
        Ok(self.apps.get().map_or(&[], Vec::as_slice))
    }

    /// `None` stands for the app in front.
    fn app(&self, pid: Option<i32>) -> Result<()> {
        if !self.policy.judges_apps() {
            return Ok(());
        }
        let app = self
            .apps()?
            .iter()
            .find(|app| pid.map_or(app.active, |pid| pid == app.pid));
        let app = app.filter(|app| app.bundle_id.is_some() || !self.needs_bundle_id);
        self.policy.check_app(
            app.ok_or_else(|| self.policy.cannot_judge("a process that is no running app"))?,
        )
    }

    fn windows(&self) -> Result<Vec<contract::Window>> {
        Ok(self.ask::<Windows>(Op::Windows { pid: None })?.windows)
    }

    pub fn request(&self, ops: &[Op]) -> Result<()> {
        if ops.iter().any(|op| op.effect() >= Effect::Adjusts) {
            self.policy.check_acting()?;
        }
        let mut located: Vec<&Guard> = Vec::new();
        for op in ops {
            match op {
                Op::Locate { guard, .. } => located.push(guard),
                Op::Set { .. } | Op::Perform { .. } | Op::Focus | Op::Key(_) | Op::Text(_) => {
                    located
                        .last()
                        .map_or(Ok(()), |guard| self.element(guard, None))?;
                }
                Op::Pointer(pointer) => {
                    self.place(&pointer.at, &located)?;
                    if let Gesture::Drag { to } = &pointer.gesture {
                        self.place(to, &located)?;
                    }
                }
                _ => {}
            }
            self.primitive(op)?;
        }
        Ok(())
    }

    /// Every primitive is named here, so that a new one cannot be forgotten.
    fn primitive(&self, op: &Op) -> Result<()> {
        let judges_apps = self.policy.judges_apps();
        match op {
            Op::Read(ReadPlan { app, .. }) if judges_apps => {
                let is_meant = |running: &&App| match app {
                    AppGuess::Front => running.active,
                    AppGuess::Pid(pid) => running.pid == *pid,
                    AppGuess::Name(name) => running.name.eq_ignore_ascii_case(name),
                    AppGuess::BundleId(id) => running
                        .bundle_id
                        .as_ref()
                        .is_some_and(|own| own.eq_ignore_ascii_case(id)),
                };
                self.apps()?
                    .iter()
                    .find(is_meant)
                    .map_or(Ok(()), |app| self.policy.check_app(app))
            }
            Op::Quit {
                bundle_id: Some(id),
                ..
            } => self.opener(None, Some(id)),
            Op::Locate {
                guard: Guard { pid, .. },
                ..
            }
            | Op::Expose { pid, .. }
            | Op::Activate { pid, .. }
            | Op::Quit { pid, .. }
            | Op::WatchStart { pid, .. }
            | Op::Changes { pid } => self.app(Some(*pid)),
            Op::Key(press) => self
                .policy
                .check_key(&press.modifiers, &press.key)
                .and_then(|()| self.app(press.receiver.pid)),
            Op::Text(typing) => {
                let key = |c: char| match c {
                    '\n' | '\r' => "return".into(),
                    '\t' => "tab".into(),
                    ' ' => "space".into(),
                    _ => c.to_string(),
                };
                typing
                    .text
                    .chars()
                    .try_for_each(|c| self.policy.check_key(&[], &key(c)))?;
                self.app(typing.receiver.pid)
            }
            Op::Open { app, bundle_id, .. } if judges_apps => {
                self.opener(app.as_ref(), bundle_id.as_ref())
            }
            Op::Capture { window_id } if judges_apps => {
                let window = self
                    .windows()?
                    .into_iter()
                    .find(|window| window.id == *window_id);
                self.app(Some(
                    window
                        .ok_or_else(|| self.policy.cannot_judge("a window that is not listed"))?
                        .pid,
                ))
            }
            Op::CaptureDisplay { .. } if judges_apps => {
                Err(self.policy.cannot_judge("all that a display shows"))
            }
            Op::Read(_) | Op::Open { .. } | Op::Capture { .. } | Op::CaptureDisplay { .. } => {
                Ok(())
            }
            // These go to the element that was located, or to the place that was judged.
            Op::Recheck
            | Op::Get { .. }
            | Op::Set { .. }
            | Op::Perform { .. }
            | Op::Focus
            | Op::Pointer(_) => Ok(()),
            // These reach no app, or their answers are screened.
            Op::Hello
            | Op::Automation
            | Op::Avoid { .. }
            | Op::Apps
            | Op::Installed { .. }
            | Op::Windows { .. }
            | Op::Displays
            | Op::Release
            | Op::ClipboardGet
            | Op::ClipboardSet { .. }
            | Op::ClipboardSave
            | Op::ClipboardRestore { .. }
            | Op::DefaultGet { .. }
            | Op::DefaultSet { .. }
            | Op::InputSource
            | Op::SelectInputSource { .. }
            | Op::Recognize { .. }
            | Op::WatchPoll { .. }
            | Op::WatchStop { .. } => Ok(()),
        }
    }

    fn opener(&self, name: Option<&String>, bundle_id: Option<&String>) -> Result<()> {
        let given = name.or(bundle_id).ok_or_else(|| {
            self.policy
                .cannot_judge("which app would open that without --app")
        })?;
        let is_it = |app: &&App| {
            app.name.eq_ignore_ascii_case(given)
                || app
                    .bundle_id
                    .as_ref()
                    .is_some_and(|id| id.eq_ignore_ascii_case(given))
        };
        let unstarted = App {
            name: given.clone(),
            path: name.cloned(),
            ..App::default()
        };
        self.policy
            .check_app(self.apps()?.iter().find(is_it).unwrap_or(&unstarted))
    }

    fn tree(&self, pid: i32, only: Vec<u32>) -> Result<Tree> {
        let viewport = self.policy.plan.viewport.filter(|_| only.is_empty());
        let plan = ReadPlan {
            app: AppGuess::Pid(pid),
            roots: Roots::All,
            only,
            viewport,
            ..self.policy.plan.clone()
        };
        Tree::new(self.ask(Op::Read(plan.clone()))?, plan.fields)
    }

    /// An element goes by its own names, and by those of the control that it is a part of.
    fn names(&self, el: NodeRef) -> Result<()> {
        let mut named = el
            .lineage()
            .filter(|up| !up.is_window() && (*up == el || up.is_control()));
        named.try_for_each(|up| {
            up.names()
                .try_for_each(|(name, _)| self.policy.check_label(&name))
        })
    }

    /// With `aim`, in fractions of its frame, also whatever lies there.
    fn element(&self, guard: &Guard, aim: Option<(f64, f64)>) -> Result<()> {
        if !self.policy.judges_labels() || guard.path.is_empty() {
            return Ok(());
        }
        self.app(Some(guard.pid))?;
        let own = guard.checks.iter().filter(|check| {
            guard.path.len() > 1 && ["AXTitle", "AXDescription"].contains(&&*check.attribute)
        });
        own.map(|check| &check.text)
            .chain(&self.label)
            .try_for_each(|label| self.policy.check_label(label))?;
        let mut tree = self.tree(guard.pid, Vec::new())?;
        let mut path = Vec::from_iter(guard.path.iter().map(|step| step.index));
        let root = tree
            .roots()
            .find(|root| root.window_id.is_some() && root.window_id == guard.window_id);
        path[0] = root.map_or(path[0], |root| root.index);
        if tree.at_path(&path).is_none() {
            tree = self.tree(guard.pid, path.clone())?;
        }
        let el = tree
            .at_path(&path)
            .ok_or_else(|| self.policy.cannot_judge("an element that has moved"))?;
        self.names(el)?;
        match el.frame.zip(aim) {
            Some((frame, (x, y))) => self.point(
                el.root(),
                (frame.x + frame.width * x, frame.y + frame.height * y),
                el.is_window(),
            ),
            None => Ok(()),
        }
    }

    fn point(&self, window: NodeRef, point: (f64, f64), is_bare: bool) -> Result<()> {
        let there = Vec::from_iter(window.tree.all().filter(|el| {
            (el.root() == window || !el.root().is_window())
                && el.area().is_some_and(|frame| frame.holds(point))
        }));
        there
            .iter()
            .filter(|el| el.is_control() || el.children == 0)
            .try_for_each(|el| self.names(*el))?;
        let is_told = window
            .descendants()
            .any(|el| el.says().is_some() && el.subrole.is_none());
        let is_read = there
            .iter()
            .all(|el| el.unread() == 0 || el.puts_off_rows())
            && window.tree.read.stopped.is_none();
        match !is_bare || self.label.is_some() || (is_told && is_read) {
            true => Ok(()),
            false => Err(self
                .policy
                .cannot_judge("a point that accessibility does not describe")),
        }
    }

    fn place(&self, place: &Place, located: &[&Guard]) -> Result<()> {
        let point = match place {
            Place::Element {
                located: at, x, y, ..
            } => {
                return located
                    .get(*at as usize)
                    .map_or(Ok(()), |guard| self.element(guard, Some((*x, *y))));
            }
            Place::Point(_) if !self.policy.judges_apps() && !self.policy.judges_labels() => {
                return Ok(());
            }
            Place::Point(point) => (f64::from(point.x), f64::from(point.y)),
        };
        let unknown = || self.policy.cannot_judge("a point outside every window");
        let top = self
            .windows()?
            .into_iter()
            .find(|window| window.on_screen && window.frame.holds(point))
            .ok_or_else(unknown)?;
        self.app(Some(top.pid))?;
        if !self.policy.judges_labels() {
            return Ok(());
        }
        let tree = self.tree(top.pid, Vec::new())?;
        self.point(
            tree.roots()
                .find(|root| root.window_id == Some(top.id))
                .ok_or_else(unknown)?,
            point,
            true,
        )
    }

    /// Keeps what a denied app shows out of the answers. The app in front may have changed meanwhile.
    pub fn answers(&self, outputs: &mut [Output]) -> Result<()> {
        for output in outputs {
            match output {
                Output::Tree(tree) => self.app(Some(tree.pid))?,
                Output::Events(watched) => {
                    watched.events.retain(|event| self.app(event.pid).is_ok())
                }
                Output::Windows(listed) => {
                    for window in listed
                        .windows
                        .iter_mut()
                        .filter(|window| self.app(Some(window.pid)).is_err())
                    {
                        (window.title, window.ax_title) =
                            (Some(String::new()), Some(String::new()));
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}
