//! `hs.application`, `hs.window`, `hs.screen` and the session.

use serde_json::json;

use crate::mac::{Mac, VIEWER, app, node};

#[test]
fn finding_an_app_is_loose() {
    let named = |name, pid| app(name, pid, node("AXWindow", "Notes", [0, 0, 9, 9]), vec![]);
    let mac = Mac::from_file(json!({"apps": [named("Xcode", 100), named("Code", 200)]}));
    mac.gives(&[
        ("hs.application.get('Code'):name()", "Xcode"),
        ("hs.application.find('Code', true):name()", "Code"),
        ("hs.application.find('com.example.code'):pid()", "200"),
        (
            "getmetatable(hs.application.get('notes')).__type",
            "hs.window",
        ),
        (
            "select('#', hs.application.find('absent')), hs.application.applicationForPID(9)",
            "0\tnil",
        ),
    ]);
    mac.raises(&[("hs.application.find('[')", "malformed pattern")]);
}

#[test]
fn the_frontmost_app_has_both_outcomes_within_a_chunk() {
    let front = "hs.application.frontmostApplication():name()";
    let activate = format!("hs.application.applicationForPID(200):activate() return {front}");
    let mac = Mac::new();
    mac.gives(&[(&activate, "Editor"), (front, "Viewer")]);
    assert_eq!(mac.front_pid(), VIEWER);
    Mac::with(json!({"hs": {"stale_workspace": false}})).gives(&[(&activate, "Viewer")]);
}

#[test]
fn windows_cost_calls_and_hide_their_failures() {
    let mac = Mac::new();
    mac.lua("app = hs.application.applicationForPID(100) window = app:mainWindow()");
    mac.costs(&[
        ("app:name(), app:kind(), window:id(), hs.window.list(), hs.application.runningApplications()", 0),
        ("app:isFrontmost(), window:title()", 2),
        ("app:allWindows()", 2),
        ("window:frame()", 2),
        ("hs.window.focusedWindow()", 3),
    ]);
    mac.gives(&[
        (
            "window:id(), window:frame().w, rawget(window:frame(), 'w')",
            "101\t400.0\tnil",
        ),
        (
            "hs.window.list()[1].kCGWindowName, hs.window.orderedWindows()[2]:title()",
            "Draft\tPhoto",
        ),
    ]);
    mac.chunk("coroutine.wrap(hs.window.list)()")
        .is_not_modelled("in a coroutine");
    mac.apply(json!({"freeze": {"app": "Editor"}}));
    mac.lua("hs.window.timeout(0.001)");
    mac.gives(&[(
        "#window:title(), window:frame().w, #app:allWindows(), app:activate()",
        "0\t0.0\t0\tfalse",
    )]);
}

#[test]
fn at_most_100_windows_are_listed() {
    let windows = vec![node("AXWindow", "W", [0, 0, 9, 9]); 101];
    let root = json!({"attributes": {"AXRole": "AXApplication"}, "children": windows});
    let mac = Mac::from_file(json!({"apps": [{"app": {"name": "A", "pid": 100}, "root": root}]}));
    mac.gives(&[("#hs.application.applicationForPID(100):allWindows()", "100")]);
}

#[test]
fn a_minimized_window_leaves_the_window_servers_list() {
    Mac::new().gives(&[(
        "hs.window.get(101):minimize() return #hs.window.list(true), #hs.window.allWindows()",
        "1\t2",
    )]);
}

#[test]
fn an_animated_move_reports_its_target_before_it_happens() {
    let mac = Mac::new().with_elements();
    mac.gives(&[(
        "window:asHSWindow():setFrame({ 5, 5, 400, 300 }):frame().x, window.AXPosition.x",
        "5.0\t100.0",
    )]);
    mac.wait_until(|mac| mac.lua("window.AXPosition.x") == "5.0");
}

#[test]
fn a_menu_title_is_also_a_regex() {
    let parent = |role, title, children| {
        let mut parent = node(role, title, [0, 0, 50, 20]);
        parent["children"] = children;
        parent
    };
    let items = ["Save As", "Save.*"].map(|title| node("AXMenuItem", title, [0, 20, 50, 20]));
    let file = parent(
        "AXMenuBarItem",
        "File",
        json!([parent("AXMenu", "", json!(items))]),
    );
    let root = parent(
        "AXApplication",
        "A",
        json!([parent("AXMenuBar", "", json!([file]))]),
    );
    let mac = Mac::from_file(json!({"apps": [{"app": {"name": "A", "pid": 100}, "root": root}]}));
    mac.gives(&[
        ("app = hs.application.applicationForPID(100)", ""),
        (
            "app:getMenuItems()[1].AXChildren[1][2].AXTitle, app:findMenuItem({ 'File', 'Open' })",
            "Save.*\tnil",
        ),
        (
            "app:selectMenuItem('Save.*', false), app:selectMenuItem({ 'File', 'Save.*' })",
            "true\ttrue",
        ),
    ]);
    let pressed: Vec<_> = mac
        .events_of("action")
        .into_iter()
        .filter_map(|event| event.label)
        .collect();
    assert_eq!(pressed, ["Save As", "Save.*"]);
}

#[test]
fn the_machines_state_is_visible() {
    let state = "hs.caffeinate.sessionProperties().CGSSessionScreenIsLocked, hs.screenRecordingState(), \
        hs.eventtap.isSecureInputEnabled()";
    let mac = Mac::new();
    mac.gives(&[
        (state, "nil\ttrue\tfalse"),
        ("hs.screen.mainScreen():frame().y > 0", "true"),
    ]);
    mac.change(|machine| {
        (
            machine.locked,
            machine.secure_input,
            machine.displays[0].scale,
        ) = (true, true, 2.0);
    });
    mac.gives(&[
        (state, "true\tfalse\ttrue"),
        ("hs.screen.primaryScreen():currentMode().scale", "2.0"),
    ]);
}
