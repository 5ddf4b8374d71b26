//! What release 0.7.0 stored, and what its users wrote for it, opens whole.
//!
//! The files under `0.7.0/` are never edited or written again: if a test here fails, the product
//! needs a migration. That release wrote `state/` by running `scenario.json` and then [`FAILING`] on
//! the synthetic `desktop.json`, once as a fixture and once on the simulator, and by ticking the
//! checkbox of `basic`. Nothing that is checked depends on the times in the files.

use crate::commands::scene::*;
use crate::harness::*;
use sha2::{Digest, Sha256};
use std::fs;
use std::path::{Path, PathBuf};

const FAILING: &str = "ax click --title-contains Send --idempotency-key failed";

fn released(name: &str) -> PathBuf {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/commands/released/0.7.0");
    Path::new(folder).join(name)
}

fn run_the_scenario(mac: &Mac) -> Json {
    fs::copy(released("scenario.json"), mac.path("job.json")).unwrap();
    mac.result("scenario run --file job.json")
}

/// Copies a folder of `state/` to a place in the state folder, and gives that place.
fn restore(mac: &Mac, stored: &str, place: &str) -> PathBuf {
    let folder = mac.home().join("state/macos-agent").join(place);
    fs::create_dir_all(&folder).unwrap();
    for file in files_below(&released("state").join(stored)) {
        fs::copy(&file, folder.join(file.file_name().unwrap())).unwrap();
    }
    folder
}

/// Where the release kept the state of the desktop file, which follows from the file's path.
fn place_of_the_fixture() -> String {
    let path = released("desktop.json").canonicalize().unwrap();
    let hash = Sha256::digest(path.as_os_str().as_encoded_bytes());
    let start = u64::from_be_bytes(hash[..8].try_into().unwrap());
    format!("fixture/file-{start:016x}")
}

/// Runs `check` with a Mac as the release left it, and its state folder.
fn after_an_upgrade(route: Route, check: impl FnOnce(&Mac, &Path)) {
    let mac = Mac::new(route, released("desktop.json"));
    let folder = if route.uses_tools() {
        // The simulator's desktop is in no file, so it is brought to the same point.
        run_the_scenario(&mac);
        mac.error(FAILING);
        fs::remove_dir_all(mac.home()).unwrap();
        restore(&mac, "real", "real")
    } else {
        restore(&mac, "fixture/file", &place_of_the_fixture())
    };
    check(&mac, &folder);
    let files = format!("{:?}", files_below(&folder));
    assert!(!files.contains(".damaged-"), "{files}");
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
        let mac = Mac::new(route, released("desktop.json"));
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
    let mac = Mac::new(Route::Fixture, "basic");
    restore(&mac, "fixture/basic", "fixture/basic");
    let journal = mac.result("fixture journal");
    assert_eq!(column(&journal["events"], "label"), json!(["Wrap lines"]));
    assert!(is_on(&mac, "Wrap lines"));
}

#[test]
fn the_profile_is_valid() {
    let mac = Mac::new(Route::Auto, "basic");
    fs::copy(released("profile.json"), mac.path("p.json")).unwrap();
    assert_eq!(mac.result("profile validate --file p.json")["valid"], true);
}
