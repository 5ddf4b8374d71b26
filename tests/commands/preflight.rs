//! `preflight` and `backends list`.

use crate::harness::*;

/// The envelope, after checking that nothing reached the desktop and no prompt was raised.
fn preflight(mac: &Mac, flags: &str) -> Json {
    let mut command =
        mac.command_line(&format!("--format json preflight --include-probes {flags}"));
    let run = Run::of(command.env("TERM_PROGRAM", "iTerm.app"));
    assert_eq!(mac.journal(), [""; 0]);
    run.json()
}

fn entry<'j>(list: &'j Json, key: &str, name: &str) -> &'j Json {
    let mut entries = list.as_array().unwrap().iter();
    entries.find(|entry| entry[key] == name).unwrap()
}

fn row<'j>(report: &'j Json, id: &str) -> &'j Json {
    entry(&report["result"]["checks"], "id", id)
}

/// The ids of the rows with this status.
fn with_status<'j>(report: &'j Json, status: &str) -> Vec<&'j str> {
    let checks = report["result"]["checks"].as_array().unwrap().iter();
    let those = checks.filter(|check| check["status"] == status);
    those.map(|check| check["id"].as_str().unwrap()).collect()
}

#[track_caller]
fn assert_fix(report: &Json, id: &str, fix: &str) {
    let row = row(report, id);
    assert!(row["hint"].as_str().unwrap_or("").contains(fix), "{row}");
}

fn without(mac: &Mac, tools: &[Tool]) {
    for tool in tools {
        mac.sim.set_installed(*tool, false).unwrap();
    }
}

fn deny(mac: &Mac, holder: &str, grant: &str) {
    mac.apply(json!({"machine": {holder: {grant: false}}}));
}

on_routes! { [fixture, hammerspoon, jxa, plugin, auto]
    fn a_mac_that_is_set_up_passes_strictly(route) {
        let mac = Mac::new(route, "basic");
        without(&mac, &[Tool::Cliclick, Tool::ImSelect]);
        mac.apply(json!({"machine": {"host": {"automation": "undecided"}}}));
        mac.sim.set_options(|options| options.screencapture.picker_dialog = true);
        let report = preflight(&mac, "--strict");
        assert_eq!(report["ok"], true, "{report:#}");
        assert_eq!(report["result"]["permissions"]["screen_recording"], "ready");
        assert_eq!(with_status(&report, "ok")[..9], [
            "osascript", "cliclick", "accessibility", "automation", "screen_recording",
            "probe_activate", "probe_input_hotkey", "probe_screenshot", "ax_backend_capabilities",
        ]);
        assert!(route != Route::Fixture || mac.spawns() == 0);
    }

    fn a_lock_blocks_while_secure_input_and_screen_recording_only_warn(route) {
        let mac = Mac::new(route, "basic");
        deny(&mac, "host", "screen_recording");
        mac.apply(json!({"machine": {"secure_input": true}}));
        let report = preflight(&mac, "");
        assert_eq!(
            with_status(&report, "warn"),
            ["screen_recording", "probe_input_hotkey", "probe_screenshot", "secure_input"]
        );
        assert_eq!(report["result"]["permissions"]["screen_recording"], "blocked");
        assert_eq!([&report["ok"], &preflight(&mac, "--strict")["ok"]], [true, false]);
        mac.apply(json!({"machine": {"locked": true}}));
        let report = preflight(&mac, "");
        assert_eq!((with_status(&report, "fail"), &report["ok"]), (vec!["screen_lock"], &json!(false)));
    }
}

#[test]
fn each_way_for_hammerspoon_to_be_unusable_has_its_fix_and_blocks_only_if_it_is_named() {
    for (id, fix) in [
        ("hammerspoon_installed", "brew install --cask hammerspoon"),
        ("hammerspoon_running", "open -g -a Hammerspoon"),
        ("hammerspoon_ipc", "require(\"hs.ipc\")"),
        ("hammerspoon_accessibility", "Allow Hammerspoon in"),
    ] {
        let mac = Mac::new(Route::Auto, "basic");
        match id {
            "hammerspoon_installed" => without(&mac, &[Tool::Hs]),
            "hammerspoon_running" => mac.sim.quit_hammerspoon(),
            "hammerspoon_ipc" => mac.sim.set_options(|options| options.hs.ipc = false),
            _ => deny(&mac, "hammerspoon", "accessibility"),
        }
        let report = preflight(&mac, "");
        assert_eq!(
            (&report["ok"], with_status(&report, "warn")[0]),
            (&json!(true), id)
        );
        assert_fix(&report, id, fix);
        assert_eq!(row(&report, "accessibility")["message"], "granted to iTerm");
        let named = preflight(&mac, "--backend hammerspoon");
        assert!(with_status(&named, "fail").contains(&id), "{named:#}");
        assert_eq!(preflight(&mac, "--backend jxa --strict")["ok"], true);
    }
}

