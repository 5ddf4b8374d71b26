//! What a read costs in AX calls, and trees at the limits.

use super::*;

fn button(number: i32) -> Json {
    element(
        "AXButton",
        &format!("Button {number}"),
        [0, number * 30, 80, 24],
    )
}

/// The tree, and the AX calls that reading it took.
fn walk(mac: &Bench, plan: Json) -> (Json, u64) {
    mac.ax_calls_of(|| mac.ask(plan)["tree"].take())
}

fn count(tree: &Json) -> u64 {
    tree["nodes"].as_array().unwrap().len() as u64
}

#[test]
fn a_node_costs_one_call_whatever_is_read_of_it() {
    let mac = Bench::new("applescript", notes_with((0..200).map(button)));
    let (tree, calls) = walk(&mac, read());
    assert_eq!(count(&tree), 201);
    // The others list the roots and identify the window.
    assert_eq!(calls, 203);
}

#[test]
fn a_guard_costs_its_path_and_not_the_tree() {
    let mac = Bench::new("applescript", notes_with((0..200).map(button)));
    mac.send(json!([locate(&[150], "Button 150"), press()]));
    assert_eq!(mac.journal(), ["action AXPress Button 150"]);
    assert_eq!(mac.sim.counters().ax_calls, 4);
}

#[test]
fn a_hundred_thousand_children_end_at_the_node_limit() {
    let leaves = std::iter::repeat_n(json!({"attributes": {"AXRole": "AXGroup"}}), 100_000);
    let mac = Bench::new("applescript", notes_with(leaves));
    let (tree, _) = walk(&mac, read().with("max_nodes", 50));
    assert_eq!((count(&tree), &tree["stopped"]), (50, &json!("nodes")));
    assert_eq!(tree["nodes"][0]["children"], 100_000);
}

#[test]
fn a_huge_value_is_cut_between_characters() {
    let huge = format!("a{}", "😀".repeat(2_500_000));
    let area = element("AXTextArea", "", [0, 0, 9, 9]).with("AXValue", huge);
    let mac = Bench::new("applescript", notes_with([area]));
    let node = &walk(&mac, read()).0["nodes"][1];
    assert_eq!(node["value"], format!("a{}", "😀".repeat(99)));
    assert_eq!(node["value_cut"], true);
}

#[test]
fn a_thousand_levels_are_read_and_acted_on() {
    let group = r#"{"attributes": {"AXRole": "AXGroup"}, "children": ["#;
    let nest = format!("{}{}{}", group.repeat(1000), button(0), "]}".repeat(1000));
    let file = tempfile::NamedTempFile::new().unwrap();
    let text = notes_with([json!("nest")]).to_string();
    std::fs::write(&file, text.replace("\"nest\"", &nest)).unwrap();
    let mac = Bench::new("applescript", file.path().to_owned());
    let (tree, _) = walk(&mac, read());
    assert_eq!(tree["nodes"][1001]["title"], "Button 0");
    mac.send(json!([locate(&[0; 1001], "Button 0"), press()]));
    assert_eq!(mac.journal(), ["action AXPress Button 0"]);
}

#[test]
#[ignore = "needs the recordings"]
fn the_largest_recording_costs_what_is_asked_of_it() {
    let mac = Bench::new("applescript", recording("web-api-reference"));
    let mut plan = read();
    plan["fields"]
        .as_array_mut()
        .unwrap()
        .push("actions".into());

    let viewport = json!({"rows": 3, "each": 20, "total": 200});
    let (_, calls) = walk(&mac, plan.clone().with("viewport", viewport));
    assert!(calls <= 1500, "{calls}");

    let links = plan.with("role", "AXLink");
    let (tree, calls) = walk(&mac, links.clone().with("stop_after", 5));
    assert!(tree["stopped"] == "enough" && calls <= 1000, "{calls}");

    let (tree, calls) = walk(&mac, links);
    assert_eq!(tree["stopped"], Json::Null);
    assert!(calls * 10 <= count(&tree) * 13, "{calls}");
}
