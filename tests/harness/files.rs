//! Reading back what was written to disk.

use super::Json;
use std::fs;
use std::path::{Path, PathBuf};

/// Every file below a folder, in order. There are none if the folder is absent.
pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten();
    let below = |path: PathBuf| match path.is_dir() {
        true => files_below(&path),
        false => vec![path],
    };
    let mut found: Vec<_> = entries.flat_map(|e| below(e.unwrap().path())).collect();
    found.sort();
    found
}

#[track_caller]
pub fn read_json(path: impl AsRef<Path>) -> Json {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}
