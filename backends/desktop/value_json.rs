//! Attribute values as JSON, in desktop files and in stored state alike.

use std::fmt;

use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value as Json, json};

use super::{ElementId, Point, Rect, Size, Value};

const MAX_TEXT_BYTES: usize = 64 << 20;
const MAX_LIST_DEPTH: usize = 8;
const SHAPES: &str = "an object must be {x, y}, {w, h}, {x, y, w, h}, {location, length}, {url}, {styled}, \
                      {bytes} or {repeat, times} of at most 64 MB";

fn from_object(object: &serde_json::Map<String, Json>) -> Option<Value> {
    let number = |key| object.get(key)?.as_f64();
    let count = |key| usize::try_from(object.get(key)?.as_u64()?).ok();
    let text = |key| object.get(key)?.as_str().map(str::to_owned);
    Some(
        match (object.keys().map(String::as_str).min()?, object.len()) {
            ("h", 4) => Value::Rect(Rect::new(
                number("x")?,
                number("y")?,
                number("w")?,
                number("h")?,
            )),
            ("h", 2) => Value::Size(Size {
                w: number("w")?,
                h: number("h")?,
            }),
            ("x", 2) => Value::Point(Point {
                x: number("x")?,
                y: number("y")?,
            }),
            ("length", 2) => Value::Range {
                location: count("location")?,
                length: count("length")?,
            },
            ("url", 1) => Value::Url(text("url")?),
            ("styled", 1) => Value::Styled(text("styled")?),
            ("bytes", 1) => Value::Bytes(Vec::deserialize(object.get("bytes")?).ok()?),
            ("element", 1) => Value::Element(ElementId(count("element")?.try_into().ok()?)),
            ("repeat", 2) => {
                let (part, times) = (text("repeat")?, count("times")?);
                Value::Text(
                    (part.len().checked_mul(times)? <= MAX_TEXT_BYTES)
                        .then(|| part.repeat(times))?,
                )
            }
            _ => return None,
        },
    )
}

fn from_json(json: Json, depth: usize) -> Result<Value, &'static str> {
    Ok(match json {
        Json::Null => Value::Null,
        Json::Bool(flag) => Value::Bool(flag),
        Json::Number(number) => match number.as_i64() {
            Some(whole) => Value::Int(whole),
            None => Value::Float(number.as_f64().unwrap_or_default()),
        },
        Json::String(text) => Value::Text(text),
        Json::Array(_) if depth == MAX_LIST_DEPTH => {
            return Err("lists in a value nest at most 8 deep");
        }
        Json::Array(items) => Value::List(
            items
                .into_iter()
                .map(|item| from_json(item, depth + 1))
                .collect::<Result<_, _>>()?,
        ),
        Json::Object(object) => from_object(&object).ok_or(SHAPES)?,
    })
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        from_json(Json::deserialize(reader)?, 0).map_err(D::Error::custom)
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, writer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => writer.serialize_unit(),
            Self::Bool(flag) => flag.serialize(writer),
            Self::Int(number) => number.serialize(writer),
            Self::Float(number) => number.serialize(writer),
            Self::Text(text) => text.serialize(writer),
            Self::Styled(text) => json!({"styled": text}).serialize(writer),
            Self::Url(text) => json!({"url": text}).serialize(writer),
            Self::Bytes(bytes) => json!({"bytes": bytes}).serialize(writer),
            Self::Point(point) => point.serialize(writer),
            Self::Size(size) => size.serialize(writer),
            Self::Rect(rect) => rect.serialize(writer),
            Self::Range { location, length } => {
                json!({"location": location, "length": length}).serialize(writer)
            }
            Self::Element(id) => json!({"element": id}).serialize(writer),
            Self::List(items) => items.serialize(writer),
        }
    }
}

/// An element's attributes, in the order written. A list is smaller than a map, and as quick for so few.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Attributes(pub Vec<(String, Value)>);

impl Attributes {
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0
            .iter()
            .find(|(own, _)| own == name)
            .map(|(_, value)| value)
    }

    pub fn cloned(&self) -> impl Iterator<Item = (&str, Value)> {
        let pairs = self.0.iter();
        pairs.map(|(name, value)| (name.as_str(), value.clone()))
    }

    /// The attribute's place, which is made if need be.
    pub fn slot(&mut self, name: &str) -> &mut Value {
        let index = self
            .0
            .iter()
            .position(|(own, _)| own == name)
            .unwrap_or_else(|| {
                self.0.reserve_exact(1);
                self.0.push((name.to_owned(), Value::Null));
                self.0.len() - 1
            });
        &mut self.0[index].1
    }
}

impl Serialize for Attributes {
    fn serialize<S: Serializer>(&self, writer: S) -> Result<S::Ok, S::Error> {
        writer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl<'de> Deserialize<'de> for Attributes {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        const MAX_ATTRIBUTES: usize = 1000;
        struct Pairs;
        impl<'de> Visitor<'de> for Pairs {
            type Value = Attributes;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("an object of attributes")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Attributes, A::Error> {
                let mut pairs = Vec::new();
                while let Some((name, value)) = map.next_entry::<String, Value>()? {
                    if name == "AXFrame" && !matches!(value, Value::Rect(_) | Value::Null) {
                        return Err(A::Error::custom("AXFrame must be {x, y, w, h} or null"));
                    }
                    if pairs.len() == MAX_ATTRIBUTES {
                        return Err(A::Error::custom("an element has at most 1000 attributes"));
                    }
                    pairs.push((name, value));
                }
                pairs.shrink_to_fit();
                Ok(Attributes(pairs))
            }
        }
        reader.deserialize_map(Pairs)
    }
}
