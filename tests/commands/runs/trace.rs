//! `--trace` and `--trace-dir`.

use super::*;

fn only_trace(folder: &Path) -> Json {
    let traces = files_below(folder);
    assert_eq!(traces.len(), 1, "{traces:?}");
    let name = traces[0].file_name().unwrap().to_str().unwrap();
    assert!(
        name.starts_with("trace-") && name.ends_with("-1.json"),
        "{name}"
    );
    assert!(is_private(&traces[0]) && is_private(folder));
    read_json(&traces[0])
}

fn default_folder(mac: &Mac) -> PathBuf {
    mac.home().join("out/macos-agent-trace")
}

on_routes! {
    fn a_trace_lists_each_backend_call(route) {
        let mac = Mac::new(route, form());
        mac.run(&format!("--trace {SEND}")).text();
        let trace = only_trace(&default_folder(&mac));
        let keys = ["schema_version", "ok", "command", "error", "attempts_used", "delivery"];
        assert_eq!(json!(keys.map(|key| &trace[key])), json!([1, true, "ax.click", null, 1, "sent"]));
        assert_eq!(trace["args"][0], PRODUCT);
        assert_eq!(trace["policy"]["retry_delay_ms"], 150);
        let calls = trace["calls"].as_array().unwrap();
        assert!(calls.iter().all(|call| call["backend"] == route.backend() && call["elapsed_ms"].is_u64()));
        let acting: Vec<_> = calls.iter().filter(|call| call["delivery"] == "sent").collect();
        assert_eq!(acting.len(), 1);
        assert!(acting[0]["ops"].as_array().unwrap().contains(&json!("perform")));
    }
}

#[test]
fn a_failure_is_traced_with_its_attempts() {
    let mac = Mac::new(Route::Fixture, form());
    let line = "--trace-dir t --retries 2 --retry-delay-ms 0 ax click --title-contains Nowhere";
    let error = mac.error(line);
    let trace = only_trace(&mac.path("t"));
    assert_eq!((&trace["ok"], &trace["error"]), (&json!(false), &error));
    assert_eq!(trace["attempts_used"], 3);
    assert!(!default_folder(&mac).exists());
}

#[test]
fn an_unusable_folder_is_found_before_anything_acts() {
    let mac = Mac::new(Route::Hammerspoon, form());
    fs::write(mac.path("file"), "").unwrap();
    let error = mac.error(&format!("--trace-dir file/t {SEND}"));
    assert_eq!(
        [&error["category"], &error["operation"]],
        ["runtime", "trace.write"]
    );
    assert_holds(&error.to_string(), &["not writable", "writable directory"]);
    assert_eq!(mac.spawns(), 0);
}

#[test]
fn a_folder_lost_meanwhile_is_a_warning_and_no_failure() {
    let mac = Mac::new(Route::Auto, form());
    mac.install("im-select", "rm -rf t; : > t; echo com.apple.keylayout.ABC");
    let result = mac.result("--trace-dir t --backend im-select input-source current");
    assert_holds(result["warnings"][0].as_str().unwrap(), &["trace is lost"]);
}

#[test]
fn a_line_that_does_not_parse_is_traced_only_with_json_errors() {
    let mac = Mac::new(Route::Fixture, form());
    let line = "--trace-dir t input type --txt hello";
    mac.run(line).failure(2);
    assert!(!default_folder(&mac).exists());

    let error = mac.error(line);
    let trace = only_trace(&default_folder(&mac));
    assert_eq!(trace["command"], "<parse-error>");
    assert_eq!((&trace["error"], &trace["policy"]), (&error, &Json::Null));
    let last = &trace["args"].as_array().unwrap()[5..];
    assert_eq!(last, ["input", "type", "<5 characters>", "<5 characters>"]);
}

#[test]
fn a_scenario_has_one_trace_with_the_calls_of_its_steps() {
    let mac = Mac::new(Route::Fixture, form());
    write_job(&mac, &["apps list", SEND]);
    mac.run("--trace-dir t scenario run --file job.json --output-dir l")
        .text();
    let trace = only_trace(&mac.path("t"));
    let calls = trace["calls"].as_array().unwrap();
    let mut steps: Vec<_> = calls.iter().map(|call| &call["step_id"]).collect();
    steps.dedup();
    assert_eq!(steps, ["step-1", "step-2"]);
}
