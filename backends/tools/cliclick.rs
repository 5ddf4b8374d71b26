//! The `cliclick` backend: pointer and keys, where the tool can send exactly what was asked for.

use crate::backends::contract::{
    Button, Capability, DRAG_HOLD_MS, DRAG_REST_MS, Failure, FailureKind, Gesture, KeyPress,
    Modifier, Op, Output, Place, Point, Pointer, Receiver, Request, Typing, carries_fn, drag_path,
};
use crate::backends::jxa::Vetting;
use crate::backends::system::process::{Cancel, Finished};
use crate::backends::tools::{Tool, complains};
use crate::backends::{Backend, host};
use std::time::Duration;

/// The most that a command takes beside its typing: the pause after it and its own sleeps.
const COMMAND_MS: u64 = 165;
const KEYSTROKE_MS: u64 = 50;
/// Fewer than the scripts take, since the tool pauses after each.
const DRAG_STEPS: u32 = 4;
/// What it pauses after every command.
const OWN_PAUSE_MS: u64 = 100;
const CLEAN_UP_TIMEOUT: Duration = Duration::from_secs(2);
const NO_GRANT: &str = "Accessibility privileges not enabled";
const SKIPPED_CHARACTER: &str = "Unable to get key code";

#[derive(Default)]
pub struct Cliclick(Vetting);

enum Job {
    Hello,
    Send(Commands),
}

/// One run of the tool.
#[derive(Debug, Default)]
struct Commands {
    list: Vec<String>,
    /// What lets go of everything that a run cut short may have left down.
    clean_up: Vec<String>,
    /// Where a gesture begins.
    start: Option<Point>,
}

/// What the tool cannot do, as a phrase that follows "cannot".
type Beyond = &'static str;

impl Backend for Cliclick {
    fn name(&self) -> &str {
        "cliclick"
    }

    fn take_caveat(&self) -> Option<String> {
        self.0.take_caveat()
    }

    fn call(&self, request: &Request, cancel: &Cancel) -> Result<Vec<Output>, Failure> {
        let tool = Tool {
            program: "cliclick",
            install: "Install it with `brew install cliclick`.",
            request,
            cancel,
        };
        let jobs: Result<Vec<Job>, Beyond> = request.ops.iter().map(job_for).collect();
        let jobs = jobs.map_err(|work| tool.unsupported(work))?;
        let needed = Duration::from_millis(jobs.iter().map(Job::duration_ms).sum());
        let left = request.time_left();
        if !left.is_zero() && needed > left {
            return Err(tool.unsupported("send that much before the deadline"));
        }
        tool.require_installed()?;
        self.0
            .vet(request, "the screen lock and the keyboard layout", cancel)?;
        tool.serve(jobs, |job| match job {
            Job::Hello => hello(tool),
            Job::Send(commands) => send(tool, &commands),
        })
    }
}

impl Job {
    fn duration_ms(&self) -> u64 {
        let Self::Send(commands) = self else { return 0 };
        let keystrokes = |command: &String| command.strip_prefix("t:").map_or(0, str::len) as u64;
        let wait_ms = |command: &String| command.strip_prefix("w:")?.parse().ok();
        let each = |command| {
            COMMAND_MS + wait_ms(command).unwrap_or(0) + KEYSTROKE_MS * keystrokes(command)
        };
        commands.list.iter().map(each).sum()
    }
}

fn job_for(op: &Op) -> Result<Job, Beyond> {
    let (receiver, commands) = match op {
        Op::Hello => return Ok(Job::Hello),
        Op::Pointer(pointer) => (pointer.receiver, gesture(pointer)),
        Op::Key(press) => (press.receiver, chord(press)),
        Op::Text(typing) => (typing.receiver, text(typing)),
        _ => return Err("serve this request"),
    };
    if receiver != Receiver::default() {
        return Err("check who gets the input");
    }
    commands.map(Job::Send)
}

/// Without `=`, a negative number is an offset from the pointer.
fn at(command: &str, point: Point) -> String {
    format!("{command}:={},={}", point.x, point.y)
}

fn point_of(place: Place) -> Result<Point, Beyond> {
    match place {
        Place::Point(point) => Ok(point),
        Place::Element { .. } => Err("find an element"),
    }
}

fn gesture(pointer: &Pointer) -> Result<Commands, Beyond> {
    let start = point_of(pointer.at)?;
    let mut commands = Commands {
        start: Some(start),
        ..Commands::default()
    };
    commands.list = match pointer.gesture {
        Gesture::Move => vec![at("m", start)],
        Gesture::Click { button, count } => match (button, count) {
            (Button::Left, 1) => vec![at("c", start)],
            (Button::Left, 2) => vec![at("dc", start)],
            (Button::Right, 1) => vec![at("rc", start)],
            (Button::Middle, _) => return Err("click the middle button"),
            // Its triple click is only two presses.
            _ => return Err("click that many times"),
        },
        Gesture::Drag { to } => {
            let end = point_of(to)?;
            commands.clean_up.push("du:.".into());
            let wait = |ms: u64| format!("w:{}", ms - OWN_PAUSE_MS);
            let moves = drag_path(start, end, DRAG_STEPS).map(|point| at("dm", point));
            let pressed = [at("dd", start), wait(DRAG_HOLD_MS)].into_iter();
            pressed
                .chain(moves)
                .chain([wait(DRAG_REST_MS), at("du", end)])
                .collect()
        }
        Gesture::Scroll { .. } => return Err("scroll"),
    };
    holding(&pointer.modifiers, commands)
}

