//! Files that several processes share: private to the user, locked, versioned and replaced whole.

use super::contract::{Failure, FailureKind, now_ms};
use super::process::Cancel;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Creates a folder and its parents, open to the user alone.
pub fn create_private_dir(dir: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(dir)
}

/// Replaces a file whole or not at all. It is readable by the user alone; parents are created.
pub fn write_atomically(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let dir = path.parent().filter(|dir| !dir.as_os_str().is_empty());
    let dir = dir.unwrap_or(Path::new("."));
    create_private_dir(dir)?;
    let mut draft = BufWriter::new(tempfile::NamedTempFile::new_in(dir)?);
    fill(&mut draft)?;
    let draft = draft.into_inner().map_err(io::IntoInnerError::into_error)?;
    draft.persist(path).map(drop).map_err(|error| error.error)
}

fn unusable(path: &Path, error: &io::Error) -> Failure {
    let message = format!("cannot use the state file {}: {error}", path.display());
    Failure::new(FailureKind::Failed, message)
        .hint("Set AGENT_HOME to a writable folder with free space.")
}

/// An exclusive lock, which the system releases if its holder is killed.
#[derive(Debug)]
pub struct FileLock {
    _file: File,
}

impl FileLock {
    /// Fails with `timeout` if another holder keeps it for all of `patience`.
    pub fn acquire(path: &Path, patience: Duration, cancel: &Cancel) -> Result<Self, Failure> {
        let open = || {
            path.parent().map_or(Ok(()), create_private_dir)?;
            OpenOptions::new()
                .create(true)
                .append(true)
                .mode(0o600)
                .open(path)
        };
        let file = open().map_err(|error| unusable(path, &error))?;
        let start = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Self { _file: file }),
                Err(TryLockError::Error(error)) => return Err(unusable(path, &error)),
                Err(TryLockError::WouldBlock) => {}
            }
            if start.elapsed() >= patience {
                let message = "another macos-agent kept the turn until the time was up";
                return Err(Failure::new(FailureKind::Timeout, message)
                    .hint("Nothing was sent. Try again, or raise --timeout-ms."));
            }
            // Uneven pauses give every waiter a chance.
            if !cancel.sleep(Duration::from_micros(fastrand::u64(500..3000))) {
                return Err(Failure::new(FailureKind::Interrupted, "interrupted"));
            }
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    data: T,
}

#[derive(Deserialize)]
struct VersionOnly {
    version: u32,
}

/// A JSON state file, locked for as long as this value lives.
#[derive(Debug)]
pub struct StateFile {
    path: PathBuf,
    version: u32,
    _lock: FileLock,
}

impl StateFile {
    pub fn open(
        path: &Path,
        version: u32,
        patience: Duration,
        cancel: &Cancel,
    ) -> Result<Self, Failure> {
        let lock = FileLock::acquire(&path.with_extension("lock"), patience, cancel)?;
        Ok(Self {
            path: path.into(),
            version,
            _lock: lock,
        })
    }

    /// `None` if there is no file. A damaged one is set aside, and the failure says so.
    pub fn read<T: DeserializeOwned>(&self) -> Result<Option<T>, Failure> {
        let bytes = match fs::read(&self.path) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(unusable(&self.path, &error)),
        };
        let problem = match serde_json::from_slice::<Versioned<T>>(&bytes) {
            Ok(file) if file.version <= self.version => return Ok(Some(file.data)),
            Ok(_) => String::new(),
            Err(error) => format!("line {}, column {}", error.line(), error.column()),
        };
        let path = self.path.display();
        if serde_json::from_slice::<VersionOnly>(&bytes).is_ok_and(|f| f.version > self.version) {
            let message = format!("{path} was written by a newer macos-agent");
            return Err(Failure::new(FailureKind::Failed, message)
                .hint("Upgrade macos-agent, or set AGENT_HOME to another folder."));
        }
        let aside = self.path.with_extension(format!("damaged-{}", now_ms()));
        fs::rename(&self.path, &aside).map_err(|error| unusable(&self.path, &error))?;
        let message = format!(
            "the state file {path} is damaged ({problem}) and was set aside as {}",
            aside.display()
        );
        Err(Failure::new(FailureKind::Failed, message)
            .hint("Run the command again: that state starts afresh."))
    }

    pub fn write<T: Serialize>(&self, data: &T) -> Result<(), Failure> {
        let file = Versioned {
            version: self.version,
            data,
        };
        write_atomically(&self.path, |out| Ok(serde_json::to_writer(out, &file)?))
            .map_err(|error| unusable(&self.path, &error))
    }

    pub fn remove(&self) -> Result<(), Failure> {
        match fs::remove_file(&self.path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                Err(unusable(&self.path, &error))
            }
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open(path: &Path, version: u32) -> Result<StateFile, Failure> {
        StateFile::open(path, version, Duration::ZERO, &Cancel::default())
    }

    #[test]
    fn a_damaged_file_is_set_aside_and_a_newer_one_is_left_alone() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("state.json");
        open(&path, 2).unwrap().write(&[1, 2]).unwrap();
        let newer = open(&path, 1).unwrap().read::<Vec<u8>>().unwrap_err();
        assert!(newer.message.contains("newer"), "{newer}");
        assert_eq!(open(&path, 2).unwrap().read().unwrap(), Some(vec![1, 2]));

        fs::write(&path, "{\"version\":").unwrap();
        let damaged = open(&path, 2).unwrap().read::<Vec<u8>>().unwrap_err();
        assert!(damaged.message.contains("set aside"), "{damaged}");
        assert_eq!(open(&path, 2).unwrap().read::<Vec<u8>>().unwrap(), None);
    }

    #[test]
    fn a_second_holder_times_out() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("state.json");
        let _first = open(&path, 1).unwrap();
        assert_eq!(open(&path, 1).unwrap_err().kind, FailureKind::Timeout);
    }
}
