//! The life of a simulated process, as other threads see it.

use std::collections::VecDeque;
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use crate::lock;
use crate::wire::Frame;

/// A stand-in process, or the Hammerspoon app, which has no client.
#[derive(Debug, Default)]
pub struct Process {
    client: Option<Mutex<UnixStream>>,
    killed: AtomicBool,
    /// AX calls left before a fault kills it, plus one; zero when no fault is armed.
    fuse: AtomicU64,
    /// Since its latest key, if it has posted one.
    slept: Mutex<Option<Duration>>,
    wants_stdin: AtomicBool,
    /// The pieces that have arrived. An empty one is the end, and stays.
    stdin: Mutex<VecDeque<Vec<u8>>>,
    changed: Condvar,
}

impl Process {
    pub(crate) fn connected(client: UnixStream) -> Self {
        Self {
            client: Some(Mutex::new(client)),
            ..Self::default()
        }
    }

    /// Whether it has ended. A tool that runs in its own process must do nothing more once this is true.
    pub fn is_killed(&self) -> bool {
        self.killed.load(SeqCst)
    }

    /// Ends it as `SIGKILL` does.
    pub fn kill(&self) {
        self.mark_ended();
        self.send(&Frame::Die);
    }

    /// Sleeps, and returns false at once if the process is killed meanwhile.
    pub fn sleep(&self, duration: Duration) -> bool {
        if let Some(slept) = lock(&self.slept).as_mut() {
            *slept = slept.saturating_add(duration);
        }
        let alive = |_: &mut _| !self.is_killed();
        drop(
            self.changed
                .wait_timeout_while(lock(&self.stdin), duration, alive),
        );
        !self.is_killed()
    }

    /// Blocks until the process is killed.
    pub fn hang(&self) {
        drop(
            self.changed
                .wait_while(lock(&self.stdin), |_| !self.is_killed()),
        );
    }

    pub(crate) fn take_time_slept(&self) -> Duration {
        lock(&self.slept)
            .replace(Duration::ZERO)
            .unwrap_or(Duration::MAX)
    }

    /// For a process that outlives its script: the time between two scripts is a long pause.
    pub(crate) fn begin_script(&self) {
        lock(&self.slept).take();
    }

    pub(crate) fn mark_ended(&self) {
        let _sleepers = lock(&self.stdin);
        self.killed.store(true, SeqCst);
        self.changed.notify_all();
    }

    pub(crate) fn send(&self, frame: &Frame) {
        if let Some(client) = &self.client {
            // A failed write means that the client is gone, which its reader thread reports.
            let _ = frame.write(&*lock(client));
        }
    }

    pub(crate) fn receive_stdin(&self, bytes: Vec<u8>) {
        lock(&self.stdin).push_back(bytes);
        self.changed.notify_all();
    }

    /// Waits for the next piece of stdin, which is empty at its end. `None` if the process is killed first.
    pub(crate) fn read_available(&self) -> Option<Vec<u8>> {
        if !self.wants_stdin.swap(true, SeqCst) {
            self.send(&Frame::WantStdin);
        }
        let waiting = |stdin: &mut VecDeque<_>| stdin.is_empty() && !self.is_killed();
        let mut stdin = self.changed.wait_while(lock(&self.stdin), waiting).ok()?;
        if stdin.front()?.is_empty() {
            Some(Vec::new())
        } else {
            stdin.pop_front()
        }
    }

    pub(crate) fn read_stdin(&self) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        loop {
            match self.read_available()? {
                piece if piece.is_empty() => return Some(bytes),
                piece => bytes.extend(piece),
            }
        }
    }

    pub(crate) fn kill_after_ax_calls(&self, calls: Option<u64>) {
        self.fuse
            .store(calls.map_or(0, |calls| calls.saturating_add(1)), SeqCst);
    }

    /// Notes that an AX call is about to be made for this process.
    pub(crate) fn before_ax_call(&self) {
        if self
            .fuse
            .fetch_update(SeqCst, SeqCst, |left| left.checked_sub(1))
            == Ok(1)
        {
            self.kill();
        }
    }
}
