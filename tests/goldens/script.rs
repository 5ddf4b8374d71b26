//! Plays a script, and writes down what happened.
//!
//! | A line of a script | Meaning |
//! | --- | --- |
//! | `:desktop NAME [ROUTE]` | A new Mac, built in or from `desktops/`. The default route is `fixture` |
//! | `:apply EFFECTS` | Changes the desktop behind the product's back |
//! | `:write FILE TEXT`, `:show FILE` | Writes or prints a file |
//! | `:uninstall TOOL` | Takes a tool off the simulator |
//! | `:hold-turn` | Holds the turn, as another agent would, until the next desktop |
//! | `COMMAND` | Runs the product |
//! | `COMMAND \| head` | Keeps only the start of a long output |
//! | `COMMAND <<< TEXT` | Gives it stdin: for `mcp` a method and its parameters, for `backends serve` primitives |
//!
//! In a transcript, stdout follows `|` and stderr follows `!`. A `journal` line is an event that
//! reached the desktop, and a `call` line is one request to a backend.

use super::{folder, masks};
use crate::commands::mcp::Client;
use crate::harness::*;
use std::fs::{self, File};
use std::mem;
use std::path::Path;

pub const JOBS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/scenarios/jobs");
const TRACES: &str = "traces";
const HEAD_LINES: usize = 5;

pub fn play(script: &str) -> String {
    let mut player = None;
    let mut transcript = Vec::new();
    for line in script.lines() {
        if line.starts_with('#') {
            transcript.push(line.to_owned());
        } else if let Some(desktop) = line.strip_prefix(":desktop ") {
            player = Some(Player::new(desktop));
            transcript.push(format!("{line}\n"));
        } else {
            let player = player.as_mut().expect("a script starts with a desktop");
            transcript.push(player.play(line));
        }
    }
    transcript.join("\n")
}

struct Player {
    mac: Mac,
    /// The journal is never emptied, so that `fixture journal` has something to print.
    events_shown: usize,
    turn: Option<File>,
}

impl Player {
    fn new(desktop: &str) -> Self {
        let (name, route) = desktop.split_once(' ').unwrap_or((desktop, "fixture"));
        let file = folder("desktops").join(format!("{name}.json"));
        let source = match file.exists() {
            true => Source::Inline(read_json(file)),
            false => name.into(),
        };
        Self {
            mac: Mac::new(Route::named(route), source),
            events_shown: 0,
            turn: None,
        }
    }

    fn play(&mut self, line: &str) -> String {
        let (heading, lines) = match line.strip_prefix(':') {
            Some(directive) => (line.to_owned(), self.direct(directive)),
            None => (format!("$ {line}"), self.command(line)),
        };
        let body: String = lines.iter().map(|line| format!("{line}\n")).collect();
        format!("{heading}\n{}", masks::apply(&body, &self.mac))
    }

    fn direct(&mut self, directive: &str) -> Vec<String> {
        let mac = &self.mac;
        match directive.split_once(' ').unwrap_or((directive, "")) {
            ("apply", effects) => mac.apply(effects.parse().unwrap()),
            ("write", rest) => {
                let (file, text) = rest.split_once(' ').unwrap();
                fs::write(mac.path(file), text).unwrap();
            }
            ("show", file) => return quoted('|', &fs::read_to_string(mac.path(file)).unwrap()),
            ("uninstall", tool) => fs::remove_file(mac.sim.bin_dir().join(tool)).unwrap(),
            ("hold-turn", "") => {
                let path = mac.fixture_state().with_file_name("turn.lock");
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                let turn = self.turn.insert(File::create(path).unwrap());
                turn.lock().unwrap();
            }
            _ => panic!("there is no directive :{directive}"),
        }
        Vec::new()
    }

    fn command(&mut self, line: &str) -> Vec<String> {
        let shortened = line.strip_suffix(" | head");
        let run = self.run(shortened.unwrap_or(line));
        let mut lines = quoted('|', &run.stdout);
        if shortened.is_some() {
            lines.truncate(HEAD_LINES);
        }
        lines.extend(quoted('!', &run.stderr));
        lines.push(format!("exit {}", run.code.expect("no signal ends it")));
        lines.extend(self.new_events());
        lines.extend(calls(&self.mac.path(TRACES)));
        lines
    }

