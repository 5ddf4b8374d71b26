//! The fields and text forms that scripts depend on. They do not vary with the route.

use crate::commands::scene::*;
use crate::harness::*;

fn basic() -> Mac {
    Mac::new(Route::Fixture, "basic")
}

/// Runs in test mode, with no fixture named.
fn in_test_mode(mac: &Mac, line: &str, variables: &[(&str, &str)]) -> Run {
    let mut command = mac.command_line(line);
    command.env_remove("AGENTS_MACOS_AGENT_TIMEOUT_MS");
    for (name, value) in [("TEST_MODE", "1")].iter().chain(variables) {
        command.env(format!("AGENTS_MACOS_AGENT_{name}"), value);
    }
    Run::of(&mut command)
}

#[test]
fn test_mode_shows_two_apps_and_three_windows_and_keeps_nothing() {
    let mac = Mac::new(Route::Auto, "basic");
    let run = |line: &str| in_test_mode(&mac, line, &[]);
    let apps = "Finder\t222\tcom.apple.Finder\nTerminal\t111\tcom.apple.Terminal\n";
    let windows = "200\tFinder\tFinder\t80\t80\t900\t600\ttrue\n\
                   101\tTerminal\tDocs\t40\t40\t1100\t760\ttrue\n\
                   100\tTerminal\tInbox\t0\t0\t1200\t800\ttrue\n";
    run("window activate --app Finder --wait-ms 10").text();
    for format in ["text", "tsv"] {
        assert_eq!(run(&format!("apps list --format {format}")).text(), apps);
        assert_eq!(
            run(&format!("--format {format} windows list")).text(),
            windows
        );
    }
    assert_has(
        &run("windows list --format json").json(),
        json!({
            "schema_version": 1, "ok": true, "command": "windows.list",
            "result": {"windows": [
                {"window_id": 200, "owner_name": "Finder", "window_title": "Finder", "x": 80, "y": 80,
                 "width": 900, "height": 600, "on_screen": true, "active": false, "owner_pid": 222,
                 "z_order": 2},
                {"window_id": 101, "active": false, "z_order": 1},
                {"window_id": 100, "active": true, "z_order": 0},
            ]},
        }),
    );
    assert_has(
        &run("apps list --format json").json()["result"]["apps"][0],
        json!({
            "app_name": "Finder", "pid": 222, "bundle_id": "com.apple.Finder",
        }),
    );
    assert_eq!((mac.spawns(), mac.home().exists()), (0, false));
}

#[test]
fn test_mode_takes_its_stamp_and_input_source_from_the_environment() {
    let mac = Mac::new(Route::Auto, "basic");
    let click = "--format json --retries 1 input click --x 1 --y 2";
    assert_has(
        &in_test_mode(&mac, click, &[("TEST_MODE", "Yes")]).json()["result"],
        json!({
            "policy": {"dry_run": false, "retries": 1, "retry_delay_ms": 150, "timeout_ms": 4000},
            "meta": {"action_id": "input.click-test-timestamp-1", "dry_run": false, "retries": 1,
                     "attempts_used": 1, "timeout_ms": 4000},
        }),
    );
    let stamped = in_test_mode(&mac, click, &[("TEST_TIMESTAMP", "noon")]).json();
    assert_eq!(stamped["result"]["meta"]["action_id"], "input.click-noon-1");
    let source = [("TEST_INPUT_SOURCE_CURRENT", "com.example.Other")];
    assert_eq!(
        in_test_mode(&mac, "input-source switch --id US", &source).text(),
        "input-source.switch\tprevious=com.example.Other\tcurrent=com.apple.keylayout.ABC\t\
         switched=true\n"
    );
}

