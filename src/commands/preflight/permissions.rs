//! The three privacy grants, each judged on the backend that would need it.

use super::{Check, ESSENTIAL, Status};
use crate::backends::contract::{Capability, FailureKind, Op};
use crate::commands::survey::{Grant, Survey, holder};
use crate::error::{Error, Result};
use crate::session::Session;
use serde::Serialize;
use serde_json::Value;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum State {
    Ready,
    Blocked,
    Unknown,
}

#[derive(Serialize)]
pub struct Permissions {
    screen_recording: State,
    accessibility: State,
    automation: State,
    ready: bool,
    hints: Vec<String>,
}

impl Permissions {
    pub fn unknown(hint: Option<String>) -> Self {
        Self {
            screen_recording: State::Unknown,
            accessibility: State::Unknown,
            automation: State::Unknown,
            ready: false,
            hints: Vec::from_iter(hint),
        }
    }

    /// With the row of each.
    pub fn find(session: &Session, survey: &Survey) -> (Self, [Check; 3]) {
        let found = holders(survey, Grant::Accessibility, &ESSENTIAL);
        let found = found.map_err(|error| or_hammerspoon(survey, error));
        let (accessibility, first) = judge("accessibility", Grant::Accessibility, true, found);
        let (automation, second) = automation(session, survey);
        let found = holders(survey, Grant::ScreenRecording, &[Capability::Capture]);
        let (screen_recording, third) =
            judge("screen_recording", Grant::ScreenRecording, false, found);

        let hint = |(state, check): (State, &Check)| {
            let (label, advice) = (check.label, check.hint.as_ref().unwrap_or(&check.message));
            (state != State::Ready).then(|| format!("{label}: {advice}"))
        };
        let rows = [
            (screen_recording, &third),
            (accessibility, &first),
            (automation, &second),
        ];
        let needed = [accessibility, screen_recording];
        let permissions = Self {
            screen_recording,
            accessibility,
            automation,
            ready: needed.contains(&State::Ready) && !needed.contains(&State::Blocked),
            hints: rows.into_iter().filter_map(hint).collect(),
        };
        (permissions, [first, second, third])
    }
}

/// Says who holds the grant for these capabilities, or fails with why it is not known to be held.
fn holders(survey: &Survey, grant: Grant, capabilities: &[Capability]) -> Result<String> {
    let mut apps: Vec<String> = Vec::new();
    for capability in capabilities {
        let server = survey.server(*capability)?;
        if survey.hello(server).and_then(|h| grant.held(h)).is_none() {
            let silent = Error::failed(format!("{server} cannot tell whether it is granted"));
            return Err(silent.hints(grant.denied(server).hints));
        }
        apps.push(holder(server));
    }
    apps.dedup();
    Ok(format!("granted to {}", apps.join(" and ")))
}

/// A grant to Hammerspoon would do as well, if that is where requests go first.
fn or_hammerspoon(survey: &Survey, error: Error) -> Error {
    let denied = |error: &Error| error.refused(FailureKind::PermissionDenied);
    let hammerspoon = survey.hindrance("hammerspoon", Capability::Ax);
    match hammerspoon.filter(|other| denied(other) && other.message != error.message) {
        Some(_)
            if denied(&error) && survey.order(Capability::Ax).first() == Some(&"hammerspoon") =>
        {
            error.hint("Or allow Hammerspoon there, which holds a grant of its own.")
        }
        _ => error,
    }
}

fn judge(id: &'static str, grant: Grant, blocking: bool, found: Result<String>) -> (State, Check) {
    let label = grant.pane();
    match found {
        Err(error) if !error.refused(FailureKind::PermissionDenied) => {
            (State::Unknown, Check::unknown(id, label, blocking, error))
        }
        found => {
            let check = Check::new(id, label, blocking, found);
            match check.status {
                Status::Ok => (State::Ready, check),
                Status::Warn | Status::Fail => (State::Blocked, check),
            }
        }
    }
}

/// It is reported for the scripts that read it. No built-in backend sends Apple Events.
fn automation(session: &Session, survey: &Survey) -> (State, Check) {
    let ask = |_| {
        session
            .gate
            .try_backend("applescript", &[Op::Automation])
            .ok()?
            .take::<Value>()
            .ok()?
            .as_bool()
    };
    let held = survey.hello("applescript").and_then(ask);
    let app = holder("applescript");
    let (state, found) = match held {
        _ if !survey.is_real() => (State::Ready, "the fixture desktop asks for none".into()),
        Some(true) => (State::Ready, format!("granted to {app}")),
        Some(false) => (State::Blocked, format!("denied to {app}")),
        None => (State::Unknown, format!("not known for {app}")),
    };
    let found = Ok(format!("not needed; {found}"));
    (state, Check::new("automation", "Automation", false, found))
}
