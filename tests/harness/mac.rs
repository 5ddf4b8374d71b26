//! One test's Mac: a desktop, a route to it, and a home of its own.

use super::{Json, PRODUCT, Run, Source, binaries};
use macos_agent_sim::desktop::Desktop;
use macos_agent_sim::{Options, Simulator, Tool};
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::{env, fs};
use tempfile::TempDir;

/// Long enough that a busy machine fails no test. A test of a timeout sets its own.
pub const PATIENCE_MS: u64 = 60_000;

/// How the product reaches the desktop.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Route {
    Fixture,
    Hammerspoon,
    Jxa,
    /// No backend is named.
    Auto,
    /// Through the plugin `relay`, which hands each request to a fixture backend of its own.
    Plugin,
}

impl Route {
    pub fn named(name: &str) -> Self {
        match name {
            "fixture" => Self::Fixture,
            "hammerspoon" => Self::Hammerspoon,
            "jxa" => Self::Jxa,
            "auto" => Self::Auto,
            "plugin" => Self::Plugin,
            _ => panic!("there is no route {name}"),
        }
    }

    /// The name that `--backend` takes.
    pub fn backend(self) -> &'static str {
        match self {
            Self::Fixture => "fixture",
            Self::Hammerspoon => "hammerspoon",
            Self::Jxa => "applescript",
            Self::Auto => "auto",
            Self::Plugin => "relay",
        }
    }

    /// The tool that serves a route that uses tools.
    pub fn tool(self) -> Tool {
        match self {
            Self::Jxa => Tool::Osascript,
            _ => Tool::Hs,
        }
    }

    /// Whether the desktop is the simulator's, and so whether its faults and hooks apply.
    pub fn uses_tools(self) -> bool {
        !matches!(self, Self::Fixture | Self::Plugin)
    }
}

pub struct Mac {
    pub route: Route,
    /// Runs on every route, so that a test can see that no tool was started. It has `inject`,
    /// `before_ax_call`, `set_options`, `set_installed`, `counters`, `spawns` and `prompts`.
    pub sim: Simulator,
    /// The desktop's built-in name or file.
    pub source: String,
    dir: TempDir,
    pub(super) has_virtual_clock: bool,
    pub(super) fixture_folder: OnceLock<OsString>,
}

impl Mac {
    pub fn new(route: Route, desktop: impl Into<Source>) -> Self {
        let dir = tempfile::tempdir().unwrap();
        let source = match desktop.into() {
            Source::Named(name) => name,
            Source::Inline(desktop) => {
                let file = dir.path().join("desktop.json");
                fs::write(&file, desktop.to_string()).unwrap();
                file
            }
        };
        let desktop = match route.uses_tools() {
            true => Desktop::load(&source).unwrap_or_else(|error| panic!("{error}")),
            false => Desktop::default(),
        };
        let options = Options::from_json(desktop.tools()).unwrap();
        let mac = Self {
            route,
            sim: Simulator::start(&binaries::simulator(), desktop, options).unwrap(),
            source: source.to_str().unwrap().into(),
            dir,
            has_virtual_clock: route == Route::Fixture,
            fixture_folder: OnceLock::new(),
        };
        if route == Route::Plugin {
            let (home, source) = (mac.fixture_home(), &mac.source);
            let script = format!(
                "unset AGENTS_MACOS_AGENT_BACKEND\n\
                 AGENT_HOME='{}' exec '{PRODUCT}' --fixture '{source}' backends serve",
                home.display()
            );
            mac.install("macos-agent-backend-relay", &script);
        }
        mac
    }

    /// On the fixture route, sleeping takes no time. A test needs this if it sends a signal, runs
    /// commands side by side or changes the desktop during one.
    pub fn in_real_time(mut self) -> Self {
        self.has_virtual_clock = false;
        self
    }

    /// A path in the private folder where commands run.
    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }

    /// `AGENT_HOME`.
    pub fn home(&self) -> PathBuf {
        self.path("agent-home")
    }

    /// The `AGENT_HOME` of the process that keeps the fixture desktop.
    pub(super) fn fixture_home(&self) -> PathBuf {
        match self.route {
            Route::Plugin => self.path("plugin-home"),
            _ => self.home(),
        }
    }

    /// Puts a shell script on the product's `PATH`, in place of any stand-in of that name.
    pub fn install(&self, name: &str, script: &str) {
        // A file that this process had open for writing while another thread forked could not be run.
        let write = r#"rm -f "$0" && printf '%s\n' "$1" > "$0" && chmod +x "$0""#;
        let status = Command::new("/bin/sh")
            .args(["-c", write])
            .arg(self.sim.bin_dir().join(name))
            .arg(format!("#!/bin/sh\nPATH=$PATH:/usr/bin:/bin\n{script}"))
            .status();
        assert!(status.unwrap().success());
    }

    /// A program on this Mac. Only the stand-ins are on its `PATH`, so no real tool can run.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(env::vars_os().filter(|(name, _)| name == "LLVM_PROFILE_FILE"))
            .envs(self.sim.environment())
            .env("PATH", self.sim.bin_dir())
            .env("HOME", self.dir.path())
            .env("AGENT_HOME", self.home())
            .env("AGENTS_MACOS_AGENT_TIMEOUT_MS", PATIENCE_MS.to_string())
            .current_dir(self.dir.path())
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        if self.has_virtual_clock {
            command.env("AGENTS_MACOS_AGENT_VIRTUAL_CLOCK", "1");
        }
        match self.route {
            Route::Auto => &mut command,
            Route::Fixture => command.env("AGENTS_MACOS_AGENT_FIXTURE", &self.source),
            route => command.env("AGENTS_MACOS_AGENT_BACKEND", route.backend()),
        };
        command
    }

    /// The product, ready to start.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(PRODUCT);
        command.args(args);
        command
    }

    /// The same for a command line, split as a shell would split it.
    pub fn command_line(&self, line: &str) -> Command {
        let mut command = self.program(PRODUCT);
        command.args(shlex::split(line).expect("the quotes are balanced"));
        command
    }

    pub fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command_line(line))
    }

    pub fn run_args(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(args))
    }

    pub fn run_with_stdin(&self, args: &[&str], stdin: impl AsRef<[u8]>) -> Run {
        let mut command = assert_cmd::Command::from_std(self.command(args));
        command.write_stdin(stdin.as_ref()).output().unwrap().into()
    }

    /// The `result` of a command line that must succeed.
    #[track_caller]
    pub fn result(&self, line: &str) -> Json {
        self.run(&format!("--format json {line}")).json()["result"].take()
    }

    /// The `error` of a command line that must fail.
    #[track_caller]
    pub fn error(&self, line: &str) -> Json {
        self.run(&format!("--error-format json {line}")).error()
    }
}
