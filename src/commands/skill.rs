//! `skill`: a short guide for agents.

use crate::dispatch::{Kind, Run};
use crate::error::Result;
use crate::output::{Outcome, Report};
use crate::session::Session;
use clap::Args;
use serde::Serialize;

const GUIDE: &str = include_str!("../../docs/skill.md");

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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::{self, Parsed};

    #[test]
    fn every_command_in_the_guide_is_valid() {
        let lines: Vec<_> = GUIDE
            .lines()
            .filter(|line| line.starts_with("macos-agent "))
            .collect();
        assert!(lines.len() > 10);
        for line in lines {
            let args = shlex::split(line).unwrap().into_iter().map(Into::into);
            match cli::parse(args.collect()) {
                Ok(Parsed::Invocation(command)) => crate::dispatch::check(&command).unwrap(),
                Ok(Parsed::Help(_)) => panic!("{line} only prints help"),
                Err(rejected) => panic!("{line}: {}", rejected.error),
            }
        }
    }
}
