//! Reads a scenario file.

use crate::backends::system::json_file::{self, JsonFileError, Limits};
use crate::error::{Error, Result};
use regex::{Captures, Regex};
use serde::Deserialize;
use std::path::Path;

const LIMITS: Limits = Limits {
    max_bytes: 8 << 20,
    max_depth: 64,
};
const MAX_STEPS: usize = 10_000;
const SHAPE: &str =
    r#"A scenario looks like {"steps": [{"id": "first", "args": ["apps", "list"]}]}."#;

#[derive(Debug, Clone)]
pub struct Step {
    pub id: String,
    /// A command line without the program's name.
    pub args: Vec<String>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `steps`")]
struct Written {
    steps: Vec<WrittenStep>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `args`")]
struct WrittenStep {
    id: Option<String>,
    args: Vec<String>,
}

pub fn read(path: &Path) -> Result<Vec<Step>> {
    let name = path.display().to_string();
    let text = json_file::read_text(path, LIMITS)?;
    // This pass gives a syntax error its true column.
    if json_file::parse::<serde_json::Value>(&name, text.as_bytes(), LIMITS)?.is_array() {
        let flaw = JsonFileError::new(&name, None, "found a list, expected an object with `steps`");
        return Err(Error::from(flaw).hint(SHAPE));
    }
    let grown = Limits {
        max_bytes: u64::MAX,
        ..LIMITS
    };
    let written = json_file::parse(&name, quote_bare_words(&text)?.as_bytes(), grown);
    let Written { steps } = written.map_err(|error| Error::from(unquoted(error)).hint(SHAPE))?;

    let flaw = |place: String, cause: &str| JsonFileError::new(&name, Some(place), cause);
    if steps.is_empty() || steps.len() > MAX_STEPS {
        let count = steps.len();
        let cause = format!("there are {count} steps; a scenario has from 1 to {MAX_STEPS}");
        return Err(flaw("steps".into(), &cause).into());
    }
    let step = |(index, WrittenStep { id, args }): (usize, WrittenStep)| {
        let cause = match args.first() {
            None => Some("it cannot be empty"),
            Some(first) if first.contains(' ') && !first.starts_with('-') => {
                Some("each word needs an item of its own")
            }
            Some(_) => None,
        };
        if let Some(cause) = cause {
            return Err(Error::from(flaw(format!("steps[{index}].args"), cause)).hint(SHAPE));
        }
        let id = id.filter(|id| !id.trim().is_empty());
        let id = id.unwrap_or_else(|| format!("step-{}", index + 1));
        Ok(Step { id, args })
    };
    steps.into_iter().enumerate().map(step).collect()
}

/// Makes strings of the numbers and booleans in valid JSON. Parsed as a number, `1.50` would be
/// typed as `1.5`.
fn quote_bare_words(json: &str) -> Result<String> {
    let words = Regex::new(r#""(?:[^"\\]|\\.)*"|(?<bare>[-0-9][-+.0-9eE]*|true|false)"#);
    let words = words.map_err(|error| Error::failed(error.to_string()))?;
    let quote = |word: &Captures| match word.name("bare") {
        Some(bare) => format!("\"{}\"", bare.as_str()),
        None => word[0].to_owned(),
    };
    Ok(words.replace_all(json, quote).into_owned())
}

/// The parser quotes a string that stands in place of a list, and a command line may hold a secret.
fn unquoted(mut error: JsonFileError) -> JsonFileError {
    let quoting = error.cause.strip_prefix("invalid type: string ");
    if let Some((_, expected)) = quoting.and_then(|cause| cause.rsplit_once(", expected ")) {
        error.cause = format!("found a single value, expected {expected}");
    }
    error
}
