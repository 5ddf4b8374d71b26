//! No text argument reaches a trace, a ledger, a bundle, an error or the core's state.

use super::*;

const SECRET: &str = "hunter2-Qz7";

/// Command lines that hand [`SECRET`] to a field, on stdin or in each spelling of each flag.
fn entries(field: &str) -> Vec<String> {
    let typing =
        format!("ax type --title-contains {field} --allow-keyboard-fallback --clear-first");
    vec![
        format!("{typing} --text {SECRET}"),
        format!("{typing} --text={SECRET} --paste"),
        format!("{typing} --text-stdin"),
        format!("input type --text {SECRET}"),
        "input type --text-stdin".into(),
        format!("fill {field} --text {SECRET}"),
        format!("fill {field} --text-stdin"),
        format!("ax attr set --title-contains {field} --name AXValue --value {SECRET}"),
    ]
}

fn expecting_it(field: &str) -> String {
    format!(
        "ax type --title-contains {field} --text {SECRET} --postcondition-timeout-ms 1 \
         --postcondition-attribute AXValue --postcondition-attribute-value {SECRET}"
    )
}

/// Runs a line traced and under a key, so that everything that can be written down is.
fn run_recorded(mac: &Mac, line: &str) -> Run {
    let key = format!("--idempotency-key={}", files_below(&mac.home()).len());
    let args = ["--trace", "--error-format=json", &key].into_iter();
    let run = mac.run_with_stdin(&Vec::from_iter(args.chain(line.split(' '))), SECRET);
    assert!(!run.stderr.contains(SECRET), "{line}: {}", run.stderr);
    run
}

/// `skipped` names a file that may hold it.
#[track_caller]
fn assert_nowhere(mac: &Mac, expected: &[&str], skipped: &str) {
    let written = files_below(&mac.home());
    assert_holds(&format!("{written:?}"), expected);
    for file in written.iter().filter(|file| !file.ends_with(skipped)) {
        let content = fs::read(file).unwrap();
        let content = String::from_utf8_lossy(&content);
        assert!(!content.contains(SECRET), "{file:?}: {content}");
    }
}

on_routes! {
    fn a_password_is_written_down_nowhere(route) {
        let mac = Mac::new(route, form());
        let entries = entries("Password");
        for line in &entries {
            run_recorded(&mac, line).text();
        }
        assert_eq!(mac.stored_text(json!({"label": "Password"})).len(), SECRET.len());
        let mismatch = expecting_it("Password");
        run_recorded(&mac, &mismatch).failure(1);

        let steps = entries.iter().chain([&mismatch]).map(String::as_str);
        write_job(&mac, &Vec::from_iter(steps));
        assert_holds(run_recorded(&mac, "scenario run --file job.json").failure(1), &["postcondition mismatch"]);
        run_recorded(&mac, "debug bundle").text();
        assert_nowhere(&mac, &["trace-", "key-", "steps.jsonl", "06-ax-textfields.json"], "nothing");
    }

    fn a_text_that_a_result_repeats_is_not_written_down_either(route) {
        let mac = Mac::new(route, form());
        let line = format!("--format json {}", expecting_it("Name"));
        assert_holds(run_recorded(&mac, &line).text(), &[SECRET]);
        write_job(&mac, &[&line, "ax attr get --title-contains Name --name AXValue"]);
        assert_holds(run_recorded(&mac, "--format json scenario run --file job.json").text(), &[SECRET]);
        let filling = format!("fill Name --text {SECRET}-2");
        assert_holds(run_recorded(&mac, &filling).text(), &[SECRET]);
        run_recorded(&mac, &format!("clipboard set --text {SECRET}")).text();
        // The fixture's desktop is the screen itself.
        assert_nowhere(&mac, &["trace-", "key-", "steps.jsonl"], "desktop.json");
    }
}

#[test]
fn a_tool_that_repeats_its_arguments_leaks_nothing() {
    let mac = Mac::new(Route::Auto, form());
    mac.sim
        .inject(Tool::Cliclick, When::Always, Effect::Fail(2));
    run_recorded(
        &mac,
        &format!("--backend cliclick input type --text {SECRET}"),
    )
    .failure(1);
    assert_nowhere(&mac, &["trace-"], "nothing");
}

#[test]
fn a_mistyped_line_or_file_leaks_nothing() {
    let mac = Mac::new(Route::Fixture, form());
    let slips = ["--txt ", "--txt=", "--text my ", "", "--text a --text "];
    for line in slips.map(|slip| format!("input type {slip}{SECRET}")) {
        run_recorded(&mac, &line).failure(2);
        write_job(&mac, &[&line]);
        run_recorded(&mac, "scenario run --file job.json").failure(2);
    }
    let line = format!("input type --text {SECRET}");
    for steps in [
        json!([line]),
        json!([{"args": line}]),
        json!([{"args": [line]}]),
        json!([{"args": ["input", "type", format!("--text {SECRET}")]}]),
    ] {
        fs::write(mac.path("job.json"), json!({"steps": steps}).to_string()).unwrap();
        run_recorded(&mac, "scenario run --file job.json").failure(2);
    }
    assert_nowhere(&mac, &["trace-"], "nothing");
}
