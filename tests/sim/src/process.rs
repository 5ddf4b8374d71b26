//! The life of a simulated process, as other threads see it.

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
    stdin: Mutex<Option<Vec<u8>>>,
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
        *lock(&self.stdin) = Some(bytes);
        self.changed.notify_all();
    }

    pub(crate) fn read_stdin(&self) -> Option<Vec<u8>> {
        self.send(&Frame::WantStdin);
        let waiting = |stdin: &mut Option<_>| stdin.is_none() && !self.is_killed();
        self.changed
            .wait_while(lock(&self.stdin), waiting)
            .ok()?
            .take()
    }

    pub(crate) fn kill_after_ax_calls(&self, calls: u64) {
        self.fuse.store(calls.saturating_add(1), SeqCst);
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
