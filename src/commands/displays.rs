//! `displays list`.

use clap::Args;
use serde::Serialize;

use crate::backends::contract::{Display, Op};
use crate::commands::run::{Kind, Run};
use crate::error::Result;
use crate::output::{self, Outcome, Report};
use crate::session::Session;

#[derive(Debug, Args)]
pub struct List {}

#[derive(Serialize)]
struct Numbered {
    /// From 1, which is the main display.
    number: usize,
    #[serde(flatten)]
    display: Display,
}

#[derive(Serialize)]
struct Listed {
    displays: Vec<Numbered>,
}

impl Run for List {
    fn kind(&self) -> Kind {
        Kind::Read
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let displays: Vec<Display> = session.gate.ask(Op::Displays)?;
        let numbered = (1..)
            .zip(displays)
            .map(|(number, display)| Numbered { number, display });
        Listed {
            displays: numbered.collect(),
        }
        .outcome()
    }
}

impl Report for Listed {
    fn text(&self) -> String {
        output::lines(self.displays.iter().map(|Numbered { number, display }| {
            let (f, scale) = (display.frame, display.scale);
            format!(
                "{number} {}x{} at {},{} scale {scale}",
                f.width, f.height, f.x, f.y
            )
        }))
    }
}
