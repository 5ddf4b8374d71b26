//! What the core remembers about one desktop between commands: a folder of versioned files.

use crate::backends::system::process::Cancel;
use crate::backends::system::storage::{FileLock, StateFile, is_newer, newest_first};
use crate::error::{Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;
use tempfile::TempDir;

/// State files are held only while they are read and written.
const PATIENCE: Duration = Duration::from_secs(10);

/// The highest version of any state file. One above it is a newer release's, and is never removed.
const LATEST_VERSION: u32 = 1;

/// The content of a state file. A missing file is the default value.
pub trait Stored: Serialize + DeserializeOwned + Default {
    /// Raise it, with a migration and [`LATEST_VERSION`], when an older release could no longer read
    /// the file.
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

    /// Leaves a newer release's file as it is. Only a command that reads that file has to fail.
    pub fn write<T: Stored>(&self, name: &str, cancel: &Cancel, data: &T) -> Result<()> {
        let file = self.open::<T>(name, cancel)?;
        if !file.is_newer() {
            file.write(data)?;
        }
        Ok(())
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
        let passes =
            |name: &str| !name.starts_with('.') && name.strip_suffix(".json").is_some_and(&named);
        let files = self.folder().map(|dir| newest_first(dir, passes));
        files.unwrap_or_default()
    }

    /// Removes all but the `keep` newest state files whose names start with `prefix`.
    pub fn prune(&self, prefix: &str, keep: usize) {
        let files = self.files(|name| name.starts_with(prefix));
        files.iter().skip(keep).for_each(|path| forget(path));
    }

    pub fn forget_all_but(&self, kept: &str) {
        let files = self.files(|name| name != kept);
        files.iter().for_each(|path| forget(path));
    }
}

/// Removes a desktop's whole folder, unless a newer release keeps something in it.
pub fn forget_folder(folder: &Path) {
    let files = newest_first(folder, |name| name.ends_with(".json"));
    if !files.iter().any(|file| is_newer(file, LATEST_VERSION)) {
        let _ = fs::remove_dir_all(folder);
    }
}

/// Another process may be removing it too.
fn forget(file: &Path) {
    if is_newer(file, LATEST_VERSION) {
        return;
    }
    let _ = fs::remove_file(file);
    let _ = fs::remove_file(file.with_extension("lock"));
}
