//! Processes and AX calls, as the simulator counts them once the Lua modules are loaded.

use crate::harness::*;
use crate::scene::*;

/// The result, the processes and the AX calls of a command line.
fn cost(mac: &Mac, line: &str) -> (Json, usize, u64) {
    mac.result("apps list");
    let before = (mac.spawns(), mac.sim.counters().ax_calls);
    let result = mac.result(line);
    let (spawns, calls) = (
        mac.spawns() - before.0,
        mac.sim.counters().ax_calls - before.1,
    );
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
