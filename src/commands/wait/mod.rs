//! `wait MS`, and `wait` for any of several conditions.

pub mod base;

use super::flags::global::OwnArguments;
use super::flags::target::TargetFlags;
use super::flags::values;
use super::run::{Kind, Run};
use crate::error::{Error, Result};
use crate::find::conditions::ConditionWatcher;
use crate::find::conditions::condition::{Condition, ConditionMatch, Conditions};
use crate::find::notifications::Notification;
use crate::hint::{Advice, Hint};
use crate::output::{Outcome, Report};
use crate::session::Session;
use crate::session::wait::{self, Timing};
use crate::text;
use crate::tree::reference::Ref;
use clap::Args;
use serde::Serialize;

const DEFAULT_TIMEOUT_MS: u64 = 30_000;
const POLL_MS: u64 = 100;

#[derive(Args)]
pub struct Wait {
    #[command(flatten)]
    arguments: OwnArguments,

    /// Pause for this long; any conditions are then ignored
    #[arg(value_parser = milliseconds)]
    ms: Option<u64>,
    /// Until this element is in the tree
    #[arg(long, value_name = "@REF", value_parser = Ref::parse)]
    element: Vec<Ref>,
    /// Until a window's title holds this
    #[arg(long, value_name = "TITLE", value_parser = values::not_blank)]
    window: Vec<String>,
    /// Until a title, description or value holds this, on screen or not; case is ignored
    #[arg(long, value_parser = values::not_blank, allow_hyphen_values = true)]
    text: Vec<String>,
    /// Until a menu is open
    #[arg(long)]
    menu: bool,
    /// Until no menu is open
    #[arg(long)]
    menu_closed: bool,
    /// Until a notification arrives; --text and --app then say which
    #[arg(long)]
    notification: bool,
    /// Until the app has stopped changing
    #[arg(long)]
    idle: bool,
    /// Wait for an element, window or text to go instead
    #[arg(long)]
    gone: bool,
    /// Ignore what the last snapshot or action saw; a notification that came since then counts
    #[arg(long, conflicts_with = "gone")]
    new: bool,
    /// How long to wait in all
    #[arg(long, value_name = "MS", default_value_t = DEFAULT_TIMEOUT_MS)]
    timeout: u64,
    #[command(flatten)]
    target: TargetFlags,
}

/// A plain text as the error keeps the parser's own form for it.
fn milliseconds(text: &str) -> Result<u64, &'static str> {
    let advice = "a pause is a whole number of milliseconds; to wait for a text, use --text";
    text.parse().map_err(|_| advice)
}

#[derive(Serialize)]
struct Met {
    condition: &'static str,
    found: bool,
    matched: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    gone: bool,
    #[serde(flatten)]
    sign: ConditionMatch,
    elapsed_ms: u64,
    #[serde(skip)]
    described: String,
}

#[derive(Serialize)]
struct Paused {
    waited_ms: u64,
}

impl Wait {
    /// In the order given, since the first that holds wins.
    fn conditions(&self) -> Vec<Condition> {
        let texts = self.text.iter().filter(|_| !self.notification);
        let flag = |given: bool, condition| Vec::from_iter(given.then_some(condition));
        let by_flag = [
            (
                "element",
                self.element
                    .iter()
                    .copied()
                    .map(Condition::Element)
                    .collect(),
            ),
            (
                "window",
                self.window.iter().cloned().map(Condition::Window).collect(),
            ),
            ("text", texts.cloned().map(Condition::Text).collect()),
            ("menu", flag(self.menu, Condition::Menu)),
            ("menu_closed", flag(self.menu_closed, Condition::MenuClosed)),
            (
                "notification",
                flag(
                    self.notification,
                    Condition::Notification {
                        app: self.target.app.clone(),
                        texts: self.text.clone(),
                    },
                ),
            ),
            ("idle", flag(self.idle, Condition::Idle)),
        ];
        let mut all = Vec::new();
        for (id, conditions) in by_flag {
            let mut places = self.arguments.0.indices_of(id).into_iter().flatten();
            all.extend(
                conditions
                    .into_iter()
                    .map(|condition| (places.next(), condition)),
            );
        }
        all.sort_by_key(|(place, _)| *place);
        all.into_iter().map(|(_, condition)| condition).collect()
    }

