//! The commands on recorded trees, against a walk of each file that shares no code with them.

use crate::harness::*;

fn children(node: &Json) -> Vec<&Json> {
    node["children"].as_array().into_iter().flatten().collect()
}

fn walk(node: &Json, id: String, found: &mut Vec<Json>) {
    let attributes = &node["attributes"];
    let text = |name: &str| {
        attributes[name]
            .as_str()
            .filter(|text| !text.trim().is_empty())
    };
    let title = text("AXTitle").or(text("AXDescription"));
    let mut expected = json!({
        "node_id": id, "role": attributes["AXRole"], "subrole": text("AXSubrole"),
        "title": title.map(|title| title.chars().take(1000).collect::<String>()),
        "identifier": text("AXIdentifier"), "enabled": attributes["AXEnabled"] != false,
    });
    if let Some(value) = text("AXValue").filter(|value| value.len() <= 160) {
        expected["value_preview"] = value.into();
    }
    if let Some(frame) = attributes.get("AXFrame").filter(|frame| frame.is_object()) {
        let [x, y, width, height] = ["x", "y", "w", "h"].map(|key| frame[key].as_f64());
        expected["frame"] = json!({"x": x, "y": y, "width": width, "height": height});
    }
    if node["actions"][0].is_string() {
        expected["actions"] = node["actions"].clone();
    }
    found.push(expected);
    for (number, child) in (1..).zip(children(node)) {
        walk(child, format!("{id}.{number}"), found);
    }
}

/// The windows of an app or, if it has none, its children. Any other root gets a window around it.
fn expected(root: &Json) -> Vec<Json> {
    let is_window = |node: &&Json| node["attributes"]["AXRole"] == "AXWindow";
    let mut found = Vec::new();
    if root["attributes"]["AXRole"] == "AXApplication" {
        let mut roots = children(root);
        if roots.iter().any(is_window) {
            roots.retain(is_window);
        }
        for (number, root) in (1..).zip(roots) {
            walk(root, format!("{number}"), &mut found);
        }
    } else if is_window(&root) {
        walk(root, "1".into(), &mut found);
    } else {
        found.push(json!({"node_id": "1", "role": "AXWindow"}));
        walk(root, "1.1".into(), &mut found);
    }
    found
}

on_routes! { [fixture, hammerspoon, jxa]
    #[ignore = "needs the recordings"]
    fn a_listing_equals_the_file(route) {
        for file in recordings() {
            println!("{file:?}");
            let recorded = read_json(&file);
            let listed = Mac::new(route, file).result("ax list --timeout-ms 600000");
            let (nodes, expected) = (listed["nodes"].as_array().unwrap(), expected(&recorded["root"]));
            assert_eq!((nodes.len(), &listed["complete"]), (expected.len(), &json!(true)));
            for (node, expected) in nodes.iter().zip(expected) {
                assert_has(node, expected);
            }
        }
    }

    #[ignore = "needs the recordings"]
    fn no_guard_refuses_an_element_that_has_not_changed(route) {
        let small = |file: &std::path::PathBuf| file.metadata().unwrap().len() < 100_000;
        for file in recordings().into_iter().filter(small) {
            let mac = Mac::new(route, file.clone());
            let listed = mac.result("ax list");
            let nodes = listed["nodes"].as_array().unwrap();
            for (at, node) in nodes.iter().enumerate().rev().step_by(nodes.len().div_ceil(2)) {
                let (id, role) = (node["node_id"].as_str().unwrap(), node["role"].as_str().unwrap());
                let nth = nodes[..=at].iter().filter(|other| other["role"] == role).count();
                for selector in [format!("--node-id {id}"), format!("--role {role} --nth {nth}")] {
                    println!("{file:?} {selector}");
                    let got = mac.result(&format!("ax attr get {selector} --name AXRole"));
                    assert_has(&got, json!({"node_id": id, "value": role}));
                }
            }
        }
    }

    #[ignore = "needs the recordings"]
    fn one_switch_is_flipped_and_no_other(route) {
        let mac = Mac::new(route, recording("system-settings-screen-recording"));
        let switch = "--role AXCheckBox --identifier-contains Terminal_Toggle";
        let get = || mac.result(&format!("ax attr get {switch} --name AXValue"))["value"].take();
        let all = || mac.result("ax list --role AXCheckBox")["nodes"].take();
        let (value, before) = (get(), all());
        mac.result(&format!("ax click {switch}"));
        let after = all();
        let changed = (0..after.as_array().unwrap().len()).filter(|&at| before[at] != after[at]);
        let changed = Json::from_iter(changed.map(|at| after[at]["identifier"].clone()));
        assert_eq!(changed, json!(["Terminal_Toggle"]));
        assert_eq!(column(&json!(mac.events()), "identifier"), changed);
        assert_eq!(get(), if value == "1" { "0" } else { "1" });
    }
}
