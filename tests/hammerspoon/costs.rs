//! What walks and guards cost in AX calls.

use super::requests::*;
use crate::harness::*;

fn rows(count: usize) -> impl Iterator<Item = Json> {
    (0..count).map(|number| {
        let text = element("AXStaticText", "", BOX).with("AXValue", format!("Item {number}"));
        element("AXGroup", "", BOX).children([text, element("AXButton", "Delete", BOX)])
    })
}

fn snapshot_plan() -> Json {
    json!({
        "roots": "front", "handles": true,
        "viewport": {"rows": 3, "each": 40, "total": 400},
    })
}

#[test]
fn a_selector_walk_of_200_nodes_leaves_room_for_a_gated_click() {
    let buttons = (0..199).map(|_| element("AXButton", "Delete", BOX));
    for content in [Vec::from_iter(buttons), Vec::from_iter(rows(66))] {
        let mac = mac_with(content);
        let fields = [
            "title",
            "description",
            "identifier",
            "value",
            "enabled",
            "frame",
        ];
        let plan = json!({"role": "AXButton", "fields": fields, "context": true, "handles": true});
        let (tree, calls) = mac.ax_calls_of(|| tree(&mac, plan));
        assert!(nodes(&tree).len() >= 199);
        assert!(calls <= 450, "{calls}");
    }
}

#[test]
fn a_press_by_handle_costs_three_calls() {
    let mac = mac_with_button();
    let tree = tree(&mac, json!({"handles": true}));
    let mut ops = press_save();
    ops[0]["guard"]["handle"] = json!({"epoch": tree["epoch"], "id": tree["nodes"][1]["handle"]});
    assert_eq!(mac.ax_calls_of(|| mac.answer(ops)), (json!("done"), 3));
}

#[test]
#[ignore = "needs the recorded trees"]
fn the_largest_recording_is_read_within_its_budgets() {
    let mac = Mac::new(Route::Hammerspoon, recording("web-api-reference"));
    let cost = |plan| {
        let (tree, calls) = mac.ax_calls_of(|| tree(&mac, plan));
        println!("{calls} AX calls for {} nodes", nodes(&tree).len());
        (calls, nodes(&tree).len() as u64)
    };
    let (calls, count) = cost(json!({"role": "AXLink", "context": true}));
    assert_eq!(count, 29_745);
    assert!(calls <= 3 * count);
    assert!(cost(json!({"role": "AXLink", "context": true, "stop_after": 5})).0 <= 1000);
    assert!(cost(snapshot_plan()).0 <= 4000);
}
