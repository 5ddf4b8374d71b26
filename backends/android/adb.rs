//! The `adb` client: choosing a device, and running a command on it.

use std::sync::OnceLock;

use crate::backends::contract::{Failure, FailureKind};
use crate::backends::phone::Attached;
use crate::backends::tools::Tool;

/// Ends the output of a command that ran to its end. The client exits with 0 even if the connection drops.
const DONE: &str = "macos-agent-done";

pub fn devices(tool: Tool) -> Result<Vec<Attached>, Failure> {
    let finished = tool.run(&["devices", "-l"], Vec::new())?;
    if !finished.status.success() {
        return Err(Failure {
            kind: FailureKind::Unavailable,
            ..tool.failed(&finished)
        }
        .hint("Run `adb start-server`."));
    }
    let printed = String::from_utf8_lossy(&finished.stdout);
    let device = |line: &str| {
        let mut words = line.split_whitespace();
        let (serial, state) = (words.next()?, words.next()?);
        Some(Attached {
            device: format!("android:{serial}"),
            backend: "adb",
            name: words
                .find_map(|word| word.strip_prefix("model:"))
                .unwrap_or_default()
                .into(),
            state: if state == "no" {
                "no permissions"
            } else {
                state
            }
            .into(),
            ready: state == "device",
        })
    };
    Ok(printed
        .lines()
        .skip_while(|line| !line.starts_with("List of devices"))
        .skip(1)
        .filter_map(device)
        .collect())
}

fn choose(mut all: Vec<Attached>, wanted: Option<&str>) -> Result<String, Failure> {
    let names = Vec::from_iter(all.iter().map(|attached| &*attached.device)).join(", ");
    all.retain(|attached| wanted.is_none_or(|wanted| wanted == attached.id()));
    let (message, hint) = match &all[..] {
        [one] if one.ready => return Ok(one.id().into()),
        [one] => (
            format!("{} is {}", one.device, one.state),
            match one.state.as_str() {
                "unauthorized" | "authorizing" => {
                    "Unlock the phone, and allow USB debugging in the prompt that it shows."
                }
                "no permissions" => "Add a udev rule for the phone, and plug it in again.",
                _ => "Wait until it has started, or plug it in again, or run `adb reconnect`.",
            }
            .into(),
        ),
        [] if names.is_empty() => (
            "no Android device is connected".into(),
            "Start an emulator, or plug in a phone that has USB debugging on.".into(),
        ),
        [] => (
            format!("android:{} is not connected", wanted.unwrap_or_default()),
            format!("--device takes one of these: {names}."),
        ),
        _ => (
            "several Android devices are connected".into(),
            format!("Choose one with --device: {names}."),
        ),
    };
    Err(Failure::new(FailureKind::Unavailable, message).hint(hint))
}

/// As one word of the device's shell, which `adb` does not do.
fn quote(word: &str) -> String {
    match !word.is_empty()
        && word
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "._-/".contains(c))
    {
        true => word.into(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}

pub struct Adb {
    wanted: Option<String>,
    chosen: OnceLock<String>,
}

impl Adb {
    pub fn new(wanted: Option<String>) -> Self {
        Self {
            wanted,
            chosen: OnceLock::new(),
        }
    }

    fn serial(&self, tool: Tool) -> Result<&str, Failure> {
        if let Some(serial) = self.chosen.get() {
            return Ok(serial);
        }
        let serial = choose(
            devices(tool).map_err(Failure::undispatched)?,
            self.wanted.as_deref(),
        )?;
        Ok(self.chosen.get_or_init(|| serial))
    }

    /// The bytes that a script of ours prints, on either stream.
    pub fn bytes(&self, tool: Tool, script: &'static str) -> Result<Vec<u8>, Failure> {
        let finished = tool.run(&["-s", self.serial(tool)?, "exec-out", script], Vec::new())?;
        match finished.status.success() {
            true => Ok(finished.stdout),
            false => Err(tool.failed(&finished)),
        }
    }

    /// Runs a command whose words are data, and gives what it printed on either stream.
    pub fn run(&self, tool: Tool, words: &[&str]) -> Result<String, Failure> {
        self.shell(
            tool,
            &Vec::from_iter(words.iter().map(|word| quote(word))).join(" "),
            Vec::new(),
        )
    }

    /// Text goes on stdin, so that neither the device's shell nor this computer's `ps` sees it.
    pub fn type_lines(&self, tool: Tool, lines: String) -> Result<String, Failure> {
        const SCRIPT: &str = r#"while IFS= read -r line && [ -n "$line" ]; do input text "$line" </dev/null || exit; done"#;
        self.shell(tool, SCRIPT, (lines + "\n").into())
    }

    fn shell(&self, tool: Tool, script: &str, stdin: Vec<u8>) -> Result<String, Failure> {
        let script = format!("{script} && echo {DONE}");
        let finished = tool.run(&["-s", self.serial(tool)?, "shell", &script], stdin)?;
        let [stdout, stderr] =
            [&finished.stdout, &finished.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        match stdout.trim_end().strip_suffix(DONE) {
            Some(printed) => Ok(format!("{printed}{stderr}")),
            None if finished.status.success() => {
                let message = "the command on the device was cut off, or failed";
                Err(Failure::new(FailureKind::Failed, message)
                    .hint("Check the connection with `macos-agent devices list`.")
                    .dispatched())
            }
            None => Err(tool.failed(&finished)),
        }
    }
}
