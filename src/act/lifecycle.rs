//! Starting and quitting apps.

use crate::backends::contract::{App, Apps, Op};
use crate::error::{Code, Error, Result};
use crate::read::apps::AppQuery;
use crate::session::Session;
use crate::session::wait::{self, Timing};
use crate::text;

const CHECK_THE_NAME: &str =
    "Give the name that it has in the Applications folder, or its --bundle-id.";

/// Asks the system to start an app, or to open something in it. Does not wait.
pub fn open(query: &AppQuery, target: Option<String>) -> Op {
    let (app, bundle_id) = match query {
        AppQuery::Name(name) => (Some(name.clone()), None),
        AppQuery::BundleId(id) => (None, Some(id.clone())),
        AppQuery::Preferring(_, query) => return open(query, target),
        AppQuery::Front | AppQuery::Pid(_) => (None, None),
    };
    Op::Open {
        target,
        app,
        bundle_id,
    }
}

/// Starts an app that is not among `apps`, and waits until it runs.
pub fn launch(session: &Session, query: &AppQuery, apps: &Apps, timeout_ms: u64) -> Result<App> {
    if matches!(query, AppQuery::Front | AppQuery::Pid(_)) {
        return Err(query.not_running(apps));
    }
    session.call(&[open(query, None)]).map_err(|error| {
        match session.delivery().may_repeat() && error.code != Code::Interrupted {
            true => Error {
                hints: vec![
                    format!("It could not be started: {error}"),
                    CHECK_THE_NAME.into(),
                ],
                ..query.not_running(apps)
            },
            false => error,
        }
    })?;
    let waited = wait::poll(session, Timing::new(timeout_ms, 100), || {
        let apps: Apps = session.ask(Op::Apps)?;
        Ok(query.candidates(&apps).first().copied().cloned())
    })?;
    waited.or_timed_out(&format!("{query} to start"))
}

/// Asks an app to quit and waits until it has. It is never killed, so it may stay to ask a question.
pub fn quit(session: &Session, app: &App, timeout_ms: u64) -> Result<()> {
    session.call(&[Op::Quit { pid: app.pid }])?;
    let waited = wait::poll(session, Timing::new(timeout_ms, 100), || {
        let apps: Apps = session.ask(Op::Apps)?;
        Ok(apps.apps.iter().all(|a| a.pid != app.pid).then_some(()))
    })?;
    waited.value.ok_or_else(|| {
        let name = text::quote(&app.name);
        let message = format!("{name} did not quit; it may be asking whether to save");
        Error::new(Code::NotActionable, message).hint(format!(
            "Run `macos-agent snapshot --pid {}` to see what it asks.",
            app.pid
        ))
    })
}
