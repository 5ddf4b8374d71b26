//! From a job to the log, to a scenario and to JUnit.

use std::fs;

use crate::commands::mcp::reference;
use crate::commands::scene::*;
use crate::harness::*;

const HOSTILE: &str = "<img src=x onerror=alert(1)>";

fn write(mac: &Mac, file: &str, json: Json) {
    fs::write(mac.path(file), json.to_string()).unwrap();
}

fn read(mac: &Mac, file: &str) -> String {
    fs::read_to_string(mac.path(file)).unwrap()
}

fn form(names: &[&str]) -> Mac {
    let password = field("Password").with("subrole", "AXSecureTextField");
    Mac::new(
        Route::Fixture,
        editor(json!([password, checkbox(HOSTILE), people(names)])),
    )
}

#[test]
fn a_job_by_refs_becomes_a_test_that_runs_on_a_recording() {
    let mac = form(&["Ann", "Bob", "Cy"]);
    mac.result("fixture record --app Editor --path editor.json");
    let shot = mac.run("snapshot -s Bob").text().to_owned();
    mac.result(&format!("click {}", reference(&shot, "Delete")));
    mac.result("fill Password hunter2");
    mac.result(&format!("check '{HOSTILE}'"));
    mac.error("click Ghost --timeout 0");
    assert_eq!(
        mac.result("log export --scenario job.json --html log.html")["variables"],
        json!(["text1"])
    );
    let mut job: Json = serde_json::from_str(&read(&mac, "job.json")).unwrap();
    assert_eq!(
        job["steps"][0]["args"],
        json!([
            "click", "Delete", "--role", "button", "--in", "Bob", "--app", "Editor"
        ])
    );
    job["steps"]
        .as_array_mut()
        .unwrap()
        .push(json!({"args": ["expect", HOSTILE, "--on"]}));
    write(&mac, "job.json", job.clone());
    mac.result(
        "scenario run job.json --fixture editor.json --var text1=hunter2 --junit report.xml",
    );
    assert_says(&read(&mac, "report.xml"), r#"tests="4" failures="0""#);
    assert!(read(&mac, "log.html").contains("&lt;img") && !read(&mac, "log.html").contains("<img"));
    let logs = files_below(&mac.home())
        .into_iter()
        .filter(|file| file.extension().is_some_and(|ending| ending == "jsonl"));
    for file in logs.chain(["job.json", "log.html", "report.xml"].map(|name| mac.path(name))) {
        assert!(
            !fs::read_to_string(&file).unwrap().contains("hunter2"),
            "{file:?}"
        );
    }

    let shuffled = form(&["Cy", "Ann", "Bob"]);
    write(&shuffled, "job.json", job);
    assert_says(
        &shuffled.run("scenario run job.json").failure(2),
        "`text1` is not set",
    );
    assert_untouched(&shuffled);
    shuffled.result("scenario run job.json --var text1=x");
    assert_eq!(shuffled.events()[0]["row"], "Bob");
}

#[test]
fn a_failed_run_tears_down_and_says_what_it_saw() {
    let mac = form(&["Ann"]);
    let steps = json!([{"args": ["expect", "${box}", "--on", "--timeout", "0"]}, {"args": ["click", "Delete"]}]);
    write(
        &mac,
        "job.json",
        json!({"version": 2, "vars": {"box": HOSTILE}, "steps": steps, "teardown": [{"args": ["check", "${box}"]}]}),
    );
    let run = mac.run("scenario run job.json --junit report.xml --transcript --output-dir out");
    assert!(
        run.code == Some(1)
            && run.stderr.contains("to be on, but saw")
            && run.stdout.contains("$ macos-agent check"),
        "{run:?}"
    );
    assert!(is_on(&mac, HOSTILE) && mac.journal().len() == 1);
    assert_holds(
        &read(&mac, "report.xml"),
        &[r#"failures="1""#, "<skipped/>", "&lt;img"],
    );
    assert_says(&read(&mac, "out/last-snapshot.txt"), "= off");
}

#[test]
fn a_key_that_looks_like_a_check_is_never_ignored_in_silence() {
    let mac = form(&["Ann"]);
    let steps = json!([{"args": ["apps", "list"], "expect": "${x}"}]);
    write(&mac, "job.json", json!({"steps": steps}));
    assert_says(&mac.run("scenario run job.json").stdout, "is ignored");
    write(&mac, "job.json", json!({"version": 2, "steps": steps}));
    assert_says(
        &mac.run("scenario run job.json").failure(2),
        "steps[0].expect: unknown key",
    );
}

#[test]
fn eight_agents_lose_no_entry_and_a_killed_one_stays_unknown() {
    let mac = Mac::new(Route::Jxa, editor(json!([checkbox("Wrap")])));
    let agents = Vec::from_iter((0..8).map(|_| {
        mac.command_line("clipboard set hello --timeout-ms 60000")
            .spawn()
            .unwrap()
    }));
    agents
        .into_iter()
        .for_each(|agent| drop(Run::wait_for(agent)));
    mac.sim
        .inject(Tool::Osascript, When::FirstEvent, Effect::Hang);
    let mut agent = mac
        .command_line("click Wrap --timeout-ms 60000")
        .spawn()
        .unwrap();
    wait_until(|| is_on(&mac, "Wrap"));
    agent.kill().unwrap();
    agent.wait().unwrap();
    let deliveries = column(&mac.result("log --since 1h")["entries"], "delivery");
    assert_eq!(
        deliveries,
        json!([vec!["verified"; 8], vec!["unknown"]].concat())
    );
}

#[test]
fn clean_removes_only_its_own_old_files() {
    let mac = form(&["Ann"]);
    mac.result("debug bundle --trace");
    let foreign = mac.home().join("out/macos-agent-scenario-notes");
    fs::write(&foreign, "").unwrap();
    assert_eq!(mac.result("clean")["removed"], json!([]));
    mac.result("clean --older-than 0");
    assert_eq!(files_below(&mac.home().join("out")), [foreign]);
}
