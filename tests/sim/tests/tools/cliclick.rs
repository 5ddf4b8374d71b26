//! cliclick, and the ways in which it succeeds without doing what was meant.

use std::fs;

use macos_agent_sim::desktop::{Button, Modifiers};
use serde_json::json;

use super::input::GERMAN;
use crate::mac::Mac;

#[test]
fn without_accessibility_it_warns_and_succeeds() {
    let mac = Mac::new();
    mac.change(|machine| machine.host.accessibility = false);
    for argument in ["c:125,185", "-V"] {
        mac.run(&["cliclick", argument])
            .ends(0, "WARNING: Accessibility privileges not enabled.");
    }
    assert_eq!(mac.events(), []);
}

#[test]
fn characters_without_a_key_are_skipped() {
    let mac = Mac::new();
    mac.run(&["cliclick", "t:A:世\nb"])
        .ends(0, "Unable to get key code for 世");
    assert_eq!(mac.typed(), "A:b");
}

#[test]
fn text_follows_the_layout() {
    let mac = Mac::new();
    assert!(mac.desktop().select_input_source(GERMAN));
    mac.run(&["cliclick", "t:z-ä"]).ok();
    assert_eq!(mac.typed(), "z-ä");
}

#[test]
fn a_sign_makes_a_coordinate_relative() {
    let mac = Mac::new();
    let printed = mac
        .run(&[
            "cliclick",
            "m:500,500",
            "m:-300,+20",
            "p",
            "m:=-300,=20",
            "p",
        ])
        .ok();
    assert_eq!(printed, "200,520\n-300,20\n");
}

#[test]
fn what_it_cannot_do_is_an_error() {
    let mac = Mac::new();
    for (command, message) in [
        ("c:1.5,2", "Invalid X axis coordinate “1.5” given"),
        ("c:1", "Invalid argument “1” to command “c”"),
        ("mc:1,1", "Unrecognized action shortcut “mc” in “mc:1,1”"),
        ("kp:a", "Invalid key “a” given as argument to command “kp”."),
        ("kd:Cmd", "Invalid key “Cmd”"),
        ("t:", "Missing argument to command “t”"),
        ("w:0", "command “w”"),
        ("-fnone", "There is no file at none"),
        ("-r", "You did not pass any commands"),
    ] {
        mac.run(&["cliclick", command]).ends(1, message);
    }
    assert_eq!(mac.events(), []);
}

#[test]
fn two_clicks_are_no_double_click() {
    let mac = Mac::new();
    mac.run(&["cliclick", "c:400,350", "c:.", "dc:.", "rc:."])
        .ok();
    let clicks = mac.events_of("click");
    let counts: Vec<_> = clicks.iter().filter_map(|click| click.count).collect();
    assert_eq!(counts, [1, 1, 1, 2, 1]);
    assert_eq!(clicks[4].button, Some(Button::Right));
}

#[test]
fn a_final_key_is_lost_unless_the_option_says_otherwise() {
    let mac = Mac::new();
    mac.run(&["cliclick", "kp:f1"]).ok();
    mac.run(&["cliclick", "kp:f2", "w:1"]).ok();
    assert_eq!(mac.chords(), ["f2"]);
    let mac = Mac::with(json!({"cliclick": {"final_key_lost": false}}));
    mac.run(&["cliclick", "kp:f1"]).ok();
    assert_eq!(mac.chords(), ["f1"]);
}

#[test]
fn a_space_gains_shift_unless_the_option_says_otherwise() {
    for (shift, chord) in [(true, "cmd+shift+space"), (false, "cmd+space")] {
        let mac = Mac::with(json!({"cliclick": {"space_with_shift": shift}}));
        mac.run(&["cliclick", "kd:cmd", "t: ", "ku:cmd"]).ok();
        assert_eq!(mac.chords(), [chord]);
    }
}

#[test]
fn a_held_fn_applies_to_text_but_not_to_named_keys() {
    let mac = Mac::new();
    mac.run(&["cliclick", "kd:fn", "t:e", "kp:num-clear", "ku:fn"])
        .ok();
    let keys = mac.events_of("key");
    let with_fn: Vec<_> = keys.iter().map(|key| key.mods == ["fn"]).collect();
    assert_eq!(with_fn, [true, false]);
}

#[test]
fn held_modifiers_reach_a_click_unless_the_option_says_otherwise() {
    for reach in [true, false] {
        let mac = Mac::with(json!({"cliclick": {"modifiers_reach_clicks": reach}}));
        mac.run(&["cliclick", "kd:shift", "c:400,350"]).ok();
        assert_eq!(mac.events_of("click")[0].mods == ["shift"], reach);
    }
}

#[test]
fn an_error_or_a_kill_leaves_modifiers_held() {
    let mac = Mac::new();
    mac.run(&["cliclick", "kd:cmd", "x:1", "ku:cmd"])
        .ends(1, "Unrecognized");
    let mut child = mac.start(&["cliclick", "kd:alt", "w:600000", "ku:alt"]);
    let both = Modifiers::COMMAND | Modifiers::OPTION;
    mac.wait_until(|mac| mac.desktop().held_modifiers() == both);
    child.kill().unwrap();
    child.wait().unwrap();
    mac.wait_until(|mac| mac.live_processes() == 0);
    assert_eq!(mac.desktop().held_modifiers(), both);
    mac.run(&["cliclick", "ku:cmd,ctrl,alt,shift,fn"]).ok();
    assert_eq!(mac.desktop().held_modifiers(), Modifiers::NONE);
}

#[test]
fn in_a_command_file_a_line_break_starts_a_command_and_spaces_vanish() {
    let mac = Mac::new();
    mac.feed(
        &["cliclick", "-f", "-", "t:ignored"],
        "# note\nt:a  \u{2028}c:125,185",
    )
    .ok();
    assert_eq!(mac.typed(), "a");
    assert!(mac.is_checked());
    fs::write(mac.path("latin1"), b"c:125,185\nt:\xe9").unwrap();
    mac.run(&["cliclick", "-f", "latin1"]).ok();
    assert!(mac.is_checked());
}

#[test]
fn test_mode_describes_and_posts_nothing() {
    let mac = Mac::new();
    let described = mac
        .run(&["cliclick", "-m", "test", "c:125,185", "t:世"])
        .ok();
    assert_eq!(
        described,
        "Running in test mode. These command(s) would be executed:\nClick at 125,185\nType: “世”\n"
    );
    assert_eq!(mac.events(), []);
}
