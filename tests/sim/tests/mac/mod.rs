//! A small synthetic desktop, and the means to run a stand-in on it.

use std::io::Write;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};
use std::{os::unix::process::ExitStatusExt, thread};

use macos_agent_sim::desktop::{Desktop, ElementId, Event, Machine};
use macos_agent_sim::{NOT_MODELLED, Options, Simulator};
use serde_json::{Value, json};
use tempfile::TempDir;

pub const EDITOR: i32 = 100;
pub const VIEWER: i32 = 200;

/// Imports and helpers in the stock dialect, which every script of [`Mac::eval`] can use.
const PRELUDE: &str = include_str!("prelude.js");

pub struct Mac {
    simulator: Simulator,
    directory: TempDir,
}

#[derive(Debug)]
pub struct Run {
    /// The exit status, or the negated signal.
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn node(role: &str, title: &str, [x, y, w, h]: [i32; 4]) -> Value {
    let frame = json!({"x": x, "y": y, "w": w, "h": h});
    json!({"attributes": {"AXRole": role, "AXTitle": title, "AXFrame": frame}})
}

pub fn app(name: &str, pid: i32, mut window: Value, children: Vec<Value>) -> Value {
    window["window_id"] = (pid + 1).into();
    window["children"] = children.into();
    let bundle_id = format!("com.example.{}", name.to_lowercase());
    json!({"app": {"name": name, "bundle_id": bundle_id, "pid": pid}, "root": window})
}

/// Editor is in front, with a focused field, a checkbox and twin buttons. Viewer lies partly behind it.
pub fn apps() -> Vec<Value> {
    let mut field = node("AXTextField", "Name", [120, 140, 200, 24]);
    field["attributes"]["AXValue"] = "".into();
    field["attributes"]["AXFocused"] = true.into();
    let mut checkbox = node("AXCheckBox", "Wrap", [120, 180, 100, 20]);
    checkbox["attributes"]["AXValue"] = 0.into();
    let twin = |y| node("AXButton", "Delete", [120, y, 80, 24]);
    let controls = vec![field, checkbox, twin(220), twin(260)];
    let close = node("AXButton", "Close", [600, 400, 80, 24]);
    vec![
        app(
            "Editor",
            EDITOR,
            node("AXWindow", "Draft", [100, 100, 400, 300]),
            controls,
        ),
        app(
            "Viewer",
            VIEWER,
            node("AXWindow", "Photo", [300, 200, 400, 300]),
            vec![close],
        ),
    ]
}

impl Mac {
    pub fn new() -> Self {
        Self::from_file(json!({}))
    }

    /// With the `tools` section of a desktop file.
    pub fn with(tools: Value) -> Self {
        Self::from_file(json!({"tools": tools}))
    }

    /// A desktop file; [`apps`] fills in where it has none.
    pub fn from_file(mut file: Value) -> Self {
        if file["apps"].is_null() {
            file["apps"] = apps().into();
        }
        let desktop = Desktop::from_json(&file.to_string()).unwrap();
        let options = Options::from_json(&file["tools"]).unwrap();
        let binary = Path::new(env!("CARGO_BIN_EXE_macos-agent-sim"));
        Self {
            simulator: Simulator::start(binary, desktop, options).unwrap(),
            directory: TempDir::new().unwrap(),
        }
    }

    /// A path in the tools' working directory.
    pub fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    pub fn change(&self, change: impl FnOnce(&mut Machine)) {
        change(self.desktop().machine_mut());
    }

    pub fn start(&self, argv: &[&str]) -> Child {
        let mut command = self.command(self.bin_dir().join(argv[0]));
        command.args(&argv[1..]).current_dir(&self.directory);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command.spawn().unwrap()
    }

    pub fn run(&self, argv: &[&str]) -> Run {
        Run::of(self.start(argv))
    }

    pub fn feed(&self, argv: &[&str], stdin: impl AsRef<[u8]>) -> Run {
        let mut child = self.start(argv);
        // A tool may exit without reading it.
        let _ = child.stdin.as_mut().unwrap().write_all(stdin.as_ref());
        Run::of(child)
    }

    pub fn start_script(&self, script: &str) -> Child {
        self.start(&["osascript", "-l", "JavaScript", "-e", script])
    }

    /// Runs a script with nothing before it.
    pub fn bare(&self, script: &str) -> Run {
        Run::of(self.start_script(script))
    }

    /// Runs a script after the prelude.
    pub fn script(&self, script: &str) -> Run {
        self.bare(&format!("{PRELUDE}\n{script}"))
    }

    /// The value of a script's last expression.
    #[track_caller]
    pub fn eval(&self, script: &str) -> Value {
        let source = Value::from(script);
        self.script(&format!("JSON.stringify(eval({source}) ?? null)"))
            .json()
    }

    pub fn element(&self, label: &str) -> ElementId {
        self.desktop().find(json!({"label": label})).unwrap()[0]
    }

    /// The text of Editor's field.
    pub fn typed(&self) -> String {
        let field = self.element("Name");
        self.desktop().stored_text(field).unwrap()
    }

    pub fn is_checked(&self) -> bool {
        let checkbox = self.element("Wrap");
        self.desktop().peek(checkbox, "AXValue").unwrap().is_on()
    }

    pub fn front_pid(&self) -> i32 {
        self.desktop().frontmost_app().unwrap().pid
    }

    pub fn events_of(&self, kind: &str) -> Vec<Event> {
        self.events()
            .into_iter()
            .filter(|event| event.kind == kind)
            .collect()
    }

    /// The chords of the key events so far.
    pub fn chords(&self) -> Vec<String> {
        self.events_of("key")
            .into_iter()
            .filter_map(|event| event.name)
            .collect()
    }

    #[track_caller]
    pub fn wait_until(&self, holds: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !holds(self) {
            assert!(
                start.elapsed() < Duration::from_secs(60),
                "it never happened"
            );
            thread::sleep(Duration::from_millis(2));
        }
    }
}

impl Deref for Mac {
    type Target = Simulator;

    fn deref(&self) -> &Simulator {
        &self.simulator
    }
}

impl Run {
    pub fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        Self {
            status: output
                .status
                .code()
                .unwrap_or_else(|| -output.status.signal().unwrap()),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// The stdout of a run that succeeded in silence.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!((self.status, self.stderr.as_str()), (0, ""));
        self.stdout
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    #[track_caller]
    pub fn ends(&self, status: i32, message: &str) {
        assert!(
            self.status == status && self.stderr.contains(message),
            "{self:?}"
        );
    }

    #[track_caller]
    pub fn is_not_modelled(&self, what: &str) {
        self.ends(NOT_MODELLED.into(), "simulator: not modelled: ");
        self.ends(NOT_MODELLED.into(), what);
    }

    #[track_caller]
    pub fn crashes(&self) {
        self.ends(-9, "simulator: crashed: ");
    }
}