    /// Whether any argument of its own was given, which a subcommand would not heed.
    pub fn is_given(&self) -> bool {
        self.ms.is_some()
            || !self.conditions().is_empty()
            || self.gone
            || self.new
            || self.timeout != DEFAULT_TIMEOUT_MS
            || self.target.names_app()
            || self.target.window_title_contains.is_some()
    }
}

impl Run for Wait {
    fn kind(&self) -> Kind {
        Kind::Wait
    }

    fn check(&self) -> Result<()> {
        let conditions = self.conditions();
        if self.ms.is_none() && conditions.is_empty() {
            return Err(Error::usage("wait needs a time or a condition").hint(
                "Give MS, or --element, --window, --text, --menu, --menu-closed, --notification or --idle.",
            ));
        }
        if self.gone && self.target.ocr {
            return Err(crate::find::never_gone());
        }
        if self.ms.is_none() && self.gone && !conditions.iter().any(Condition::can_go) {
            return Err(Error::usage("--gone needs --element, --window or --text")
                .hint("For a menu, use --menu-closed."));
        }
        Ok(())
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        if let Some(waited_ms) = self.ms {
            session.pause(waited_ms)?;
            return Paused { waited_ms }.outcome();
        }
        let wanted = Conditions {
            any_of: self.conditions(),
            target: self.target.resolve(session)?,
            gone: self.gone,
            new: self.new,
            timeout_ms: self.timeout,
        };
        let (conditions, mut watcher) = (&wanted.any_of, ConditionWatcher::new(session, &wanted)?);
        let waited = wait::poll(session, Timing::new(self.timeout, POLL_MS), || {
            watcher.check()
        })?;
        let described: Vec<_> = conditions.iter().map(|c| c.describe(self.gone)).collect();
        let (index, sign) = waited
            .or_timed_out(&described.join(" or "))
            .map_err(|late| {
                let watched = |app| {
                    format!(
                        "It watched {}, the app in front; --app names another.",
                        text::quote(app)
                    )
                };
                late.hints(watcher.assumed_app().map(watched))
                    .hint(Hint::with(
                        "Raise --timeout, or run {} to see what is there.",
                        &[Advice::Snapshot],
                    ))
            })?;
        Met {
            condition: conditions[index].name(),
            found: true,
            matched: true,
            gone: self.gone && conditions[index].can_go(),
            sign,
            elapsed_ms: session.clock.elapsed_ms(),
            described: described[index].clone(),
        }
        .outcome()
    }
}

impl Report for Paused {
    fn text(&self) -> String {
        format!("waited {} ms", self.waited_ms)
    }
}

impl Report for Met {
    fn text(&self) -> String {
        let sign = &self.sign;
        let reference = sign.reference.map_or(String::new(), |r| format!("{r} "));
        let label = sign
            .label
            .as_deref()
            .map_or(String::new(), |l| format!(" {}", text::quote(l)));
        let element = sign
            .role
            .as_ref()
            .map(|role| format!("{reference}[{role}]{label}"));
        let window = sign.window.as_ref().map(|w| {
            format!(
                "window {} {} of {}",
                w.window_id,
                text::quote(&w.title),
                text::quote(&w.app_name)
            )
        });
        let what = element
            .or(window)
            .or(sign.notification.as_ref().map(Notification::line));
        let what = what.map_or(String::new(), |what| format!(": {what}"));
        format!("{} after {} ms{what}", self.described, self.elapsed_ms)
    }
}

/// A subcommand of `wait` after arguments that only `wait` itself takes.
pub struct Mixed;

impl Run for Mixed {
    fn kind(&self) -> Kind {
        Kind::Other
    }

    fn check(&self) -> Result<()> {
        Err(mixed())
    }

    fn run(&self, _: &Session) -> Result<Outcome> {
        Err(mixed())
    }
}

fn mixed() -> Error {
    Error::usage("a time or condition of `wait` cannot be used with its subcommands")
        .hint("Put a subcommand's flags after its name.")
}