#[test]
fn each_text_form_has_its_keys_in_order() {
    let mac = Mac::new(Route::Auto, "basic");
    let elapsed = regex::Regex::new(r"elapsed_ms=\d+").unwrap();
    #[rustfmt::skip]
    let forms = [
        ("window activate --app finder", "window.activate ID app=finder window_id=- MS"),
        ("window activate --window-id 101", "window.activate ID app=Terminal window_id=101 MS"),
        ("input click --x=-5 --y 2 --button right --count 2",
         "input.click ID x=-5 y=2 button=right count=2 MS"),
        ("input type --text né --enter", "input.type ID text_length=2 enter=true MS"),
        ("input hotkey --mods Shift,command,cmd --key G", "input.hotkey ID mods=shift,cmd key=G MS"),
        ("input-source current", "input-source.current current=com.apple.keylayout.ABC"),
        ("ax list --title-contains Clear", "ax.list node_id=1.1.2 role=AXButton title=Clear actions=AXPress"),
        ("ax list --role AXSlider", "ax.list nodes=0"),
        ("ax click --title-contains Clear", "ax.click ID node_id=1.1.2 action=ax-press matched_count=1 MS"),
        ("ax type --node-id 1.1.4 --text 😀", "ax.type ID node_id=1.1.4 applied_via=ax-set-value text_length=1 MS"),
        ("ax attr get --node-id 1.1.2 --name AXTitle",
         "ax.attr.get node_id=1.1.2 name=AXTitle matched_count=1 value=\"Clear\""),
        ("ax attr set --node-id 1.1.4 --name AXValue --value a",
         "ax.attr.set node_id=1.1.4 name=AXValue matched_count=1 applied=true value_type=string ID MS"),
        ("ax action perform --node-id 1.1.2 --name AXPress",
         "ax.action.perform node_id=1.1.2 name=AXPress matched_count=1 performed=true ID MS"),
        ("wait sleep --ms 1", "wait.sleep attempts=1 MS terminal_status=satisfied"),
        ("wait app-active --app terminal", "wait.app-active attempts=1 MS terminal_status=satisfied"),
        ("wait window-present --app Term --window-name docs",
         "wait.window-present attempts=1 MS terminal_status=satisfied"),
        ("wait ax-present --role AXButton", "wait.ax-present attempts=1 MS terminal_status=satisfied"),
        ("wait ax-unique --role AXCheckBox", "wait.ax-unique attempts=1 MS terminal_status=satisfied"),
    ];
    for (line, form) in forms {
        let run = in_test_mode(&mac, line, &[]);
        let id = format!(
            "action_id={}-test-timestamp-1",
            form.split(' ').next().unwrap()
        );
        let printed = elapsed.replace(run.text().trim_end(), "MS");
        let printed = printed.split("\tdelivery=").next().unwrap();
        assert_eq!(printed, form.replace("ID", &id).replace(' ', "\t"));
        assert_eq!(run.stderr, "");
    }
}

#[test]
fn help_and_the_version_go_to_stdout() {
    let mac = basic();
    let version = format!("macos-agent {}\n", env!("CARGO_PKG_VERSION"));
    assert_eq!(mac.run("-V").text(), version);
    assert!(mac.run("ax click -h").text().contains("--fallback-order"));
}

