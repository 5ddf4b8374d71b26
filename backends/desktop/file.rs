//! The shape of a desktop file.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeOwned, Error, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value as Json;

use super::super::json_file::nesting;
use super::faults::Fault;
use super::keymap::Chord;
use super::layout::Axis;
use super::query::Query;
use super::script::{ClipboardSpec, Effects, Trigger};
use super::value_json::Attributes;
use super::{Pid, Rect, ScriptError, Size, Value, WindowId, is_default};

/// The nesting of whatever is stored as written, which must stay within what any JSON reader takes.
const MAX_STORED_DEPTH: usize = 64;
const A_NODE: &str = "a node: an object with `attributes`, `role` or `template`";

pub fn check_depth<T: Serialize, E: Error>(value: T) -> Result<T, E> {
    let json = serde_json::to_vec(&value).map_err(E::custom)?;
    let too_deep = |_| {
        E::custom(format!(
            "this part may nest at most {MAX_STORED_DEPTH} levels"
        ))
    };
    nesting(&json, MAX_STORED_DEPTH)
        .map(|_| value)
        .map_err(too_deep)
}

fn shallow<'de, D: Deserializer<'de>, T: Deserialize<'de> + Serialize>(
    reader: D,
) -> Result<T, D::Error> {
    check_depth(T::deserialize(reader)?)
}

#[derive(Default, Deserialize)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a desktop: an object with \"apps\", or with \"app\" and \"root\""
)]
pub struct DesktopFile {
    #[serde(rename = "source", alias = "comment")]
    _source: IgnoredAny,
    pub extends: Option<String>,
    pub seed: Option<u64>,
    pub app: Option<AppSpec>,
    pub root: Option<NodeSpec>,
    pub apps: Option<Vec<AppEntry>>,
    #[serde(deserialize_with = "shallow")]
    pub templates: BTreeMap<String, NodeSpec>,
    pub start: Effects,
    #[serde(deserialize_with = "shallow")]
    pub machine: Option<Json>,
    pub input: Option<InputSpec>,
    pub clipboard: Option<ClipboardSpec>,
    #[serde(deserialize_with = "shallow")]
    pub defaults: BTreeMap<String, BTreeMap<String, Json>>,
    pub files: BTreeMap<String, String>,
    #[serde(deserialize_with = "shallow")]
    pub tools: Json,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with \"app\" and \"root\"")]
pub struct AppEntry {
    #[serde(default, rename = "source", alias = "comment")]
    pub _source: IgnoredAny,
    pub app: AppSpec,
    pub root: NodeSpec,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an app: an object with a \"name\"")]
pub struct AppSpec {
    pub name: String,
    pub bundle_id: Option<String>,
    pub bundle_name: Option<String>,
    pub pid: Option<Pid>,
    #[serde(default)]
    pub background: bool,
    /// False for an app that is only installed.
    pub running: Option<bool>,
    /// Beginnings and endings of the URLs and paths that it claims.
    #[serde(default)]
    pub opens: Vec<String>,
    #[serde(default)]
    pub quirks: AppQuirks,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AppQuirks {
    pub launch_ms: u64,
    pub activation_ms: u64,
    pub never_activates: bool,
    pub refuses_quit: bool,
    /// Clicks and keys reach it this much later.
    pub input_ms: u64,
    /// It reads the clipboard this long after Cmd+V.
    pub paste_ms: u64,
    /// It notices a new input source only when it is next activated.
    pub keeps_input_source: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct InputSpec {
    pub sources: Option<Vec<String>>,
    pub current: Option<String>,
    pub switch_ms: Option<u64>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, remote = "Self")]
pub struct NodeSpec {
    #[serde(skip_serializing_if = "is_default")]
    pub attributes: Attributes,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actions: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Children::is_empty")]
    pub children: Children,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window_id: Option<WindowId>,

    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<Box<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subrole: Option<Box<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<Box<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<Box<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub identifier: Option<Box<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Box<Value>>,

    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame: Option<Box<Rect>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Box<Rect>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<Box<Size>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layout: Option<Axis>,

