//! `fill`, `set` and `press`.

use super::flags::values::TextFlags;
use super::flags::verb::{VerbFlags, WhatFlags};
use super::run::Act;
use crate::act::activate::Front;
use crate::act::arrival::Arrival;
use crate::act::driver::ActionRun;
use crate::act::keys::BACK;
use crate::act::keys::Chord;
use crate::act::typing::{self, Via};
use crate::act::{done, fill};
use crate::backends::contract::Receiver;
use crate::error::Error;
use crate::error::{Delivery, Result};
use crate::output::Outcome;
use crate::read::target::Target;
use crate::session::Session;
use crate::tree::matching::Purpose;
use clap::Args;
use serde::Serialize;

/// Suggestions and searches wait for a pause in the typing.
const SUGGESTING_MS: u64 = 500;

#[derive(Args)]
pub struct Fill {
    #[command(flatten)]
    what: WhatFlags,
    #[command(flatten)]
    text: TextFlags,
    /// Press Return afterwards
    #[arg(long)]
    submit: bool,
    /// How the text goes in [default: value in a native field that allows it, else keys]
    #[arg(long, value_enum)]
    via: Option<Via>,
    #[command(flatten)]
    flags: VerbFlags,
}

#[derive(Default, Serialize)]
struct Filled {
    via: Option<Via>,
    text_length: usize,
    /// The field was seen to hold exactly the text, before any Return.
    text_verified: bool,
    submitted: bool,
}

impl Act for Fill {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        self.text.read(session)?;
        done::dry_run::<Filled>(session)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let text = self.text.read(session)?;
        self.flags.run(session, self.what.reference(), |run| {
            let wanted = self.what.locator(session, Purpose::Fill)?;
            let (via, text_verified) = run.act_on(&wanted, |run, found| {
                let el = found.el();
                run.reads_back |= self.submit;
                let filled = fill::fill(run, el, &text, self.via)?;
                let text_verified = session.gate.delivery() == Delivery::Verified;
                if self.submit {
                    run.allowing_doubt(fill::submit(run, el, &filled))?;
                } else {
                    claim_kept(run, &filled);
                }
                if filled.via == Via::Value && !self.submit && el.takes_text() {
                    session
                        .notes
                        .add("if the app does not store a written value, use --via keys");
                }
                Ok((filled.via, text_verified))
            })?;
            run.reaction_ms = SUGGESTING_MS;
            let how = match via {
                Via::Value if self.submit => "and submitted it",
                Via::Value => "by writing its value",
                Via::Keys if self.submit => "by keys and submitted it",
                Via::Keys => "by keys",
                Via::Paste if self.submit => "by paste and submitted it",
                Via::Paste => "by paste",
            };

            let filled = Filled {
                via: Some(via),
                text_length: text.chars().count(),
                text_verified,
                submitted: self.submit,
            };
            Ok((format!("filled {} {how}", run.subject()), filled))
        })
    }
}

#[derive(Debug, Args)]
pub struct Set {
    #[command(flatten)]
    what: WhatFlags,
    /// A number, a date such as 2026-12-31, or a time such as 16:05
    #[arg(long, allow_hyphen_values = true)]
    value: String,
    #[command(flatten)]
    flags: VerbFlags,
}

#[derive(Default, Serialize)]
struct Setting {
    via: Option<Via>,
}

impl Act for Set {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        done::dry_run::<Setting>(session)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        self.flags.run(session, self.what.reference(), |run| {
            let via = run.act_on(&self.what.locator(session, Purpose::Fill)?, |run, found| {
                let filled = fill::fill(run, found.el(), &self.value, None)?;
                claim_kept(run, &filled);
                Ok(filled.via)
            })?;
            Ok((format!("set {}", run.subject()), Setting { via: Some(via) }))
        })
    }
}

/// Apps take a value back, so a verified one is looked at again once they have settled.
fn claim_kept(run: &mut ActionRun, filled: &fill::Filled) {
    if run.session.gate.delivery() != Delivery::Verified {
        return;
    }
    let text = filled.text.clone();
    run.claim(
        Some("did not keep the text".into()),
        move |el| match Arrival::of(&el.value.clone().into(), &text, None) {
            _ if el.value_cut => Some(true),
            Arrival::Exact => Some(true),
            Arrival::Reformatted if !el.takes_text() => Some(true),
            Arrival::Different | Arrival::Unreadable => Some(false),
            Arrival::Reformatted | Arrival::Extended => None,
        },
    );
}

#[derive(Args)]
pub struct Press {
    /// Keys such as return or cmd+shift+g, pressed in order; on a phone, back and home are its buttons
    #[arg(required = true, value_name = "CHORD", value_parser = Chord::parse)]
    chords: Vec<Chord>,
    #[command(flatten)]
    flags: VerbFlags,
}

#[derive(Default, Serialize)]
struct Pressed {
    chords: Vec<String>,
}

impl Press {
    fn require_keys(&self, session: &Session) -> Result<()> {
        match !session.is_phone() && self.chords.iter().any(|chord| chord.key == BACK) {
            true => Err(
                Error::usage("unknown key \"back\": only a phone has that button")
                    .hint("In most Mac apps, `macos-agent press cmd+[` goes back."),
            ),
            false => Ok(()),
        }
    }

    /// A phone's own buttons go to no app, and must work on a screen that cannot be read.
    fn press_buttons(&self, run: &mut ActionRun) -> Result<()> {
        let before = run.options.shows_changes.then(|| run.look().ok()).flatten();
        before.map_or(Ok(()), |before| run.about_to_act(&before, None))?;
        run.expect_news_from(Target::default());
        let presses = Vec::from_iter(
            self.chords
                .iter()
                .map(|chord| chord.press(Receiver::default())),
        );
        run.allowing_doubt(run.session.gate.call(&presses))
            .map(drop)
    }
}

impl Act for Press {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        self.require_keys(session)?;
        done::dry_run::<Pressed>(session)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        self.require_keys(session)?;
        let chords: Vec<_> = self.chords.iter().map(ToString::to_string).collect();
        let are_buttons = session.is_phone()
            && chords
                .iter()
                .all(|chord| [BACK, "home"].contains(&&**chord));
        let pressed = (format!("pressed {}", chords.join(" ")), Pressed { chords });
        self.flags.run(session, None, |run| {
            if are_buttons && !self.flags.target.names_app() {
                return self.press_buttons(run).map(|()| pressed);
            }
            let (reading, ()) = run.await_look(run.options.timing(), |_| Ok(()))?;
            run.about_to_act(&reading, None)?;
            // Keys go to the app's focused window, so another that was asked for is raised first.
            let behind = reading
                .window_behind()
                .filter(|_| run.reader.target.picks_windows());
            let front = Front {
                pid: reading.app.pid,
                window_id: behind.and_then(|window| window.window_id),
            };
            if behind.is_some() {
                front.raise(session)?;
            }
            typing::note_secure_input(session, &reading.apps);
            let named = reading
                .window()
                .filter(|_| run.reader.target.picks_windows());
            let only_to = named.and_then(|window| window.window_id);
            run.allowing_doubt(front.press(session, &self.chords, only_to))?;
            Ok(pressed)
        })
    }
}
