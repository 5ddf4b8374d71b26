//! One tool call: from its arguments to a command line, and from the outcome to content.

use super::tools::{self, COMMAND, SCREENSHOT, Served, Tool};
use crate::cli::{self, Parsed};
use crate::commands::flags::global::Global;
use crate::dispatch;
use crate::error::{Error, Result};
use crate::output::{self, ErrorFormat, Format, Image};
use crate::session::process::Process;
use crate::text;
use crate::view::picture::Encoding;
use base64::prelude::{BASE64_STANDARD, Engine};
use clap::{Arg, Command};
use rmcp::model::{CallToolResult, ContentBlock, JsonObject};
use serde_json::Value;
use std::ffi::OsString;

/// In pixels. Clients refuse or shrink larger pictures, and then their scale is unknown.
const LONGEST_SIDE: u32 = 1568;
/// Clients refuse far larger results.
const MOST_BYTES: u32 = 24_000;

pub fn run(
    process: &Process,
    global: &Global,
    tree: &Command,
    tool: &Tool,
    mut given: JsonObject,
) -> Result<CallToolResult> {
    let named = given.shift_remove(COMMAND);
    let command = chosen(tool, tree, named.filter(|name| !is_empty(name)))?;
    given.retain(|name, value| !is_unused(&command, name, value));
    if command.accepts("max_bytes").is_some() {
        given.entry("max_bytes").or_insert(MOST_BYTES.into());
    }
    let mut args: Vec<OsString> = ["macos-agent"]
        .into_iter()
        .chain(command.words.split(' '))
        .map(Into::into)
        .collect();
    // A picture's file is never the caller's to name, and goes when the call ends.
    let folder = (tool.name == SCREENSHOT)
        .then(tempfile::tempdir)
        .transpose();
    let folder = folder
        .map_err(|error| Error::failed(format!("cannot make a folder for the picture: {error}")))?;
    if let Some(folder) = &folder {
        args.extend(["--path".into(), folder.path().join("window.png").into()]);
        let names_window = [
            "app",
            "bundle_id",
            "pid",
            "window_id",
            "active_window",
            "ref",
            "display",
        ]
        .iter()
        .any(|name| given.contains_key(*name));
        args.extend((!names_window).then(|| "--active-window".into()));
    }
    args.extend(words(&command, &given)?.into_iter().map(Into::into));
    let Parsed::Invocation(mut invocation) =
        cli::parse(args).map_err(|rejected| without_usage(rejected.error, &command))?
    else {
        return Err(Error::usage("the arguments name no command"));
    };
    invocation.global = Global {
        timeout_ms: invocation.global.timeout_ms.or(global.timeout_ms),
        ..global.clone()
    };
    let outcome = dispatch::dispatch(process, &invocation)?;
    Ok(CallToolResult::success(match &outcome.image {
        Some(shot) => picture(shot)?,
        None => vec![ContentBlock::text(or_nothing(outcome.render(Format::Text)))],
    }))
}

pub fn failure(error: &Error) -> CallToolResult {
    let (code, text) = (
        output::word(&error.code),
        output::render_error(error, ErrorFormat::Text),
    );
    CallToolResult::error(vec![ContentBlock::text(format!("{text}\ncode: {code}"))])
}

/// Some clients reject an empty text.
fn or_nothing(text: String) -> String {
    if text.is_empty() {
        "(nothing)".into()
    } else {
        text
    }
}

fn chosen<'t>(tool: &Tool, tree: &'t Command, given: Option<Value>) -> Result<Served<'t>> {
    let wanted = given.as_ref().map_or(tool.default_command(), Value::as_str);
    let served = tool.served(tree);
    let choices = text::list(served.iter().map(|command| command.words), usize::MAX);
    let found = served
        .into_iter()
        .find(|command| Some(command.words) == wanted);
    found.ok_or_else(|| Error::usage(format!("`{COMMAND}` must be one of {choices}")))
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().all(is_empty),
        _ => value.is_null() || value == "",
    }
}

