//! `check` and `uncheck`.

use super::pointer;
use crate::act::driver::{Scene, VerbFlags};
use crate::dispatch::{Kind, Run};
use crate::error::{Code, Delivery, Error, Result};
use crate::find::element::WhatFlags;
use crate::output::Outcome;
use crate::session::Context;
use crate::tree::El;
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

fn state(el: El) -> Option<Toggle> {
    el.value.as_ref().and_then(Toggle::of)
}

impl<const ON: bool> Check<ON> {
    const GOAL: Toggle = if ON { Toggle::On } else { Toggle::Off };
}

impl<const ON: bool> Run for Check<ON> {
    fn kind(&self) -> Kind {
        Kind::Action
    }

    fn run(&self, ctx: &Context) -> Result<Outcome> {
        let goal = Self::GOAL;
        Scene::play(ctx, &self.flags, self.what.reference(), |scene| {
            let mut wanted = self.what.wanted(ctx, Purpose::Toggle)?;
            wanted.is_done = |el| state(el) == Some(Self::GOAL);
            let changed = scene.act_on(&wanted, |scene, found| {
                let (el, name) = (found.el(), scene.subject());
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
                    Some(_) => pointer::press(scene, el)?,
                };
                let is_seen = ctx.delivery() == Delivery::Verified;
                if !is_seen || state(el) == Some(Toggle::Mixed) {
                    scene.confirm(&format!("to be {}", goal.word()), |el| {
                        state(el) == Some(goal)
                    })?;
                }
                Ok(true)
            })?;
            let (name, word) = (scene.subject(), goal.word());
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
