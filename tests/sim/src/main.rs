//! The simulator's executable. Under a tool's name it is that tool's stand-in. Under its own it runs a command
//! on a simulated Mac, for `scripts/sim`.

use std::ffi::OsString;
use std::os::unix::fs::symlink;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Child, ExitCode, ExitStatus};
use std::{env, fs, io};

use macos_agent_sim::browser::Browser;
use macos_agent_sim::desktop::Desktop;
use macos_agent_sim::phone::{Phone, Platform};
use macos_agent_sim::{Options, Simulator, Tool, stand_in};
use rustix::process::{Pid, Signal, kill_process};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
use signal_hook::iterator::Signals;

const USAGE: &str = "usage: scripts/sim [--desktop NAME|FILE] [--browser FILE|URL] [--android DUMP | --ios DUMP] [--without TOOL]... [--report FILE] -- COMMAND...";
/// The exit status when `adb` or the browser is missing, or that does not load its page or crashes.
const UNAVAILABLE: u8 = 69;
const PRODUCT: &str = "macos-agent";

struct Arguments {
    desktop: OsString,
    browser: Option<String>,
    phone: Option<(Platform, PathBuf)>,
    without: Vec<Tool>,
    report: Option<PathBuf>,
    program: OsString,
    args: Vec<OsString>,
}

/// A reason of the simulator's own to stop, and the status to exit with.
struct Failure(u8, String);

fn main() -> ExitCode {
    if let Some(status) = stand_in::run() {
        return status;
    }
    if env::args_os()
        .nth(1)
        .is_some_and(|arg| arg == "--help" || arg == "-h")
    {
        println!("{USAGE}");
        return ExitCode::SUCCESS;
    }
    let arguments =
        parse(env::args_os().skip(1)).map_err(|cause| Failure(2, format!("{cause}\n{USAGE}")));
    match arguments.and_then(run) {
        Ok(status) => end_like(status),
        Err(Failure(status, cause)) => {
            eprintln!("sim: {cause}");
            status.into()
        }
    }
}

fn parse(mut args: impl Iterator<Item = OsString>) -> Result<Arguments, String> {
    let (mut desktop, mut browser, mut without, mut report) = (None, None, Vec::new(), None);
    let mut phone = None;
    while let Some(arg) = args.next() {
        let mut value = || {
            args.next()
                .ok_or(format!("{} needs a value", arg.display()))
        };
        match arg.to_str() {
            Some("--desktop") => desktop = Some(value()?),
            Some("--browser") => browser = Some(value()?.to_string_lossy().into_owned()),
            Some("--android" | "--ios") if phone.is_some() => {
                return Err("there can be only one phone".into());
            }
            Some("--android") => phone = Some((Platform::Android, value()?.into())),
            Some("--ios") => phone = Some((Platform::Ios, value()?.into())),
            Some("--without") => without.push(value()?.to_string_lossy().parse()?),
            Some("--report") => report = Some(value()?.into()),
            Some("--") => break,
            _ => return Err(format!("unexpected argument `{}`", arg.display())),
        }
    }
    let program = args.next().ok_or("no command to run")?;
    Ok(Arguments {
        desktop: desktop.unwrap_or(if browser.is_some() { "basic" } else { "demo" }.into()),
        browser,
        phone,
        without,
        report,
        program,
        args: args.collect(),
    })
}

fn run(arguments: Arguments) -> Result<ExitStatus, Failure> {
    let desktop =
        Desktop::load(&arguments.desktop).map_err(|error| Failure(2, error.to_string()))?;
    let mut options = Options::from_json(desktop.tools())
        .map_err(|cause| Failure(2, format!("{}: {cause}", arguments.desktop.display())))?;
    options.without.extend(&arguments.without);

    let cannot_start = |error: io::Error| Failure(1, format!("cannot start: {error}"));
    let forwarded = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2];
    let signals = Signals::new(forwarded.iter().chain(&[SIGCHLD])).map_err(cannot_start)?;
    let simulator = start(desktop, options).map_err(cannot_start)?;
    if let Some((platform, file)) = &arguments.phone {
        let phone = Phone::recorded(*platform, file).map_err(|cause| Failure(2, cause))?;
        if *platform == Platform::Android && which::which("adb").is_err() {
            return Err(Failure(
                UNAVAILABLE,
                "--android needs the real `adb` client: install Debian's package adb".into(),
            ));
        }
        simulator.attach(phone).map_err(cannot_start)?;
    }
    if let Some(page) = &arguments.browser {
        simulator
            .open_browser(page)
            .map_err(|cause| Failure(UNAVAILABLE, cause))?;
    }
    let child = simulator
        .command(&arguments.program)
        .args(&arguments.args)
        .spawn();
    let status = child
        .and_then(|child| wait(child, signals))
        .map_err(|error| {
            let status = if error.kind() == io::ErrorKind::NotFound {
                127
            } else {
                126
            };
            Failure(status, format!("{}: {error}", arguments.program.display()))
        })?;
    if let Some(path) = &arguments.report {
        let mut report = serde_json::json!(simulator.counters());
        report["events"] = serde_json::json!(simulator.events());
        fs::write(path, format!("{report}\n"))
            .map_err(|error| Failure(1, format!("cannot write {}: {error}", path.display())))?;
    }
    match simulator.browser().and_then(Browser::failure) {
        Some(cause) => Err(Failure(
            UNAVAILABLE,
            format!("{cause} while the command ran, so its results are void. Run it again"),
        )),
        None => Ok(status),
    }
}

/// Starts the simulator, with the product that was built beside this executable among its stand-ins.
fn start(desktop: Desktop, options: Options) -> io::Result<Simulator> {
    let binary = env::current_exe()?;
    let simulator = Simulator::start(&binary, desktop, options)?;
    let product = binary.with_file_name(PRODUCT);
    if product.exists() {
        symlink(product, simulator.bin_dir().join(PRODUCT))?;
    }
    Ok(simulator)
}

/// Hands signals on to the command, so that the desktop is still there while it cleans up.
fn wait(mut child: Child, mut signals: Signals) -> io::Result<ExitStatus> {
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        for signal in signals
            .wait()
            .filter(|signal| *signal != SIGCHLD)
            .filter_map(Signal::from_named_raw)
        {
            let _ = kill_process(Pid::from_child(&child), signal);
        }
    }
}

/// Exits with the command's status, or dies by the signal that it died by.
fn end_like(status: ExitStatus) -> ExitCode {
    let Some(signal) = status.signal() else {
        return (status.code().unwrap_or(1) as u8).into();
    };
    let _ = signal_hook::low_level::emulate_default_handler(signal);
    (signal as u8).wrapping_add(128).into()
}
