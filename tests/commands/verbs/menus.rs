//! Menus, pop-up buttons and dialogs.

use crate::commands::scene::*;
use crate::harness::*;

const NOTES: &str = "/Users/demo/Documents/Reports/notes.txt";

fn open_menus(mac: &Mac) -> usize {
    mac.inspect(|desktop| {
        let has_area = |id: &_| matches!(desktop.peek(*id, "AXFrame"), Some(macos_agent_sim::desktop::Value::Rect(r)) if r.w > 0.0);
        desktop.find(json!({"role": "AXMenu"})).unwrap().into_iter().filter(has_area).count()
    })
}

fn alert(buttons: &[Json]) -> Json {
    let question = [json!({"role": "AXStaticText", "value": "Wirklich?"})];
    editor(json!([{"role": "AXSheet", "children": ([&question, buttons].concat())}]))
}

on_routes! { [fixture, hammerspoon, jxa]
    fn a_miss_lists_the_items_and_leaves_no_menu_open(route) {
        let mac = Mac::new(route, "demo");
        for (command, listed) in [
            ("'File > Exprot' --app Preview", "Export"),
            ("'File > Export' --app Preview", "TIFF…"),
            ("Nowhere --app Preview", "File"),
        ] {
            assert_says(&mac.error(&format!("menu click {command} --timeout 0"))["message"], listed);
        }
        // An app may fill a menu only as it opens, so a miss looks there too.
        assert_eq!(drain(&mac), ["action AXPress File", "action AXCancel"]);
        assert_eq!(open_menus(&mac), 0);

        let miss = mac.error("select 'Require password' --option Soon --app 'System Settings'");
        assert_says(&miss["message"], "After 5 minutes");
        assert_eq!(open_menus(&mac), 0);

        mac.result("right-click invoice.pdf --app Finder --no-changes");
        assert_eq!(open_menus(&mac), 1);
        let tags = mac.result("menu list Tags --app Finder");
        assert_eq!(column(&tags["items"], "label"), json!(["Red", "Green", "Blue"]));
        assert_eq!(mac.error("menu click 'Tags > Pink' --app Finder --timeout 0")["code"], "NOT_FOUND");
        assert_eq!(open_menus(&mac), 0);
    }

    fn a_menu_that_exists_only_while_open_is_opened(route) {
        let menu = json!({"role": "AXMenu", "quirks": {"transient": true}, "children": [control("AXMenuItem", "Report…")]});
        let bar = json!({"role": "AXMenuBar", "children": [control("AXMenuBarItem", "Recent").children([menu])]});
        let root = json!({"role": "AXApplication", "children": [bar]});
        let mac = Mac::new(route, json!({"app": {"name": "Tray"}, "root": root}));
        mac.result("menu click 'Recent > report...' --no-changes");
        assert_eq!(drain(&mac), ["action AXPress Recent", "action AXPress Report…"]);
        assert_eq!(mac.error("menu click 'Recent > Other'")["code"], "NOT_FOUND");
        assert_eq!(open_menus(&mac), 0);
    }

    fn a_file_is_never_replaced_without_being_told_to(route) {
        let mac = Mac::new(route, "demo");
        let old = mac.file(NOTES);
        mac.result("fill Document --text New --app TextEdit --no-changes");
        mac.result("press cmd+s --app TextEdit --no-changes");
        assert_says(&mac.error(&format!("dialog file --path {NOTES} --app TextEdit"))["hints"], "--replace");
        assert_eq!(mac.file(NOTES), old);
        assert_eq!(mac.error("dialog file --path /nowhere/a.txt --app TextEdit")["code"], "NOT_FOUND");
        let saved = mac.result("dialog file --path /tmp/a.txt --app TextEdit --no-changes");
        assert_has(&saved, json!({"panel": "save", "replaced": false}));
        assert_eq!(mac.file("/tmp/a.txt").unwrap(), "New");
    }

    fn an_alert_is_answered_in_any_language_or_not_at_all(route) {
        let button = |title: &str, shortcut: &str| control("AXButton", title).with("shortcut", shortcut);
        let mac = Mac::new(route, alert(&[button("Abbrechen", "escape"), button("Löschen", "return")]));
        assert_eq!(mac.result("dialog accept --no-changes")["question"], "Wirklich?");
        mac.result("dialog dismiss --no-changes");
        assert_eq!(drain(&mac), ["action AXPress Löschen", "action AXPress Abbrechen"]);

        let unclear = Mac::new(route, alert(&[control("AXButton", "Links"), control("AXButton", "Rechts")]));
        assert_eq!(unclear.error("dialog accept")["code"], "AMBIGUOUS");
        assert_untouched(&unclear);
    }

    fn an_open_panel_is_sent_to_the_file(route) {
        let chosen = json!([{"write_file": {"path": "/opened", "text": "{#chosen}"}}, {"remove": "#panel"}]);
        let went = json!([{"set": {"target": "#chosen", "value": "{self}"}}, {"remove": "#go"}]);
        let go = json!({"role": "AXSheet", "name": "go", "children": [{"role": "AXTextField", "on": {"AXConfirm": went}}]});
        let panel = json!({
            "role": "AXSheet", "name": "panel", "identifier": "open-panel",
            "on": {"key:cmd+shift+g": {"insert": {"into": "self", "node": go}}},
            "children": [
                {"role": "AXStaticText", "name": "chosen", "value": "-"},
                control("AXButton", "Cancel"),
                control("AXButton", "Open").with("on", json!({"AXPress": chosen})),
            ],
        });
        let mac = Mac::new(route, editor(json!([panel])));
        assert_eq!(mac.result("dialog file --path /a/b.txt --no-changes")["panel"], "open");
        assert_eq!(mac.file("/opened").unwrap(), "/a/b.txt");
    }
}

#[test]
fn the_menu_of_a_pop_up_starts_closed_although_it_has_a_frame() {
    let menu = element("AXMenu", "", [110, 150, 80, 20]).children([element(
        "AXMenuItem",
        "Large",
        [110, 150, 80, 20],
    )]);
    let popup = element("AXPopUpButton", "Size", [110, 130, 80, 20]).children([menu]);
    let mac = Mac::new(Route::Fixture, editor(json!([popup])));
    assert_eq!(open_menus(&mac), 0);
    assert_eq!(
        mac.result("select Size --option Large --no-changes")["delivery"],
        "verified"
    );
}

#[test]
fn a_sole_button_is_not_pressed_for_the_opposite_answer() {
    for (title, answer) in [("Cancel", "accept"), ("Restart Now", "dismiss")] {
        let mac = Mac::new(Route::Fixture, alert(&[control("AXButton", title)]));
        assert_eq!(
            mac.error(&format!("dialog {answer}"))["delivery"],
            "not_sent"
        );
        assert_untouched(&mac);
    }
}
