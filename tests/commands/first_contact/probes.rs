//! Calls that may fail, hang or mislead, and the sandbox that cuts them all off.

use super::*;

fn check<'j>(report: &'j Json, id: &str) -> &'j Json {
    let mut checks = report["checks"].as_array().unwrap().iter();
    checks.find(|check| check["id"] == id).unwrap()
}

on_routes! { [fixture, hammerspoon, jxa, auto]
    fn the_sandbox_is_named_and_no_permission_is_blamed(route) {
        let mac = Mac::new(route, editor(json!([checkbox("Wrap")])).with("machine", json!({"sandboxed": true})));
        for line in [
            "snapshot", "click Wrap --app Editor", "apps list", "windows list", "input click --x 5 --y 5",
            "observe screenshot --window-id 11", "open https://example.org", "apps launch Viewer",
        ] {
            let error = mac.error(line);
            assert_eq!(error["code"], "BACKEND_UNAVAILABLE", "{line}: {error}");
            assert_ne!(error["delivery"], "unknown", "{line}");
            assert_holds(&error.to_string(), &["sandbox", "Claude Code", "Codex"]);
            assert!(!error.to_string().contains("System Settings"), "{line}: {error}");
        }
        let report = mac.result("preflight");
        assert_eq!((&report["status"], &check(&report, "sandbox")["status"]), (&json!("not_ready"), &json!("fail")));
        assert!(!report.to_string().contains("System Settings"), "{report}");
        assert_untouched(&mac);
    }
}

on_routes! { [fixture, hammerspoon, jxa]
    fn an_app_that_refuses_batched_reads_is_read_one_attribute_at_a_time(route) {
        let content = json!([field("Name"), checkbox("Wrap")]);
        let plain = Mac::new(route, editor(content.clone()));
        let mac = Mac::new(route, quirky(content, json!({"refuses_batches": true})));
        assert_eq!(mac.run("snapshot").text(), plain.run("snapshot").text());
        assert_eq!(mac.result("check Wrap")["delivery"], "verified");
    }
}

on_routes! { [hammerspoon, jxa]
    fn without_the_system_wide_element_a_click_is_still_checked(route) {
        let mac = with_tools(route, json!({"system_wide_fails": true}));
        let click = |lenient: bool| {
            json!([wire::locate(wire::guard(&[0, 1], "Wrap")), wire::click(wire::middle(0).with("lenient", lenient))])
        };
        mac.answer(click(false));
        assert_eq!(drain(&mac), ["click left 1 Wrap"]);
        mac.apply(json!([
            {"set": {"target": labelled("Photo"), "attributes": {"AXFrame": {"x": 0, "y": 30, "w": 900, "h": 600}}}},
            {"activate": {"app": "Viewer"}},
        ]));
        assert_eq!(mac.refusal(click(true)), "covered");
    }
}

#[test]
fn an_automation_probe_that_hangs_costs_only_its_own_answer() {
    let mac = with_tools(
        Route::Jxa,
        json!({"osascript": {"automation_probe_hangs": true}}),
    );
    let report = with_enough_time(|factor| {
        let report = mac.result(&format!("--timeout-ms {} preflight", 2000 * factor));
        (report["status"] == "ready").then_some(report)
    });
    assert_has(
        &report["permissions"],
        json!({"accessibility": "ready", "automation": "unknown"}),
    );
}

#[test]
fn other_apps_window_titles_prove_the_right_to_capture() {
    let mac = with_tools(
        Route::Jxa,
        json!({"osascript": {"screen_preflight_false": true}}),
    );
    mac.result("observe screenshot --app Editor --path a.png");
    assert_eq!(
        mac.result("preflight")["permissions"]["screen_recording"],
        "ready"
    );
    mac.apply(json!({"machine": {"host": {"screen_recording": false}}}));
    assert_eq!(
        mac.error("observe screenshot --app Editor --path b.png")["code"],
        "PERMISSION_DENIED"
    );
}

#[test]
fn a_null_window_list_is_explained_and_spares_the_tree() {
    for throws in [true, false] {
        let options = json!({"window_list_null": true, "null_cast_throws": throws});
        let mac = with_tools(Route::Jxa, json!({"osascript": options}));
        assert_says(&mac.error("windows list"), "the window server gave no list");
        assert_eq!(mac.result("check Wrap")["delivery"], "verified");
    }
}

#[test]
fn the_small_tools_work_when_osascript_does_not_and_say_what_went_unchecked() {
    for named in ["auto", "cliclick"] {
        let faults = json!([{"tool": "osascript", "effect": {"fail": 1}}]);
        let mac = with_tools(Route::Auto, json!({"without": ["hs"], "faults": faults}));
        for line in [
            "input type --text ab",
            "input hotkey --mods cmd --key a",
            "input click --x 5 --y 900",
            "observe screenshot --window-id 11 --path a.png",
        ] {
            assert_says(
                &mac.result(&format!("--backend {named} {line}")),
                "unchecked",
            );
        }
        assert_eq!(drain(&mac), ["text ab", "key cmd+a", "click left 1"]);
        assert!(mac.path("a.png").exists());
        let german = "com.apple.keylayout.German";
        assert_eq!(
            mac.result(&format!(
                "--backend {named} input-source switch --id {german}"
            ))["current"],
            german
        );
    }
}

#[test]
fn selftest_passes_when_its_dialog_cannot_be_activated_from_outside() {
    let mac = with_tools(
        Route::Jxa,
        json!({"osascript": {"dialog_ignores_activation": true}}),
    );
    assert_holds(mac.run("selftest").text(), &["0 failed"]);
}

#[test]
fn selftest_names_the_way_that_fails_although_another_covers_for_it() {
    let tools = json!({"system_wide_fails": true, "broken_functions": ["AXUIElementCopyMultipleAttributeValues"]});
    let run = with_tools(Route::Jxa, tools).run("selftest");
    let failed = run.stdout.lines().filter(|line| line.contains(" FAIL "));
    let checks = Vec::from_iter(failed.filter_map(|line| line.split_whitespace().nth(1)));
    assert_eq!(checks, ["batched-read", "system-hit"], "{run:#?}");
}
