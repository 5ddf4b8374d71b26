//! `dialog accept` and `dialog dismiss`.

use super::flags::verb::VerbFlags;
use super::run::Act;
use crate::act::{dialog, done, pointer};
use crate::error::{Code, Error, Result};
use crate::find::refs;
use crate::hint::{Advice, Hint};
use crate::output::Outcome;
use crate::session::Session;
use crate::text;
use crate::tree::reading::Reading;
use crate::tree::surface;
use clap::Args;
use serde::Serialize;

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
            Error::new(Code::NotFound, message).hint(Hint::with(
                "Run {} to see what it shows.",
                &[Advice::Snapshot],
            ))
        })
}

impl<const ACCEPT: bool> Act for Answer<ACCEPT> {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        done::dry_run::<Answered>(session)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        self.flags.run(session, None, |run| {
            let (reading, at) = run.await_look(run.options.timing(), find)?;
            let dialog = reading.tree.at(at);
            let (accept, dismiss) = dialog::roles(session, dialog);
            let Some(button) = (if ACCEPT { accept } else { dismiss }) else {
                let wanted = if ACCEPT { "accepts" } else { "dismisses" };
                return Err(Error::new(
                    Code::Ambiguous,
                    format!("it is not clear which button {wanted} the dialog"),
                )
                .hint("Choose one with `macos-agent click`.")
                .hints(refs::offer(session, &reading, &dialog::buttons(dialog))?));
            };
            run.about_to_act(&reading, Some(button.at))?;
            pointer::press(run, button)?;
            let question = surface::question(dialog).map(String::from);
            Ok((format!("clicked {}", run.subject()), Answered { question }))
        })
    }
}
