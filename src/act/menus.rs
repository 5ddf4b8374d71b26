//! Leaving no menu open.

use super::activate::Front;
use super::driver::ActionRun;
use super::keys::Chord;
use super::press;
use crate::error::Result;
use crate::session::wait::Timing;
use crate::tree::element::GuardedElement;
use crate::tree::surface;

/// How long a menu gets to open or to close.
pub const MENU_TIME: Timing = Timing::new(1500, 60);

/// Closes whatever menu the app has open, on a path that has failed or been interrupted.
pub fn close_menus(run: &ActionRun) {
    let session = run.session;
    let closed = session.clock.uninterrupted(|| -> Result<bool> {
        for by_key in [false, true, true] {
            let reading = run.look()?;
            let Some(menu) = surface::open_menus(&reading).first().copied() else {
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
        Ok(!run.look()?.has_open_menu())
    });
    if !closed.unwrap_or(false) {
        session
            .notes
            .add("a menu may still be open: run `macos-agent press escape`");
    }
}
