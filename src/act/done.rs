//! The result of every verb that acts.

use super::report::ActionReport;
use crate::error::Result;
use crate::output::{self, Outcome, Report, word};
use crate::session::Session;
use crate::text;
use crate::view::NodeLine;
use crate::view::changes::Changes;
use serde::Serialize;

#[derive(Serialize)]
pub struct Done<Details> {
    #[serde(skip)]
    pub summary: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element: Option<NodeLine>,
    /// False if the label was matched in a read that left something out.
    pub complete: bool,
    #[serde(flatten)]
    pub details: Details,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<Changes>,
    #[serde(flatten)]
    pub action: ActionReport,
}

/// The result of an action that is not about a window.
pub fn done<Details: Serialize + Send + 'static>(
    session: &Session,
    summary: String,
    details: Details,
    changes: Option<Changes>,
) -> Result<Outcome> {
    Done {
        summary,
        element: None,
        complete: true,
        details,
        changes,
        action: ActionReport::of(session),
    }
    .outcome()
}

pub fn dry_run<Details: Serialize + Default + Send + 'static>(
    session: &Session,
) -> Result<Outcome> {
    let command = session.gate.command().replace('.', " ");
    done(
        session,
        format!("dry run of {command}"),
        Details::default(),
        None,
    )
}

impl<Details: Serialize + Send + 'static> Report for Done<Details> {
    fn text(&self) -> String {
        let partial = if self.complete {
            ""
        } else {
            ", matched in a partial read"
        };
        let delivery = word(&self.action.delivery).replace('_', " ");
        let first = format!("{} ({delivery}{partial})", self.summary);
        let acted = !self.action.delivery.may_repeat();
        let changes = self.changes.iter().filter(|_| acted).map(Changes::text);
        let notes = self
            .action
            .notes
            .iter()
            .map(|note| format!("note: {}", text::escape(note)));
        output::lines([first].into_iter().chain(changes).chain(notes))
    }
}
