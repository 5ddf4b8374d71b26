//! Exit codes, operations and the fragments of messages that scripts match on.

use crate::commands::scene::*;
use crate::harness::*;

/// Each case is a command line, its `operation` (empty for none) and a fragment of its error.
#[track_caller]
fn assert_errors(mac: &Mac, exit: i32, cases: &[(&str, &str, &str)]) {
    for (line, operation, fragment) in cases {
        let run = mac.run(&format!("--error-format json {line}"));
        assert_eq!(run.code, Some(exit), "{line}: {run:?}");
        let (error, category) = (run.error(), ["runtime", "usage"][exit as usize - 1]);
        let operation = Some(operation).filter(|name| !name.is_empty());
        assert_has(
            &error,
            json!({"category": category, "operation": operation}),
        );
        assert_says(&error, fragment);
        assert!(
            error["code"].is_string() && error["hints"][0].is_string(),
            "{line}: {error}"
        );
    }
}

#[test]
fn bad_arguments_exit_with_2_before_any_tool_starts() {
    let mac = Mac::new(Route::Auto, "basic");
    const PARSE: &str = "cli.parse";
    #[rustfmt::skip]
    assert_errors(&mac, 2, &[
        ("ax", PARSE, "subcommand"),
        ("frobnicate", PARSE, "unrecognized subcommand"),
        ("--retries 256 apps list", PARSE, "invalid value"),
        ("windows list --window-title-contains a", PARSE, "--app"),
        ("window activate", PARSE, "required"),
        ("window activate --app a --active-window", PARSE, "cannot be used with"),
        ("window activate --window-id 100 --window-title-contains a", PARSE, "cannot be used with"),
        ("wait window-present", PARSE, "required"),
        ("wait app-active --app a --bundle-id b", PARSE, "cannot be used with"),
        ("input click --x 1 --y 1 --button fourth", PARSE, "invalid value"),
        ("input click --x 1 --y 1 --count 0", "", "--count"),
        ("input type --text ''", "", "--text"),
        ("input hotkey --mods cmd,hyper --key a", "", "invalid modifier"),
        ("input hotkey --mods , --key a", "", "--mods"),
        ("input hotkey --mods cmd --key hello", "", "--key"),
        ("input-source switch --id ' '", "input-source.switch", "--id"),
        ("ax list --app a --bundle-id b", PARSE, "cannot be used with"),
        ("ax list --nth 1", PARSE, "--nth"),
        ("ax list --focused maybe", PARSE, "invalid value"),
        ("ax click", "ax.click", "selector"),
        ("ax click --nth 1", "ax.click", "selector"),
        ("ax click --node-id 1 --role AXButton", PARSE, "cannot be used with"),
        ("ax click --node-id 1 --enabled true", PARSE, "cannot be used with"),
        ("ax click --node-id 1 --nth 1", PARSE, "cannot be used with"),
        ("ax click --node-id 0.x", "", "--node-id"),
        ("ax click --role AXButton --nth 0", "", "--nth"),
        ("ax click --title-contains '(' --match-strategy regex", "", "regex"),
        ("ax click --role AXButton --fallback-order wish", PARSE, "invalid value"),
        ("ax click --role AXButton --gate-app-active", "ax.click", "--gate-app-active"),
        ("ax click --role AXButton --session-id s --gate-window-present", PARSE, "--session-id"),
        ("ax click --role AXButton --postcondition-attribute AXValue", PARSE, "required"),
        ("ax type --role AXTextField --text ' '", "", "--text"),
        ("ax attr get --role AXButton --name ''", "", "--name"),
        ("ax attr set --role a --name b --value inf --value-type number", "", "--value"),
        ("ax attr set --role a --name b --value 1 --value-type bool", "", "--value"),
        ("ax attr set --role a --name b --value { --value-type json", "", "--value"),
        ("ax list --format tsv", "", "only supported for `windows list` and `apps list`"),
        ("apps list --backend nope", "", "hammerspoon, applescript, cliclick"),
    ]);
    assert_eq!(mac.spawns(), 0);
}

