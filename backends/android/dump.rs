//! Translates what `uiautomator dump` prints.

use crate::backends::contract::Frame;
use crate::backends::engine::Value;
use crate::backends::phone::markup::Tag;
use crate::backends::phone::screen::{self, Screen};
use crate::backends::phone::view::{
    BUTTON, CHECKBOX, FIELD, GROUP, ROW, SCROLL_AREA, SECURE, SWITCH, TEXT, View, text_value,
};

/// What the system's own dialogs call their answers. A prompt with two ways to allow has no default.
const ANSWERS: [(&str, &str); 5] = [
    ("android:id/button1", "AXDefaultButton"),
    ("android:id/button2", "AXCancelButton"),
    (":id/permission_allow_button", "AXDefaultButton"),
    (":id/permission_deny_button", "AXCancelButton"),
    (
        ":id/permission_deny_and_dont_ask_again_button",
        "AXCancelButton",
    ),
];

/// The tool's messages may stand before and after the document.
pub fn screen(printed: &str) -> Result<Screen, String> {
    let start = printed.find("<hierarchy").ok_or("it holds no hierarchy")?;
    let hierarchy = Tag::parse(&printed[start..])?;
    let root = hierarchy.children.first().ok_or("it has no nodes")?;
    let frame = bounds(root);
    let is_panel = |tag: &Tag| {
        [":id/parentPanel", ":id/grant_dialog"]
            .iter()
            .any(|id| tag.text("resource-id").ends_with(id))
    };
    let is_dialog = (frame.x > 0.0 && frame.y > 0.0) || root.has(&is_panel);
    let around = Around {
        window: frame,
        clip: frame,
        parent: &hierarchy,
    };
    let app = screen::app("", root.text("package"), None);
    Ok(Screen::new(app, frame, is_dialog, translate(root, around)))
}

/// From `[left,top][right,bottom]`.
pub fn frame(text: &str) -> Option<Frame> {
    let numbers = text.split(['[', ']', ',']).map_while(|part| match part {
        "" => Some(None),
        _ => part.parse::<i32>().ok().map(Some),
    });
    let [x, y, right, bottom] = <[i32; 4]>::try_from(Vec::from_iter(numbers.flatten().take(4)))
        .ok()?
        .map(f64::from);
    Some(Frame {
        x,
        y,
        width: (right - x).max(0.0),
        height: (bottom - y).max(0.0),
    })
}

fn bounds(tag: &Tag) -> Frame {
    frame(tag.text("bounds")).unwrap_or_default()
}

fn is_a(tag: &Tag, classes: &[&str]) -> bool {
    classes
        .iter()
        .any(|class| tag.text("class").ends_with(class))
}

#[derive(Clone, Copy)]
struct Around<'t> {
    window: Frame,
    /// Of the nearest thing that scrolls.
    clip: Frame,
    parent: &'t Tag,
}

fn translate(tag: &Tag, around: Around) -> Vec<View> {
    let (frame, scrolls, id) = (bounds(tag), tag.is("scrollable"), tag.text("resource-id"));
    let inside = Around {
        clip: if scrolls { frame } else { around.clip },
        parent: tag,
        ..around
    };
    let (text, description) = (tag.text("text"), tag.text("content-desc").trim());
    // An item of a ListView leaves its clicks to the list.
    let is_item = is_a(around.parent, &["ListView", "GridView"]) && around.parent.is("clickable");
    // Selection passes down to all that is inside, and a selected tab of Compose is not clickable.
    let selected = tag.is("selected") && !around.parent.is("selected");
    let mut view = View {
        role: GROUP,
        title: if text.trim().is_empty() {
            description
        } else {
            text
        }
        .into(),
        description: description.into(),
        identifier: id.rsplit(":id/").next().unwrap_or_default().into(),
        frame: unpinned(frame, around.clip),
        disabled: tag.text("enabled") == "false",
        selected,
        presses: tag.is("clickable") || is_item || (selected && !tag.children.is_empty()),
        scrolls,
        answers: ANSWERS
            .iter()
            .find(|(own, _)| id.ends_with(own))
            .map_or("", |(_, answers)| answers),
        children: tag
            .children
            .iter()
            .flat_map(|child| translate(child, inside))
            .collect(),
        ..View::default()
    };
    if tag.is("password")
        || is_a(
            tag,
            &["EditText", "AutoCompleteTextView", "SearchAutoComplete"],
        )
    {
        make_field(&mut view, tag);
    } else if tag.is("checkable") {
        make_switch(&mut view, tag);
    } else {
        give_role(&mut view, tag, around);
    }
    view.tidy()
}

