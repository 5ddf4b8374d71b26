//! What the scripts and the CI of the original tool's users rely on.

use crate::harness::{
    Json, Mac, Route, Run, assert_has, assert_holds, assert_says, files_below, json, read_json,
};

/// Runs a line in test mode, with these overrides.
fn in_test_mode(mac: &Mac, line: &str, overrides: &[(&str, &Json)]) -> Run {
    let mut command = mac.command_line(line);
    for (op, reply) in overrides {
        command.env(
            format!("AGENTS_MACOS_AGENT_AX_{op}_JSON"),
            reply.to_string(),
        );
    }
    Run::of(command.env("AGENTS_MACOS_AGENT_TEST_MODE", "1"))
}

fn result(line: &str, overrides: &[(&str, &Json)]) -> Json {
    in_test_mode(
        &Mac::new(Route::Auto, "basic"),
        &format!("--format json {line}"),
        overrides,
    )
    .json()["result"]
        .take()
}

fn text(line: &str, overrides: &[(&str, &Json)]) -> String {
    let run = in_test_mode(&Mac::new(Route::Auto, "basic"), line, overrides);
    run.stdout + &run.stderr
}

fn tree() -> Json {
    let frame = json!({"x": 100.0, "y": 120.0, "width": 80.0, "height": 30.0});
    json!({"nodes": [
        {"node_id": "1.2", "role": "AXButton", "title": "Run", "enabled": true, "focused": false, "frame": frame, "actions": ["AXPress"]},
        {"node_id": "1.4.1", "role": "AXButton", "title": "Run all", "enabled": true, "focused": false},
        {"node_id": "2.1", "role": "AXTextField", "identifier": "query", "enabled": true, "focused": true},
    ]})
}

#[test]
fn each_override_is_its_commands_result() {
    for (op, line, reply, pairs) in [
        (
            "LIST",
            "ax list --app Arc",
            tree(),
            "ax.list\tnode_id=1.2\trole=AXButton\ttitle=Run\tactions=AXPress\n",
        ),
        (
            "CLICK",
            "ax click --node-id 7.7",
            json!({"node_id": "9", "action": "coordinate-fallback"}),
            "\tnode_id=9\taction=coordinate-fallback\tmatched_count=1\telapsed_ms=",
        ),
        (
            "TYPE",
            "ax type --app Arc --role AXTextField --nth 2 --text hi --paste --submit",
            json!({"text_length": 9}),
            "\ttext_length=9",
        ),
        (
            "ATTR_GET",
            "ax attr get --session-id s --node-id 1.1 --name AXTitle",
            json!({"name": "AXTitle", "value": "A"}),
            "name=AXTitle\tmatched_count=1\tvalue=\"A\"",
        ),
        (
            "ATTR_SET",
            "ax attr set --node-id 1.1 --name AXValue --value x",
            json!({"applied": false}),
            "applied=false\tvalue_type=string\taction_id=ax.attr.set-",
        ),
        (
            "ACTION_PERFORM",
            "ax action perform --role AXButton --name AXPick",
            json!({"name": "AXPick"}),
            "name=AXPick",
        ),
        (
            "SESSION_START",
            "ax session start --app Finder",
            json!({"session_id": "s", "pid": 4}),
            "session_id=s",
        ),
        (
            "SESSION_LIST",
            "ax session list",
            json!({"sessions": [{"session_id": "s", "created_at_ms": 1}]}),
            "session_id=s\tapp=\tbundle_id=\tpid=0",
        ),
        (
            "SESSION_STOP",
            "ax session stop --session-id s",
            json!({"session_id": "s", "removed": true}),
            "removed=true",
        ),
        (
            "WATCH_START",
            "ax watch start --session-id s",
            json!({"events": ["A", "B"]}),
            "events=A,B",
        ),
        (
            "WATCH_POLL",
            "ax watch poll --watch-id w",
            json!({"events": [{"watch_id": "w", "event": "A", "at_ms": 1}]}),
            "events=1\tdropped=0\trunning=true\nax.watch.event\twatch_id=w\tevent=A",
        ),
        (
            "WATCH_STOP",
            "ax watch stop --watch-id w",
            json!({"drained": 3}),
            "drained=3",
        ),
    ] {
        assert_has(&result(line, &[(op, &reply)]), reply.clone());
        assert_says(&text(line, &[(op, &reply)]), pairs);
    }
    assert_says(
        &text(
            "ax click --title-contains ^R.$ --match-strategy regex",
            &[("CLICK", &json!({"node_id": "9"}))],
        ),
        "node_id=9",
    );
    assert_says(
        &text("ax list", &[("LIST", &json!([1]))]),
        "AX_LIST_JSON is invalid JSON",
    );
    assert_eq!(
        result(
            "--dry-run ax click --node-id 1.1",
            &[("CLICK", &json!({"action": "x"}))]
        )["action"],
        "dry-run"
    );
}

