//! Reads a target's tree: finds the app and its windows, and wakes a tree that hides its content.

use super::apps::{self, AppQuery};
use super::target::Target;
use super::waking;
use crate::backends::contract::{self, AppGuess, Apps, Op, ReadPlan, Roots};
use crate::error::{Code, Result};
use crate::hint;
use crate::session::Session;

use crate::tree::reading::Reading;
use crate::tree::{NodeRef, Tree};
use std::cell::{Cell, OnceCell};

pub struct Reader<'a> {
    pub session: &'a Session,
    pub target: Target,
    pub(super) acting: bool,
    /// The app keeps its process for the whole command.
    pid: Cell<Option<i32>>,
    follows_front: bool,
    observes: bool,
    tried_waking: Cell<bool>,
    /// The windows that are not on screen, if the backend that reads cannot see them itself.
    pub(super) elsewhere: OnceCell<Vec<contract::Window>>,
}

impl<'a> Reader<'a> {
    /// For looking. Of two processes with one name it takes one, and says so.
    pub fn new(session: &'a Session, target: Target) -> Self {
        Self {
            session,
            acting: false,
            pid: Cell::new(None),
            // A prompt or the next screen may belong to another app.
            follows_front: session.is_phone() && target.app == AppQuery::Front,
            observes: false,
            tried_waking: Cell::new(session.is_phone()),
            elsewhere: OnceCell::new(),
            target,
        }
    }

    /// For acting, where two processes with one name are an error.
    pub fn acting(session: &'a Session, target: Target) -> Self {
        Self {
            acting: true,
            pid: Cell::new(
                session
                    .gate
                    .aim()
                    .map(|aim| aim.app.pid)
                    .filter(|_| target.app == AppQuery::Front),
            ),
            ..Self::new(session, target)
        }
    }

    /// For waiting, where "the app in front" is whichever is in front at each look.
    pub fn following(session: &'a Session, target: Target) -> Self {
        Self {
            follows_front: target.app == AppQuery::Front,
            ..Self::new(session, target)
        }
    }

    /// Has the app's changes counted, if the backend can.
    pub fn observing(self, observes: bool) -> Self {
        Self { observes, ..self }
    }

    /// For what has no web content to wake, such as menus and notifications.
    pub fn without_waking(self) -> Self {
        self.tried_waking.set(true);
        self
    }

    /// Reads one element of an earlier read again, with all below it. `None` if another has its place.
    pub fn read_below(&self, el: NodeRef, plan: ReadPlan) -> Result<Option<(Reading, usize)>> {
        let reading = self.read_as_it_is(&ReadPlan {
            only: el.path(),
            ..plan
        })?;
        let at = reading.same_as(el).map(|again| again.at);
        Ok(at.map(|at| (reading, at)))
    }

    /// One call as a rule. The plan's app and windows are filled in from the target.
    pub fn read(&self, plan: &ReadPlan) -> Result<Reading> {
        let mut reading = self.read_tree(plan)?;
        if waking::may_be_asleep(&reading, plan) && !self.tried_waking.replace(true) {
            reading = self.wake(plan, reading)?;
        }
        self.with_recognised_text(reading, plan)
    }

    fn with_recognised_text(&self, reading: Reading, plan: &ReadPlan) -> Result<Reading> {
        let is_wanted =
            self.session.gate.recognises.get() && plan.role.is_none() && plan.only.is_empty();
        match is_wanted && !reading.tree.has_recognised_text {
            true => super::recognition::add_text(self.session, reading),
            false => Ok(reading),
        }
    }

    /// The same without waking anything.
    pub fn read_as_it_is(&self, plan: &ReadPlan) -> Result<Reading> {
        self.with_recognised_text(self.read_tree(plan)?, plan)
    }

    pub(super) fn read_tree(&self, plan: &ReadPlan) -> Result<Reading> {
        let query = self.pid.get().map(AppQuery::Pid);
        let query = query.unwrap_or_else(|| self.target.app.clone());
        let mut plan = ReadPlan {
            app: query.guess(),
            observe: plan.observe || self.observes,
            title_hint: self.target.title.clone(),
            window_ids: Vec::from_iter(self.target.window_id),
            ..plan.clone()
        };
        // Recognised text joins the elements by their frames.
        if self.session.gate.recognises.get() && !plan.fields.contains(&contract::Field::Frame) {
            plan.fields.push(contract::Field::Frame);
        }
        let mut answers = self
            .session
            .gate
            .attempt(&[Op::Apps, Op::Read(plan.clone())])?;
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
        let app = query.resolve(
            self.session,
            &apps,
            self.target.title.as_deref(),
            self.acting,
        )?;
        self.session
            .gate
            .app_behind
            .set((!app.active).then_some(app.pid));
        if !self.follows_front {
            self.pid.set(Some(app.pid));
        }
        let guessed_right = plan.app == AppGuess::Pid(app.pid) || plan.app == AppGuess::Front;
        plan.app = AppGuess::Pid(app.pid);
        let read = match guessed {
            Ok(tree) if tree.pid == app.pid => tree,
            Err(error) if guessed_right || error.code != Code::NotFound => return Err(error),
            _ => self.session.gate.ask(Op::Read(plan.clone()))?,
        };
        let mut tree = Tree::new(read, plan.fields.clone())?;
        if let Some(wider) = self.missed_windows(&tree, &plan) {
            tree = Tree::new(self.session.gate.ask(Op::Read(wider))?, plan.fields.clone())?;
        }
        let roots = self.roots(&tree, &plan);
        let has_window = roots.iter().any(|at| tree.at(*at).is_window());
        let (mut no_window, mut elsewhere) = (None, None);
        if !has_window && plan.roots != Roots::Others {
            if !answers.sees_other_spaces && !app.background {
                let own = self.elsewhere().iter().filter(|w| w.pid == app.pid);
                tree.read.server_windows.extend(own.cloned());
            }
            elsewhere = self.window_elsewhere(&tree);
            if self.target.picks_windows() {
                no_window = Some(self.no_window(&app, &tree));
            } else if let Some(away) = self.on_another_space(&app, &tree) {
                self.session
                    .notes
                    .add(format!("{away}. {}", hint::join(&away.hints)));
            }
        }
        Ok(Reading {
            app,
            apps,
            tree,
            roots,
            no_window,
            elsewhere,
        })
    }
}
