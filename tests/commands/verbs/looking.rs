//! `find`, `expect`, `read` of tables and long texts, and what a snapshot merges.

use crate::commands::scene::*;
use crate::harness::*;

fn prices() -> Json {
    let cell = |text: &str| json!({"role": "AXCell", "children": [{"role": "AXStaticText", "value": text}]});
    let row =
        |texts: [&str; 3]| json!({"role": "AXRow", "layout": "row", "children": texts.map(cell)});
    json!({"role": "AXTable", "title": "Prices", "children": [row(["Tea", "", "3"]), row(["Jam\tjar", "red", ""])]})
}

on_routes! { [fixture, hammerspoon, jxa]
    fn find_reaches_what_is_off_screen_and_counts_the_rest(route) {
        let buttons = control("AXButton", "Item {i}").with("repeat", 90);
        let list = json!({"role": "AXScrollArea", "title": "Stock", "size": [0, 100], "children": [buttons]});
        let mac = Mac::new(route, editor(json!([list, {"role": "AXButton", "identifier": "gear"}])));
        assert_holds(mac.run("find item --limit 3").text(), &["87 more matches", "--offset 3"]);
        let found = &mac.result("find 'item 77'")["matches"][0];
        assert_has(found, json!({"on_screen": false, "within": "[scroll-area] \"Stock\""}));
        mac.result(&format!("click {}", found["ref"].as_str().unwrap()));
        assert_says(&mac.run("find GEAR").text(), "[button] #gear");
        mac.result("click '#gear'");
        assert_eq!(mac.error("find nothing")["code"], "NOT_FOUND");
    }

    fn expect_says_what_it_expected_and_what_it_saw(route) {
        let content = json!([checkbox("Wrap"), field("Name").with("value", "Ann"), people(&["Bo", "Cy"])]);
        let mac = Mac::new(route, editor(content));
        for line in ["Wrap", "Wrap --off", "Wrap --enabled", "Name --value Ann", "Delete --count 2", "Ghost --gone"] {
            mac.result(&format!("expect {line}"));
        }
        for (line, says) in [
            ("Wrap --on", "to be on, but saw [checkbox]"),
            ("Wrap --disabled", "to be disabled"),
            ("Wrap --focused", "to be focused"),
            ("Bo --selected", "to be selected"),
            ("Name --value An", "Ann"),
            ("Delete --count 1", "saw 2"),
            ("Wrap --gone", "to be gone"),
            ("Ghost", "to be there"),
            ("Delete --enabled", "matches 2 elements"),
        ] {
            assert_says(&mac.error(&format!("expect {line} --timeout 0")), says);
        }
        assert_untouched(&mac);
    }

    fn a_table_keeps_its_empty_cells(route) {
        let mac = Mac::new(route, editor(json!([prices(), checkbox("Wrap")])));
        assert_eq!(mac.result("read Prices --table")["rows"], json!([["Tea", "", "3"], ["Jam\tjar", "red", ""]]));
        assert!(mac.run("read --table").text().lines().all(|line| line.split('\t').count() == 3));
        assert_says(&mac.error("read Wrap --table"), "[checkbox]");
    }

    fn one_of_two_windows_is_named_by_its_id(route) {
        let twin = |id, x| window("Note", id, [x, 30, 300, 200]).with("children", json!([checkbox("Pin").with("name", format!("pin{id}"))]));
        let mac = Mac::new(route, desktop([app("Notes", 7, [twin(11, 0), twin(12, 400)])]));
        assert_says(&mac.run("snapshot --window-id 12").text(), "other windows: 11 \"Note\"");
        mac.result("check Pin --window-id 12");
        let states = ["pin11", "pin12"].map(|name| mac.attribute(json!({"name": name}), "AXValue").as_f64() == Some(1.0));
        assert_eq!(states, [false, true]);
    }

    fn a_link_gives_its_address_on_request(route) {
        let mac = Mac::new(route, editor(json!([control("AXLink", "Home").with("AXURL", "https://example.com/")])));
        assert_says(&mac.run("snapshot --urls").text(), "-> \"https://example.com/\"");
        assert!(!mac.run("snapshot").text().contains("example.com"));
    }
}

#[test]
fn the_parts_of_a_long_answer_fit_and_add_up_to_the_whole() {
    let text = "é😀 \"line\"\n".repeat(300);
    let content = json!([
        control("AXTextArea", "Body").with("value", text.clone()),
        checkbox("Box {i}").with("repeat", 9)
    ]);
    let mac = Mac::new(Route::Fixture, editor(content));
    let mut read = String::new();
    while read.len() < text.len() {
        let line = format!(
            "read Body --max-bytes 1000 --offset {}",
            read.chars().count()
        );
        assert!(mac.run(&line).text().len() <= 1000);
        read += mac.result(&line)["text"].as_str().unwrap();
    }
    assert_eq!(read, text);
    let part = mac.run("snapshot --max-bytes 250 --offset 1");
    assert!(
        part.text().len() <= 250 && part.text().contains("more lines"),
        "{part:?}"
    );
}

fn controls(node: &Json, found: &mut Vec<String>) {
    let role = node["role"].as_str().unwrap_or_default();
    let is_control = [
        "button",
        "checkbox",
        "switch",
        "link",
        "text-field",
        "popup",
        "slider",
        "radio-button",
    ]
    .contains(&role);
    found.extend(
        node["label"]
            .as_str()
            .filter(|_| is_control)
            .map(String::from),
    );
}

#[test]
#[ignore = "needs the recordings"]
fn on_every_recording_a_line_neither_wraps_nor_repeats_another() {
    for file in recordings() {
        let mac = Mac::new(Route::Fixture, file.clone());
        let shot = mac.run("snapshot -i --format json");
        let shot: Json = serde_json::from_str(&shot.stdout).unwrap_or_default();
        let (mut above, mut labels): (Vec<&Json>, _) = (Vec::new(), Vec::new());
        for node in shot["result"]["nodes"].as_array().into_iter().flatten() {
            above.truncate(node["depth"].as_u64().unwrap() as usize);
            let known = labels.len();
            controls(node, &mut labels);
            if let Some(parent) = above.last().filter(|_| node["label"].is_string()) {
                let is_wrapper = parent["label"].is_null()
                    && (parent["role"] == "row" || parent["role"] == "cell");
                assert!(
                    parent["label"] != node["label"] && !(is_wrapper && labels.len() > known),
                    "{file:?}: {node}"
                );
            }
            above.push(node);
        }
    }
}

#[test]
#[ignore = "needs the recordings"]
fn a_recording_of_an_article_reads_as_sentences_and_a_search_stays_short() {
    let article = Mac::new(Route::Fixture, recording("web-article")).result("read");
    let text = article["text"].as_str().unwrap();
    assert_holds(
        text,
        &[
            "Rust is a statically typed language",
            "let guess: u32 = \"42\".parse().expect(",
        ],
    );
    let found = Mac::new(Route::Fixture, recording("web-api-reference")).run("find e");
    assert!(found.text().len() <= 4096 && found.text().contains("more matches"));
}
