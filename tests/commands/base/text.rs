//! Any text comes out of the field as it went in, and none of it runs as code.

use crate::commands::scene::*;
use crate::harness::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// Each would end a string of its language and then do something that shows in the journal.
const CODE_LIKE: [&str; 9] = [
    "\"]]]=]');hs.eventtap.keyStroke({'cmd'},'q')--",
    "\");Application('Viewer').activate();//",
    "${Application('Viewer').activate()}`",
    "\\\"\\u0041\\z\\",
    "c:1,1 kp:return",
    "-f - #",
    "%s%n%",
    "$(exit 1);",
    "  ",
];
const ODD: [&str; 8] = [
    "\n",
    "\t",
    "\u{2028}",
    "\u{feff}",
    "e\u{301}",
    "👨‍👩‍👧",
    "计算",
    "\nc:1,1\n",
];

fn one_of(pieces: Vec<&'static str>) -> impl Strategy<Value = String> {
    prop::sample::select(pieces).prop_map(String::from)
}

/// Runs `check` on seeded texts, each of one to three pieces.
fn for_mixtures(cases: u32, piece: impl Strategy<Value = String>, check: impl Fn(&str)) {
    let texts = prop::collection::vec(piece, 1..4).prop_map(|parts| parts.concat());
    let mut runner = TestRunner::new(Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        max_shrink_iters: 8,
        failure_persistence: None,
        ..Config::default()
    });
    let outcome = runner.run(&texts, |text| {
        check(&text);
        Ok(())
    });
    outcome.unwrap();
}

fn notes(route: Route, writes: &str) -> Mac {
    let area = control("AXTextArea", "Notes").with("quirks", json!({"writes": writes}));
    Mac::new(route, editor(json!([area.with("AXFocused", true)])))
}

#[track_caller]
fn assert_arrives(mac: &Mac, line: &str, text: &str) {
    let args: Vec<_> = line.split(' ').chain(["--text", text]).collect();
    mac.apply(json!({"set": {"target": labelled("Notes"), "value": ""}}));
    mac.run_args(&args).text();
    assert_eq!(text_of(mac, "Notes"), text, "{line}");
    let entry = [
        "text",
        "paste",
        "set AXValue",
        "key cmd+a",
        "key cmd+v",
        "key return",
        "key tab",
    ];
    let stray = |line: &String| !entry.iter().any(|start| line.starts_with(start));
    assert_eq!(drain(mac).into_iter().find(stray), None, "{line}");
}

fn any_text_arrives(mac: &Mac, line: &str, characters: &'static str) {
    let pieces = [&CODE_LIKE[..], &ODD].concat();
    assert_arrives(mac, line, &pieces.concat());
    let piece = prop_oneof![one_of(pieces), characters];
    // The full stop keeps the text from being blank, which `ax type` refuses.
    for_mixtures(5, piece, |text| {
        assert_arrives(mac, line, &format!("{text}."))
    });
}

on_routes! { [fixture, hammerspoon, jxa]
    fn as_a_value(route) {
        any_text_arrives(&notes(route, "stored"), "ax type --role AXTextArea", "[^\\x00]{0,12}");
    }

    fn as_a_paste(route) {
        let line = "ax type --role AXTextArea --paste";
        any_text_arrives(&notes(route, "stored"), line, "[^\\x00]{0,12}");
    }

    fn as_fallback_keys(route) {
        let line = "ax type --role AXTextArea --allow-keyboard-fallback";
        any_text_arrives(&notes(route, "refused"), line, "[^\\x00]{0,12}");
    }

    fn by_the_verb(route) {
        any_text_arrives(&notes(route, "stored"), "fill Notes --no-changes", "[^\\x00]{0,12}");
    }

    fn as_raw_input(route) {
        any_text_arrives(&notes(route, "stored"), "input type", "\\PC{0,12}");
    }
}

/// The tool takes 50 ms for each character, so its texts are few and short.
#[test]
fn through_cliclick() {
    let mac = notes(Route::Auto, "stored");
    let arrives = |text: &str| {
        let before = mac.runs_of(Tool::Cliclick).len();
        assert_arrives(&mac, "--backend cliclick input type", text);
        // The tool types printable ASCII, and another backend the rest.
        let is_typable = text.bytes().all(|byte| (b' '..=b'~').contains(&byte));
        let expected = Vec::from_iter(is_typable.then_some(["-f", "-"]));
        assert_eq!(mac.runs_of(Tool::Cliclick)[before..], expected, "{text:?}");
    };
    for text in ["c:1,1 kp:tab ", "-f#\"\\%", "a\nc:1,1"] {
        arrives(text);
    }
    let commands = vec!["c:1,1", "kp:tab", "kd:cmd", "t:", "w:9", "-f", "#", " "];
    let piece = prop_oneof![
        4 => one_of(commands),
        4 => "[ -~]{1,4}",
        1 => one_of(ODD.to_vec()),
    ];
    for_mixtures(16, piece, arrives);
    let typed = mac.runs_of(Tool::Cliclick).len();
    assert!(typed > 10, "only {typed} texts reached the tool");
}

#[test]
fn a_nul_from_stdin_goes_by_a_backend_that_keeps_it() {
    let mac = notes(Route::Auto, "stored");
    mac.run_with_stdin(
        &["ax", "type", "--role", "AXTextArea", "--text-stdin"],
        "a\0b\n",
    )
    .text();
    assert_eq!(text_of(&mac, "Notes"), "a\0b");
}
