//! `dialog accept` and `dialog dismiss`.

use super::flags::verb::VerbFlags;
use super::run::Act;
use crate::act::{dialog, done, pointer};
use crate::error::{Code, Error, Result};
use crate::find::refs;
use crate::find::resolver::{Miss, Picking};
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

fn find(session: &Session, reading: &Reading) -> Result<usize, Miss> {
    surface::require_blockers(reading)?;
    let (dialogs, app) = (surface::dialogs(reading), text::quote(&reading.app.name));
    let look = Hint::with("Run {} to see what it shows.", &[Advice::Snapshot]);
    let error = match (&dialogs[..], surface::modal_window(reading)) {
        (_, Some(modal)) => {
            let title = text::brief(modal.own_name().unwrap_or_default());
            Error::new(
                Code::NotActionable,
                format!("this window is behind the modal dialog {title}"),
            )
            .hint("Drop --window-title-contains.")
        }
        ([dialog], _) => return Ok(dialog.at),
        ([], _) => Error::new(Code::NotFound, format!("{app} shows no sheet or dialog")).hint(look),
        (several, _) => {
            let buttons = Vec::from_iter(several.iter().copied().flat_map(surface::buttons));
            Error::new(
                Code::Ambiguous,
                format!("{app} shows {} dialogs", several.len()),
            )
            .hint("Choose a button with `macos-agent click`.")
            .hints(refs::offer(session, reading, &buttons)?)
        }
    };
    Err(error.into())
}

impl<const ACCEPT: bool> Act for Answer<ACCEPT> {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        done::dry_run::<Answered>(session)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        self.flags.run(session, None, |run| {
            let (reading, at) = run.resolver().find(
                &Picking(|reading: &Reading| find(session, reading)),
                run.options.timing(),
            )?;
            let dialog = reading.tree.at(at);
            let (accept, dismiss) = dialog::roles(session, dialog);
            let Some(button) = (if ACCEPT { accept } else { dismiss }) else {
                let wanted = if ACCEPT { "accepts" } else { "dismisses" };
                return Err(Error::new(
                    Code::Ambiguous,
                    format!("it is not clear which button {wanted} the dialog"),
                )
                .hint("Choose one with `macos-agent click`.")
                .hints(refs::offer(session, &reading, &surface::buttons(dialog))?));
            };
            run.about_to_act(&reading, Some(button.at))?;
            pointer::press(run, button)?;
            let question = surface::question(dialog).map(String::from);
            Ok((format!("clicked {}", run.subject()), Answered { question }))
        })
    }
}
