//! What the output and the exit status of `hs` mean, and whether the chunk may have run.

use crate::backends::contract::{Detail, Failure, FailureKind, Output, Request};
use crate::backends::reply;
use crate::backends::system::process::Finished;

/// The stub's whole answer when the modules are not resident. Nothing has run.
const NOT_LOADED: &[u8] = b"not loaded";

/// The results, or `None` if the modules are not resident.
///
/// A marked line counts whatever the exit status, as `hs` can fail while shutting down. Without
/// one even exit 0 is a failure: in legacy mode that is how a Lua error ends.
pub fn read(
    finished: &Finished,
    mark: &str,
    request: &Request,
) -> Result<Option<Vec<Output>>, Failure> {
    let mut lines = finished.stdout.rsplit(|byte| *byte == b'\n');
    match lines.find_map(|line| line.strip_prefix(mark.as_bytes())) {
        Some(NOT_LOADED) => Ok(None),
        Some(json) => Ok(Some(reply::parse("hs", json, request)?)),
        None => Err(explain(finished, request)),
    }
}

fn explain(finished: &Finished, request: &Request) -> Failure {
    let stderr = String::from_utf8_lossy(&finished.stderr);
    let reason = |prefix| stderr.lines().find_map(|line| line.strip_prefix(prefix));
    let registering = reason("error registering CLI instance with Hammerspoon:");
    let communicating = reason("error communicating with Hammerspoon:");
    let timed_out = communicating.is_some_and(|reason| reason.ends_with("timeout"));
    let exit = reply::exit_failure("hs", finished, request);
    // For a client that stopped before it sent any code.
    let unsent = |exit: Failure| Failure {
        kind: FailureKind::Unavailable,
        ..exit.undispatched()
    };
    let unavailable = |message| Failure::new(FailureKind::Unavailable, message);
    match finished.status.code() {
        Some(75) => unavailable("Hammerspoon is not running")
            .hint("Start it with `open -g -a Hammerspoon`."),
        Some(69) if reason("error: can't access Hammerspoon message port").is_some() => {
            let fix = "Add `require(\"hs.ipc\")` to ~/.hammerspoon/init.lua, then choose Reload \
                       Config in Hammerspoon's menu.";
            unavailable("Hammerspoon is running without hs.ipc")
                .detail(Detail::NoIpc)
                .hint(fix)
        }
        Some(69) if timed_out => Failure::timed_out("hs"),
        Some(69) if communicating.is_some() => {
            unavailable("Hammerspoon quit or reloaded during the call").dispatched()
        }
        Some(69) if registering.is_some() => unsent(exit),
        Some(64 | 66) => unsent(exit),
        Some(0) => Failure::new(FailureKind::Failed, "`hs` ended without a reply")
            .hint("Look for an error in Hammerspoon's console.")
            .dispatched(),
        _ => exit,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::backends::contract::Op;
    use std::os::unix::process::ExitStatusExt;
    use std::process::ExitStatus;
    use std::time::Duration;

    fn outcome(code: i32, stdout: &str, stderr: &str) -> Result<Option<Vec<Output>>, Failure> {
        let text = "hunter2".into();
        let mut request = Request::new(vec![Op::ClipboardSet { text }], Duration::ZERO);
        request.id = "7".into();
        let finished = Finished {
            status: ExitStatus::from_raw(code << 8),
            stdout: stdout.into(),
            stderr: stderr.into(),
        };
        read(&finished, "mark ", &request)
    }

    #[test]
    fn the_marked_line_counts_among_stray_ones_and_despite_the_status() {
        let stdout = "-- Loading extension: x\nmark {\"id\":\"7\",\"results\":[\"done\"]}\nbye\n";
        let results = outcome(134, stdout, "").unwrap().unwrap();
        assert!(matches!(results[..], [Output::Done]));
        assert!(outcome(0, "\nmark not loaded\n", "").unwrap().is_none());
    }

    #[test]
    fn only_an_exit_before_the_code_is_sent_is_not_dispatched() {
        use FailureKind::{Failed, Timeout, Unavailable};
        let no_port = "error: can't access Hammerspoon message port Hammerspoon; is it running?";
        let registering = "error registering CLI instance with Hammerspoon: receive timeout";
        let late = "-- Legacy mode enabled --\nerror communicating with Hammerspoon: send timeout";
        let reloaded = "error communicating with Hammerspoon: message port was invalidated";
        for (code, stdout, stderr, expected) in [
            (75, "", "", (Unavailable, false)),
            (69, "", no_port, (Unavailable, false)),
            (69, "", registering, (Unavailable, false)),
            (64, "", "hs: illegal option: -a", (Unavailable, false)),
            (69, "", late, (Timeout, true)),
            (69, "", reloaded, (Unavailable, true)),
            (65, "", "", (Failed, true)),
            (65, "", "error near 'hunter2'", (Failed, true)),
            (0, "error near 'hunter2'", "", (Failed, true)),
            (0, "mark {\"id\":\"7\",\"res", "", (Failed, true)),
        ] {
            let failure = outcome(code, stdout, stderr).unwrap_err();
            assert_eq!((failure.kind, failure.dispatched), expected, "{failure}");
            assert!(!failure.message.contains("hunter2"), "{failure}");
        }
    }
}
