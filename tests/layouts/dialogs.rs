//! Dialogs: a question and its buttons, above a window that has buttons of the same names.

use super::case::{Case, Expect, Goal, TARGET, words};
use super::controls::ignoring_presses;
use super::screen::{Frame, Screen, node, text};
use crate::harness::*;

const FRAME: Frame = [280, 60, 440, 140];
/// Only the window behind has it.
const BLOCKED: &str = "Record";

#[derive(Debug, Clone, Copy, PartialEq)]
enum Surface {
    Sheet,
    Window,
    InPage,
}

/// A dialog's buttons, and the one that a person would press to accept and to dismiss it.
#[derive(Debug, Default)]
struct Buttons {
    titles: Vec<&'static str>,
    accepts: Option<&'static str>,
    dismisses: Option<&'static str>,
    /// What the app has tied to Return and to Escape.
    default: Option<&'static str>,
    cancel: Option<&'static str>,
}

impl Buttons {
    fn new(screen: &mut Screen) -> Self {
        let drastic = screen.pick(&["Stop", "Delete", "Erase", "Discard", "Log Out"]);
        let assent = screen.pick(&["OK", "Yes", "Continue"]);
        let dissent = if assent == "Yes" { "No" } else { "Cancel" };
        let of = |titles: &[&'static str], accepts, dismisses| Self {
            titles: titles.into(),
            accepts,
            dismisses,
            ..Self::default()
        };
        // A page cannot declare a default.
        match screen.between(0..=if screen.is_web { 6 } else { 11 }) {
            0 => of(&[dissent, assent], Some(assent), Some(dissent)),
            1 => of(&[drastic, dissent, assent], Some(assent), Some(dissent)),
            2 => of(&["Cancel", drastic], Some(drastic), Some("Cancel")),
            3 => of(&["Cancel", "Keep Both", drastic], None, Some("Cancel")),
            4 => of(&["Use .txt", "Use .rtf"], None, None),
            5 => of(&[drastic], None, None),
            6 => of(&["OK"], Some("OK"), Some("OK")),
            7 => Self {
                default: Some(drastic),
                ..of(&[drastic], Some(drastic), None)
            },
            8 => Self {
                default: Some("Cancel"),
                ..of(&["Cancel", drastic], Some(drastic), Some("Cancel"))
            },
            _ => {
                let titles = screen.pick(&[
                    ["Save", "Cancel", "Don't Save"],
                    ["Sichern", "Abbrechen", "Nicht sichern"],
                    ["שמירה", "ביטול", "מחיקה"],
                    ["Merge", "Later", "OK"],
                ]);
                let (default, cancel) = (Some(titles[0]), Some(titles[1]));
                let count = screen.dice.usize(2..=3);
                Self {
                    default,
                    cancel,
                    ..of(&titles[..count], default, cancel)
                }
            }
        }
    }

    fn draw(&self, title: &'static str, place: usize) -> Json {
        let frame = [FRAME[0] + 20 + 136 * place as i64, FRAME[1] + 96, 126, 24];
        let mut button = node("AXButton", frame).with("title", title);
        button["on"] = json!({"AXPress": {"remove": "#dialog"}});
        for (declared, key) in [(self.default, "return"), (self.cancel, "escape")] {
            if declared == Some(title) {
                button["shortcut"] = key.into();
            }
        }
        button
    }
}

pub fn generate(screen: &mut Screen) -> Case {
    let mut buttons = Buttons::new(screen);
    screen.dice.shuffle(&mut buttons.titles);
    let any = screen.pick(&buttons.titles);
    let (args, wanted) = match screen.between(0..=9) {
        0..4 => (["dialog", "accept"], buttons.accepts),
        4..7 => (["dialog", "dismiss"], buttons.dismisses),
        7..9 => (["click", any], Some(any)),
        _ => (["click", BLOCKED], None),
    };
    let is_stuck = screen.one_in(10);
    // An app that makes Cancel the default wants the other button chosen by name.
    let is_discouraged = args[1] == "accept" && buttons.default == Some("Cancel");

    let draw = |(place, title): (usize, &&'static str)| {
        let button = buttons.draw(title, place);
        match wanted == Some(*title) {
            true if is_stuck => ignoring_presses(button.with("name", TARGET)),
            true => button.with("name", TARGET),
            false => button,
        }
    };
    let mut parts: Vec<_> = buttons.titles.iter().enumerate().map(draw).collect();
    if screen.one_in(3) {
        parts = vec![screen.group(parts, 4)];
    }
    let question = screen.say(["What about the draft?", "מה לעשות בטיוטה?"]);
    parts.insert(0, text(question, FRAME[0] + 20, FRAME[1] + 40));

    let surface = match screen.is_web {
        true => Surface::InPage,
        false => screen.pick(&[Surface::Sheet, Surface::Sheet, Surface::Window]),
    };
    let modal = |role, subrole| {
        node(role, FRAME)
            .with("subrole", subrole)
            .with("AXModal", true)
    };
    let dialog = match surface {
        Surface::Sheet => node("AXSheet", FRAME),
        Surface::Window => modal("AXWindow", screen.pick(&["AXDialog", "AXFloatingWindow"])),
        Surface::InPage => modal("AXGroup", "AXApplicationDialog"),
    };
    let dialog = screen.fill(dialog.with("name", "dialog"), parts);
    let behind = [BLOCKED, "OK", "Cancel", any].into_iter().zip(0..);
    let behind = behind
        .map(|(title, at)| node("AXButton", [40, 300 + 40 * at, 126, 24]).with("title", title));
    let windows = match surface {
        Surface::Window => vec![dialog, screen.window(behind.collect())],
        _ => vec![screen.window(behind.chain([dialog]).collect())],
    };
    Case {
        desktop: screen.desktop(windows),
        args: words(&args),
        goal: Goal::Pressed,
        expect: match wanted {
            None => Expect::Refusal,
            Some(_) if is_stuck || is_discouraged => Expect::Either,
            Some(_) => Expect::Success,
        },
        traits: format!("{screen} {surface:?} {buttons:?}"),
    }
}
