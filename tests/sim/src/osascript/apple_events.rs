//! The Automation grant that Apple Events need, and the consent prompt that blocks while it is undecided.

use std::time::Duration;

use super::host::Host;
use crate::desktop::Consent;

const SYSTEM_EVENTS: &str = "com.apple.systemevents";
const GRANTED: i32 = 0;
const NOT_RUNNING: i32 = -600;
const TIMED_OUT: i32 = -1712;
const DENIED: i32 = -1743;
const UNDECIDED: i32 = -1744;
const POLL: Duration = Duration::from_millis(20);

/// Counts an Apple Event and returns its status. An `exempt` event needs no grant.
pub fn send(host: &Host, target: &str, exempt: bool) -> i32 {
    host.machine.count_apple_event();
    if target == SYSTEM_EVENTS && !host.machine.options().osascript.system_events_running {
        host.machine
            .set_options(|options| options.osascript.system_events_running = true);
    }
    if host.machine.is_sandboxed() {
        NOT_RUNNING
    } else if exempt {
        GRANTED
    } else {
        ask_for_consent(host)
    }
}

/// `AEDeterminePermissionToAutomateTarget`.
pub fn permission(host: &Host, target: &str, prompt: bool) -> i32 {
    if host.options.automation_probe_hangs {
        host.process.hang();
    }
    let listed = host
        .machine
        .desktop()
        .running_apps()
        .iter()
        .any(|app| app.bundle_id.as_deref() == Some(target));
    if !(listed
        || target == SYSTEM_EVENTS && host.machine.options().osascript.system_events_running)
    {
        NOT_RUNNING
    } else if prompt {
        ask_for_consent(host)
    } else {
        status(host)
    }
}

fn status(host: &Host) -> i32 {
    match host.machine.desktop().machine().host.automation {
        Consent::Granted => GRANTED,
        Consent::Denied => DENIED,
        Consent::Undecided => UNDECIDED,
    }
}

fn ask_for_consent(host: &Host) -> i32 {
    if status(host) == UNDECIDED {
        host.machine.show_prompt("Automation");
    }
    let mut patience = Duration::from_millis(host.options.apple_event_timeout_ms);
    loop {
        match status(host) {
            UNDECIDED if patience.is_zero() || !host.process.sleep(POLL) => return TIMED_OUT,
            UNDECIDED => patience = patience.saturating_sub(POLL),
            decided => return decided,
        }
    }
}
