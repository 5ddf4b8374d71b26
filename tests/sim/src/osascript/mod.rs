//! `osascript -l JavaScript`: its command line, and a fresh JavaScript engine for each process.
//!
//! The bridge to Objective-C and to System Events is written in JavaScript, under `js/`. It reaches the desktop
//! through the requests of [`host`] and the calls of [`ax`].

mod apple_events;
mod ax;
mod dialog;
mod engine;
mod events;
mod host;
mod options;
mod system;

use std::fs;

pub use options::Options;

use self::engine::Script;
use crate::failure::Failure;
use crate::getopt::Arguments;
use crate::{Invocation, Machine};

const USAGE: &str =
    "usage: osascript [-l language] [-e script] [-i] [-s {ehso}] [programfile] [argument ...]";
const NOISE: &str =
    "2001-01-01 00:00:00.000 osascript[501:1001] +[IMKClient subclass]: chose IMKClient_Modern\n";

const NO_SESSION: &str = "2001-01-01 00:00:00.000 osascript[501:1001] Connection Invalid error for service com.apple.hiservices-xpcservice.\n";

pub(crate) fn run(invocation: &mut Invocation, machine: &Machine) -> u8 {
    let options = &machine.options().osascript;
    match load(invocation, options) {
        Ok(script) => {
            if options.stderr_noise {
                invocation.stderr(NOISE);
            }
            if machine.is_sandboxed() {
                invocation.stderr(NO_SESSION);
            }
            engine::run(&script, invocation, machine)
        }
        Err(failure) => invocation.conclude(Err(failure)),
    }
}

fn load(invocation: &Invocation, options: &Options) -> Result<Script, Failure> {
    let arguments = Arguments::parse(&invocation.args, "l:e:is:").map_err(|complaint| {
        Failure::Exit(
            options.illegal_option_status,
            format!("osascript: {complaint}\n{USAGE}"),
        )
    })?;
    if let Some(letter) = arguments.any_of("is") {
        return Err(Failure::NotModelled(format!("the option -{letter}")));
    }
    match arguments.value('l') {
        Some("JavaScript") => {}
        None | Some("AppleScript") => return Err(Failure::NotModelled("AppleScript".into())),
        Some(other) => {
            return Err(Failure::new(format!(
                "osascript: no such component \"{other}\"."
            )));
        }
    }
    if arguments.has('e') {
        let source = arguments.values('e').collect::<Vec<_>>().join("\n");
        return Ok(Script {
            source,
            path: None,
            argv: arguments.operands,
        });
    }
    let mut operands = arguments.operands.into_iter();
    let path = operands.next().filter(|path| path != "-");
    let bytes = match &path {
        None => invocation.read_stdin().ok_or(Failure::Killed)?,
        Some(path) => fs::read(invocation.cwd.join(path))
            .map_err(|_| Failure::new(format!("osascript: {path}: No such file or directory")))?,
    };
    let source = String::from_utf8_lossy(&bytes).into_owned();
    Ok(Script {
        source,

        path,
        argv: operands.collect(),
    })
}
