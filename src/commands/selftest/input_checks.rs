//! The checks of the pointer and the keys. Each gets a window that no other has written to.

use super::bench::Bench;
use super::checks::{ASCII_SAMPLE, SAMPLE, Verdict, passed, require};
use super::scratch::{DEFAULT_BUTTON, Kind, OTHER_BUTTON, Window};
use crate::act::keys::Chord;
use crate::act::press;
use crate::backends::contract::*;
use crate::error::Result;
use serde_json::Value;

/// Each common layout has one of these on a key of its own, or under Option.
const NON_ASCII_KEYS: &str = "\u{e5}\u{e4}\u{e9}\u{f1}\u{436}\u{3b1}";

/// A window that no earlier check has written to.
fn fresh_window(bench: &Bench) -> Result<Window> {
    bench.close_window();
    bench.window_in_front()
}

pub fn pointer(bench: &Bench) -> Result<Verdict> {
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

/// Sends events only while the window is in front, which is checked just before for a backend that
/// cannot check it.
fn send_input(bench: &Bench, window: &Window, op: impl Fn(Receiver) -> Op) -> Result<()> {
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
    send_input(bench, window, |receiver| {
        Op::Text(Typing {
            text: text.into(),
            delay_ms: 0,
            receiver,
        })
    })
}

fn press_key(bench: &Bench, window: &Window, modifiers: &[Modifier], key: &str) -> Result<()> {
    send_input(bench, window, |receiver| {
        Chord::new(modifiers, key).press(receiver)
    })
}

pub fn keys(bench: &Bench) -> Result<Verdict> {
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
pub fn modifiers(bench: &Bench) -> Result<Verdict> {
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

/// Presses Return after some keys, unless the layout or the backend has none of them.
fn finish_keys(bench: &Bench, window: &Window, pressed: Result<String>) -> Result<Verdict> {
    use FailureKind::{InputMethod, NoSuchKey, Unsupported};
    let text = match pressed {
        Err(error) if error.refused_any(&[InputMethod, NoSuchKey, Unsupported]) => {
            return Ok(Verdict::Skipped(error.message));
        }
        pressed => pressed?,
    };
    press_key(bench, window, &[], "return")?;
    bench.expect_closed_by(DEFAULT_BUTTON, &text)?;
    passed(&format!("found the keys for {text} in the layout"))
}

/// Typing nothing fails under an input method, which would compose the keys.
pub fn shifted_keys(bench: &Bench) -> Result<Verdict> {
    let window = fresh_window(bench)?;
    let press = |key| press_key(bench, &window, &[], key);
    let pressed =
        type_text(bench, &window, "").and_then(|()| ["?", "%"].into_iter().try_for_each(press));
    finish_keys(bench, &window, pressed.map(|()| "?%".into()))
}

pub fn non_ascii_key(bench: &Bench) -> Result<Verdict> {
    let window = fresh_window(bench)?;
    let pressed = type_text(bench, &window, "").and_then(|()| {
        let mut pressed = Ok(String::new());
        for key in NON_ASCII_KEYS.chars().map(String::from) {
            pressed = press_key(bench, &window, &[], &key).map(|()| key);
            if !pressed
                .as_ref()
                .is_err_and(|error| error.refused(FailureKind::NoSuchKey))
            {
                break;
            }
        }
        pressed
    });
    finish_keys(bench, &window, pressed)
}

fn point_in(frame: Frame, x: f64) -> Place {
    Place::Point(Point {
        x: (frame.x + x) as i32,
        y: (frame.y + frame.height / 2.0) as i32,
    })
}

fn send_gesture(bench: &Bench, window: &Window, gesture: Gesture, at: Place) -> Result<()> {
    send_input(bench, window, |receiver| {
        Op::Pointer(Pointer {
            gesture: gesture.clone(),
            at,
            modifiers: Vec::new(),
            receiver,
        })
    })
}

/// From the empty end of the field, since a press on selected text would drag the text itself.
pub fn drag(bench: &Bench) -> Result<Verdict> {
    let window = fresh_window(bench)?;
    bench.prepare(&press::set(&window.field, "AXValue", ASCII_SAMPLE.into()))?;
    let nothing = serde_json::json!({"location": 0, "length": 0});
    let field = window.field.afterwards();
    bench.prepare(&press::set(&field, "AXSelectedTextRange", nothing))?;
    let frame = window.field_frame;
    let to = point_in(frame, 2.0);
    send_gesture(
        bench,
        &window,
        Gesture::Drag { to },
        point_in(frame, frame.width - 10.0),
    )?;
    let look = field.then(Needs::default(), [press::get("AXSelectedText")]);
    bench.until("the drag to select the text", || {
        let selected: Value = bench.prepare(&look)?.take()?;
        Ok((selected == ASCII_SAMPLE).then_some(()))
    })?;
    passed("selected the field's text")
}

pub fn scroll(bench: &Bench) -> Result<Verdict> {
    bench.with_window(Kind::List, || {
        let window = bench.window_in_front()?;
        let top = || Ok(bench.reread(&window)?.content_top);
        let (before, frame) = (top()?, window.field_frame);
        match send_gesture(
            bench,
            &window,
            Gesture::Scroll { dx: 0, dy: 60 },
            point_in(frame, frame.width / 2.0),
        ) {
            Err(error) if error.refused(FailureKind::Unsupported) => {
                return Ok(Verdict::Skipped(error.message));
            }
            sent => sent?,
        }
        let after = bench.until("the list to scroll down", || {
            top().map(|now| Some(now).filter(|now| *now < before))
        })?;
        passed(&format!(
            "asked for 60 points, and the list moved by {}",
            before - after
        ))
    })
}

pub fn system_hit(bench: &Bench) -> Result<Verdict> {
    hit(bench, Way::AppHitTest)
}

pub fn app_hit(bench: &Bench) -> Result<Verdict> {
    hit(bench, Way::SystemHitTest)
}

fn hit(bench: &Bench, avoided: Way) -> Result<Verdict> {
    let window = bench.window_in_front()?;
    let locate = window.button.locate(Needs::default());
    let hover = Op::Pointer(Pointer {
        gesture: Gesture::Move,
        at: window.button.place(&locate, false),
        modifiers: Vec::new(),
        receiver: window.front().receiver(),
    });
    bench.call(&[vec![Op::Avoid { way: avoided }], locate, vec![hover]].concat())?;
    passed("found the button at its place")
}
