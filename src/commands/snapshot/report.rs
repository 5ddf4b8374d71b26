//! A snapshot and a diff, as text and as JSON.

use crate::error::Result;
use crate::output::{self, Report};
use crate::text;
use crate::tree::reading::Reading;
use crate::tree::{NodeRef, surface};
use crate::view::Line;
use crate::view::diff::Change;
use serde::Serialize;
use serde::ser::SerializeMap;

#[derive(Serialize)]
pub struct Head {
    pub app: String,
    pub pid: i32,
    pub window: Option<String>,
    pub window_id: Option<u32>,
    /// The sheet or menu that is shown in place of the window.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocked_by: Option<String>,
    pub complete: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl Head {
    pub fn new(
        reading: &Reading,
        roots: &[NodeRef],
        complete: bool,
        warnings: Vec<String>,
    ) -> Self {
        let window = reading.window();
        let blocking = surface::blocking(reading);
        let is_shown = |el: &&NodeRef| {
            roots
                .iter()
                .any(|root| root == *el || Some(*root) == el.parent().filter(|_| el.is("AXMenu")))
        };
        let blocked_by = blocking
            .iter()
            .find(is_shown)
            .map(|el| match el.is("AXMenu") {
                true => "menu".into(),
                false => format!(
                    "{} {}",
                    if el.is("AXSheet") { "sheet" } else { "dialog" },
                    text::brief(surface::question(*el).unwrap_or_default())
                ),
            });
        Self {
            app: reading.app.name.clone(),
            pid: reading.app.pid,
            window: window.map(|window| window.own_name().unwrap_or_default().into()),
            window_id: window.and_then(|window| window.window_id),
            blocked_by,
            complete,
            warnings,
        }
    }

    /// The first line, the body, and any warnings.
    fn around(&self, summary: &str, body: impl Iterator<Item = String>) -> String {
        let is_plain = |c: char| c.is_alphanumeric() || " .-&'".contains(c);
        let mut title =
            match self.app.starts_with(char::is_alphanumeric) && self.app.chars().all(is_plain) {
                true => self.app.clone(),
                false => text::quote(&self.app),
            };
        title.extend(
            self.window
                .iter()
                .filter(|title| !title.is_empty())
                .map(|w| format!(" - {}", text::quote(&text::cut(w, 80)))),
        );
        title.extend(
            self.blocked_by
                .iter()
                .map(|surface| format!(" > {surface}")),
        );
        let warnings = self
            .warnings
            .iter()
            .map(|w| format!("note: {}", text::escape(w)));
        output::lines(
            [format!("{title} ({summary})")]
                .into_iter()
                .chain(body)
                .chain(warnings),
        )
    }
}

/// Serialises as `nodes` and `hidden`.
pub struct Lines(pub Vec<Line>);

impl Lines {
    fn shown(&self) -> String {
        format!("{} shown", self.0.iter().filter_map(Line::node).count())
    }
}

impl Serialize for Lines {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry(
            "nodes",
            &Vec::from_iter(self.0.iter().filter_map(Line::node)),
        )?;
        map.serialize_entry(
            "hidden",
            &Vec::from_iter(self.0.iter().filter_map(Line::hidden)),
        )?;
        map.end()
    }
}

#[derive(Serialize)]
pub struct Shot {
    #[serde(flatten)]
    pub head: Head,
    #[serde(flatten)]
    pub lines: Lines,
    /// The read stopped before the tree ended.
    #[serde(skip)]
    pub is_unfinished: bool,
}

impl Report for Shot {
    fn text(&self) -> String {
        let body = self.lines.0.iter().map(Line::indented);
        self.head.around(&self.lines.shown(), body)
    }
}

#[derive(Serialize)]
pub struct Diffed {
    #[serde(flatten)]
    pub head: Head,
    #[serde(rename = "baselineInitialized")]
    pub baseline_initialized: bool,
    pub changed: bool,
    pub added: usize,
    pub removed: usize,
    pub lines: Vec<Change>,
    /// The baseline itself, when this call set it.
    #[serde(flatten)]
    pub first: Option<Lines>,
}

impl Report for Diffed {
    fn text(&self) -> String {
        if let Some(lines) = &self.first {
            let summary = format!("{}, baseline set", lines.shown());
            return self
                .head
                .around(&summary, lines.0.iter().map(Line::indented));
        }
        let summary = match self.changed {
            true => format!("{} added, {} removed", self.added, self.removed),
            false => "no changes".into(),
        };
        self.head
            .around(&summary, self.lines.iter().map(Change::line))
    }
}