fn chord(press: &KeyPress) -> Result<Commands, Beyond> {
    let key = press.key.as_str();
    if carries_fn(key) && press.modifiers.contains(&Modifier::Ctrl) {
        return Err("send the fn flag that the system's shortcuts need");
    }
    let is_function_key = |key: &str| (1..=16).any(|number| key == format!("f{number}"));
    let command = match key {
        "return" | "tab" | "space" | "delete" | "home" | "end" => format!("kp:{key}"),
        "left" | "right" | "up" | "down" => format!("kp:arrow-{key}"),
        " " => "kp:space".into(),
        "escape" => "kp:esc".into(),
        "forwarddelete" => "kp:fwd-delete".into(),
        "pageup" => "kp:page-up".into(),
        "pagedown" => "kp:page-down".into(),
        _ if is_function_key(key) => format!("kp:{key}"),
        _ if key.len() == 1 && is_typable(key) => format!("t:{key}"),
        _ => return Err("press that key"),
    };
    holding(&press.modifiers, keystrokes(vec![command]))
}

/// Anything else may be skipped without an error, or start a new command.
fn is_typable(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_graphic())
}

fn text(typing: &Typing) -> Result<Commands, Beyond> {
    if typing.delay_ms > KEYSTROKE_MS {
        return Err("pause that long between characters");
    }
    let mut list = Vec::new();
    // `t:` loses trailing spaces, and may send the others with Shift.
    for (position, word) in typing.text.split(' ').enumerate() {
        if !is_typable(word) {
            return Err("type anything but printable ASCII");
        }
        list.extend((position > 0).then(|| "kp:space".into()));
        list.extend((!word.is_empty()).then(|| format!("t:{word}")));
    }
    Ok(keystrokes(list))
}

fn keystrokes(mut list: Vec<String>) -> Commands {
    // `t:` presses Shift and Option by itself.
    let types = list.iter().any(|command| command.starts_with("t:"));
    // A key press is often lost when it is the last command, and the tool refuses an empty list.
    if list.last().is_none_or(|last| last.starts_with("kp:")) {
        list.push("w:50".into());
    }
    Commands {
        list,
        clean_up: Vec::from_iter(types.then(|| "ku:alt,shift".into())),
        start: None,
    }
}

fn holding(modifiers: &[Modifier], mut commands: Commands) -> Result<Commands, Beyond> {
    let name = |modifier: &Modifier| match modifier {
        Modifier::Cmd => Ok("cmd"),
        Modifier::Ctrl => Ok("ctrl"),
        Modifier::Alt => Ok("alt"),
        Modifier::Shift => Ok("shift"),
        Modifier::Fn => Err("hold fn reliably"),
    };
    let names: Vec<&str> = modifiers.iter().map(name).collect::<Result<_, _>>()?;
    if !names.is_empty() {
        let names = names.join(",");
        commands.list.insert(0, format!("kd:{names}"));
        commands.list.push(format!("ku:{names}"));
        commands.clean_up.push(format!("ku:{names}"));
    }
    Ok(commands)
}

fn hello(tool: Tool) -> Result<Output, Failure> {
    let finished = tool.run(&["-V"], Vec::new())?;
    if !finished.status.success() {
        return Err(tool.failed(&finished));
    }
    let printed = String::from_utf8_lossy(&finished.stdout);
    let mut hello = tool.hello(&[Capability::Pointer, Capability::Keys])?;
    hello.version = printed.split([' ', ',']).nth(1).map(Into::into);
    hello.accessibility = Some(!complains(&finished, &[NO_GRANT]));
    Ok(Output::Hello(hello))
}

fn send(tool: Tool, commands: &Commands) -> Result<Output, Failure> {
    // Arguments show in `ps`, so text goes in on stdin.
    let run = if tool.request.carries_text() {
        tool.run(&["-f", "-"], commands.list.join("\n").into_bytes())
    } else {
        tool.run(&commands.list, Vec::new())
    };
    let outcome = run.and_then(|finished| judge(tool, &finished));
    if outcome.as_ref().is_err_and(|failure| failure.dispatched) && !commands.clean_up.is_empty() {
        let unhurried = Tool {
            request: &Request::new(Vec::new(), CLEAN_UP_TIMEOUT),
            cancel: &Cancel::default(),
            ..tool
        };
        let _ = unhurried.run(&commands.clean_up, Vec::new());
    }
    outcome.map(|()| commands.start.map_or(Output::Done, Output::Point))
}

/// The tool exits with 0 even when it had no grant or skipped a character.
fn judge(tool: Tool, finished: &Finished) -> Result<(), Failure> {
    if complains(finished, &[NO_GRANT]) {
        // The system drops the events of a process without the grant.
        let message = "Accessibility is not granted";
        let failure = Failure::new(FailureKind::PermissionDenied, message);
        return Err(failure.hint(host::grant_hint("Accessibility")));
    }
    if !finished.status.success() {
        return Err(tool.failed(finished));
    }
    if complains(finished, &[SKIPPED_CHARACTER]) {
        let message = "`cliclick` skipped a character that the keyboard layout lacks";
        return Err(Failure::new(FailureKind::NoSuchKey, message).dispatched());
    }
    Ok(())
}
