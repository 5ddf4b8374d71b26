//! Pressing and pointing at an element, as the verbs do.

use super::driver::ActionRun;
use super::effect::expect;
use super::press::{self, Route, Stage};
use crate::backends::contract::{Gesture, Modifier};
use crate::error::Result;
use crate::tree::NodeRef;
use crate::tree::element::GuardedElement;
use crate::tree::role::Toggle;
use serde_json::Value;

/// Some elements have no frame, and are pointed at through what they are in.
pub fn pointable(el: NodeRef) -> GuardedElement {
    let near = el
        .lineage()
        .take(3)
        .take_while(|up| up.span().len() <= 8)
        .find(|up| up.area().is_some());
    GuardedElement::new(near.unwrap_or(el))
}

/// Presses an element by the ladder. A switch that is seen to flip, as a row that is seen to be
/// selected or a field to have the focus, is verified.
pub fn press(run: &mut ActionRun, el: NodeRef) -> Result<Route> {
    let state = el.switch_state();
    let after = Vec::from_iter(state.map(|_| press::get("AXValue")));
    let (stages, mut tried) = ([Stage::AxPress, Stage::Coordinate], Vec::new());
    let mut element = GuardedElement::new(el);
    // A text that nothing can be done to has no use but as a place to click.
    if !el.is_actionable() {
        element = pointable(el);
    }
    let pressed = press::press(run.session, &element, &stages, &after, &mut tried);
    if let Some(mut pressed) = run.allowing_doubt(pressed)? {
        let has_flipped =
            |now: &Value| state.is_some() && Toggle::of(now).is_some_and(|now| Some(now) != state);
        let now = pressed.after.take().ok().filter(|_| pressed.same);
        expect(run.session, has_flipped).seen_in(now.as_ref());
    }
    Ok(tried.last().map_or(Route::AxPress, |(_, route)| *route))
}

/// Makes a real gesture on an element.
pub fn gesture(
    run: &mut ActionRun,
    el: NodeRef,
    gesture: Gesture,
    modifiers: &[Modifier],
) -> Result<()> {
    let sent = press::point(run.session, &pointable(el), gesture, modifiers, true, &[]);
    run.allowing_doubt(sent).map(drop)
}
