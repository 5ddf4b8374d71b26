//! How `scenario run` runs its steps, and what it leaves behind.

use super::*;

const RUN: &str = "scenario run --file job.json --output-dir ledger";
const FILL: &str = "ax type --title-contains Name --text Ada";
const MISS: &str = "ax click --title-contains Nowhere";

fn ledger(mac: &Mac) -> Vec<Json> {
    let lines = fs::read_to_string(mac.path("ledger/steps.jsonl")).unwrap();
    let parse = |line| serde_json::from_str(line).unwrap();
    lines.lines().map(parse).collect()
}

on_routes! {
    fn steps_run_in_order_and_report_as_the_original_does(route) {
        let mac = Mac::new(route, form());
        write_job(&mac, &[FILL, &format!("--format json {SEND}")]);
        let result = mac.result(RUN);
        assert_eq!(mac.stored_text(json!({"label": "Name"})), "Ada");
        assert_eq!(mac.journal().last().unwrap(), SENT);

        let counts = ["total_steps", "passed_steps", "failed_steps"].map(|key| &result[key]);
        assert_eq!(counts, [2, 2, 0]);
        let (typed, clicked) = (&result["steps"][0], &result["steps"][1]);
        assert_eq!(typed["step_id"], "step-1");
        assert!(typed["stdout"].as_str().unwrap().starts_with("ax.type\t"));
        assert_eq!(typed["operation"], Json::Null);
        assert_eq!(clicked["operation"], "ax.click");
        assert_eq!(clicked["ax_path"], "ax-native");
        assert_eq!(clicked["fallback_used"], false);
        assert_eq!(ledger(&mac)[1]["result"]["backend"], route.backend());
        assert_eq!(read_json(mac.path("ledger/step-summary.json"))["status"], "passed");
    }

    fn a_dry_run_starts_no_tool_and_waits_for_nothing(route) {
        let mac = Mac::new(route, form());
        write_job(&mac, &[FILL, "click Send", "press cmd+s", "wait --text Sent"]);
        let result = mac.result(&format!("--dry-run {RUN}"));
        assert_eq!(result["passed_steps"], 4);
        assert_eq!(result["steps"][3]["skipped"], true);
        assert_eq!((mac.journal(), mac.spawns()), (vec![], 0));
    }
}

// It ends before any backend is asked. One route with tools shows that none is started.
on_routes! { [fixture, jxa]
    fn a_typo_in_the_last_step_does_nothing_at_all(route) {
        let mac = Mac::new(route, form());
        let flaws = [
            ("ax clik --role AXButton", "clik"),
            ("input tpye --text hello", "tpye"),
            ("input hotkey --mods cmnd --key s", "invalid modifier"),
            ("ax click --title-contains ( --match-strategy regex", "regex"),
            ("--format tsv input-source current", "only supported for"),
            ("--backend nonesuch apps list", "unknown backend"),
            ("--fixture basic apps list", "desktop"),
            ("scenario run --file job.json", "cannot be a step"),
            ("apps list --help", "help"),
        ];
        for (line, cause) in flaws {
            write_job(&mac, &[SEND, line]);
            assert_holds(mac.run(RUN).failure(2), &["job.json", "steps[1].args", cause]);
        }
        assert_eq!((mac.journal(), mac.spawns()), (vec![], 0));
        assert!(!mac.path("ledger").exists());
    }
}