/// A web view squeezes what is scrolled out of sight to no height, beyond the edge that it passed.
fn unpinned(frame: Frame, clip: Frame) -> Frame {
    let y = match frame.y {
        _ if frame.height > 0.0 || frame.width == 0.0 => return frame,
        y if y <= clip.y => y - 1.0,
        y if y >= clip.bottom() => y,
        _ => return frame,
    };
    Frame {
        y,
        height: 1.0,
        ..frame
    }
}

fn make_field(view: &mut View, tag: &Tag) {
    view.role = FIELD;
    view.subrole = if tag.is("password") { SECURE } else { "" };
    (view.title, view.focused) = (std::mem::take(&mut view.description), tag.is("focused"));
    (view.presses, view.scrolls) = (false, false);
    view.placeholder = tag.text("hint").into();
    view.hold(tag.text("text"));
    let secret = Some(tag.text("text").trim())
        .filter(|text| view.subrole == SECURE && view.length > 0 && !text.is_empty());
    let gives_away = |name: &str| secret.is_some_and(|secret| name.contains(secret));
    // Without `hint`, an empty field's text is its placeholder, which may well be its description too.
    if gives_away(&view.title) && tag.attributes.contains_key("hint") {
        view.title.clear();
    }
    // Compose draws the label as a child.
    let drawn = view.descendants().find(|inner| {
        inner.role == TEXT && inner.text() != tag.text("text") && !gives_away(inner.text())
    });
    let drawn = drawn.map_or("", View::text).to_owned();
    if view.placeholder.is_empty() {
        view.placeholder = drawn;
    }
    view.children.retain(|inner| inner.presses);
}

fn first_text(view: &View) -> String {
    view.descendants()
        .find(|inner| inner.role == TEXT)
        .map_or("", View::text)
        .into()
}

fn make_switch(view: &mut View, tag: &Tag) {
    (view.role, view.subrole) = match () {
        () if is_a(tag, &["RadioButton"]) => ("AXRadioButton", ""),
        () if tag.text("class").contains("Switch") || is_a(tag, &["ToggleButton"]) => {
            (CHECKBOX, SWITCH)
        }
        () => (CHECKBOX, ""),
    };
    (view.value, view.presses) = (Some(Value::Int(tag.is("checked").into())), true);
    // A switch that sits in a row says its state, in any language.
    let says_state = ["on", "off"].contains(&&*view.title.to_lowercase())
        || (!tag.is("clickable")
            && (view.title.chars().count() <= 3
                || view.identifier.to_lowercase().ends_with("widget")));
    if view.subrole == SWITCH && says_state {
        view.title.clone_from(&view.description);
    }
    // Compose makes a whole row checkable. Its first text is its name.
    if !view.is_named() {
        view.title = first_text(view);
    }
}

fn give_role(view: &mut View, tag: &Tag, around: Around) {
    let texts = view
        .descendants()
        .filter(|inner| inner.role == TEXT)
        .count();
    let controls = view
        .descendants()
        .filter(|inner| inner.presses || inner.role == FIELD)
        .count();
    let lists = ["RecyclerView", "ListView", "GridView"];
    let area = |frame: Frame| frame.width * frame.height;
    view.is_backdrop = view.presses
        && !view.scrolls
        && controls > 0
        && (area(view.frame) > 0.8 * area(around.window) || (texts == 0 && !view.is_named()));
    view.presses &= !view.is_backdrop && !view.scrolls && !is_a(tag, &lists);
    view.role = match () {
        () if view.scrolls => SCROLL_AREA,
        () if is_a(tag, &lists) => "AXList",
        () if is_a(tag, &["SeekBar", "RatingBar"]) => "AXSlider",
        () if is_a(tag, &["ProgressBar"]) => "AXProgressIndicator",
        // Compose says what its clickable is by a child of that class, which is no control itself.
        () if is_a(tag, &["Button"])
            && controls == 0
            && (view.presses || !around.parent.is("clickable")) =>
        {
            BUTTON
        }
        () if view.presses
            && texts > 0
            && (is_a(around.parent, &lists) || texts + controls > 1) =>
        {
            ROW
        }
        () if view.presses && controls == 0 => BUTTON,
        () if is_a(tag, &["ImageView", "Image"]) => "AXImage",
        () if view.children.is_empty() => TEXT,
        () => GROUP,
    };
    view.presses |= view.role == BUTTON;
    if view.role == TEXT {
        view.value = text_value(&std::mem::take(&mut view.title));
    } else if let Some((name, rest)) = view.title.split_once('\n').filter(|_| view.presses) {
        // Flutter joins the parts of a label with line breaks.
        (view.value, view.title) = (text_value(rest.trim()), name.into());
    }
    if view.role == BUTTON && !view.is_named() && texts == 1 {
        view.title = first_text(view);
    }
    if view.description == view.title || view.description == view.text() {
        view.description.clear();
    }
}
