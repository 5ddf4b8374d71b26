//! `fill` and `press`.

use super::flags::values::TextFlags;
use super::flags::verb::{VerbFlags, WhatFlags};
use super::run::Act;
use crate::act::activate::Front;
use crate::act::done;
use crate::act::keys::Chord;
use crate::act::typing::{self, Via};
use crate::error::{Delivery, Result};
use crate::output::Outcome;
use crate::session::Session;
use crate::tree::matching::Purpose;
use clap::Args;
use serde::Serialize;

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
            let (field, via) = run.act_on(&wanted, |_, found| {
                let field = found.element();
                typing::fill(session, &field, &text, self.via).map(|via| (field, via))
            })?;
            let text_verified = session.gate.delivery() == Delivery::Verified;
            if self.submit {
                run.allowing_doubt(typing::submit(session, &field))?;
            }
            let how = match via {
                Via::Value if self.submit => "and submitted it",
                Via::Value => "by writing its value",
                Via::Keys if self.submit => "by keys and submitted it",
                Via::Keys => "by keys",
                Via::Paste if self.submit => "by paste and submitted it",
                Via::Paste => "by paste",
            };
            if via == Via::Value && !self.submit {
                session
                    .notes
                    .add("if the app does not store a written value, use --via keys");
            }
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

#[derive(Args)]
pub struct Press {
    /// Keys such as return or cmd+shift+g, pressed in order
    #[arg(required = true, value_name = "CHORD", value_parser = Chord::parse)]
    chords: Vec<Chord>,
    #[command(flatten)]
    flags: VerbFlags,
}

#[derive(Default, Serialize)]
struct Pressed {
    chords: Vec<String>,
}

impl Act for Press {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        done::dry_run::<Pressed>(session)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        self.flags.run(session, None, |run| {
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
            run.allowing_doubt(front.press(session, &self.chords))?;
            let chords: Vec<_> = self.chords.iter().map(ToString::to_string).collect();
            Ok((format!("pressed {}", chords.join(" ")), Pressed { chords }))
        })
    }
}
