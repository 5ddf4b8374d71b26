//! The fields of a node that only some roles have.

use super::*;
use crate::harness::*;
use macos_agent::backends::contract::Node;

/// A node with every such attribute, whether or not its role can have it.
fn overfull(role: &str) -> Json {
    node(role, "")
        .with("AXValueDescription", "-6.0 dB")
        .with("AXMenuItemMarkChar", "✓")
        .with("AXDisclosing", true)
        .with("AXDisclosureLevel", 2)
        .with("AXModal", true)
}

fn controls() -> Json {
    showing([
        overfull("AXSlider"),
        overfull("AXMenuItem"),
        overfull("AXRow"),
        overfull("AXRow")
            .with("AXExpanded", false)
            .with("AXDisclosureLevel", -1),
        overfull("AXGroup").with("AXSubrole", "AXApplicationDialog"),
        overfull("AXGroup"),
        overfull("AXSlider").with("AXSubrole", "AXSecureTextField"),
    ])
}

fn children(mac: &Mac, plan: Json) -> Vec<Node> {
    by_path(&mac.read(plan)).into_values().skip(1).collect()
}

fn details(mac: &Mac) -> Json {
    let of = |n: Node| json!([n.value_description, n.mark, n.expanded, n.level, n.modal]);
    children(mac, json!({})).into_iter().map(of).collect()
}

on_routes! {
    fn each_is_read_only_for_the_roles_that_can_have_it(route) {
        let expected = json!([
            ["-6.0 dB", null, null, null, false],
            [null, "✓", null, null, false],
            [null, null, true, 2, false],
            [null, null, false, null, false],
            [null, null, null, null, true],
            [null, null, null, null, false],
            [null, null, null, null, false],
        ]);
        assert_eq!(details(&Mac::new(route, controls())), expected);
    }

    fn a_recording_keeps_them(route) {
        let mac = Mac::new(route, controls());
        mac.result("fixture record --app Editor --path saved.json");
        assert_eq!(details(&Mac::new(Route::Fixture, mac.path("saved.json"))), details(&mac));
    }

    fn a_value_that_is_cut_gives_its_end_and_its_length_unless_it_is_secure(route) {
        let area = |text: &str| node("AXTextArea", "").with("AXValue", text);
        let end = format!("é{}", "🙂".repeat(199));
        let long = format!("{}{end}", "🙂".repeat(900));
        let secure = node("AXSecureTextField", "").with("AXValue", "hunter2");
        let mac = Mac::new(route, showing([area(&long), area("a🙂cd"), area("abc"), secure]));
        let nodes = children(&mac, json!({"value_limit": 3}));
        let tails = Vec::from_iter(nodes.iter().map(|node| node.value_tail.as_deref()));
        assert_eq!(tails, [Some(&*end), Some("a🙂cd"), None, None]);
        assert!(nodes[0].value_length > nodes[1].value_length && nodes[1].value_length.is_some());
        assert_eq!([nodes[2].value_length, nodes[3].value_length], [None; 2]);
    }
}
