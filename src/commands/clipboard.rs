//! `clipboard get` and `clipboard set`.

use super::values::TextFlags;
use crate::act::done;
use crate::backends::contract::Op;
use crate::dispatch::{Kind, Run};
use crate::error::Result;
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

impl Run for Set {
    fn kind(&self) -> Kind {
        Kind::Action
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let text = self.text.read(session)?;
        if session.policy.dry_run {
            return done::dry_run::<Copied>(session);
        }
        let mut answers = session.act(
            &[Op::ClipboardSet { text: text.clone() }],
            &[Op::ClipboardGet],
        )?;
        if answers.take::<Value>().is_ok_and(|held| held == text) {
            session.verified();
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
