//! The checks, and those of them that work on the scratch window.

use super::bench::Bench;
use super::machine_checks::{clipboard, defaults, input_source, open};
use super::scratch::{self, DEFAULT_BUTTON, OTHER_BUTTON, Window};
use crate::act::keys::Chord;
use crate::act::press;
use crate::backends::contract::*;
use crate::error::{Error, Result};
use crate::read::windows;
use crate::view::picture::Picture;
use serde_json::Value;

pub enum Verdict {
    Passed(String),
    Skipped(String),
}

pub fn passed(detail: &str) -> Result<Verdict> {
    Ok(Verdict::Passed(detail.into()))
}

pub fn require(holds: bool, otherwise: &str) -> Result<()> {
    holds.then_some(()).ok_or_else(|| Error::failed(otherwise))
}

pub struct Check {
    pub name: &'static str,
    pub capability: Capability,
    pub run: fn(&Bench) -> Result<Verdict>,
}

const fn check(
    name: &'static str,
    capability: Capability,
    run: fn(&Bench) -> Result<Verdict>,
) -> Check {
    Check {
        name,
        capability,
        run,
    }
}

/// Those before `ax-act` share one window. It and the input checks each close one.
pub const CHECKS: [Check; 15] = [
    check("apps", Capability::Apps, apps),
    check("windows", Capability::Windows, windows),
    check("activate", Capability::Activate, activate),
    check("capture", Capability::Capture, capture),
    check("ax-read", Capability::Ax, read),
    check("ax-guard", Capability::Ax, guard),
    check("watch", Capability::Watch, watch),
    check("ax-act", Capability::Ax, act),
    check("pointer", Capability::Pointer, pointer),
    check("keys", Capability::Keys, keys),
    check("modifiers", Capability::Keys, modifiers),
    check("clipboard", Capability::Clipboard, clipboard),
    check("input-source", Capability::InputSource, input_source),
    check("open", Capability::Open, open),
    check("defaults", Capability::Defaults, defaults),
];

/// Has characters of two, three and four bytes, which no one layout can type.
pub const SAMPLE: &str = "Selftest \u{e9}\u{6f22}\u{1f642} 42";
const ASCII_SAMPLE: &str = "Selftest 42";

fn apps(bench: &Bench) -> Result<Verdict> {
    let window = bench.window()?;
    let listed: Apps = bench.ask(Op::Apps)?;
    let has_it = listed.apps.iter().any(|app| app.pid == window.pid);
    require(has_it, "the dialog's process is not listed")?;
    passed("lists the dialog's process")
}

fn windows(bench: &Bench) -> Result<Verdict> {
    let window = bench.window()?;
    let pid = Some(window.pid);
    let listed: Windows = bench.ask(Op::Windows { pid })?;
    let Some(found) = listed
        .windows
        .iter()
        .find(|found| Some(found.id) == window.id)
    else {
        let reason =
            "it answered, but lists only ordinary windows, and the dialog floats above them";
        return Ok(Verdict::Skipped(reason.into()));
    };

    require(
        windows::titles(found).any(|title| title == window.title),
        "the dialog is listed without its title",
    )?;
    let overlaps = found.frame.intersect(&window.frame).is_some();
    require(overlaps, "the dialog is listed in another place")?;
    passed("lists the dialog with its title and frame")
}

fn activate(bench: &Bench) -> Result<Verdict> {
    let window = bench.window()?;
    let was_in_front = bench.front_app()? == Some(window.pid);
    bench.call(&[window.front().request()])?;
    bench.await_front(&window)?;
    passed(match was_in_front {
        true => "accepted, but the dialog was in front already",
        false => "brought the dialog to the front",
    })
}

fn capture(bench: &Bench) -> Result<Verdict> {
    let window = bench.window()?;
    let window_id = window
        .id
        .ok_or_else(|| Error::failed("the dialog's window id is unknown"))?;
    let picture = Picture::decode(
        &bench.ask::<String>(Op::Capture { window_id })?,
        window.frame,
    )?;
    require(
        picture.is_to_scale(),
        "the picture does not have the dialog's shape",
    )?;
    let mut opaque = picture.image.pixels().filter(|pixel| pixel[3] == u8::MAX);
    let first = opaque.next();
    require(
        opaque.any(|pixel| Some(pixel) != first),
        "the picture is blank",
    )?;
    let (width, height) = picture.image.dimensions();
    passed(&format!("{width} x {height} pixels"))
}

/// The window as the backend under test reads it, with its own handles.
fn own_reading(bench: &Bench) -> Result<Window> {
    let Window { pid, title, .. } = bench.window()?;
    Window::within(bench.ask(scratch::read(pid, &title))?, &title)
}

fn read(bench: &Bench) -> Result<Verdict> {
    own_reading(bench)?;
    passed("found the window, its field and its button")
}

fn guard(bench: &Bench) -> Result<Verdict> {
    let mut button = own_reading(bench)?.button;
    bench.call(&button.locate(Needs::default()))?;
    button.guard.checks.push(crate::backends::contract::Check {
        attribute: "AXTitle".into(),
        text: DEFAULT_BUTTON.into(),
    });
    match bench.call(&press::perform(&button, "AXPress")) {
        Err(error) if error.refused(FailureKind::Stale) => {
            passed("refused a button with another title")
        }
        Err(error) => Err(error),
        Ok(_) => Err(Error::failed("it pressed a button that failed its guard")),
    }
}