#[test]
fn the_grant_that_counts_is_that_of_the_route_in_use() {
    let mac = Mac::new(Route::Auto, "basic");
    deny(&mac, "host", "accessibility");
    let report = preflight(&mac, "");
    assert_eq!(report["ok"], true);
    assert_eq!(
        row(&report, "accessibility")["message"],
        "granted to Hammerspoon"
    );
    for backend in ["jxa", "cliclick"] {
        let report = preflight(&mac, &format!("--backend {backend}"));
        assert_eq!(with_status(&report, "fail"), ["accessibility"]);
        assert_fix(&report, "accessibility", "Allow iTerm in System Settings");
    }
    deny(&mac, "hammerspoon", "accessibility");
    let report = preflight(&mac, "");
    assert_fix(&report, "accessibility", "Or allow Hammerspoon");
    let permissions = &report["result"]["permissions"];
    assert_eq!(
        json!([
            permissions["accessibility"],
            permissions["ready"],
            report["result"]["status"]
        ]),
        json!(["blocked", false, "not_ready"])
    );
    let run = mac.run("preflight");
    let head = "preflight: not ready (strict=false)\nblocking_failures: 1, warnings: 1\n- [ok] osascript: ";
    assert!(run.text().starts_with(head), "{run:?}");
}

#[test]
fn a_tool_blocks_only_when_a_route_ends_at_it() {
    let mac = Mac::new(Route::Auto, "basic");
    without(&mac, &[Tool::Cliclick, Tool::ImSelect, Tool::Osascript]);
    let failing = |flags| with_status(&preflight(&mac, flags), "fail").join(" ");
    assert_eq!(failing(""), "");
    assert_eq!(failing("--backend cliclick"), "cliclick");
    assert_eq!(failing("--backend im-select"), "backend");
    assert_eq!(failing("--backend jxa"), "osascript");
    mac.sim.quit_hammerspoon();
    assert_eq!(failing(""), "osascript");
}

#[test]
fn the_screenshot_probe_notices_a_sleeping_display() {
    let mac = Mac::new(Route::Auto, "basic");
    mac.apply(json!({"machine": {"display_asleep": true}}));
    assert_eq!(
        with_status(&preflight(&mac, ""), "warn"),
        ["probe_screenshot"]
    );
}

#[test]
fn the_list_of_backends_foresees_who_serves() {
    let mac = Mac::new(Route::Auto, "basic");
    for expected in ["hammerspoon", "applescript"] {
        let list = mac.result("backends list");
        assert_eq!(
            entry(&list["routes"], "capability", "ax")["backend"],
            expected
        );
        assert_eq!(mac.result("ax list --limit 1")["backend"], expected);
        deny(&mac, "hammerspoon", "accessibility");
    }
    let list = mac.result("backends list");
    let hammerspoon = entry(&list["backends"], "name", "hammerspoon");
    assert_eq!(
        json!([hammerspoon["usable"], hammerspoon["reason"]]),
        json!([false, "Accessibility is not granted to Hammerspoon"])
    );
    assert_eq!(
        entry(&list["routes"], "capability", "watch")["backend"],
        Json::Null
    );
    assert!(mac.journal().is_empty());
}

#[test]
fn a_plugin_is_listed_but_run_only_when_named() {
    let mac = Mac::new(Route::Auto, "basic");
    mac.install("macos-agent-backend-odd", "touch ran; echo rubbish");
    let usable = |flags: &str| {
        let list = mac.result(&format!("backends list {flags}"));
        entry(&list["backends"], "name", "odd")["usable"].clone()
    };
    preflight(&mac, "");
    assert_eq!((usable(""), mac.path("ran").exists()), (Json::Null, false));
    assert_eq!(
        (usable("--backend odd"), mac.path("ran").exists()),
        (json!(false), true)
    );
    assert_eq!(
        with_status(&preflight(&mac, "--backend odd"), "fail"),
        ["backend"]
    );
}
