//! `fill` and `press`.

use super::values::TextFlags;
use crate::act::activate::Front;
use crate::act::driver::{Scene, VerbFlags};
use crate::act::keys::Chord;
use crate::act::typing::{self, Arrival, Entry, Via};
use crate::backends::contract::Op;
use crate::dispatch::{Kind, Run};
use crate::error::{Delivery, Result};
use crate::find::element::WhatFlags;
use crate::output::Outcome;
use crate::session::Context;
use crate::tree::element::Element;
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
pub fn fill(ctx: &Context, field: &Element, text: &str, via: Option<Via>) -> Result<Via> {
    let entry = Entry {
        text,
        via: via.unwrap_or(Via::Value),
        may_use_keys: via.is_none(),
        clear_first: false,
        after: &[],
    };
    let entered = typing::enter(ctx, field, &entry)?;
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

    fn run(&self, ctx: &Context) -> Result<Outcome> {
        let text = self.text.read(ctx)?;
        Scene::play(ctx, &self.flags, self.what.reference(), |scene| {
            let wanted = self.what.wanted(ctx, Purpose::Fill)?;
            let (field, via) = scene.act_on(&wanted, |_, found| {
                let field = found.element();
                fill(ctx, &field, &text, self.via).map(|via| (field, via))
            })?;
            let text_verified = ctx.delivery() == Delivery::Verified;
            if self.submit {
                scene.allowing_doubt(typing::submit(ctx, &field))?;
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
                ctx.note("if the app does not store a written value, use --via keys");
            }
            let filled = Filled {
                via: Some(via),
                text_length: text.chars().count(),
                text_verified,
                submitted: self.submit,
            };
            Ok((format!("filled {} {how}", scene.subject()), filled))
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
pub fn send(ctx: &Context, front: Front, chords: &[Chord]) -> Result<()> {
    let receiver = front.receiver();
    let keys: Vec<Op> = chords.iter().map(|chord| chord.press(receiver)).collect();
    front.with(ctx, || ctx.call(&keys)).map(drop)
}

impl Run for Press {
    fn kind(&self) -> Kind {
        Kind::Action
    }

    fn run(&self, ctx: &Context) -> Result<Outcome> {
        Scene::play(ctx, &self.flags, None, |scene| {
            let (reading, ()) = scene.await_look(scene.patience.timing(), |_| Ok(()))?;
            scene.about_to_act(&reading, None)?;
            // Keys go to the app's focused window, so another that was asked for is raised first.
            let behind = reading
                .window_behind()
                .filter(|_| scene.reader.target.picks_windows());
            let front = Front {
                pid: reading.app.pid,
                window_id: behind.and_then(|window| window.window_id),
            };
            if behind.is_some() {
                front.raise(ctx)?;
            }
            typing::note_secure_input(ctx, &reading.apps);
            scene.allowing_doubt(send(ctx, front, &self.chords))?;
            let chords: Vec<_> = self.chords.iter().map(ToString::to_string).collect();
            Ok((format!("pressed {}", chords.join(" ")), Pressed { chords }))
        })
    }
}
