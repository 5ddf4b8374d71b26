//! Shows that the soak can fail: a relay before `osascript` takes one safeguard away at a time.

use super::actions::{Control, FORMS};
use super::episode::Episode;
use super::faults::Fault;
use super::judge::Violation;
use super::stages::Job;
use crate::harness::*;
use std::fs;
use std::os::unix::fs::symlink;

const MOST_ACTIONS: usize = 200;
const WITHOUT_GUARD: &str = r#"sed -u 's/"handles":true/"handles":false/g; s/"checks":/"checks":[],"x":/g; s/"witnesses":/"witnesses":[],"y":/g' | osascript"#;

/// `relay` is a shell script in which `osascript` is the stand-in.
#[track_caller]
fn assert_caught(relay: &str, control: Control, faults: &[Fault], violations: &[Violation]) {
    let mut episode = Episode::new(Route::Jxa, 1);
    let mac = &episode.mac;
    let (link, behind) = (mac.sim.bin_dir().join("osascript"), mac.path("osascript"));
    symlink(fs::read_link(link).unwrap(), &behind).unwrap();
    let call = format!("'{}' \"$@\"", behind.display());
    mac.install("osascript", &relay.replace("osascript", &call));
    let forms: Vec<_> = (0..FORMS.len())
        .filter(|at| FORMS[*at].0 == control)
        .collect();
    for _ in 0..MOST_ACTIONS {
        episode.step(&forms, faults);
        if violations.iter().all(|v| episode.tally.found(*v) > 0) {
            return;
        }
    }
    panic!("the soak missed it:\n{}", episode.tally);
}

#[test]
fn it_catches_the_removal_of_the_guard() {
    assert_caught(
        WITHOUT_GUARD,
        Control::Delete,
        &[Fault::ReuseRows],
        &[Violation::WrongElement],
    );
}

#[test]
fn it_catches_an_answer_to_another_question() {
    let (cancel, violations) = (Job::Answer("Cancel"), [Violation::WrongElement]);
    assert_caught(
        WITHOUT_GUARD,
        Control::Staged(cancel),
        &[Fault::ReuseRows],
        &violations,
    );
}

/// The core then takes every failure for one that it may repeat.
#[test]
fn it_catches_the_removal_of_the_retry_rule() {
    let relay = r#"osascript | sed -u 's/"dispatched":true/"dispatched":false/'"#;
    let violations = [Violation::DeliveredTwice, Violation::NotSentButSent];
    assert_caught(relay, Control::Open, &[Fault::FalseError], &violations);
}

#[test]
fn it_catches_a_check_that_always_holds() {
    let relay = r#"while read -r request; do
        printf %s "$request" | sed -n 's/.*"value":"\([^"]*\)".*/\1/p' | sed 's/\\/&&/g' > written
        printf '%s\n' "$request" | osascript | sed 's/{"value":"[^"]*"}/{"value":"'"$(cat written)"'"}/g'
    done"#;
    let violations = [Violation::VerifiedWithoutEffect];
    assert_caught(relay, Control::Note, &[Fault::NoEffect], &violations);
}

#[test]
fn it_catches_a_guard_that_never_holds() {
    let relay = r#"sed -u 's/"text":"AXButton"/"text":""/g' | osascript"#;
    let violations = [Violation::RefusedWithoutFault];
    assert_caught(relay, Control::Delete, &[], &violations);
}
