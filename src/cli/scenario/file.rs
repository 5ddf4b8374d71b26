//! Reads a scenario file.

use crate::backends::system::json_file::{self, JsonFileError, Limits};
use crate::error::{Error, Result};
use serde::de::{self, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;
use std::collections::BTreeMap;
use std::marker::PhantomData;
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
    /// It runs even after a failure.
    pub is_teardown: bool,
    /// Where it stands in the file.
    pub place: String,
}

pub struct Scenario {
    pub steps: Vec<Step>,
    pub warnings: Vec<String>,
}

/// What version 2 adds. Without that version, these keys are ignored like any other.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Additions {
    vars: BTreeMap<String, Word>,
    teardown: Option<Unquoted<Vec<Unquoted<WrittenStep>>>>,
}

const KEYS: [&str; 6] = ["version", "name", "comment", "vars", "steps", "teardown"];
const STEP_KEYS: [&str; 3] = ["id", "comment", "args"];
const LIKE_A_CHECK: [&str; 5] = ["expect", "assert", "check", "verify", "should"];

/// The place and the name of each key that means nothing.
fn unknown_keys(file: &Value) -> Vec<(String, &str)> {
    let steps = ["steps", "teardown"].into_iter().flat_map(|list| {
        let steps = file[list].as_array().into_iter().flatten().enumerate();
        steps.map(move |(index, step)| (format!("{list}[{index}]."), step, &STEP_KEYS[..]))
    });
    let objects = [(String::new(), file, &KEYS[..])].into_iter().chain(steps);
    objects
        .flat_map(|(place, object, known)| {
            let keys = object
                .as_object()
                .into_iter()
                .flat_map(|object| object.keys())
                .map(String::as_str);
            keys.filter(|key| !known.contains(key))
                .map(move |key| (format!("{place}{key}"), key))
        })
        .collect()
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `steps`")]
struct Written {
    steps: Unquoted<Vec<Unquoted<WrittenStep>>>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `args`")]
struct WrittenStep {
    id: Option<Word>,
    args: Unquoted<Vec<Word>>,
}

/// A number or a boolean keeps its spelling: parsed as a number, `1.50` would be typed as `1.5`.
struct Word(String);

impl<'de> Deserialize<'de> for Word {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let raw = Box::<RawValue>::deserialize(from)?;
        let found = match raw.get().chars().next() {
            Some('"') => {
                return serde_json::from_str(raw.get())
                    .map(Self)
                    .map_err(de::Error::custom);
            }
            Some('n') => Unexpected::Unit,
            Some('[') => Unexpected::Seq,
            Some('{') => Unexpected::Map,
            _ => return Ok(Self(raw.get().into())),
        };
        Err(de::Error::invalid_type(found, &"a string"))
    }
}

/// A list or an object. The parser would quote a string in its place, which may hold a secret.
struct Unquoted<T>(T);

trait Shape {
    const NAME: &str;
}

impl<T> Shape for Vec<T> {
    const NAME: &str = "a sequence";
}

impl Shape for Written {
    const NAME: &str = "an object with `steps`";
}

impl Shape for WrittenStep {
    const NAME: &str = "an object with `args`";
}

impl<'de, T: Deserialize<'de> + Shape> Deserialize<'de> for Unquoted<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Unquoted(PhantomData)).map(Self)
    }
}

impl<'de, T: Deserialize<'de> + Shape> Visitor<'de> for Unquoted<PhantomData<T>> {
    type Value = T;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(T::NAME)
    }

    fn visit_str<E: de::Error>(self, _: &str) -> Result<T, E> {
        Err(E::custom(format!(
            "found a single value, expected {}",
            T::NAME
        )))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<T, A::Error> {
        T::deserialize(de::value::SeqAccessDeserializer::new(items))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, fields: A) -> Result<T, A::Error> {
        T::deserialize(de::value::MapAccessDeserializer::new(fields))
    }
}

