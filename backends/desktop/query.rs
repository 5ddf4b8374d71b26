//! Finding elements for effects and tests, and filling `{...}` placeholders from them.

use std::collections::HashSet;
use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::file::{check_depth, parse_part};
use super::script::Context;
use super::tree::{Node, Presence};
use super::{Desktop, ElementId, ScriptError, Value, is_default};

/// Expansion stops here, so that a text that keeps doubling itself cannot fill the memory.
const MAX_EXPANDED: usize = 64 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Anchor {
    #[serde(rename = "self")]
    Source,
    Other,
}

/// Written as an object, or as `self`, `other` or `#name`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Query(Box<Criteria>);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Criteria {
    #[serde(skip_serializing_if = "Option::is_none")]
    app: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    role: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    subrole: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    identifier: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    selected: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    r#in: Option<Query>,
    #[serde(skip_serializing_if = "Option::is_none")]
    has: Option<Query>,
    #[serde(skip_serializing_if = "Option::is_none")]
    element: Option<ElementId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    is: Option<Anchor>,
    /// The nearest element of this role at or above the one that reacts.
    #[serde(skip_serializing_if = "Option::is_none")]
    up: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    nth: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    random: bool,
}

impl Query {
    fn named(name: &str) -> Self {
        Self(Box::new(Criteria {
            name: Some(name.to_owned()),
            ..Criteria::default()
        }))
    }
}

impl fmt::Display for Query {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

impl Serialize for Query {
    fn serialize<S: Serializer>(&self, writer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(writer)
    }
}

impl<'de> Deserialize<'de> for Query {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        struct ShortOrLong;
        impl<'de> Visitor<'de> for ShortOrLong {
            type Value = Query;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("a query: an object, \"self\", \"other\" or \"#name\"")
            }

            fn visit_str<E: Error>(self, text: &str) -> Result<Query, E> {
                let anchor = match (text, text.strip_prefix('#')) {
                    (_, Some(name)) => return Ok(Query::named(name)),
                    ("self", _) => Anchor::Source,
                    ("other", _) => Anchor::Other,
                    _ => return Err(E::invalid_value(serde::de::Unexpected::Str(text), &self)),
                };
                Ok(Query(Box::new(Criteria {
                    is: Some(anchor),
                    ..Criteria::default()
                })))
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Query, A::Error> {
                let criteria = Criteria::deserialize(MapAccessDeserializer::new(map))?;
                check_depth(Query(Box::new(criteria)))
            }
        }
        reader.deserialize_any(ShortOrLong)
    }
}

impl Desktop {
    /// The elements that match a query, in tree order. Keys: `app`, `role`, `subrole`, `identifier`, `name`,
    /// `label` (title, description, placeholder or text value), `selected`, `in` and `has` (queries), `nth`
    /// (from 1), `random`, `element` (an id). `app` alone finds the application element.
    pub fn find(&self, query: serde_json::Value) -> Result<Vec<ElementId>, ScriptError> {
        Ok(self.matches(&parse_part(query)?, &Context::default()))
    }

    pub(super) fn matches(&self, query: &Query, context: &Context) -> Vec<ElementId> {
        self.search(query, context, false)
    }

