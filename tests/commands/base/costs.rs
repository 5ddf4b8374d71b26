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

on_routes! { [hammerspoon, jxa]
    fn a_gated_click_among_200_nodes_takes_two_processes(route) {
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
            assert_eq!((&result["delivery"], spawns), (&json!("verified"), 2));
            assert!(calls <= if route == Route::Jxa { 330 } else { 550 }, "{calls}");
        }
    }

    fn a_verb_with_its_diff_takes_four_processes(route) {
        let mac = Mac::new(route, editor(json!([checkbox("Wrap"), checkbox("Ruler")])));
        let (result, spawns, _) = cost(&mac, "click Wrap");
        assert_says(&result["changes"], "= on");
        assert!(is_on(&mac, "Wrap") && spawns <= 4, "{spawns}");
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
