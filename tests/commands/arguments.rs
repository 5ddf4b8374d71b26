//! Slips in arguments, screen text that hides something, and state that is large or from the future.

use crate::commands::scene::*;
use crate::harness::*;
use std::fs;
use std::path::PathBuf;

fn form() -> Mac {
    let content = json!([field("Name"), checkbox("Bold")]);
    Mac::new(Route::Fixture, editor(content))
}

#[test]
fn a_flag_is_not_taken_for_a_missing_text() {
    let mac = form();
    let postcondition = "ax click --role AXCheckBox --postcondition-attribute AXValue";
    for (start, flag, rest) in [
        ("fill Name --submit", "--text", "--dry-run"),
        ("fill Name", "--text", "--submit"),
        ("fill Name", "--text", "--app Editor"),
        ("fill Name", "--text", "--app=Editor"),
        ("fill Name", "--text", "-h"),
        ("--retries 1 input type", "--text", "--enter"),
        ("ax type --role AXTextField", "--text", "--submit"),
        ("clipboard set", "--text", "--trace"),
        ("wait --text Name", "--text", "--gone"),
        ("select Name", "--option", "--no-changes"),
        ("input hotkey --mods cmd", "--key", "--dry-run"),
        (
            "ax attr set --node-id 1.1 --name AXValue",
            "--value",
            "--dry-run",
        ),
        (
            postcondition,
            "--postcondition-attribute-value",
            "--dry-run",
        ),
    ] {
        let error = mac.error(&format!("{start} {flag} {rest}"));
        assert_eq!(error["code"], "INVALID_ARGS", "{start}");
        assert_says(&error["hints"], &format!("{flag}="));
    }
    assert_untouched(&mac);
}

#[test]
fn other_text_may_begin_with_a_dash() {
    let mac = form();
    for text in ["-5", "--", "--force", "--gone", "--dry-run is safe", "- a"] {
        mac.run_args(&["fill", "Name", "--text", text]).text();
        assert_eq!(text_of(&mac, "Name"), text);
    }
    for text in ["--dry-run", "--text", ""] {
        mac.result(&format!("fill Name --text={text} --no-changes"));
        assert_eq!(text_of(&mac, "Name"), text);
    }
}

#[test]
fn a_secret_in_the_wrong_place_is_in_no_error_or_trace() {
    let mac = form();
    let slips = [
        "--text-stdin=",
        "--text-stdin ",
        "--submit=",
        "--text:",
        "--text",
    ];
    for slip in slips {
        let error = mac.error(&format!("--trace fill Name {slip}hunter2"));
        assert_eq!(error["code"], "INVALID_ARGS");
        assert!(!error.to_string().contains("hunter2"), "{error}");
    }
    let traces = files_below(&mac.home().join("out"));
    assert_eq!(traces.len(), slips.len());
    for trace in traces {
        assert!(!read_json(trace).to_string().contains("hunter2"));
    }
}

on_routes! { [fixture, hammerspoon, jxa]
    fn hidden_characters_are_spelled_out_and_json_is_exact(route) {
        const TEXT: &str = "Pay\u{e0063}\u{e0101}\u{2062}\u{3164}";
        const SPELLED: &str = r"Pay\udb40\udc63\udb40\udd01\u2062\u3164";
        let content = json!([control("AXButton", TEXT), field("Name").with("value", TEXT)]);
        let mut desktop = editor(content).with("clipboard", TEXT);
        desktop["apps"][0]["root"]["title"] = TEXT.into();
        let mac = Mac::new(route, desktop);
        for line in ["snapshot", "read Name", "windows list", "clipboard get", "click Pay"] {
            let run = mac.run(line);
            assert!(run.text().contains(SPELLED) && !run.text().contains('\u{e0063}'), "{run:?}");
        }
        assert_eq!(mac.result("snapshot")["window"], TEXT);
        assert_eq!(mac.result("windows list --app Editor")["windows"][0]["window_title"], TEXT);
    }
}

