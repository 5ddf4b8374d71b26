//! Pressing and pointing at an element, as the verbs do.

use super::driver::ActionRun;
use super::effect::expect;
use super::press::{self, Route, Stage};
use crate::backends::contract::{Gesture, Modifier};
use crate::error::Result;
use crate::tree::NodeRef;
use crate::tree::element::ElementKind;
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

/// Presses an element by the ladder. A row that is seen to be selected, or a field to have the
/// focus, is verified.
pub fn press(run: &mut ActionRun, el: NodeRef) -> Result<Route> {
    // A text that nothing can be done to has no use but as a place to click.
    let element = if el.is_actionable() {
        GuardedElement::new(el)
    } else {
        pointable(el)
    };
    Ok(climb(run, el, &element, None)?.0)
}

/// Presses a switch, and gives its state if that could be read back in the same call. With
/// `only_as_read`, nothing is sent if it has changed by itself meanwhile.
pub fn flip(
    run: &mut ActionRun,
    el: NodeRef,
    only_as_read: bool,
) -> Result<(Route, Option<Toggle>)> {
    let while_value = el.value.clone().filter(|_| only_as_read);
    let element = GuardedElement {
        while_value,
        ..GuardedElement::new(el)
    };
    let (route, value) = climb(run, el, &element, Some("AXValue"))?;
    // Chrome shows a box as flipped before the page has had its say.
    Ok((
        route,
        value.as_ref().filter(|_| !el.in_web()).and_then(Toggle::of),
    ))
}

fn climb(
    run: &mut ActionRun,
    el: NodeRef,
    element: &GuardedElement,
    attribute: Option<&str>,
) -> Result<(Route, Option<Value>)> {
    // A page's field may wait for a click and not for the focus, and its menu acts on the item under the pointer.
    let clicks_field = el.takes_text() && el.in_web() && run.is_in_front;
    let is_page_item = el.is("AXMenuItem") && el.lineage().any(NodeRef::is_page_menu);
    let stages: &[Stage] = match clicks_field || is_page_item {
        _ if element.nature == ElementKind::Spot || run.session.is_phone() => &[Stage::Coordinate],
        true => &[Stage::FrameCenter, Stage::AxPress],
        false => &[Stage::AxPress, Stage::Coordinate],
    };
    let after = Vec::from_iter(
        attribute
            .or(clicks_field.then_some("AXFocused"))
            .filter(|_| run.reads_back)
            .map(press::get),
    );
    let mut tried = Vec::new();
    let pressed = press::press(run.session, element, stages, &after, &mut tried);
    let pressed = run.allowing_doubt(pressed)?.filter(|pressed| pressed.same);
    let value = pressed.and_then(|mut pressed| pressed.after.take::<Value>().ok());
    if clicks_field {
        expect(run.session, |has_focus: &Value| *has_focus == true).seen_in(value.as_ref());
    }
    Ok((
        tried.last().map_or(Route::AxPress, |(_, route)| *route),
        value,
    ))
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
