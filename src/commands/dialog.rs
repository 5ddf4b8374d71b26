//! `dialog accept` and `dialog dismiss`.

use super::pointer;
use crate::act::driver::{ActionRun, VerbFlags};
use crate::act::press;
use crate::backends::contract::Needs;
use crate::dispatch::{Kind, Run};
use crate::error::{Code, Error, Result};
use crate::output::Outcome;
use crate::session::Session;
use crate::text;
use crate::tree::element::GuardedElement;
use crate::tree::reading::Reading;
use crate::tree::{NodeRef, matching, surface};
use clap::Args;
use serde::Serialize;
use serde_json::Value;

const ACCEPTING: [&str; 8] = [
    "OK", "Yes", "Save", "Open", "Continue", "Done", "Allow", "Replace",
];
const DISMISSING: [&str; 6] = ["Cancel", "No", "Not Now", "Close", "Dismiss", "Don't Allow"];

const NEUTRAL: [&str; 4] = ["OK", "Done", "Close", "Dismiss"];

#[derive(Args)]
pub struct Answer<const ACCEPT: bool> {
    #[command(flatten)]
    flags: VerbFlags,
}

#[derive(Default, Serialize)]
struct Answered {
    /// What the dialog asked.
    question: Option<String>,
}

pub fn find(reading: &Reading) -> Result<usize> {
    surface::dialog(reading)
        .map(|dialog| dialog.at)
        .ok_or_else(|| {
            let message = format!(
                "{} shows no sheet or dialog",
                text::quote(&reading.app.name)
            );
            Error::new(Code::NotFound, message)
                .hint("Run `macos-agent snapshot` to see what it shows.")
        })
}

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

impl<const ACCEPT: bool> Run for Answer<ACCEPT> {
    fn kind(&self) -> Kind {
        Kind::Action
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        ActionRun::run(session, &self.flags, None, |run| {
            let (reading, at) = run.await_look(run.patience.timing(), find)?;
            let dialog = reading.tree.at(at);
            let (accept, dismiss) = roles(session, dialog);
            let Some(button) = (if ACCEPT { accept } else { dismiss }) else {
                let wanted = if ACCEPT { "accepts" } else { "dismisses" };
                return Err(Error::new(
                    Code::Ambiguous,
                    format!("it is not clear which button {wanted} the dialog"),
                )
                .hint("Choose one with `macos-agent click`.")
                .hints(matching::offer(session, &reading, &buttons(dialog))?));
            };
            run.about_to_act(&reading, Some(button.at))?;
            pointer::press(run, button)?;
            let question = surface::question(dialog).map(String::from);
            Ok((format!("clicked {}", run.subject()), Answered { question }))
        })
    }
}
