//! `notifications list` and `notifications dismiss`.

use super::values;
use crate::act::changes::Changes;
use crate::act::driver::WaitFlags;
use crate::act::{done, press};
use crate::dispatch::{Kind, Run};
use crate::error::{Code, Error, Result};
use crate::find::notifications::{self, Center, Notification};
use crate::output::{self, Outcome, Report};
use crate::session::Session;
use crate::session::wait::{self, Timing};
use crate::text;
use crate::tree::NodeRef;
use crate::tree::element::GuardedElement;
use crate::tree::matching::LabelOrRef;
use clap::Args;
use serde::Serialize;

/// What Close and Clear All are called, since the action's name is translated.
#[rustfmt::skip]
const CLOSING: [&str; 14] = [
    "close", "clear all", "clear", "schliessen", "schließen", "fermer", "cerrar", "chiudi", "fechar",
    "sluit", "закрыть", "閉じる", "关闭", "닫기",
];
const LEAVING: Timing = Timing::new(2000, 100);

#[derive(Args)]
pub struct List {
    /// Only those of this app
    #[arg(long, value_name = "NAME", value_parser = values::name)]
    app: Option<String>,
}

#[derive(Serialize)]
struct Listed {
    notifications: Vec<Notification>,
}

fn is_from(app: &Option<String>) -> impl Fn(&Notification) -> bool {
    move |notification| app.as_ref().is_none_or(|app| notification.is_from(app))
}

impl Run for List {
    fn kind(&self) -> Kind {
        Kind::Read
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let mut center = Center::read(session)?;
        center.give_refs(session)?;
        notifications::mark_shown(session, &center.notifications)?;
        let mut notifications = center.notifications;
        notifications.retain(is_from(&self.app));
        Listed { notifications }.outcome()
    }
}

impl Report for Listed {
    fn text(&self) -> String {
        match self.notifications.is_empty() {
            true => "no notifications".into(),
            false => output::lines(self.notifications.iter().map(Notification::line)),
        }
    }
}

#[derive(Args)]
pub struct Dismiss {
    /// A ref, or a notification's whole title, body or app name
    #[arg(value_parser = LabelOrRef::parse)]
    what: LabelOrRef,
    /// Only among those of this app
    #[arg(long, value_name = "NAME", value_parser = values::name)]
    app: Option<String>,
    /// The name of its closing action, where that is not recognised
    #[arg(long, value_name = "NAME", value_parser = values::name)]
    action: Option<String>,
    #[command(flatten)]
    patience: WaitFlags,
}

#[derive(Default, Serialize)]
struct Dismissed {
    notification: Option<Notification>,
}

impl Run for Dismiss {
    fn kind(&self) -> Kind {
        Kind::Action
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        if session.policy.dry_run {
            return done::dry_run::<Dismissed>(session);
        }
        let waited = wait::poll(session, self.patience.timing(), || {
            session.take_turn()?;
            let mut center = Center::read(session)?;
            center.give_refs(session)?;
            let chosen = self.choose(&center.notifications)?;
            Ok(center
                .reading
                .map(|reading| (reading, center.notifications, chosen)))
        })?;
        let absent = waited
            .obstacle
            .unwrap_or_else(|| Error::new(Code::NotFound, "no notifications"));
        let (reading, before, chosen) = waited.value.ok_or(absent)?;
        let el = reading.tree.at(chosen.at);
        let acted = session.call(&press::perform(
            &GuardedElement::new(el),
            self.closing_action(el)?,
        ));
        if session.delivery().may_repeat() {
            acted?;
        }
        session.end_turn();
        let waited = wait::poll(session, LEAVING, || {
            let center = Center::read(session)?;
            Ok(Some(center).filter(|now| now.notifications.iter().all(|n| n.key != chosen.key)))
        })?;
        let after = waited.or_timed_out("the notification to go");
        let mut after = after.map_err(|late| late.hint("Run `macos-agent notifications list`."))?;
        session.verified();
        after.give_refs(session)?;
        let lines =
            |all: &[Notification]| Vec::from_iter(all.iter().map(|n| (n.reference, n.line())));
        let changes = Changes::between(lines(&before), lines(&after.notifications));
        let summary = format!("dismissed {}", text::quote(&chosen.title));
        let notification = Some(chosen);
        done::done(
            session,
            summary,
            Dismissed { notification },
            Some(changes).filter(|_| !self.patience.no_changes),
        )
    }
}

impl Dismiss {
    fn choose(&self, all: &[Notification]) -> Result<Notification> {
        let is_it = |notification: &&Notification| match &self.what {
            LabelOrRef::Ref(reference) => notification.reference == Some(*reference),
            LabelOrRef::Label(label) => {
                let mut names = notification.texts().chain([&*notification.app_name]);
                names.any(|name| text::name_key(name) == text::name_key(label))
            }
        };
        let found: Vec<_> = all
            .iter()
            .filter(|n| is_from(&self.app)(n))
            .filter(is_it)
            .collect();
        let what = &self.what;
        let (error, shown) = match (&found[..], what) {
            ([sole], _) => return Ok((*sole).clone()),
            ([], LabelOrRef::Ref(_)) => {
                let stale = Error::new(
                    Code::StaleRef,
                    format!("{what} is not a notification that is shown"),
                );
                (stale.ending_wait(), all.iter().collect())
            }
            ([], _) => (
                Error::new(Code::NotFound, format!("no notification is {what}")),
                all.iter().collect(),
            ),
            _ => (
                Error::new(
                    Code::Ambiguous,
                    format!("{what} matches {} notifications", found.len()),
                ),
                found,
            ),
        };
        let lines = shown.iter().take(8).map(|notification| notification.line());
        Err(error
            .hints(lines)
            .hint("Run `macos-agent notifications list` and choose by ref."))
    }

    /// Custom actions read `Name:Close`, then more lines. A guess could snooze or reply instead.
    fn closing_action<'t>(&self, el: NodeRef<'t>) -> Result<&'t str> {
        let named = |action: &'t String| {
            Some((
                action.strip_prefix("Name:")?.lines().next()?,
                action.as_str(),
            ))
        };
        let custom: Vec<_> = el.node().actions.iter().filter_map(named).collect();
        let asked = self.action.as_deref().map(text::name_key);
        let is_closing = |(name, _): &&(&str, &str)| match &asked {
            Some(asked) => text::name_key(name) == *asked,
            None => CLOSING.contains(&&*text::name_key(name)) || custom.len() == 1,
        };
        custom
            .iter()
            .find(is_closing)
            .map(|(_, action)| *action)
            .ok_or_else(|| {
                let names = text::list(custom.iter().map(|(name, _)| name), 8);
                Error::new(
                    Code::NotActionable,
                    format!("no action is known to close it; it has {names}"),
                )
                .hint("Name the closing one with --action.")
            })
    }
}
