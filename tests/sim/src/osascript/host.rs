//! One osascript process, and the requests that its bridge makes of the world outside the engine.

use std::cell::{Cell, RefCell};
use std::fs;

use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::{Value, json};

use super::dialog::Dialog;
use super::events::{self, CgEvent};
use super::{Options, apple_events, system};
use crate::desktop::{Holder, Installed, Layout, Modifiers, Pid};
use crate::faults;
use crate::wire::Frame;
use crate::{Invocation, Machine, Process};

/// Far above the pids of a desktop's own apps.
static NEXT_PID: AtomicI32 = AtomicI32::new(800_000);

/// An end that the script cannot catch.
pub enum Ending {
    Exit(u8),
    Crash(String),
    NotModelled(String),
}

pub struct Host {
    pub machine: Machine,
    pub process: Arc<Process>,
    pub options: Options,
    pub pid: Pid,
    pub invocation: RefCell<Invocation>,
    pub ending: RefCell<Option<Ending>>,
    /// Whether the script asked to come forward, which takes effect once it has a window.
    pub activated: Cell<bool>,
}

/// What `ask` in `js/host.js` sends. Bytes travel as base64.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Request {
    Process {},
    Uptime {},
    UseFunction {
        name: String,
    },
    Exit {
        status: u8,
    },
    Crash {
        reason: String,
    },
    NotModelled {
        what: String,
    },
    Sleep {
        seconds: f64,
    },
    Write {
        stream: String,
        base64: String,
    },
    ReadStdin {},
    ReadAvailable {},
    ProcessIds {},
    Recognize {
        path: String,
    },
    ReadFile {
        path: String,
    },

    Grants {},
    Session {},
    Displays {},
    Windows {},
    Apps {},
    InstalledApps {},
    Activate {
        pid: Pid,
    },
    ActivateSelf {},
    Hide {
        pid: Pid,
        hidden: bool,
    },
    Launch {
        name: String,
    },
    Quit {
        pid: Pid,
        force: bool,
    },

    Clipboard {},
    ClipboardChangeCount {},
    ClearClipboard {},
    FillClipboard {
        items: Vec<Vec<(String, String)>>,
    },

    InputState {},
    Post(CgEvent),
    Keystroke {
        text: String,
        flags: Modifiers,
    },
    KeyCode {
        code: u16,
        flags: Modifiers,
    },
    InputSources {},
    SelectInputSource {
        id: String,
    },
    TranslateKey {
        layout: Layout,
        code: u16,
        flags: Modifiers,
    },

    AppleEvent {
        target: String,
        exempt: bool,
    },
    AutomationStatus {
        target: String,
        prompt: bool,
    },
    Dialog(Dialog),
}

impl Host {
    pub fn new(invocation: Invocation, machine: &Machine) -> Self {
        Self {
            machine: machine.clone(),
            process: invocation.process.clone(),
            options: machine.options().osascript.clone(),
            pid: NEXT_PID.fetch_add(1, Relaxed),

            ending: RefCell::default(),
            activated: Cell::default(),
            invocation: RefCell::new(invocation),
        }
    }

    pub fn has_ended(&self) -> bool {
        self.process.is_killed() || self.ending.borrow().is_some()
    }

    /// Answers a request, in JSON. `None` once the process has ended.
    pub fn answer(&self, request: &str) -> Option<String> {
        if self.has_ended() {
            return None;
        }
        let request = serde_json::from_str(request)
            .map_err(|error| Ending::NotModelled(format!("these arguments: {error}")));
        match request.and_then(|request| self.serve(request)) {
            Ok(answer) => (!self.has_ended()).then(|| answer.to_string()),
            Err(ending) => {
                self.ending.replace(Some(ending));
                None
            }
        }
    }

