//! Notification Center. Its nesting changes between versions of macOS, so nothing here uses a path.

use super::refs::{self, Ref};
use crate::backends::contract::{ReadPlan, Roots};
use crate::error::{Code, Error, Result};
use crate::read::apps::AppQuery;
use crate::read::reader::{self, Reader};
use crate::read::target::Target;
use crate::session::Session;
use crate::session::store::{Stored, digest};
use crate::text;
use crate::tree::NodeRef;
use crate::tree::reading::Reading;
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
    session.write_state(SHOWN, &Shown(notifications.iter().map(|n| n.key).collect()))
}

impl Center {
    pub fn read(session: &Session) -> Result<Self> {
        let plan = ReadPlan {
            roots: Roots::Windows,
            ..reader::front_plan(None)
        };
        let reading = match Reader::new(session, target()).read_as_it_is(&plan) {
            Err(error) if error.code == Code::NotFound => None,
            reading => Some(reading?),
        };
        if let Some(cause) = reading
            .as_ref()
            .and_then(|reading| reading.tree.cut_short())
        {
            let message = format!("Notification Center was read only in part: {cause}");
            return Err(Error::new(Code::Timeout, message));
        }
        Ok(Self {
            notifications: reading.as_ref().map(find_all).unwrap_or_default(),
            reading,
        })
    }

    pub fn give_refs(&mut self, session: &Session) -> Result<()> {
        if let Some(reading) = &self.reading {
            let positions: Vec<usize> = self.notifications.iter().map(|n| n.at).collect();
            let refs = refs::assign(session, reading, &positions)?;
            for notification in &mut self.notifications {
                notification.reference = refs.get(&notification.at).copied();
            }
        }
        Ok(())
    }
}