    #[serde(skip_serializing_if = "Option::is_none")]
    pub template: Option<Box<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeat: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub each: Option<Box<[String]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nest: Option<u32>,

    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<Box<str>>,
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shortcut: Option<Box<Chord>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub on: BTreeMap<Trigger, Effects>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<Fault>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quirks: Option<Box<Quirks>>,
}

/// A slip such as `AXWINDOW` would silently make an element that does nothing.
fn is_misspelt_role(role: &str) -> bool {
    let name = role.strip_prefix("AX").unwrap_or_default();
    let is_usual = name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.contains(|c: char| c.is_ascii_lowercase())
        && name.chars().all(|c| c.is_ascii_alphanumeric());
    // A placeholder is filled in later.
    !is_usual && !role.contains('{')
}

impl Serialize for NodeSpec {
    fn serialize<S: Serializer>(&self, writer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, writer)
    }
}

impl<'de> Deserialize<'de> for NodeSpec {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        struct Object;
        impl<'de> Visitor<'de> for Object {
            type Value = NodeSpec;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str(A_NODE)
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<NodeSpec, A::Error> {
                let node = NodeSpec::deserialize(MapAccessDeserializer::new(map))?;
                if node.attributes.0.is_empty() && node.role.is_none() && node.template.is_none() {
                    return Err(A::Error::custom(format!("expected {A_NODE}")));
                }
                if node.role.as_deref().is_some_and(is_misspelt_role) {
                    let cause = "`role` must be spelled like AXWindow; any other goes in `attributes.AXRole`";
                    return Err(A::Error::custom(cause));
                }
                Ok(node)
            }
        }
        reader.deserialize_map(Object)
    }
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Children(pub Vec<NodeSpec>);

impl Children {
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<'de> Deserialize<'de> for Children {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        let mut nodes = Option::<Vec<NodeSpec>>::deserialize(reader)?.unwrap_or_default();
        nodes.shrink_to_fit();
        Ok(Self(nodes))
    }
}

/// The derived drop would recurse once for each level.
impl Drop for Children {
    fn drop(&mut self) {
        while let Some(mut node) = self.0.pop() {
            self.0.append(&mut node.children.0);
        }
    }
}

/// How an element departs from the usual behaviour of its role.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Quirks {
    #[serde(skip_serializing_if = "is_default")]
    pub writes: Writes,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lag: Option<Lag>,
    /// Attributes that lead to other elements. `AXChildren` adds to the true children.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub links: BTreeMap<String, Query>,
    /// It takes the clicks meant for whatever lies under it.
    #[serde(skip_serializing_if = "is_default")]
    pub covers: bool,
    /// A menu that is in the tree only while it is open.
    #[serde(skip_serializing_if = "is_default")]
    pub transient: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub shuffle: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lazy: Option<Lazy>,
    #[serde(skip_serializing_if = "is_default")]
    pub lists_visible_only: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub offscreen_row_ms: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub server_title: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub space: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub layer: i32,
    #[serde(skip_serializing_if = "is_default")]
    pub invisible: bool,
}

/// What a write of `AXValue` does to a field.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Writes {
    #[default]
    Stored,
    /// It reads back, while the app keeps its own text.
    Shown,
    /// The app takes the text only when an edit made with keys ends.
    Uncommitted,
    Ignored,
    /// `AXValue` is not settable.
    Refused,
}

/// For `ms` after an edit, `AXValue` holds only the first `chars` characters.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lag {
    pub chars: usize,
    pub ms: u64,
}

/// Rows come `batch` at a time, `ms` after scrolling reaches the last one.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lazy {
    pub batch: usize,
    #[serde(default)]
    pub ms: u64,
}

/// Overwrites the keys of `base` that `changes` names, at any depth.
pub fn merge(base: &mut Json, changes: &Json) {
    match (base, changes) {
        (Json::Object(base), Json::Object(changes)) => {
            for (key, change) in changes {
                merge(base.entry(key).or_insert(Json::Null), change);
            }
        }
        (base, _) => *base = changes.clone(),
    }
}

/// Reads a node, an effect or a query, written as in a file. An error names the key path.
pub fn parse_part<T: DeserializeOwned>(json: Json) -> Result<T, ScriptError> {
    serde_path_to_error::deserialize(json).map_err(|error| ScriptError(error.to_string()))
}

/// `value` with some of its keys changed.
pub fn changed<T: Serialize + DeserializeOwned>(
    value: &T,
    changes: &Json,
) -> Result<T, ScriptError> {
    let mut json = serde_json::to_value(value).map_err(|error| ScriptError(error.to_string()))?;
    merge(&mut json, changes);
    parse_part(json)
}
