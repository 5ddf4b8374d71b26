//! The attributes and actions that Chromium gives one node on macOS.

use serde_json::Value as Json;

use super::layout::DomNode;
use super::node::{AxNode, NameFrom};
use super::roles::{among, offers_press};
use crate::desktop::Value;

const RANGES: &str = "slider spinbutton progressbar meter scrollbar";

pub type Attributes = Vec<(&'static str, Value)>;

/// 0, 1 or 2 for off, on or mixed.
fn checked(node: &AxNode) -> Option<i64> {
    match node
        .get("checked")
        .as_str()
        .or(node.get("pressed").as_str())
    {
        Some("true") => Some(1),
        Some("mixed") => Some(2),
        None if node.role() != "tab" => None,
        _ => Some(node.is("selected").into()),
    }
}

fn value(node: &AxNode, role: &str) -> Value {
    let number = node.value().as_f64().filter(|_| among(node.role(), RANGES));
    match (role, checked(node), number, node.value()) {
        ("AXStaticText" | "AXListMarker", ..) => node.name().into(),
        ("AXHeading", ..) => Value::Int(node.get("level").as_i64().unwrap_or(2)),
        ("AXButton", ..) => "".into(),
        (_, Some(state), ..) => Value::Int(state),
        (_, _, Some(number), _) => Value::Float(number),
        (.., Json::Number(number)) => Value::Text(number.to_string()),
        (.., text) => text.as_str().unwrap_or_default().into(),
    }
}

/// The one attribute that holds the name.
fn name_holder(node: &AxNode, role: &str) -> &'static str {
    let is_container = among(node.role(), "generic group radiogroup tabpanel");
    match node.name_from() {
        _ if matches!(role, "AXStaticText" | "AXListMarker") || node.is_text() => "AXValue",
        _ if role == "AXLink" || is_container => "AXDescription",
        NameFrom::Placeholder => "AXPlaceholderValue",
        // A cell leaves its text to its children.
        NameFrom::Contents if role == "AXCell" => "AXChildren",
        NameFrom::Contents | NameFrom::OtherText => "AXTitle",
        NameFrom::Hidden => "AXDescription",
    }
}

/// Those that need no other element. A node with a `title_element` leaves its name to that.
pub fn attributes(
    node: &AxNode,
    dom: &DomNode,
    role: &str,
    title_element: Option<Value>,
) -> Attributes {
    let html = |name: &str| dom.attributes.get(name).map(String::as_str);
    let holder = title_element
        .as_ref()
        .map_or(name_holder(node, role), |_| "AXTitleUIElement");
    let name_in = |attribute| Value::from(if holder == attribute { node.name() } else { "" });
    let is_described_by_aria = html("aria-describedby")
        .or(html("aria-description"))
        .is_some();
    let help = Some(node.description()).filter(|help| !help.is_empty() && !is_described_by_aria);
    let classes = html("class").unwrap_or_default().split_whitespace();
    let mut all = vec![
        ("AXTitle", name_in("AXTitle")),
        ("AXDescription", name_in("AXDescription")),
        ("AXValue", value(node, role)),
        ("AXHelp", help.map_or(Value::Null, Value::from)),
        ("AXEnabled", (!node.is("disabled")).into()),
        ("AXSelected", node.is("selected").into()),
        ("AXDOMIdentifier", html("id").unwrap_or_default().into()),
        (
            "AXDOMClassList",
            Value::List(classes.map(Value::from).collect()),
        ),
    ];
    let mut add = |name, value: Option<Value>| all.extend(value.map(|value| (name, value)));
    add("AXTitleUIElement", title_element);
    add(
        "AXExpanded",
        node.get("expanded").as_bool().map(Value::from),
    );
    add(
        "AXRequired",
        node.get("required").as_bool().map(Value::from),
    );
    add("AXInvalid", node.get("invalid").as_str().map(Value::from));
    add(
        "AXURL",
        node.get("url")
            .as_str()
            .map(|url| Value::Url(url.to_owned())),
    );
    add("AXARIALive", node.get("live").as_str().map(Value::from));
    add(
        "AXHasPopup",
        node.get("hasPopup").as_str().map(|_| true.into()),
    );
    add(
        "AXPopupValue",
        node.get("hasPopup").as_str().map(Value::from),
    );
    if node.is_field() {
        let placeholder = html("placeholder").or(html("aria-placeholder"));
        let units = node
            .value()
            .as_str()
            .unwrap_or_default()
            .encode_utf16()
            .count();
        add(
            "AXPlaceholderValue",
            Some(placeholder.map_or(Value::Null, Value::from)),
        );
        add("AXNumberOfCharacters", Some(Value::Int(units as i64)));
    }
    if among(node.role(), RANGES) {
        let limit = |name| Some(Value::Float(node.get(name).as_f64().unwrap_or_default()));
        add("AXMinValue", limit("valuemin"));
        add("AXMaxValue", limit("valuemax"));
        add(
            "AXValueDescription",
            html("aria-valuetext")
                .or(node.get("valuetext").as_str())
                .map(Value::from),
        );
    }
    if among(node.role(), "dialog alertdialog") {
        add("AXModal", Some(node.is("modal").into()));
    }
    if role == "AXMenuItem" {
        add(
            "AXMenuItemMarkChar",
            Some(if checked(node) == Some(1) { "✓" } else { "" }.into()),
        );
    }
    if among(node.role(), "treeitem heading") {
        let level = node.get("level").as_i64().unwrap_or(1);
        add("AXDisclosureLevel", Some(Value::Int(level - 1)));
        add(
            "AXDisclosing",
            (role == "AXRow").then(|| node.is("expanded").into()),
        );
    }
    all
}

pub fn actions(node: &AxNode, dom: &DomNode) -> Vec<String> {
    let steps = among(node.role(), "slider spinbutton");
    let offers = [
        ("AXPress", offers_press(node, dom)),
        ("AXShowMenu", true),
        ("AXScrollToVisible", true),
        ("AXCancel", node.role().starts_with("menu")),
        ("AXIncrement", steps),
        ("AXDecrement", steps),
    ];
    let offered = offers.into_iter().filter(|(_, is_offered)| *is_offered);
    offered.map(|(name, _)| name.to_owned()).collect()
}

pub fn settable(node: &AxNode) -> Vec<&'static str> {
    let takes_value =
        node.is("settable") || (node.is_field() && !node.is("readonly") && !node.is("disabled"));
    let writes = [
        ("AXFocused", node.is("focusable")),
        ("AXValue", takes_value),
        ("AXSelectedTextRange", node.get("editable").is_string()),
    ];
    let allowed = writes.into_iter().filter(|(_, is_allowed)| *is_allowed);
    allowed.map(|(name, _)| name).collect()
}
