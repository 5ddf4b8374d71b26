//! Plugins that misbehave, and the example plugin.

use crate::conformance::contract::*;
use crate::harness::*;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A plugin that serves keys. It notes each request in `requests`, and runs `script` for all but
/// `hello`, with a child that holds the FIFO `alive` open for as long as it lives.
fn plugin(script: &str) -> Mac {
    let mac = Mac::new(Route::Plugin, showing([]));
    let script = format!(
        r#"read -r request; printf '%s\n' "$request" >> requests
        id=${{request#*\"id\":\"}}; id=${{id%%\"*}}
        reply() {{ printf '{{"id":"%s","results":[%s]}}' "$id" "$1"; }}
        case $request in *'"op":"hello"'*)
            reply '{{"hello":{{"protocol":1,"capabilities":["keys"]}}}}'; exit
        esac
        mkfifo alive; exec 3<>alive; sleep 600 &
        {script}"#
    );
    mac.install("macos-agent-backend-relay", &script);
    mac
}

fn requests(mac: &Mac) -> usize {
    fs::read_to_string(mac.path("requests")).map_or(0, |all| all.lines().count())
}

/// A FIFO reads to its end only once every process that held it is gone.
fn assert_no_process_is_left(mac: &Mac) {
    use rustix::fs::{Mode, OFlags, open};
    let fifo = open(
        mac.path("alive"),
        OFlags::RDONLY | OFlags::NONBLOCK,
        Mode::empty(),
    )
    .unwrap();
    wait_until(|| rustix::io::read(&fifo, &mut [0; 1]) == Ok(0));
}

fn message(results: &[Json]) -> &str {
    results[0]["failed"]["message"].as_str().unwrap()
}

#[test]
fn a_plugin_that_misbehaves_is_named_and_may_have_acted() {
    for (script, expected) in [
        ("yes", "printed over 96 MB"),
        ("yes >&2", "printed over 96 MB"),
        ("kill -9 $$", "killed by a signal"),
        ("echo out of order >&2; exit 3", "(exit 3): out of order"),
        ("reply '\"done\"'; exit 1", "(exit 1)"),
        ("true", "it ends too soon"),
        (
            "echo Starting; reply '\"done\"'",
            "invalid JSON at `.` (line 1, column 1)",
        ),
        (r"printf '\377\000'", "invalid JSON"),
        ("reply '{\"count\":\"many\"}'", "`results[0].count`"),
        ("id=other; reply '\"done\"'", "`id`"),
        (
            "reply '{\"flag\":true}'",
            "`results[0]` does not answer `ops[0]`",
        ),
        ("reply ''", "`results` has 0 entries where 1 are due"),
        (
            "reply '\"done\",\"done\"'",
            "`results` has 2 entries where 1 are due",
        ),
    ] {
        let mac = plugin(script);
        let results = mac.send(key("a", &[]));
        assert_eq!(failure(&results), ("failed".into(), true), "{script}");
        let message = message(&results);
        assert!(message.contains("`macos-agent-backend-relay`"), "{message}");
        assert!(message.contains(expected), "{script}: {message}");
        assert_no_process_is_left(&mac);
    }
}

#[test]
fn a_plugin_that_hangs_is_ended_at_the_deadline() {
    let (results, mac) = with_enough_time(|factor| {
        let mac = plugin("trap '' TERM INT; touch hanging; wait");
        let results = mac.serve(&request(json!([key("a", &[])]), 1500 * factor));
        mac.path("hanging").exists().then_some((results, mac))
    });
    assert_eq!(failure(&results), ("timeout".into(), true));
    assert_no_process_is_left(&mac);
}

#[test]
fn a_child_that_a_plugin_leaves_behind_is_ended() {
    let mac = plugin("reply '\"done\"'");
    assert_eq!(mac.answer(key("a", &[])), "done");
    assert_no_process_is_left(&mac);
}

#[test]
fn typed_text_that_a_plugin_repeats_stays_out_of_the_error() {
    for script in [
        "echo \"$request\" >&2; exit 1",
        "reply '\"s3cret\"'",
        "reply '{\"s3cret\":1}'",
    ] {
        let results = plugin(script).send(text("s3cret"));
        assert!(!message(&results).contains("s3cret"), "{results:?}");
    }
}

#[test]
fn a_plugin_is_sent_only_what_it_declares() {
    let mac = plugin("exit 1");
    assert_eq!(
        mac.refusal(json!([key("a", &[]), {"op": "apps"}])),
        "unsupported"
    );
    assert_eq!(requests(&mac), 1);
}

#[test]
fn after_a_bad_greeting_nothing_is_sent() {
    let mac = Mac::new(Route::Plugin, showing([]));
    let newer = r#"sed 's/.*"id":\("[^"]*"\).*/{"id":\1,"results":[{"hello":{"protocol":2,"capabilities":["keys"]}}]}/'"#;
    for (script, kind, expected) in [
        (newer, "unavailable", "speaks protocol 2"),
        ("exit 9", "failed", "exit 9"),
    ] {
        mac.install("macos-agent-backend-relay", script);
        let results = mac.send(key("a", &[]));
        assert_eq!(failure(&results), (kind.into(), false));
        assert!(message(&results).contains(expected), "{results:?}");
    }
}

#[test]
fn a_plugin_runs_only_when_it_is_named() {
    let mac = Mac::new(Route::Jxa, showing([]));
    mac.install("macos-agent-backend-eager", "echo ran >> requests");
    mac.answer(json!({"op": "apps"}));
    for name in ["eagre", "../bin/macos-agent-backend-eager"] {
        let refused = mac.run_args(&["--backend", name, "backends", "serve"]);
        assert!(
            refused.failure(2).contains("xctest, ax, eager"),
            "{refused:?}"
        );
    }
    assert_eq!(requests(&mac), 0);
}

/// A whole `cargo test` has built it already, but one that names a test target builds no example.
fn example_plugin() -> PathBuf {
    const NAME: &str = "macos-agent-backend-macism";
    let dir = Path::new(PRODUCT).parent().unwrap();
    let profile = match dir.file_name().unwrap().to_str().unwrap() {
        "debug" => "dev",
        other => other,
    };
    let mut build = Command::new(env!("CARGO"));
    build
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .args(["build", "--offline", "--workspace", "--profile", profile])
        .args(["--example", NAME, "--target-dir"])
        .arg(dir.parent().unwrap());
    Run::of(&mut build).text();
    dir.join("examples").join(NAME)
}

#[test]
fn the_example_plugin_reads_and_switches_the_input_source() {
    let mac = Mac::new(Route::Plugin, showing([]));
    let link = mac.sim.bin_dir().join("macos-agent-backend-relay");
    fs::remove_file(&link).unwrap();
    symlink(example_plugin(), link).unwrap();
    let current = json!({"op": "input_source"});
    let select = |id| json!({"op": "select_input_source", "id": id});
    assert_eq!(mac.refusal(current.clone()), "missing");

    let macism = r#"case $1 in '') cat source;; com.*) echo "$1" > source;; *) exit 1;; esac"#;
    mac.install("macism", macism);
    assert_eq!(
        mac.answer(json!([select("com.example.de"), current])),
        "com.example.de"
    );
    assert_eq!(
        failure(&mac.send(json!([select("none"), current]))),
        ("failed".into(), true)
    );
}
