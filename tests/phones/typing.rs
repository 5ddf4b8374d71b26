//! Text reaches its field exactly or not at all, and never a shell.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::{Rig, on_phones};
use crate::harness::{assert_has, assert_says, files_below, json};

#[rustfmt::skip]
const AWKWARD: [&str; 22] = [
    "%s", "%", "s", " ", "'", "\"", "\\", "$(>ran)", "`>ran`", ";>ran;", "&&", "|", "\\n", "-n", "--", "*", "~", "#",
    "${PATH}", "'>ran'", "<&lt;>", "macos-agent-done",
];

fn any_text() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        24 => prop::sample::select(&AWKWARD[..]).prop_map(String::from),
        12 => "[ -~]{1,6}",
        1 => prop::sample::select(&["\n", "\t", "\0", "é", "日本", "🙂", "\u{f700}"][..]).prop_map(String::from),
        1 => any::<char>().prop_map(String::from),
    ];
    prop::collection::vec(piece, 1..7).prop_map(|pieces| pieces.concat())
}

on_phones! { [adb, xctest, ax]
    fn any_text_is_typed_unchanged_or_refused(backend) {
        let rig = Rig::new(backend, "1-sign-in");
        let config = Config { cases: 60, failure_persistence: None, max_shrink_iters: 20, ..Config::default() };
        let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
        let (typed, refused) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
        runner.run(&any_text(), |text| {
            let before = (rig.holds("email"), rig.reached());
            std::fs::write(rig.path("text"), &text).unwrap();
            let mut command = rig.command_line(&format!("{} fill '#email' --text-stdin --no-changes --error-format json", rig.flags));
            let run = crate::harness::Run::of(command.stdin(std::fs::File::open(rig.path("text")).unwrap()));
            if run.code == Some(0) {
                // The flag drops a final line break, as a shell's `echo` adds one.
                prop_assert_eq!(rig.holds("email"), text.strip_suffix('\n').unwrap_or(&text));
                typed.set(typed.get() + 1);
            } else {
                prop_assert!(text.contains(|c: char| !(' '..='~').contains(&c)), "{:?}", run);
                prop_assert_eq!((rig.holds("email"), rig.reached()), before);
                refused.set(refused.get() + 1);
            }
            Ok(())
        }).unwrap();
        assert!(typed.get() > 30 && refused.get() > 0, "{typed:?} {refused:?}");
        assert_eq!(files_below(&rig.sim.phone_folder()), Vec::<std::path::PathBuf>::new());
        assert!(!rig.sim.phone().scripts.concat().contains(">ran"));
    }

    fn adds_to_replaces_and_clears_a_text(backend) {
        let rig = Rig::new(backend, "1-sign-in");
        rig.text("fill '#email' 'ann at home'");
        assert_eq!(rig.result("type '#email' ' now'")["delivery"], "verified");
        rig.text("type '#email' work --replace home");
        assert_eq!(rig.holds("email"), "ann at work now");
        rig.text("fill '#email' ''");
        assert_eq!(rig.holds("email"), "");
        rig.text("fill Password secret --submit");
        assert_eq!(rig.shown(), "account");
    }

    fn no_tap_lands_on_the_keyboard(backend) {
        let rig = Rig::new(backend, "1-sign-in");
        rig.text("fill Email ann --no-changes");
        if backend == "adb" {
            rig.text("click Help");
            assert_eq!(rig.reached()[2..], ["key escape", "click Help"]);
        } else {
            let error = rig.error("click Help");
            assert_has(&error, json!({"code": "NOT_ACTIONABLE", "delivery": "not_sent"}));
            assert_says(&error, "keyboard");
        }
        assert_eq!(rig.holds("email"), "ann");
    }
}

on_phones! { [adb, xctest]
    fn nothing_is_typed_when_the_focus_stays_elsewhere(backend) {
        let rig = Rig::new(backend, "1-sign-in");
        rig.text("fill Email ann --no-changes");
        assert_says(&rig.error("fill Code 1234 --no-changes --retries 2"), "nothing was typed");
        assert_eq!(rig.reached()[2..], ["click Code"]);
        rig.text("type ie");
        assert_eq!([rig.holds("email"), rig.holds("code")], ["annie", ""]);
    }
}

on_phones! { [adb]
    fn an_older_android_shows_a_placeholder_as_the_text(backend) {
        let rig = Rig::new(backend, "1-sign-in");
        rig.sim.phone().has_hints = false;
        rig.sim.phone().has_tty = false;
        assert_eq!(rig.result("type Email ann")["delivery"], "verified");
        assert_eq!(rig.result("fill '#email' ''")["delivery"], "sent");
        assert_eq!(rig.holds("email"), "");
    }
}
