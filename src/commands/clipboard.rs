//! `clipboard get` and `clipboard set`.

use super::flags::values::TextFlags;
use super::run::{Act, Kind, Run};
use crate::act::done;
use crate::act::effect::expect;
use crate::backends::contract::Op;
use crate::error::{Error, Result};
use crate::output::{Outcome, Report};
use crate::session::Session;
use crate::text;
use clap::Args;
use serde::Serialize;
use serde_json::Value;

#[derive(Args)]
pub struct Get {}

#[derive(Serialize)]
struct Clipboard {
    /// `None` if it holds no text.
    text: Option<String>,
}

impl Run for Get {
    fn kind(&self) -> Kind {
        Kind::Read
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let text = session
            .gate
            .ask::<Value>(Op::ClipboardGet)?
            .as_str()
            .map(String::from);
        Clipboard { text }.outcome()
    }
}

impl Report for Clipboard {
    fn text(&self) -> String {
        self.text
            .as_deref()
            .map_or("the clipboard holds no text".into(), text::quote)
    }
}

#[derive(Args)]
pub struct Set {
    #[command(flatten)]
    text: TextFlags,
}

#[derive(Default, Serialize)]
struct Copied {
    text_length: usize,
}

impl Act for Set {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        self.text.read(session)?;
        done::dry_run::<Copied>(session)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let text = self.text.read(session)?;
        let mut answers = session.gate.act(
            &[Op::ClipboardSet { text: text.clone() }],
            &[Op::ClipboardGet],
        )?;
        let held = answers
            .take::<Value>()
            .ok()
            .map(|held| held.as_str().unwrap_or_default().to_owned());
        if !expect(session, |held: &String| *held == text).seen_in(held.as_ref()) && held.is_some()
        {
            return Err(Error::failed("the clipboard does not hold the text").hint("Another app may have replaced it; `macos-agent clipboard get` shows what it holds."));
        }
        let text_length = text.chars().count();
        done::done(
            session,
            format!("set the clipboard to a text of length {text_length}"),
            Copied { text_length },
            None,
        )
    }
}
