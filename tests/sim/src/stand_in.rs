//! The process behind each stand-in executable: it lends its streams to the server, which does the work.

use std::io::{self, IsTerminal, Read, Write};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, thread};

use signal_hook::consts::{SIGINT, SIGKILL};
use signal_hook::iterator::Signals;

use crate::wire::{COUNTERS_COMMAND, Frame, PAGE_COMMAND, SOCKET_NAME, SOCKET_VARIABLE, Start};
use crate::{NOT_MODELLED, Tool};

/// Acts as the stand-in that `argv[0]` names, or returns `None` if it names none.
pub fn run() -> Option<ExitCode> {
    let program = PathBuf::from(env::args_os().next()?);
    let name = program.file_name()?.to_str()?;
    if ![COUNTERS_COMMAND, PAGE_COMMAND].contains(&name) {
        name.parse::<Tool>().ok()?;
    }
    let status = relay(&program, name).unwrap_or_else(|error| {
        eprintln!("{name}: simulator: no server ({error}); run this under scripts/sim");
        NOT_MODELLED
    });
    Some(status.into())
}

fn relay(program: &Path, name: &str) -> io::Result<u8> {
    if name == Tool::Hs.name() {
        exit_like_hs_on_interrupt()?;
    }
    let socket = env::var_os(SOCKET_VARIABLE)
        .map_or_else(|| program.with_file_name(SOCKET_NAME), PathBuf::from);
    let server = UnixStream::connect(socket)?;
    let start = Start {
        name: name.to_owned(),
        argv: env::args_os().map(OsStringExt::into_vec).collect(),
        cwd: env::current_dir().unwrap_or_default(),
        stdin_is_terminal: io::stdin().is_terminal(),
    };
    Frame::Start(start).write(&server)?;
    loop {
        match Frame::read(&server)? {
            Frame::WantStdin => forward_stdin(server.try_clone()?),
            // A reader that has gone away does not stop a real tool's work either.
            Frame::Stdout(bytes) => drop(write_stdout(&bytes)),
            Frame::Stderr(bytes) => drop(io::stderr().write_all(&bytes)),
            Frame::Exit(status) => return Ok(status),
            Frame::Die => signal_hook::low_level::raise(SIGKILL)?,
            Frame::Start(_) | Frame::Stdin(_) => return Err(io::ErrorKind::InvalidData.into()),
        }
    }
}

fn write_stdout(bytes: &[u8]) -> io::Result<()> {
    io::stdout().write_all(bytes)?;
    io::stdout().flush()
}

/// On its own thread, so that the server can still end a process whose stdin never closes.
fn forward_stdin(server: UnixStream) {
    thread::spawn(move || {
        let mut buffer = [0; 1 << 14];
        loop {
            let count = io::stdin().read(&mut buffer).unwrap_or(0);
            if Frame::Stdin(buffer[..count].to_vec())
                .write(&server)
                .is_err()
                || count == 0
            {
                return;
            }
        }
    });
}

fn exit_like_hs_on_interrupt() -> io::Result<()> {
    let mut signals = Signals::new([SIGINT])?;
    thread::spawn(move || {
        if signals.forever().next().is_some() {
            let _ = write_stdout(b"\x1b[0m");
            std::process::exit(4);
        }
    });
    Ok(())
}
