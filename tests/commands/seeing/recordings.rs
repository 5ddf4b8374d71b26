//! Snapshots of real trees, against a walk of the file that shares no code with the product.

use crate::harness::*;

type Rect = [f64; 4];

#[rustfmt::skip]
const CONTROLS: [&str; 12] = [
    "AXButton", "AXCheckBox", "AXRadioButton", "AXPopUpButton", "AXMenuButton", "AXLink", "AXRow",
    "AXTextField", "AXTextArea", "AXSlider", "AXDisclosureTriangle", "AXDockItem",
];
const IDLE: [&str; 4] = [
    "AXShowMenu",
    "AXScrollToVisible",
    "AXShowDefaultUI",
    "AXShowAlternateUI",
];

fn rect(frame: &Json, keys: [&str; 4]) -> Option<Rect> {
    frame[keys[0]]
        .as_f64()
        .map(|_| keys.map(|key| frame[key].as_f64().unwrap()))
}

fn overlap([x, y, w, h]: Rect, [left, top, width, height]: Rect) -> Option<Rect> {
    let (from_x, from_y) = (x.max(left), y.max(top));
    let size = (
        (x + w).min(left + width) - from_x,
        (y + h).min(top + height) - from_y,
    );
    (size.0 > 0.0 && size.1 > 0.0).then_some([from_x, from_y, size.0, size.1])
}

fn name(node: &Json) -> Option<&str> {
    let texts = ["AXTitle", "AXDescription"].map(|key| node["attributes"][key].as_str());
    texts.into_iter().flatten().find(|text| !text.is_empty())
}

/// Adds the frame of each visible actionable node, `None` for one that has none, and whether it may share a
/// line with another: a wrapper, or what has the name of the node `above` it.
fn walk(
    node: &Json,
    clip: Rect,
    parent_shows: bool,
    in_web: bool,
    above: Option<&str>,
    found: &mut Vec<(Option<Rect>, bool)>,
) {
    const EVERYWHERE: Rect = [-1e9, -1e9, 2e9, 2e9];
    let role = node["attributes"]["AXRole"].as_str().unwrap();
    let frame = rect(&node["attributes"]["AXFrame"], ["x", "y", "w", "h"]);
    let escapes = ["AXWindow", "AXMenu", "AXPopover"].contains(&role);
    let clip = if escapes { EVERYWHERE } else { clip };
    let part = frame.map(|frame| overlap(frame, clip));
    let shows = part.map_or(parent_shows, |part| part.is_some());
    let actions = node["actions"].as_array().into_iter().flatten();
    let has_action = actions
        .map(|a| a.as_str().unwrap())
        .any(|a| !IDLE.contains(&a));
    // The rows of a table in a page cannot be selected.
    let is_control = CONTROLS.contains(&role) && !(in_web && role == "AXRow");
    let is_separator = role == "AXMenuItem" && node["attributes"]["AXTitle"].is_null();
    if role == "AXScrollBar" {
        return;
    }
    if shows && role != "AXWindow" && !is_separator && (has_action || is_control) {
        let is_wrapper = ["AXRow", "AXCell", "AXGroup", "AXTabGroup"].contains(&role);
        found.push((
            frame,
            is_wrapper || (above.is_some() && above == name(node)),
        ));
    }
    let clips = escapes || role == "AXScrollArea";
    let inner = part
        .filter(|_| clips)
        .map_or(clip, Option::unwrap_or_default);
    let children = node["children"].as_array().into_iter().flatten();
    // A snapshot is of the front window.
    let windows: Vec<_> = children
        .clone()
        .filter(|c| c["attributes"]["AXRole"] == "AXWindow")
        .take(1)
        .collect();
    let children = if windows.is_empty() {
        children.collect()
    } else {
        windows
    };
    children.into_iter().for_each(|child| {
        walk(
            child,
            inner,
            shows,
            in_web || role == "AXWebArea",
            name(node).filter(|_| is_control).or(above),
            found,
        )
    });
}

on_routes! { [fixture, hammerspoon, jxa]
    #[ignore = "needs the recordings"]
    fn each_visible_actionable_element_is_shown(route) {
        let mut checked = 0;
        for file in recordings() {
            let recorded = read_json(&file);
            let mut expected = Vec::new();
            walk(&recorded["root"], [-1e9, -1e9, 2e9, 2e9], true, false, None, &mut expected);
            expected.sort_by_key(|(_, may_merge)| *may_merge);
            let nodes = Mac::new(route, file.clone()).result("snapshot -i")["nodes"].take();
            let frame = |node: &Json| rect(&node["frame"], ["x", "y", "width", "height"]);
            let mut shown: Vec<_> = nodes.as_array().unwrap().iter().map(frame).collect();
            for (frame, may_merge) in expected {
                let at = shown.iter().position(|shown| *shown == frame);
                assert!(at.is_some() || may_merge, "{file:?} lacks {frame:?}");
                checked += at.map(|at| shown.remove(at)).iter().count();
            }
            assert!(shown.len() <= 3, "{file:?} has more than the owners of markers: {shown:?}");
        }
        assert!(checked > 300, "{checked}");
    }

    #[ignore = "needs the recordings"]
    fn each_switch_has_the_name_of_its_app_and_its_state(route) {
        let mac = Mac::new(route, recording("system-settings-screen-recording"));
        let text = mac.run("diff snapshot -i").stdout;
        assert!(text.contains(r#"[checkbox] "Terminal" = on"#), "{text}");
        assert!(text.contains(r#"[checkbox] "Google Chrome.app.bundle" = off"#), "{text}");
        assert_eq!(mac.result("uncheck Terminal")["delivery"], "verified");
        assert_eq!(column(&json!(mac.events()), "identifier"), json!(["Terminal_Toggle"]));
        assert_eq!(mac.run("diff snapshot -i").text().lines().count(), 5);
        assert_eq!(mac.error("uncheck Gemini")["code"], "AMBIGUOUS");
    }
}
