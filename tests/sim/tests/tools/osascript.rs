//! osascript's command line, streams and errors.

use std::fs;

use macos_agent_sim::Tool;
use serde_json::json;

use crate::mac::{Mac, Run};

const ECHO: &str = "function run(argv) {
    const input = $.NSFileHandle.fileHandleWithStandardInput.readDataToEndOfFile;
    return JSON.stringify([argv, $.NSString.alloc.initWithDataEncoding(input, 4).js]);
}";

fn osascript<'a>(args: &[&'a str]) -> Vec<&'a str> {
    [&["osascript", "-l", "JavaScript"], args].concat()
}

#[test]
fn run_receives_the_arguments_and_can_read_stdin() {
    let mac = Mac::new();
    let expected = json!([["a", "é"], "世界\n"]);
    assert_eq!(
        mac.feed(&osascript(&["-e", ECHO, "a", "é"]), "世界\n")
            .json(),
        expected
    );
    fs::write(mac.path("echo.js"), ECHO).unwrap();
    assert_eq!(
        mac.feed(&osascript(&["echo.js", "a", "é"]), "世界\n")
            .json(),
        expected
    );
}

#[test]
fn a_script_on_stdin_uses_it_up() {
    assert_eq!(
        Mac::new().feed(&osascript(&["-", "a"]), ECHO).json(),
        json!([["a"], ""])
    );
}

#[test]
fn an_argument_with_a_leading_dash_is_an_option() {
    let mac = Mac::new();
    mac.run(&osascript(&["-e", ECHO, "-12"]))
        .ends(2, "osascript: illegal option -- 1");
    assert_eq!(
        mac.run(&osascript(&["-e", ECHO, "--", "-12"])).json(),
        json!([["-12"], ""])
    );
    let mac = Mac::with(json!({"osascript": {"illegal_option_status": 1}}));
    mac.run(&osascript(&["-e", ECHO, "-12"]))
        .ends(1, "illegal option");
}

#[test]
fn the_log_goes_to_stderr_and_a_raw_result_is_flattened() {
    let run = Mac::new().bare("console.log('note'); ({a: ['x, y', ['z']], b: 1})");
    run.ends(0, "note\n");
    assert_eq!(run.stdout, "a:x, y, z, b:1\n");
}

#[test]
fn a_successful_run_can_write_to_stderr() {
    let run = Mac::with(json!({"osascript": {"stderr_noise": true}})).bare("1 + 1");
    run.ends(0, "IMKClient");
    assert_eq!(run.stdout, "2\n");
}

#[test]
fn an_uncaught_error_has_a_number_and_a_varying_prefix() {
    let script = "throw new Error('no')";
    Mac::new()
        .bare(script)
        .ends(1, "execution error: Error: Error: no (-2700)\n");
    let mac = Mac::with(json!({"osascript": {"error_prefixes": 0}}));
    fs::write(mac.path("bad.js"), script).unwrap();
    mac.run(&osascript(&["bad.js"]))
        .ends(1, "bad.js: execution error: Error: no (-2700)\n");
    mac.bare("let (").ends(1, "SyntaxError");
    mac.bare("(function again() { again(); })()")
        .ends(1, "RangeError");
}

#[test]
fn there_are_no_timers_modules_or_encoders() {
    let script =
        "['setTimeout', 'require', 'TextEncoder', 'atob', 'performance', 'simulatorHost', 'delay']
        .filter((name) => name in globalThis)";
    assert_eq!(Mac::new().eval(script), json!(["delay"]));
}

#[test]
fn applescript_is_not_modelled() {
    Mac::new()
        .run(&["osascript", "-e", "beep"])
        .is_not_modelled("AppleScript");
}

#[test]
fn exit_keeps_what_was_written() {
    let run = Mac::new().bare(
        "ObjC.import('stdlib');
        $.NSFileHandle.fileHandleWithStandardOutput.writeData($('so far').dataUsingEncoding(4));
        try { $.exit(3); } catch (error) {} 'never'",
    );
    assert_eq!((run.status, run.stdout.as_str()), (3, "so far"));
}

#[test]
fn a_kill_stops_a_script_that_spins_or_sleeps() {
    let mac = Mac::new();
    for script in ["for (;;) try { for (;;); } catch (error) {}", "delay(1000)"] {
        let child = mac.start_script(script);
        mac.wait_until(|mac| mac.live_processes() == 1);
        mac.kill(Tool::Osascript);
        assert_eq!(Run::of(child).status, -9);
        mac.wait_until(|mac| mac.live_processes() == 0);
    }
}
