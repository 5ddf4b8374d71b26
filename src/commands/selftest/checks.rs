//! The list of checks, and those that read and operate the scratch window by accessibility.

use super::bench::Bench;
use super::input_checks::{
    app_hit, drag, keys, modifiers, non_ascii_key, pointer, scroll, shifted_keys, system_hit,
};
use super::machine_checks::{clipboard, defaults, input_source, open};
use super::scratch::{self, DEFAULT_BUTTON, OTHER_BUTTON, Window};
use crate::act::activate::Front;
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
    /// It is only for a backend that has two ways.
    pub picks_way: bool,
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
        picks_way: false,
    }
}

const fn one_way(name: &'static str, run: fn(&Bench) -> Result<Verdict>) -> Check {
    Check {
        picks_way: true,
        ..check(name, Capability::Ax, run)
    }
}

/// Those before `ax-act` share one window. It and the input checks each close one.
pub const CHECKS: [Check; 24] = [
    check("apps", Capability::Apps, apps),
    check("windows", Capability::Windows, windows),
    check("activate", Capability::Activate, activate),
    check("capture", Capability::Capture, capture),
    check("ax-read", Capability::Ax, read),
    one_way("batched-read", |bench| read_without(bench, Way::SingleRead)),
    one_way("single-read", |bench| read_without(bench, Way::BatchedRead)),
    one_way("system-hit", system_hit),
    one_way("app-hit", app_hit),
    check("ax-guard", Capability::Ax, guard),
    check("step-cost", Capability::Ax, cost),
    check("watch", Capability::Watch, watch),
    check("ax-act", Capability::Ax, act),
    check("pointer", Capability::Pointer, pointer),
    check("keys", Capability::Keys, keys),
    check("modifiers", Capability::Keys, modifiers),
    check("shifted-keys", Capability::Keys, shifted_keys),
    check("non-ascii-key", Capability::Keys, non_ascii_key),
    check("drag", Capability::Pointer, drag),
    check("scroll", Capability::Pointer, scroll),
    check("clipboard", Capability::Clipboard, clipboard),
    check("input-source", Capability::InputSource, input_source),
    check("open", Capability::Open, open),
    check("defaults", Capability::Defaults, defaults),
];

/// Has characters of two, three and four bytes, which no one layout can type.
pub const SAMPLE: &str = "Selftest \u{e9}\u{6f22}\u{1f642} 42";
pub const ASCII_SAMPLE: &str = "Selftest 42";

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

/// The dialog brings itself forward, so this goes to the app that was in front before it.
fn activate(bench: &Bench) -> Result<Verdict> {
    let window = bench.window_in_front()?;
    let Some(pid) = bench.first_front() else {
        bench.call(&[window.front().request()])?;
        return passed("accepted, but the dialog was in front already");
    };
    bench.call(&[Front::app(pid).request()])?;
    let came = bench.await_front(pid);
    bench.close_window();
    came.and_then(|()| passed("brought the app behind the dialog to the front"))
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

fn read_without(bench: &Bench, way: Way) -> Result<Verdict> {
    let Window { pid, title, .. } = bench.window()?;
    let mut answers = bench.call(&[Op::Avoid { way }, scratch::read(pid, &title)])?;
    Window::within(answers.take()?, &title)?;
    passed("found the window, its field and its button")
}

/// The calls of a verb: it reads, acts, and reads twice to see the window at rest.
fn cost(bench: &Bench) -> Result<Verdict> {
    let Window {
        pid, title, field, ..
    } = own_reading(bench)?;
    let timed = |ops: &[Op]| {
        let before = bench.time_in_backend_ms();
        bench
            .call(ops)
            .map(|answers| (answers, bench.time_in_backend_ms() - before))
    };
    let look = [Op::Apps, scratch::read(pid, &title)];
    let (_, call_ms) = timed(&[Op::Apps])?;
    let (mut answers, read_ms) = timed(&look)?;
    let nodes = answers.take::<Tree>()?.nodes.len();
    let step_ms = read_ms
        + timed(&press::set(&field, "AXValue", "".into()))?.1
        + timed(&look)?.1
        + timed(&look)?.1;
    passed(&format!(
        "a step is done in {step_ms} ms: a bare call in {call_ms} ms, a read of {nodes} elements in {read_ms} ms"
    ))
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

/// The texts that the checks put into the field or onto the clipboard.
pub fn is_sample(text: &str) -> bool {
    SAMPLE.starts_with(text) || ASCII_SAMPLE.starts_with(text)
}
