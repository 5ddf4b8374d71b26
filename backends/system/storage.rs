//! Files that several processes share: private to the user, locked, versioned and replaced whole.

use crate::backends::contract::{Failure, FailureKind, now_ms};
use crate::backends::system::process::Cancel;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io::{self, BufWriter, Read, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use tempfile::NamedTempFile;

const DAMAGED_FILES_KEPT: usize = 5;

/// Creates a folder and its parents, open to the user alone.
pub fn create_private_dir(dir: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(dir)
}

/// What a folder holds under the names that pass a test, newest first.
pub fn newest_first(dir: &Path, named: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let entries = fs::read_dir(dir).into_iter().flatten().flatten();
    let entries = entries.filter(|entry| named(&entry.file_name().to_string_lossy()));
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort_by_cached_key(|path| Reverse(path.metadata().and_then(|m| m.modified()).ok()));
    paths
}

/// Replaces a file whole or not at all. It is readable by the user alone; parents are created.
pub fn write_atomically(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let dir = path.parent().filter(|dir| !dir.as_os_str().is_empty());
    let dir = dir.unwrap_or(Path::new("."));
    create_private_dir(dir)?;
    replace_with(NamedTempFile::new_in(dir)?, path, fill)
}

fn replace_with(
    draft: NamedTempFile,
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut draft = BufWriter::new(draft);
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
        Self::poll(path, patience, cancel, || Self::attempt(path))
    }

    /// Like [`Self::acquire`], but gives way to other callers of this for the time of `courtesy`.
    ///
    /// Only the holder of a second lock, the gate, may take the first. A courteous caller lets the
    /// gate go after each try, and any other keeps it until it has the lock.
    pub fn acquire_in_order(
        path: &Path,
        (courtesy, patience): (Duration, Duration),
        cancel: &Cancel,
    ) -> Result<Self, Failure> {
        let (start, gate_path, mut gate) = (Instant::now(), path.with_extension("gate"), None);
        Self::poll(path, patience, cancel, || {
            if gate.is_none() {
                gate = Self::attempt(&gate_path)?;
            }
            let lock = gate.as_ref().map_or(Ok(None), |_| Self::attempt(path));
            gate.take_if(|_| start.elapsed() < courtesy);
            lock
        })
    }

    fn attempt(path: &Path) -> Result<Option<Self>, Failure> {
        let open = || {
            path.parent().map_or(Ok(()), create_private_dir)?;
            OpenOptions::new()
                .create(true)
                .append(true)
                .mode(0o600)
                .open(path)
        };
        let file = open().map_err(|error| unusable(path, &error))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self { _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(unusable(path, &error)),
        }
    }

    fn poll(
        path: &Path,
        patience: Duration,
        cancel: &Cancel,
        mut attempt: impl FnMut() -> Result<Option<Self>, Failure>,
    ) -> Result<Self, Failure> {
        let start = Instant::now();
        loop {
            if let Some(lock) = attempt()? {
                return Ok(lock);
            }
            if start.elapsed() >= patience {
                let name = path.file_name().unwrap_or_default().display();
                let message = format!("another macos-agent held {name} until the time was up");
                return Err(Failure::new(FailureKind::Timeout, message)
                    .hint("Nothing was sent. Try again, or raise --timeout-ms."));
            }
            // Uneven pauses give every waiter a chance.
            if !cancel.sleep(Duration::from_micros(fastrand::u64(500..3000))) {
                return Err(Failure::interrupted());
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
    version: u64,
}

/// Whether a state file has a higher version than this.
pub fn is_newer(path: &Path, version: u32) -> bool {
    // A file of our own shows in its first bytes, which spares parsing a large one.
    let ours = format!("{{\"version\":{version},");
    let mut start = vec![0; ours.len()];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut start));
    if read.is_err() || start == ours.as_bytes() {
        return false;
    }
    let file = serde_json::from_slice::<VersionOnly>(&fs::read(path).unwrap_or_default());
    file.is_ok_and(|file| file.version > u64::from(version))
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
        self.refuse_if_newer()?;
        let path = self.path.display();
        let aside = self.path.with_extension(format!("damaged-{}", now_ms()));
        let earlier = newest_first(self.dir(), |name| name.contains(".damaged-"));
        for path in earlier.iter().skip(DAMAGED_FILES_KEPT - 1) {
            let _ = fs::remove_file(path);
        }
        fs::rename(&self.path, &aside).map_err(|error| unusable(&self.path, &error))?;
        let message = format!(
            "the state file {path} is damaged ({problem}) and was set aside as {}",
            aside.display()
        );
        Err(Failure::new(FailureKind::Failed, message)
            .hint("Run the command again: that state starts afresh."))
    }

    pub fn is_newer(&self) -> bool {
        is_newer(&self.path, self.version)
    }

    fn refuse_if_newer(&self) -> Result<(), Failure> {
        if !self.is_newer() {
            return Ok(());
        }
        let message = format!("{} was written by a newer macos-agent", self.path.display());
        Err(Failure::new(FailureKind::Failed, message)
            .hint("Upgrade macos-agent, or set AGENT_HOME to another folder."))
    }

    pub fn write<T: Serialize>(&self, data: &T) -> Result<(), Failure> {
        self.refuse_if_newer()?;
        let file = Versioned {
            version: self.version,
            data,
        };
        let fill = |out: &mut dyn Write| Ok(serde_json::to_writer(out, &file)?);
        let written = self.draft().and_then(|d| replace_with(d, &self.path, fill));
        written.map_err(|error| unusable(&self.path, &error))
    }

    fn dir(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new("."))
    }

    /// Under the lock one name will do, and so the drafts of killed writers do not pile up.
    fn draft(&self) -> io::Result<NamedTempFile> {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        let name = format!(".{name}");
        let _ = fs::remove_file(self.dir().join(&name));
        let mut builder = tempfile::Builder::new();
        builder.prefix(&name).rand_bytes(0).tempfile_in(self.dir())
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
        assert!(open(&path, 1).unwrap().write(&[3]).is_err());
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