#[test]
fn a_cell_that_a_spreadsheet_would_run_stays_text() {
    for title in [
        "=HYPERLINK(\"x\")",
        "+A1",
        "-A1",
        "@SUM(A1)",
        " =A1",
        "\"=A1\"",
    ] {
        let windows = [window(title, 7, [-20, 30, 400, 300])];
        let mac = Mac::new(Route::Fixture, desktop([app("=App", 100, windows)]));
        let row = format!("7\t'=App\t'{title}\t-20\t30\t400\t300\ttrue\n");
        assert_eq!(mac.run("windows list --format tsv").text(), row);
        assert_eq!(mac.run("windows list").text(), row.replace('\'', ""));
        assert!(
            mac.run("apps list --format tsv")
                .text()
                .starts_with("'=App\t")
        );
        assert_eq!(
            mac.result("windows list")["windows"][0]["window_title"],
            title
        );
    }
}

#[test]
fn a_verb_in_a_huge_window_keeps_the_refs_that_were_just_shown() {
    let texts =
        json!({"attributes": {"AXRole": "AXStaticText", "AXValue": "Line {i}"}, "repeat": 7500});
    let content = json!([texts, checkbox("Bold"), checkbox("Italic")]);
    let mac = Mac::new(Route::Fixture, editor(content));
    let snapshot = mac.result("snapshot -i");
    let reference = |label: &str| {
        let mut nodes = snapshot["nodes"].as_array().unwrap().iter();
        let node = nodes.find(|node| node["label"] == label).unwrap();
        node["ref"].as_str().unwrap().to_owned()
    };
    let clicked = mac.result(&format!("click {}", reference("Bold")));
    assert_eq!(clicked["element"]["ref"], reference("Bold"));
    mac.result(&format!("click {} --no-changes", reference("Italic")));
    assert_eq!(
        drain(&mac),
        ["action AXPress Bold", "action AXPress Italic"]
    );
}

/// Its keys are in another order than ours, as a newer release's may be.
const NEWER: &str = r#"{"data": {"from": "the future"}, "version": 99}"#;

fn plant_newer(mac: &Mac, name: &str) -> PathBuf {
    let path = mac.fixture_state().with_file_name(format!("{name}.json"));
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, NEWER).unwrap();
    path
}

#[test]
fn commands_work_beside_newer_state_that_they_do_not_need() {
    for name in ["seen-100", "last-action", "notifications", "unheard-of"] {
        let mac = form();
        let path = plant_newer(&mac, name);
        for line in ["check Bold", "snapshot", "notifications list"] {
            mac.result(line);
        }
        assert!(is_on(&mac, "Bold"));
        mac.result("fixture reset");
        assert_eq!(fs::read_to_string(path).unwrap(), NEWER, "{name}");
    }
}

#[test]
fn a_command_that_needs_newer_state_fails_and_leaves_it() {
    for (name, line) in [
        ("refs", "check Bold"),
        ("ref-counter", "snapshot"),
        ("seen-100", "wait --text Bold --new"),
        ("sessions", "ax session start --app Editor"),
        ("desktop", "fixture reset"),
    ] {
        let mac = form();
        let path = plant_newer(&mac, name);
        assert_says(&mac.error(line), "newer macos-agent");
        assert_eq!(fs::read_to_string(path).unwrap(), NEWER, "{name}");
    }
}

#[test]
fn pruning_spares_newer_state() {
    let mac = form();
    let newer = plant_newer(&mac, "seen-1");
    let ours = |pid| newer.with_file_name(format!("seen-{pid}.json"));
    for pid in 2..30 {
        fs::write(ours(pid), r#"{"version":1,"data":null}"#).unwrap();
    }
    let oldest = fs::File::options().write(true).open(&newer).unwrap();
    oldest.set_modified(std::time::UNIX_EPOCH).unwrap();
    mac.result("snapshot");
    assert!((2..30).any(|pid| !ours(pid).exists()));
    assert_eq!(fs::read_to_string(newer).unwrap(), NEWER);
}
