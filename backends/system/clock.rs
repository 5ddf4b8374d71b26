//! The time that waits and deadlines go by: the real one, or for a fixture a virtual one.

use super::process::Cancel;
use super::storage::create_private_dir;
use crate::backends::contract::now_ms;
use std::fs::{File, OpenOptions};
use std::io;
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

#[derive(Debug, Clone, Default)]
pub enum Clock {
    #[default]
    Real,
    Virtual(Arc<VirtualTime>),
}

impl Clock {
    /// Starts at the real time, and then moves only when someone sleeps, which takes no time. Processes
    /// that name the same folder share it; without a folder that can be written, this one has its own.
    pub fn new_virtual(folder: Option<&Path>) -> Self {
        let time = VirtualTime {
            file: folder.and_then(|folder| open(folder).ok()),
            latest_ms: AtomicU64::new(0),
        };
        time.change(|ms| if ms == 0 { now_ms() } else { ms });
        Self::Virtual(Arc::new(time))
    }

    /// In Unix milliseconds.
    pub fn now_ms(&self) -> u64 {
        match self {
            Self::Real => now_ms(),
            Self::Virtual(time) => time.now_ms(),
        }
    }

    /// The moment of this clock that lies as far ahead as a deadline does in real time.
    pub fn deadline_for(&self, real_ms: u64) -> u64 {
        match self {
            Self::Real => real_ms,
            Self::Virtual(time) => (time.now_ms()).saturating_add(real_ms.saturating_sub(now_ms())),
        }
    }

    /// Sleeps, and says whether it slept to the end.
    pub fn sleep(&self, duration: Duration, cancel: &Cancel) -> bool {
        match self {
            Self::Real => cancel.sleep(duration),
            Self::Virtual(_) if cancel.is_raised() => false,
            Self::Virtual(time) => {
                time.change(|ms| ms.saturating_add(millis(duration)));
                true
            }
        }
    }

    pub fn stopwatch(&self) -> Stopwatch {
        match self {
            Self::Real => Stopwatch::Real(Instant::now()),
            Self::Virtual(time) => Stopwatch::Virtual(time.clone(), time.now_ms()),
        }
    }
}

/// Unlike a difference of two readings of the real clock, it is unmoved when the user sets the time.
#[derive(Debug, Clone)]
pub enum Stopwatch {
    Real(Instant),
    Virtual(Arc<VirtualTime>, u64),
}

impl Stopwatch {
    pub fn elapsed_ms(&self) -> u64 {
        match self {
            Self::Real(start) => millis(start.elapsed()),
            Self::Virtual(time, start_ms) => time.now_ms().saturating_sub(*start_ms),
        }
    }
}

#[derive(Debug)]
pub struct VirtualTime {
    /// Holds the time as eight bytes.
    file: Option<File>,
    /// Keeps the time moving even if the file fails, since a wait would otherwise never end.
    latest_ms: AtomicU64,
}

impl VirtualTime {
    fn now_ms(&self) -> u64 {
        let mut bytes = [0; 8];
        if let Some(file) = &self.file {
            let _ = file.read_exact_at(&mut bytes, 0);
        }
        let stored = u64::from_le_bytes(bytes);
        stored.max(self.latest_ms.fetch_max(stored, Ordering::SeqCst))
    }

    fn change(&self, later: impl FnOnce(u64) -> u64) {
        let locked = self.file.as_ref().filter(|file| file.lock().is_ok());
        self.latest_ms
            .fetch_max(later(self.now_ms()), Ordering::SeqCst);
        if let Some(file) = locked {
            let _ = file.write_all_at(&self.now_ms().to_le_bytes(), 0);
            let _ = file.unlock();
        }
    }
}

fn open(folder: &Path) -> io::Result<File> {
    create_private_dir(folder)?;
    let mut options = OpenOptions::new();
    options.read(true).write(true).create(true).mode(0o600);
    options.open(folder.join("clock"))
}

pub fn millis(duration: Duration) -> u64 {
    u64::try_from(duration.as_millis()).unwrap_or(u64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOUR: Duration = Duration::from_secs(3600);

    #[test]
    fn virtual_time_starts_now_moves_only_by_sleep_and_is_shared_through_its_folder() {
        let (folder, before) = (tempfile::tempdir().unwrap(), now_ms());
        let first = Clock::new_virtual(Some(folder.path()));
        assert!((before..=now_ms()).contains(&first.now_ms()));
        let stopwatch = first.stopwatch();
        let second = Clock::new_virtual(Some(folder.path()));
        assert!(second.sleep(HOUR, &Cancel::default()));
        assert_eq!(stopwatch.elapsed_ms(), 3_600_000);
        assert_eq!(first.deadline_for(0), second.now_ms());
    }

    #[test]
    fn it_runs_without_a_usable_folder_and_a_cancelled_sleep_does_not_move_it() {
        let (clock, cancel) = (
            Clock::new_virtual(Some(Path::new("/dev/null"))),
            Cancel::default(),
        );
        let stopwatch = clock.stopwatch();
        assert!(clock.sleep(HOUR, &cancel));
        cancel.raise();
        assert!(!clock.sleep(HOUR, &cancel));
        assert_eq!(stopwatch.elapsed_ms(), 3_600_000);
    }
}
