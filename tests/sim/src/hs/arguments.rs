//! The command line of `hs`.

use std::fs::File;
use std::path::PathBuf;
use std::time::Duration;

use crate::Invocation;

pub const DEFAULT_PORT: &str = "Hammerspoon";

/// What to do when the app is not running.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum IfNotRunning {
    Ask,
    Exit,
    Launch,
}

#[derive(Debug)]
pub struct Arguments {
    pub commands: Vec<String>,
    pub read_stdin: bool,
    pub file: Option<PathBuf>,
    pub interactive: bool,
    pub colour: bool,
    pub help: bool,
    pub port: String,
    pub timeout: Duration,
    pub if_not_running: IfNotRunning,
}

impl Arguments {
    /// The error is the usage message, without the program's name.
    pub fn parse(invocation: &Invocation) -> Result<Self, String> {
        let mut parsed = Self {
            commands: Vec::new(),
            read_stdin: !invocation.stdin_is_terminal,
            file: None,
            interactive: false,
            colour: false,
            help: false,
            port: DEFAULT_PORT.to_owned(),
            timeout: Duration::from_secs(4),
            if_not_running: IfNotRunning::Ask,
        };
        let mut args = invocation.args.iter();
        while let Some(arg) = args.next() {
            let mut value = || {
                args.next()
                    .ok_or(format!("option requires an argument: {arg}"))
            };
            match arg.as_str() {
                "-c" => parsed.commands.push(value()?.clone()),
                "-m" => parsed.port = value()?.clone(),
                "-t" => parsed.timeout = seconds(value()?),
                "-s" => (parsed.read_stdin, parsed.interactive) = (true, false),
                "-i" => (parsed.read_stdin, parsed.interactive) = (false, true),
                "-a" => parsed.if_not_running = IfNotRunning::Exit,
                "-A" => parsed.if_not_running = IfNotRunning::Launch,
                "-n" | "-N" => parsed.colour = arg == "-N",
                // The app interprets these.
                "-q" | "-C" | "-P" => {}
                "-h" | "-?" => {
                    parsed.help = true;
                    break;
                }
                "--" => break,
                path if ["/", "./", "~"].iter().any(|start| path.starts_with(start)) => {
                    parsed.file = Some(readable(invocation, path)?);
                    parsed.read_stdin = false;
                    break;
                }
                _ => return Err(format!("illegal option: {arg}")),
            }
        }
        parsed.interactive |=
            !parsed.read_stdin && parsed.commands.is_empty() && parsed.file.is_none();
        Ok(parsed)
    }
}

/// Reads the longest leading number, as Foundation does; there may be none.
fn seconds(text: &str) -> Duration {
    let text = text.trim_start();
    let mut prefixes = (1..=text.len())
        .rev()
        .filter_map(|end| text.get(..end)?.parse::<f64>().ok());
    let number = prefixes.find(|number| number.is_finite()).unwrap_or(0.0);
    Duration::from_secs_f64(number.clamp(0.0, 1e9))
}

fn readable(invocation: &Invocation, path: &str) -> Result<PathBuf, String> {
    let full = match path.strip_prefix("~/") {
        Some(rest) => std::env::home_dir().unwrap_or_default().join(rest),
        None => invocation.cwd.join(path),
    };
    File::open(&full).map(|_| full).map_err(|error| {
        let cause = error.to_string();
        format!(
            "{}: {path}",
            cause.split(" (os error").next().unwrap_or_default()
        )
    })
}
