//! Turns the parser's complaints into our errors, without repeating text that may be a secret.

use crate::commands::flags::values::SECRET_FLAGS;
use crate::dispatch::{secrets, trace};
use crate::error::Error;
use crate::output::ErrorFormat;
use crate::text;
use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, Command};
use std::borrow::Cow;
use std::collections::HashSet;
use std::ffi::OsString;

/// A command line that cannot run, and the format that it asked for errors in.
pub struct Rejected {
    pub error: Error,
    pub format: ErrorFormat,
    /// No other reading of the line is tried.
    pub(super) is_final: bool,
}

impl Rejected {
    /// Traces it where the original tool does: under `--error-format json`, and if only a value was refused.
    pub fn trace(&self, args: &[OsString]) {
        let words = Vec::from_iter(args.iter().map(|arg| arg.to_string_lossy()));
        if !words
            .iter()
            .any(|word| matches!(word.split('=').next(), Some("--trace" | "--trace-dir")))
        {
            return;
        }
        if self.error.operation.as_deref() != Some("cli.parse") {
            let joined = words
                .iter()
                .find_map(|word| word.strip_prefix("--trace-dir="));
            let apart = args
                .windows(2)
                .find(|two| two[0] == "--trace-dir")
                .map(|two| (&two[1]).into());
            let (tree, mut names) = (super::tree(), Vec::new());
            words.iter().fold(&tree, |above, word| {
                above
                    .find_subcommand(&**word)
                    .inspect(|below| names.push(below.get_name()))
                    .unwrap_or(above)
            });
            trace::record_rejection(
                names.join("."),
                joined.map(Into::into).or(apart),
                masked_unparsed(args),
                &self.error,
            );
        } else if self.format == ErrorFormat::Json {
            // No value of a line that did not parse can be trusted, so it goes to the default folder.
            trace::record_rejection(
                "<parse-error>".into(),
                None,
                masked_unparsed(args),
                &self.error,
            );
        }
    }

    pub fn new(complaint: &clap::Error, args: &[OsString]) -> Self {
        let words: Vec<_> = args.iter().map(|arg| arg.to_string_lossy()).collect();
        Self::of(explain(complaint, may_be_text(complaint, &words)), args)
    }

    pub fn of(error: Error, args: &[OsString]) -> Self {
        let wants_json = args.iter().any(|arg| arg == "--error-format=json")
            || args.windows(2).any(|two| two == ["--error-format", "json"]);
        Self {
            error,
            is_final: false,
            format: match wants_json {
                true => ErrorFormat::Json,
                false => ErrorFormat::Text,
            },
        }
    }
}

/// A text may begin with a dash, so after `--text $EMPTY` the parser takes the next flag for it.
/// `root` must have parsed `args`, which builds the commands that they name.
pub fn flag_taken_for_text(root: &Command, args: &[OsString]) -> Option<Error> {
    let mut command = root;
    let mut words = args.iter().skip(1).map(|arg| arg.to_string_lossy());
    while let Some(word) = words.next().filter(|word| word != "--") {
        command = command.find_subcommand(&*word).unwrap_or(command);
        let Some(flag) = flag(command, &word).filter(|flag| flag.get_action().takes_values())
        else {
            continue;
        };
        let value = words.next()?;
        let name = value.split('=').next().unwrap_or_default();
        if flag.is_allow_hyphen_values_set() && self::flag(command, name).is_some() {
            let error = Error::usage(format!("{word} has no value: the flag {name} follows it"));
            let hint = format!(
                "Write {word}=\"$VALUE\" for a value that may be empty or may look like a flag."
            );
            return Some(error.hint(hint).operation("cli.parse"));
        }
    }
    None
}

fn flag<'c>(command: &'c Command, word: &str) -> Option<&'c Arg> {
    command.get_arguments().find(|arg| {
        let aliases = arg.get_all_aliases().into_iter().flatten();
        let mut longs = aliases.chain(arg.get_long());
        longs.any(|long| word.strip_prefix("--") == Some(long))
            || arg.get_short().is_some_and(|c| word == format!("-{c}"))
    })
}

