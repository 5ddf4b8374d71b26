//! What earlier releases stored, and what their users wrote for them, opens whole.
//!
//! The files in each release's folder are never edited or written again: if a test here fails, the
//! product needs a migration. Each release wrote its `state/` by running `0.7.0/scenario.json` and
//! then [`FAILING`] on the synthetic `0.7.0/desktop.json`, once as a fixture and once on the simulator,
//! and by ticking the checkbox of `basic`. Nothing that is checked depends on the times in the files.
//!
//! `fecfed0` also wrote `state/keys/`, with a key for each way in which a command can end.
//! `keys.json` has the command lines that it ran, and what it answered.

use crate::commands::scene::*;
use crate::harness::*;
use sha2::{Digest, Sha256};
use std::fs;
use std::path::{Path, PathBuf};

const RELEASES: [&str; 2] = ["0.7.0", "fecfed0"];
const FAILING: &str = "ax click --title-contains Send --idempotency-key failed";

fn released(name: &str) -> PathBuf {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/commands/released");
    Path::new(folder).join(name)
}

fn run_the_scenario(mac: &Mac) -> Json {
    fs::copy(released("0.7.0/scenario.json"), mac.path("job.json")).unwrap();
    mac.result("scenario run --file job.json")
}

/// Copies a stored folder to a place in the state folder, and gives that place.
fn restore(mac: &Mac, stored: &str, place: &str) -> PathBuf {
    let folder = mac.home().join("state/macos-agent").join(place);
    fs::create_dir_all(&folder).unwrap();
    for file in files_below(&released(stored)) {
        fs::copy(&file, folder.join(file.file_name().unwrap())).unwrap();
    }
    folder
}

/// Where the releases kept the state of the desktop file, which follows from the file's path.
fn place_of_the_fixture() -> String {
    let path = released("0.7.0/desktop.json").canonicalize().unwrap();
    let hash = Sha256::digest(path.as_os_str().as_encoded_bytes());
    let start = u64::from_be_bytes(hash[..8].try_into().unwrap());
    format!("fixture/file-{start:016x}")
}

/// Runs `check` with a Mac as each release left it, and its state folder.
fn after_an_upgrade(route: Route, check: impl Fn(&Mac, &Path)) {
    for release in RELEASES {
        eprintln!("the state of {release}");
        let mac = Mac::new(route, released("0.7.0/desktop.json"));
        let folder = if route.uses_tools() {
            // The simulator's desktop is in no file, so it is brought to the same point.
            run_the_scenario(&mac);
            mac.error(FAILING);
            fs::remove_dir_all(mac.home()).unwrap();
            restore(&mac, &format!("{release}/state/real"), "real")
        } else {
            let stored = format!("{release}/state/fixture/file");
            restore(&mac, &stored, &place_of_the_fixture())
        };
        check(&mac, &folder);
        let files = format!("{:?}", files_below(&folder));
        assert!(!files.contains(".damaged-"), "{files}");
    }
}

