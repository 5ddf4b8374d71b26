//! Processes and AX calls, as the simulator counts them once the Lua modules are loaded.

use crate::commands::scene::*;
use crate::harness::*;

/// The result, the processes and the AX calls of a command line.
fn cost(mac: &Mac, line: &str) -> (Json, usize, u64) {
    mac.result("apps list");
    let before = mac.spawns();
    let (result, calls) = mac.ax_calls_of(|| mac.result(line));
    let spawns = mac.spawns() - before;
    println!(
        "{:?}: {spawns} processes, {calls} AX calls: {line}",
        mac.route
    );
    (result, spawns, calls)
}

fn ref_of(mac: &Mac, label: &str) -> String {
    let shot = mac.result("snapshot");
    let mut nodes = shot["nodes"].as_array().unwrap().iter();
    nodes.find(|node| node["label"] == label).unwrap()["ref"]
        .as_str()
        .unwrap()
        .into()
}

/// 400 cells among a few controls, and a menu bar.
fn sheet_of_cells() -> Json {
    let cell = json!({"role": "AXCell", "description": "c{i}", "repeat": 20, "size": [20, 10]});
    let row = json!({"role": "AXRow", "layout": "row", "repeat": 20, "size": [0, 10], "children": [cell]});
    let sheet = json!({"role": "AXSheet", "name": "sheet", "hidden": true, "children": [control("AXButton", "OK")]});
    let ask =
        control("AXButton", "Ask").with("on", json!({"AXPress": {"show": {"name": "sheet"}}}));
    let menu = |item| json!([{"role": "AXMenu", "children": [control("AXMenuItem", item)]}]);
    let font = control("AXPopUpButton", "Font").with("children", menu("Serif"));
    let content = json!([ask, {"role": "AXGroup", "children": [font]}, {"role": "AXTable", "children": [row]}, control("AXButton", "Add"), sheet]);
    let bar = json!({"role": "AXMenuBar", "children": [control("AXMenuBarItem", "File").with("children", menu("Save"))]});
    let window = json!({"role": "AXWindow", "title": "Sheet", "frame": [0, 30, 800, 600], "children": content});
    json!({"app": {"name": "Editor"}, "root": {"role": "AXApplication", "children": [window, bar]}})
}

