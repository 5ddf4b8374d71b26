//! The waits of the base specification, whose total is the global `--timeout-ms`.

use crate::backends::contract::{Apps, Op};
use crate::commands::values;
use crate::dispatch::{Kind, Run};
use crate::error::Result;
use crate::find::selector::{Explain, Matches, SelectorLocator};
use crate::output::{Outcome, Pairs, Report};
use crate::read::apps::{self, AppQuery};
use crate::read::reader::Reader;
use crate::read::target::TargetFlags;
use crate::read::windows::{self, Listing, WindowFlags};
use crate::session::Session;
use crate::session::wait::{self, Timing, Waited};
use crate::tree::selector::SelectorFlags;
use clap::Args;
use serde::Serialize;

pub const DEFAULT: Timing = Timing::new(1500, 50);

#[derive(Args)]
pub struct Polling {
    /// The pause between checks
    #[arg(long, alias = "wait-poll-ms", value_name = "MS", default_value_t = DEFAULT.poll_ms)]
    poll_ms: u64,
    /// The same as --timeout-ms
    #[arg(long, value_name = "MS", hide = true)]
    wait_timeout_ms: Option<u64>,
}

impl Polling {
    fn timing(&self, session: &Session) -> Timing {
        let timeout_ms = self
            .wait_timeout_ms
            .or(session.invocation.global.timeout_ms);
        Timing::new(timeout_ms.unwrap_or(DEFAULT.timeout_ms), self.poll_ms)
    }
}

#[derive(Serialize)]
struct Satisfied {
    condition: String,
    attempts: u32,
    elapsed_ms: u64,
    terminal_status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    matched_count: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    selector_explain: Option<Explain>,
}

impl Satisfied {
    fn new(session: &Session, attempts: u32) -> Self {
        Self {
            condition: session.invocation.name.clone(),
            attempts,
            elapsed_ms: session.elapsed_ms(),
            terminal_status: "satisfied",
            matched_count: None,
            selector_explain: None,
        }
    }

    fn or_timed_out(
        session: &Session,
        waited: &Waited<()>,
        what: &str,
        hint: &str,
    ) -> Result<Outcome> {
        match waited.value {
            Some(()) => Self::new(session, waited.attempts).outcome(),
            None => Err(waited.timed_out(what).hint(hint).anonymous()),
        }
    }
}

impl Report for Satisfied {
    fn text(&self) -> String {
        Pairs::new(&self.condition)
            .add("attempts", self.attempts)
            .add("elapsed_ms", self.elapsed_ms)
            .add("terminal_status", self.terminal_status)
            .end()
    }
}

#[derive(Args)]
pub struct Sleep {
    /// How long
    #[arg(long)]
    ms: u64,
}

impl Run for Sleep {
    fn kind(&self) -> Kind {
        Kind::Other
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        session.pause(self.ms)?;
        Satisfied::new(session, 1).outcome()
    }
}

#[derive(Args)]
#[command(group = clap::ArgGroup::new("which").required(true))]
pub struct AppActive {
    /// The app's name
    #[arg(long, value_name = "NAME", group = "which", value_parser = values::name)]
    app: Option<String>,
    /// Its bundle id
    #[arg(long, value_name = "ID", group = "which", value_parser = values::name)]
    bundle_id: Option<String>,
    /// Its process id
    #[arg(long, group = "which")]
    pid: Option<i32>,
    #[command(flatten)]
    polling: Polling,
}

impl Run for AppActive {
    fn kind(&self) -> Kind {
        Kind::BaseWait
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let query = AppQuery::from_flags(&self.app, &self.bundle_id, self.pid);
        let mut hint = String::new();
        let waited = wait::poll(session, self.polling.timing(session), || {
            let apps: Apps = session.ask(Op::Apps)?;
            let found = query.exact(&apps);
            hint = match () {
                () if apps.locked => apps::locked().message,
                () if found.is_empty() => query.not_running(&apps).message,
                () => format!("Run `macos-agent window activate {query}`."),
            };
            Ok(found.iter().any(|app| app.active).then_some(()))
        })?;
        Satisfied::or_timed_out(session, &waited, &format!("app-active ({query})"), &hint)
    }
}

#[derive(Args)]
#[command(group = windows::required())]
pub struct WindowPresent {
    #[command(flatten)]
    polling: Polling,
    #[command(flatten)]
    window: WindowFlags,
}

impl Run for WindowPresent {
    fn kind(&self) -> Kind {
        Kind::BaseWait
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let query = self.window.query();
        let mut hint = String::new();
        let waited = wait::poll(session, self.polling.timing(session), || {
            let listing = Listing::read(session, None)?;
            hint = [
                listing.warnings.join("; "),
                "Run `macos-agent windows list`.".into(),
            ]
            .join(" ");
            Ok(listing.matching(&query).first().map(drop))
        })?;
        Satisfied::or_timed_out(
            session,
            &waited,
            &format!("window-present ({query})"),
            hint.trim(),
        )
    }
}

/// Whether a look shows a match or, with `unique`, that there is exactly one.
pub fn shows(look: &Matches, unique: bool) -> bool {
    match unique {
        true => look.matches.len() == 1 && look.shortfall.is_none(),
        false => !look.matches.is_empty(),
    }
}

/// What a wait for a selector saw last. Scripts read the count from its end.
pub fn last_seen(look: Option<&Matches>) -> Vec<String> {
    let count = look.map_or(0, |look| look.matches.len());
    let shortfall = look.and_then(|look| look.shortfall.clone());
    let count = format!("Check the selector with `macos-agent ax list`. Last match count: {count}");
    shortfall.into_iter().chain([count]).collect()
}

#[derive(Args)]
pub struct AxMatch<const UNIQUE: bool> {
    #[command(flatten)]
    polling: Polling,
    #[command(flatten)]
    selector: SelectorFlags,
    #[command(flatten)]
    target: TargetFlags,
}

impl<const UNIQUE: bool> Run for AxMatch<UNIQUE> {
    fn kind(&self) -> Kind {
        Kind::BaseWait
    }

    fn check(&self) -> Result<()> {
        self.selector.check()
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let search =
            SelectorLocator::new(session, &self.selector, &self.target, Reader::following)?;
        let mut last = None;
        let waited = wait::poll(session, self.polling.timing(session), || {
            Ok(shows(last.insert(search.look()?), UNIQUE).then_some(()))
        })?;
        let Some(look) = waited.value.and(last.as_ref()) else {
            let late = waited.timed_out(&session.invocation.name);
            return Err(late.hints(last_seen(last.as_ref())));
        };
        Satisfied {
            matched_count: Some(look.matches.len()),
            selector_explain: search.explain(look),
            ..Satisfied::new(session, waited.attempts)
        }
        .outcome()
    }
}
