//! `--idempotency-key`.

use super::*;

fn keyed(line: &str) -> String {
    format!("--idempotency-key k1 {line}")
}

fn key_files(mac: &Mac) -> Vec<PathBuf> {
    let is_key = |path: &PathBuf| {
        path.file_name()
            .unwrap()
            .to_str()
            .unwrap()
            .starts_with("key-")
    };
    files_below(&mac.home())
        .into_iter()
        .filter(is_key)
        .collect()
}

on_routes! {
    fn a_second_call_acts_no_more_and_returns_the_first_outcome(route) {
        let mac = Mac::new(route, form());
        let mut first = mac.result(&keyed(SEND));
        let spawns = mac.spawns();
        first["replayed"] = true.into();
        assert_eq!(mac.result(&keyed(SEND)), first);

        let respelled = "ax click --title-contains=Send --trace --role AXButton --idempotency-key k1";
        let id = first["meta"]["action_id"].as_str().unwrap();
        assert_holds(mac.run(respelled).text(), &["ax.click\t", id, "\nreplayed: "]);
        assert_eq!((mac.journal(), mac.spawns()), (vec![SENT.into()], spawns));

        mac.run(&format!("--idempotency-key k2 {SEND}")).text();
        assert_eq!(mac.journal(), [SENT, SENT]);
    }

    fn callers_at_the_same_time_act_once(route) {
        let mac = Mac::new(route, form()).in_real_time();
        let callers = [(); 4].map(|()| mac.command_line(&keyed(SEND)).spawn().unwrap());
        let runs = callers.map(Run::wait_for);
        let replays = runs.iter().filter(|run| run.text().contains("replayed"));
        assert_eq!(replays.count(), 3);
        assert_eq!(mac.journal(), [SENT]);
    }
}

on_routes! { [hammerspoon, jxa]
    fn a_process_killed_in_mid_action_leaves_the_outcome_unknown(route) {
        let mac = Mac::new(route, form());
        mac.sim.inject(route.tool(), When::FirstEvent, Effect::Hang);
        let mut first = mac.command_line(&keyed(SEND)).spawn().unwrap();
        wait_until(|| !mac.journal().is_empty());
        first.kill().unwrap();
        first.wait().unwrap();
        for _ in 0..2 {
            let error = mac.error(&keyed(SEND));
            assert_eq!((&error["delivery"], &error["replayed"]), (&json!("unknown"), &json!(true)));
        }
        assert_eq!(mac.journal(), [SENT]);
    }
}

#[test]
fn an_unknown_outcome_is_replayed_as_it_was() {
    let mac = Mac::new(Route::Jxa, form());
    mac.sim
        .inject(Tool::Osascript, When::FirstEvent, Effect::Kill);
    let (first, second) = (mac.error(&keyed(SEND)), mac.error(&keyed(SEND)));
    assert_eq!(first["delivery"], "unknown");
    for key in ["delivery", "message", "code", "operation"] {
        assert_eq!(second[key], first[key]);
    }
    assert_eq!(
        json!([first["replayed"], second["replayed"]]),
        json!([null, true])
    );
    assert_eq!(mac.journal(), [SENT]);
}

#[test]
fn a_failure_that_sent_nothing_may_be_tried_again() {
    let mac = Mac::new(Route::Jxa, form());
    mac.sim.set_installed(Tool::Osascript, false).unwrap();
    assert_eq!(mac.error(&keyed(SEND))["delivery"], "not_sent");
    mac.sim.set_installed(Tool::Osascript, true).unwrap();
    assert_eq!(mac.result(&keyed(SEND))["replayed"], Json::Null);
    assert_eq!(mac.journal(), [SENT]);
}

#[test]
fn other_arguments_or_another_text_are_refused() {
    let mac = Mac::new(Route::Fixture, form());
    let line = keyed("ax type --title-contains Name --text-stdin");
    let args: Vec<_> = line.split(' ').collect();
    mac.run_with_stdin(&args, "Ada").text();
    let journal = mac.journal();
    assert_holds(mac.run_with_stdin(&args, "Ada").text(), &["replayed"]);
    assert_holds(
        mac.run_with_stdin(&args, "Eve").failure(2),
        &["other arguments"],
    );
    assert_holds(mac.run(&keyed(SEND)).failure(2), &["other arguments"]);
    assert_eq!(mac.journal(), journal);
}

#[test]
fn dry_runs_and_reads_record_nothing() {
    let mac = Mac::new(Route::Fixture, form());
    mac.run(&keyed(&format!("--dry-run {SEND}"))).text();
    mac.run(&keyed("apps list")).text();
    assert_eq!(key_files(&mac), [] as [PathBuf; 0]);
    mac.run(&keyed(SEND)).text();
    assert_eq!(mac.journal(), [SENT]);
}

#[test]
fn a_key_covers_a_scenario_and_the_steps_in_its_file() {
    let mac = Mac::new(Route::Fixture, form());
    let run = keyed("scenario run --file job.json");
    write_job(&mac, &[SEND, "ax click --title-contains Nowhere"]);
    let first = mac.error(&run);
    assert_eq!(mac.error(&run)["message"], first["message"]);
    write_job(&mac, &[SEND]);
    assert_holds(mac.run(&run).failure(2), &["other arguments"]);
    assert_eq!(mac.journal(), [SENT]);

    let run = "--idempotency-key k2 scenario run --file job.json";
    let first = mac.result(run);
    assert_eq!(mac.result(run)["steps"], first["steps"]);
    assert_eq!(mac.journal(), [SENT, SENT]);
}

#[test]
fn a_damaged_record_never_frees_its_key() {
    let mac = Mac::new(Route::Fixture, form());
    mac.run(&keyed(SEND)).text();
    fs::write(&key_files(&mac)[0], "{").unwrap();
    for _ in 0..2 {
        assert_eq!(mac.error(&keyed(SEND))["delivery"], "unknown");
    }
    assert_eq!(mac.journal(), [SENT]);
}

#[test]
fn the_oldest_keys_make_room() {
    let mac = Mac::new(Route::Fixture, form());
    mac.run(&keyed(SEND)).text();
    let first = key_files(&mac).remove(0);
    for number in 0..1100 {
        let old = fs::File::create(first.with_file_name(format!("key-{number}.json")));
        old.unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    mac.run(&format!("--idempotency-key k2 {SEND}")).text();
    let is_record = |path: &&PathBuf| path.extension().unwrap() == "json";
    assert_eq!(key_files(&mac).iter().filter(is_record).count(), 1000);
    assert_eq!(mac.result(&keyed(SEND))["replayed"], true);
}
