//! The implementation of the `macos-agent` program. This Rust API is not public and may change.

#[doc(hidden)]
#[path = "../backends/mod.rs"]
pub mod backends;

mod act;
mod artifact;
mod cli;
mod commands;
mod digest;
mod dispatch;
mod environment;
mod error;
mod find;
mod hint;
mod output;
mod read;
mod session;
mod text;
mod tree;
mod view;

use crate::backends::system::process::Cancel;
use crate::cli::Parsed;
use crate::error::Code;
use crate::error::Error;
use crate::output::ErrorFormat;
use crate::session::process::Process;
use crate::tree::reference::Ref;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use std::io::{self, Write};
use std::process::ExitCode;

/// Runs the process's command line, prints its outcome and gives the exit code.
#[doc(hidden)]
pub fn main() -> ExitCode {
    let process = Process::new(true);
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        // Without the handler the signal only ends the process less tidily.
        let _ = signal_hook::flag::register(signal, process.cancel.0.clone());
    }
    // With a handler, a limit on file size fails the write instead of ending the process.
    let _ = signal_hook::flag::register(SIGXFSZ, Cancel::default().0);
    let args: Vec<_> = std::env::args_os().collect();
    let code = match cli::parse(args.clone()) {
        Ok(Parsed::Help(text)) => print(text.trim_end()),
        Ok(Parsed::Invocation(invocation)) => match dispatch::dispatch(&process, &invocation) {
            Ok(outcome) => {
                let printed = print(&outcome.render(invocation.global.format));
                if outcome.fails {
                    ExitCode::FAILURE
                } else {
                    printed
                }
            }
            Err(mut error) => {
                // `click e3` parses, since a label can be called that.
                let has_bare_ref = args
                    .iter()
                    .any(|arg| Ref::without_its_sign(&arg.to_string_lossy()).is_some());
                if error.code == Code::NotFound
                    && has_bare_ref
                    && let Some(hint) = cli::meant(&args)
                {
                    error.hints.insert(0, hint.into());
                }
                fail(&error, invocation.global.error_format)
            }
        },
        Err(rejected) => {
            rejected.trace(&args);
            fail(&rejected.error, rejected.format)
        }
    };
    backends::system::resident::retire_all();
    code
}

fn print(text: &str) -> ExitCode {
    if text.is_empty() {
        return ExitCode::SUCCESS;
    }
    let mut stdout = io::stdout().lock();
    match writeln!(stdout, "{text}").and_then(|()| stdout.flush()) {
        // A reader that has seen enough is no failure of the command.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            let message = format!("the command ran, but its result cannot be written: {error}");
            fail(&Error::failed(message), ErrorFormat::Text)
        }
        _ => ExitCode::SUCCESS,
    }
}

fn fail(error: &Error, format: ErrorFormat) -> ExitCode {
    let _ = writeln!(io::stderr(), "{}", output::render_error(error, format));
    ExitCode::from(error.exit_code())
}
