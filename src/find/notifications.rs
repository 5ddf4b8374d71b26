//! Notification Center. Its nesting changes between versions of macOS, so nothing here uses a path.

use super::refs;
use super::resolver::{Locator, Miss};
use crate::backends::contract::{ReadPlan, Roots};
use crate::digest::digest;
use crate::error::{Code, Error, Result, Retry};
use crate::read::apps::AppQuery;
use crate::read::plan;
use crate::read::reader::Reader;
use crate::read::target::Target;
use crate::session::Session;
use crate::session::store::Stored;
use crate::text;
use crate::tree::NodeRef;
use crate::tree::coverage::Extent;
use crate::tree::matching::LabelOrRef;
use crate::tree::reading::Reading;
use crate::tree::reference::Ref;
use crate::tree::surface::Surface;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize)]
pub struct Notification {
    /// From 1, newest first.
    pub index: usize,
    #[serde(rename = "ref")]
    pub reference: Option<Ref>,
    pub app_name: String,
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subtitle: Option<String>,
    pub body: String,
    /// It stands for several.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stacked: bool,
    #[serde(skip)]
    pub at: usize,
    /// Tells it from every other, as far as anything does.
    #[serde(skip)]
    pub key: u64,
}

fn is_notification(el: NodeRef) -> bool {
    el.subrole
        .as_ref()
        .is_some_and(|subrole| subrole.starts_with("AXNotificationCenter"))
}

impl Notification {
    fn new(index: usize, el: NodeRef) -> Self {
        let texts: Vec<NodeRef> = el
            .descendants()
            .filter(|part| part.words().is_some())
            .collect();
        let is_marked = texts
            .iter()
            .any(|part| part.identifier.as_deref() == Some("title"));
        let part = |identifier: &str, otherwise: Option<&NodeRef>| {
            let marked = texts
                .iter()
                .find(|part| part.identifier.as_deref() == Some(identifier));
            let part = if is_marked { marked } else { otherwise };
            part.and_then(|part| part.words()).map(String::from)
        };
        // The description is the app's name, the title and the body, joined by commas.
        let description = el.own_name().unwrap_or_default();
        let mut joined = description.splitn(3, ", ").map(String::from);
        let title = part("title", texts.first());
        let before_title = title
            .as_ref()
            .and_then(|title| description.split_once(&format!(", {title}")));
        let first = joined.next().unwrap_or_default();
        Self {
            index,
            reference: None,
            app_name: before_title.map_or(first, |(app, _)| app.into()),
            title: title.or(joined.next()).unwrap_or_default(),
            subtitle: part("subtitle", texts.get(1).filter(|_| texts.len() > 2)),
            body: part("body", texts.last().filter(|_| texts.len() > 1))
                .or(joined.next())
                .unwrap_or_default(),
            stacked: el
                .subrole
                .as_ref()
                .is_some_and(|subrole| subrole.ends_with("Stack")),
            at: el.at,
            key: digest(format!("{:?} {description}", el.identifier)),
        }
    }

    pub fn is_from(&self, app: &str) -> bool {
        text::has_words(&text::name_key(&self.app_name), &text::name_key(app))
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        [Some(&self.title), self.subtitle.as_ref(), Some(&self.body)]
            .into_iter()
            .flatten()
            .map(String::as_str)
    }

    /// `@e5 [notification] "Mail": "Title", "Body"`.
    pub fn line(&self) -> String {
        let reference = self.reference.map_or(String::new(), |r| format!("{r} "));
        let texts = self
            .texts()
            .filter(|text| !text.is_empty())
            .map(text::quote);
        let stacked = if self.stacked { " [stacked]" } else { "" };
        let (app, texts) = (
            text::quote(&self.app_name),
            Vec::from_iter(texts).join(", "),
        );
        format!("{reference}[notification] {app}: {texts}{stacked}")
    }
}

pub fn target() -> Target {
    let owner = Surface::Notifications.owner().unwrap_or_default();
    Target::app(AppQuery::BundleId(owner.into()))
}

