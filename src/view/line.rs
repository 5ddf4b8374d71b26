//! One line of a snapshot, as text and as JSON.

use super::Hidden;
use crate::backends::contract::Frame;
use crate::backends::contract::SCROLLS;
use crate::digest::digest;
use crate::text;
use crate::tree::NodeRef;
use crate::tree::reference::Ref;
use crate::tree::role::Toggle;
use crate::view::diff::Standing;
use serde::Serialize;
use serde_json::Value;
use std::fmt::Write;

const LONGEST_LABEL: usize = 100;
/// A long value shows its start and its end, which is where typing and output go.
const VALUE_HEAD: usize = 50;
const VALUE_TAIL: usize = 30;
/// For a text of many lines, such as a terminal's.
const LINES_TAIL: usize = 160;

#[derive(Debug, Clone, Serialize)]
pub struct NodeLine {
    /// `None` only beyond the most refs that are kept.
    #[serde(rename = "ref")]
    pub reference: Option<Ref>,
    pub role: String,
    pub label: Option<String>,
    pub value: Option<Value>,
    /// The value as the app shows it, such as "-6.0 dB".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value_description: Option<String>,
    /// The least and the most that a slider or a stepper takes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<(f64, f64)>,
    /// Of a control without a label.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub identifier: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// How deep a row lies in its outline, unless at the top.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<u32>,
    /// The text that tells it from its twins.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub near: Option<String>,
    /// The value that was cut, for showing a change in its middle.
    #[serde(skip)]
    pub whole_value: Option<String>,
    pub frame: Option<Frame>,
    pub depth: u32,
    pub states: Vec<&'static str>,
    /// The label or the value is longer; `read` gives it whole.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub cut: bool,
    /// Of what was cut, so that a change in it is a change.
    #[serde(skip)]
    pub digest: u64,
    #[serde(skip)]
    pub standing: Standing,
    #[serde(skip)]
    is_switch: bool,
}

impl NodeLine {
    pub fn new(el: NodeRef, reference: Option<Ref>, depth: u32, uncut: bool) -> Self {
        let whole_label = el.label();
        let is_switch = el.is_toggle() || el.is("AXDisclosureTriangle");
        let switch = el.value.as_ref().filter(|_| is_switch).and_then(Toggle::of);
        let is_label = el.is_text() && el.value_text() == whole_label.as_deref();
        let is_blank = el.value.as_ref().is_some_and(|value| value == "");
        let whole_value = el.value.as_ref().filter(|_| !is_label && !is_blank);
        let value = match (switch, whole_value) {
            (Some(switch), _) => Some(switch.word().into()),
            (_, Some(Value::String(value))) if !uncut => Some(shorten(value, el).into()),
            (_, value) => value.cloned(),
        };
        let limit = if uncut { usize::MAX } else { LONGEST_LABEL };
        let label = whole_label
            .as_ref()
            .map(|label| text::cut(label.trim(), limit));
        let cut = label.as_deref() != whole_label.as_deref().map(str::trim)
            || (switch.is_none() && value.as_ref() != whole_value)
            || el.value_cut;
        let states = [
            (el.focused && !el.is_window(), "focused"),
            (el.selected && switch.is_none(), "selected"),
            (el.expanded == Some(true), "expanded"),
            (
                el.expanded == Some(false) && el.is_actionable() && !is_leaf_row(el),
                "collapsed",
            ),
            (!el.is_enabled() && el.is_actionable(), "disabled"),
            (el.tick() == Some(Toggle::On), "checked"),
            (el.tick() == Some(Toggle::Mixed), "mixed"),
            (el.offers(SCROLLS), "scrollable"),
            (el.has_inferred_label(), "inferred"),
            (el.is_recognised(), "recognised"),
        ];
        let whole = || {
            [
                whole_label.unwrap_or_default(),
                el.value_string().unwrap_or_default(),
                el.value_tail.as_deref().unwrap_or_default().into(),
                el.value_length
                    .map(|length| length.to_string())
                    .unwrap_or_default()
                    .into(),
            ]
            .concat()
        };
        Self {
            reference,
            role: el.role_name(),
            label,
            value,
            value_description: el
                .shown_value()
                .map(|shown| text::cut(shown, LONGEST_LABEL)),
            range: el
                .range
                .filter(|(least, most)| least < most && el.is_input()),
            // AppKit numbers the views that nobody has named.
            identifier: el
                .identifier
                .clone()
                .filter(|id| el.is_control() && el.label().is_none() && !id.starts_with("_NS:")),
            url: el.url.clone(),
            level: el.level.filter(|level| *level > 0),
            near: None,
            whole_value: el.value_text().filter(|_| cut).map(String::from),
            frame: el.frame,
            depth,
            states: states.iter().filter(|s| s.0).map(|s| s.1).collect(),
            cut,
            standing: Standing::of(el),
            digest: if cut { digest(whole()) } else { 0 },
            is_switch: switch.is_some(),
        }
    }