#[test]
fn the_listed_tree_feeds_selectors_gates_and_waits() {
    let list = [("LIST", &tree())];
    let clicked = result(
        "ax click --app Arc --title-contains all --gate-ax-unique --selector-explain",
        &list,
    );
    assert_has(
        &clicked,
        json!({"node_id": "1.4.1", "selector_explain": {"total_candidates": 3}, "gates": {"checks": [{"matched_count": 1}]}}),
    );
    let typed = "ax type --session-id any --identifier-contains query --text hi --postcondition-focused true";
    assert_has(
        &result(typed, &list),
        json!({"node_id": "2.1", "applied_via": "ax-set-value"}),
    );
    assert_eq!(
        result("wait ax-present --app Arc --role AXButton", &list)["matched_count"],
        2
    );
    assert_eq!(
        result("observe screenshot --active-window --node-id 1.2", &list)["selector"]["frame"]["width"],
        80.0
    );
    assert_says(&text("ax click --title-contains Run", &list), "ambiguous");
    assert_says(
        &text(
            "ax click --role AXLink --gate-ax-present --gate-timeout-ms 20",
            &list,
        ),
        "pre-action gate",
    );

    let awaiting = "ax click --node-id 1.2 --postcondition-attribute AXValue --postcondition-attribute-value done --postcondition-timeout-ms 20";
    assert_says(
        &text(
            awaiting,
            &[list[0], ("ATTR_GET", &json!({"value": "done"}))],
        ),
        "ax.click\t",
    );
    assert_says(
        &text(
            awaiting,
            &[list[0], ("ATTR_GET", &json!({"value": "busy"}))],
        ),
        "postcondition mismatch",
    );
}

#[test]
fn any_app_session_or_watch_is_taken_without_an_override() {
    assert_has(&result("ax list --app Arc", &[]), json!({"nodes": []}));
    assert_says(
        &text("ax click --bundle-id x.y --role AXButton", &[]),
        "zero AX matches",
    );
    assert_has(
        &result(
            "ax attr get --session-id s --node-id 1.1 --name AXRole",
            &[],
        ),
        json!({"value": "AXButton"}),
    );
    assert_has(
        &result("ax session start --app Arc", &[]),
        json!({"session_id": "axs-test", "pid": 1001}),
    );
    assert_has(
        &result("ax watch start --session-id axs-test", &[]),
        json!({"watch_id": "axw-test", "started": true}),
    );
    assert_has(
        &result("ax watch poll --watch-id w", &[]),
        json!({"running": true}),
    );
    assert_has(
        &result("ax watch stop --watch-id axw-test", &[]),
        json!({"stopped": true}),
    );
    assert_has(
        &result("window activate --app Arc --wait-ms 10", &[]),
        json!({"selected_app": "Arc"}),
    );
    // What the desktop has is still answered from it.
    assert_has(
        &result("ax session start --app Finder", &[]),
        json!({"session_id": "axs-test", "pid": 222}),
    );
}

#[test]
fn overrides_mean_nothing_outside_test_mode() {
    let mac = Mac::new(Route::Fixture, "basic");
    let run = Run::of(
        mac.command_line("ax list")
            .env("AGENTS_MACOS_AGENT_AX_LIST_JSON", tree().to_string()),
    );
    assert!(!run.text().contains("Run all"));
}

crate::harness::on_routes! { [fixture, hammerspoon, jxa]
    fn keys_follow_an_ax_type_into_its_app(route) {
        let mac = Mac::new(route, "demo");
        mac.result("ax type --app Notes --role AXTextArea --text one");
        assert_eq!(mac.result("input type --text two")["app"], "Notes");
    }

    fn results_have_the_originals_spellings_too(route) {
        let mac = Mac::new(route, "demo");
        let size = mac.result("ax attr get --app afar --node-id 1 --name AXSize")["value"].take();
        assert!(size["w"].is_number() && size["w"] == size["width"] && size["h"] == size["height"], "{size}");
        assert_eq!(mac.result("ax list --app Safari --title-contains Company --role AXTextField")["nodes"][0]["value_preview"], "");
        assert_eq!(mac.error("ax click --app afar --node-id 1")["code"], "NOT_FOUND");
    }
}

#[test]
fn usage_errors_name_their_operation_and_are_traced() {
    let mac = Mac::new(Route::Fixture, "basic");
    for (line, operation) in [
        ("ax click", "ax.click"),
        (
            "ax type --role AXTextField --text x --gate-app-active",
            "ax.type",
        ),
        ("input-source switch --id ' '", "input-source.switch"),
    ] {
        assert_has(
            &mac.error(line),
            json!({"category": "usage", "operation": operation}),
        );
    }
    mac.run("--trace --trace-dir traces input hotkey --mods nope --key a")
        .failure(2);
    assert_has(
        &read_json(&files_below(&mac.path("traces"))[0]),
        json!({"ok": false, "command": "input.hotkey"}),
    );
    assert_holds(
        mac.run("--help").text(),
        &["Examples:", "Environment:", "Exit codes:"],
    );
}
