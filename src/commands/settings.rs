//! `settings animations`.

use super::run::Act;
use crate::act::done;
use crate::act::effect::expect;
use crate::backends::contract::Op;
use crate::error::{Error, Result};
use crate::output::Outcome;
use crate::session::Session;
use crate::session::store::Stored;
use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};
use serde_json::Value;

const ANIMATIONS: &str = "NSAutomaticWindowAnimationsEnabled";

#[derive(Clone, Copy, Default, PartialEq, ValueEnum, Serialize)]
#[serde(rename_all = "snake_case")]
enum Switch {
    Off,
    #[default]
    On,
}

#[derive(Args)]
pub struct Animations {
    /// off turns window animations off; on restores what was set before
    #[arg(value_enum)]
    state: Switch,
}

/// What the default was before the first `off`, for as long as that is not undone.
#[derive(Default, Serialize, Deserialize)]
struct Saved {
    is_saved: bool,
    value: Option<bool>,
}

impl Stored for Saved {}

#[derive(Default, Serialize)]
struct Animated {
    animations: Switch,
    /// The default before and after; null where it is unset.
    previous: Option<bool>,
    current: Option<bool>,
}

impl Act for Animations {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        done::dry_run::<Animated>(session)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        session.gate.take_turn()?;
        let get = Op::DefaultGet {
            key: ANIMATIONS.into(),
        };
        let previous = session.gate.ask::<Value>(get.clone())?.as_bool();
        let saved: Saved = session.state.read("animations")?;
        let current = match (self.state, saved.is_saved) {
            (Switch::Off, _) => Some(false),
            (Switch::On, true) => saved.value,
            // With nothing to restore, the system's own default is on.
            (Switch::On, false) => previous.filter(|on| *on),
        };
        if self.state == Switch::Off && !saved.is_saved {
            session.state.write(
                "animations",
                &Saved {
                    is_saved: true,
                    value: previous,
                },
            )?;
        }
        if current != previous {
            let set = Op::DefaultSet {
                key: ANIMATIONS.into(),
                value: current,
            };
            let now = session.gate.act(&[set], &[get])?.take().ok();
            if !expect(session, |now: &Value| now.as_bool() == current).seen_in(now.as_ref()) {
                return Err(Error::failed("the setting was not seen to change")
                    .hint("A configuration profile may be holding it."));
            }
        }
        if self.state == Switch::On {
            session.state.write("animations", &Saved::default())?;
        }
        if !session.is_phone() {
            session.notes.add("only apps started afterwards notice");
        }
        let summary = format!(
            "window animations are {}",
            if current == Some(false) { "off" } else { "on" }
        );
        done::done(
            session,
            summary,
            Animated {
                animations: self.state,
                previous,
                current,
            },
            None,
        )
    }
}
