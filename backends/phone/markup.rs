//! A dump as its tool wrote it: elements with attributes.

use regex::{Captures, Regex};
use std::collections::HashMap;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

/// Trees are translated by recursion.
const MOST_LEVELS: usize = 250;

#[derive(Default)]
pub struct Tag {
    pub name: String,
    pub attributes: HashMap<String, String>,
    pub children: Vec<Tag>,
}

impl Tag {
    /// The root of a whole XML document.
    pub fn parse(xml: &str) -> Result<Self, String> {
        let (mut reader, mut open) = (Reader::from_str(xml), Vec::new());
        loop {
            // The parser's message can quote the screen.
            let event = reader
                .read_event()
                .map_err(|_| "it is not well-formed XML")?;
            let closed = match event {
                Event::Start(_) if open.len() == MOST_LEVELS => {
                    return Err(format!("it nests deeper than {MOST_LEVELS} levels"));
                }
                Event::Start(start) => {
                    open.push(Self::from(start));
                    continue;
                }
                Event::Empty(start) => Some(Self::from(start)),
                Event::End(_) => open.pop(),
                Event::Eof => None,
                _ => continue,
            };
            let closed = closed.ok_or("it ends too soon")?;
            match open.last_mut() {
                Some(parent) => parent.children.push(closed),
                None => return Ok(closed),
            }
        }
    }

    /// Empty if it is absent.
    pub fn text(&self, name: &str) -> &str {
        self.attributes.get(name).map_or("", String::as_str)
    }

    pub fn is(&self, flag: &str) -> bool {
        self.text(flag) == "true"
    }

    /// Whether it or anything below it passes a test.
    pub fn has(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.children.iter().any(|child| child.has(test))
    }
}

impl From<BytesStart<'_>> for Tag {
    fn from(start: BytesStart) -> Self {
        let attributes = start.attributes().flatten().map(|attribute| {
            let value = attribute.normalized_value(XmlVersion::Implicit1_0);
            (
                attribute.key.0.into(),
                value.map_or_else(|_| with_pairs_joined(&attribute.value), String::from),
            )
        });
        Self {
            name: start.name().0.into(),
            attributes: attributes.collect(),
            children: Vec::new(),
        }
    }
}

/// Some builds of Android write each half of an emoji as an entity, which XML forbids.
fn with_pairs_joined(raw: &str) -> String {
    let join = |halves: &Captures| {
        String::from_utf16_lossy(&[1, 2].map(|at| halves[at].parse().unwrap_or_default()))
    };
    let joined = Regex::new("&#(5[56][0-9]{3});&#(5[67][0-9]{3});")
        .map_or(raw.into(), |pair| pair.replace_all(raw, join));
    quick_xml::escape::unescape(&joined)
        .unwrap_or(joined.clone())
        .into()
}
