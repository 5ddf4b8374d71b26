//! What a signal or a timeout leaves behind.

use super::*;
use crate::commands::scene::*;
use rustix::process::{Pid, Signal, kill_process};
use std::fs::{self, File};
use std::io;

/// `None` stands for the timeout.
const ENDINGS: [Option<Signal>; 3] = [Some(Signal::INT), Some(Signal::TERM), None];

/// Cuts a command short once it `has_begun`, and gives its error. On a busy machine the timeout may
/// come sooner, which must leave no mess either.
fn cut_short(mac: &Mac, line: &str, ending: Option<Signal>, has_begun: impl Fn() -> bool) -> Json {
    let mut command = command(mac, line);
    command.env("TMPDIR", mac.path(""));
    let Some(signal) = ending else {
        let error = Run::of(command.args(["--timeout-ms", "3000"])).error();
        assert_eq!(error["code"], "TIMEOUT", "{error}");
        return error;
    };
    let child = command.spawn().unwrap();
    wait_until(has_begun);
    kill_process(Pid::from_child(&child), signal).unwrap();
    let error = Run::wait_for(child).error();
    assert_eq!(error["code"], "INTERRUPTED", "{error}");
    error
}

#[test]
fn no_tool_or_child_of_one_is_left() {
    for ending in ENDINGS {
        let mac = Mac::new(Route::Jxa, "basic");
        // The pipe reaches its end when the last process that holds it has.
        let pipe = mac.path("pipe");
        assert!(
            Command::new("mkfifo")
                .arg(&pipe)
                .status()
                .unwrap()
                .success()
        );
        let writer = File::options().read(true).write(true).open(&pipe).unwrap();
        let reader = File::open(&pipe).unwrap();
        let stubborn =
            "exec 3> pipe; trap '' INT TERM; (sleep 100; echo alive >&3) & touch begun; wait";
        mac.install("osascript", stubborn);
        cut_short(&mac, "apps list", ending, || mac.path("begun").exists());
        drop(writer);
        assert_eq!(io::read_to_string(reader).unwrap(), "");
    }
}

#[test]
fn no_modifier_or_button_stays_down() {
    for ending in ENDINGS {
        let mac = Mac::new(Route::Jxa, editor(json!([checkbox("Wrap")])));
        let held = || mac.inspect(|d| (d.held_modifiers().names(), d.held_buttons().len()));
        let line = "click Wrap --mods cmd,shift --count 255 --no-changes --timeout 0";
        if ending.is_none() {
            // A quick machine would finish the clicks in time.
            mac.sim
                .inject(Tool::Osascript, When::FirstEvent, Effect::Hang);
        }
        let error = cut_short(&mac, line, ending, || held().0.len() == 2);
        assert!(
            ending.is_none() || error["delivery"] == "unknown",
            "{error}"
        );
        wait_until(|| mac.sim.live_processes() == 0);
        assert_eq!(held(), (Vec::new(), 0));
    }
}

on_routes! { [hammerspoon, jxa]
    fn the_clipboard_is_restored(route) {
        for ending in ENDINGS {
            let mac = Mac::new(route, editor(json!([field("Name")])).with("clipboard", "mine"));
            mac.sim.inject(route.tool(), When::FirstEvent, Effect::Hang);
            let line = "ax type --role AXTextField --paste --text pasted";
            let error = cut_short(&mac, line, ending, || text_of(&mac, "Name") == "pasted");
            assert!(ending.is_none() || error["delivery"] == "unknown", "{error}");
            assert_eq!(mac.clipboard().unwrap(), "mine");
        }
    }

    fn a_menu_that_was_opened_is_closed(route) {
        let menu = json!({"role": "AXMenu", "children": [control("AXMenuItem", "Large")]});
        let mac = Mac::new(route, editor(json!([control("AXPopUpButton", "Size").children([menu])])));
        let is_open = || mac.attribute(json!({"role": "AXMenu"}), "AXSize")["w"] != 0.0;
        mac.sim.inject(route.tool(), When::FirstEvent, Effect::Hang);
        cut_short(&mac, "select Size --option Large", Some(Signal::INT), is_open);
        assert!(!is_open());
    }
}

#[test]
fn half_a_capture_is_left_nowhere() {
    for ending in ENDINGS {
        let mac = Mac::new(Route::Auto, "basic");
        let half = r#"for file; do :; done; echo half > "$file"; touch begun; sleep 100"#;
        mac.install("screencapture", half);
        fs::write(mac.path("shot.png"), "earlier").unwrap();
        let line = "observe screenshot --active-window --path shot.png";
        cut_short(&mac, line, ending, || mac.path("begun").exists());
        let mut left = names_in(&mac.path(""));
        left.retain(|name| name != "begun" && name != "agent-home");
        assert_eq!(left, ["shot.png"]);
        assert_eq!(fs::read_to_string(mac.path("shot.png")).unwrap(), "earlier");
    }
}

#[test]
fn a_closed_stream_is_no_panic() {
    let mac = Mac::new(Route::Fixture, editor(json!([checkbox("Wrap")])));
    let closed = || io::pipe().unwrap().1;
    let lines = [
        "--help",
        "snapshot",
        "completion zsh",
        "check Wrap --no-changes",
    ];
    for line in lines {
        let run = Run::of(command(&mac, line).stdout(closed()));
        assert_eq!((run.code, &*run.stderr), (Some(0), ""), "{line}");
    }
    assert!(is_on(&mac, "Wrap"));
    let failed = command(&mac, "ax click --role AXLink")
        .stderr(closed())
        .status();
    assert_eq!(failed.unwrap().code(), Some(1));
}
