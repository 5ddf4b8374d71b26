//! The command line, the streams, the exit statuses and the resident state.

use std::io::Write;

use macos_agent_sim::Tool;
use serde_json::json;

use crate::mac::{Mac, Run};

#[test]
fn results_go_through_tostring_and_errors_to_stderr() {
    let mac = Mac::new();
    assert_eq!(
        mac.chunk("1, nil, 'a\\0b', 2.0").ok(),
        "1\tnil\ta\0b\t2.0\n"
    );
    assert_eq!(mac.chunk("local nothing").ok(), "");
    let run = mac.chunk("error('boom')");
    assert_eq!(
        (run.status, run.stderr.as_str()),
        (65, "[string \"return error('boom')\"]:1: boom\n")
    );
    mac.raises(&[
        ("if", "unexpected symbol"),
        ("coroutine.yield()", "outside a coroutine"),
    ]);
}

#[test]
fn bad_arguments_exit_64() {
    let mac = Mac::new();
    mac.run(&["hs", "-qa"]).ends(64, "illegal option: -qa");
    mac.run(&["hs", "-c"])
        .ends(64, "option requires an argument: -c");
    mac.run(&["hs", "./absent.lua"])
        .ends(64, "No such file or directory: ./absent.lua");
}

#[test]
fn commands_run_in_order_until_one_fails() {
    let run = Mac::new().run(&["hs", "-c", "1", "-c", "error()", "-c", "3"]);
    assert_eq!((run.status, run.stdout.as_str()), (65, "1\n"));
}

#[test]
fn dash_c_waits_for_an_open_stdin_and_runs_what_arrives() {
    let mac = Mac::new();
    let mut child = mac.start(&["hs", "-q", "-c", "started = true"]);
    mac.wait_until(|mac| mac.lua("started") == "true");
    assert!(child.try_wait().unwrap().is_none());
    child.stdin.as_mut().unwrap().write_all(b"6 * 7").unwrap();
    assert_eq!(Run::of(child).ok(), "42\n");
}

#[test]
fn script_arguments_start_with_the_separator_or_the_file() {
    let mac = Mac::new();
    let show = "table.concat(_cli.args, ' ')";
    assert_eq!(
        mac.run(&["hs", "-c", show, "--", "a", "-q"]).ok(),
        "-- a -q\n"
    );
    std::fs::write(mac.path("x.lua"), format!("#!/usr/bin/env hs\n{show}")).unwrap();
    assert_eq!(mac.run(&["hs", "./x.lua", "b"]).ok(), "./x.lua b\n");
    mac.gives(&[("_cli.args == _cli._args", "true")]);
}

