//! `select`: an option of a pop-up button, a list or a tab group.

use super::flags::values;
use super::flags::verb::{VerbFlags, WhatFlags};
use super::run::Act;
use crate::act::driver::{ActionRun, Confirmed};
use crate::act::{done, pointer, popup};
use crate::error::{Delivery, Result};
use crate::find::Found;
use crate::find::element::ElementLocator;
use crate::output::Outcome;
use crate::session::Session;
use crate::text;
use crate::tree::NodeRef;
use crate::tree::matching::{LabelOrRef, OPENERS, Purpose};
use crate::tree::role::Toggle;
use clap::Args;
use serde::Serialize;

#[derive(Args)]
pub struct Select {
    #[command(flatten)]
    what: WhatFlags,
    /// The whole label of the option
    #[arg(long, value_name = "LABEL", value_parser = values::not_blank, allow_hyphen_values = true)]
    option: String,
    #[command(flatten)]
    flags: VerbFlags,
}

#[derive(Default, Serialize)]
struct Selected {
    option: String,
    /// False if it was selected already.
    changed: bool,
}

impl Act for Select {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        done::dry_run::<Selected>(session)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        self.flags.run(session, self.what.reference(), |run| {
            let wanted = self.what.locator(session, Purpose::Choose)?;
            let (name, changed) = run.act_on(&wanted, |run, found| {
                let name = run.subject();
                let changed = match found.el().is_any(&OPENERS) {
                    true => popup::choose(run, found, &self.option),
                    false => self.choose_from_list(run, found),
                };
                Ok((name, changed?))
            })?;
            let (option, quoted) = (self.option.clone(), text::quote(&self.option));
            let was_seen = session.gate.delivery() == Delivery::Verified;
            let summary = match changed {
                true if !was_seen => format!("chose {quoted} in {name}"),
                true => format!("selected {quoted} in {name}"),
                false => format!("{quoted} is already selected in {name}"),
            };
            Ok((summary, Selected { option, changed }))
        })
    }
}

impl Select {
    fn choose_from_list(&self, run: &mut ActionRun, list: &Found) -> Result<bool> {
        let within = run.subject_ref().map(LabelOrRef::Ref);
        let option = LabelOrRef::Label(self.option.clone());
        let wanted = ElementLocator::new(run.session, &option, Purpose::Pick)?
            .narrowed(None, within.as_ref())?;
        let is_chosen = |el: NodeRef| el.selected || el.switch_state() == Some(Toggle::On);
        let chosen = run.act_on(&wanted, |run, found| {
            if is_chosen(found.el()) {
                return Ok(false);
            }
            pointer::press(run, found.el())?;
            let shows_state = found.el().is_row() || found.el().is_toggle();
            if run.session.gate.delivery() != Delivery::Verified
                && (shows_state || found.el().in_web())
                && let Confirmed::Not(_, late) = run.confirm("to be selected", is_chosen)?
                && shows_state
            {
                return Err(late);
            }
            if shows_state {
                run.claim(Some("did not stay selected".into()), move |el| {
                    Some(is_chosen(el))
                });
            }
            Ok(true)
        });
        chosen.map_err(|error| popup::with_options(error, list.el()))
    }
}
