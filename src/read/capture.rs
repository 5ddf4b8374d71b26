//! Capturing a window.

use super::windows::{Listing, Window};
use crate::backends::contract::{self, Frame, Op};
use crate::error::Result;
use crate::session::Session;
use crate::view::picture::Picture;

/// A window with its sheets, which the window server holds as windows of their own.
pub fn window(session: &Session, listing: &Listing, window: &Window) -> Result<Picture> {
    let is_sheet = |other: &&Window| {
        let nameless = other.known.ax_title.is_none() && other.window_title.is_empty();
        let over = other.on_screen && other.frame().intersect(&window.frame()).is_some();
        nameless && over && other.owner_pid == window.owner_pid
    };
    let in_front = listing.windows.iter().take(window.z_order).rev();
    let sheets: Vec<&Window> = in_front.take_while(is_sheet).collect();
    let capture = |window: &&Window| Op::Capture {
        window_id: window.window_id,
    };
    let ops: Vec<Op> = [window].iter().chain(&sheets).map(capture).collect();
    let mut answers = session.gate.attempt(&ops)?;
    let mut picture = Picture::decode(&answers.take::<String>()?, window.frame())?;
    for sheet in sheets {
        let png = answers.take::<String>();
        let laid = png.and_then(|png| Picture::decode(&png, sheet.frame()));
        if !laid.is_ok_and(|sheet| picture.lay_over(&sheet)) {
            let id = sheet.window_id;
            session
                .notes
                .add(format!("the sheet over it, window {id}, may be missing"));
        }
    }
    Ok(picture)
}

/// A window that no backend can list, so that its app, its place and its scale are not known.
pub fn unlisted(session: &Session, window_id: u32) -> Result<(Window, Picture)> {
    let png: String = session.gate.ask(Op::Capture { window_id })?;
    let unit = Frame {
        width: 1.0,
        height: 1.0,
        ..Frame::default()
    };
    let mut picture = Picture::decode(&png, unit)?;
    (picture.frame.width, picture.frame.height) =
        (picture.image.width().into(), picture.image.height().into());
    session.notes.add(
        "the window's app and place went unchecked, so `target`, `scale` and `origin` mean nothing",
    );
    let known = contract::Window {
        id: window_id,
        ..contract::Window::default()
    };
    Ok((Window::new(known, String::new(), 0, false), picture))
}

/// A whole display, described as a window of no app.
pub fn display(session: &Session, number: u32) -> Result<(Window, Picture)> {
    let displays: Vec<contract::Display> = session.gate.ask(Op::Displays)?;
    let frame = displays
        .get((number as usize).wrapping_sub(1))
        .ok_or_else(|| contract::Failure::no_display(number))?
        .frame;
    let picture = Picture::decode(
        &session.gate.ask::<String>(Op::CaptureDisplay { number })?,
        frame,
    )?;
    let known = contract::Window {
        frame,
        on_screen: true,
        title: Some(format!("Display {number}")),
        ..contract::Window::default()
    };
    Ok((Window::new(known, String::new(), 0, false), picture))
}
