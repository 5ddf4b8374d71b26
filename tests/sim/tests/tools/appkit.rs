//! Apps, windows, displays, the session and the pasteboard, through the bridge.

use macos_agent_sim::desktop::{Display, PLAIN_TEXT, Rect};
use serde_json::json;

use crate::mac::{EDITOR, Mac, VIEWER};

const ACTIVATE_VIEWER: &str =
    "$.NSRunningApplication.runningApplicationWithProcessIdentifier(200).activateWithOptions(2)";

#[test]
fn the_window_list_has_titles_only_with_screen_recording() {
    let mac = Mac::new();
    let script = "ObjC.deepUnwrap(ObjC.castRefToObject($.CGWindowListCopyWindowInfo(17, 0)))
        .filter((window) => window.kCGWindowLayer === 0)
        .map((window) => [window.kCGWindowNumber, window.kCGWindowBounds.X, window.kCGWindowName ?? 'absent'])";
    assert_eq!(
        mac.eval(script),
        json!([[101, 100, "Draft"], [201, 300, "Photo"]])
    );
    mac.change(|machine| machine.host.screen_recording = false);
    assert_eq!(
        mac.eval(script),
        json!([[101, 100, "absent"], [201, 300, "absent"]])
    );
}

#[test]
fn the_frontmost_app_goes_stale_within_one_process() {
    let script = format!(
        "const front = () => $.NSWorkspace.sharedWorkspace.frontmostApplication.processIdentifier;
        const seen = [front()];
        {ACTIVATE_VIEWER};
        seen.push(front());
        $.NSRunLoop.currentRunLoop.runUntilDate($.NSDate.date);
        [...seen, front()]"
    );
    let mac = Mac::new();
    assert_eq!(mac.eval(&script), json!([EDITOR, EDITOR, EDITOR]));
    assert_eq!(mac.eval(&script)[0], VIEWER);
    let mac = Mac::with(json!({"osascript": {"run_loop_refreshes_workspace": true}}));
    assert_eq!(mac.eval(&script), json!([EDITOR, EDITOR, VIEWER]));
}

#[test]
fn an_activation_request_can_be_ignored_while_the_fallbacks_work() {
    let mac = Mac::with(json!({"osascript": {"activation_requests_ignored": true}}));
    assert_eq!(mac.eval(ACTIVATE_VIEWER), true);
    assert_eq!(mac.front_pid(), EDITOR);
    mac.run(&["open", "-b", "com.example.viewer"]).ok();
    assert_eq!(mac.front_pid(), VIEWER);
    mac.bare(
        "void (Application('System Events').processes.whose({unixId: 100})[0].frontmost = true)",
    )
    .ok();
    assert_eq!(mac.front_pid(), EDITOR);
}

#[test]
fn an_app_has_several_names_and_may_lack_a_bundle_id() {
    let mut apps = crate::mac::apps();
    apps[0]["app"] = json!({"name": "計算機", "bundle_name": "Calculator", "pid": EDITOR});
    let script = "const app = $.NSWorkspace.sharedWorkspace.runningApplications.js.find((app) => app.processIdentifier === 100);
        [app.localizedName.js, app.bundleURL.lastPathComponent.js, app.bundleIdentifier.isNil(), app.activationPolicy,
         Application('System Events').processes.whose({unixId: 100})[0].name()]";
    let expected = json!(["計算機", "Calculator.app", true, "0", "Calculator"]);
    assert_eq!(Mac::from_file(json!({"apps": apps})).eval(script), expected);
}

#[test]
fn screens_count_from_the_bottom_left_and_can_misreport_their_scale() {
    let mac = Mac::new();
    let frame = Rect::new(-800.0, -100.0, 800.0, 600.0);
    mac.change(|machine| {
        machine.displays.push(Display {
            frame,
            scale: 2.0,
            reported_scale: Some(1.0),
        })
    });
    let script = "const screen = $.NSScreen.screens.objectAtIndex(1); [screen.frame.origin, screen.backingScaleFactor]";
    assert_eq!(mac.eval(script), json!([{"x": -800, "y": 940}, 1]));
}

#[test]
fn the_probes_report_the_session_without_a_prompt() {
    let mac = Mac::new();
    let script = "ObjC.import('Carbon');
        for (const name of ['CGPreflightScreenCaptureAccess', 'IsSecureEventInputEnabled']) ObjC.bindFunction(name, ['bool', []]);
        [ObjC.deepUnwrap(ObjC.castRefToObject($.CGSessionCopyCurrentDictionary())).CGSSessionScreenIsLocked,
         $.CGPreflightScreenCaptureAccess(), $.IsSecureEventInputEnabled()]";
    assert_eq!(mac.eval(script), json!([null, true, false]));
    mac.change(|machine| {
        (machine.locked, machine.secure_input) = (true, true);
        machine.host.screen_recording = false;
    });
    assert_eq!(mac.eval(script), json!([true, false, true]));
    assert!(mac.prompts().is_empty());
}

#[test]
fn the_pasteboard_is_restored_only_from_copies_of_its_items() {
    let mac = Mac::new();
    let items = vec![
        vec![
            ("public.png".to_owned(), vec![0, 255, 7]),
            (PLAIN_TEXT.to_owned(), b"alt".to_vec()),
        ],
        vec![("public.html".to_owned(), b"<b>".to_vec())],
    ];
    mac.desktop().clipboard_mut().replace(items.clone());
    let script = "const board = $.NSPasteboard.generalPasteboard, old = board.pasteboardItems.js;
        const copies = old.map((item) => {
            const twin = $.NSPasteboardItem.alloc.init;
            for (const type of item.types.js) twin.setDataForType(item.dataForType(type), type);
            return twin;
        });
        const unowned = board.setStringForType('new', $.NSPasteboardTypeString), before = board.changeCount;
        [unowned, board.clearContents - before, old[0].types.count,
         /already associated/.test(thrown(() => board.writeObjects($(old)))), board.writeObjects($(copies))]";
    assert_eq!(mac.eval(script), json!([false, 1, "0", true, true]));
    assert_eq!(mac.desktop().clipboard().items, items);
}
