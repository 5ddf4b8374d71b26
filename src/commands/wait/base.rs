//! The waits of the base specification, whose total is the global `--timeout-ms`.

use crate::backends::contract::{Apps, Op};
use crate::commands::flags::global::OwnArguments;
use crate::commands::flags::selector::SelectorFlags;
use crate::commands::flags::target::{TargetFlags, WindowFlags, one_window};
use crate::commands::flags::values;
use crate::commands::run::{Kind, Run};
use crate::error::Result;
use crate::find::selector::{Explain, Matches};
use crate::hint::{Advice, Hint};
use crate::output::{Outcome, Pairs, Report};
use crate::read::apps::{self, AppQuery, Fit};
use crate::read::reader::Reader;
use crate::read::windows::Listing;
use crate::session::Session;
use crate::session::wait::{self, Timing, Waited};
use clap::Args;
use serde::Serialize;

pub const DEFAULT: Timing = Timing::new(1500, 50);

#[derive(Args)]
pub struct Polling {
    #[command(flatten)]
    arguments: OwnArguments,

    /// The pause between checks
    #[arg(long, alias = "wait-poll-ms", value_name = "MS", default_value_t = DEFAULT.poll_ms)]
    poll_ms: u64,
    /// The same as --timeout-ms
    #[arg(long, value_name = "MS", hide = true)]
    wait_timeout_ms: Option<u64>,
}

impl Polling {
    fn timing(&self) -> Result<Timing> {
        let timeout_ms = self.wait_timeout_ms.or(self.arguments.global()?.timeout_ms);
        Ok(Timing::new(
            timeout_ms.unwrap_or(DEFAULT.timeout_ms),
            self.poll_ms,
        ))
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
            condition: session.gate.command().into(),
            attempts,
            elapsed_ms: session.clock.elapsed_ms(),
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
            .optional(
                "selector_explain",
                self.selector_explain.as_ref().map(Explain::text),
            )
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
        Kind::Wait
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
        let waited = wait::poll(session, self.polling.timing()?, || {
            let apps: Apps = session.gate.ask(Op::Apps)?;
            let found = query.running(session, &apps, Fit::Words);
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
#[command(group = one_window())]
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
        let waited = wait::poll(session, self.polling.timing()?, || {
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
pub fn last_seen(look: Option<&Matches>) -> Vec<Hint> {
    let count = look.map_or(0, |look| look.matches.len());
    let shortfall = look
        .and_then(|look| look.shortfall)
        .map(|why| why.to_string());
    let advice = Hint::with("Check the selector with {}.", &[Advice::AxList]);
    let count = advice.followed_by(format!("Last match count: {count}"));
    shortfall
        .map(Hint::from)
        .into_iter()
        .chain([count])
        .collect()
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
        let search = self
            .selector
            .locator(session, &self.target, Reader::following)?;
        let mut last = None;
        let waited = wait::poll(session, self.polling.timing()?, || {
            Ok(shows(last.insert(search.look()?), UNIQUE).then_some(()))
        })?;
        let Some(look) = waited.value.and(last.as_ref()) else {
            let late = waited.timed_out(session.gate.command());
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
