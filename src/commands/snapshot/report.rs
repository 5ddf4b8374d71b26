//! A snapshot and a diff, as text and as JSON.

use crate::commands::flags::portion::Portion;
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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_windows: Vec<OtherWindow>,
    /// How many lines did not fit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub omitted: Option<usize>,
    pub complete: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub struct OtherWindow {
    window_id: u32,
    title: String,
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
            other_windows: reading
                .tree
                .windows()
                .filter(|other| window.is_some_and(|own| own != *other))
                .filter_map(|other| {
                    Some(OtherWindow {
                        window_id: other.window_id?,
                        title: other.own_name().unwrap_or_default().into(),
                    })
                })
                .collect(),
            omitted: None,
            complete,
            warnings,
        }
    }

    /// Leaves out the lines that do not fit, and says how to get them.
    pub fn omit<T>(&mut self, portion: Portion, lines: &mut Vec<T>, text: impl Fn(&T) -> String) {
        let fixed = self
            .around("00000 shown, baseline set", std::iter::empty())
            .len();
        let rest = portion.keep(lines, fixed, |line| text(line).len() + 1);
        self.warnings
            .extend(portion.note(lines.len(), rest, "lines"));
        self.omitted = (rest > 0).then_some(rest);
    }

    /// A diff cannot be repeated, since it moves the baseline.
    pub fn omit_changes(&mut self, portion: Portion, changes: &mut Vec<Change>) {
        self.omit(portion, changes, Change::line);
        if let Some((rest, note)) = self.omitted.zip(self.warnings.last_mut()) {
            *note = format!("{rest} more lines; `macos-agent snapshot` shows how it is now");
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
        let others = Vec::from_iter(self.other_windows.iter().map(|other| {
            format!(
                "{} {}",
                other.window_id,
                text::quote(&text::cut(&other.title, 30))
            )
        }));
        let more = if others.len() > 4 {
            format!(" and {} more", others.len() - 4)
        } else {
            String::new()
        };
        let others = match others.is_empty() {
            true => String::new(),
            false => format!(
                " other windows: {}{more}",
                others[..others.len().min(4)].join(", ")
            ),
        };
        output::lines(
            [format!("{title} ({summary}){others}")]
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