pub struct Center {
    /// `None` where the process does not run, and so shows nothing.
    pub reading: Option<Reading>,
    pub notifications: Vec<Notification>,
}

/// The keys of the notifications that a listing, a snapshot or a wait has shown.
#[derive(Default, Serialize, Deserialize)]
pub struct Shown(pub Vec<u64>);

impl Stored for Shown {}

pub const SHOWN: &str = "notifications";

pub fn find_all(reading: &Reading) -> Vec<Notification> {
    let is_innermost =
        |el: &NodeRef| is_notification(*el) && !el.descendants().any(is_notification);
    let all = reading.elements().filter(is_innermost).zip(1..);
    all.map(|(el, index)| Notification::new(index, el))
        .collect()
}

pub fn mark_shown(session: &Session, notifications: &[Notification]) -> Result<()> {
    session
        .state
        .write(SHOWN, &Shown(notifications.iter().map(|n| n.key).collect()))
}

impl Center {
    pub fn read(session: &Session) -> Result<Self> {
        let reading = match Reader::new(session, target()).read_as_it_is(&whole_center()) {
            Err(error) if error.code == Code::NotFound => None,
            reading => Some(reading?),
        };
        reading
            .as_ref()
            .map_or(Ok(()), |reading| reading.require(Extent::Walk))?;
        Ok(Self {
            notifications: reading.as_ref().map(find_all).unwrap_or_default(),
            reading,
        })
    }

    pub fn give_refs(&mut self, session: &Session) -> Result<()> {
        let give = |reading| give_refs(session, reading, &mut self.notifications);
        self.reading.as_ref().map_or(Ok(()), give)
    }
}

/// A notification by its ref, or by its whole title, body or app name.
pub struct NotificationLocator<'a> {
    pub session: &'a Session,
    pub what: &'a LabelOrRef,
    pub app: Option<&'a str>,
}

impl NotificationLocator<'_> {
    pub fn choose(&self, all: &[Notification]) -> Result<Notification> {
        let is_it = |notification: &&Notification| match self.what {
            LabelOrRef::Ref(reference) => notification.reference == Some(*reference),
            LabelOrRef::Label(label) => {
                let mut names = notification.texts().chain([&*notification.app_name]);
                names.any(|name| text::name_key(name) == text::name_key(label))
            }
        };
        let found: Vec<_> = all
            .iter()
            .filter(|n| self.app.is_none_or(|app| n.is_from(app)))
            .filter(is_it)
            .collect();
        let what = self.what;
        let (error, shown) = match (&found[..], what) {
            ([sole], _) => return Ok((*sole).clone()),
            ([], LabelOrRef::Ref(_)) => {
                let stale = Error::new(
                    Code::StaleRef,
                    format!("{what} is not a notification that is shown"),
                );
                (stale.retry(Retry::WholeCommand), all.iter().collect())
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
}

impl Locator for NotificationLocator<'_> {
    /// The one that is meant, and all that are shown.
    type Match = (Notification, Vec<Notification>);

    fn plan(&self) -> ReadPlan {
        whole_center()
    }

    fn pick(&self, reading: &Reading, _: &ReadPlan) -> Result<Self::Match, Miss> {
        reading.require(Extent::Walk)?;
        let mut all = find_all(reading);
        give_refs(self.session, reading, &mut all)?;
        Ok((self.choose(&all)?, all))
    }
}

fn give_refs(
    session: &Session,
    reading: &Reading,
    notifications: &mut [Notification],
) -> Result<()> {
    let positions: Vec<usize> = notifications.iter().map(|n| n.at).collect();
    let refs = refs::assign(session, reading, &positions)?;
    for notification in notifications {
        notification.reference = refs.get(&notification.at).copied();
    }
    Ok(())
}

fn whole_center() -> ReadPlan {
    ReadPlan {
        roots: Roots::Windows,
        ..plan::front(None)
    }
}
