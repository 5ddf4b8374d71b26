//! `check` and `uncheck`.

use super::flags::verb::{VerbFlags, WhatFlags};
use super::run::Act;
use crate::act::driver::{ActionRun, Confirmed};
use crate::act::effect::expect;
use crate::act::{done, pointer};
use crate::error::{Code, Error, Result};
use crate::find::Found;
use crate::output::Outcome;
use crate::session::Session;
use crate::tree::NodeRef;
use crate::tree::matching::Purpose;
use crate::tree::role::Toggle;
use clap::Args;
use serde::Serialize;

/// How long a page gets to refuse a click.
const PAGE_MS: u64 = 150;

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

    /// A box with three states may pass through the third. It is pressed again only once it has been
    /// seen in a state that it was not in before. Gives whether the goal was seen.
    fn press_until_set(run: &mut ActionRun, el: NodeRef) -> Result<bool> {
        let (mut passed, mut again) = (Vec::new(), None::<Box<Found>>);
        loop {
            let el = again.as_ref().map_or(el, |found| found.el());
            passed.push(state(el));
            let (_, now) = pointer::flip(run, el, true)?;
            if expect(run.session, |now: &Toggle| *now == Self::GOAL).seen_in(now.as_ref()) {
                return Ok(true);
            }
            if !run.reads_back {
                return Ok(false);
            }
            run.session
                .clock
                .sleep(if el.in_web() { PAGE_MS } else { 0 })?;
            let effect = format!("to be {}", Self::GOAL.word());
            match run.confirm(&effect, |el| state(el) == Some(Self::GOAL))? {
                Confirmed::Seen => return Ok(true),
                Confirmed::Gone => return Ok(false),
                Confirmed::Not(found, _)
                    if state(found.el()).is_some() && !passed.contains(&state(found.el())) =>
                {
                    again = Some(found)
                }
                Confirmed::Not(_, late) => {
                    let reference = run.subject_ref().map(String::from).unwrap_or_default();
                    let hint = format!(
                        "If it ignores its AX action, run `macos-agent click {reference} --pointer`."
                    );
                    return Err(late.hint(hint));
                }
            }
        }
    }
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
            let was_seen = run.act_on(&wanted, |run, found| {
                let (el, name) = (found.el(), run.subject());
                let refuse = |why: &str, hint: &str| {
                    Err(Error::new(Code::NotActionable, format!("{name} {why}")).hint(hint))
                };
                match state(el) {
                    Some(now) if now == goal => return Ok(None),
                    None => {
                        return refuse("does not say whether it is on", "Use `click` to flip it.");
                    }
                    Some(_) if !ON && el.is("AXRadioButton") => {
                        return refuse("is a radio button", "Check another of its group instead.");
                    }
                    Some(_) => {}
                }
                Self::press_until_set(run, el).map(Some)
            })?;
            let (name, word) = (run.subject(), goal.word());
            let summary = match was_seen {
                Some(true) => format!("turned {word} {name}"),
                Some(false) => format!("pressed {name} to turn it {word}"),
                None => format!("{name} is already {word}"),
            };
            let changed = was_seen.is_some();
            run.claim(Some(format!("did not stay {word}")), |el| {
                Some(state(el)? == Self::GOAL)
            });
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
