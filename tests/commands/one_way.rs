//! Rules that hold for every command alike: the gate's, and those of the flags that name a target.

use super::scene::*;
use crate::harness::*;
use std::fs::File;

fn named(name: &str) -> Json {
    let close = json!({"role": "AXButton", "subrole": "AXCloseButton"});
    json!({"app": {"name": name}, "root": {"role": "AXWindow", "title": name, "children": [close]}})
}

fn restoring() -> String {
    let restore = json!([{"op": "clipboard_restore", "items": [], "text": "mine"}]);
    wire::request(restore, 60_000).to_string()
}

on_routes! { [fixture, hammerspoon, jxa]
    fn part_of_a_word_names_an_app_only_to_look_or_to_activate(route) {
        let mac = Mac::new(route, desktop([named("Xcode"), named("Google Chrome")]));
        assert_eq!(mac.error("window close --app Code")["code"], "NOT_FOUND");
        assert_untouched(&mac);
        assert_holds(mac.run("windows list --app Code").text(), &["Xcode"]);
        mac.result("window activate --app Chrom");
        mac.result("wait app-active --app Chrome");
        assert_eq!(mac.result("window close --app Chrome")["delivery"], "verified");
    }

    fn nothing_changes_the_desktop_out_of_turn(route) {
        let mac = Mac::new(route, editor(json!([field("Name")])).with("clipboard", "mine"));
        mac.result("clipboard set --text mine");
        mac.clear_events();
        let lock = files_below(&mac.home()).into_iter().find(|file| file.ends_with("turn.lock"));
        let turn = File::open(lock.unwrap()).unwrap();
        turn.lock().unwrap();
        with_enough_time(|factor| {
            let error = mac.error(&format!("ax click --role AXTextField --timeout-ms {}", 700 * factor));
            error["message"].as_str().unwrap().contains("kept the turn").then_some(())
        });
        let served = mac.run_with_stdin(&["--timeout-ms", "50", "backends", "serve"], restoring());
        assert_holds(served.failure(1), &["kept the turn"]);
        assert_eq!((mac.journal(), mac.clipboard().unwrap()), (vec![], "mine".into()));
    }

    fn a_dry_run_serves_only_reads(route) {
        let mac = Mac::new(route, editor(json!([])).with("clipboard", "mine"));
        let serve = |request| mac.run_with_stdin(&["--dry-run", "backends", "serve"], request);
        assert_holds(serve(restoring()).failure(2), &["--dry-run"]);
        let reading = wire::request(json!([{"op": "clipboard_get"}]), 60_000).to_string();
        assert_eq!(serve(reading).json()["results"], json!([{"value": "mine"}]));
    }
}

#[test]
fn a_plugin_that_relays_does_not_wait_for_its_callers_turn() {
    let mac = Mac::new(Route::Auto, editor(json!([checkbox("Wrap")])));
    let relay = format!("exec '{PRODUCT}' --backend jxa backends serve");
    mac.install("macos-agent-backend-relay", &relay);
    assert_eq!(
        mac.result("--backend relay check Wrap --no-changes")["backend"],
        "relay"
    );
    assert!(is_on(&mac, "Wrap"));
}

#[test]
fn a_key_covers_the_action_and_not_how_hard_it_is_tried() {
    let mac = Mac::new(Route::Fixture, editor(json!([checkbox("Wrap")])));
    mac.result("--idempotency-key k click Wrap");
    let again = "--idempotency-key k click Wrap --count 1 --timeout-ms 9000 --retries 2 --timeout 1 --no-changes";
    assert_eq!(mac.result(again)["replayed"], true);
    assert_eq!(
        mac.error("--idempotency-key k click Wrap --count 2")["code"],
        "INVALID_ARGS"
    );
    assert_eq!(drain(&mac), ["action AXPress Wrap"]);
}

#[test]
fn a_window_command_waits_for_its_window_if_told_to() {
    let late = json!({"app": {"name": "Late", "quirks": {"launch_ms": 1500}, "running": false},
                      "root": {"role": "AXWindow", "title": "Late"}});
    let mac = Mac::new(Route::Fixture, desktop([named("Finder"), late]));
    mac.apply(json!({"launch": "Late"}));
    assert_eq!(
        mac.result("window move --app Late --x 9 --y 40 --timeout 60000")["delivery"],
        "verified"
    );
}

#[test]
fn a_selector_is_explained_in_text_too() {
    let mac = Mac::new(
        Route::Fixture,
        editor(json!([checkbox("Wrap"), checkbox("Mute")])),
    );
    let run = mac.run("ax click --role AXCheckBox --title-contains Wrap --selector-explain");
    assert_holds(run.text(), &["\tselector_explain=role 3>2, title 2>1\t"]);
}

#[test]
fn a_title_that_is_not_the_refs_own_is_refused() {
    let mac = Mac::new(Route::Fixture, editor(json!([checkbox("Wrap")])));
    let wrap = mac.result("snapshot -i")["nodes"][0]["ref"].take();
    for command in ["click", "ax click --ref"] {
        let line = |title| {
            format!(
                "{command} {} --window-title-contains {title}",
                wrap.as_str().unwrap()
            )
        };
        assert_says(&mac.error(&line("Photo")), "is in the window");
        assert_untouched(&mac);
        mac.result(&line("Draft"));
        assert_eq!(drain(&mac), ["action AXPress Wrap"]);
    }
}

#[test]
fn a_trace_names_what_was_acted_on() {
    let mac = Mac::new(Route::Fixture, editor(json!([checkbox("Wrap")])));
    mac.result("click Wrap --trace-dir traces");
    let trace = read_json(&files_below(&mac.path("traces"))[0]);
    let target =
        json!({"app": {"name": "Editor"}, "window_id": 11, "element": "[checkbox] \"Wrap\""});
    assert_has(&trace["target"], target);
}