/// Some clients fill in every argument of a tool, and give the unused ones their type's blank.
fn is_unused(command: &Served, name: &str, value: &Value) -> bool {
    match command.argument(name) {
        // An empty text clears a field.
        Some(_) if value == "" && name == "text" && command.requires(name) => false,

        Some(_) => is_empty(value),
        None => is_empty(value) || switch(value) == Some(false) || value.as_f64() == Some(0.0),
    }
}

fn switch(value: &Value) -> Option<bool> {
    let spelled = || value.as_str()?.to_ascii_lowercase().parse().ok();
    value.as_bool().or_else(spelled)
}

/// Every value is joined to its flag or follows `--`, so that none can be read as a flag.
fn words(command: &Served, given: &JsonObject) -> Result<Vec<String>> {
    let (mut flags, mut positionals) = (Vec::new(), Vec::new());
    for (name, value) in given {
        let Some(arg) = command.accepts(name) else {
            let message = format!(
                "`{}` takes no argument {}",
                command.words,
                text::quote(&text::cut(name, 40))
            );
            return Err(Error::usage(message).hint(takes(command)));
        };
        let wrong = |kind: &str| Error::usage(format!("`{name}` must be {kind}"));
        match arg.get_long() {
            Some(long) if tools::is_switch(arg) => {
                let is_on = switch(value).ok_or_else(|| wrong("true or false"))?;
                flags.extend(is_on.then(|| format!("--{long}")));
            }
            long => {
                let values = values(arg, value).ok_or_else(|| wrong("a string or a number"))?;
                match long {
                    Some(long) => {
                        flags.extend(values.iter().map(|value| format!("--{long}={value}")))
                    }
                    None => positionals.extend(values),
                }
            }
        }
    }
    Ok([flags, vec!["--".into()], positionals].concat())
}

fn values(arg: &Arg, value: &Value) -> Option<Vec<String>> {
    let single = |value: &Value| {
        let text = match value {
            Value::String(text) => text.clone(),
            Value::Number(number) => number.to_string(),
            _ => return None,
        };
        let whole = text.strip_suffix(".0").filter(|_| tools::is_integer(arg));
        Some(whole.unwrap_or(&text).to_owned())
    };
    match value {
        Value::Array(items) if tools::is_list(arg) => items.iter().map(single).collect(),
        // A client that spells `true` as a string does the same to a list.
        Value::String(text) if tools::is_list(arg) => {
            Some(serde_json::from_str(text).unwrap_or_else(|_| vec![text.clone()]))
        }
        _ => single(value).map(|only| vec![only]),
    }
}

fn takes(command: &Served) -> String {
    let names = text::list(command.arguments.iter().map(|(name, _)| name), usize::MAX);
    format!("The arguments of `{}`: {names}.", command.words)
}

/// The parser's own hints are about a shell.
fn without_usage(error: Error, command: &Served) -> Error {
    Error {
        hints: vec![takes(command).into()],
        ..error
    }
}

/// The picture, and how to turn its pixels into screen points.
fn picture(shot: &Image) -> Result<Vec<ContentBlock>> {
    let mut image = image::open(&shot.path)
        .map_err(|error| Error::failed(format!("cannot read the picture: {error}")))?;
    let full_width = image.width();
    if image.width().max(image.height()) > LONGEST_SIDE {
        image = image.thumbnail(LONGEST_SIDE, LONGEST_SIDE);
    }
    let (width, height, (x, y)) = (image.width(), image.height(), shot.origin);
    let scale = shot.scale * f64::from(width) / f64::from(full_width);
    let (app, title) = (text::quote(&shot.app), text::quote(&shot.title));
    let caption = format!(
        "{app} - {title} ({width}x{height} pixels; screen point = ({x}, {y}) + pixel / {scale:.3})"
    );
    let png = Encoding::Png.encode(&image.into_rgba8())?;
    Ok(vec![
        ContentBlock::text(output::lines(
            [caption].into_iter().chain(shot.lines.clone()),
        )),
        ContentBlock::image(BASE64_STANDARD.encode(png), "image/png"),
    ])
}
