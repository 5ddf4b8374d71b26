//! The `screencapture` backend: one window's own pixels.

use crate::backends::Backend;
use crate::backends::contract::{Capability, Failure, FailureKind, Op, Output, Request};
use crate::backends::jxa::{self, Jxa};
use crate::backends::system::process::Cancel;
use crate::backends::tools::{PART_OF_MACOS, Tool, complains};
use base64::prelude::{BASE64_STANDARD, Engine};
use image::{GenericImageView, ImageFormat};
use std::ffi::OsStr;

pub struct Screencapture;

enum Job {
    Hello,
    Capture(u32),
}

impl Backend for Screencapture {
    fn name(&self) -> &str {
        "screencapture"
    }

    fn call(&self, request: &Request, cancel: &Cancel) -> Result<Vec<Output>, Failure> {
        let tool = Tool {
            program: "screencapture",
            install: PART_OF_MACOS,
            request,
            cancel,
        };
        let jobs = tool.plan(|op| match op {
            Op::Hello => Some(Job::Hello),
            Op::Capture { window_id } => Some(Job::Capture(*window_id)),
            _ => None,
        })?;
        tool.require_installed()?;
        // Without the grant the tool would raise a prompt, and might capture the wallpaper.
        jxa::vet(request, cancel)?;
        tool.serve(jobs, |job| match job {
            Job::Hello => hello(tool),
            Job::Capture(window_id) => capture(tool, window_id),
        })
    }
}

/// The tool cannot tell its grant, but `osascript` shares it.
fn hello(tool: Tool) -> Result<Output, Failure> {
    let mut hello = tool.hello(&[Capability::Capture])?;
    let question = Request::new(vec![Op::Hello], tool.request.time_left());
    if let Ok([Output::Hello(script)]) = Jxa.call(&question, tool.cancel).as_deref() {
        hello.screen_recording = script.screen_recording;
    }
    Ok(Output::Hello(hello))
}

fn capture(tool: Tool, window_id: u32) -> Result<Output, Failure> {
    // The tool refuses a file whose name starts with a dot, and exits with 0 all the same.
    let folder = tempfile::Builder::new().prefix("macos-agent-").tempdir();
    let folder = folder.map_err(|error| {
        let message = format!("cannot make a folder for the capture: {error}");
        Failure::new(FailureKind::Failed, message).hint("Set TMPDIR to a writable folder.")
    })?;
    let file = folder.path().join("window.png");
    let id = window_id.to_string();
    // No sound, no shadow and no attached windows: the last two would enlarge the image.
    let mut args = ["-x", "-o", "-a", "-t", "png", "-l", &id]
        .map(OsStr::new)
        .to_vec();
    args.push(file.as_os_str());
    let finished = tool.run(&args, Vec::new())?;
    let not_shown = || Failure::uncapturable(window_id);
    if complains(&finished, &["could not create image"]) {
        return Err(not_shown());
    }
    let png = std::fs::read(&file).unwrap_or_default();
    match image::load_from_memory_with_format(&png, ImageFormat::Png) {
        Ok(image) if image.pixels().all(|(_, _, pixel)| pixel[3] == 0) => Err(not_shown()),
        Ok(_) => Ok(Output::Png(BASE64_STANDARD.encode(png))),
        Err(_) => {
            let mut failure = tool.failed(&finished);
            failure.message.push_str("; it left no readable image");
            Err(failure)
        }
    }
}
