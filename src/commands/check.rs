//! `check` and `uncheck`.

use super::flags::verb::{VerbFlags, WhatFlags};
use super::run::Act;
use crate::act::{done, pointer};
use crate::error::{Code, Delivery, Error, Result};
use crate::output::Outcome;
use crate::session::Session;
use crate::tree::NodeRef;
use crate::tree::matching::Purpose;
use crate::tree::role::Toggle;
use clap::Args;
use serde::Serialize;

#[derive(Args)]
pub struct Check<const ON: bool> {
    #[command(flatten)]
    what: WhatFlags,
    #[command(flatten)]
    flags: VerbFlags,
}

#[derive(Default, Serialize)]
struct Checked {
    checked: bool,
    /// False if it was already so.
    changed: bool,
}

fn state(el: NodeRef) -> Option<Toggle> {
    el.value.as_ref().and_then(Toggle::of)
}

impl<const ON: bool> Check<ON> {
    const GOAL: Toggle = if ON { Toggle::On } else { Toggle::Off };
}

impl<const ON: bool> Act for Check<ON> {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        done::dry_run::<Checked>(session)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let goal = Self::GOAL;
        self.flags.run(session, self.what.reference(), |run| {
            let mut wanted = self.what.locator(session, Purpose::Toggle)?;
            wanted.is_done = |el| state(el) == Some(Self::GOAL);
            let changed = run.act_on(&wanted, |run, found| {
                let (el, name) = (found.el(), run.subject());
                let refuse = |why: &str, hint: &str| {
                    Err(Error::new(Code::NotActionable, format!("{name} {why}")).hint(hint))
                };
                match state(el) {
                    Some(now) if now == goal => return Ok(false),
                    None => {
                        return refuse("does not say whether it is on", "Use `click` to flip it.");
                    }
                    Some(_) if !ON && el.is("AXRadioButton") => {
                        return refuse("is a radio button", "Check another of its group instead.");
                    }
                    Some(_) => pointer::press(run, el)?,
                };
                let is_seen = session.gate.delivery() == Delivery::Verified;
                if !is_seen || state(el) == Some(Toggle::Mixed) {
                    run.confirm(&format!("to be {}", goal.word()), |el| {
                        state(el) == Some(goal)
                    })?;
                }
                Ok(true)
            })?;
            let (name, word) = (run.subject(), goal.word());
            let summary = match changed {
                true => format!("turned {word} {name}"),
                false => format!("{name} is already {word}"),
            };
            Ok((
                summary,
                Checked {
                    checked: ON,
                    changed,
                },
            ))
        })
    }
}