on_routes! { [hammerspoon, jxa]
    fn a_gated_click_among_200_nodes_takes_two_requests(route) {
        let submit = control("AXButton", "Submit")
            .with("AXFocused", false)
            .with("on", json!({"AXPress": {"focus": "self"}}));
        let buttons = json!([control("AXButton", "Item {i}").with("repeat", 198)]);
        let rows = json!([people(&["Ann"; 66])]);
        for mut content in [buttons, rows] {
            content.as_array_mut().unwrap().push(submit.clone());
            let mac = Mac::new(route, editor(content));
            assert_eq!(mac.count(json!({"in": labelled("Draft")})), 199);
            let (result, spawns, calls) = cost(&mac,
                "ax click --app Editor --role AXButton --title-contains Submit --gate-app-active \
                 --gate-window-present --gate-ax-unique --postcondition-focused true \
                 --wait-timeout-ms 2000 --wait-poll-ms 75",
            );
            assert_eq!((&result["delivery"], spawns), (&json!("verified"), if route == Route::Jxa { 1 } else { 2 }));
            assert!(calls <= if route == Route::Jxa { 330 } else { 550 }, "{calls}");
        }
    }

    fn a_verb_with_its_diff_reads_each_element_s_actions_once(route) {
        let mac = Mac::new(route, editor(json!([checkbox("Wrap"), people(&["Ann"; 66])])));
        let (result, spawns, calls) = cost(&mac, "click Wrap");
        assert_says(&result["changes"], "= on");
        let most = if route == Route::Jxa { (1, 900) } else { (3, 1300) };
        assert!(is_on(&mac, "Wrap") && spawns <= most.0 && calls <= most.1, "{spawns}, {calls}");
    }

    fn a_ref_or_a_menu_without_changes_does_not_walk_the_window(route) {
        let mac = Mac::new(route, sheet_of_cells());
        let reference = ref_of(&mac, "Add");
        for line in [&format!("click {reference}"), "menu click File>Save", &format!("click {reference}")] {
            let (_, _, calls) = cost(&mac, &format!("{line} --no-changes"));
            assert!(calls <= 150, "{line}: {calls}");
        }
        assert!(cost(&mac, "menu list File").2 <= 150);
        let pressed = mac.events().into_iter().filter(|event| event["name"] == "AXPress");
        assert_eq!(pressed.count(), 3);
    }

    fn a_ref_without_changes_still_sees_what_lies_over_it(route) {
        for opener in ["Ask", "Font"] {
            let mac = Mac::new(route, sheet_of_cells());
            let (add, opener) = (ref_of(&mac, "Add"), ref_of(&mac, opener));
            mac.run(&format!("click {opener} --no-changes"));
            assert_says(&mac.error(&format!("click {add} --no-changes --timeout 0")), "is behind");
        }
    }

    fn a_window_too_slow_to_read_shows_only_changes_that_were_seen(route) {
        let mut desktop = sheet_of_cells();
        desktop["root"]["faults"] = json!([{"blocks_ms": 5}]);
        let mac = Mac::new(route, desktop);
        let changes = &mac.result("click Ask --timeout-ms 1500")["changes"];
        assert_says(changes, "OK");
        assert!(!changes.to_string().contains("[cell]") && changes["removed"] == 0, "{changes}");
    }

    fn refs_that_are_stored_apart_still_work(route) {
        let boxes = checkbox("Box {i}").with("repeat", 150).with("size", json!([2, 2]));
        let window = json!({"role": "AXWindow", "frame": [0, 30, 800, 800], "children": [boxes, {"role": "AXButton", "title": "B{i}", "repeat": 60, "frame": [700, 40, 20, 20]}]});
        let mac = Mac::new(route, json!({"app": {"name": "Editor"}, "root": window}));
        let reference = ref_of(&mac, "Box 60");
        assert!(files_below(&mac.home()).iter().any(|file| file.to_string_lossy().contains("refs-of-")));
        mac.result(&format!("click {reference}"));
        assert!(is_on(&mac, "Box 60"));
        assert_eq!(ref_of(&mac, "Box 60"), reference);
    }

    #[ignore = "needs the recordings"]
    fn a_snapshot_and_a_click_on_the_largest_recording_cost_only_what_shows(route) {
        let mac = Mac::new(route, recording("web-api-reference"));
        let (shot, spawns, calls) = cost(&mac, "snapshot -i");
        assert_eq!((&shot["complete"], spawns), (&json!(true), 1));
        assert!(calls <= if route == Route::Jxa { 1500 } else { 4000 }, "{calls}");
        assert!(mac.run("snapshot -i").text().len() <= 2000);

        let mut nodes = shot["nodes"].as_array().unwrap().iter();
        let link = nodes.rfind(|node| node["role"] == "link").unwrap();
        let reference = link["ref"].as_str().unwrap();
        let (_, spawns, calls) = cost(&mac, &format!("ax click --ref {reference}"));
        assert!(spawns == 1 && calls <= 150, "{spawns} processes, {calls} AX calls");
        assert_has(&json!(mac.events()), json!([{"name": "AXPress", "role": "AXLink"}]));
    }

    #[ignore = "needs the recordings"]
    fn the_links_of_the_largest_recording_are_listed_within_budget(route) {
        let mac = Mac::new(route, recording("web-api-reference"));
        let (all, spawns, calls) = cost(&mac, "ax list --role AXLink --timeout-ms 600000");
        let links = all["nodes"].as_array().unwrap();
        assert_eq!((links.len(), spawns), (mac.count(json!({"role": "AXLink"})), 1));
        let per_node = if route == Route::Jxa { 1.3 } else { 3.0 };
        assert!(calls as f64 <= per_node * 29_745.0, "{calls}");
        let (first, _, calls) = cost(&mac, "ax list --role AXLink --limit 5");
        assert_eq!(first["nodes"], json!(links[..5]));
        assert!(calls <= 1000, "{calls}");
        let last = links.last().unwrap()["node_id"].as_str().unwrap();
        let (role, _, calls) = cost(&mac, &format!("ax attr get --node-id {last} --name AXRole"));
        assert!(role["value"] == "AXLink" && calls <= 3000, "{calls}");
    }
}

/// A slow machine can only lower these counts.
#[test]
fn a_quiet_wait_walks_four_times_and_makes_no_ax_call_in_between() {
    let mac = Mac::new(Route::Hammerspoon, editor(json!([people(&["Ann"; 66])])));
    let cost_of_waiting = |ms: u64| {
        let (before, line) = (mac.spawns(), format!("wait --text Never --timeout {ms}"));
        let (error, calls) = mac.ax_calls_of(|| mac.error(&line));
        assert_eq!(error["code"], "TIMEOUT");
        (mac.spawns() - before, calls)
    };
    mac.result("apps list");
    let (walks, one_walk) = cost_of_waiting(0);
    assert_eq!(walks, 1);
    let (spawns, calls) = cost_of_waiting(5000);
    assert!(spawns <= 4 + 50, "{spawns}");
    assert!(calls <= 4 * one_walk, "{calls} against {one_walk}");
}
