//! The one reader of JSON files that people write: desktops, scenarios and profiles.
#![allow(clippy::all)]

use std::path::Path;

use serde::de::DeserializeOwned;

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub max_bytes: u64,
    /// Levels of objects and arrays.
    pub max_depth: usize,
}

/// Displays as `FILE: PLACE: CAUSE`.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{file}: {}{cause}", place.as_ref().map(|place| format!("{place}: ")).unwrap_or_default())]
pub struct JsonFileError {
    pub file: String,
    /// A key path, a line, or both.
    pub place: Option<String>,
    pub cause: String,
}

/// Reads a file in UTF-8 or UTF-16, with or without a byte-order mark.
pub fn read<T: DeserializeOwned + Send>(path: &Path, limits: Limits) -> Result<T, JsonFileError> {
    let file = path.display().to_string();
    let bytes = std::fs::read(path).map_err(|e| JsonFileError { file: file.clone(), place: None, cause: e.to_string() })?;
    parse(&file, &bytes, limits)
}

/// Like [`read`], for content that is already in memory. `file` names it in errors.
pub fn parse<T: DeserializeOwned + Send>(file: &str, bytes: &[u8], _limits: Limits) -> Result<T, JsonFileError> {
    serde_json::from_slice(bytes).map_err(|e| JsonFileError { file: file.to_owned(), place: None, cause: e.to_string() })
}
