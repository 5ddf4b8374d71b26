//! The values of attributes, and how the contract writes them.

use super::Element;
use crate::backends::contract::{Frame, TEXT_LIMIT};
use serde_json::{Value as Json, json};

/// The largest whole number that a script's doubles hold exactly.
const EXACT: f64 = 9_007_199_254_740_992.0;

#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    Point { x: f64, y: f64 },
    Size { width: f64, height: f64 },
    Frame(Frame),
    Range { location: usize, length: usize },
    Element(Element),
    List(Vec<Value>),
}

impl Value {
    pub fn as_element(&self) -> Option<Element> {
        match self {
            Self::Element(element) => Some(*element),
            _ => None,
        }
    }

    /// A whole number that is not negative.
    pub fn as_count(&self) -> Option<u32> {
        match *self {
            Self::Int(whole) => whole.try_into().ok(),
            Self::Float(real) => Some(real as u32).filter(|count| f64::from(*count) == real),
            _ => None,
        }
    }

    /// The elements in a list; none for any other value.
    pub fn elements(&self) -> Vec<Element> {
        match self {
            Self::List(items) => items.iter().filter_map(Self::as_element).collect(),
            _ => Vec::new(),
        }
    }

    /// Some apps give their flags as numbers or as strings.
    pub fn is_on(&self) -> bool {
        match self {
            Self::Bool(on) => *on,
            Self::Int(whole) => *whole == 1,
            Self::Float(real) => *real == 1.0,
            Self::Text(text) => text == "1",
            _ => false,
        }
    }

    /// The first `limit` characters of a text, and whether there were more.
    pub fn text(&self, limit: usize) -> Option<(&str, bool)> {
        let Self::Text(whole) = self else {
            return None;
        };
        Some(match whole.char_indices().nth(limit) {
            Some((end, _)) => (&whole[..end], true),
            None => (whole, false),
        })
    }

    /// A text of a node or an event: `None` if it is empty or no text.
    pub fn short_text(&self) -> Option<String> {
        let (text, _) = self.text(TEXT_LIMIT)?;
        (!text.is_empty()).then(|| text.into())
    }

    /// A string, a finite number or a boolean, and whether it was cut.
    pub fn scalar(&self, limit: usize) -> Option<(Json, bool)> {
        match self {
            Self::Bool(flag) => Some((json!(flag), false)),
            Self::Int(whole) => Some((json!(whole), false)),
            Self::Float(real) => real.is_finite().then(|| (number(*real), false)),
            other => other.text(limit).map(|(text, cut)| (json!(text), cut)),
        }
    }

    /// Anything but elements and lists, which need their source.
    pub fn plain_json(&self, limit: usize) -> Json {
        match *self {
            Self::Point { x, y } => json!({"x": number(x), "y": number(y)}),
            Self::Size { width, height } => {
                json!({"width": number(width), "height": number(height)})
            }
            Self::Frame(frame) => json!({
                "x": number(frame.x), "y": number(frame.y),
                "width": number(frame.width), "height": number(frame.height),
            }),
            Self::Range { location, length } => json!({"location": location, "length": length}),
            _ => self.scalar(limit).map_or(Json::Null, |(json, _)| json),
        }
    }
}

/// Null unless finite, and without a fraction if it has none, as a script would print it.
fn number(number: f64) -> Json {
    if number.fract() == 0.0 && number.abs() <= EXACT {
        json!(number as i64)
    } else {
        json!(number)
    }
}
