//! `skill`: a short guide for agents.

use super::run::{Kind, Run};
use crate::error::Result;
use crate::output::{Outcome, Report};
use crate::session::Session;
use clap::Args;
use serde::Serialize;

pub const GUIDE: &str = include_str!("../../docs/skill.md");

#[derive(Args)]
pub struct Skill {}

#[derive(Serialize)]
struct Guide {
    markdown: &'static str,
}

impl Run for Skill {
    fn kind(&self) -> Kind {
        Kind::Other
    }

    fn run(&self, _: &Session) -> Result<Outcome> {
        Guide { markdown: GUIDE }.outcome()
    }
}

impl Report for Guide {
    fn text(&self) -> String {
        self.markdown.trim_end().into()
    }
}
