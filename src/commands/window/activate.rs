//! `window activate`.

use crate::act::activate::{Front, USUAL_WAIT_MS};
use crate::act::lifecycle;
use crate::act::report::ActionReport;
use crate::backends::contract::{App, Apps, FailureKind, Op};
use crate::commands::flags::target::{WindowFlags, one_window};
use crate::commands::run::Act;
use crate::error::{Code, Result};
use crate::output::{Outcome, Pairs, Report};
use crate::read::apps::{self, AppQuery, Fit};
use crate::read::windows::{Listing, WindowQuery};
use crate::session::Session;
use crate::session::gate::Aim;
use clap::Args;
use serde::Serialize;

const LAUNCH_MS: u64 = 10_000;
const QUIT_MS: u64 = 3000;

#[derive(Args)]
#[command(group = one_window())]
pub struct Activate {
    /// How long to wait until it is seen in front; 0 does not check [default: 2000]
    #[arg(long, value_name = "MS")]
    wait_ms: Option<u64>,
    /// If it does not come forward, ask the app to quit, start it again and retry
    #[arg(long)]
    reopen_on_fail: bool,
    #[command(flatten)]
    window: WindowFlags,
}

#[derive(Serialize)]
struct Activated {
    selected_app: String,
    selected_window_id: Option<u32>,
    wait_ms: Option<u64>,
    #[serde(flatten)]
    action: ActionReport,
}

impl Act for Activate {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        self.report(session, String::new(), self.window.window_id)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let query = self.window.query();
        let (app, window_id) = find(session, &query)?;
        match self.bring(session, &app, window_id) {
            Err(error) if self.reopen_on_fail && error.code == Code::Timeout => {
                self.reopen(session, &app)?;
            }
            brought => brought?,
        }
        self.report(session, app.name, window_id.filter(|_| query.app.is_none()))
    }
}

/// The app, started if need be, and the window if the flags single one out.
fn find(session: &Session, query: &WindowQuery) -> Result<(App, Option<u32>)> {
    if let (Some(app), None) = (&query.app, &query.title) {
        let apps: Apps = session.gate.ask(Op::Apps)?;
        if apps.locked {
            return Err(apps::locked());
        }
        let mut owners = app.running(session, &apps, Fit::Part);
        owners.retain(|owner| !owner.background || !app.matching(&apps, Fit::Whole).is_empty());
        let app = match owners[..] {
            [] => lifecycle::launch(session, app, &apps, LAUNCH_MS)?,
            [sole] => {
                app.note_match(session, &apps, sole);
                sole.clone()
            }
            _ => return Err(app.ambiguous(&owners)),
        };
        return Ok((app, None));
    }
    let listing = Listing::read(session, None)?;
    let window = listing
        .find_to_act(query, Fit::Part)
        .map_err(|e| e.anonymous())?;
    let owner = AppQuery::Pid(window.owner_pid).resolve(session, &listing.apps, None, true)?;
    Ok((owner, Some(window.window_id)))
}

impl Activate {
    fn report(&self, session: &Session, found: String, window_id: Option<u32>) -> Result<Outcome> {
        let named = self
            .window
            .app
            .clone()
            .or_else(|| self.window.bundle_id.clone());
        Activated {
            selected_app: named.unwrap_or(found),
            selected_window_id: window_id,
            wait_ms: self.wait_ms,
            action: ActionReport::of(session),
        }
        .outcome()
    }

    fn bring(&self, session: &Session, app: &App, window_id: Option<u32>) -> Result<()> {
        session.gate.aim_at(Aim::app(app, window_id));
        let pid = app.pid;
        let front = Front { pid, window_id };
        let wait_ms = self.wait_ms.unwrap_or(USUAL_WAIT_MS);
        let look = if wait_ms > 0 {
            front.look()
        } else {
            Vec::new()
        };
        let answers = match session.gate.act(&[front.request()], &look) {
            // A window on another Space, or a sheet, cannot be raised; its app's activation shows it.
            Err(error) if window_id.is_some() && error.refused(FailureKind::NotFound) => {
                session.gate.act(&[Front::app(pid).request()], &look)
            }
            answers => answers,
        }?;
        session.gate.end_turn();
        if wait_ms > 0 {
            front.confirm(session, answers, wait_ms)?;
        }
        Ok(())
    }

    fn reopen(&self, session: &Session, app: &App) -> Result<()> {
        lifecycle::quit(session, app, QUIT_MS)?;
        let by_name = || AppQuery::Name(app.name.clone());
        let query = app
            .bundle_id
            .clone()
            .map_or_else(by_name, AppQuery::BundleId);
        let again = lifecycle::launch(session, &query, &Apps::default(), LAUNCH_MS)?;
        session.notes.add("the app was quit and started again");
        self.bring(session, &again, None)
    }
}

impl Report for Activated {
    fn text(&self) -> String {
        let window_id = self.selected_window_id.map(|id| id.to_string());
        self.action.end(
            Pairs::new("window.activate")
                .add("action_id", &self.action.meta.action_id)
                .add("app", &self.selected_app)
                .add("window_id", window_id.as_deref().unwrap_or("-")),
        )
    }
}