on_routes! { [fixture, auto]
    fn a_ref_acts_on_its_element_and_no_number_comes_again(route) {
        after_an_upgrade(route, |mac, folder| {
            mac.clear_events();
            mac.apply(json!({"reorder": {"target": {"role": "AXRow", "has": labelled("Bob")}, "index": 0}}));
            mac.result("click @e7 --no-changes");
            assert_has(&json!(mac.events()), json!([{"label": "Delete", "row": "Bob"}]));
            let refs = || column(&mac.result("snapshot -i")["nodes"], "ref");
            assert_eq!(refs(), json!(["@e1", "@e2", "@e3", "@e4", "@e5"]));
            fs::remove_file(folder.join("refs.json")).unwrap();
            assert_eq!(refs()[0], "@e9");
        });
    }

    fn each_key_replays_its_outcome(route) {
        after_an_upgrade(route, |mac, _| {
            let before = mac.events();
            let click = mac.result("ax click --role AXCheckBox --idempotency-key click");
            assert_has(&click, json!({"replayed": true, "node_id": "1.1", "delivery": "sent"}));
            let fill = mac.run("fill Name --text Zoë --idempotency-key fill");
            assert_holds(fill.text(), &[r#"+ @e2 [text-field] "Name" = "Zoë""#, "\nreplayed: "]);
            let error = mac.error(FAILING);
            assert_has(&error, json!({"replayed": true, "code": "FAILED", "delivery": "unknown"}));
            assert_says(&error["message"], "the app reported a failure");
            assert_eq!(mac.events(), before);
        });
    }

    fn a_diff_and_a_wait_go_by_what_was_last_seen(route) {
        after_an_upgrade(route, |mac, _| {
            for old in ["--text Ann", "--window Draft", "--notification"] {
                let error = mac.error(&format!("wait {old} --new --timeout 0"));
                assert_eq!(error["code"], "TIMEOUT", "{old}");
            }
            mac.apply(json!({"notify": {"app": "Chat", "title": "Dinner", "alert": true}}));
            assert_eq!(mac.result("wait --notification --new")["notification"]["title"], "Dinner");
            let diff = mac.result("diff snapshot");
            assert_has(&diff, json!({"baselineInitialized": false, "added": 2, "removed": 2}));
            assert_says(&diff["lines"], r#"@e1 [checkbox] \"Wrap\" = off"#);
        });
    }

    fn a_session_its_watch_and_a_saved_setting_are_kept(route) {
        after_an_upgrade(route, |mac, folder| {
            let stored = read_json(folder.join("sessions.json"))["data"]["sessions"]["s"].take();
            assert_has(&mac.result("ax session list")["sessions"], json!([stored]));
            let polled = mac.result("ax watch poll --watch-id w");
            assert_eq!(column(&polled["events"], "title"), json!(["Wrap", "Name"]));
            assert_has(&mac.result("settings animations on"), json!({"previous": false, "current": true}));
        });
    }

    fn the_scenario_runs_on_the_desktop_file(route) {
        let mac = Mac::new(route, released("0.7.0/desktop.json"));
        let ids = ["session", "watch", "baseline", "step-4", "step-5", "step-6", "step-7"];
        assert_eq!(column(&run_the_scenario(&mac)["steps"], "step_id"), json!(ids));
        assert_eq!(drain(&mac), ["action AXPress Wrap", "set AXValue Name"]);
    }
}

#[test]
fn a_fixture_keeps_its_changes_its_journal_and_its_behaviour() {
    after_an_upgrade(Route::Fixture, |mac, _| {
        assert!(is_on(mac, "Wrap"));
        assert_eq!(text_of(mac, "Name"), "Zoë");
        assert_eq!(mac.attribute(labelled("Name"), "AXFocused"), true);
        assert_eq!(mac.result("clipboard get")["text"], "copied");
        assert!(mac.inspect(|desktop| desktop.next_due_ms().is_some()));
        let done = [
            "action AXPress Wrap",
            "set AXValue Name",
            "action AXPress Send",
        ];
        assert_eq!(drain(mac), done);

        let faulty = mac.error("ax click --title-contains Send");
        assert_eq!(faulty["delivery"], "unknown");
        mac.result("click Delete --in Ann --no-changes");
        assert_eq!(mac.count(json!({"role": "AXRow"})), 1);
    });
}

#[test]
fn a_built_in_fixture_keeps_its_state_too() {
    for release in RELEASES {
        let mac = Mac::new(Route::Fixture, "basic");
        restore(
            &mac,
            &format!("{release}/state/fixture/basic"),
            "fixture/basic",
        );
        let labels = column(&mac.result("fixture journal")["events"], "label");
        assert_eq!(labels, json!(["Wrap lines"]), "{release}");
        assert!(is_on(&mac, "Wrap lines"), "{release}");
    }
}

fn with_stored_keys() -> Mac {
    let mac = Mac::new(Route::Fixture, released("0.7.0/desktop.json"));
    restore(&mac, "fecfed0/state/keys", &place_of_the_fixture());
    fs::copy(released("fecfed0/steps.json"), mac.path("steps.json")).unwrap();
    mac
}

#[test]
fn every_kind_of_outcome_is_replayed_whole() {
    let mac = with_stored_keys();
    for first in read_json(released("fecfed0/keys.json")).as_array().unwrap() {
        let again = |flags: &str| {
            let words =
                shlex::split(&format!("{} {flags}", first["line"].as_str().unwrap())).unwrap();
            let args: Vec<_> = words.iter().map(String::as_str).collect();
            mac.run_with_stdin(&args, first["stdin"].as_str().unwrap_or_default())
        };
        if let Some(text) = first["text"].as_str() {
            let result = first["result"].clone().with("replayed", true);
            assert_eq!(again("--format json").json()["result"], result);
            assert_holds(again("").text(), &[&format!("{text}\nreplayed: ")]);
        } else {
            let mut error = again("--error-format json").error();
            let added_hint = error["hints"].as_array_mut().unwrap().pop();
            assert_says(&json!(added_hint), "Replayed");
            assert_eq!(error, first["error"].clone().with("replayed", true));
        }
    }
    assert_untouched(&mac);
}

#[test]
fn a_stored_key_refuses_another_action_or_another_text() {
    let mac = with_stored_keys();
    for line in [
        "click Send --idempotency-key verb",
        "ax type --role AXTextField --text Bern --idempotency-key ax-text",
    ] {
        assert_eq!(mac.error(line)["code"], "INVALID_ARGS", "{line}");
    }
    assert_untouched(&mac);
}

#[test]
fn the_key_of_a_killed_command_stays_unknown_and_that_of_a_refused_one_stays_free() {
    let mac = with_stored_keys();
    let killed = mac.error("input click --x 1 --y 1 --pre-wait-ms 60000 --idempotency-key killed");
    assert_has(&killed, json!({"replayed": true, "delivery": "unknown"}));
    assert_untouched(&mac);
    mac.result("click Wrap --no-changes --idempotency-key refused");
    assert_eq!(drain(&mac), ["action AXPress Wrap"]);
}

#[test]
fn the_profile_is_valid() {
    let mac = Mac::new(Route::Auto, "basic");
    fs::copy(released("0.7.0/profile.json"), mac.path("p.json")).unwrap();
    assert_eq!(mac.result("profile validate --file p.json")["valid"], true);
}
