//! The `defaults` backend: booleans in the global preferences domain.

use crate::backends::Backend;
use crate::backends::contract::{Capability, Failure, FailureKind, Op, Output, Request};
use crate::backends::system::process::{Cancel, Finished};
use crate::backends::tools::{PART_OF_MACOS, Tool, complains};
use serde_json::Value;

pub struct Defaults;

enum Job<'a> {
    Hello,
    Get(&'a str),
    Set(&'a str, Option<bool>),
}

impl Backend for Defaults {
    fn name(&self) -> &str {
        "defaults"
    }

    fn call(&self, request: &Request, cancel: &Cancel) -> Result<Vec<Output>, Failure> {
        let tool = Tool {
            program: "defaults",
            install: PART_OF_MACOS,
            request,
            cancel,
        };
        let jobs = tool.plan(|op| match op {
            Op::Hello => Some(Job::Hello),
            Op::DefaultGet { key } if is_plain(key) => Some(Job::Get(key)),
            Op::DefaultSet { key, value } if is_plain(key) => Some(Job::Set(key, *value)),
            _ => None,
        })?;
        tool.serve(jobs, |job| match job {
            Job::Hello => tool.hello(&[Capability::Defaults]).map(Output::Hello),
            Job::Get(key) => get(tool, key),
            Job::Set(key, value) => set(tool, key, value),
        })
    }
}

/// Anything else could pass for an option, or for a property list that replaces the whole domain.
fn is_plain(key: &str) -> bool {
    key.starts_with(|first: char| first.is_alphanumeric() || first == '_')
}

/// Exit 1 alone could also be a failure to read the domain.
fn was_unset(finished: &Finished) -> bool {
    let phrases = ["does not exist", "not found", "Could not find key"];
    finished.status.code() == Some(1) && complains(finished, &phrases)
}

fn get(tool: Tool, key: &str) -> Result<Output, Failure> {
    let finished = tool.run(&["read", "-g", key], Vec::new())?;
    if was_unset(&finished) {
        return Ok(Output::Value(Value::Null));
    }
    if !finished.status.success() {
        return Err(tool.failed(&finished));
    }
    // A value written without `-bool` is a string, which apps read as a boolean all the same.
    let printed = String::from_utf8_lossy(&finished.stdout).to_lowercase();
    match printed.trim() {
        "1" | "true" | "yes" => Ok(Output::Value(true.into())),
        "0" | "false" | "no" => Ok(Output::Value(false.into())),
        _ => {
            let message = format!("the global default {key:?} is no boolean");
            Err(Failure::new(FailureKind::Failed, message))
        }
    }
}

fn set(tool: Tool, key: &str, value: Option<bool>) -> Result<Output, Failure> {
    let finished = match value {
        Some(flag) => tool.run(
            &["write", "-g", key, "-bool", &flag.to_string()],
            Vec::new(),
        ),
        None => tool.run(&["delete", "-g", key], Vec::new()),
    }?;
    if finished.status.success() || (value.is_none() && was_unset(&finished)) {
        return Ok(Output::Done);
    }
    Err(tool.failed(&finished))
}