fn watch(bench: &Bench) -> Result<Verdict> {
    const EVENT: &str = "AXValueChanged";
    let window = bench.window()?;
    let watch_id = window.title.clone();
    let started = bench.call(&[Op::WatchStart {
        watch_id: watch_id.clone(),
        pid: window.pid,
        events: vec![EVENT.into()],
        max_buffer: 16,
    }]);
    let heard = started.and_then(|_| {
        bench.prepare(&press::set(&window.field, "AXValue", ASCII_SAMPLE.into()))?;
        bench.until("the field's notification", || {
            let (watch_id, limit) = (watch_id.clone(), 16);
            let polled: WatchEvents = bench.ask(Op::WatchPoll {
                watch_id,
                limit,
                drain: true,
            })?;
            Ok(polled
                .events
                .iter()
                .any(|heard| heard.event == EVENT)
                .then_some(()))
        })
    });
    bench.tidy("the watch", &[Op::WatchStop { watch_id }]);
    heard.and_then(|()| passed("heard the field change"))
}

fn act(bench: &Bench) -> Result<Verdict> {
    let Window { field, button, .. } = own_reading(bench)?;
    bench.call(&press::set(&field, "AXValue", SAMPLE.into()))?;
    let look = field
        .afterwards()
        .then(Needs::default(), [press::get("AXValue")]);
    let value: Value = bench.call(&look)?.take()?;
    require(
        value == SAMPLE,
        "the field does not hold the text that was set",
    )?;
    // The window may be gone before it has acknowledged the press.
    let pressed = bench.call(&press::perform(&button, "AXPress"));
    match pressed {
        Err(error) if error.delivery.is_none_or(|sent| sent.may_repeat()) => return Err(error),
        _ => bench.expect_closed_by(OTHER_BUTTON, SAMPLE)?,
    }
    passed("set the field and pressed a button")
}

/// A window that no earlier check has written to.
fn fresh_window(bench: &Bench) -> Result<Window> {
    bench.close_window();
    bench.window_in_front()
}

fn pointer(bench: &Bench) -> Result<Verdict> {
    let window = fresh_window(bench)?;
    let gesture = |gesture, at, receiver| {
        Op::Pointer(Pointer {
            gesture,
            at,
            modifiers: Vec::new(),
            receiver,
        })
    };
    let on_button = |what| {
        let locate = window.button.locate(Needs::default());
        let at = window.button.place(&locate, false);
        [locate, vec![gesture(what, at, window.front().receiver())]].concat()
    };
    let click = Gesture::Click {
        button: Button::Left,
        count: 1,
    };
    match bench.call(&on_button(click.clone())) {
        // Another backend proves that nothing covers the point, for one that cannot look.
        Err(error) if error.refused(FailureKind::Unsupported) => {
            let point = bench.prepare(&on_button(Gesture::Move))?.take()?;
            bench.call(&[gesture(click, Place::Point(point), Receiver::default())])?
        }
        clicked => clicked?,
    };
    bench.expect_closed_by(OTHER_BUTTON, "")?;
    passed("clicked a button")
}

/// Sends keys only while the window is in front, which is checked just before for a backend that
/// cannot check it.
fn send_keys(bench: &Bench, window: &Window, op: impl Fn(Receiver) -> Op) -> Result<()> {
    match bench.call(&[op(window.front().receiver())]) {
        Err(error) if error.refused(FailureKind::Unsupported) => {
            require(
                bench.front_app()? == Some(window.pid),
                "another app came to the front",
            )?;
            bench.call(&[op(Receiver::default())]).map(drop)
        }
        sent => sent.map(drop),
    }
}

fn type_text(bench: &Bench, window: &Window, text: &str) -> Result<()> {
    send_keys(bench, window, |receiver| {
        Op::Text(Typing {
            text: text.into(),
            delay_ms: 0,
            receiver,
        })
    })
}

fn press_key(bench: &Bench, window: &Window, modifiers: &[Modifier], key: &str) -> Result<()> {
    send_keys(bench, window, |receiver| {
        Chord::new(modifiers, key).press(receiver)
    })
}

fn keys(bench: &Bench) -> Result<Verdict> {
    let window = fresh_window(bench)?;
    let (text, typed) = match type_text(bench, &window, SAMPLE) {
        Err(error) if error.refused(FailureKind::Unsupported) => {
            (ASCII_SAMPLE, type_text(bench, &window, ASCII_SAMPLE))
        }
        typed => (SAMPLE, typed),
    };
    match typed {
        Err(error) if error.refused(FailureKind::InputMethod) => {
            return Ok(Verdict::Skipped(error.message));
        }
        typed => typed?,
    }
    press_key(bench, &window, &[], "return")?;
    bench.expect_closed_by(DEFAULT_BUTTON, text)?;
    passed(match text.is_ascii() {
        true => "typed ASCII text and pressed Return",
        false => "typed Unicode text and pressed Return",
    })
}

/// Arrows and Delete mean the same on every layout.
fn modifiers(bench: &Bench) -> Result<Verdict> {
    let window = fresh_window(bench)?;
    bench.prepare(&press::set(&window.field, "AXValue", ASCII_SAMPLE.into()))?;
    press_key(bench, &window, &[Modifier::Cmd], "left")?;
    press_key(bench, &window, &[Modifier::Shift], "right")?;
    press_key(bench, &window, &[Modifier::Shift], "right")?;
    press_key(bench, &window, &[], "delete")?;
    press_key(bench, &window, &[], "return")?;
    bench.expect_closed_by(DEFAULT_BUTTON, &ASCII_SAMPLE[2..])?;
    passed("moved with Command, selected with Shift, and deleted")
}

/// The texts that the checks put into the field or onto the clipboard.
pub fn is_sample(text: &str) -> bool {
    SAMPLE.starts_with(text) || ASCII_SAMPLE.starts_with(text)
}
