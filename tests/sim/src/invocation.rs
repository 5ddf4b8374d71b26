//! One run of a tool: its arguments and its streams.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::faults::Armed;
use crate::wire::{Frame, Start};
use crate::{NOT_MODELLED, Process, Tool};

/// What a tool is given when its stand-in starts.
#[derive(Debug)]
pub struct Invocation {
    pub tool: Tool,
    /// `argv[0]`.
    pub program: String,
    /// The arguments after `argv[0]`, with invalid UTF-8 replaced.
    pub args: Vec<String>,
    /// Relative paths in the arguments start here, not in the server's directory.
    pub cwd: PathBuf,
    pub stdin_is_terminal: bool,
    /// Can be cloned into callbacks, such as an interpreter's interrupt handler.
    pub process: Arc<Process>,
    pub(crate) faults: Armed,
    pub(crate) stdout: Vec<u8>,
}

impl Invocation {
    pub(crate) fn new(tool: Tool, start: Start, process: Arc<Process>) -> Self {
        let mut argv = start
            .argv
            .iter()
            .map(|arg| String::from_utf8_lossy(arg).into_owned());
        Self {
            tool,
            program: argv.next().unwrap_or_default(),
            args: argv.collect(),
            cwd: start.cwd,
            stdin_is_terminal: start.stdin_is_terminal,
            process,
            faults: Armed::default(),
            stdout: Vec::new(),
        }
    }

    /// Reads stdin to its end, however long that takes. `None` if the process is killed first.
    pub fn read_stdin(&self) -> Option<Vec<u8>> {
        self.process.read_stdin()
    }

    /// Moves the faults and the unsent output to a twin, for an owner that cannot hold a borrow.
    pub(crate) fn lend(&mut self) -> Self {
        Self {
            tool: self.tool,
            program: self.program.clone(),
            args: self.args.clone(),
            cwd: self.cwd.clone(),
            stdin_is_terminal: self.stdin_is_terminal,
            process: self.process.clone(),
            faults: std::mem::take(&mut self.faults),
            stdout: std::mem::take(&mut self.stdout),
        }
    }

    /// Writes to stdout, which is flushed at exit: a killed process loses it.
    pub fn stdout(&mut self, bytes: impl AsRef<[u8]>) {
        self.stdout.extend_from_slice(bytes.as_ref());
    }

    /// Writes to stderr at once.
    pub fn stderr(&self, bytes: impl AsRef<[u8]>) {
        self.process.send(&Frame::Stderr(bytes.as_ref().to_vec()));
    }

    /// See [`Process::is_killed`].
    pub fn is_killed(&self) -> bool {
        self.process.is_killed()
    }

    /// See [`Process::sleep`].
    pub fn sleep(&self, duration: Duration) -> bool {
        self.process.sleep(duration)
    }

    /// Says on stderr that the simulator does not imitate `what`, and returns the status to exit with.
    pub fn not_modelled(&self, what: &str) -> u8 {
        self.stderr(format!(
            "{}: simulator: not modelled: {what}\n",
            self.tool.name()
        ));
        NOT_MODELLED
    }
}