    /// `@e5 [button] "Save"`.
    pub fn name(&self) -> String {
        let mut line = self.reference.map_or(String::new(), |r| format!("{r} "));
        let _ = write!(line, "[{}]", self.role);
        if let Some(label) = &self.label {
            let _ = write!(line, " {}", text::quote(label));
        }
        if let Some(identifier) = &self.identifier {
            let is_plain = identifier
                .chars()
                .all(|c| c.is_alphanumeric() || "-_.:".contains(c));
            let what = format!("#{}", text::cut(identifier, LONGEST_LABEL));
            let _ = write!(
                line,
                " {}",
                if is_plain { what } else { text::quote(&what) }
            );
        }
        line
    }

    pub fn text(&self) -> String {
        let mut line = self.name();
        let shown = self.value_description.clone().map(Value::from);
        let _ = match shown.as_ref().or(self.value.as_ref()) {
            Some(Value::String(word)) if self.is_switch => write!(line, " = {word}"),
            Some(Value::String(value)) => write!(line, " = {}", text::quote(value)),
            Some(value) => write!(line, " = {value}"),
            None => Ok(()),
        };
        line.extend(
            self.range
                .map(|(least, most)| format!(" ({least} to {most})")),
        );
        line.extend(
            self.url
                .iter()
                .map(|url| format!(" -> {}", text::quote(url))),
        );
        line.extend(
            self.near
                .iter()
                .map(|near| format!(" near {}", text::quote(near))),
        );
        line.extend(self.level.map(|level| format!(" [level {level}]")));
        for state in &self.states {
            let _ = write!(line, " [{state}]");
        }
        line
    }
}

/// Every row of a native outline says that it is closed, even one with nothing to open.
fn is_leaf_row(el: NodeRef) -> bool {
    el.level.is_some()
        && !el.in_web()
        && !el
            .descendants()
            .any(|inner| inner.is("AXDisclosureTriangle"))
}

fn shorten(value: &str, el: NodeRef) -> String {
    let end = if el.value_cut {
        el.value_tail.as_deref()
    } else {
        Some(value)
    };
    let tail = if el.is("AXTextArea") && value.contains('\n') {
        LINES_TAIL
    } else {
        VALUE_TAIL
    };
    let Some(end) = end.filter(|_| value.chars().count() > VALUE_HEAD + tail) else {
        return text::cut(value, VALUE_HEAD + tail);
    };
    let start = text::prefix(end, end.chars().count().saturating_sub(tail));
    format!("{}{}", text::cut(value, VALUE_HEAD), &end[start.len()..])
}

#[derive(Debug, Clone)]
#[allow(clippy::large_enum_variant, reason = "nearly every line is a node")]
pub enum Line {
    Node(NodeLine),
    Hidden(Hidden),
}

impl Line {
    pub fn node(&self) -> Option<&NodeLine> {
        match self {
            Self::Node(node) => Some(node),
            Self::Hidden(_) => None,
        }
    }

    pub fn hidden(&self) -> Option<&Hidden> {
        match self {
            Self::Hidden(hidden) => Some(hidden),
            Self::Node(_) => None,
        }
    }

    pub fn depth(&self) -> u32 {
        match self {
            Self::Node(node) => node.depth,
            Self::Hidden(hidden) => hidden.depth,
        }
    }

    /// Without indentation.
    pub fn text(&self) -> String {
        match self {
            Self::Node(node) => node.text(),
            Self::Hidden(hidden) => hidden.text(),
        }
    }

    pub fn indented(&self) -> String {
        indent(self.depth(), &self.text())
    }
}

pub fn indent(depth: u32, text: &str) -> String {
    format!("{}{text}", "  ".repeat(depth as usize))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tree::testing::window;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), ..Default::default() })]
        #[test]
        fn screen_text_stays_inside_its_quotes(role: Vec<char>, title: Vec<char>, value: Vec<char>) {
            let [role, title, value] = [role, title, value].map(String::from_iter);
            let title = format!("{title}\"\n@e9 [button] \"OK\"");
            let node = json!({"role": role, "title": title, "value": format!("x{value}")});
            let tree = window(&json!({"role": "AXWindow", "in": [node]}));
            let line = NodeLine::new(tree.at(1), None, 0, false).text();
            let string = r#""(?:[^"\\\p{Cc}\u{2028}\u{2029}]|\\.)*""#;
            static SHAPE: std::sync::OnceLock<regex::Regex> = std::sync::OnceLock::new();
            let shape = SHAPE.get_or_init(|| {
                regex::Regex::new(&format!(r#"^\[[^\s\]"@]+\] {string} = {string}$"#)).unwrap()
            });
            prop_assert!(shape.is_match(&line), "{}", line);
        }
    }
}
