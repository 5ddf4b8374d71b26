//! The short forms, the words of other tools, and the skill's examples.

use crate::commands::scene::*;
use crate::harness::*;

fn form() -> Mac {
    Mac::new(
        Route::Fixture,
        editor(json!([
            field("Name"),
            checkbox("Wrap"),
            control("AXButton", "Save")
        ])),
    )
}

#[test]
fn a_short_form_does_what_its_long_form_does() {
    let mac = form();
    mac.result("snapshot");
    for (line, command) in [
        ("fill Name -dash", "fill"),
        ("double-click Save", "click"),
        ("click --ref @e2", "click"),
        ("wait @e3", "wait"),
        ("drag Save Name", "drag"),
        ("clipboard set hello", "clipboard.set"),
        ("window activate Editor", "window.activate"),
        ("screenshot shot.png", "observe.screenshot"),
    ] {
        assert_has(
            &mac.run(&format!("{line} --json")).json(),
            json!({"ok": true, "command": command}),
        );
    }
    assert!(
        text_of(&mac, "Name") == "-dash" && is_on(&mac, "Wrap") && mac.path("shot.png").exists()
    );
    assert_eq!(
        mac.run("help menu click").text(),
        mac.run("menu click --help").text()
    );
    assert_eq!(
        mac.run("click Ghost --timeout 0 --json").error()["code"],
        "NOT_FOUND"
    );
}

#[test]
fn a_word_of_another_tool_is_answered_with_the_line_to_run() {
    let mac = form();
    mac.result("snapshot");
    for (typed, meant) in [
        ("key cmd+s", "press cmd+s"),
        ("hotkey cmd,shift,t", "press cmd+shift+t"),
        ("tap 'Save As' --app Editor", "click 'Save As' --app Editor"),
        ("toggle Wrap", "click Wrap"),
        ("get text @e1", "read @e1"),
        ("see --app Editor", "snapshot --app Editor"),
        ("doctor", "preflight"),
        ("window list", "windows list"),
        ("click e3", "click @e3"),
        ("click --on e3 --double", "click @e3 --count 2"),
        ("browser_click ref=e3", "click @e3"),
        ("dblclick Save", "click Save --count 2"),
        ("is checked Wrap", "expect Wrap --on"),
        ("wait Done", "wait --text Done"),
        ("launch Editor", "apps launch Editor"),
        ("menu 'File > Save'", "menu click 'File > Save'"),
        ("scroll down 500", "scroll down"),
        (
            "image --output a.png",
            "observe screenshot --path a.png --active-window",
        ),
        ("set-value Name hunter2", "fill Name --text \"$TEXT\""),
    ] {
        let error = mac.error(typed);
        let hint = error["hints"][0]
            .as_str()
            .unwrap()
            .replace(" --error-format json", "")
            .replace(" --format json", "");
        assert_eq!(hint, format!("Run `macos-agent {meant}`."), "{typed}");
        assert!(!error.to_string().contains("hunter2"), "{error}");
    }
    assert_untouched(&mac);
}

#[test]
fn a_text_in_a_short_form_stays_out_of_traces_and_errors() {
    let mac = form();
    let mut seen = String::new();
    for line in [
        "fill Ghost hunter2 --timeout 0",
        "fill Name hunter2",
        "type hunter2",
        "fill Name hunter2 hunter2",
    ] {
        seen += &mac
            .run(&format!("{line} --no-changes --trace --error-format json"))
            .stderr;
    }
    for file in files_below(&mac.home().join("out")) {
        seen += &std::fs::read_to_string(file).unwrap();
    }
    assert!(seen.contains("fill") && !seen.contains("hunter2"), "{seen}");
}

#[test]
fn every_example_of_the_skill_runs_on_the_demo_desktop() {
    let mac = Mac::new(Route::Fixture, "demo");
    let skill = include_str!("../../../docs/skill.md");
    let examples = Vec::from_iter(
        skill
            .lines()
            .filter_map(|line| line.strip_prefix("macos-agent ")),
    );
    assert!(examples.len() > 15);
    for line in examples {
        let run = mac.run(line.split("  #").next().unwrap());
        assert_eq!(run.code, Some(0), "{line}: {run:?}");
    }
}