    fn run(&self, line: &str) -> Run {
        let (line, stdin) = line.split_once(" <<< ").unwrap_or((line, ""));
        let words = shlex::split(line).expect("the quotes are balanced");
        let words: Vec<_> = words.iter().map(|w| w.replace("$JOBS", JOBS)).collect();
        let mut args = vec!["--trace-dir", TRACES];
        args.extend(words.iter().map(String::as_str));
        match args[2..] {
            _ if stdin.is_empty() => self.mac.run_args(&args),
            ["mcp", ref flags @ ..] => self.ask_server(&[&args[..2], flags].concat(), stdin),
            ["backends", "serve", ..] => {
                let request = wire::request(stdin.parse().unwrap(), PATIENCE_MS).with("id", "1");
                self.mac.run_with_stdin(&args, request.to_string())
            }
            _ => self.mac.run_with_stdin(&args, stdin),
        }
    }

    /// One request to an MCP server, whose reply stands for stdout.
    fn ask_server(&self, flags: &[&str], request: &str) -> Run {
        let (method, params) = request.split_once(' ').unwrap();
        let mut client = Client::start(&self.mac, flags);
        let reply = client.request(method, params.parse().unwrap());
        let stdout = match reply["result"]["tools"].as_array() {
            Some(tools) => tools.iter().map(|tool| format!("{tool}\n")).collect(),
            None => format!("{reply}\n"),
        };
        Run {
            stdout,
            ..client.hang_up()
        }
    }

    fn new_events(&mut self) -> Vec<String> {
        let events = self.mac.events();
        let shown = mem::replace(&mut self.events_shown, events.len());
        let new = events.get(shown..).unwrap_or_default();
        new.chunk_by(is_same_typing).map(event_line).collect()
    }
}

fn quoted(mark: char, text: &str) -> Vec<String> {
    let quote = |line| format!("{mark} {line}").trim_end_matches(' ').to_owned();
    let mut lines: Vec<_> = text.lines().map(quote).collect();
    if !text.is_empty() && !text.ends_with('\n') {
        lines.push("(no line break at the end)".into());
    }
    lines
}

/// Each character is an event, and a word reads better than a line for each.
fn is_same_typing(first: &Json, second: &Json) -> bool {
    let agree = |key: &&str| first[key] == second[key];
    first["kind"] == "text" && ["kind", "element", "ignored"].iter().all(agree)
}

fn event_line(events: &[Json]) -> String {
    let mut event = events[0].clone();
    if events.len() > 1 {
        let lengths = events.iter().filter_map(|event| event["length"].as_u64());
        event["length"] = lengths.sum::<u64>().into();
        if let Some(text) = event.get_mut("text") {
            *text = String::from_iter(events.iter().filter_map(|e| e["text"].as_str())).into();
        }
    }
    // `ax_call` counts the polls before it, and the others repeat a field that is shown.
    let is_shown = |key: &str| !["kind", "ax_call", "pid", "key"].contains(&key);
    let fields = event.as_object().unwrap().iter();
    let fields = fields.filter(|(key, _)| is_shown(key));
    let fields: String = fields.map(|(key, v)| format!(" {key}={v}")).collect();
    format!("journal {}{fields}", event["kind"].as_str().unwrap())
}

/// The calls in a folder of traces, which is then removed.
fn calls(traces: &Path) -> Vec<String> {
    let mut calls = Vec::new();
    for file in files_below(traces) {
        for call in read_json(&file)["calls"].as_array().unwrap() {
            calls.push(Call::from(call));
            forget_repeated_poll(&mut calls);
        }
        fs::remove_file(file).unwrap();
    }
    calls.into_iter().map(|call| call.line).collect()
}

#[derive(PartialEq)]
struct Call {
    line: String,
    only_looked: bool,
}

impl From<&Json> for Call {
    fn from(call: &Json) -> Self {
        let word = |value: &Json| value.as_str().map(String::from);
        let ops: Vec<_> = call["ops"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(word)
            .collect();
        let only_looked = call["delivery"] == "not_sent";
        let parts = [
            word(&call["step_id"]).map(|step| format!("[{step}]")),
            word(&call["backend"]).map(|backend| format!("{backend}:")),
            Some(ops.join(" ")),
            word(&call["failure"]).map(|failure| format!("-> {failure}")),
            word(&call["delivery"]).and_then(|sent| (!only_looked).then(|| format!("({sent})"))),
        ];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        Self {
            line: format!("call {}", parts.join(" ")),
            only_looked,
        }
    }
}

/// Drops the last calls if they sent nothing and repeat those before them: how often a poll goes
/// round depends on the machine.
fn forget_repeated_poll(calls: &mut Vec<Call>) {
    let repeats = |length: &usize| {
        let (earlier, last) = calls.split_at(calls.len() - length);
        last.iter().all(|call| call.only_looked) && earlier.ends_with(last)
    };
    if let Some(length) = (1..=calls.len() / 2).find(repeats) {
        calls.truncate(calls.len() - length);
    }
}
