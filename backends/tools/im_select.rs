//! The `im-select` backend: reads and selects the input source.

use crate::backends::Backend;
use crate::backends::contract::{Capability, Failure, FailureKind, Op, Output, Request};
use crate::backends::system::process::Cancel;
use crate::backends::tools::Tool;

pub struct ImSelect;

enum Job<'a> {
    Hello,
    Current,
    Select(&'a str),
}

impl Backend for ImSelect {
    fn name(&self) -> &str {
        "im-select"
    }

    fn call(&self, request: &Request, cancel: &Cancel) -> Result<Vec<Output>, Failure> {
        let tool = Tool {
            program: "im-select",
            install: "Install it with `brew tap daipeihust/tap && brew install im-select`.",
            request,
            cancel,
        };
        let jobs = tool.plan(|op| match op {
            Op::Hello => Some(Job::Hello),
            Op::InputSource => Some(Job::Current),
            Op::SelectInputSource { id } => Some(Job::Select(id)),
            _ => None,
        })?;
        tool.serve(jobs, |job| match job {
            Job::Hello => tool.hello(&[Capability::InputSource]).map(Output::Hello),
            Job::Current => current(tool),
            Job::Select(id) => select(tool, id),
        })
    }
}

fn current(tool: Tool) -> Result<Output, Failure> {
    let finished = tool.run(&[""; 0], Vec::new())?;
    let printed = String::from_utf8_lossy(&finished.stdout);
    match printed.trim() {
        id if finished.status.success() && !id.is_empty() => Ok(Output::Value(id.into())),
        _ => Err(tool.failed(&finished)),
    }
}

fn select(tool: Tool, id: &str) -> Result<Output, Failure> {
    let finished = tool.run(&[id], Vec::new())?;
    match finished.status.code() {
        Some(0) => Ok(Output::Done),
        Some(1) if finished.stderr.is_empty() => {
            let message = format!("no enabled input source has the id {id:?}");
            Err(Failure::new(FailureKind::NotFound, message))
        }
        _ => Err(tool
            .failed(&finished)
            .hint("Check that the id names an enabled input source: an unknown one can crash it.")),
    }
}
