//! `backends serve`: the plugin protocol, answered by one of our own backends.

use super::run::{Kind, Run};
use crate::backends::contract::{Reply, Request};
use crate::error::{Error, Result};
use crate::output::{self, Outcome, Report};
use crate::session::Session;
use clap::Args;

#[derive(Args)]
pub struct Serve {}

impl Run for Serve {
    fn kind(&self) -> Kind {
        Kind::Exclusive
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        if !session.process.has_stdin {
            return Err(Error::usage("`backends serve` has no stdin here"));
        }
        let request: Request =
            serde_json::from_reader(std::io::stdin().lock()).map_err(|error| {
                let (line, column) = (error.line(), error.column());
                Error::usage(format!(
                    "stdin holds no request: line {line}, column {column}"
                ))
                .hint("The request's schema is docs/dev/schemas/request.json.")
            })?;
        Reply {
            results: session.gate.relay(&request)?,
            id: request.id,
        }
        .outcome()
    }
}

impl Report for Reply {
    fn text(&self) -> String {
        output::json_line(self)
    }
}