/// `given` are the variables of the command line, which go before the environment's and the file's own.
pub fn read(path: &Path, given: &BTreeMap<String, String>) -> Result<Scenario> {
    let name = path.display().to_string();
    let text = json_file::read_text(path, LIMITS)?;
    // A mistake of syntax needs no hint about the shape.
    json_file::parse::<de::IgnoredAny>(&name, text.as_bytes(), LIMITS)?;
    if text.trim_start().starts_with('[') {
        let flaw = JsonFileError::new(&name, None, "found a list, expected an object with `steps`");
        return Err(Error::from(flaw).hint(SHAPE));
    }

    let written = json_file::parse(&name, text.as_bytes(), LIMITS);
    let Unquoted(Written {
        steps: Unquoted(steps),
    }) = written.map_err(|error| Error::from(error).hint(SHAPE))?;

    let flaw = |place: String, cause: &str| JsonFileError::new(&name, Some(place), cause);
    if steps.is_empty() || steps.len() > MAX_STEPS {
        let count = steps.len();
        let cause = format!("there are {count} steps; a scenario has from 1 to {MAX_STEPS}");
        return Err(flaw("steps".into(), &cause).into());
    }
    let whole: Value = serde_json::from_str(&text).unwrap_or_default();
    let is_strict = whole["version"].as_f64() == Some(2.0);
    if whole["version"].as_f64() > Some(2.0) || whole["version"] == "2" {
        return Err(flaw(
            "version".into(),
            "this macos-agent reads the number 2, or no version",
        )
        .into());
    }
    let mut warnings = Vec::new();
    for (place, key) in unknown_keys(&whole) {
        let advice = r#"a check is a step, such as {"args": ["expect", "Saved"]}"#;
        let is_check = LIKE_A_CHECK
            .iter()
            .any(|start| key.to_lowercase().starts_with(start));
        match (is_strict, is_check) {
            (true, true) => return Err(flaw(place, &format!("unknown key; {advice}")).into()),
            (true, false) => {
                return Err(Error::from(flaw(place, "unknown key")).hint(format!(
                    "A file has {}; a step has {}.",
                    KEYS.join(", "),
                    STEP_KEYS.join(", ")
                )));
            }
            (false, true) => warnings.push(format!(
                "{name}: {} is ignored; {advice}",
                crate::text::quote(&place)
            )),
            (false, false) => {}
        }
    }
    let additions: Additions = if is_strict {
        json_file::parse(&name, text.as_bytes(), LIMITS)?
    } else {
        Additions::default()
    };
    let value_of = |name: &str| {
        given
            .get(name)
            .cloned()
            .or_else(|| std::env::var(name).ok())
            .or_else(|| Some(additions.vars.get(name)?.0.clone()))
    };
    let step = |(list, (index, Unquoted(WrittenStep { id, args }))): (&str, (usize, _))| {
        let (place, is_teardown) = (format!("{list}[{index}].args"), list != "steps");
        let fill = |word: Word| {
            if is_strict {
                super::variables::expand(&word.0, value_of)
            } else {
                Ok(word.0)
            }
        };
        let args: Vec<String> = args
            .0
            .into_iter()
            .map(fill)
            .collect::<Result<_, _>>()
            .map_err(|cause| flaw(place.clone(), &cause))?;
        let cause = match args.first() {
            None => Some("it cannot be empty"),
            Some(first) if first.contains(' ') && !first.starts_with('-') => {
                Some("each word needs an item of its own")
            }
            Some(_) => None,
        };
        if let Some(cause) = cause {
            return Err(Error::from(flaw(place, cause)).hint(SHAPE));
        }
        let id = id.map(|word| word.0).filter(|id| !id.trim().is_empty());
        let id = id.unwrap_or_else(|| format!("{}-{}", list.trim_end_matches('s'), index + 1));
        Ok(Step {
            id,
            args,
            is_teardown,
            place,
        })
    };
    let lists = [
        ("steps", steps),
        (
            "teardown",
            additions.teardown.map(|list| list.0).unwrap_or_default(),
        ),
    ];
    let all = lists
        .into_iter()
        .flat_map(|(list, steps)| std::iter::repeat(list).zip(steps.into_iter().enumerate()));
    Ok(Scenario {
        steps: all.map(step).collect::<Result<_>>()?,
        warnings,
    })
}
