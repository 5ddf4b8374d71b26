//! Desktop files as people save them, and as they get them wrong.

use super::*;

const FILE: &str = "{\n\"app\": {\"name\": \"Café 😀\"},\n\"root\": {\"role\": \"AXWindow\"}\n}\n";

fn load(bytes: impl AsRef<[u8]>) -> Result<Desktop, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("desk.json");
    std::fs::write(&path, bytes).unwrap();
    Desktop::load(path).map_err(|error| error.to_string())
}

#[test]
fn encodings_and_line_ends_make_no_difference() {
    for text in [
        FILE.to_owned(),
        format!("\u{feff}{FILE}"),
        FILE.replace('\n', "\r\n"),
    ] {
        let wide = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        for saved in [
            text.clone().into_bytes(),
            wide(u16::to_le_bytes),
            wide(u16::to_be_bytes),
        ] {
            assert_eq!(
                load(saved).unwrap().frontmost_app().unwrap().name,
                "Café 😀"
            );
        }
    }
}

#[test]
fn an_error_names_the_file_the_place_and_the_cause() {
    let root = |node: &str| format!(r#"{{"app": {{"name": "A"}}, "root": {node}}}"#).into_bytes();
    let cases: [(Vec<u8>, &str); 17] = [
        (Vec::new(), "the file is empty"),
        (root("[]"), "expected a node"),
        (root("{}"), "root (line 1"),
        (
            b"{\n\"app\": \"caf\xe9\"}".to_vec(),
            "line 2: not valid json: the text is neither",
        ),
        (FILE[..30].into(), "not valid json: EOF"),
        (b"{}".to_vec(), "apps: a desktop has either"),
        (b"[]".to_vec(), "apps: a desktop has either"),
        (
            "[".repeat(100_000).into(),
            "line 1: nested deeper than the limit of 5000",
        ),
        (
            root(r#"{"children": [{"chilren": []}]}"#),
            "root.children[0].chilren (line 1 column",
        ),
        (
            root(r#"{"attributes": {"AXFrame": {"x": 1}}}"#),
            "root.attributes.AXFrame",
        ),
        (root(r#"{"on": {"prss": []}}"#), "unknown trigger `prss`"),
        (
            root(r#"{"on": {"click": {"remov": "self"}}}"#),
            "unknown variant `remov`",
        ),
        (
            root(r#"{"template": "none"}"#),
            "apps[0]: `templates` has no node `none`",
        ),
        (
            root(r#"{"role": "AXRow", "repeat": 4000000000}"#),
            "at most 1000000 elements",
        ),
        (br#"{"extends": "desk.json"}"#.to_vec(), "is there a loop?"),
        (
            br#"{"extends": "basic", "machine": {"locked": 1}}"#.to_vec(),
            "machine: locked: invalid type",
        ),
        (
            br##"{"extends": "basic", "start": {"remove": "#none"}}"##.to_vec(),
            "start: nothing matches",
        ),
    ];
    for (bytes, expected) in cases {
        let error = load(bytes).map(drop).unwrap_err();
        assert!(
            error.contains("desk.json: ") && error.contains(expected),
            "{error}"
        );
    }
}

#[test]
fn a_file_adds_to_the_one_it_extends() {
    let root = json!({"attributes": {"AXRole": "AXButton", "AXTitle": "{i}", "AXFrame": {"x": 5, "y": 6, "w": 70, "h": 20}}});
    let mac = Mac::new(
        json!({"extends": "basic", "tools": {"hs": {"running": false}}, "apps": [{"app": {"name": "Mine"}, "root": root}]}),
    );
    let windows = mac.window_list(Holder::Host);
    assert_eq!(
        (mac.front(), windows.len(), windows[0].frame),
        ("Mine".to_owned(), 4, Rect::new(5.0, 6.0, 70.0, 20.0))
    );
    assert_eq!(
        (mac.all("{i}").len(), mac.tools()),
        (1, &json!({"hs": {"running": false}}))
    );
}

#[test]
fn the_examples_in_the_manual_load() {
    let manual = include_str!("../../../../docs/dev/desktop-files.md");
    let examples: Vec<_> = manual
        .split("```json")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap())
        .collect();
    assert!(!examples.is_empty());
    for example in examples {
        Desktop::from_json(example).unwrap();
    }
}
