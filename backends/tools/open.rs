//! The `open` backend: starts apps, and hands them URLs and files.

use crate::backends::contract::{Capability, Failure, FailureKind, Op, Output, Request};
use crate::backends::system::process::Cancel;
use crate::backends::tools::{PART_OF_MACOS, Tool, complains};
use crate::backends::{Backend, jxa};

/// How `open` says that it found nothing to start, and what that means. It has no error numbers.
const REFUSALS: [(&[&str], &str); 3] = [
    (
        &[
            "Unable to find application named",
            "LSCopyApplicationURLsForBundleIdentifier() failed",
        ],
        "no such app is installed",
    ),
    (
        &["No application knows how to open"],
        "no installed app can open that",
    ),
    (&["does not exist."], "the file does not exist"),
];

pub struct Open;

enum Job<'a> {
    Hello,
    Open {
        /// The option that names the app, and its value.
        app: Option<[&'a str; 2]>,
        target: Option<&'a str>,
    },
}

impl Backend for Open {
    fn name(&self) -> &str {
        "open"
    }

    fn call(&self, request: &Request, cancel: &Cancel) -> Result<Vec<Output>, Failure> {
        let tool = Tool {
            program: "open",
            install: PART_OF_MACOS,
            request,
            cancel,
        };
        let jobs = tool.plan(|op| match op {
            Op::Hello => Some(Job::Hello),
            Op::Open {
                target,
                app,
                bundle_id,
            } => {
                let by_id = bundle_id.as_deref().map(|id| ["-b", id]);
                Some(Job::Open {
                    app: by_id.or(app.as_deref().map(|name| ["-a", name])),
                    target: target.as_deref(),
                })
            }
            _ => None,
        })?;
        tool.serve(jobs, |job| match job {
            Job::Hello => tool.hello(&[Capability::Open]).map(Output::Hello),
            Job::Open { app, target } => open(tool, app, target),
        })
    }
}

fn open(tool: Tool, app: Option<[&str; 2]>, target: Option<&str>) -> Result<Output, Failure> {
    let name = app.map(|[_, name]| name);
    if name.or(target).is_none() {
        return Err(Failure::new(FailureKind::Failed, "nothing to open"));
    }
    // `open` would read it as an option, wherever it stands.
    if let Some(word) = name
        .iter()
        .chain(&target)
        .find(|word| word.starts_with('-'))
    {
        let message = format!("{word:?} is no app, URL or absolute path");
        return Err(Failure::new(FailureKind::NotFound, message));
    }
    let args: Vec<&str> = app.into_iter().flatten().chain(target).collect();
    let finished = tool.run(&args, Vec::new())?;
    if finished.status.success() {
        return Ok(Output::Done);
    }
    // An app that is just quitting gives -600 too.
    if complains(&finished, &["-600", "-10810", "-10827"])
        && jxa::is_sandboxed(tool.request.time_left(), tool.cancel)
    {
        return Err(Failure::sandboxed());
    }
    let refusal = REFUSALS
        .iter()
        .find(|(phrases, _)| complains(&finished, phrases));
    Err(match refusal {
        Some((_, cause)) => {
            let message = format!("{cause} (open {})", args.join(" ").escape_debug());
            Failure::new(FailureKind::NotFound, message)
        }
        None => tool.failed(&finished),
    })
}
