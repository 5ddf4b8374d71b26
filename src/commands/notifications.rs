//! `notifications list` and `notifications dismiss`.

use super::flags::values;
use super::flags::verb::WaitFlags;
use super::run::{Act, Kind, Run};
use crate::act::effect::expect;
use crate::act::{done, press};
use crate::error::{Code, Error, Result};
use crate::find::aim;
use crate::find::notifications::{self, Center, Notification, NotificationLocator};
use crate::find::resolver::Resolver;
use crate::output::{self, Outcome, Report};
use crate::read::reader::Reader;
use crate::session::Session;
use crate::session::wait::Timing;
use crate::text;
use crate::tree::NodeRef;
use crate::tree::element::GuardedElement;
use crate::tree::matching::LabelOrRef;
use crate::view::changes::Changes;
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
    wait: WaitFlags,
}

#[derive(Default, Serialize)]
struct Dismissed {
    notification: Option<Notification>,
}

impl Act for Dismiss {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        done::dry_run::<Dismissed>(session)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let locator = NotificationLocator {
            session,
            what: &self.what,
            app: self.app.as_deref(),
        };
        let reader = Reader::new(session, notifications::target()).without_waking();
        let (reading, (chosen, before)) = Resolver::new(&reader)
            .in_turn()
            .find(&locator, self.wait.options().timing())?;
        session.gate.aim_at(aim(&reading, Some(chosen.at)));
        let el = reading.tree.at(chosen.at);
        let acted = session.gate.call(&press::perform(
            &GuardedElement::new(el),
            self.closing_action(el)?,
        ));
        if session.gate.delivery().may_repeat() {
            acted?;
        }
        session.gate.end_turn();
        let has_gone = |now: &Center| now.notifications.iter().all(|n| n.key != chosen.key);
        let waited = expect(session, has_gone).within(LEAVING, || Center::read(session))?;
        let after = waited.or_timed_out("the notification to go");
        let mut after = after.map_err(|late| late.hint("Run `macos-agent notifications list`."))?;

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
            Some(changes).filter(|_| !self.wait.no_changes),
        )
    }
}

impl Dismiss {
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
            None => CLOSING.contains(&&*text::name_key(name)),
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
