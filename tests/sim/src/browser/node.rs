//! A node of Chromium's own accessibility tree, as DevTools describes it.

use serde::Deserialize;
use serde_json::Value as Json;

use super::page::DomId;

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct AxNode {
    pub node_id: String,
    pub ignored: bool,
    pub child_ids: Vec<String>,
    #[serde(rename = "backendDOMNodeId")]
    pub dom_id: Option<DomId>,
    role: AxValue,
    name: AxValue,
    description: AxValue,
    value: AxValue,
    properties: Vec<Property>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct AxValue {
    value: Json,
    related_nodes: Vec<Related>,
    sources: Vec<Source>,
}

#[derive(Debug, Deserialize)]
struct Related {
    #[serde(rename = "backendDOMNodeId")]
    dom_id: DomId,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Source {
    #[serde(rename = "type")]
    kind: String,
    attribute: String,
    superseded: bool,
    value: Option<AxValue>,
}

#[derive(Debug, Deserialize)]
struct Property {
    name: String,
    value: AxValue,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum NameFrom {
    Contents,
    /// A label, caption or legend, or the value of a button.
    OtherText,
    Placeholder,
    /// An attribute that is not shown, such as `aria-label`, `alt` or `title`.
    Hidden,
}

impl AxNode {
    /// An ARIA role in lower case, or one of Chromium's own with a capital.
    pub fn role(&self) -> &str {
        self.role.value.as_str().unwrap_or_default()
    }

    pub fn name(&self) -> &str {
        self.name.value.as_str().unwrap_or_default()
    }

    pub fn description(&self) -> &str {
        self.description.value.as_str().unwrap_or_default()
    }

    pub fn value(&self) -> &Json {
        &self.value.value
    }

    fn property(&self, name: &str) -> Option<&AxValue> {
        let found = self.properties.iter().find(|own| own.name == name);
        found.map(|found| &found.value)
    }

    /// Null if it lacks the property.
    pub fn get(&self, name: &str) -> &Json {
        self.property(name)
            .map_or(&Json::Null, |found| &found.value)
    }

    pub fn is(&self, state: &str) -> bool {
        self.get(state) == true
    }

    pub fn related(&self, name: &str) -> Vec<DomId> {
        let related = self
            .property(name)
            .into_iter()
            .flat_map(|found| &found.related_nodes);
        related.map(|node| node.dom_id).collect()
    }

    pub fn name_from(&self) -> NameFrom {
        let gave_it = |source: &&Source| {
            !source.superseded && source.value.as_ref().is_some_and(|own| own.value != "")
        };
        match self
            .name
            .sources
            .iter()
            .find(gave_it)
            .map(|source| (source.kind.as_str(), source.attribute.as_str()))
        {
            Some(("contents", _)) => NameFrom::Contents,
            Some(("relatedElement", _) | (_, "value" | "type")) => NameFrom::OtherText,
            Some(("placeholder", _)) => NameFrom::Placeholder,
            _ => NameFrom::Hidden,
        }
    }

    pub fn is_text(&self) -> bool {
        matches!(self.role(), "StaticText" | "LineBreak")
    }

    /// It takes text, as a whole and not as part of something that does.
    pub fn is_field(&self) -> bool {
        let edits = self.get("editable").is_string()
            && self.is("focusable")
            && self.role() != "RootWebArea";
        matches!(self.role(), "textbox" | "searchbox")
            || (edits && (self.role() != "link" || self.is("settable")))
    }
}
