//! Starting and quitting apps.

use super::effect::expect;
use crate::backends::contract::{App, Apps, Op};
use crate::error::{Code, Error, Result};
use crate::read::apps::{AppQuery, Fit};
use crate::session::Session;
use crate::session::gate::Aim;
use crate::session::wait::{self, Timing};
use crate::text;
use serde_json::Value;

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
    session.gate.call(&[open(query, None)]).map_err(|error| {
        match session.gate.delivery().may_repeat() && error.code != Code::Interrupted {
            true => Error {
                hints: vec![
                    format!("It could not be started: {error}").into(),
                    CHECK_THE_NAME.into(),
                ],
                ..query.not_running(apps)
            },
            false => error,
        }
    })?;
    let waited = wait::poll(session, Timing::new(timeout_ms, 100), || {
        let apps: Apps = session.gate.ask(Op::Apps)?;
        Ok(query
            .running(session, &apps, Fit::Words)
            .first()
            .copied()
            .cloned())
    })?;
    waited.or_timed_out(&format!("{query} to start"))
}

/// Asks an app to quit and waits until it has. It is never killed, so it may stay to ask a question.
pub fn quit(session: &Session, app: &App, timeout_ms: u64) -> Result<()> {
    session.gate.aim_at(Aim::app(app, None));
    session.gate.call(&[Op::Quit {
        pid: app.pid,
        bundle_id: None,
    }])?;
    let has_quit = |now: &Apps| now.apps.iter().all(|other| other.pid != app.pid);
    let waited = expect(session, has_quit)
        .within(Timing::new(timeout_ms, 100), || session.gate.ask(Op::Apps))?;
    waited.value.map(drop).ok_or_else(|| {
        let name = text::quote(&app.name);
        let message = format!("{name} did not quit; it may be asking whether to save");
        Error::new(Code::NotActionable, message).hint(format!(
            "Run `macos-agent snapshot --pid {}` to see what it asks.",
            app.pid
        ))
    })
}

/// A phone lists only the app in front, so any other is reached by its id.
pub fn id_on_phone(session: &Session, query: &AppQuery) -> Result<String> {
    let name = match query {
        AppQuery::BundleId(id) | AppQuery::Name(id)
            if id.contains('.') && !id.starts_with('-') && !id.contains(' ') =>
        {
            return Ok(id.clone());
        }
        AppQuery::Name(name) => Some(name.clone()),
        _ => None,
    };
    let apps: Apps = session.gate.ask(Op::Apps)?;
    let installed = || {
        session
            .gate
            .ask::<Value>(Op::Installed { name: name? })
            .ok()?
            .as_str()
            .map(String::from)
    };
    let in_front = query
        .matching(&apps, Fit::Whole)
        .first()
        .and_then(|app| app.bundle_id.clone());
    in_front.or_else(installed).ok_or_else(|| {
        Error::new(
            Code::NotFound,
            format!("it is not known which of the phone's apps {query} means"),
        )
        .hint(
            "Give its package or bundle id, such as com.android.settings or com.apple.Preferences.",
        )
    })
}
