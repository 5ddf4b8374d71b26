//! Input at the extremes ends in a flagged partial result or a clear error. `scripts/limits` measures
//! the time and the memory that the same desktops take.

use super::*;
use crate::commands::scene::*;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

/// Each has a checkbox Wrap, and an element Far in or beyond what is extreme about it.
fn extreme(route: Route, name: &str) -> Mac {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/commands/guarantees/extremes");
    Mac::new(route, folder.join(format!("{name}.json")))
}

#[track_caller]
fn assert_clear(error: &Json, fragment: &str) {
    assert_says(error, fragment);
    assert!(error["hints"][0].is_string(), "{error}");
}

on_routes! { [fixture, hammerspoon, jxa]
    fn a_cyclic_tree_is_read_whole_and_acted_on(route) {
        let mac = extreme(route, "cycle");
        for line in ["ax list", "snapshot", "snapshot --raw"] {
            let read = mac.result(line);
            assert_eq!(read["complete"], true, "{line}");
            assert_eq!(read["nodes"].to_string().matches("\"Far\"").count(), 1, "{read}");
        }
        mac.result("click Far --pointer --no-changes");
        assert_eq!(drain(&mac), ["click left 1 Far"]);
    }

    fn a_thousand_levels_are_flagged_and_prove_no_absence(route) {
        let mac = extreme(route, "depth");
        for line in ["ax list", "snapshot --raw", "read"] {
            assert_eq!(mac.result(line)["complete"], false, "{line}");
        }
        assert_eq!(mac.result("snapshot")["hidden"][0]["lower_bound"], true);
        assert_clear(&mac.error("ax click --title-contains Far"), "nested too deep");
        assert_clear(&mac.error("click Far --timeout 0"), "nested too deep");
        assert_eq!(mac.error("wait --text Far --gone --timeout 1")["code"], "TIMEOUT");
        assert_has(&mac.result("check Wrap --no-changes"), json!({"complete": false}));
        assert_eq!(drain(&mac), ["action AXPress Wrap"]);
    }

    fn a_huge_value_is_cut_and_says_so(route) {
        let mac = extreme(route, "value");
        for line in ["ax list", "snapshot"] {
            let shown = mac.run(&format!("--format json {line}"));
            assert!(shown.text().contains("0123456789") && shown.text().len() < 30_000, "{line}");
        }
        assert_eq!(mac.result("read Far")["complete"], false);
        let mut got = mac.result("ax attr get --title-contains Far --name AXValue");
        assert!(got["value"].take().as_str().unwrap().len() < 3 << 20);
        assert_says(&got, "cut");
    }

    /// How far a read gets in its time depends on the machine; what it may then claim does not.
    fn a_hundred_thousand_children_end_flagged_or_in_a_timeout(route) {
        let mac = extreme(route, "children").in_real_time();
        for line in ["ax list --limit 50", "snapshot -i"] {
            let run = Run::wait_for(start(&mac, &format!("{line} --timeout-ms 3000")));
            if run.code == Some(0) {
                let read = run.json()["result"].take();
                let shown = read["nodes"].as_array().unwrap().len();
                assert_eq!(read["complete"] == true, shown > 100_000, "{line}");
            } else {
                assert_clear(&run.error(), "TIMEOUT");
            }
        }
    }

    fn bytes_that_are_no_text_spoil_nothing_else(route) {
        let mac = extreme(route, "bytes");
        for line in ["ax list", "snapshot", "read", "ax attr get --role AXTextField --name AXValue"] {
            assert!(!mac.run(line).text().contains('\0'), "{line}");
            mac.result(line);
        }
        mac.result("ax click --role AXButton");
        assert_eq!(mac.result("fill Far --text ok --no-changes")["delivery"], "verified");
        assert_eq!(text_of(&mac, "Far"), "ok");
    }
}

