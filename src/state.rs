//! What the core remembers about one desktop between commands: a folder of versioned files.

use crate::backends::process::Cancel;
use crate::backends::storage::{FileLock, StateFile};
use crate::error::{Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;
use tempfile::TempDir;

/// State files are held only while they are read and written.
const PATIENCE: Duration = Duration::from_secs(10);

/// The content of a state file. A missing file is the default value.
pub trait Stored: Serialize + DeserializeOwned + Default {
    /// Raise it, with a migration, when an older release could no longer read the file.
    const VERSION: u32 = 1;
}

pub enum Store {
    Folder(PathBuf),
    /// Made on first use and removed with this value.
    Temporary(OnceLock<TempDir>),
}

impl Store {
    pub fn folder(&self) -> Result<&Path> {
        let slot = match self {
            Self::Folder(folder) => return Ok(folder),
            Self::Temporary(slot) => slot,
        };
        if let Some(folder) = slot.get() {
            return Ok(folder.path());
        }
        let made = TempDir::with_prefix("macos-agent-").map_err(|error| {
            Error::failed(format!("cannot make a temporary folder: {error}"))
                .hint("Set TMPDIR to a writable folder.")
        })?;
        Ok(slot.get_or_init(|| made).path())
    }

    fn open<T: Stored>(&self, name: &str, cancel: &Cancel) -> Result<StateFile> {
        self.hold::<T>(name, PATIENCE, cancel)
    }

    /// A state file that stays locked for as long as the caller keeps it.
    pub fn hold<T: Stored>(
        &self,
        name: &str,
        patience: Duration,
        cancel: &Cancel,
    ) -> Result<StateFile> {
        let path = self.folder()?.join(format!("{name}.json"));
        Ok(StateFile::open(&path, T::VERSION, patience, cancel)?)
    }

    pub fn read<T: Stored>(&self, name: &str, cancel: &Cancel) -> Result<T> {
        if !self.folder()?.join(format!("{name}.json")).exists() {
            return Ok(T::default());
        }
        Ok(self.open::<T>(name, cancel)?.read()?.unwrap_or_default())
    }

    pub fn write<T: Stored>(&self, name: &str, cancel: &Cancel, data: &T) -> Result<()> {
        Ok(self.open::<T>(name, cancel)?.write(data)?)
    }

    /// Reads, changes and writes under one lock. Nothing is written if `change` fails.
    pub fn update<T: Stored, R>(
        &self,
        name: &str,
        cancel: &Cancel,
        change: impl FnOnce(&mut T) -> Result<R>,
    ) -> Result<R> {
        let file = self.open::<T>(name, cancel)?;
        let mut data = file.read()?.unwrap_or_default();
        let answer = change(&mut data)?;
        file.write(&data)?;
        Ok(answer)
    }

    pub fn lock(&self, name: &str, patience: Duration, cancel: &Cancel) -> Result<FileLock> {
        let path = self.folder()?.join(format!("{name}.lock"));
        Ok(FileLock::acquire(&path, patience, cancel)?)
    }

    /// The state files whose names pass a test, newest first.
    fn files(&self, named: impl Fn(&str) -> bool) -> Vec<PathBuf> {
        let entries = self.folder().ok().and_then(|dir| fs::read_dir(dir).ok());
        let paths = entries.into_iter().flatten().flatten().map(|e| e.path());
        let passes = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name.strip_suffix(".json").is_some_and(&named)
        };
        let mut files: Vec<_> = paths.filter(passes).collect();
        files.sort_by_cached_key(|path| Reverse(path.metadata().and_then(|m| m.modified()).ok()));
        files
    }

    /// Removes all but the `keep` newest state files whose names start with `prefix`.
    pub fn prune(&self, prefix: &str, keep: usize) {
        for path in self
            .files(|name| name.starts_with(prefix))
            .iter()
            .skip(keep)
        {
            // Another process may be pruning too.
            let _ = fs::remove_file(path);
            let _ = fs::remove_file(path.with_extension("lock"));
        }
    }

    pub fn forget_all_but(&self, kept: &str) {
        for path in self.files(|name| name != kept) {
            let _ = fs::remove_file(path);
        }
    }
}

/// A short hash that is the same in every release, for state files and their names.
pub fn digest(bytes: impl AsRef<[u8]>) -> u64 {
    let hash = Sha256::digest(bytes);
    let first = hash.iter().take(8);
    first.fold(0, |sum, byte| sum << 8 | u64::from(*byte))
}
