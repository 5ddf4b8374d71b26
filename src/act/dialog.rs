//! Which of a dialog's buttons does what.

use super::press;
use crate::backends::contract::Needs;
use crate::session::Session;
use crate::tree::element::GuardedElement;
use crate::tree::{NodeRef, matching};
use serde_json::Value;

const ACCEPTING: [&str; 8] = [
    "OK", "Yes", "Save", "Open", "Continue", "Done", "Allow", "Replace",
];

const DISMISSING: [&str; 6] = ["Cancel", "No", "Not Now", "Close", "Dismiss", "Don't Allow"];

const NEUTRAL: [&str; 4] = ["OK", "Done", "Close", "Dismiss"];

/// The buttons that answer it: not those of its title bar, its lists or a sheet upon it.
pub fn buttons(dialog: NodeRef<'_>) -> Vec<NodeRef<'_>> {
    let is_apart =
        |up: NodeRef| up.is_list() || up.is_any(&["AXSheet", "AXToolbar", "AXScrollArea"]);
    let is_own = |el: &NodeRef| !el.lineage().take_while(|up| *up != dialog).any(is_apart);
    let titled = dialog
        .descendants()
        .filter(|el| el.is("AXButton") && el.own_name().is_some());
    titled
        .filter(|el| el.subrole.is_none() || el.title.is_some())
        .filter(is_own)
        .collect()
}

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
    let buttons = buttons(dialog);
    let asking = ["AXDefaultButton", "AXCancelButton"].map(press::get);
    let mut answers = session
        .gate
        .attempt(&GuardedElement::new(dialog).then(Needs::default(), asking))
        .ok();
    let mut declared = || {
        let button: Value = answers.as_mut()?.take().ok()?;
        sole(&buttons, |el| {
            el.title.is_some() && el.title.as_deref() == button["title"].as_str()
        })
    };
    let (default, cancel) = (declared(), declared());
    let by_id = |id: &str| sole(&buttons, |el| el.identifier.as_deref() == Some(id));
    let by_title = |titles: &[&str]| {
        sole(&buttons, |el| {
            titles.iter().any(|t| matching::is_named(t)(el))
        })
    };
    let cancel = cancel.or(by_id("CancelButton")).or(by_title(&DISMISSING));
    let accept = default
        .filter(|default| Some(*default) != cancel)
        .or(by_id("OKButton"));
    let accept = accept
        .or(sole(&buttons, |el| Some(*el) != cancel))
        .or(by_title(&ACCEPTING));
    // An alert that only informs is answered by its one button either way.
    let is_neutral = |el: &NodeRef| NEUTRAL.iter().any(|title| matching::is_named(title)(el));
    let only = sole(&buttons, |_| true).filter(is_neutral);
    (accept.or(only), cancel.or(only))
}
