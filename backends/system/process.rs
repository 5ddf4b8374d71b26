//! The one way to run a tool: bounded in time and output, and leaving no process behind.

use crate::backends::contract::{Failure, FailureKind};
use rustix::process::{Pid, Signal, kill_process_group};
use std::ffi::OsString;
use std::io::{self, PipeReader, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::ExitStatus;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::time::{Duration, Instant};

/// The most that a tool may print on one stream.
const OUTPUT_LIMIT: usize = 96 << 20;
const TICK: Duration = Duration::from_millis(10);

/// Raised by a signal or a cancelled call; ends the running tool and every wait.
#[derive(Debug, Clone, Default)]
pub struct Cancel(pub Arc<AtomicBool>);

impl Cancel {
    pub fn raise(&self) {
        self.0.store(true, Ordering::SeqCst);
    }

    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::SeqCst)
    }

    /// Sleeps, and says whether it slept to the end.
    pub fn sleep(&self, duration: Duration) -> bool {
        let start = Instant::now();
        while !self.is_raised() {
            match duration.checked_sub(start.elapsed()) {
                Some(left) if !left.is_zero() => std::thread::sleep(left.min(TICK)),
                _ => return true,
            }
        }
        false
    }
}

/// A tool to start. It is looked up on `PATH`.
#[derive(Debug, Clone, Default)]
pub struct Launch {
    pub program: String,
    pub args: Vec<OsString>,
    pub stdin: Vec<u8>,
    /// Set to 1 in its environment.
    pub flag: Option<&'static str>,
    pub timeout: Duration,
}

#[derive(Debug)]
pub struct Finished {
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

#[derive(Clone, Copy)]
enum Stream {
    Stdout,
    Stderr,
}

/// Kills the tool's whole process group and reaps the tool, however the run ends.
struct Group(duct::Handle);

impl Group {
    fn kill(&self) {
        for pid in self.0.pids() {
            if let Some(pid) = i32::try_from(pid).ok().and_then(Pid::from_raw) {
                // It fails only when the group is already empty.
                let _ = kill_process_group(pid, Signal::KILL);
            }
        }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Runs a tool to its end. A failure has `dispatched` set if the tool had started.
pub fn run(launch: Launch, cancel: &Cancel) -> Result<Finished, Failure> {
    let mut running = Running::start(&launch, cancel)?;
    running.send(launch.stdin);
    running.input = None;
    let started = Instant::now();
    loop {
        if let Some(finished) = running.advance(started, launch.timeout, cancel)? {
            return Ok(finished);
        }
    }
}

/// A tool that has started, and what it has printed so far.
pub(super) struct Running {
    pub program: String,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    group: Group,
    /// Without it the tool's stdin ends.
    input: Option<Sender<Vec<u8>>>,
    outputs: Receiver<(Stream, Vec<u8>)>,
}

impl Running {
    pub fn start(launch: &Launch, cancel: &Cancel) -> Result<Self, Failure> {
        if cancel.is_raised() {
            return Err(Failure::interrupted());
        }
        let program = &launch.program;
        Self::spawn(launch).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Failure::missing(program),
            _ => Failure::new(
                FailureKind::Unavailable,
                format!("cannot start `{program}`: {error}"),
            ),
        })
    }

    fn spawn(launch: &Launch) -> io::Result<Self> {
        let (stdin, mut feed) = io::pipe()?;
        let (stdout, stdout_end) = io::pipe()?;
        let (stderr, stderr_end) = io::pipe()?;
        // Bounded, so that a tool which prints while nobody listens is made to wait.
        let (sender, outputs) = mpsc::sync_channel(16);
        drain(Stream::Stdout, stdout, sender.clone())?;
        drain(Stream::Stderr, stderr, sender)?;
        let (input, inputs) = mpsc::channel::<Vec<u8>>();
        // A tool may exit without reading its input.
        std::thread::Builder::new()
            .spawn(move || inputs.iter().try_for_each(|bytes| feed.write_all(&bytes)))?;
        let flag = launch.flag;
        let command = duct::cmd(&launch.program, &launch.args)
            .stdin_file(stdin)
            .stdout_file(stdout_end)
            .stderr_file(stderr_end)
            .unchecked()
            .before_spawn(move |command| {
                command.process_group(0);
                command.envs(flag.map(|name| (name, "1")));
                Ok(())
            });
        Ok(Self {
            program: launch.program.clone(),
            stdout: Vec::new(),
            stderr: Vec::new(),
            group: Group(command.start()?),
            input: Some(input),
            outputs,
        })
    }

