//! Translates the tree of an iOS app: WebDriverAgent's XML, or AXe's JSON put in the same form.

use crate::backends::contract::Frame;
use crate::backends::engine::Value;
use crate::backends::phone::markup::Tag;
use crate::backends::phone::screen::{self, Screen};
use crate::backends::phone::view::{
    BUTTON, CHECKBOX, DIALOG, FIELD, GROUP, ROW, SCROLL_AREA, SECURE, SWITCH, TEXT, View,
    text_value,
};

/// WebDriverAgent stops here, and does not say so.
const MOST_LEVELS: usize = 50;
/// A switch that is as wide as its row takes a tap only on its knob, at the right.
const KNOB_WIDTH: f64 = 62.0;
const STATUS_BAR: f64 = 50.0;

fn kind(tag: &Tag) -> &str {
    tag.name.trim_start_matches("XCUIElementType")
}

pub fn frame(tag: &Tag) -> Frame {
    let number = |name| {
        tag.text(name)
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
    };
    let [x, y, width, height] =
        ["x", "y", "width", "height"].map(|name| number(name).unwrap_or_default());
    Frame {
        x,
        y,
        width,
        height,
    }
}

fn is_visible(tag: &Tag) -> bool {
    tag.text("visible") != "false"
}

/// The frames of the visible elements of some kinds.
fn frames(tag: &Tag, kinds: &[&str]) -> Vec<Frame> {
    match kinds.contains(&kind(tag)) && is_visible(tag) {
        true => vec![frame(tag)],
        false => tag
            .children
            .iter()
            .flat_map(|child| frames(child, kinds))
            .collect(),
    }
}

fn levels(tag: &Tag) -> usize {
    tag.children
        .iter()
        .map(|child| levels(child) + 1)
        .max()
        .unwrap_or(0)
}

pub fn screen(document: &Tag) -> Result<Screen, String> {
    let root = match document.name.as_str() {
        "AppiumAUT" => document.children.first().unwrap_or(document),
        _ => document,
    };
    let whole = frame(root);
    if whole.is_empty()
        || !root
            .children
            .iter()
            .any(|child| child.has(&|tag| !frame(tag).is_empty()))
    {
        return Err("it has no nodes".into());
    }
    let mut bars = frames(root, &["NavigationBar", "TabBar", "Toolbar"]);
    // AXe calls a bar a group, and often finds nothing in it.
    let is_bar = |bar: &Frame| {
        bar.width >= whole.width
            && bar.height <= 120.0
            && (bar.y <= STATUS_BAR || bar.bottom() >= whole.bottom())
    };
    bars.extend(
        root.children
            .iter()
            .filter(|child| kind(child) == "Group")
            .map(frame)
            .filter(is_bar),
    );
    // The bar of suggestions above the keys types too.
    let keyboard = frames(root, &["Keyboard"])
        .into_iter()
        .find(|keys| keys.intersect(&whole).is_some());
    let keyboard_top = keyboard.map(|keys| keys.y - 44.0);
    let around = Around {
        bars: &bars,
        keyboard_top,
        clip: whole,
        hidden_in: None,
        within: "",
    };
    let mut views = Vec::from_iter(
        root.children
            .iter()
            .flat_map(|child| translate(child, around)),
    );
    let is_flat = !root.children.iter().any(|child| kind(child) == "Window");
    // AXe's kin give the items of the status bar last, as the app's own.
    let in_status_bar = views
        .iter()
        .rev()
        .take_while(|view| !view.presses && view.frame.bottom() <= STATUS_BAR)
        .count();
    if is_flat && in_status_bar >= 3 {
        views.truncate(views.len() - in_status_bar);
    }
    let keyboard_top = keyboard_top.or_else(|| is_flat.then(|| mark_loose_keys(&mut views))?);
    let app = screen::app(
        root.text("label"),
        root.text("bundleId"),
        root.text("processId").parse().ok(),
    );
    let mut screen = Screen::new(app, whole, is_flat && is_bare_alert(&views, whole), views);
    (screen.keyboard_top, screen.is_cut) = (keyboard_top, !is_flat && levels(root) >= MOST_LEVELS);
    Ok(screen)
}

