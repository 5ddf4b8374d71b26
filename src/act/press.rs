//! The one ladder from an accessibility action down to a real click.

use super::activate::Front;
use super::effect::expect;
use crate::backends::contract::{
    Button, FailureKind, Gesture, Modifier, Needs, Op, Point, Pointer,
};
use crate::error::{Delivery, Result};
use crate::session::{Answers, Session};
use crate::tree::element::{ENABLED, ElementKind, GuardedElement};
use serde::Serialize;
use serde_json::Value;

/// In characters.
pub const LONGEST_VALUE: u32 = 2 << 20;
/// These only bring an element into view.
const WORK_WHILE_DISABLED: [&str; 2] = ["AXScrollToVisible", "AXRaise"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    AxPress,
    AxConfirm,
    FrameCenter,
    Coordinate,
}

/// What was done.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Route {
    AxPress,
    AxConfirm,
    AxFocus,
    AxSelect,
    FrameCenter,
    CoordinateFallback,
}

pub struct Pressed {
    pub point: Option<Point>,
    /// The element still passed its guard afterwards, so what it shows is the intended effect.
    pub same: bool,
    /// The answers to the primitives that were to follow.
    pub after: Answers,
}

/// Tries the stages in order, moving on only when one certainly sent nothing. `tried` is told of
/// each, with what it would do. `after` looks at the element in the call that acts.
pub fn press(
    session: &Session,
    element: &GuardedElement,
    stages: &[Stage],
    after: &[Op],
    tried: &mut Vec<(Stage, Route)>,
) -> Result<Pressed> {
    let routes = stages.iter().flat_map(|stage| {
        let routes: &[Route] = match (stage, element.nature) {
            (Stage::AxPress, ElementKind::Field | ElementKind::SecureField) => &[Route::AxFocus],
            (Stage::AxPress, ElementKind::Row) if element.lacks("AXPress") => &[Route::AxSelect],
            (Stage::AxPress, ElementKind::Row) => &[Route::AxPress, Route::AxSelect],
            (Stage::AxPress, ElementKind::Other | ElementKind::Spot) => &[Route::AxPress],
            (Stage::AxConfirm, _) => &[Route::AxConfirm],
            (Stage::FrameCenter, _) => &[Route::FrameCenter],
            (Stage::Coordinate, _) => &[Route::CoordinateFallback],
        };
        routes.iter().map(|route| (*stage, *route))
    });
    let mut routes = routes.peekable();
    loop {
        let (stage, route) = routes.next().unwrap_or((Stage::AxPress, Route::AxPress));
        tried.push((stage, route));
        let more = routes.peek().is_some();
        let not_listed = (route == Route::AxPress && element.lacks("AXPress"))
            || (route == Route::AxConfirm && element.lacks("AXConfirm"));
        if more && not_listed {
            continue;
        }
        use FailureKind::{Covered, NotFocused, NotOffered};
        match take(session, element, route, after) {
            Err(e) if more && e.refused_any(&[NotOffered, NotFocused, Covered]) => {}
            ended => return ended,
        }
    }
}

fn take(
    session: &Session,
    element: &GuardedElement,
    route: Route,
    after: &[Op],
) -> Result<Pressed> {
    let selected = "AXSelected";
    let check_selection = (route == Route::AxSelect).then(|| get(selected));
    // The guard is checked after the reads, so that they are known to be of the same element.
    let looking = check_selection.into_iter().chain(after.iter().cloned());
    let looking: Vec<Op> = looking.chain([Op::Recheck]).collect();
    let click = Gesture::Click {
        button: Button::Left,
        count: 1,
    };
    let mut answers = match route {
        Route::AxFocus => session
            .gate
            .act(&element.then(ENABLED, [Op::Focus]), &looking),
        Route::AxSelect => session
            .gate
            .act(&set(element, selected, true.into()), &looking),
        Route::AxConfirm => session.gate.act(&perform(element, "AXConfirm"), &looking),
        Route::FrameCenter => point(session, element, click, &[], false, &looking),
        Route::CoordinateFallback => point(session, element, click, &[], true, &looking),
        Route::AxPress => session.gate.act(&perform(element, "AXPress"), &looking),
    }?;
    session.gate.record(Delivery::Sent);
    let same = answers.take().unwrap_or(false);
    // `focus` succeeds only when it has read the focus back.
    let state = match route {
        Route::AxSelect => answers.take().ok(),
        Route::AxFocus => Some(Value::Bool(true)),
        _ => None,
    };
    expect(session, |state: &Value| *state == true).seen_in(state.as_ref().filter(|_| same));
    Ok(Pressed {
        point: answers.take().ok(),
        same,
        after: answers,
    })
}

/// Reads an attribute of the located element, up to a length that any field can hold.
pub fn get(attribute: &str) -> Op {
    Op::Get {
        attribute: attribute.into(),
        limit: LONGEST_VALUE,
    }
}

/// Performs an action that the element lists.
pub fn perform(element: &GuardedElement, action: &str) -> Vec<Op> {
    let needs = Needs {
        action: Some(action.into()),
        enabled: !WORK_WHILE_DISABLED.contains(&action),
        ..ENABLED
    };
    let action = action.into();
    element.then(needs, [Op::Perform { action }])
}

/// Writes an attribute that the element lets be written.
pub fn set(element: &GuardedElement, attribute: &str, value: Value) -> Vec<Op> {
    let needs = Needs {
        settable: Some(attribute.into()),
        ..ENABLED
    };
    let attribute = attribute.into();
    element.then(needs, [Op::Set { attribute, value }])
}

/// Makes a real gesture on an element, with its app in front.
pub fn point(
    session: &Session,
    element: &GuardedElement,
    gesture: Gesture,
    modifiers: &[Modifier],
    lenient: bool,
    looking: &[Op],
) -> Result<Answers> {
    let needs = Needs {
        enabled: matches!(gesture, Gesture::Click { .. }),
        ..Needs::default()
    };
    let mut ops = element.locate(needs);
    ops.push(Op::Pointer(Pointer {
        gesture,
        at: element.place(&ops, lenient),
        modifiers: modifiers.into(),
        receiver: Front::from(element).receiver(),
    }));
    Front::from(element).with(session, || session.gate.act(&ops, looking))
}

/// Whether the element passes its guard now.
pub fn still_there(session: &Session, element: &GuardedElement) -> bool {
    session.gate.call(&element.locate(Needs::default())).is_ok()
}
