//! `input click`, `input type` and `input hotkey`: raw events, for whichever app is in front.

use super::flags::values::{self, TextFlags};
use super::run::Act;
use crate::act::keys::{self, Chord, Modifiers};
use crate::act::report::ActionReport;
use crate::act::typing;
use crate::backends::contract::{Apps, Button, Gesture, Modifier, Op, Place, Point, Pointer};
use crate::backends::contract::{Receiver, Typing};
use crate::error::{Code, Error, Result, Retry};
use crate::output::{Outcome, Pairs, Report, word};
use crate::read::{apps, last_field};
use crate::session::Session;
use crate::session::gate::Aim;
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

impl Click {
    fn button(&self) -> Button {
        match self.button {
            ButtonFlag::Left => Button::Left,
            ButtonFlag::Right => Button::Right,
            ButtonFlag::Middle => Button::Middle,
        }
    }

    fn report(&self, session: &Session) -> Result<Outcome> {
        let Self { x, y, count, .. } = *self;
        Clicked {
            x,
            y,
            button: self.button(),
            count,
            action: ActionReport::of(session),
        }
        .outcome()
    }
}

impl Act for Click {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        self.report(session)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let Self { x, y, count, .. } = *self;
        session.pause(self.pre_wait_ms)?;
        session.gate.call(&[Op::Pointer(Pointer {
            gesture: Gesture::Click {
                button: self.button(),
                count,
            },
            at: Place::Point(Point { x, y }),
            modifiers: Vec::new(),
            receiver: Receiver::default(),
        })])?;
        session.gate.end_turn();
        session.pause(self.post_wait_ms)?;
        self.report(session)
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
    /// The app that got the keys.
    #[serde(skip_serializing_if = "Option::is_none")]
    app: Option<String>,
    text_length: usize,
    enter: bool,
    delay_ms: Option<u64>,
    #[serde(flatten)]
    action: ActionReport,
}

fn aim_at_front(session: &Session, apps: &Apps) {
    if let Some(front) = apps.apps.iter().find(|app| app.active) {
        session.gate.aim_at(Aim::app(front, None));
        last_field::warn_unless_in(session, front);
    }
}

fn not_empty(text: &str) -> Result<()> {
    match text.is_empty() {
        true => Err(Error::usage("--text cannot be empty").hint("Give the text to type.")),
        false => Ok(()),
    }
}

impl Act for Type {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        self.report(session, &self.text(session)?)
    }

    fn check(&self) -> Result<()> {
        self.text.given().map_or(Ok(()), not_empty)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let text = self.text(session)?;
        self.type_into_front_app(session, text.clone())?;
        self.report(session, &text)
    }
}

impl Type {
    fn text(&self, session: &Session) -> Result<String> {
        let text = self.text.read(session)?;
        not_empty(&text).map(|()| text)
    }

    fn report(&self, session: &Session, text: &str) -> Result<Outcome> {
        Typed {
            app: session.gate.aim().map(|aim| aim.app.name),
            text_length: text.chars().count(),
            enter: self.submit,
            delay_ms: self.delay_ms,
            action: ActionReport::of(session),
        }
        .outcome()
    }

    /// The rest of a text must not follow the focus into another app.
    fn type_into_front_app(&self, session: &Session, text: String) -> Result<()> {
        session.gate.take_turn()?;
        let apps = match session.gate.ask::<Apps>(Op::Apps) {
            Err(error)
                if error.is_unserved()
                    || (error.code == Code::Timeout && !session.gate.router.checks_receivers()) =>
            {
                session.notes.add("the app in front went unchecked");
                Apps::default()
            }
            apps => apps?,
        };
        if apps.locked {
            return Err(apps::locked());
        }
        typing::note_secure_input(session, &apps);
        aim_at_front(session, &apps);
        let front = apps::front_pid(&apps);
        let receiver = Receiver {
            pid: front.filter(|_| session.gate.router.checks_receivers()),
            focused: false,
            window_id: None,
        };
        let typing = Typing {
            text,
            delay_ms: self.delay_ms.unwrap_or(0),
            receiver,
        };
        // A retry would take the app that stole the focus for the intended one.
        let send = |op: Op| match session.gate.call(&[op]) {
            Err(error) if error.code == Code::NotActionable => Err(error.retry(Retry::Never)),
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
        let line = Pairs::new("input.type")
            .add("action_id", &self.action.meta.action_id)
            .add("text_length", self.text_length)
            .add("enter", self.enter);
        // After the older keys, which a script may take by their place.
        let line = self.action.timed(line).optional("app", self.app.as_ref());
        line.notes(&self.action.notes).end()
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
    fn report(&self, session: &Session) -> Result<Outcome> {
        HotkeyPressed {
            mods: self.mods.0.clone(),
            key: self.key.clone(),
            action: ActionReport::of(session),
        }
        .outcome()
    }

    fn chord(&self) -> Result<Chord> {
        let key = keys::key(&self.key);
        let key = key.map_err(|error| {
            Error::usage(format!("invalid value for --key: {error}"))
                .hint("To type several characters, run `macos-agent input type`.")
        })?;
        Ok(Chord::new(&self.mods.0, &key))
    }
}

impl Act for Hotkey {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        self.report(session)
    }

    fn check(&self) -> Result<()> {
        self.chord().map(drop)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        if last_field::is_set(session) {
            aim_at_front(session, &session.gate.ask(Op::Apps).unwrap_or_default());
        }
        session
            .gate
            .call(&[self.chord()?.press(Receiver::default())])?;
        self.report(session)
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
