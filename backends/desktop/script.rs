//! Reactions and effects, as a desktop file writes them.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer, StrDeserializer};
use serde::de::{Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value as Json;

use super::faults::Fault;
use super::file::{AppSpec, InputSpec, NodeSpec, check_depth};
use super::keymap::Chord;
use super::notifications::Notice;
use super::query::Query;
use super::text::Edit;
use super::value_json::Attributes;
use super::{ClipboardItem, ElementId, PLAIN_TEXT, Value};

/// A malformed effect or query, or a target that matches nothing.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ScriptError(pub String);

/// What set a reaction off, which its queries and `{...}` placeholders refer to.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Context {
    pub source: Option<ElementId>,
    /// The dragged element, the chosen menu item or the selected row.
    pub other: Option<ElementId>,
    pub item: Option<String>,
    pub number: Option<usize>,
}

impl Context {
    pub fn of(source: ElementId) -> Self {
        Self {
            source: Some(source),
            ..Self::default()
        }
    }
}

/// The key of a reaction in `on`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Trigger(pub String);

impl std::borrow::Borrow<str> for Trigger {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Trigger {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        const PLAIN: [&str; 16] = [
            "click",
            "double_click",
            "right_click",
            "hover",
            "leave",
            "drop",
            "scroll",
            "change",
            "commit",
            "select",
            "choose",
            "close",
            "launch",
            "activate",
            "open",
            "quit",
        ];
        if let Some(chord) = name.strip_prefix("key:") {
            return Ok(Self(format!("key:{}", Chord::try_from(chord.to_owned())?)));
        }
        if PLAIN.contains(&name.as_str())
            || ["AX", "Name:", "set:"]
                .iter()
                .any(|start| name.starts_with(start))
        {
            return Ok(Self(name));
        }
        Err(format!(
            "unknown trigger `{name}`, expected an action, `set:ATTRIBUTE`, `key:CHORD` or one of {}",
            PLAIN.join(", ")
        ))
    }
}

/// Written as one effect or as a list.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Effects(pub Arc<[Effect]>);

impl Effects {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<'de> Deserialize<'de> for Effects {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        struct OneOrMany;
        impl<'de> Visitor<'de> for OneOrMany {
            type Value = Vec<Effect>;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("an effect or a list of effects")
            }

            fn visit_str<E: Error>(self, name: &str) -> Result<Self::Value, E> {
                Ok(vec![Effect::deserialize(StrDeserializer::new(name))?])
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
                let lists = Vec::<Effects>::deserialize(SeqAccessDeserializer::new(list))?;
                Ok(lists
                    .iter()
                    .flat_map(|effects| effects.0.iter().cloned())
                    .collect())
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let effect = Effect::deserialize(MapAccessDeserializer::new(&mut map))?;
                match map.next_key::<IgnoredAny>()? {
                    None => check_depth(vec![effect]),
                    Some(_) => Err(A::Error::custom(
                        "an effect has one key; write several as a list",
                    )),
                }
            }
        }
        Ok(Self(reader.deserialize_any(OneOrMany)?.into()))
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Effect {
    Set {
        target: Query,
        #[serde(default)]
        attributes: Attributes,
        title: Option<String>,
        value: Option<Value>,
    },
    Insert {
        into: Query,
        /// From 0; the end if absent.
        index: Option<usize>,
        node: Box<NodeSpec>,
    },
    Remove(Query),
    /// Destroys elements and puts identical ones in their place.
    Replace(Query),
    Show(Query),
    Hide(Query),
    Reorder {
        target: Query,
        index: usize,
    },
    Shuffle(Query),
    /// Each row keeps its elements and shows the next row's content.
    Reuse(Query),
    Move {
        target: Query,
        #[serde(default)]
        dx: f64,
        #[serde(default)]
        dy: f64,
    },
    Scroll {
        target: Query,
        #[serde(default)]
        dx: f64,
        #[serde(default)]
        dy: f64,
    },
    Focus(Query),
    Select(Query),
    Press(Query),
    /// Runs the targets' own reaction to a trigger.
    Trigger {
        target: Query,
        name: Trigger,
    },
    Edit(Edit),
    OpenMenu(Query),
    CloseMenus,
    Quirks {
        target: Query,
        set: Json,
    },
    On {
        target: Query,
        trigger: Trigger,
        r#do: Effects,
    },

    Activate(Query),
    Launch(String),
    /// Starts a process that is not installed, and leaves nothing behind when it quits.
    AddApp {
        app: Box<AppSpec>,
        root: Box<NodeSpec>,
    },
    Quit(Query),
    Freeze(Query),
    Thaw(Query),
    Notify(Box<Notice>),
    Machine(Json),
    Input(InputSpec),
    Clipboard(ClipboardSpec),
    Space(u32),
    WriteFile {
        path: String,
        text: String,
    },

    After {
        ms: u64,
        r#do: Effects,
    },
    Every {
        ms: u64,
        r#do: Effects,
    },
    /// Just before the `n`th AX call from now.
    AtCall {
        n: u64,
        r#do: Effects,
    },
    Fault(Box<Fault>),
    ClearFaults,
    If(Box<Branch>),
    OneOf(Vec<Effects>),
}

/// Every test that is given must hold.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Branch {
    pub exists: Option<Query>,
    pub file: Option<String>,
    pub equal: Option<(String, String)>,
    /// Texts none of which is empty.
    pub filled: Vec<String>,
    pub then: Effects,
    pub r#else: Effects,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "text, or a list of items that map each type to text or to {\"bytes\": [...]}"
)]
pub enum ClipboardSpec {
    Text(String),
    Items(Vec<BTreeMap<String, Value>>),
}

impl ClipboardSpec {
    pub fn items(&self, expand: impl Fn(&str) -> String) -> Vec<ClipboardItem> {
        let data = |value: &Value| match value {
            Value::Bytes(bytes) => bytes.clone(),
            other => expand(other.as_text().unwrap_or_default()).into_bytes(),
        };
        match self {
            Self::Text(text) => vec![vec![(PLAIN_TEXT.to_owned(), expand(text).into_bytes())]],
            Self::Items(items) => {
                let item = |types: &BTreeMap<String, Value>| {
                    types
                        .iter()
                        .map(|(kind, value)| (kind.clone(), data(value)))
                        .collect()
                };
                items.iter().map(item).collect()
            }
        }
    }
}