#[test]
fn a_strangers_script_runs_with_its_noise() {
    let code = r#"
        local app = hs.application.find(hs.json.decode(_cli.args[2]).app)
        local window = hs.axuielement.applicationElement(app).AXWindows[1]
        window:childrenWithRole("AXCheckBox")[1]:doAXPress()
        return hs.json.encode({ pid = app:pid() })"#;
    let mac = Mac::new();
    let stdout = mac
        .run(&["hs", "-t", "60", "-c", code, "--", r#"{"app": "edit"}"#])
        .ok();
    assert!(
        stdout.starts_with("-- Loading extension: application\n"),
        "{stdout}"
    );
    assert!(
        stdout.contains("Spotlight") && stdout.ends_with("\n{\"pid\":100}\n"),
        "{stdout}"
    );
    assert!(mac.is_checked());
}

#[test]
fn state_lasts_until_a_reload_which_swallows_its_own_result() {
    let mac = Mac::with(json!({"hs": {"config": "fromConfig = 1"}}));
    mac.gives(&[("kept = 2", ""), ("kept, _G.kept", "2\t2")]);
    let run = mac.chunk("hs.reload() return 3");
    assert_eq!((run.status, run.stdout.as_str()), (0, ""));
    mac.gives(&[("kept, fromConfig", "nil\t1")]);
}

#[test]
fn nothing_of_the_caller_reaches_the_app() {
    let mac = Mac::new();
    std::fs::write(mac.path("here.txt"), "").unwrap();
    mac.gives(&[
        ("load('return _cli')()", "nil"),
        ("os.getenv('MACOS_AGENT_SIM_SOCKET')", "nil"),
        ("(io.open('here.txt')), (io.open('Cargo.toml'))", "nil\tnil"),
        ("io.write('lost') return 1", "1"),
        ("(pcall(require, 'sim.native'))", "false"),
        (
            "_VERSION, math.pow(2, 3), type(debug.traceback)",
            "Lua 5.4\t8.0\tfunction",
        ),
    ]);
}

#[test]
fn what_is_not_modelled_fails_even_under_pcall() {
    let mac = Mac::new();
    mac.chunk("pcall(require, 'hs.socket')")
        .is_not_modelled("hs.socket");
    mac.chunk("pcall(hs.window.snapshotForID, 1)")
        .is_not_modelled("hs.window.snapshotForID");
    mac.chunk("os.execute('true')")
        .is_not_modelled("os.execute");
    mac.gives(&[("hs.nonsense, hs.window.nonsense", "nil\tnil")]);
}

#[test]
fn an_app_that_is_not_running_shows_a_dialog_without_dash_a() {
    let mac = Mac::with(json!({"hs": {"running": false}}));
    let run = mac.chunk("1");
    assert_eq!(
        (run.status, run.stderr.as_str(), mac.prompts().len()),
        (75, "", 0)
    );
    let child = mac.start(&["hs", "-t", "0.01", "-c", "1"]);
    mac.wait_until(|mac| mac.prompts() == ["Hammerspoon is not running"]);
    mac.kill(Tool::Hs);
    assert_eq!(Run::of(child).status, -9);
    let cancelled = Mac::with(json!({"hs": {"running": false, "launch_dialog": "cancel"}}));
    assert_eq!(cancelled.run(&["hs", "-c", "1"]).status, 69);
}

#[test]
fn without_ipc_there_is_no_port() {
    Mac::with(json!({"hs": {"ipc": false}}))
        .chunk("1")
        .ends(69, "is it running with the ipc module loaded?");
}

#[test]
fn os_exit_quits_the_app() {
    let mac = Mac::new();
    mac.chunk("os.exit()")
        .ends(69, "message port was invalidated");
    assert_eq!(mac.chunk("1").status, 75);
    mac.launch_hammerspoon();
    mac.gives(&[("1", "1")]);
}

#[test]
fn legacy_mode_runs_the_code_and_reports_its_error_as_success() {
    let mac = Mac::with(json!({"hs": {"lose_handshake": true}}));
    let run = mac.chunk("print(_cli) error('boom', 0)");
    assert_eq!((run.status, run.stdout.as_str()), (0, "nil\nboom\n"));
    assert!(
        run.stderr
            .ends_with("receive timeout\n-- Legacy mode enabled --\n")
    );
}

#[test]
fn a_failed_unregistration_accompanies_success() {
    let run = Mac::with(json!({"hs": {"unregister_fails": true}})).chunk("1");
    assert_eq!(run.stdout, "1\n");
    run.ends(0, "error unregistering CLI instance");
}

#[test]
fn a_dead_client_without_dash_q_breaks_print_for_everyone() {
    let mac = Mac::new();
    let child = mac.start(&["hs", "-c", "registered = true"]);
    mac.wait_until(|mac| mac.lua("registered") == "true");
    mac.kill(Tool::Hs);
    assert_eq!(Run::of(child).status, -9);
    mac.raises(&[
        ("hs.json", "ipc port is no longer valid"),
        ("hs.json", "stack overflow"),
    ]);
    assert!(mac.logged("already recursing"));
    mac.gives(&[("require('hs.json').encode({})", "[]")]);
}

#[test]
fn parallel_clients_nest_and_the_sixth_is_refused() {
    let mac = Mac::new();
    let mut clients = Vec::new();
    for count in 1..=5 {
        clients.push(mac.start(&["hs", "-q", "-t", "60", "-c", "n = (n or 0) + 1"]));
        mac.wait_until(|mac| mac.lua("n") == count.to_string());
    }
    let (entered, is_inside) = std::sync::mpsc::channel();
    mac.before_ax_call(move |machine, _| {
        entered.send(()).unwrap();
        while machine.queued_chunks() < 5 {
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
    });
    let first = mac.start(&[
        "hs",
        "-q",
        "-t",
        "60",
        "-c",
        "local _ = hs.axuielement.applicationElementForPID(100)",
    ]);
    is_inside.recv().unwrap();
    clients
        .iter_mut()
        .for_each(|client| drop(client.stdin.take()));
    let runs: Vec<_> = clients.into_iter().map(Run::of).collect();
    Run::of(first).ok();
    assert!(
        runs.iter()
            .any(|run| (run.status, run.stderr.as_str()) == (65, "")),
        "{runs:?}"
    );
    assert!(mac.logged("being called recursively"));
}
