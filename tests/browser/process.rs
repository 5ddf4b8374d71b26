//! `scripts/sim --browser` from outside: the README's example, what a page may reach, and how the browser ends.

use super::*;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::process::Command;
use std::sync::mpsc;
use std::{fs, thread};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const FORM: &str = "fixtures/pages/sign-up.html";

/// Runs a shell line, and checks that it leaves no process and no file.
fn shell(line: &str) -> Run {
    let (temp, home) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let mut command = Command::new("sh");
    command.args(["-c", line]).current_dir(ROOT);
    command.env(
        "MACOS_AGENT_SIM_BIN_DIR",
        Path::new(PRODUCT).parent().unwrap(),
    );
    command.env("AGENTS_MACOS_AGENT_TIMEOUT_MS", PATIENCE_MS.to_string());
    let run = Run::of(
        command
            .env("TMPDIR", temp.path())
            .env("AGENT_HOME", home.path()),
    );
    wait_until(|| {
        !Command::new("pgrep")
            .arg("-f")
            .arg(temp.path())
            .output()
            .unwrap()
            .status
            .success()
    });
    assert_eq!(fs::read_dir(temp.path()).unwrap().count(), 0);
    run
}

/// A server on loopback that gives every request this status. The receiver hears of each.
fn server(status: u16) -> (String, mpsc::Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let lines = BufReader::new(&client).lines().map_while(Result::ok);
            let request: String = lines.take_while(|line| !line.is_empty()).collect();
            let _ = sender.send(request);
            let _ = write!(
                client,
                "HTTP/1.0 {status} X\r\nContent-Type: text/html\r\n\r\n<p>Served"
            );
        }
    });
    (address, receiver)
}

#[test]
#[ignore = "needs Chromium"]
fn the_readmes_command_completes_the_form_by_both_routes() {
    let readme = fs::read_to_string(Path::new(ROOT).join("README.md")).unwrap();
    let block = readme
        .split("```")
        .find(|block| block.contains("--browser") && block.starts_with("sh\n"));
    let run = shell(&block.unwrap()[3..]);
    let count = |words: &str| run.text().matches(words).count();
    assert_eq!((count("(verified)"), count("clicked")), (4, 2), "{run:#?}");
    assert_holds(
        run.text(),
        &[
            "Welcome, hammerspoon@example.com",
            "Welcome, applescript@example.com",
        ],
    );
}

#[test]
#[ignore = "needs Chromium"]
fn a_page_reaches_its_own_server_and_no_other() {
    let ((own, _), (other, heard)) = (server(200), server(200));
    let reaches =
        |url| format!("fetch(`{url}`, {{mode: `no-cors`}}).then(() => true, () => false)");
    let run = shell(&format!(
        "scripts/sim --browser {own} -- sim-page 'Promise.all([{}, {}])'",
        reaches(&own),
        reaches(&other)
    ));
    assert_eq!(run.text(), "[true,false]\n");
    assert!(heard.try_recv().is_err());
}

#[test]
#[ignore = "needs Chromium"]
fn a_page_that_does_not_load_is_an_error() {
    for (page, cause) in [
        ("missing.html".to_owned(), "ERR_FILE_NOT_FOUND"),
        (server(404).0, "404"),
    ] {
        let run = shell(&format!("scripts/sim --browser {page} -- echo ran"));
        assert_holds(run.failure(69), &["did not load", cause, "Check the path"]);
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_crash_of_the_page_or_the_browser_is_an_error() {
    for (victim, cause) in [
        ("type=renderer.*", "the page crashed"),
        ("", "Chromium quit"),
    ] {
        let kill = format!(
            "pkill -KILL -f \"{victim}user-data-dir=$TMPDIR\"; while sim-page 1; do :; done; macos-agent apps list"
        );
        let run = shell(&format!("scripts/sim --browser {FORM} -- sh -c '{kill}'"));
        assert_eq!(run.code, Some(69), "{run:#?}");
        assert!(
            run.stderr.contains(cause) && !run.stdout.contains("Chrome"),
            "{run:#?}"
        );
    }
}

#[test]
fn a_missing_browser_is_an_error_that_says_how_to_get_one() {
    let mut command = Command::new(simulator());
    let run = Run::of(
        command
            .env("PATH", "")
            .args(["--browser", FORM, "--", "true"]),
    );
    assert_holds(
        run.failure(69),
        &["needs Chromium", "apt-get install chromium"],
    );
}
