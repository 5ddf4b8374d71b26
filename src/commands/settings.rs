//! `settings animations`.

use crate::act::done;
use crate::backends::contract::Op;
use crate::dispatch::{Kind, Run};
use crate::error::Result;
use crate::output::Outcome;
use crate::session::Context;
use crate::session::state::Stored;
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

impl Run for Animations {
    fn kind(&self) -> Kind {
        Kind::Action
    }

    fn run(&self, ctx: &Context) -> Result<Outcome> {
        if ctx.policy.dry_run {
            return done::dry_run::<Animated>(ctx);
        }
        ctx.take_turn()?;
        let get = Op::DefaultGet {
            key: ANIMATIONS.into(),
        };
        let previous = ctx.ask::<Value>(get.clone())?.as_bool();
        let saved: Saved = ctx.read_state("animations")?;
        let current = match (self.state, saved.is_saved) {
            (Switch::Off, _) => Some(false),
            (Switch::On, true) => saved.value,
            // With nothing to restore, the system's own default is on.
            (Switch::On, false) => previous.filter(|on| *on),
        };
        if self.state == Switch::Off && !saved.is_saved {
            ctx.write_state(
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
            if ctx
                .act(&[set], &[get])?
                .take::<Value>()
                .is_ok_and(|now| now.as_bool() == current)
            {
                ctx.verified();
            }
        }
        if self.state == Switch::On {
            ctx.write_state("animations", &Saved::default())?;
        }
        ctx.note("only apps started afterwards notice");
        let summary = format!(
            "window animations are {}",
            if current == Some(false) { "off" } else { "on" }
        );
        done::done(
            ctx,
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
