//! Reads a recorded screen, so that its own tool can print it again and the other for iOS can too.

use std::path::Path;

use serde_json::{Map, Value as Json};

use super::view::{Dialect, Kind, View};
use super::{Phone, Platform};
use crate::desktop::Rect;
use crate::json_file::{self, Limits};

impl Phone {
    /// A phone that shows one recorded screen.
    pub fn recorded(platform: Platform, file: &Path) -> Result<Self, String> {
        let limits = Limits {
            max_bytes: 16 << 20,
            max_depth: 0,
        };
        let text = json_file::read_text(file, limits).map_err(|error| error.to_string())?;
        let screen =
            read(platform, text.trim()).map_err(|cause| format!("{}: {cause}", file.display()))?;
        let screens = [("recorded".into(), screen)].into();
        Ok(Self {
            platform,
            shown: "recorded".into(),
            screens,
            has_keyboard: false,
            ..Self::default()
        })
    }
}

fn read(platform: Platform, text: &str) -> Result<View, String> {
    if platform == Platform::Ios && text.starts_with('[') {
        let roots: Vec<Json> = serde_json::from_str(text).map_err(|error| error.to_string())?;
        return roots
            .first()
            .map(of_axe)
            .map(named_by_label)
            .ok_or("it has no root".into());
    }
    // What follows the document is the tool's message.
    let document = roxmltree::Document::parse(&text[..text.rfind('>').map_or(0, |at| at + 1)])
        .map_err(|error| error.to_string())?;
    let outer = document.root_element();
    let root = outer.first_element_child().unwrap_or(outer);
    match (platform, outer.tag_name().name()) {
        (Platform::Android, "hierarchy") => Ok(of_android(root)),
        (Platform::Ios, "AppiumAUT") => Ok(named_by_label(of_wda(root))),
        (Platform::Ios, "XCUIElementTypeApplication") => Ok(named_by_label(of_wda(outer))),
        _ => Err("it is no screen of that kind of phone".into()),
    }
}

/// No recording of iOS has a bundle id.
fn named_by_label(root: View) -> View {
    let name = String::from_iter(root.label.chars().filter(char::is_ascii_alphanumeric));
    View {
        app: format!(
            "com.example.{}",
            if name.is_empty() { "app" } else { &name }
        ),
        ..root
    }
}

fn attributes(node: roxmltree::Node) -> Map<String, Json> {
    node.attributes()
        .map(|attribute| (attribute.name().into(), attribute.value().into()))
        .collect()
}

fn of_android(node: roxmltree::Node) -> View {
    let text = |name| node.attribute(name).unwrap_or_default();
    let is = |name| text(name) == "true";
    let edges = Vec::from_iter(
        text("bounds")
            .split(['[', ']', ','])
            .filter_map(|edge| edge.parse::<f64>().ok()),
    );
    let [x, y, right, bottom] = edges.try_into().unwrap_or_default();
    let kind = match () {
        () if is("password") => Kind::Secure,
        () if text("class").ends_with("EditText") => Kind::Field,
        () if is("checkable") => Kind::Switch,
        () if is("scrollable") => Kind::List,
        () if is("clickable") => Kind::Button,
        () => Kind::Group,
    };
    // Appium leaves out what is empty, and adds `displayed`.
    let mut recorded = attributes(node);
    recorded.remove("displayed");
    for name in ["resource-id", "content-desc"] {
        recorded.entry(name).or_insert("".into());
    }
    let is_field = matches!(kind, Kind::Field | Kind::Secure);
    View {
        kind,
        label: if is_field || text("text").is_empty() {
            text("content-desc")
        } else {
            text("text")
        }
        .into(),
        id: text("resource-id").into(),
        hint: text("hint").into(),
        text: if is_field && text("text") != text("hint") {
            text("text")
        } else {
            ""
        }
        .into(),
        on: is("checked"),
        app: text("package").into(),
        focused: is("focused") && is_field,
        rect: Rect::new(x, y, right - x, bottom - y),
        recorded: Some((Dialect::Uiautomator, recorded)),
        children: node
            .children()
            .filter(roxmltree::Node::is_element)
            .map(of_android)
            .collect(),
        ..View::default()
    }
}

fn of_ios(kind: &str, [label, id, value]: [String; 3], rect: [f64; 4]) -> View {
    let kind = match kind {
        "StaticText" | "Heading" => Kind::Text,
        "Button" | "Link" | "Key" | "RadioButton" => Kind::Button,
        "TextField" | "TextView" | "SearchField" => Kind::Field,
        "SecureTextField" => Kind::Secure,
        "Switch" | "CheckBox" => Kind::Switch,
        "Cell" => Kind::Row,
        "Table" | "ScrollView" | "CollectionView" => Kind::List,
        _ => Kind::Group,
    };
    let [x, y, w, h] = rect;
    View {
        kind,
        on: value == "1",
        text: if value == label { String::new() } else { value },
        label,
        id,
        rect: Rect::new(x, y, w, h),
        ..View::default()
    }
}

fn of_wda(node: roxmltree::Node) -> View {
    let text = |name| node.attribute(name).unwrap_or_default();
    let rect = ["x", "y", "width", "height"].map(|name| text(name).parse().unwrap_or_default());
    let view = of_ios(
        text("type").trim_start_matches("XCUIElementType"),
        ["label", "name", "value"].map(|name| text(name).into()),
        rect,
    );
    View {
        // Taps pass through what is not drawn.
        kind: if text("visible") == "false" && view.kind == Kind::Button {
            Kind::Group
        } else {
            view.kind
        },
        recorded: Some((Dialect::Wda, attributes(node))),
        children: node
            .children()
            .filter(roxmltree::Node::is_element)
            .map(of_wda)
            .collect(),
        ..view
    }
}

fn of_axe(node: &Json) -> View {
    let text = |key: &str| match &node[key] {
        Json::Number(number) => number.to_string(),
        other => other.as_str().unwrap_or_default().into(),
    };
    let rect =
        ["x", "y", "width", "height"].map(|name| node["frame"][name].as_f64().unwrap_or_default());
    let kind = if text("subrole") == "AXSearchField" {
        "SearchField".into()
    } else {
        text("type")
    };
    View {
        recorded: node.as_object().map(|own| {
            (
                Dialect::Axe,
                own.iter()
                    .filter(|(key, _)| *key != "children")
                    .map(|(key, value)| (key.clone(), value.clone()))
                    .collect(),
            )
        }),
        children: node["children"]
            .as_array()
            .into_iter()
            .flatten()
            .map(of_axe)
            .collect(),
        ..of_ios(&kind, ["AXLabel", "AXUniqueId", "AXValue"].map(text), rect)
    }
}
