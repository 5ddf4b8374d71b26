//! The state folder does not grow without end.

use super::*;
use crate::commands::scene::*;
use std::fs::{self, File};
use std::time::SystemTime;

fn one_field() -> Mac {
    let name = field("Name").with("AXFocused", true);
    Mac::new(Route::Fixture, editor(json!([name, checkbox("Wrap")])))
}

fn count_in(folder: &Path, fragment: &str) -> usize {
    let names = names_in(folder);
    names.iter().filter(|name| name.contains(fragment)).count()
}

#[test]
fn the_journal_keeps_its_newest_events_and_counts_the_others() {
    use macos_agent_sim::desktop::{Caller, Holder};
    let mac = one_field();
    mac.alter(|desktop| {
        let wrap = desktop.find(labelled("Wrap")).unwrap()[0];
        for _ in 0..10_002 {
            let pressed = desktop.perform(Caller::new(Holder::Host), wrap, "AXPress");
            pressed.result.unwrap();
        }
    });
    mac.result("input type --text z");
    let journal = mac.result("fixture journal");
    assert_eq!(journal["events"].as_array().unwrap().len(), 10_000);
    assert_eq!(journal["events"][9999]["text"], "z");
    assert_eq!(journal["dropped"], 3);
}

#[test]
fn the_journal_is_bounded_in_text_too() {
    let mac = one_field();
    let write = ["ax", "type", "--role", "AXTextField", "--text-stdin"];
    for letter in ["a", "b", "c"] {
        mac.run_with_stdin(&write, letter.repeat(800_000)).text();
    }
    let journal = mac.result("fixture journal");
    assert_eq!(journal["events"].as_array().unwrap().len(), 2);
    assert_eq!(journal["dropped"], 1);
}

#[test]
fn only_the_latest_desktop_files_keep_their_state() {
    let mac = one_field();
    let fixtures = mac.home().join("state/macos-agent/fixture");
    for name in (0..120)
        .map(|n| format!("file-{n:016}"))
        .chain(["demo".into()])
    {
        let old = fixtures.join(name);
        fs::create_dir_all(&old).unwrap();
        fs::write(old.join("desktop.json"), "").unwrap();
        let folder = File::open(old).unwrap();
        folder.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    mac.result("ax click --role AXCheckBox");
    assert_eq!(count_in(&fixtures, "file-"), 100);
    assert!(is_on(&mac, "Wrap") && fixtures.join("demo").exists());
}

#[test]
fn damaged_files_and_the_drafts_of_killed_writers_do_not_pile_up() {
    let mac = one_field();
    mac.result("snapshot");
    let refs = mac.fixture_state().with_file_name("refs.json");
    for _ in 0..7 {
        fs::write(&refs, "{").unwrap();
        assert_says(&mac.error("snapshot"), "set aside");
    }
    fs::write(refs.with_file_name(".refs.json"), "half").unwrap();
    assert_eq!(mac.result("snapshot -i")["nodes"][0]["ref"], "@e3");
    assert_eq!(count_in(refs.parent().unwrap(), ".damaged-"), 5);
    assert_eq!(count_in(refs.parent().unwrap(), ".refs"), 0);
}

#[test]
fn a_reset_leaves_no_lock_of_a_key_behind() {
    let mac = one_field();
    mac.result("ax click --role AXCheckBox --idempotency-key k");
    mac.result("fixture reset");
    assert_eq!(count_in(mac.fixture_state().parent().unwrap(), "key-"), 0);
}