/// AXe gives the keys as buttons of the app. Says where they begin.
fn mark_loose_keys(views: &mut [View]) -> Option<f64> {
    let is_letter = |view: &&View| view.role == BUTTON && view.title.chars().count() == 1;
    let tops = Vec::from_iter(views.iter().filter(is_letter).map(|key| key.frame.y));
    let has_keys = tops.len() >= 9
        && views
            .iter()
            .any(|view| view.identifier == "delete" || view.title == "delete");
    let top = tops.into_iter().reduce(f64::min).filter(|_| has_keys)?;
    let first = views.iter().position(|view| is_letter(&view))?;
    views[first..]
        .iter_mut()
        .for_each(|view| view.is_key = view.frame.y >= top);
    Some(top)
}

/// AXe gives an alert as its texts and buttons alone, in the middle of an empty screen.
fn is_bare_alert(views: &[View], whole: Frame) -> bool {
    let (across, down) = (whole.width * 0.08, whole.height * 0.2);
    let middle = Frame {
        x: across,
        y: down,
        width: whole.width - 2.0 * across,
        height: whole.height - 2.0 * down,
    };
    let is_inside =
        |Frame {
             x,
             y,
             width,
             height,
         }: Frame| middle.holds((x, y)) && middle.holds((x + width, y + height));
    views.iter().all(|view| is_inside(view.frame))
        && [TEXT, BUTTON]
            .iter()
            .all(|role| views.iter().any(|view| view.role == *role))
}

#[derive(Clone, Copy)]
struct Around<'a> {
    bars: &'a [Frame],
    keyboard_top: Option<f64>,
    clip: Frame,
    /// The frame of the cell that it is in, if that is off screen. Its own is then false.
    hidden_in: Option<Frame>,
    /// The role of the parent, or the kind of the alert or keyboard that it is in.
    within: &'a str,
}

fn translate(tag: &Tag, around: Around) -> Vec<View> {
    let (label, name) = (tag.text("label").trim(), tag.text("name"));
    let mut view = View {
        title: label.into(),
        identifier: if name.trim() == label { "" } else { name }.into(),
        frame: around.hidden_in.unwrap_or(frame(tag)),
        disabled: tag.text("enabled") == "false",
        is_key: around.within == "Keyboard",
        ..View::default()
    };
    let is_shown = tag.has(&is_visible);
    let is_under_keys = around
        .keyboard_top
        .is_some_and(|top| view.frame.bottom() > top);
    let is_scroll_bar = around.within == SCROLL_AREA
        && kind(tag) == "Other"
        && tag.text("value").ends_with('%')
        && view.frame.width.min(view.frame.height) <= 30.0;
    // What is on screen and not visible is covered, or was never drawn.
    let is_covered = !is_shown && !is_under_keys && view.frame.intersect(&around.clip).is_some();
    if is_covered || is_scroll_bar || kind(tag) == "StatusBar" || (name == "chevron" && !is_shown) {
        return Vec::new();
    }
    give_role(&mut view, tag, around);
    let inside = Around {
        clip: if view.role == SCROLL_AREA {
            view.frame
        } else {
            around.clip
        },
        hidden_in: around
            .hidden_in
            .or((!is_shown && view.role == ROW).then_some(view.frame)),
        within: match (around.within, kind(tag)) {
            (kept @ ("Alert" | "Keyboard"), _) | (_, kept @ ("Alert" | "Keyboard")) => kept,
            (_, "Sheet") => "Alert",
            _ => view.role,
        },
        ..around
    };
    view.children = tag
        .children
        .iter()
        .flat_map(|child| translate(child, inside))
        .collect();
    view.children
        .retain(|inner| inner.presses || view.subrole != SECURE);
    // A container's label is often made of what is inside.
    let says_again = |text: &str| {
        view.descendants().any(|inner| {
            [&inner.title, inner.text()]
                .iter()
                .any(|own| !own.is_empty() && text.contains(own))
        })
    };
    if view.role == GROUP && view.subrole.is_empty() && !view.presses && says_again(&view.title) {
        view.title.clear();
    }
    view.tidy()
}

