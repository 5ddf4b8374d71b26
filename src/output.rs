//! Turns results and errors into text, TSV and JSON. Commands return values and never print.

use crate::error::{Delivery, Error, Result};
use crate::text;
use serde::Serialize;
use std::fmt::{Display, Write};
use std::path::PathBuf;

pub const SCHEMA_VERSION: u32 = 1;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Text,
    Json,
    Tsv,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ErrorFormat {
    #[default]
    Text,
    Json,
}

/// A picture that belongs to a result. Its pixel (x, y) shows the point `origin + (x, y) / scale`.
pub struct Image {
    pub path: PathBuf,
    pub app: String,
    pub title: String,
    pub origin: (f64, f64),
    pub scale: f64,
    /// The refs drawn on it, and any notes.
    pub lines: Vec<String>,
}

/// For a command that can fall back from accessibility to real input.
#[derive(Clone, Copy)]
pub struct Fallback {
    pub name: &'static str,
    pub used: bool,
}

/// A command's result. It serialises as the envelope's `result`, which must be an object.
pub trait Report: Serialize + Send + 'static {
    /// Without a final line break.
    fn text(&self) -> String;

    /// The envelope's `ok`, for a result that is itself a verdict.
    fn ok(&self) -> bool {
        true
    }

    /// Whether the process exits with 1 although it prints this result.
    fn fails(&self) -> bool {
        false
    }

    fn image(&self) -> Option<Image> {
        None
    }

    fn fallback(&self) -> Option<Fallback> {
        None
    }

    fn outcome(self) -> Result<Outcome>
    where
        Self: Sized,
    {
        Ok(Outcome {
            command: String::new(),
            backend: None,
            replayed: false,
            fails: self.fails(),
            image: self.image(),
            fallback: self.fallback(),
            warnings: Vec::new(),
            report: Box::new(self),
        })
    }
}

/// Any command's result. Dispatch names the command and the backend that served it.
pub struct Outcome {
    pub command: String,
    pub backend: Option<String>,
    /// An earlier call with the same idempotency key ended so.
    pub replayed: bool,
    pub fails: bool,
    pub image: Option<Image>,
    pub fallback: Option<Fallback>,
    warnings: Vec<String>,
    report: Box<dyn AnyReport>,
}

impl Outcome {
    pub fn render(&self, format: Format) -> String {
        let text = match format {
            Format::Json => return self.report.json(self),
            Format::Text => self.report.text(),
            Format::Tsv => lines(self.report.text().lines().map(without_formulas)),
        };
        let add = |text, warning: &String| format!("{text}\nwarning: {}", cell(warning));
        self.warnings.iter().fold(text, add)
    }

    /// The envelope's `result`.
    pub fn result(&self) -> serde_json::Value {
        self.report.result(self)
    }
}

/// Adds a failure of bookkeeping to how a command ended, which it must not change: a caller that is
/// told of an error may act again.
pub fn warn(ended: Result<Outcome>, warning: String) -> Result<Outcome> {
    match ended {
        Ok(mut outcome) => {
            outcome.warnings.push(warning);
            Ok(outcome)
        }
        Err(error) => Err(error.hint(format!("Also: {warning}."))),
    }
}

/// [`Report`] as a trait object, which `Serialize` cannot be.
trait AnyReport: Send {
    fn json(&self, outcome: &Outcome) -> String;
    fn result(&self, outcome: &Outcome) -> serde_json::Value;
    fn text(&self) -> String;
}

#[derive(Serialize)]
struct Served<'a, R> {
    #[serde(flatten)]
    report: &'a R,
    #[serde(skip_serializing_if = "Option::is_none")]
    backend: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    warnings: &'a [String],
}

impl<'a, R> Served<'a, R> {
    fn new(report: &'a R, outcome: &'a Outcome) -> Self {
        Self {
            report,
            backend: outcome.backend.as_deref(),
            warnings: &outcome.warnings,
        }
    }
}

