//! What is in the way is read first.

use super::*;

/// An app that takes 2 ms for every answer, with 2,000 cells before `last`.
fn slow_grid(route: Route, last: Json) -> Mac {
    let cells = json!({"role": "AXCell", "description": "cell {i}", "value": "7", "repeat": 20, "size": [25, 3]});
    let rows = json!({"role": "AXRow", "layout": "row", "repeat": 100, "size": [0, 3], "children": [cells]});
    let content = json!([button("Erase").with("identifier", "toolbar"), {"role": "AXTable", "children": [rows]}, last]);
    let print = control("AXMenuItem", "Print").with("identifier", "print");
    let roots = json!([
        plain_window("Ledger", content),
        menu_bar("File", json!([print]))
    ]);
    let root = json!({"role": "AXApplication", "children": roots, "faults": [{"blocks_ms": 2}]});
    Mac::new(route, json!({"app": {"name": "Editor"}, "root": root}))
}

on_routes! { [fixture, hammerspoon, jxa]
    fn a_sheet_is_read_before_a_slow_grid(route) {
        let erase = button("Erase").with("identifier", "sheet");
        let sheet = json!({"role": "AXSheet", "frame": [200, 120, 300, 120], "children": [button("Cancel"), erase]});
        let mac = slow_grid(route, sheet);
        mac.result("--timeout-ms 1500 click Erase --no-changes");
        assert_eq!(pressed(&mac), ["sheet"]);
    }

    fn a_slow_window_does_not_hide_the_menus(route) {
        let mac = slow_grid(route, text("Total"));
        mac.result("--timeout-ms 1500 menu click 'File > Print' --no-changes");
        assert_eq!(pressed(&mac), ["print"]);
    }

    fn a_modal_window_is_a_dialog_and_blocks_the_others(route) {
        let buttons = json!([button("Cancel").with("identifier", "cancel"), button("OK")]);
        let modal = plain_window("Rename", buttons).with("subrole", "AXFloatingWindow").with("AXModal", true);
        let mac = with_roots(route, json!([modal, plain_window("Mixer", json!([button("Play")]))]));
        let behind = mac.run("click Play --window-title-contains Mixer --timeout 200");
        assert_holds(behind.failure(1), &["behind", "\"Rename\""]);
        assert_untouched(&mac);
        mac.result("dialog dismiss");
        assert_eq!(pressed(&mac), ["cancel"]);
    }

    fn a_modal_dialog_in_a_page_takes_the_click(route) {
        let send = |identifier: &str, y| web(button("Send").with("identifier", identifier), [220, y, 80, 20], &["AXPress"]);
        let dialog = web_box("AXGroup", [200, 200, 300, 100], json!([send("dialog", 220)]));
        let dialog = dialog.with("subrole", "AXApplicationDialog").with("AXModal", true);
        let mac = page(route, "Mail", json!([send("page", 130), dialog]));
        mac.result("click Send");
        assert_eq!(pressed(&mac), ["dialog"]);
    }

    fn a_popover_beside_its_window_is_seen(route) {
        let share = button("Share").with("on", json!({"AXPress": {"show": "#popover"}}));
        let popover = json!({"role": "AXPopover", "name": "popover", "hidden": true, "frame": [300, 150, 200, 100], "children": [button("Copy Link")]});
        let mac = with_roots(route, json!([plain_window("Photo", json!([share])), popover]));
        assert_holds(mac.run("click Share").text(), &["\"Copy Link\""]);
        assert_holds(mac.run("snapshot").text(), &["\"Copy Link\""]);
    }

    fn a_menu_that_is_part_of_a_page_blocks_nothing(route) {
        let item = web(control("AXMenuItem", "Shop"), [120, 130, 80, 20], &["AXPress"]);
        let menu = web_box("AXMenu", [120, 130, 80, 20], json!([item]));
        let mac = page(route, "Store", json!([menu, web_text("Offers", [300, 130, 80, 20])]));
        assert_holds(mac.run("snapshot").text(), &["\"Shop\"", "\"Offers\""]);
    }
}