    fn serve(&self, request: Request) -> Result<Value, Ending> {
        let desktop = || self.machine.desktop();
        Ok(match request {
            Request::Process {} => {
                let watches_functions = self.machine.options().broken_functions.is_some();
                json!({"pid": self.pid, "options": self.options, "macos": desktop().machine().macos, "watches_functions": watches_functions})
            }
            Request::Uptime {} => system::uptime().into(),
            Request::UseFunction { name } => self.machine.use_function(name).into(),
            Request::Exit { status } => return Err(Ending::Exit(status)),
            Request::Crash { reason } => return Err(Ending::Crash(reason)),
            Request::NotModelled { what } => return Err(Ending::NotModelled(what)),
            Request::Sleep { seconds } => self
                .process
                .sleep(Duration::try_from_secs_f64(seconds).unwrap_or_default())
                .into(),
            Request::Write { stream, base64 } => {
                self.write(&stream, decode(&base64));
                Value::Null
            }
            Request::ReadStdin {} => BASE64_STANDARD
                .encode(self.process.read_stdin().unwrap_or_default())
                .into(),
            Request::ReadAvailable {} => BASE64_STANDARD.encode(self.read_available()?).into(),
            Request::ProcessIds {} => system::process_ids(&desktop(), self.pid),
            Request::ReadFile { path } => fs::read(self.invocation.borrow().cwd.join(path))
                .ok()
                .map(|bytes| BASE64_STANDARD.encode(bytes))
                .into(),

            Request::Recognize { path } => system::recognize(&path),
            Request::Grants {} => json!(desktop().machine().grants(Holder::Host)),
            Request::Session {} => system::session(&desktop()),
            Request::Displays {} => json!(desktop().machine().displays),
            Request::Windows {} => system::windows(&desktop()),
            Request::Apps {} => system::apps(&desktop()),
            Request::InstalledApps {} => json!(desktop().installed_apps()),
            Request::Activate { pid } => desktop().activate(pid).into(),
            Request::ActivateSelf {} => self.activated.replace(true).into(),
            Request::Hide { pid, hidden } => desktop().set_hidden(pid, hidden).into(),
            Request::Launch { name } => desktop()
                .launch(Installed::Name(&name), true)
                .is_ok()
                .into(),
            Request::Quit { pid, force: false } => desktop().quit(pid).into(),
            Request::Quit { pid, force: true } => desktop().kill(pid).into(),

            Request::Clipboard {} => system::clipboard(
                &desktop(),
                &self.machine.options().clipboard_types_without_data,
            ),
            Request::ClipboardChangeCount {} => desktop().clipboard().change_count.into(),
            Request::ClearClipboard {} => system::clear_clipboard(&mut desktop()).into(),
            Request::FillClipboard { items } => {
                let decoded = |item: Vec<(String, String)>| {
                    item.into_iter()
                        .map(|(kind, data)| (kind, decode(&data)))
                        .collect()
                };
                desktop().clipboard_mut().items = items.into_iter().map(decoded).collect();
                Value::Null
            }

            Request::InputState {} => events::input_state(&desktop()),
            Request::Post(event) => event.post(self)?.into(),
            Request::Keystroke { text, flags } => {
                events::keystroke(&mut desktop(), &text, flags);
                Value::Null
            }
            Request::KeyCode { code, flags } => {
                events::press(&mut desktop(), code, flags);
                Value::Null
            }
            Request::InputSources {} => system::input_sources(&desktop()),
            Request::SelectInputSource { id } => desktop().select_input_source(&id).into(),
            Request::TranslateKey {
                layout,
                code,
                flags,
            } => json!(layout.character(code, flags)),

            Request::AppleEvent { target, exempt } => {
                apple_events::send(self, &target, exempt).into()
            }
            Request::AutomationStatus { target, prompt } => {
                apple_events::permission(self, &target, prompt).into()
            }
            Request::Dialog(dialog) => dialog.show(self)?,
        })
    }

    fn write(&self, stream: &str, bytes: Vec<u8>) {
        if stream == "stdout" {
            self.invocation.borrow_mut().stdout(bytes);
        } else {
            self.process.send(&Frame::Stderr(bytes));
        }
    }

    /// A script that has replied and reads again ends one run, and what it reads begins the next.
    fn read_available(&self) -> Result<Vec<u8>, Ending> {
        let invocation = &mut self.invocation.borrow_mut();
        let has_replied = !invocation.stdout.is_empty();
        if has_replied && !faults::end_run(invocation, &self.machine) {
            return Err(Ending::Exit(0));
        }
        let piece = self.process.read_available().unwrap_or_default();
        if has_replied && !piece.is_empty() {
            if let Some(status) = faults::begin_run(invocation, &self.machine, None) {
                return Err(Ending::Exit(status));
            }
            self.process.begin_script();
            self.machine.count_script();
        }
        Ok(piece)
    }
}

fn decode(base64: &str) -> Vec<u8> {
    BASE64_STANDARD.decode(base64).unwrap_or_default()
}
