//! Recorded trees read back through the AX interface exactly as they were written.

use super::*;

#[test]
#[ignore = "needs the recordings: set AX_TREES"]
fn every_recording_reads_back_unchanged() {
    let beside = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/ax-trees");
    let folder = std::fs::read_dir(std::env::var("AX_TREES").unwrap_or(beside.to_owned())).unwrap();
    let paths: Vec<_> = folder
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|end| end == "json"))
        .collect();
    assert!(!paths.is_empty());
    for path in paths {
        let file: Json = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        let mut mac = Mac(Desktop::load(&path).unwrap());
        mac.reload();
        let root = mac.all(json!({"role": file["root"]["attributes"]["AXRole"]}))[0];
        let mut stack = vec![(root, &file["root"])];
        while let Some((id, node)) = stack.pop() {
            for (name, written) in node["attributes"].as_object().unwrap() {
                let written: Value = serde_json::from_value(written.clone()).unwrap();
                assert_eq!(
                    mac.peek(id, name).unwrap_or(Value::Null),
                    written,
                    "{name} in {}",
                    path.display()
                );
            }
            if let Some(actions) = node.get("actions") {
                assert_eq!(
                    &json!(mac.action_names(CALLER, id).result.unwrap()),
                    actions
                );
            }
            let (children, written) = (
                mac.peek(id, "AXChildren").unwrap().elements(),
                node["children"].as_array().unwrap(),
            );
            assert_eq!(children.len(), written.len(), "{}", path.display());
            stack.extend(children.into_iter().zip(written));
        }
    }
}