    /// Unless the query names an app, a reaction searches its own.
    pub(super) fn search(
        &self,
        query: &Query,
        context: &Context,
        with_hidden: bool,
    ) -> Vec<ElementId> {
        let wanted = &*query.0;
        let inner = |query: &Query| {
            let mut query = query.clone();
            let names_only_an_app = Criteria {
                app: None,
                ..(*query.0).clone()
            } == Criteria::default();
            query.0.app = query
                .0
                .app
                .or(wanted.app.clone().filter(|_| !names_only_an_app));
            self.search(&query, context, with_hidden)
        };
        let own_pid = context.source.map(|id| self.node(id).pid);
        let apps = self.apps.iter().filter(|app| match &wanted.app {
            Some(name) => app.spec.name == *name || app.spec.bundle_id.as_ref() == Some(name),
            None => own_pid.is_none_or(|pid| pid == app.pid),
        });
        let below = |root: ElementId| self.walk(root, move |node| with_hidden || !node.hidden);
        let anchored = match (wanted.element, wanted.is, &wanted.up) {
            (Some(id), ..) => Some(Some(id)),
            (_, Some(Anchor::Other), _) => Some(context.other),
            (_, _, Some(role)) => Some(
                context
                    .source
                    .and_then(|id| self.nearest(id, |node| node.is(role))),
            ),
            (_, Some(Anchor::Source), _) => Some(context.source),
            _ => None,
        };
        let mut found: Vec<ElementId> = match (anchored, &wanted.r#in) {
            (Some(id), _) => id.into_iter().collect(),
            (None, Some(outer)) => {
                let mut seen = HashSet::new();
                for root in inner(outer) {
                    if !seen.contains(&root) {
                        seen.extend(below(root).skip(1));
                    }
                }
                self.apps
                    .iter()
                    .flat_map(|app| below(app.element))
                    .filter(|id| seen.contains(id))
                    .collect()
            }
            _ if (Criteria {
                app: None,
                nth: None,
                random: false,
                ..wanted.clone()
            }) == Criteria::default() =>
            {
                apps.map(|app| app.element).collect()
            }
            _ => apps.flat_map(|app| below(app.element)).collect(),
        };
        let label = wanted
            .label
            .as_ref()
            .map(|label| self.expand(label, context));
        let name = wanted.name.as_ref().map(|name| self.expand(name, context));
        found.retain(|id| {
            let node = self.node(*id);
            let is_there = node.presence == Presence::Present
                || (with_hidden && node.presence == Presence::Dormant);
            is_there
                && fits(node, wanted, label.as_deref())
                && (name.is_none() || node.extra().name == name)
        });
        if let Some(part) = &wanted.has {
            let mut holders = HashSet::new();
            for id in inner(part) {
                self.lineage(id)
                    .skip(1)
                    .all(|ancestor| holders.insert(ancestor));
            }
            found.retain(|id| holders.contains(id));
        }
        match wanted.nth {
            Some(nth) => found
                .get(nth.wrapping_sub(1))
                .copied()
                .into_iter()
                .collect(),
            None if wanted.random => self.peek_dice().choice(found).into_iter().collect(),
            None => found,
        }
    }

    /// Fills in the placeholders that have a meaning here, in one pass, and leaves all other braces alone.
    pub(super) fn expand(&self, text: &str, context: &Context) -> String {
        let mut parts = text.split('{');
        let mut expanded = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let filled = part
                .split_once('}')
                .and_then(|(key, rest)| Some((self.placeholder(key, context)?, rest)));
            match filled.filter(|_| expanded.len() < MAX_EXPANDED) {
                Some((value, rest)) => expanded.extend([&value, rest]),
                None => expanded.extend(["{", part]),
            }
        }
        expanded
    }

    pub(super) fn expand_value(&self, value: Value, context: Option<&Context>) -> Value {
        match (value, context) {
            (Value::Text(text), Some(context)) => Value::Text(self.expand(&text, context)),
            (Value::Url(text), Some(context)) => Value::Url(self.expand(&text, context)),
            (value, _) => value,
        }
    }

    fn placeholder(&self, key: &str, context: &Context) -> Option<String> {
        let Some((function, key)) = key.split_once(':').filter(|_| !key.starts_with('#')) else {
            return self.plain_placeholder(key, context);
        };
        let text = self.plain_placeholder(key, context)?;
        let path = text.trim_end_matches('/');
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let part = match function {
            "path" => path,
            "dir" => folder,
            "base" => name,
            "read" => self.file(path)?,
            _ => return None,
        };
        Some(part.to_owned())
    }

    fn plain_placeholder(&self, key: &str, context: &Context) -> Option<String> {
        let id = match (key, key.strip_prefix('#')) {
            (_, Some(name)) => *self.search(&Query::named(name), context, true).first()?,
            ("i", _) => return context.number.map(|number| number.to_string()),
            ("item", _) => return context.item.clone(),
            ("now", _) => return Some(self.now_ms().to_string()),
            ("row", _) => return self.row_words(context.source?).map(str::to_owned),
            ("self", _) => context.source?,
            ("other", _) => context.other?,
            _ => return None,
        };
        let node = self.node(id);
        Some(match node.attributes.get("AXValue") {
            _ if node.is_field() => node.held_text(),
            Some(Value::Int(number)) => number.to_string(),
            Some(Value::Text(text)) => text.clone(),
            _ => self.first_words(id).unwrap_or_default().to_owned(),
        })
    }
}

fn fits(node: &Node, wanted: &Criteria, label: Option<&str>) -> bool {
    let has = |name, text: &Option<String>| text.is_none() || node.text(name) == text.as_deref();
    let labelled = |label| {
        ["AXTitle", "AXDescription", "AXPlaceholderValue", "AXValue"]
            .iter()
            .any(|name| node.text(name) == Some(label))
    };
    wanted.role.as_ref().is_none_or(|role| node.is(role))
        && has("AXSubrole", &wanted.subrole)
        && has("AXIdentifier", &wanted.identifier)
        && label.is_none_or(labelled)
        && wanted
            .selected
            .is_none_or(|selected| node.is_on("AXSelected") == selected)
}
