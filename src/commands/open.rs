//! `open`.

use super::flags::values;
use super::flags::verb::WaitFlags;
use super::run::Act;
use crate::act::driver::ActionRun;
use crate::act::{done, lifecycle};
use crate::backends::contract::Op;
use crate::error::{Code, Result};
use crate::output::Outcome;
use crate::read::apps::{AppQuery, Fit};
use crate::read::target::Target;
use crate::session::{Session, wait};
use crate::text;
use clap::Args;
use serde::Serialize;

#[derive(Args)]
pub struct Open {
    /// A URL, or the path of a file or folder
    #[arg(value_name = "URL|PATH", value_parser = values::not_blank)]
    target: String,
    /// The app to open it in [default: the usual one]
    #[arg(long, value_name = "NAME", value_parser = values::name)]
    app: Option<String>,
    /// The same by bundle id
    #[arg(long, value_name = "ID", value_parser = values::name, conflicts_with = "app")]
    bundle_id: Option<String>,
    #[command(flatten)]
    wait: WaitFlags,
}

#[derive(Default, Serialize)]
struct Opened {
    target: String,
}

fn is_url(text: &str) -> bool {
    let is_scheme = |c: char| c.is_ascii_alphanumeric() || "+-.".contains(c);
    let scheme = text.split_once(':').map(|(scheme, _)| scheme);
    scheme.is_some_and(|s| {
        s.starts_with(|c: char| c.is_ascii_alphabetic()) && s.chars().all(is_scheme)
    }) && !std::path::Path::new(text).exists()
}

impl Act for Open {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        done::dry_run::<Opened>(session)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let target = if is_url(&self.target) {
            self.target.clone()
        } else {
            values::absolute_path(&self.target)?
        };
        let query = match AppQuery::from_flags(&self.app, &self.bundle_id, None) {
            query if query == AppQuery::Front || !session.is_phone() => query,
            query => AppQuery::BundleId(lifecycle::id_on_phone(session, &query)?),
        };
        let mut run = ActionRun::new(session, self.wait.options(), Target::app(query.clone()));
        // What opens is worth showing even if the app was not there to be looked at before.
        if let Ok(before) = run.look() {
            run.about_to_act(&before, None)?;
        }
        session
            .gate
            .call(&[lifecycle::open(&query, Some(target.clone()))])
            .map_err(|error| match error.code {
                Code::NotFound => error.hint("Check the path, or name an app with --app."),
                _ => error,
            })?;
        if query != AppQuery::Front {
            wait::poll(session, self.wait.options().timing(), || {
                Ok(query
                    .matching(&session.gate.ask(Op::Apps)?, Fit::Whole)
                    .first()
                    .map(drop))
            })?;
        }
        run.expect_news_from(Target::app(query));
        run.finish(
            format!("opened {}", text::quote(&target)),
            Opened { target },
        )
    }
}
