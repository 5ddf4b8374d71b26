//! `fill` and `press`.

use super::values::TextFlags;
use crate::act::activate::Front;
use crate::act::driver::{ActionRun, VerbFlags};
use crate::act::keys::Chord;
use crate::act::typing::{self, Arrival, Entry, Via};
use crate::backends::contract::Op;
use crate::dispatch::{Kind, Run};
use crate::error::{Delivery, Result};
use crate::find::element::WhatFlags;
use crate::output::Outcome;
use crate::session::Session;
use crate::tree::element::GuardedElement;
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

/// Replaces a field's text, and fails unless the field is seen to take it or cannot be read.
pub fn fill(
    session: &Session,
    field: &GuardedElement,
    text: &str,
    via: Option<Via>,
) -> Result<Via> {
    let entry = Entry {
        text,
        via: via.unwrap_or(Via::Value),
        may_use_keys: via.is_none(),
        clear_first: false,
        after: &[],
    };
    let entered = typing::enter(session, field, &entry)?;
    match entered.arrival {
        Arrival::Different if entered.via == Via::Value => {
            Err(typing::did_not_arrive().hint("If the app ignores written values, add --via keys."))
        }
        Arrival::Different => Err(typing::did_not_arrive()),
        _ => Ok(entered.via),
    }
}

impl Run for Fill {
    fn kind(&self) -> Kind {
        Kind::Action
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let text = self.text.read(session)?;
        ActionRun::run(session, &self.flags, self.what.reference(), |run| {
            let wanted = self.what.wanted(session, Purpose::Fill)?;
            let (field, via) = run.act_on(&wanted, |_, found| {
                let field = found.element();
                fill(session, &field, &text, self.via).map(|via| (field, via))
            })?;
            let text_verified = session.delivery() == Delivery::Verified;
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
                session.note("if the app does not store a written value, use --via keys");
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

/// Presses keys in an app, bringing it forward first if need be.
pub fn send(session: &Session, front: Front, chords: &[Chord]) -> Result<()> {
    let receiver = front.receiver();
    let keys: Vec<Op> = chords.iter().map(|chord| chord.press(receiver)).collect();
    front.with(session, || session.call(&keys)).map(drop)
}

impl Run for Press {
    fn kind(&self) -> Kind {
        Kind::Action
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        ActionRun::run(session, &self.flags, None, |run| {
            let (reading, ()) = run.await_look(run.patience.timing(), |_| Ok(()))?;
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
            run.allowing_doubt(send(session, front, &self.chords))?;
            let chords: Vec<_> = self.chords.iter().map(ToString::to_string).collect();
            Ok((format!("pressed {}", chords.join(" ")), Pressed { chords }))
        })
    }
}
