//! Which of a dialog's buttons does what.

use super::press;
use crate::backends::contract::Needs;
use crate::session::Session;
use crate::tree::element::GuardedElement;
use crate::tree::{NodeRef, matching, surface};
use serde_json::Value;

/// Plain words of assent.
#[rustfmt::skip]
const ACCEPTING: [&str; 10] = [
    "OK", "Yes", "Continue", "Done", "Allow", "Accept", "Agree", "Confirm", "Save", "Open",
];
/// The answers that leave things as they were, and those that only put the dialog away.
const CANCELLING: [&str; 4] = ["Cancel", "No", "Not Now", "Don't Allow"];
const CLOSING: [&str; 2] = ["Close", "Dismiss"];
const NEUTRAL: [&str; 4] = ["OK", "Done", "Close", "Dismiss"];

fn sole<'t>(buttons: &[NodeRef<'t>], test: impl Fn(&NodeRef) -> bool) -> Option<NodeRef<'t>> {
    let mut found = buttons.iter().copied().filter(test);
    found.next().filter(|_| found.next().is_none())
}

/// The accepting and the dismissing button, where each is beyond doubt. What the dialog declares
/// and the identifiers hold in every language; the titles are a last resort.
pub fn roles<'t>(
    session: &Session,
    dialog: NodeRef<'t>,
) -> (Option<NodeRef<'t>>, Option<NodeRef<'t>>) {
    let buttons = surface::buttons(dialog);
    let asking = ["AXDefaultButton", "AXCancelButton"].map(press::get);
    let mut answers = session
        .gate
        .attempt(&GuardedElement::new(dialog).then(Needs::default(), asking))
        .ok();
    let mut next = || {
        answers
            .as_mut()?
            .take::<Value>()
            .ok()
            .filter(|button| !button.is_null())
    };
    let (declared_default, declared_cancel) = (next(), next());
    let titled = |declared: &Option<Value>| {
        let title = declared.as_ref()?["title"].as_str()?;
        sole(&buttons, |el| el.title.as_deref() == Some(title))
    };
    let by_id = |id: &str| sole(&buttons, |el| el.identifier.as_deref() == Some(id));
    let is_among =
        |el: &NodeRef, titles: &[&str]| titles.iter().any(|title| matching::is_named(title)(el));
    let by_title = |titles: &[&str]| sole(&buttons, |el| is_among(el, titles));
    let cancel = titled(&declared_cancel)
        .or(by_id("CancelButton"))
        .or(by_title(&["Cancel"]))
        .or(by_title(&CANCELLING));
    let is_answer = |el: &NodeRef| Some(*el) != cancel && !is_among(el, &CANCELLING);
    let accept = titled(&declared_default)
        .or(by_id("OKButton"))
        .filter(is_answer)
        .or(by_title(&ACCEPTING).filter(is_answer));
    // An app that makes Cancel the default does so because the other button destroys something.
    let is_pair = declared_default.is_none() && cancel.is_some();
    let beside_cancel = sole(&buttons, |el| {
        is_answer(el) && !is_among(el, &CLOSING) && !is_among(el, &["Help"])
    })
    .filter(|_| is_pair);
    // An alert that only informs is answered by its one button either way.
    let only = sole(&buttons, |_| true).filter(|el| is_among(el, &NEUTRAL));
    (
        accept.or(beside_cancel).or(only),
        cancel.or(by_title(&CLOSING)).or(only),
    )
}
