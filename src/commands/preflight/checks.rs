//! The rows about tools and the state of the machine.

use super::{Check, ESSENTIAL};
use crate::backends::contract::{Apps, Capability, Detail, FailureKind, Hello};
use crate::backends::registry::CAPABILITIES;
use crate::commands::survey::{Grant, Survey};
use crate::error::{Error, Result};
use crate::output::word;
use crate::read::apps;
use crate::session::Session;

const ON_FIXTURE: &str = "not needed on a fixture desktop";

/// Whether reading, clicking or typing would end at this backend.
fn is_in_use(survey: &Survey, backend: &str) -> bool {
    let mut usual = ESSENTIAL.into_iter();
    // With nobody left to try, the tool that comes with macOS is the one to mend.
    usual.any(|capability| survey.destination(capability).unwrap_or("applescript") == backend)
}

fn answers(hello: &Hello) -> String {
    match &hello.version {
        Some(version) => format!("version {version} answers"),
        None => "installed, and it answers".into(),
    }
}

fn tool(survey: &Survey, backend: &str) -> Result<String> {
    match survey.answer(backend) {
        Some(answer) => answer.as_ref().map(answers).map_err(Clone::clone),
        None => Ok(ON_FIXTURE.into()),
    }
}

pub fn is_sandbox(error: &Error) -> bool {
    error.cause == Some(FailureKind::Sandboxed)
}

/// A row only if there is one.
pub fn sandbox(machine: &Result<Apps>) -> Option<Check> {
    let error = machine.as_ref().err().filter(|error| is_sandbox(error))?;
    Some(Check::new("sandbox", "Sandbox", true, Err(error.clone())))
}

pub fn osascript(survey: &Survey) -> Check {
    let blocking = is_in_use(survey, "applescript");
    let found = tool(survey, "applescript");
    Check::new("osascript", "osascript", blocking, found)
}

pub fn cliclick(survey: &Survey) -> Check {
    let blocking = is_in_use(survey, "cliclick");
    let found = tool(survey, "cliclick").or_else(|error| match blocking {
        true => Err(error),
        false if error.refused(FailureKind::Missing) => Ok("not installed, and not needed".into()),
        false => Ok(format!("not needed, and not working: {error}")),
    });
    Check::new("cliclick", "cliclick", blocking, found)
}

fn preference(session: &Session) -> &str {
    let selection = &session.gate.router.selection;
    let named = selection.named.as_ref().or(selection.named_for_ax.as_ref());
    named.map_or("auto", String::as_str)
}

pub fn capabilities(session: &Session, survey: &Survey) -> Check {
    let served = [Capability::Ax, Capability::Watch].map(|capability| {
        let server = survey.server(capability).unwrap_or("none");
        format!("{}={server}", word(&capability))
    });
    let order = survey.order(Capability::Ax).join(",");
    let (preference, served) = (preference(session), served.join("; "));
    let message = format!("preference={preference}; order={order}; {served}");
    let id = "ax_backend_capabilities";
    Check::new(id, "AX backend capabilities", false, Ok(message))
}

/// Only `--ocr` needs it, so its absence is no warning.
pub fn recognition(survey: &Survey) -> Check {
    let found = match survey.server(Capability::Ocr) {
        Ok("applescript") => "by Vision, through applescript".into(),
        Ok(server) => format!("by {server}"),
        Err(error) => format!("needed only for --ocr: {error}"),
    };
    Check::new("text_recognition", "Text recognition", false, Ok(found))
}

/// Each row needs those before it, so the first that is wrong has the fix.
pub fn hammerspoon(session: &Session, survey: &Survey) -> Vec<Check> {
    const NAME: &str = "hammerspoon";
    #[rustfmt::skip]
    const ROWS: [(&str, &str, &str); 4] = [
        ("hammerspoon_installed", "Hammerspoon installed", "`hs` is on PATH"),
        ("hammerspoon_running", "Hammerspoon running", "the app is running"),
        ("hammerspoon_ipc", "Hammerspoon hs.ipc", "hs.ipc is loaded and answers"),
        ("hammerspoon_accessibility", "Hammerspoon Accessibility", "granted to Hammerspoon"),
    ];
    let blocking = is_in_use(survey, NAME);
    let problem = survey.hindrance(NAME, Capability::Watch);
    let wrong_row = match survey.answer(NAME) {
        Some(Err(error)) if error.cause == Some(FailureKind::Missing) => 0,
        Some(Err(error)) if error.detail == Some(Detail::NoIpc) => 2,
        Some(Err(_)) => 1,
        _ => 3,
    };
    // Whoever chose another backend for AX has not asked for Hammerspoon.
    let is_wanted = blocking || ["auto", NAME].contains(&preference(session));
    let row = |(at, (id, label, well)): (usize, (_, _, &str))| {
        let found = match &problem {
            _ if !survey.is_real() => Ok(ON_FIXTURE.into()),
            Some(error) if at >= wrong_row && !is_wanted => {
                Ok(format!("needed only for `ax watch`: {error}"))
            }
            Some(error) if at > wrong_row => {
                return Check::unknown(id, label, blocking, Error::failed(error.to_string()));
            }
            Some(error) if at == wrong_row && !blocking => Err(Error {
                message: format!("{error}; only `ax watch` needs it"),
                ..error.clone()
            }),
            Some(error) if at == wrong_row => Err(error.clone()),
            _ => Ok(well.into()),
        };
        Check::new(id, label, blocking, found)
    };
    ROWS.into_iter().enumerate().map(row).collect()
}

pub fn secure_input() -> Error {
    Error::failed("secure input is on, so sent keys may be dropped").hint(
        "Leave any password field, turn off Secure Keyboard Entry in the terminal's menu, or lock \
         and unlock the screen.",
    )
}

pub fn machine(machine: &Result<Apps>) -> [Check; 2] {
    let row = |id, label, blocking, judge: fn(&Apps) -> Result<String>| match machine {
        Ok(apps) => Check::new(id, label, blocking, judge(apps)),
        Err(error) => Check::unknown(id, label, blocking, Error::failed(error.to_string())),
    };
    [
        row("screen_lock", "Screen lock", true, |now| match now.locked {
            true => Err(apps::locked()),
            false => Ok("the screen is unlocked".into()),
        }),
        row("secure_input", "Secure input", false, |now| {
            match now.secure_input {
                true => Err(secure_input()),
                false => Ok("secure input is off".into()),
            }
        }),
    ]
}

/// A row for a backend that the user named, unless it has one already.
pub fn named_backend(session: &Session, survey: &Survey) -> Option<Check> {
    let name = preference(session);
    let has_row = ["hammerspoon", "applescript", "cliclick"].contains(&name);
    let answer = survey.answer(name).filter(|_| !has_row)?;
    let mut reached = CAPABILITIES.into_iter();
    // Screenshots are optional, whoever takes them.
    let blocking = reached.any(|capability| {
        Grant::needed_for(capability) != Some(Grant::ScreenRecording)
            && survey.destination(capability) == Some(name)
    });
    let found = answer.as_ref().map_err(Clone::clone);
    let found = found.map(|hello| format!("{name}: {}", answers(hello)));
    Some(Check::new("backend", "Named backend", blocking, found))
}
