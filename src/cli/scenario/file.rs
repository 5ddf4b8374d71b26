//! Reads a scenario file.

use crate::backends::system::json_file::{self, JsonFileError, Limits};
use crate::error::{Error, Result};
use serde::de::{self, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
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

pub fn read(path: &Path) -> Result<Vec<Step>> {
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
    let step = |(index, Unquoted(WrittenStep { id, args }))| {
        let args: Vec<String> = args.0.into_iter().map(|word| word.0).collect();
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
        let id = id.map(|word| word.0).filter(|id| !id.trim().is_empty());
        let id = id.unwrap_or_else(|| format!("step-{}", index + 1));
        Ok(Step { id, args })
    };
    steps.into_iter().enumerate().map(step).collect()
}
