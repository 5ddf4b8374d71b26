//! Choosing from menus, and leaving none open.

use super::activate::Front;
use super::driver::ActionRun;
use super::keys::Chord;
use super::pointer;
use super::press::{self, Stage};
use crate::error::{Code, Error, Result};
use crate::find::menu::{MenuLocator, Reached};
use crate::find::resolver::{Miss, Picking};
use crate::hint::{Advice, Hint};
use crate::session::wait::{Timing, Wait};
use crate::text;
use crate::tree::element::GuardedElement;
use crate::tree::menus::{self, MenuPath};
use crate::tree::reading::Reading;
use crate::tree::surface;
use std::cell::Cell;

/// How long a menu gets to open or to close.
pub const MENU_TIME: Timing = Timing::new(1500, 60);

/// Chooses the item at the end of a path. It is pressed in its closed menu, which shows nothing and
/// takes no focus. The menus are opened if they do not have it so, since apps fill, rename and
/// enable their items only then. Gives the path as it was read.
pub fn choose_item(run: &mut ActionRun, path: &MenuPath) -> Result<MenuPath> {
    let mut choice = Choice {
        path,
        was_open: Cell::new(false),
        opened: 0,
    };
    let chosen = choice.make(run);
    if chosen.is_err() {
        let gate = &run.session.gate;
        match choice.was_open.get() || !gate.delivery().may_repeat() {
            true => close_menus(run),
            false if choice.opened > 0 => gate.staging(|| close_menus(run)),
            false => {}
        }
    }
    chosen
}

struct Choice<'p> {
    path: &'p MenuPath,
    /// A menu was open before we opened any.
    was_open: Cell<bool>,
    /// The depth of the innermost item whose menu we have opened.
    opened: u32,
}

