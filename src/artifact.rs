//! Files that a command makes for the user: private, and replaced whole or not at all.

use crate::backends::system::storage::write_atomically;
use crate::error::{Error, Result, Retry};
use serde::Serialize;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

pub fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    // Replacing works by renaming, which would put a file in the place of a link or a device.
    let real = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let written = match fs::metadata(&real) {
        Ok(found) if !found.is_file() => Err(io::Error::other("it is not a regular file")),
        _ => write_atomically(&real, fill),
    };
    written.map_err(|error| {
        Error::failed(format!("cannot write {}: {error}", path.display()))
            .hint("Name a file in a writable folder.")
            .retry(Retry::Never)
    })
}

pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    write(path, |file| {
        serde_json::to_writer_pretty(&mut *file, value)?;
        file.write_all(b"\n")
    })
}

/// Writes a path into JSON even if it is not UTF-8.
pub fn lossy<S: serde::Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}
