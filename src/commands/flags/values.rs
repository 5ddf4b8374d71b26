//! Checks of single flag values that several commands share.

use crate::error::{Error, Result};
use crate::session::Session;
use crate::text;
use clap::Args;
use std::io::Read;
use std::sync::OnceLock;

/// The flags whose values are never recorded or repeated.
pub const SECRET_FLAGS: [&str; 4] = [
    "--text",
    "--var",
    "--value",
    "--postcondition-attribute-value",
];
const MAX_TEXT_BYTES: u64 = 1 << 20;

pub fn not_blank(value: &str) -> Result<String> {
    if text::is_blank(value) {
        return Err(Error::usage("it cannot be empty"));
    }
    Ok(value.into())
}

/// A name without the spaces around it.
pub fn name(value: &str) -> Result<String> {
    not_blank(value.trim())
}

pub fn at_least_one<T: std::str::FromStr + Default + PartialEq>(value: &str) -> Result<T> {
    match value.parse() {
        Ok(number) if number != T::default() => Ok(number),
        Ok(_) => Err(Error::usage("it must be at least 1")),
        Err(_) => Err(Error::usage("it must be a whole number within range")),
    }
}

/// A path from the root, with `~` and the working folder filled in and a final slash kept.
pub fn absolute_path(path: &str) -> Result<String> {
    let home = std::env::var("HOME")
        .ok()
        .filter(|_| path == "~" || path.starts_with("~/"));
    let path = home.map_or(path.into(), |home| format!("{home}{}", &path[1..]));
    let whole = std::path::absolute(&path)
        .ok()
        .and_then(|whole| whole.into_os_string().into_string().ok());
    whole.ok_or_else(|| Error::usage(format!("{} is not a usable path", text::quote(&path))))
}

#[derive(Debug, Args)]
#[group(required = true, multiple = false)]
pub struct TextFlags {
    /// The text
    #[arg(long, allow_hyphen_values = true)]
    text: Option<String>,
    /// Read the text from stdin, less one final line break, which keeps it out of `ps`
    #[arg(long)]
    text_stdin: bool,
}

impl TextFlags {
    /// The text, if it was given as an argument.
    pub fn given(&self) -> Option<&str> {
        self.text.as_deref()
    }

    pub fn read(&self, session: &Session) -> Result<String> {
        self.text.clone().map_or_else(|| stdin_text(session), Ok)
    }
}

/// The text on stdin. It is kept, since a retry or an idempotency key needs it again.
static TEXT: OnceLock<Result<String>> = OnceLock::new();

pub fn stdin_text_if_read() -> Option<String> {
    TEXT.get()?.clone().ok()
}

pub fn stdin_text(session: &Session) -> Result<String> {
    if !session.process.has_stdin {
        return Err(Error::usage("--text-stdin has no stdin here").hint("Use --text."));
    }
    let reader = std::thread::spawn(|| TEXT.get_or_init(read_stdin));
    loop {
        if let Some(text) = TEXT.get() {
            return text.clone();
        }
        if reader.is_finished() && TEXT.get().is_none() {
            return Err(Error::failed("--text-stdin cannot read stdin"));
        }
        // A signal must end the wait for a writer that never closes the pipe.
        session.clock.sleep(1)?;
    }
}

fn read_stdin() -> Result<String> {
    let mut bytes = Vec::new();
    let read = std::io::stdin()
        .take(MAX_TEXT_BYTES + 1)
        .read_to_end(&mut bytes);
    read.map_err(|error| Error::usage(format!("--text-stdin cannot read stdin: {error}")))?;
    if bytes.len() as u64 > MAX_TEXT_BYTES {
        return Err(Error::usage("--text-stdin takes at most 1 MiB"));
    }
    let text = String::from_utf8(bytes).map_err(|_| Error::usage("--text-stdin needs UTF-8"))?;
    let line = text.strip_suffix("\r\n").or(text.strip_suffix('\n'));
    Ok(line.unwrap_or(&text).into())
}
