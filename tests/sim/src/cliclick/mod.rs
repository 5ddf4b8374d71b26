//! `cliclick` 5.1: its options, its command files and the loop that runs one command after another.

mod keyboard;
mod output;
mod pointer;

use crate::desktop::Holder;
use std::fs;
use std::sync::MutexGuard;
use std::time::Duration;

use serde::Deserialize;

use self::output::Target;
use crate::desktop::Desktop;
use crate::failure::Failure;
use crate::getopt::{Arguments, leading_integer};
use crate::{Invocation, Machine};

const VERSION: &str = "cliclick 5.1, 2022-08-14\n";
const USAGE: &str = "USAGE\n  cliclick [-r] [-m <mode>] [-d <target>] [-e <num>] [-f <file>] [-w <num>] command1 [command2]\n";
const NO_ACCESSIBILITY: &str =
    "WARNING: Accessibility privileges not enabled. Many actions may fail.
         Enable the checkbox for the containing app in:
         System Preferences → Security & Privacy → Accessibility\n";
const NO_COMMANDS: &str = "You did not pass any commands as argument to cliclick.\nCall cliclick with option -h to see usage instructions.";
const SHORTEST_PAUSE_MS: i64 = 100;
const STDIN_LINE_BREAKS: [char; 7] = [
    '\n', '\u{b}', '\u{c}', '\r', '\u{85}', '\u{2028}', '\u{2029}',
];

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// The last key of a `kp:` that ends the run never arrives.
    pub final_key_lost: bool,
    /// `t:` sends a space as Shift+Space.
    pub space_with_shift: bool,
    /// Clicks carry the modifiers that are held.
    pub modifiers_reach_clicks: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            final_key_lost: true,
            space_with_shift: true,
            modifiers_reach_clicks: true,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Regular,
    Verbose,
    Test,
}

struct Cliclick<'a> {
    invocation: &'a mut Invocation,
    machine: &'a Machine,
    options: Options,
    mode: Mode,
    easing: i64,
    /// Where `p` and `cp` print.
    printed: Target,
    /// Where the verbose and test modes print.
    described: Target,
    is_first: bool,
    is_last: bool,
}

pub(crate) fn run(invocation: &mut Invocation, machine: &Machine) -> u8 {
    if !machine
        .desktop()
        .machine()
        .grants(Holder::Host)
        .accessibility
    {
        invocation.stderr(NO_ACCESSIBILITY);
    }
    let outcome = start(invocation, machine);
    invocation.conclude(outcome)
}

fn start(invocation: &mut Invocation, machine: &Machine) -> Result<(), Failure> {
    let arguments = Arguments::parse(&invocation.args, "horVne:f:d:m:w:")
        .map_err(|complaint| Failure::new(format!("cliclick: {complaint}")))?;
    match arguments.any_of("hVon") {
        Some('o' | 'n') => return Err(Failure::NotModelled("opening a browser".into())),
        Some(letter) => {
            invocation.stdout(if letter == 'h' { USAGE } else { VERSION });
            return Ok(());
        }
        None => {}
    }
    let mut mode_parts = arguments
        .value('m')
        .into_iter()
        .flat_map(|mode| mode.split(':'));
    let mode = match mode_parts.next() {
        None => Mode::Regular,
        Some("verbose") => Mode::Verbose,
        Some("test") => Mode::Test,
        Some(_) => {
            return Err(Failure::new(
                "Only “verbose” or “test” are valid values for the -m argument",
            ));
        }
    };
    let mut cliclick = Cliclick {
        printed: Target::open(arguments.value('d'), invocation, machine)?,
        described: Target::open(mode_parts.next(), invocation, machine)?,
        easing: arguments.value('e').map_or(0, leading_integer),
        options: machine.options().cliclick.clone(),
        is_first: true,
        is_last: false,
        invocation,
        machine,
        mode,
    };
    cliclick.run_all(&arguments)
}

