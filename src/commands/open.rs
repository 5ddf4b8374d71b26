//! `open`.

use super::values;
use crate::act::driver::{ActionRun, WaitFlags};
use crate::act::{done, lifecycle};
use crate::backends::contract::Op;
use crate::dispatch::{Kind, Run};
use crate::error::{Code, Result};
use crate::output::Outcome;
use crate::read::apps::AppQuery;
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
    patience: WaitFlags,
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

impl Run for Open {
    fn kind(&self) -> Kind {
        Kind::Action
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let target = if is_url(&self.target) {
            self.target.clone()
        } else {
            values::absolute_path(&self.target)?
        };
        if session.policy.dry_run {
            return done::dry_run::<Opened>(session);
        }
        let query = AppQuery::from_flags(&self.app, &self.bundle_id, None);
        let mut run = ActionRun::new(session, &self.patience, Target::app(query.clone()));
        // What opens is worth showing even if the app was not there to be looked at before.
        if let Ok(before) = run.look() {
            run.about_to_act(&before, None)?;
        }
        session
            .call(&[lifecycle::open(&query, Some(target.clone()))])
            .map_err(|error| match error.code {
                Code::NotFound => error.hint("Check the path, or name an app with --app."),
                _ => error,
            })?;
        if query != AppQuery::Front {
            wait::poll(session, self.patience.timing(), || {
                Ok(query.exact(&session.ask(Op::Apps)?).first().map(drop))
            })?;
        }
        run.expect_news_from(Target::app(query));
        run.finish(
            format!("opened {}", text::quote(&target)),
            Opened { target },
        )
    }
}