on_routes! {
    fn a_failure_stops_the_run_and_loses_no_result(route) {
        let mac = Mac::new(route, form());
        write_job(&mac, &[SEND, MISS, SEND]);
        let error = mac.error(&format!("--retries 2 {RUN}"));
        assert_eq!(mac.journal(), [SENT]);
        assert_holds(
            error["message"].as_str().unwrap(),
            &["at step `step-2`", "zero AX matches", "last good step: `step-1`", "ledger/steps.jsonl", "ledger/step-summary.json"],
        );
        let signs = ["category", "operation", "code", "delivery"].map(|key| &error[key]);
        assert_eq!(signs, ["runtime", "scenario.run", "NOT_FOUND", "sent"]);

        let lines = ledger(&mac);
        assert_eq!(lines.len(), 2);
        assert_eq!(lines[0]["result"]["matched_count"], 1);
        assert_eq!(lines[1]["error"]["code"], "NOT_FOUND");
        let summary = read_json(mac.path("ledger/step-summary.json"));
        let keys = ["status", "failing_step_id", "last_successful_step_id"];
        assert_eq!(keys.map(|key| &summary[key]), ["failed", "step-2", "step-1"]);
        assert!(files_below(&mac.path("ledger")).iter().all(|file| is_private(file)));
    }
}

#[test]
fn the_outer_fixture_and_backend_reach_every_step() {
    let mac = Mac::new(Route::Auto, form());
    write_job(&mac, &[SEND, SEND]);
    mac.run(&format!("--fixture desktop.json {RUN}")).text();
    let journal = mac.result("--fixture desktop.json fixture journal");
    assert_eq!(journal["events"].as_array().unwrap().len(), 2);
    assert_eq!(mac.spawns(), 0);

    mac.run(&format!("--backend jxa {RUN}")).text();
    assert_eq!(mac.journal(), [SENT, SENT]);
    for line in ledger(&mac) {
        assert_eq!(line["result"]["backend"], "applescript");
    }
}

#[test]
fn in_test_mode_the_steps_share_one_desktop() {
    let mac = Mac::new(Route::Auto, form());
    let activate = "window activate --app Finder";
    write_job(&mac, &[activate, "wait app-active --app Finder"]);
    let mut command = mac.command(&["scenario", "run", "--file", "job.json"]);
    let command = command.env("AGENTS_MACOS_AGENT_TEST_MODE", "1");
    let run = Run::of(command);
    let line = "scenario.run\tfile=job.json\ttotal_steps=2\tpassed_steps=2\tfailed_steps=0\n";
    assert_eq!((run.text(), &*run.stderr), (line, ""));
    assert_eq!(files_below(&mac.home().join("out")).len(), 2);
}

#[test]
fn a_dry_run_still_looks_but_does_not_miss_what_it_withheld() {
    let mac = Mac::new(Route::Fixture, form());
    let read = "ax attr get --title-contains Nowhere --name AXValue";
    write_job(&mac, &[SEND, "apps list", read]);
    let steps = mac.result(&format!("--dry-run {RUN}"))["steps"].take();
    assert!(steps[1]["stdout"].as_str().unwrap().starts_with("Form"));
    assert_eq!(steps[2]["skipped"], true);

    write_job(&mac, &[read, SEND]);
    mac.run(&format!("--dry-run {RUN}")).failure(1);
}

#[test]
fn a_transcript_shows_each_line_and_its_answer() {
    let mac = Mac::new(Route::Fixture, form());
    write_job(&mac, &["apps list", FILL]);
    let shown = [
        "$ macos-agent apps list\nForm\t500\t",
        "$ macos-agent ax type --title-contains Name --text \"<3 characters>\"\nax.type\t",
    ];
    assert_holds(mac.run(&format!("{RUN} --transcript")).text(), &shown);
}

#[test]
fn nothing_runs_without_a_place_for_the_ledger() {
    let mac = Mac::new(Route::Fixture, form());
    write_job(&mac, &[SEND]);
    fs::write(mac.path("ledger"), "").unwrap();
    assert_holds(mac.run(RUN).failure(1), &["--output-dir"]);
    assert_eq!(mac.journal(), NOTHING);
}

#[test]
fn the_sample_runs_on_the_basic_desktop() {
    let mac = Mac::new(Route::Fixture, "basic");
    let sample = include_str!("../../../fixtures/scenarios/scenario-basic.json");
    fs::write(mac.path("job.json"), sample).unwrap();
    mac.run(RUN).text();
    assert_eq!(mac.journal(), ["activate Finder", "activate Terminal"]);
}
