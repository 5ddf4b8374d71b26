//! Which backend serves a command, and when another may take over.

use crate::commands::scene::*;
use crate::harness::*;

const PRESS: &str = "ax click --role AXCheckBox --retries 2 --retry-delay-ms 1";

fn scene() -> Json {
    editor(json!([
        checkbox("Wrap"),
        field("Name").with("frame", json!([110, 200, 200, 20]))
    ]))
}

fn without_hammerspoon() -> [Json; 4] {
    [
        scene().with("tools", json!({"without": ["hs", "cliclick", "im-select"]})),
        scene().with("tools", json!({"hs": {"running": false}})),
        scene().with("tools", json!({"hs": {"ipc": false}})),
        scene().with("machine", json!({"hammerspoon": {"accessibility": false}})),
    ]
}

#[test]
fn everything_works_without_a_dialog_whenever_hammerspoon_is_unusable() {
    for scene in without_hammerspoon() {
        let mac = Mac::new(Route::Auto, scene);
        for line in [
            "ax list",
            PRESS,
            "ax action perform --role AXCheckBox --name AXPress",
            "ax type --role AXTextField --text a --paste",
            "ax attr set --role AXTextField --name AXValue --value b",
            "ax attr get --role AXTextField --name AXValue",
            "input click --x 300 --y 210",
            "input hotkey --mods cmd --key a",
            "input type --text é",
            "windows list",
        ] {
            assert_eq!(mac.result(line)["backend"], "applescript", "{line}");
        }
        assert_eq!(text_of(&mac, "Name"), "é");
        assert_eq!(
            drain(&mac)
                .iter()
                .filter(|line| line.contains("AXPress"))
                .count(),
            2
        );
        assert_eq!(
            column(&mac.result("apps list")["apps"], "pid"),
            json!([100, 200])
        );
        mac.result("window activate --window-id 21");
        mac.result("input-source switch --id com.apple.keylayout.German");
        assert_eq!(
            mac.result("input-source current")["current"],
            "com.apple.keylayout.German"
        );
        assert_eq!(
            (mac.front_app(), mac.sim.prompts()),
            ("Viewer".into(), vec![])
        );
    }
}

#[test]
fn a_named_backend_is_not_swapped() {
    for scene in without_hammerspoon() {
        let mac = Mac::new(Route::Auto, scene);
        let error = mac.error(&format!("{PRESS} --backend hammerspoon"));
        assert_has(
            &error,
            json!({"delivery": "not_sent", "backend": "hammerspoon"}),
        );
        let mut for_ax = mac.command(&["ax", "list"]);
        for_ax.env("AGENTS_MACOS_AGENT_AX_BACKEND", "HS");
        Run::of(&mut for_ax).failure(1);
        assert_untouched(&mac);
    }
}

#[test]
fn the_flag_and_the_variable_put_a_backend_first() {
    let mac = Mac::new(Route::Auto, scene());
    assert_eq!(mac.result("ax list")["backend"], "hammerspoon");
    let mut for_ax = mac.command(&["--format", "json", "ax", "list"]);
    for_ax.env("AGENTS_MACOS_AGENT_AX_BACKEND", "jxa");
    assert_eq!(
        Run::of(&mut for_ax).json()["result"]["backend"],
        "applescript"
    );
    for (line, backend) in [
        ("--backend cliclick input click --x 300 --y 210", "cliclick"),
        ("--backend cliclick input type --text 'a b'", "cliclick"),
        ("--backend cliclick input type --text 😀", "hammerspoon"),
        (
            "--backend cliclick input click --x 300 --y 210 --button middle",
            "hammerspoon",
        ),
        (
            "--backend im-select input-source switch --id com.apple.keylayout.US",
            "im-select",
        ),
    ] {
        assert_eq!(mac.result(line)["backend"], backend, "{line}");
    }
    assert_eq!(text_of(&mac, "Name"), "a b😀");
}

#[test]
fn nothing_is_repeated_once_hammerspoon_may_have_acted() {
    for effect in [
        Effect::Kill,
        Effect::ReloadAfter,
        Effect::Truncate(0),
        Effect::Truncate(40),
    ] {
        for (line, event) in [
            (PRESS, "action AXPress Wrap"),
            ("input hotkey --mods cmd --key s --retries 2", "key cmd+s"),
        ] {
            let mac = Mac::new(Route::Auto, scene());
            mac.sim.inject(Tool::Hs, When::FirstEvent, effect.clone());
            assert_eq!(mac.error(line)["delivery"], "unknown", "{effect:?}");
            assert_eq!(drain(&mac), [event], "{effect:?}");
        }
    }
}

on_routes! { [auto, jxa]
    fn a_timeout_after_the_press_is_not_retried(route) {
        let (error, mac) = with_enough_time(|factor| {
            let mac = Mac::new(route, scene());
            mac.result("apps list");
            mac.sim.inject(route.tool(), When::FirstEvent, Effect::DelayAfterMs(PATIENCE_MS));
            let error = mac.error(&format!("{PRESS} --allow-coordinate-fallback --timeout-ms {}", 1500 * factor));
            (!mac.events().is_empty()).then_some((error, mac))
        });
        assert_has(&error, json!({"code": "TIMEOUT", "delivery": "unknown"}));
        assert_eq!(drain(&mac), ["action AXPress Wrap"]);
    }

    fn a_failure_before_anything_was_sent_is_retried(route) {
        let mac = Mac::new(route, scene());
        mac.sim.inject(route.tool(), When::Next, Effect::Fail(1));
        // With `auto`, the next backend takes over within the first attempt.
        let attempts = if route == Route::Auto { 1 } else { 2 };
        assert_eq!(mac.result(PRESS)["meta"]["attempts_used"], attempts);
        assert_eq!(drain(&mac), ["action AXPress Wrap"]);
    }
}