fn give_role(view: &mut View, tag: &Tag, around: Around) {
    let (value, subrole) = (tag.text("value"), tag.text("subrole"));
    let is_leaf = tag.children.is_empty();
    // AXe calls every list a group, and every cell a text with an empty value.
    let is_list = kind(tag) == "Group" && tag.children.len() > 1 && view.frame.height >= 200.0;
    let is_cell = kind(tag) == "StaticText"
        && tag.attributes.get("value").is_some_and(String::is_empty)
        && view.is_named();
    (view.role, view.subrole) = match kind(tag) {
        _ if subrole == SECURE => (FIELD, SECURE),
        _ if subrole == "AXSearchField" => (FIELD, "AXSearchField"),
        _ if is_cell => (ROW, ""),
        "SecureTextField" => (FIELD, SECURE),
        "SearchField" => (FIELD, "AXSearchField"),
        "TextView" if tag.has(&|inner| kind(inner) == "Link") => (GROUP, ""),
        "TextField" | "TextView" | "TextArea" => (FIELD, ""),
        "Switch" | "Toggle" => (CHECKBOX, SWITCH),
        "CheckBox" => (CHECKBOX, if subrole == SWITCH { SWITCH } else { "" }),
        "RadioButton" => (
            "AXRadioButton",
            if subrole == "AXTabButton" {
                "AXTabButton"
            } else {
                ""
            },
        ),
        "Button" | "Key" | "Icon" | "Tab" | "MenuItem" | "PopUpButton" => (BUTTON, ""),
        "Link" => ("AXLink", ""),
        "Cell" => (ROW, ""),
        "Slider" | "PickerWheel" => ("AXSlider", ""),
        "Image" => ("AXImage", ""),
        "Heading" => ("AXHeading", ""),
        "ActivityIndicator" | "ProgressIndicator" => ("AXProgressIndicator", ""),
        "Alert" | "Sheet" => (GROUP, DIALOG),
        // An alert keeps its buttons in a scroll view.
        "Table" | "CollectionView" | "ScrollView" | "WebView" if around.within != "Alert" => {
            (SCROLL_AREA, "")
        }
        _ if is_list => (SCROLL_AREA, ""),
        "StaticText" if is_leaf => (TEXT, ""),
        "Other" if is_leaf && !tag.is("accessible") => (TEXT, ""),
        _ => (GROUP, ""),
    };
    // React Native's touchables have no type of their own.
    let is_touchable = kind(tag) == "Other" && tag.is("accessible") && view.is_named();
    view.presses =
        is_touchable || [BUTTON, "AXLink", ROW, CHECKBOX, "AXRadioButton"].contains(&view.role);
    match view.role {
        FIELD => {
            let known = tag.attributes.get("placeholderValue");
            view.placeholder = known.cloned().unwrap_or_else(|| {
                if value == view.title {
                    value.into()
                } else {
                    String::new()
                }
            });
            view.hold(value);
        }
        CHECKBOX | "AXRadioButton" => view.value = value.parse().ok().map(Value::Int),
        TEXT if value.is_empty() || value == view.title => {
            view.value = text_value(&std::mem::take(&mut view.title))
        }
        BUTTON if value == "1" => view.selected = true,
        SCROLL_AREA => view.frame = around.bars.iter().fold(view.frame, clear_of),
        _ => view.value = text_value(value),
    }
    if view.subrole == SWITCH && view.frame.width > 100.0 {
        view.frame = Frame {
            x: view.frame.right() - KNOB_WIDTH,
            width: KNOB_WIDTH,
            ..view.frame
        };
    }
}

/// A list reaches under the bars, where its rows cannot be tapped.
fn clear_of(area: Frame, bar: &Frame) -> Frame {
    match area.intersect(bar) {
        Some(common) if common.height > area.height / 2.0 => area,
        Some(_) if bar.middle().1 < area.middle().1 => Frame {
            y: bar.bottom(),
            height: area.bottom() - bar.bottom(),
            ..area
        },
        Some(_) => Frame {
            height: bar.y - area.y,
            ..area
        },
        None => area,
    }
}