    pub fn send(&self, bytes: Vec<u8>) {
        if let Some(input) = &self.input {
            // A tool that is gone shows when it is awaited.
            let _ = input.send(bytes);
        }
    }

    pub fn is_alive(&self) -> bool {
        matches!(self.group.0.try_wait(), Ok(None))
    }

    /// Waits a moment for more output. Gives all of it once the tool has ended.
    pub fn advance(
        &mut self,
        started: Instant,
        timeout: Duration,
        cancel: &Cancel,
    ) -> Result<Option<Finished>, Failure> {
        let program = &self.program;
        let broken = |problem: String| {
            Failure::new(FailureKind::Failed, format!("`{program}` {problem}")).dispatched()
        };
        match self.outputs.recv_timeout(TICK) {
            Ok((stream, bytes)) => {
                let printed = match stream {
                    Stream::Stdout => &mut self.stdout,
                    Stream::Stderr => &mut self.stderr,
                };
                printed.extend(bytes);
                if printed.len() > OUTPUT_LIMIT {
                    return Err(broken(format!("printed over {} MB", OUTPUT_LIMIT >> 20)));
                }
            }
            Err(RecvTimeoutError::Disconnected) => {
                let ended = self.group.0.wait_timeout(TICK);
                if let Some(output) =
                    ended.map_err(|error| broken(format!("could not be awaited: {error}")))?
                {
                    return Ok(Some(Finished {
                        status: output.status,
                        stdout: std::mem::take(&mut self.stdout),
                        stderr: std::mem::take(&mut self.stderr),
                    }));
                }
            }
            // A child that it left behind may hold the pipes open.
            Err(RecvTimeoutError::Timeout) if !self.is_alive() => self.group.kill(),
            Err(RecvTimeoutError::Timeout) => {}
        }
        if cancel.is_raised() {
            return Err(Failure::interrupted().dispatched());
        }
        if started.elapsed() >= timeout {
            return Err(Failure::timed_out(program));
        }
        Ok(None)
    }
}

fn drain(
    stream: Stream,
    mut pipe: PipeReader,
    to: SyncSender<(Stream, Vec<u8>)>,
) -> io::Result<()> {
    let read = move || {
        let mut buffer = vec![0; 1 << 16];
        loop {
            match pipe.read(&mut buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Ok(count @ 1..) if to.send((stream, buffer[..count].to_vec())).is_ok() => {}
                _ => return,
            }
        }
    };
    std::thread::Builder::new().spawn(read).map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shell(script: &str, stdin: &[u8], timeout_ms: u64) -> Result<Finished, Failure> {
        let launch = Launch {
            program: "sh".into(),
            args: vec!["-c".into(), script.into()],
            stdin: stdin.to_vec(),
            timeout: Duration::from_millis(timeout_ms),
            flag: None,
        };
        run(launch, &Cancel::default())
    }

    #[test]
    fn carries_more_than_a_pipe_holds_on_every_stream() {
        let input = vec![b'x'; 1 << 20];
        let done = shell("head -c 300000 /dev/zero >&2; cat; exit 3", &input, 60_000).unwrap();
        assert_eq!(done.stdout, input);
        assert_eq!(done.stderr.len(), 300_000);
        assert_eq!(done.status.code(), Some(3));
    }

    #[test]
    fn a_child_left_behind_does_not_hold_up_the_answer() {
        let done = shell("sleep 600 & echo ok", b"", 60_000).unwrap();
        assert_eq!(done.stdout, b"ok\n");
    }

    #[test]
    fn a_timeout_may_have_acted_and_a_missing_tool_has_not() {
        let late = shell("sleep 600", b"", 20).unwrap_err();
        assert_eq!((late.kind, late.dispatched), (FailureKind::Timeout, true));
        let launch = Launch {
            program: "no-such-tool-anywhere".into(),
            ..Launch::default()
        };
        let absent = run(launch, &Cancel::default()).unwrap_err();
        assert_eq!(
            (absent.kind, absent.dispatched),
            (FailureKind::Missing, false)
        );
    }

    #[test]
    fn a_flood_is_cut_off() {
        let flood = shell("cat /dev/zero", b"", 60_000).unwrap_err();
        assert!(flood.message.contains("printed over"), "{flood}");
    }
}
