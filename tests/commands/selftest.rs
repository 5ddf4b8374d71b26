//! `selftest`.

use crate::commands::scene::*;
use crate::harness::*;
use std::fs;

const SECRET: &str = "hunter2-on-the-clipboard";
const GERMAN: &str = "com.apple.keylayout.German";

fn in_use(route: Route) -> Mac {
    let diary = field("Diary")
        .with("AXFocused", true)
        .with("value", "Dear diary");
    let mac = Mac::new(route, editor(json!([diary])).with("clipboard", SECRET));
    mac.apply(json!({"input": {"current": GERMAN}}));
    mac
}

/// The checks that ended so, as `backend check`.
fn with_status(run: &Run, status: &str) -> Vec<String> {
    let envelope: Json = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:#?}"));
    let rows = envelope["result"]["checks"].as_array().unwrap().iter();
    let name = |row: &Json| format!("{} {}", row["backend"], row["check"]).replace('"', "");
    rows.filter(|row| row["status"] == status)
        .map(name)
        .collect()
}

#[track_caller]
fn assert_as_it_was(mac: &Mac) {
    wait_until(|| mac.inspect(|desktop| desktop.running_apps().len()) == 2);
    wait_until(|| mac.inspect(|desktop| desktop.current_input_source_id() == GERMAN));
    assert_eq!(mac.front_app(), "Editor");
    assert_eq!(mac.clipboard().as_deref(), Some(SECRET));
    assert_eq!(text_of(mac, "Diary"), "Dear diary");
    assert!(mac.sim.prompts().is_empty());
    let is_input = |event: &&Json| {
        !["activate", "input_source"]
            .iter()
            .any(|kind| event["kind"] == *kind)
    };
    for event in mac.events().iter().filter(is_input) {
        assert!(event["pid"] != 100 && event["pid"] != 200, "{event}");
    }
}

#[test]
fn it_passes_on_every_backend_and_records_nothing_of_the_users() {
    let mac = in_use(Route::Auto);
    let run = mac.run("--format json selftest --record answers.json");
    assert_eq!(run.json()["ok"], true);
    assert_eq!(
        with_status(&run, "skip"),
        [
            "cliclick non-ascii-key",
            "cliclick scroll",
            "tesseract hello"
        ]
    );
    let passed = with_status(&run, "pass");
    let both = "apps windows activate ax-read batched-read single-read system-hit app-hit ax-guard step-cost ax-act \
        pointer keys modifiers shifted-keys non-ascii-key drag scroll clipboard input-source";
    let expected = [
        ("hammerspoon", both),
        ("hammerspoon", "watch"),
        ("applescript", both),
        ("cliclick", "pointer keys modifiers shifted-keys drag"),
        ("screencapture", "capture"),
        ("im-select", "input-source"),
        ("open", "open"),
        ("defaults", "defaults"),
    ];
    for (backend, checks) in expected {
        for check in checks.split(' ') {
            assert!(
                passed.contains(&format!("{backend} {check}")),
                "{backend} {check}"
            );
        }
    }
    assert_as_it_was(&mac);

    let recorded = fs::read_to_string(mac.path("answers.json")).unwrap();
    for kept in [
        "AXTextField",
        "macos-agent selftest",
        "Selftest \u{e9}",
        "1.1.0",
    ] {
        assert!(recorded.contains(kept), "{kept}");
    }
    // The last is how the secret begins in Base64.
    for private in [
        "Editor",
        "Viewer",
        "com.example",
        "Draft",
        "iary",
        "hunter2",
        "aHVudGVy",
    ] {
        assert!(!recorded.contains(private), "{private}");
    }
}

#[test]
fn a_stock_mac_passes_with_the_optional_tools_skipped() {
    let mac = in_use(Route::Auto);
    for tool in [Tool::Hs, Tool::Cliclick, Tool::ImSelect] {
        mac.sim.set_installed(tool, false).unwrap();
    }
    let run = mac.run("selftest");
    let table = run.text();
    assert!(table.starts_with("BACKEND "), "{table}");
    assert!(table.contains("27 passed, 0 failed, 4 skipped"), "{table}");
    assert_eq!(mac.run("selftest --backend cliclick").code, Some(1));
}

#[test]
fn a_tool_that_claims_success_and_does_nothing_fails() {
    let mac = in_use(Route::Auto);
    mac.install("cliclick", "cat >/dev/null; echo 'cliclick 5.1, 2022'");
    let run = mac.run("--format json selftest --backend cliclick --timeout-ms 4000");
    assert_eq!((run.code, &*run.stderr), (Some(1), ""));
    assert_eq!(
        with_status(&run, "fail"),
        [
            "cliclick pointer",
            "cliclick keys",
            "cliclick modifiers",
            "cliclick shifted-keys",
            "cliclick drag"
        ]
    );
    assert_as_it_was(&mac);
}

#[test]
fn a_broken_capability_fails_alone() {
    let mac = in_use(Route::Auto);
    mac.apply(json!({"machine": {"hammerspoon": {"accessibility": false}}}));
    mac.sim
        .inject(Tool::Screencapture, When::Always, Effect::Fail(1));
    mac.sim.set_installed(Tool::Cliclick, false).unwrap();
    let run = mac.run("--format json selftest");
    assert_eq!(run.code, Some(1));
    let failed = with_status(&run, "fail");
    for check in [
        "hammerspoon ax-read",
        "hammerspoon keys",
        "screencapture capture",
    ] {
        assert!(failed.contains(&check.into()), "{failed:?}");
    }
    assert!(
        !failed.iter().any(|check| check.starts_with("applescript")),
        "{failed:?}"
    );
    assert!(run.stdout.contains("Allow Hammerspoon in System Settings"));
    assert_as_it_was(&mac);
}

#[test]
fn a_switch_that_fails_half_way_is_undone_by_another_backend() {
    let mac = in_use(Route::Auto);
    mac.sim
        .inject(Tool::ImSelect, When::FirstEvent, Effect::Kill);
    let run = mac.run("--format json selftest --backend im-select");
    assert_eq!(with_status(&run, "fail"), ["im-select input-source"]);
    assert_eq!(
        mac.journal().last().unwrap(),
        &format!("input_source {GERMAN}")
    );
    assert_as_it_was(&mac);
}

#[test]
fn an_interruption_closes_the_window() {
    let mac = in_use(Route::Auto);
    mac.install("screencapture", ": > capturing; exec sleep 600");
    let child = mac
        .command(&["selftest", "--backend", "screencapture"])
        .spawn()
        .unwrap();
    wait_until(|| mac.path("capturing").exists());
    assert_eq!(mac.count(labelled("Next")), 1);
    let pid = rustix::process::Pid::from_child(&child);
    rustix::process::kill_process(pid, rustix::process::Signal::INT).unwrap();
    let run = Run::wait_for(child);
    assert!(run.failure(1).contains("interrupted"));
    assert_as_it_was(&mac);
}

#[test]
fn a_dry_run_or_a_fixture_starts_no_tool() {
    let mac = in_use(Route::Auto);
    assert!(
        mac.run("--dry-run selftest")
            .text()
            .contains("0 passed, 0 failed, 8 skipped")
    );
    assert_eq!(mac.error("--fixture demo selftest")["code"], "INVALID_ARGS");
    assert_eq!(mac.spawns(), 0);
}
