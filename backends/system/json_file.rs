//! The one reader of JSON files that people write: desktops, scenarios and profiles.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::de::DeserializeOwned;

/// Deeper nesting than this is parsed on a stack of its own.
const SHALLOW: usize = 24;
/// Enough for one level of a large struct in an unoptimised build.
const STACK_PER_LEVEL: usize = 64 << 10;
/// A key path or a cause is cut to this many characters.
const QUOTE_LIMIT: usize = 600;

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
    /// The content is not at fault: it could not be read.
    pub unreadable: bool,
}

impl JsonFileError {
    pub fn new(file: &str, place: Option<String>, cause: impl ToString) -> Self {
        let (place, cause) = (place.as_deref().map(abridged), abridged(&cause.to_string()));
        Self {
            file: file.to_owned(),
            place,
            cause,
            unreadable: false,
        }
    }
}

/// Keeps both ends of a long text, on one line.
fn abridged(text: &str) -> String {
    let skipped = QUOTE_LIMIT / 2..text.chars().count().saturating_sub(QUOTE_LIMIT / 2);
    let mut short = String::new();
    for (index, character) in text.chars().enumerate() {
        match character {
            _ if skipped.contains(&index) => short.extend((index == skipped.start).then_some('…')),
            _ if character.is_control() => short.extend(character.escape_default()),
            _ => short.push(character),
        }
    }
    short
}

/// Reads a file in UTF-8 or UTF-16, with or without a byte-order mark.
pub fn read<T: DeserializeOwned + Send>(path: &Path, limits: Limits) -> Result<T, JsonFileError> {
    let name = path.display().to_string();
    parse(&name, &read_bytes(path, limits)?, limits)
}

/// The text that [`read`] would parse.
pub fn read_text(path: &Path, limits: Limits) -> Result<String, JsonFileError> {
    let name = path.display().to_string();
    text_of(&name, &read_bytes(path, limits)?, limits).map(Cow::into_owned)
}

fn read_bytes(path: &Path, limits: Limits) -> Result<Vec<u8>, JsonFileError> {
    let name = path.display().to_string();
    let unreadable = |error| JsonFileError {
        unreadable: true,
        ..JsonFileError::new(&name, None, format!("failed to read: {error}"))
    };
    let file = File::open(path).map_err(unreadable)?;
    let length = file.metadata().map_err(unreadable)?.len();
    check_size(&name, length, limits)?;
    let mut bytes = Vec::with_capacity(length as usize);
    // A pipe or a device has no length to go by.
    file.take(limits.max_bytes.saturating_add(1))
        .read_to_end(&mut bytes)
        .map_err(unreadable)?;
    Ok(bytes)
}

fn at_line(file: &str, line: usize, cause: &str) -> JsonFileError {
    JsonFileError::new(file, Some(format!("line {line}")), cause)
}

fn text_of<'a>(file: &str, bytes: &'a [u8], limits: Limits) -> Result<Cow<'a, str>, JsonFileError> {
    check_size(file, bytes.len() as u64, limits)?;
    let cause = "not valid json: the text is neither UTF-8 nor UTF-16; save it as UTF-8";
    decode(bytes).map_err(|line| at_line(file, line, cause))
}

/// Like [`read`], for content that is already in memory. `file` names it in errors.
pub fn parse<T: DeserializeOwned + Send>(
    file: &str,
    bytes: &[u8],
    limits: Limits,
) -> Result<T, JsonFileError> {
    let text = text_of(file, bytes, limits)?;
    let text = text.trim_start_matches('\u{feff}');
    if text.trim().is_empty() {
        return Err(JsonFileError::new(
            file,
            None,
            "not valid json: the file is empty",
        ));
    }
    let depth = nesting(text.as_bytes(), limits.max_depth).map_err(|offset| {
        let cause = format!(
            "nested deeper than the limit of {} levels",
            limits.max_depth
        );
        at_line(file, line_after(&text.as_bytes()[..offset]), &cause)
    })?;
    if depth <= SHALLOW {
        return deserialize(file, text);
    }
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size((depth + SHALLOW) * STACK_PER_LEVEL);
        let parser = thread.spawn_scoped(scope, || deserialize(file, text));
        let parser = parser
            .map_err(|error| JsonFileError::new(file, None, format!("failed to read: {error}")))?;
        parser
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn check_size(file: &str, length: u64, limits: Limits) -> Result<(), JsonFileError> {
    if length > limits.max_bytes {
        let cause = format!("larger than the limit of {} bytes", limits.max_bytes);
        return Err(JsonFileError::new(file, None, cause));
    }
    Ok(())
}

fn line_after(before: &[u8]) -> usize {
    before.iter().filter(|byte| **byte == b'\n').count() + 1
}

/// Fails with the line of the first byte that is no text.
fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, usize> {
    // JSON starts with an ASCII character, so a zero byte beside it shows UTF-16 without a mark.
    let unit = match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => u16::from_be_bytes,
        _ => {
            let text = std::str::from_utf8(bytes);
            return text
                .map(Cow::Borrowed)
                .map_err(|error| line_after(&bytes[..error.valid_up_to()]));
        }
    };
    let (pairs, rest) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(character.map_err(|_| line_after(text.as_bytes()))?);
    }
    if rest.is_empty() {
        Ok(Cow::Owned(text))
    } else {
        Err(line_after(text.as_bytes()))
    }
}

/// How deeply JSON text nests, or the offset at which it passes `limit`.
pub fn nesting(json: &[u8], limit: usize) -> Result<usize, usize> {
    let (mut depth, mut deepest, mut in_string, mut escaped) = (0_usize, 0, false, false);
    for (offset, byte) in json.iter().enumerate() {
        match byte {
            _ if escaped => escaped = false,
            b'"' => in_string = !in_string,
            _ if in_string => escaped = *byte == b'\\',
            b'{' | b'[' if depth == limit => return Err(offset),
            b'{' | b'[' => {
                depth += 1;
                deepest = deepest.max(depth);
            }
            b'}' | b']' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(deepest)
}

fn deserialize<T: DeserializeOwned>(file: &str, text: &str) -> Result<T, JsonFileError> {
    let reader = || {
        let mut reader = serde_json::Deserializer::from_str(text);
        reader.disable_recursion_limit();
        reader
    };
    let mut first = reader();
    let error = match T::deserialize(&mut first).and_then(|value| first.end().map(|()| value)) {
        Ok(value) => return Ok(value),
        Err(error) => error,
    };
    let position = format!("line {} column {}", error.line(), error.column());
    let message = error.to_string();
    let cause = message
        .strip_suffix(&format!(" at {position}"))
        .unwrap_or(&message);
    if !error.is_data() {
        let line = text.lines().nth(error.line().saturating_sub(1));
        let rest = line.and_then(|line| line.get(error.column().saturating_sub(1)..));
        let cause = match rest.unwrap_or_default().as_bytes() {
            [b'/', b'/' | b'*', ..] | [b'#', ..] => "JSON has no comments",
            [b'`', b'`', b'`', ..] => "remove the Markdown fence",
            _ => cause,
        };
        return Err(JsonFileError::new(
            file,
            Some(position),
            format!("not valid json: {cause}"),
        ));
    }
    // Tracking the key path costs an allocation for each key, so only a failed read pays for it.
    let tracked = serde_path_to_error::deserialize::<_, T>(&mut reader());
    let place = match tracked.err().map(|error| error.path().to_string()) {
        Some(path) if path != "." => format!("{path} ({position})"),
        _ => position,
    };
    Err(JsonFileError::new(file, Some(place), cause))
}