#[test]
fn a_row_that_an_insertion_pushes_out_of_a_verbs_sight_has_not_gone() {
    let insertion =
        json!({"into": {"role": "AXGroup"}, "index": 0, "node": control("AXButton", "New")});
    let add = control("AXButton", "Add").with("on", json!({"AXPress": {"insert": insertion}}));
    let frameless =
        json!({"attributes": {"AXRole": "AXButton", "AXTitle": "Item {i}"}, "repeat": 5100});
    let group = json!({"role": "AXGroup", "frame": [100, 160, 600, 300], "children": [frameless]});
    let mac = Mac::new(Route::Fixture, editor(json!([add, group])));
    let changes = mac.result("click Add")["changes"].take();
    assert_has(
        &changes,
        json!({"added": 1, "removed": 0, "complete": false}),
    );
}

/// The requests that read a tree, when every read needs far longer than it is given.
fn reads_of_a_slow_app(line: &str) -> usize {
    let items = control("AXButton", "Item {i}").with("repeat", 500);
    let mac = Mac::new(Route::Fixture, editor(json!([checkbox("Wrap"), items])));
    mac.apply(json!({"fault": {"target": {"role": "AXButton"}, "blocks_ms": 20}}));
    mac.run(&format!("{line} --timeout-ms 2000 --trace"));
    let trace = read_json(&files_below(&mac.home().join("out/macos-agent-trace"))[0]);
    trace["calls"].to_string().matches("\"read\"").count()
}

#[test]
fn a_verb_does_not_repeat_a_look_that_ran_out_of_time() {
    assert_eq!(reads_of_a_slow_app("click Absent --timeout 2500"), 1);
    assert_eq!(reads_of_a_slow_app("check Wrap"), 2);
}

#[test]
fn bytes_that_are_no_text_are_refused_in_arguments_and_on_stdin() {
    let mac = Mac::new(Route::Auto, "basic");
    let bytes = b"a\xff\xc0";
    for line in [
        "",
        "click",
        "input type --text",
        "snapshot --app",
        "--fixture",
        "--backend",
    ] {
        let run = Run::of(command(&mac, line).arg(OsStr::from_bytes(bytes)));
        assert_eq!(run.code, Some(2), "{line}: {run:?}");
        assert_clear(&run.error(), "INVALID_ARGS");
    }
    let piped = mac.run_with_stdin(&["input", "type", "--text-stdin"], bytes);
    assert!(piped.failure(2).contains("UTF-8"), "{piped:?}");
    assert_eq!(mac.spawns(), 0);
}

/// What needs no state works, and what needs it fails before anything is sent.
fn assert_copes_without_state(mac: &Mac, run: impl Fn(&str) -> Run) {
    for line in [
        "snapshot",
        "ax session start --app Editor",
        "ax click --role AXCheckBox --idempotency-key k",
    ] {
        assert_clear(&run(line).error(), "Set AGENT_HOME to a writable folder");
    }
    assert_untouched(mac);
    assert_says(&run("ax list").json(), "Wrap");
    run("ax click --role AXCheckBox").text();
    assert_eq!(drain(mac), ["action AXPress Wrap"]);
}

on_routes! { [hammerspoon, jxa]
    fn a_state_folder_that_cannot_be_written_is_a_clear_error(route) {
        let mac = Mac::new(route, editor(json!([checkbox("Wrap")])));
        fs::write(mac.home(), "").unwrap();
        assert_copes_without_state(&mac, |line| Run::wait_for(start(&mac, line)));
    }

    fn a_full_disk_is_a_clear_error_and_loses_no_state(route) {
        let mac = Mac::new(route, editor(json!([checkbox("Wrap")])));
        let reference = mac.result("snapshot -i")["nodes"][0]["ref"].take();
        mac.install("without-space", &format!("ulimit -f 0; exec '{PRODUCT}' \"$@\""));
        assert_copes_without_state(&mac, |line| {
            let mut limited = mac.program(mac.sim.bin_dir().join("without-space"));
            Run::of(limited.args(command(&mac, line).get_args()))
        });
        let files = names_in(&mac.home().join("state/macos-agent/real"));
        assert!(!files.iter().any(|name| name.starts_with('.')), "{files:?}");
        mac.result(&format!("ax click --ref {reference}"));
        assert_eq!(drain(&mac), ["action AXPress Wrap"]);
    }
}