impl<'a> Cliclick<'a> {
    fn run_all(&mut self, arguments: &Arguments) -> Result<(), Failure> {
        let origin = self.desktop()?.pointer();
        if arguments.operands.is_empty() && !arguments.has('f') {
            return Err(Failure::new(NO_COMMANDS));
        }
        if self.mode == Mode::Test {
            self.announce("Running in test mode. These command(s) would be executed:");
        }
        let commands = match arguments.value('f') {
            Some(path) => self.read_commands(path)?,
            None => arguments.operands.clone(),
        };
        let pause = arguments
            .value('w')
            .map_or(0, leading_integer)
            .max(SHORTEST_PAUSE_MS);
        for (index, command) in commands.iter().enumerate() {
            (self.is_first, self.is_last) = (index == 0, index + 1 == commands.len());
            self.run_one(command)?;
            if !self.is_last {
                self.pause(pause.unsigned_abs())?;
            }
        }
        if arguments.has('r') {
            self.run_one(&format!("m:={},={}", origin.x.trunc(), origin.y.trunc()))?;
        }
        Ok(())
    }

    fn read_commands(&self, path: &str) -> Result<Vec<String>, Failure> {
        let (bytes, breaks) = match path {
            "" => {
                return Err(Failure::new(
                    "Option -f expects a path: -f /path/to/the/file",
                ));
            }
            "-" => (
                self.invocation.read_stdin().ok_or(Failure::Killed)?,
                &STDIN_LINE_BREAKS[..],
            ),
            _ => {
                let missing = |_| Failure::new(format!("There is no file at {path}"));
                (
                    fs::read(self.invocation.cwd.join(path)).map_err(missing)?,
                    &['\n'][..],
                )
            }
        };
        let is_blank =
            |letter: char| letter.is_whitespace() && !STDIN_LINE_BREAKS.contains(&letter);
        let text = String::from_utf8(bytes).unwrap_or_default();
        let lines = text.split(breaks).map(|line| line.trim_matches(is_blank));
        Ok(lines
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
            .map(str::to_owned)
            .collect())
    }

    fn run_one(&mut self, command: &str) -> Result<(), Failure> {
        let (name, data) = command.split_once(':').unwrap_or((command, ""));
        match name {
            "m" | "c" | "rc" | "dc" | "tc" | "dd" | "dm" | "du" => self.use_pointer(name, data),
            "kd" | "ku" | "kp" => self.use_keys(name, data),
            "t" => self.type_text(data),
            "w" => self.wait(data),
            "p" => self.print(data),
            "cp" => self.print_color(data),
            _ if name == command => Err(Failure::new(format!(
                "Unrecognized action shortcut “{name}”"
            ))),
            _ => Err(Failure::new(format!(
                "Unrecognized action shortcut “{name}” in “{command}”"
            ))),
        }
    }

    fn wait(&mut self, data: &str) -> Result<(), Failure> {
        let ms = leading_integer(data).unsigned_abs();
        if ms == 0 {
            return Err(Failure::new(
                "Invalid or missing argument to command “w”: Expected number of milliseconds. Example: “w:50”",
            ));
        }
        if self.announce(&format!("Wait {ms} milliseconds")) {
            self.pause(ms)?;
        }
        Ok(())
    }

    fn pause(&self, ms: u64) -> Result<(), Failure> {
        let survived = self.invocation.sleep(Duration::from_millis(ms));
        survived.then_some(()).ok_or(Failure::Killed)
    }

    /// A killed cliclick reaches the desktop no more, and so releases nothing.
    fn desktop(&self) -> Result<MutexGuard<'a, Desktop>, Failure> {
        let desktop = self.machine.desktop();
        (!self.invocation.is_killed())
            .then_some(desktop)
            .ok_or(Failure::Killed)
    }
}

fn missing_argument(name: &str, expected: &str) -> Failure {
    Failure::new(format!(
        "Missing argument to command “{name}”: Expected {expected}."
    ))
}
