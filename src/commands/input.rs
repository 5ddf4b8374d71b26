//! `input click`, `input type` and `input hotkey`: raw events, for whichever app is in front.

use super::values::{self, TextFlags};
use crate::act::keys::{self, Chord, Modifiers};
use crate::act::typing;
use crate::backends::contract::{Apps, Button, Gesture, Modifier, Op, Place, Point, Pointer};
use crate::backends::contract::{Receiver, Typing};
use crate::dispatch::{Kind, Run};
use crate::error::{Code, Error, Result};
use crate::output::{Outcome, Pairs, Report, word};
use crate::read::apps;
use crate::session::{ActionReport, Session};
use clap::{Args, ValueEnum};
use serde::Serialize;

#[derive(Clone, Copy, ValueEnum)]
enum ButtonFlag {
    Left,
    Right,
    Middle,
}

#[derive(Args)]
pub struct Click {
    /// Screen points from the left of the main display; may be negative
    #[arg(long, allow_negative_numbers = true)]
    x: i32,
    /// Screen points from its top
    #[arg(long, allow_negative_numbers = true)]
    y: i32,
    /// Which button
    #[arg(long, value_enum, default_value = "left")]
    button: ButtonFlag,
    /// 2 for a double click
    #[arg(long, value_name = "N", default_value = "1", value_parser = values::at_least_one::<u8>)]
    count: u8,
    /// A pause before the click
    #[arg(long, value_name = "MS", default_value = "0")]
    pre_wait_ms: u64,
    /// A pause after it
    #[arg(long, value_name = "MS", default_value = "0")]
    post_wait_ms: u64,
}

#[derive(Serialize)]
struct Clicked {
    x: i32,
    y: i32,
    button: Button,
    count: u8,
    #[serde(flatten)]
    action: ActionReport,
}

impl Run for Click {
    fn kind(&self) -> Kind {
        Kind::Action
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let Self { x, y, count, .. } = *self;
        let button = match self.button {
            ButtonFlag::Left => Button::Left,
            ButtonFlag::Right => Button::Right,
            ButtonFlag::Middle => Button::Middle,
        };
        if !session.policy.dry_run {
            session.pause(self.pre_wait_ms)?;
            session.call(&[Op::Pointer(Pointer {
                gesture: Gesture::Click { button, count },
                at: Place::Point(Point { x, y }),
                modifiers: Vec::new(),
                receiver: Receiver::default(),
            })])?;
            session.end_turn();
            session.pause(self.post_wait_ms)?;
        }
        let action = session.action();
        Clicked {
            x,
            y,
            button,
            count,
            action,
        }
        .outcome()
    }
}

impl Report for Clicked {
    fn text(&self) -> String {
        self.action.end(
            Pairs::new("input.click")
                .add("action_id", &self.action.meta.action_id)
                .add("x", self.x)
                .add("y", self.y)
                .add("button", word(&self.button))
                .add("count", self.count),
        )
    }
}

#[derive(Args)]
pub struct Type {
    #[command(flatten)]
    text: TextFlags,
    /// A pause between characters
    #[arg(long, value_name = "MS")]
    delay_ms: Option<u64>,
    /// Press Return afterwards
    #[arg(long, alias = "enter")]
    submit: bool,
}

#[derive(Serialize)]
struct Typed {
    text_length: usize,
    enter: bool,
    delay_ms: Option<u64>,
    #[serde(flatten)]
    action: ActionReport,
}

fn not_empty(text: &str) -> Result<()> {
    match text.is_empty() {
        true => Err(Error::usage("--text cannot be empty").hint("Give the text to type.")),
        false => Ok(()),
    }
}

impl Run for Type {
    fn kind(&self) -> Kind {
        Kind::Action
    }

    fn check(&self) -> Result<()> {
        self.text.given().map_or(Ok(()), not_empty)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let text = self.text.read(session)?;
        not_empty(&text)?;
        let text_length = text.chars().count();
        if !session.policy.dry_run {
            self.type_into_front_app(session, text)?;
        }
        Typed {
            text_length,
            enter: self.submit,
            delay_ms: self.delay_ms,
            action: session.action(),
        }
        .outcome()
    }
}

impl Type {
    /// The rest of a text must not follow the focus into another app.
    fn type_into_front_app(&self, session: &Session, text: String) -> Result<()> {
        session.take_turn()?;
        let apps = match session.ask::<Apps>(Op::Apps) {
            Err(error) if error.code == Code::BackendUnavailable => Apps::default(),
            apps => apps?,
        };
        if apps.locked {
            return Err(apps::locked());
        }
        typing::note_secure_input(session, &apps);
        let front = apps::front_pid(&apps);
        let receiver = Receiver {
            pid: front.filter(|_| session.router.checks_receivers()),
            focused: false,
        };
        let typing = Typing {
            text,
            delay_ms: self.delay_ms.unwrap_or(0),
            receiver,
        };
        // A retry would take the app that stole the focus for the intended one.
        let send = |op: Op| match session.call(&[op]) {
            Err(error) if error.code == Code::NotActionable => Err(error.lasting()),
            sent => sent.map(drop),
        };
        typing::type_text(session, &typing, |piece, _| send(piece))?;
        if self.submit {
            send(Chord::new(&[], "return").press(receiver))?;
        }
        Ok(())
    }
}

impl Report for Typed {
    fn text(&self) -> String {
        self.action.end(
            Pairs::new("input.type")
                .add("action_id", &self.action.meta.action_id)
                .add("text_length", self.text_length)
                .add("enter", self.enter),
        )
    }
}

#[derive(Args)]
pub struct Hotkey {
    /// Any of cmd, ctrl, alt, shift and fn, joined by commas
    #[arg(long, value_parser = Modifiers::parse)]
    mods: Modifiers,
    /// One character, or a name such as return, tab, escape, left or f5
    #[arg(long, allow_hyphen_values = true)]
    key: String,
}

#[derive(Serialize)]
struct HotkeyPressed {
    mods: Vec<Modifier>,
    key: String,
    #[serde(flatten)]
    action: ActionReport,
}

impl Hotkey {
    fn chord(&self) -> Result<Chord> {
        let key = keys::key(&self.key);
        let key = key.map_err(|error| {
            Error::usage(format!("invalid value for --key: {error}"))
                .hint("To type several characters, run `macos-agent input type`.")
        })?;
        Ok(Chord::new(&self.mods.0, &key))
    }
}

impl Run for Hotkey {
    fn kind(&self) -> Kind {
        Kind::Action
    }

    fn check(&self) -> Result<()> {
        self.chord().map(drop)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        if !session.policy.dry_run {
            session.call(&[self.chord()?.press(Receiver::default())])?;
        }
        HotkeyPressed {
            mods: self.mods.0.clone(),
            key: self.key.clone(),
            action: session.action(),
        }
        .outcome()
    }
}

impl Report for HotkeyPressed {
    fn text(&self) -> String {
        let mods: Vec<_> = self.mods.iter().map(word).collect();
        self.action.end(
            Pairs::new("input.hotkey")
                .add("action_id", &self.action.meta.action_id)
                .add("mods", mods.join(","))
                .add("key", &self.key),
        )
    }
}