impl Choice<'_> {
    fn is_whole(&self, reached: &Reached) -> bool {
        reached.used == self.path.0.len()
    }

    fn is_ready(&self, reached: &Reached) -> bool {
        self.is_whole(reached) && reached.item.el().is_enabled()
    }

    /// Waits until the path's first label is there and `accepts` has no objection.
    fn look(
        &self,
        run: &ActionRun,
        timing: Timing,
        accepts: impl Fn(&Reached) -> Result<()>,
    ) -> Result<(Reading, Reached)> {
        let locator = MenuLocator {
            reader: &run.reader,
            path: self.path,
        };
        let pick = |screen: &Reading| {
            if self.opened == 0 && surface::blocking(screen).iter().any(|el| el.is("AXMenu")) {
                self.was_open.set(true);
            }
            let reached = locator.follow(screen)?;
            accepts(&reached).map(|()| reached).map_err(Miss::NotYet)
        };
        run.resolver().find(&Picking(pick), timing)
    }

    /// Without a walk of the window, which only the changes and the choice of a window need.
    fn in_the_bar(&self, run: &ActionRun) -> Option<(Reading, Reached)> {
        if run.options.shows_changes || run.reader.target.picks_windows() {
            return None;
        }
        run.session.gate.take_turn().ok()?;
        let locator = MenuLocator {
            reader: &run.reader,
            path: self.path,
        };
        let menus = locator
            .look_at_menus()
            .filter(|menus| !menus.has_open_menu())?;
        let reached = locator.follow(&menus).ok()?;
        Some((menus, reached))
    }

    fn make(&mut self, run: &mut ActionRun) -> Result<MenuPath> {
        let (session, timing) = (run.session, run.options.timing());
        let wait = Wait::start(session, timing.timeout_ms);
        let (mut screen, mut reached) = match self.in_the_bar(run) {
            Some(seen) => seen,
            None => self.look(run, timing, |_| Ok(()))?,
        };
        // A menu acts on its app's main window, and apps disable theirs while another is in front.
        let behind = screen
            .window_behind()
            .filter(|_| run.reader.target.picks_windows());
        if behind.is_some() || (!reached.item.el().is_enabled() && !screen.app.active) {
            let front = Front {
                pid: screen.app.pid,
                window_id: behind.and_then(|window| window.window_id),
            };
            let must_be_main = behind.is_some();
            front.raise(session)?;
            (screen, reached) = self.look(run, timing, |_| Ok(()))?;
            if must_be_main && screen.window_behind().is_some() {
                return Err(Error::new(Code::NotActionable, "the window did not become its app's main one, so the menu would act on another").hint(Hint::with("Run {} to see what is in its way.", &[Advice::Snapshot])));
            }
        }
        run.about_to_act(&screen, None)?;
        loop {
            self.check_length(&reached)?;
            let is_sure = self.is_ready(&reached)
                && !(screen.app.active && menus::may_be_outdated(reached.item.el()));
            let Some(opener) = reached
                .first_closed(self.is_whole(&reached), self.opened)
                .filter(|el| !is_sure && el.is_enabled())
            else {
                break;
            };
            self.opened = opener.depth();
            // A press that opens a menu often does not return until the menu closes.
            match session.gate.staging(|| {
                press::press(
                    session,
                    &GuardedElement::new(opener),
                    &[Stage::AxPress, Stage::Coordinate],
                    &[],
                    &mut Vec::new(),
                )
            }) {
                Err(error) if !error.leaves_doubt() => return Err(error),
                _ => {}
            }
            let has_opened = |now: &Reached| {
                let is_open = now
                    .first_closed(self.is_whole(now), self.opened - 1)
                    .is_none_or(|closed| closed.depth() > self.opened);
                let is_filled = now.missing.is_some() || now.item.el().depth() > self.opened;
                (is_open && is_filled)
                    .then_some(())
                    .ok_or_else(|| self.refusal(now))
            };
            (screen, reached) = self
                .look(run, MENU_TIME, has_opened)
                .or_else(|_| self.look(run, Timing::new(0, 0), |_| Ok(())))?;
        }
        if !self.is_ready(&reached) {
            let refusal = self.refusal(&reached);
            // It may still come or be enabled, which is waited for with our menus closed again.
            if self.opened > 0 && !self.was_open.get() {
                session.gate.staging(|| close_menus(run));
                self.opened = 0;
            }
            let is_ready = |now: &Reached| self.is_ready(now).then_some(()).ok_or(refusal.clone());
            reached = self
                .look(run, Timing::new(wait.left_ms(), timing.poll_ms), is_ready)?
                .1;
            self.check_length(&reached)?;
        }
        pointer::press(run, reached.item.el())?;
        run.note_no_menu(reached.item.el());
        Ok(reached.path)
    }

    fn refusal(&self, reached: &Reached) -> Error {
        let problem = if reached.item.el().is_enabled() {
            "has a menu that did not open"
        } else {
            "is disabled"
        };
        let message = format!("{} {problem}", text::quote(&reached.path.to_string()));
        let usual = || {
            Error::new(Code::NotActionable, message)
                .hint("Run `macos-agent menu list` with the path of its menu.")
        };
        reached.missing.clone().unwrap_or_else(usual)
    }

    fn check_length(&self, reached: &Reached) -> Result<()> {
        let (item, name) = (reached.item.el(), text::quote(&reached.path.to_string()));
        let inner = menus::submenu(item).map(menus::items);
        match (self.is_whole(reached), inner) {
            (true, Some(inner)) if !inner.is_empty() => {
                let labels = text::list(inner.iter().filter_map(|item| item.label()), 30);
                Err(Error::new(
                    Code::NotActionable,
                    format!("{name} is a menu; it has {labels}"),
                )
                .hint("Add one of those to the path."))
            }
            (false, None) if item.is("AXMenuItem") && item.is_enabled() => {
                Err(Error::new(Code::NotFound, format!("{name} has no submenu"))
                    .hint("End the path there."))
            }
            _ => Ok(()),
        }
    }
}

/// Closes whatever menu the app has open, on a path that has failed or been interrupted.
pub fn close_menus(run: &ActionRun) {
    let session = run.session;
    let closed = session.clock.uninterrupted(|| -> Result<bool> {
        for by_key in [false, true, true] {
            let reading = run.look()?;
            let Some(menu) = surface::blocking(&reading)
                .into_iter()
                .find(|el| el.is("AXMenu"))
            else {
                return Ok(true);
            };
            let receiver = Front::app(reading.app.pid).receiver();
            // Either may be refused; the next look tells.
            let _ = match by_key {
                false => session
                    .gate
                    .call(&press::perform(&GuardedElement::new(menu), "AXCancel")),
                true => session
                    .gate
                    .call(&[Chord::new(&[], "escape").press(receiver)]),
            };
            session.clock.sleep(60)?;
        }
        Ok(!surface::blocking(&run.look()?)
            .iter()
            .any(|el| el.is("AXMenu")))
    });
    if !closed.unwrap_or(false) {
        session
            .notes
            .add("a menu may still be open: run `macos-agent press escape`");
    }
}
