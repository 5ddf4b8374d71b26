//! Trees and apps that could hold Hammerspoon's only thread for ever.

use super::requests::*;
use crate::harness::*;
use std::fs;

#[test]
fn a_thousand_levels_are_walked() {
    // Built as text: `serde_json` values recurse.
    let group = r#"{"attributes":{"AXRole":"AXGroup"},"children":["#;
    let nested = group.repeat(1000) + &"]}".repeat(1000);
    let dir = tempfile::tempdir().unwrap();
    let file = dir.path().join("deep.json");
    let outline = desktop_of([json!("NESTED")]).to_string();
    fs::write(&file, outline.replace("\"NESTED\"", &nested)).unwrap();
    let tree = tree(
        &Mac::new(Route::Hammerspoon, file),
        json!({"handles": true, "max_depth": 5000}),
    );
    assert_eq!((nodes(&tree).len(), &tree["stopped"]), (1001, &Json::Null));
}

#[test]
fn a_hundred_thousand_children_are_counted_and_cut_off() {
    let leaf = json!({"attributes": {"AXRole": "AXImage"}});
    let mac = mac_with([element("AXGroup", "", BOX).children(vec![leaf; 100_000])]);
    let tree = tree(&mac, json!({"max_nodes": 50, "handles": true}));
    assert_eq!(
        (nodes(&tree).len(), &tree["stopped"]),
        (50, &json!("nodes"))
    );
    assert_eq!(tree["nodes"][1]["children"], 100_000);
}

#[test]
fn a_ten_megabyte_value_is_cut() {
    let mac = mac_with([element("AXTextArea", "", BOX).with("AXValue", "é".repeat(5 << 20))]);
    let node = &tree(&mac, json!({"value_limit": 3}))["nodes"][1];
    assert_eq!(node["value"], "ééé");
    assert_eq!(node["value_cut"], true);
}

#[test]
fn a_frozen_app_is_given_up_before_the_deadline() {
    // Only a reply can say this. The default AX timeout of 6 s would end every trial in `timeout`,
    // so the deadline must not grow.
    let (result, mac) = with_enough_time(|_| {
        let mac = mac_with_button();
        mac.answer(json!([{"op": "hello"}]));
        mac.apply(json!({"freeze": {"app": "Demo"}}));
        let result = mac.serve(&request(press_save(), 4000));
        (failure(&result).0 != "timeout").then_some((result, mac))
    });
    assert_eq!(failure(&result), ("not_responding".into(), false));
    let listing = mac.answer(json!([{"op": "windows"}]));
    assert_eq!(listing["unresponsive"], json!([EDITOR]));
}

#[test]
fn an_app_that_freezes_during_a_walk_leaves_what_was_read() {
    // As above, the deadline stays below the default AX timeout.
    let (result, mac) = with_enough_time(|_| {
        let mac = mac_with(vec![element("AXButton", "Save", BOX); 40]);
        mac.answer(json!({"op": "hello"}));
        mac.sim.before_ax_call(|machine, number| {
            if number == 40 {
                let freeze = json!({"freeze": {"app": "Demo"}});
                machine.desktop().apply(freeze).unwrap();
            }
        });
        let read = json!([wire::read(json!({}))]);
        let result = mac.serve(&request(read, 5000)).remove(0);
        (result["failed"]["kind"] != "timeout").then_some((result, mac))
    });
    let tree = &result["tree"];
    assert_eq!(tree["stopped"], "not_responding");
    assert!((2..40).contains(&nodes(tree).len()), "{tree}");
    assert_eq!(mac.sim.counters().ax_calls, 40);
}