/// Whether the word that the parser stumbled on may belong to a text: one that fell apart for want
/// of quotes, shares an argument with its flag, or lacks its flag.
fn may_be_text(complaint: &clap::Error, args: &[Cow<str>]) -> bool {
    let context = |kind| complaint.get(kind).map(ToString::to_string);
    let word = context(ContextKind::InvalidArg).or(context(ContextKind::InvalidSubcommand));
    let word = word.unwrap_or_default();
    if word.starts_with("--") && word.chars().all(|c| c == '-' || c.is_ascii_lowercase()) {
        return false;
    }
    let is_harmless = |arg: &&Cow<str>| !arg.split([' ', '=']).any(|w| SECRET_FLAGS.contains(&w));
    let before_text: Vec<_> = args.iter().take_while(is_harmless).collect();
    let follows_text = before_text.len() < args.len() && before_text.iter().all(|a| **a != word);
    follows_text || context(ContextKind::Usage).is_some_and(|usage| usage.contains("--text"))
}

fn explain(complaint: &clap::Error, may_be_text: bool) -> Error {
    let rendered = complaint.to_string();
    let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut paragraphs = rendered.split("\n\n").map(one_line);
    let first = paragraphs.next().unwrap_or_default();
    let message = first.strip_prefix("error: ").unwrap_or(&first);
    let context = |kind| complaint.get(kind).map(ToString::to_string);
    let stray = context(ContextKind::InvalidArg).unwrap_or_default();
    let error = match complaint.kind() {
        ErrorKind::MissingSubcommand => {
            let names = context(ContextKind::ValidSubcommand).unwrap_or_default();
            Error::usage(format!("a subcommand is required: {names}"))
                .hint("Add --help to see what each is for.")
        }
        ErrorKind::UnknownArgument | ErrorKind::InvalidSubcommand if may_be_text => {
            Error::usage("unexpected argument found (not shown: it may be part of the text)")
                .hint("Put a text after its flag, as in --text \"Ann Lee\".")
        }
        // As in `--text-stdin=SECRET`.
        ErrorKind::TooManyValues => Error::usage(format!("{stray} takes no value"))
            .hint("Add --help to see what the command takes."),
        ErrorKind::InvalidSubcommand => {
            let word = context(ContextKind::InvalidSubcommand).unwrap_or_default();
            let meant = commands_ending_in(&word);
            let is_useful =
                |hint: &String| !hint.is_empty() && (meant.is_none() || !hint.starts_with("tip:"));
            Error::usage(message)
                .hints(meant.clone())
                .hints(paragraphs.filter(is_useful))
        }
        // As in the original tool, a value that fails its check names no operation.
        ErrorKind::ValueValidation if our_check(complaint).is_some() => {
            let cause = our_check(complaint);
            let message = format!(
                "invalid value for '{stray}': {}",
                cause.map_or("", |cause| &cause.message)
            );
            return Error {
                operation: cause.and_then(|cause| cause.operation.clone()),
                ..Error::usage(message)
            }
            .hint("Add --help to see what the command takes.");
        }
        _ => Error::usage(message).hints(paragraphs.filter(|hint| !hint.is_empty())),
    };
    error.operation("cli.parse")
}

/// Advice for a word that is a command only in some group, where the parser does not look.
fn commands_ending_in(word: &str) -> Option<String> {
    let tree = super::tree();
    let named = super::runnable(&tree)
        .into_iter()
        .filter(|command| command.get_name() == word);
    let lines: Vec<_> = named.filter_map(clap::Command::get_bin_name).collect();
    (!lines.is_empty()).then(|| format!("Did you mean `{}`?", lines.join("` or `")))
}

fn our_check(complaint: &clap::Error) -> Option<&Error> {
    std::error::Error::source(complaint)?.downcast_ref()
}

/// Any word of a line that did not parse may be a text behind a misspelt flag or without its
/// quotes, so only the program and the names of commands and flags are shown.
fn masked_unparsed(args: &[OsString]) -> Vec<String> {
    let mut names = HashSet::new();
    for command in super::with_descendants(&super::tree()) {
        names.insert(command.get_name().to_owned());
        let flags = command.get_arguments().filter_map(clap::Arg::get_long);
        names.extend(flags.map(|flag| format!("--{flag}")));
    }
    let join = |(at, (shown, text)): (usize, (String, Option<String>))| match text {
        Some(text) => shown + &text::mask(&text),
        None if at == 0 || names.contains(&shown) => shown,
        None => text::mask(&shown),
    };
    secrets::split(args)
        .into_iter()
        .enumerate()
        .map(join)
        .collect()
}