#[test]
fn each_result_has_its_fields() {
    let mac = basic();
    #[rustfmt::skip]
    let results = [
        ("window activate --active-window", json!({"selected_app": "Terminal", "selected_window_id": 100, "wait_ms": null})),
        ("window activate --bundle-id com.apple.terminal --wait-ms 900",
         json!({"selected_app": "com.apple.terminal", "selected_window_id": null, "wait_ms": 900, "delivery": "verified"})),
        ("input click --x 3 --y 400 --pre-wait-ms 1 --post-wait-ms 1", json!({"x": 3, "y": 400, "button": "left", "count": 1})),
        ("input type --text ab --delay-ms 1", json!({"text_length": 2, "enter": false, "delay_ms": 1})),
        ("input hotkey --mods ' option,,CTRL,function' --key ' Tab'", json!({"mods": ["alt", "ctrl", "fn"], "key": " Tab"})),
        ("input-source switch --id english", json!({"previous": "com.apple.keylayout.ABC", "switched": false})),
        ("ax list --role axcheckbox", json!({"warnings": null, "complete": true, "nodes": [{
            "node_id": "1.1.3", "role": "AXCheckBox", "title": "Wrap lines", "identifier": "wrap", "subrole": null,
            "value_preview": "0", "enabled": true, "focused": false, "actions": ["AXPress"], "path": ["1", "1", "3"]}]})),
        ("ax click --role AXButton --nth 2 --fallback-order frame-center ax-confirm,frame-center --allow-coordinate-fallback",
         json!({"node_id": "1.1.2", "matched_count": 2, "action": "ax-press", "used_coordinate_fallback": false,
                "fallback_order": ["ax-press", "frame-center", "ax-confirm", "coordinate"], "attempted_stages": ["ax-press"],
                "fallback_x": null, "selector_explain": null, "gates": null, "postconditions": null, "delivery": "sent"})),
        ("ax type --identifier-contains search --text né --submit",
         json!({"applied_via": "ax-set-value", "text_length": 2, "submitted": true, "used_keyboard_fallback": false})),
        ("ax attr set --node-id 1.2 --name AXFocused --value TRUE --value-type bool",
         json!({"name": "AXFocused", "applied": true, "value_type": "bool", "delivery": "verified"})),
        ("ax attr get --node-id 1 --name AXSize", json!({"matched_count": 1, "name": "AXSize"})),
        ("wait ax-present --role AXButton --nth 1 --wait-timeout-ms 9000 --wait-poll-ms 1",
         json!({"condition": "wait.ax-present", "attempts": 1, "terminal_status": "satisfied", "matched_count": 2})),
    ];
    for (line, expected) in results {
        assert_has(&mac.result(line), expected);
    }
    let listed = mac.run("--format json ax list --max-depth 0 --limit 1");
    assert!(
        listed
            .text()
            .contains(r#""frame":{"x":0.0,"y":0.0,"width":1200.0,"height":800.0}"#)
    );
    assert_eq!(listed.text().lines().count(), 1);
}

#[test]
fn gates_postconditions_and_the_explanation_are_reported() {
    let result = basic().result(
        "ax click --app Terminal --role AXCheckBox --title-contains wrap --enabled true --nth 1 \
         --match-strategy prefix --selector-explain --gate-app-active --gate-window-present \
         --gate-ax-present --gate-ax-unique --gate-timeout-ms 7 --wait-poll-ms 75 \
         --postcondition-focused false --postcondition-attribute AXValue \
         --postcondition-attribute-value 1",
    );
    let gate = |gate: &str, count: Json| json!({"gate": gate, "terminal_status": "satisfied", "attempts": 1, "matched_count": count});
    let stage = |stage: &str, before: u32| json!({"stage": stage, "before_count": before, "after_count": 1});
    assert_has(
        &result,
        json!({
            "delivery": "verified",
            "gates": {"timeout_ms": 7, "poll_ms": 75, "checks": [
                gate("app-active", Json::Null), gate("window-present", Json::Null),
                gate("ax-present", 1.into()), gate("ax-unique", 1.into()),
            ]},
            "postconditions": {"timeout_ms": 1500, "poll_ms": 75, "checks": [
                {"check": "focused=false", "terminal_status": "satisfied", "expected": false},
                {"check": "attribute=AXValue", "attribute": "AXValue", "expected": 1, "observed": 1},
            ]},
            "selector_explain": {
                "strategy": "prefix", "total_candidates": 10, "matched_count": 1, "selected_count": 1,
                "selected_node_id": "1.1.3",
                "stage_results": [stage("role", 10), stage("title", 1), stage("enabled", 1), stage("nth", 1)],
            },
        }),
    );
}

#[test]
fn a_dry_run_reports_that_nothing_ran_and_starts_no_tool() {
    let mac = Mac::new(Route::Auto, "basic");
    #[rustfmt::skip]
    let results = [
        ("window activate --app Finder --reopen-on-fail", json!({"selected_app": "Finder"})),
        ("window activate --window-id 101", json!({"selected_window_id": 101})),
        ("input click --x 1 --y 1", json!({"count": 1})),
        ("input type --text a --submit", json!({"text_length": 1})),
        ("input hotkey --mods cmd --key q", json!({"key": "q"})),
        ("input-source switch --id com.apple.keylayout.German", json!({"switched": false})),
        ("ax click --role AXButton --gate-ax-unique --postcondition-focused true --selector-explain",
         json!({"action": "dry-run", "matched_count": 0, "node_id": null, "gates": null, "postconditions": null,
                "selector_explain": null, "fallback_order": ["ax-press"]})),
        ("ax type --node-id 1.2 --text a --paste", json!({"applied_via": "dry-run", "node_id": "1.2"})),
        ("ax attr set --role AXSlider --name AXValue --value 1 --value-type number", json!({"applied": false, "value_type": "number"})),
        ("ax action perform --role AXButton --name AXPress", json!({"performed": false})),
    ];
    for (line, expected) in results {
        let result = mac.result(&format!("{line} --dry-run"));
        assert_has(&result, expected);
        assert_has(
            &result,
            json!({
                "policy": {"dry_run": true}, "meta": {"attempts_used": 0}, "delivery": "not_sent",
            }),
        );
    }
    assert_eq!(mac.spawns(), 0);
}

#[test]
fn screen_text_cannot_forge_a_line_or_a_column() {
    let forged = "a\tb\r\nax.list\tnode_id=9\u{2028}";
    let mut scene = editor(json!([control("AXButton", forged)]));
    scene["apps"][0]["root"]["title"] = forged.into();
    let mac = Mac::new(Route::Fixture, scene);
    for (line, tabs) in [
        ("ax list --role AXButton", 4),
        ("windows list --app Editor", 7),
    ] {
        let run = mac.run(line);
        let count = |marks: &[char]| run.text().matches(marks).count();
        assert_eq!(
            (count(&['\t']), count(&['\n', '\r', '\u{2028}'])),
            (tabs, 1)
        );
    }
}
