//! The `screencapture` backend: one window's own pixels.

use crate::backends::Backend;
use crate::backends::contract::{Capability, Failure, FailureKind, Op, Output, Request};
use crate::backends::jxa::{Jxa, Vetting};
use crate::backends::system::process::Cancel;
use crate::backends::tools::{PART_OF_MACOS, Tool, complains};
use base64::prelude::{BASE64_STANDARD, Engine};
use image::{GenericImageView, ImageFormat};
use std::ffi::OsStr;

#[derive(Default)]
pub struct Screencapture(Vetting);

enum Job {
    Hello,
    Capture(u32),
    Display(u32),
}

impl Backend for Screencapture {
    fn name(&self) -> &str {
        "screencapture"
    }

    fn take_caveat(&self) -> Option<String> {
        self.0.take_caveat()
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
            Op::CaptureDisplay { number } => Some(Job::Display(*number)),
            _ => None,
        })?;
        tool.require_installed()?;
        // Without the grant the tool would raise a prompt, and might capture the wallpaper.
        self.0
            .vet(request, "Screen Recording and the screen lock", cancel)?;
        tool.serve(jobs, |job| match job {
            Job::Hello => hello(tool),
            // No shadow and no attached windows, which would enlarge the image.
            Job::Capture(id) => capture(
                tool,
                &["-o", "-a", "-t", "png", "-l", &id.to_string()],
                Failure::uncapturable(id),
            ),
            Job::Display(number) => capture(
                tool,
                &["-t", "png", "-D", &number.to_string()],
                Failure::no_display(number),
            ),
        })
    }
}

/// The tool cannot tell its grant, but `osascript` shares it.
fn hello(tool: Tool) -> Result<Output, Failure> {
    let mut hello = tool.hello(&[Capability::Capture])?;
    let question = Request::new(vec![Op::Hello], tool.request.time_left());
    match Jxa.call(&question, tool.cancel).as_deref() {
        Ok([Output::Hello(script)]) => hello.screen_recording = script.screen_recording,
        Ok([Output::Failed(failure)]) if failure.kind == FailureKind::Sandboxed => {
            return Err(failure.clone());
        }
        _ => {}
    }
    Ok(Output::Hello(hello))
}

fn capture(tool: Tool, subject: &[&str], not_shown: Failure) -> Result<Output, Failure> {
    // The tool refuses a file whose name starts with a dot, and exits with 0 all the same.
    let folder = tempfile::Builder::new().prefix("macos-agent-").tempdir();
    let folder = folder.map_err(|error| {
        let message = format!("cannot make a folder for the capture: {error}");
        Failure::new(FailureKind::Failed, message).hint("Set TMPDIR to a writable folder.")
    })?;
    let file = folder.path().join("window.png");
    // No sound.
    let mut args = Vec::from_iter(["-x"].iter().chain(subject).map(OsStr::new));
    args.push(file.as_os_str());
    let finished = tool.run(&args, Vec::new())?;

    if complains(&finished, &["could not create image", "Invalid display"]) {
        return Err(not_shown);
    }
    let png = std::fs::read(&file).unwrap_or_default();
    match image::load_from_memory_with_format(&png, ImageFormat::Png) {
        Ok(image) if image.pixels().all(|(_, _, pixel)| pixel[3] == 0) => Err(not_shown),
        Ok(_) => Ok(Output::Png(BASE64_STANDARD.encode(png))),
        Err(_) => {
            let mut failure = tool.failed(&finished);
            failure.message.push_str("; it left no readable image");
            Err(failure)
        }
    }
}
