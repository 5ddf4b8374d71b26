//! Reads a scenario file.

use crate::backends::system::json_file::{self, JsonFileError, Limits};
use crate::error::{Error, Result};
use serde::Deserialize;
use serde_json::value::RawValue;
use std::collections::HashMap;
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

/// Each part is taken as it was written, and judged here: the parser's own complaint would quote a
/// command line, which may hold a secret.
type Object<'a> = HashMap<String, &'a RawValue>;

fn part<'a, T: Deserialize<'a>>(raw: &'a RawValue) -> Option<T> {
    serde_json::from_str(raw.get()).ok()
}

/// A number or a boolean keeps its spelling: parsed as a number, `1.50` would be typed as `1.5`.
fn word(raw: &RawValue) -> Option<String> {
    let is_bare = !raw.get().starts_with(['"', '[', '{', 'n']);
    part(raw).or_else(|| is_bare.then(|| raw.get().into()))
}

pub fn read(path: &Path) -> Result<Vec<Step>> {
    let name = path.display().to_string();
    let text = json_file::read_text(path, LIMITS)?;
    let whole: Box<RawValue> = json_file::parse(&name, text.as_bytes(), LIMITS)?;
    let flaw = |place: &str, cause: &str| {
        let place = Some(place.to_owned()).filter(|place| !place.is_empty());
        Error::from(JsonFileError::new(&name, place, cause)).hint(SHAPE)
    };
    let unexpected = |place: &str, raw: &RawValue, expected: &str| {
        let found = match raw.get().chars().next() {
            Some('[') => "a list",
            Some('{') => "an object",
            Some('n') => "null",
            _ => "a single value",
        };
        flaw(place, &format!("found {found}, expected {expected}"))
    };
    let list_in = |raw, place: &str, key: &str| {
        let object: Object =
            part(raw).ok_or_else(|| unexpected(place, raw, &format!("an object with `{key}`")))?;
        let list = object
            .get(key)
            .ok_or_else(|| flaw(place, &format!("missing field `{key}`")))?;
        let place = format!("{place}.{key}");
        let items: Vec<&RawValue> = part(list)
            .ok_or_else(|| unexpected(place.trim_start_matches('.'), list, "a sequence"))?;
        Ok::<_, Error>((object, items))
    };
    let (_, steps) = list_in(&whole, "", "steps")?;
    if steps.is_empty() || steps.len() > MAX_STEPS {
        let count = steps.len();
        return Err(flaw(
            "steps",
            &format!("there are {count} steps; a scenario has from 1 to {MAX_STEPS}"),
        ));
    }
    let step = |(index, raw)| {
        let place = format!("steps[{index}]");
        let (step, args) = list_in(raw, &place, "args")?;
        let text = |key: String, raw| {
            word(raw).ok_or_else(|| unexpected(&format!("{place}.{key}"), raw, "a string"))
        };
        let args = args
            .into_iter()
            .enumerate()
            .map(|(at, raw)| text(format!("args[{at}]"), raw));
        let args = args.collect::<Result<Vec<_>>>()?;
        let cause = match args.first() {
            None => Some("it cannot be empty"),
            Some(first) if first.contains(' ') && !first.starts_with('-') => {
                Some("each word needs an item of its own")
            }
            Some(_) => None,
        };
        if let Some(cause) = cause {
            return Err(flaw(&format!("{place}.args"), cause));
        }
        let id = step.get("id").filter(|id| id.get() != "null");
        let id = id
            .map(|id| text("id".into(), id))
            .transpose()?
            .filter(|id| !id.trim().is_empty());
        Ok(Step {
            id: id.unwrap_or_else(|| format!("step-{}", index + 1)),
            args,
        })
    };
    steps.into_iter().enumerate().map(step).collect()
}
