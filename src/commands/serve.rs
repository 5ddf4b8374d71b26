//! `backends serve`: the plugin protocol, answered by one of our own backends.

use crate::backends::contract::{Output, Reply, Request};
use crate::dispatch::{Kind, Run};
use crate::error::{Error, Result};
use crate::output::{self, Outcome, Report};
use crate::session::Session;
use crate::session::router::capability_for;
use clap::Args;

#[derive(Args)]
pub struct Serve {}

impl Run for Serve {
    fn kind(&self) -> Kind {
        Kind::Other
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
        if session.policy.dry_run && request.mutates() {
            return Err(Error::usage("--dry-run forbids a request that acts"));
        }
        let route = session.router.route(capability_for(&request.ops));
        let backend = session.router.backend(route.first().unwrap_or(&"auto"))?;
        let results = backend.call(&request, &session.process.cancel);
        Reply {
            id: request.id,
            results: results.unwrap_or_else(|failure| vec![Output::Failed(failure)]),
        }
        .outcome()
    }
}

impl Report for Reply {
    fn text(&self) -> String {
        output::json_line(self)
    }
}