impl<R: Report> AnyReport for R {
    fn json(&self, outcome: &Outcome) -> String {
        #[derive(Serialize)]
        struct Envelope<'a, R> {
            schema_version: u32,
            ok: bool,
            command: &'a str,
            result: Served<'a, R>,
        }
        json_line(&Envelope {
            schema_version: SCHEMA_VERSION,
            ok: self.ok(),
            command: &outcome.command,
            result: Served::new(self, outcome),
        })
    }

    fn result(&self, outcome: &Outcome) -> serde_json::Value {
        serde_json::to_value(Served::new(self, outcome)).unwrap_or_default()
    }

    fn text(&self) -> String {
        Report::text(self)
    }
}

/// JSON on one line, even for a reader that also splits at Unicode's line separators.
pub fn json_line(value: &impl Serialize) -> String {
    match serde_json::to_string(value) {
        Ok(json) if json.is_ascii() => json,
        Ok(json) => text::escape(&json),
        Err(error) => render_error(&Error::failed(error.to_string()), ErrorFormat::Json),
    }
}

pub fn render_error(error: &Error, format: ErrorFormat) -> String {
    if format == ErrorFormat::Json {
        let envelope =
            serde_json::json!({"schema_version": SCHEMA_VERSION, "ok": false, "error": error});
        return json_line(&envelope);
    }
    let mut text = format!("error: {}", text::escape(&error.message));
    if let Some(delivery) = error.delivery.filter(|sent| *sent != Delivery::NotSent) {
        let _ = write!(text, "\ndelivery: {}", word(&delivery));
    }
    for hint in &error.hints {
        let _ = write!(text, "\nhint: {}", text::escape(&hint.to_string()));
    }
    text
}

pub fn lines(lines: impl Iterator<Item = String>) -> String {
    let mut text = String::new();
    for line in lines {
        text.push_str(&line);
        text.push('\n');
    }
    text.pop();
    text
}

/// The name that a plain enum has in JSON.
pub fn word(value: &impl Serialize) -> String {
    json_line(value).trim_matches('"').into()
}

/// A value as one cell of a tab-separated line.
pub fn cell(value: impl Display) -> String {
    let blank = |c: char| if text::is_unprintable(c) { ' ' } else { c };
    text::escape(&value.to_string().chars().map(blank).collect::<String>())
}

/// Puts an apostrophe before each cell that a spreadsheet would run, or would unquote first.
fn without_formulas(row: &str) -> String {
    const STARTS: [char; 9] = ['=', '+', '-', '@', '"', '＝', '＋', '－', '＠'];
    let defuse = |cell: &str| {
        let runs = cell.trim_start().starts_with(STARTS) && cell.parse::<i64>().is_err();
        format!("{}{cell}", if runs { "'" } else { "" })
    };
    row.split('\t').map(defuse).collect::<Vec<_>>().join("\t")
}

/// The text form of the base commands: a label, then tab-separated `key=value` pairs.
#[must_use]
pub struct Pairs(String);

impl Pairs {
    pub fn new(label: &str) -> Self {
        Self(label.into())
    }

    pub fn add(mut self, key: &str, value: impl Display) -> Self {
        let _ = write!(self.0, "\t{key}={}", cell(value));
        self
    }

    /// A missing value is empty.
    pub fn maybe(self, key: &str, value: Option<impl Display>) -> Self {
        self.add(key, value.map(cell).unwrap_or_default())
    }

    /// A missing value has no pair.
    pub fn optional(self, key: &str, value: Option<impl Display>) -> Self {
        value
            .into_iter()
            .fold(self, |line, value| line.add(key, value))
    }

    /// One `note` pair for each.
    pub fn notes(self, notes: &[String]) -> Self {
        notes.iter().fold(self, |line, note| line.add("note", note))
    }

    pub fn end(self) -> String {
        self.0
    }
}
