//! The suite itself, run on the simulator's `demo` desktop.

use crate::e2e::{Rehearsal, artifact_index, rehearse};
use crate::harness::*;
use std::fs;

pub const ALL: &[Rehearsal] = &[
    ("the_matrix_runs_every_flow", the_matrix_runs_every_flow),
    (
        "only_the_chosen_apps_run_on_a_stock_mac",
        only_the_chosen_apps_run_on_a_stock_mac,
    ),
    ("a_failure_names_its_step", a_failure_names_its_step),
    ("a_step_that_hangs_is_ended", a_step_that_hangs_is_ended),
    ("bad_settings_stop_it_at_once", bad_settings_stop_it_at_once),
];

fn opted_in(mac: &Mac, settings: &[(&str, &str)], args: &[&str]) -> Run {
    rehearse(
        mac,
        &[&[("", "1"), ("_MUTATING", "1")], settings].concat(),
        args,
    )
}

fn scenario_ids(index: &Json) -> Json {
    column(&index["scenarios"], "scenario_id")
}

fn the_matrix_runs_every_flow() {
    const GERMAN: &str = "com.apple.keylayout.German";
    let mac = Mac::new(Route::Auto, "demo");
    mac.apply(json!([{"clipboard": "mine"}, {"input": {"current": GERMAN}}]));
    let settings = [
        ("_APPS", "finder, spotify,arc"),
        ("_PROFILE", "default-1440p"),
        ("_INPUT_SOURCE", "abc"),
    ];
    assert!(
        opted_in(&mac, &settings, &["matrix_runner"])
            .text()
            .contains("1 passed")
    );

    let index = artifact_index(&mac);
    assert_eq!(
        scenario_ids(&index),
        json!(["arc-1", "spotify-1", "finder-1", "cross-app-1"])
    );
    for scenario in index["scenarios"].as_array().unwrap() {
        let path = |key: &str| scenario[key].as_str().unwrap();
        let ledger = fs::read_to_string(path("step_ledger_path")).unwrap();
        assert_eq!(scenario["passed_steps"], ledger.lines().count());
        assert!(
            ledger
                .lines()
                .last()
                .unwrap()
                .contains(path("last_successful_step_id"))
        );
        assert_eq!(read_json(path("step_summary_path")), *scenario);
        assert!(fs::exists(scenario["screenshots"][0].as_str().unwrap()).unwrap());
    }
    let title = |app: &str| mac.attribute(json!({"app": app, "role": "AXWindow"}), "AXTitle");
    assert_eq!(
        ["Arc", "Spotify", "Finder"].map(title),
        ["Bread - YouTube", "Morning Loop", "demo"]
    );
    assert_eq!(
        mac.count(json!({"app": "Spotify", "label": "Results for lofi"})),
        1
    );
    assert!(
        mac.journal()
            .contains(&"input_source com.apple.keylayout.ABC".into())
    );
    assert_eq!(
        mac.inspect(|desktop| desktop.current_input_source().id),
        GERMAN
    );
    assert_eq!(mac.clipboard().as_deref(), Some("mine"));
}

fn only_the_chosen_apps_run_on_a_stock_mac() {
    let mac = Mac::new(Route::Auto, "demo");
    mac.sim.set_installed(Tool::Hs, false).unwrap();
    let run = opted_in(
        &mac,
        &[("_APPS", "finder"), ("_ITERATIONS", "2")],
        &["--skip", "finder_navigation"],
    );
    assert!(
        run.text().contains("1 passed; 0 failed; 3 ignored"),
        "{run:#?}"
    );
    assert_eq!(
        scenario_ids(&artifact_index(&mac)),
        json!(["finder-1", "finder-2"])
    );
    assert!(mac.events().iter().all(|event| event["app"] == "Finder"));
}

fn a_failure_names_its_step() {
    let mac = Mac::new(Route::Auto, "demo");
    mac.run("profile init --path wide.json").text();
    let path = mac.path("wide.json");
    let mut profile = read_json(&path);
    profile["spotify"]["search_box"]["x"] = 2500.into();
    fs::write(&path, profile.to_string()).unwrap();

    let run = opted_in(
        &mac,
        &[("_APPS", "spotify"), ("_PROFILE", path.to_str().unwrap())],
        &["spotify_track"],
    );
    assert!(
        run.code == Some(101) && run.stdout.contains("outside the window"),
        "{run:#?}"
    );
    let scenario = &artifact_index(&mac)["scenarios"][0];
    assert_eq!(scenario["failing_step_id"], "5-click-search");
    assert_eq!(scenario["last_successful_step_id"], "4-Spotify-in-front");
    assert!(mac.events().iter().all(|event| event["kind"] != "click"));
}

fn a_step_that_hangs_is_ended() {
    let mac = Mac::new(Route::Auto, "demo");
    mac.sim.inject(Tool::Hs, When::Always, Effect::Hang);
    let run = opted_in(
        &mac,
        &[("_STEP_TIMEOUT_MS", "300")],
        &["finder_navigation_and_state_checks"],
    );
    assert!(run.stdout.contains("timed out after 300 ms"), "{run:#?}");
    assert_eq!(artifact_index(&mac)["scenarios"][0]["status"], "failed");
}

fn bad_settings_stop_it_at_once() {
    let mac = Mac::new(Route::Auto, "demo");
    for setting in [
        ("_APPS", "arc,safari"),
        ("_PROFILE", "none"),
        ("_ITERATIONS", "0"),
        ("_STEP_TIMEOUT_MS", "soon"),
    ] {
        assert!(
            opted_in(&mac, &[setting], &[])
                .failure(2)
                .contains(setting.0)
        );
    }
    assert_eq!(mac.spawns(), 0);
}