#[test]
fn what_is_not_there_exits_with_1_and_changes_nothing() {
    let mac = Mac::new(Route::Fixture, "basic");
    #[rustfmt::skip]
    assert_errors(&mac, 1, &[
        ("window activate --window-id 999", "", "--window-id 999"),
        ("window activate --app Terminal --window-title-contains o", "", "multiple windows match"),
        ("window activate --app Termnial", "window.activate", "near names: \\\"Terminal"),
        ("ax list --app Termnial", "ax.list", "near names: \\\"Terminal"),
        ("ax list --window-title-contains Nope", "ax.list", "Inbox"),
        ("ax list --session-id gone", "ax.list", "no session"),
        ("ax click --app Nope --title-contains Clear", "ax.click", "no running app"),
        ("ax click --title-contains Claer", "ax.click", "zero AX matches"),
        ("ax click --node-id 1.9.9", "ax.click", "zero AX matches"),
        ("ax click --node-id 4294967295", "ax.click", "zero AX matches"),
        ("ax click --role AXButton", "ax.click", "ambiguous"),
        ("ax click --role AXButton --nth 3", "ax.click", "out of range"),
        ("ax click --app Finder --title-contains Back --allow-coordinate-fallback", "ax.click", "disabled"),
        ("ax type --title-contains Clear --text a", "ax.type", "--allow-keyboard-fallback"),
        ("ax attr get --role AXButton --name AXTitle", "ax.attr.get", "ambiguous"),
        ("ax attr set --title-contains Clear --name AXTitle --value a", "ax.attr.set", "AXTitle"),
        ("ax action perform --title-contains Clear --name AXFly", "ax.action.perform", "AXFly"),
        ("ax click --app Finder --role AXRow --gate-app-active --wait-timeout-ms 0", "ax.click.gate.app-active", "pre-action gate"),
        ("ax click --role AXRow --window-title-contains Nope --gate-window-present --gate-timeout-ms 1", "ax.click.gate.window-present", "pre-action gate"),
        ("ax type --role AXRow --text a --gate-ax-present --gate-timeout-ms 1", "ax.type.gate.ax-present", "pre-action gate"),
        ("ax click --role AXButton --nth 1 --gate-ax-unique --gate-timeout-ms 1", "ax.click.gate.ax-unique", "pre-action gate"),
        ("wait app-active --app Term --timeout-ms 0", "", "timed out waiting for app-active"),
        ("--timeout-ms 1 wait window-present --window-id 9", "", "timed out waiting for window-present"),
        ("wait ax-present --role AXRow --timeout-ms 1", "wait.ax-present", "timed out waiting for wait.ax-present"),
        ("wait ax-unique --role AXButton --timeout-ms 1", "wait.ax-unique", "count: 2\"]"),
        ("input-source switch --id com.example.Nope", "input-source.switch", "enabled"),
    ]);
    assert_untouched(&mac);
    assert!(
        mac.run("ax click --role AXRow")
            .failure(1)
            .starts_with("error: the selector")
    );
}

#[test]
fn a_tool_that_is_missing_broken_or_slow_is_named() {
    let mac = Mac::new(Route::Auto, "basic");
    mac.sim.set_installed(Tool::Hs, false).unwrap();
    mac.sim
        .inject(Tool::Cliclick, When::Always, Effect::Fail(2));
    mac.install("im-select", "exec sleep 60");
    #[rustfmt::skip]
    assert_errors(&mac, 1, &[
        ("--backend hs ax list", "ax.list", "missing dependency"),
        ("--backend cliclick input click --x 1 --y 1", "input.click", "input.click failed via `cliclick` (exit 2)"),
        ("--backend im-select --timeout-ms 200 input-source current", "input-source.current", "timed out after 200ms"),
    ]);
    mac.sim.set_installed(Tool::Hs, true).unwrap();
    let refused = "--backend hs ax action perform --title-contains Clear --name AXFly";
    assert_errors(
        &mac,
        1,
        &[(refused, "ax.action.perform.hammerspoon", "AXFly")],
    );
}

#[test]
fn a_malformed_desktop_file_is_an_error_that_names_the_place() {
    let mac = Mac::new(Route::Fixture, json!({"apps": [{"app": {"name": 7}}]}));
    assert_errors(&mac, 2, &[("ax list", "fixture.load", "apps[0].app.name")]);
}

#[test]
#[cfg(not(target_os = "macos"))]
fn without_any_backend_another_system_is_pointed_to_the_fixture() {
    let mac = Mac::new(Route::Auto, "basic");
    for tool in Tool::ALL {
        mac.sim.set_installed(tool, false).unwrap();
    }
    let lines = [
        "apps list",
        "ax list",
        "window activate --app Finder",
        "input type --text a",
        "input-source current",
        "wait app-active --app Finder",
    ];
    for fragment in ["only supported on macOS", "--fixture"] {
        assert_errors(&mac, 2, &lines.map(|line| (line, "", fragment)));
    }
}
