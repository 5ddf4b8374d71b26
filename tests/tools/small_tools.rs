//! `im-select`, `open` and `defaults`.

use super::*;

fn select(id: &str) -> Json {
    json!({"op": "select_input_source", "id": id})
}

#[test]
fn im_select_reads_and_switches_the_source() {
    let mac = Bench::new("im-select", notes());
    let german = "com.apple.keylayout.German";
    let results = mac.send(json!([select(german), {"op": "input_source"}]));
    assert_eq!(results, [json!("done"), json!({"value": german})]);
    assert_eq!(mac.inspect(|d| d.current_input_source().id), german);
    assert_eq!(mac.refusal(select("--help"))["kind"], "not_found");
}

#[test]
fn a_missing_im_select_names_its_tap() {
    let mac = Bench::new("im-select", notes());
    mac.sim.set_installed(Tool::ImSelect, false).unwrap();
    for op in [json!({"op": "hello"}), select("any")] {
        let failure = mac.refusal(op);
        assert_eq!(failure["kind"], "missing");
        assert!(failure["hint"].as_str().unwrap().contains("daipeihust/tap"));
    }
}

#[test]
fn open_brings_an_app_forward_by_id_or_by_name() {
    let mac = Bench::new("open", notes());
    mac.ask(json!({"op": "open", "bundle_id": "com.example.finder"}));
    assert_eq!(mac.front_app(), "Finder");
    mac.ask(json!({"op": "open", "app": "Notes", "target": "notes://new"}));
    assert_eq!(mac.front_app(), "Notes");
    assert!(mac.journal().contains(&"open notes://new".into()));
}

#[test]
fn open_says_what_it_did_not_find() {
    let mac = Bench::new("open", notes());
    for (field, value) in [
        ("app", "Nothing"),
        ("bundle_id", "com.example.nothing"),
        ("target", "unclaimed://x"),
        ("target", "/no/such/file.txt"),
        ("target", "-n"),
        ("app", "--args"),
    ] {
        let failure = mac.refusal(json!({"op": "open", field: value}));
        assert_eq!(failure["kind"], "not_found", "{value}");
    }
}

#[test]
fn defaults_writes_a_boolean_and_deletes_it() {
    let mac = Bench::new("defaults", notes());
    let stored = || mac.inspect(|d| d.user_default("NSGlobalDomain", "Key").cloned());
    // Deleting what is not there is no failure either.
    for value in [None, Some(false), Some(true), None] {
        mac.ask(json!({"op": "default_set", "key": "Key", "value": value}));
        assert_eq!(stored(), value.map(Json::Bool));
        let answer = mac.ask(json!({"op": "default_get", "key": "Key"}));
        assert_eq!(answer, json!({"value": value}));
    }
}

#[test]
fn defaults_does_not_take_a_failure_or_another_type_for_unset() {
    let mac = Bench::new("defaults", notes());
    let get = json!({"op": "default_get", "key": "Key"});
    mac.sim.inject(Tool::Defaults, When::Next, Effect::Fail(1));
    assert_eq!(mac.refusal(get.clone())["kind"], "failed");
    mac.alter(|d| d.set_user_default("NSGlobalDomain", "Key", Some("slow".into())));
    assert_eq!(mac.refusal(get)["kind"], "failed");
}

#[test]
fn a_late_request_starts_no_tool() {
    for (backend, op) in [
        ("im-select", select("com.apple.keylayout.German")),
        ("open", json!({"op": "open", "app": "Finder"})),
        ("defaults", json!({"op": "default_set", "key": "Key"})),
        ("cliclick", click("left", 1)),
        ("applescript", click("left", 1)),
    ] {
        let mac = Bench::new(backend, notes());
        let failure = &mac.send_by(1, 0, json!([op]))[0]["failed"];
        assert_eq!(failure["kind"], "timeout", "{backend}");
        assert_ne!(failure["dispatched"], true);
        assert_eq!(mac.spawns(), 0);
    }
}
