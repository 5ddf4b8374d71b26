//! Starts and stops a simulated Mac, and puts its stand-ins on a child's `PATH`.

use std::ffi::OsString;
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::ops::Deref;
use std::os::unix::fs::symlink;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, OnceLock};
use std::{env, fs, io, thread};

use tempfile::TempDir;

use crate::desktop::Desktop;
use crate::phone::{Phone, adb, android, wda};
use crate::wire::{COUNTERS_COMMAND, PAGE_COMMAND, SOCKET_NAME, SOCKET_VARIABLE};
use crate::{Machine, Options, Tool, server};

/// A running simulator. It dereferences to its [`Machine`]; dropping it kills every tool.
pub struct Simulator {
    machine: Machine,
    binary: PathBuf,
    bin_dir: PathBuf,
    search_path: OsString,
    home: TempDir,
    /// The addresses of a phone's two servers.
    servers: OnceLock<(SocketAddr, Arc<tiny_http::Server>)>,
}

impl Simulator {
    /// Starts one. `binary` is the `macos-agent-sim` executable, to which the stand-ins link.
    pub fn start(binary: &Path, desktop: Desktop, options: Options) -> io::Result<Self> {
        let home = private_directory()?;
        let bin_dir = home.path().join("bin");
        fs::create_dir(&bin_dir)?;
        let listener = UnixListener::bind(bin_dir.join(SOCKET_NAME))?;
        let binary = fs::canonicalize(binary)?;
        let absent = options.without.clone();
        let simulator = Self {
            machine: Machine::new(desktop, options),
            search_path: search_path(&bin_dir, home.path(), &absent)?,
            binary,
            bin_dir,
            home,
            servers: OnceLock::new(),
        };
        for command in [COUNTERS_COMMAND, PAGE_COMMAND] {
            symlink(&simulator.binary, simulator.bin_dir.join(command))?;
        }
        for tool in Tool::ALL {
            simulator.set_installed(tool, !absent.contains(&tool))?;
        }
        let machine = simulator.machine.clone();
        thread::Builder::new().spawn(move || server::serve(&listener, &machine))?;
        Ok(simulator)
    }

    /// The directory of the stand-ins. More executables may be put there.
    pub fn bin_dir(&self) -> &Path {
        &self.bin_dir
    }

    /// Plugs a phone in. Both servers start, on loopback, so that no command looks for a real one.
    pub fn attach(&self, phone: Phone) -> io::Result<()> {
        *self.phone() = phone;
        let (folder, bin_dir) = (self.phone_folder(), self.home.path().join("phone-bin"));
        [&folder, &bin_dir]
            .into_iter()
            .try_for_each(fs::create_dir)?;
        for name in android::COMMANDS {
            symlink(&self.binary, bin_dir.join(name))?;
        }
        for name in ["cat", "rm"] {
            symlink(Path::new("/bin").join(name), bin_dir.join(name))?;
        }
        for tool in [Tool::Axe, Tool::Xcrun] {
            self.set_installed(tool, !self.options().without.contains(&tool))?;
        }
        let socket = self.bin_dir.join(SOCKET_NAME);
        let environment = vec![
            ("PATH", bin_dir.into()),
            ("TMPDIR", folder.clone().into()),
            (SOCKET_VARIABLE, socket.into()),
        ];
        let (adb, wda) = (
            TcpListener::bind("127.0.0.1:0")?,
            Arc::new(tiny_http::Server::http("127.0.0.1:0").map_err(io::Error::other)?),
        );
        let _ = self.servers.set((adb.local_addr()?, wda.clone()));
        let (machine, twin) = (self.machine.clone(), self.machine.clone());
        thread::Builder::new().spawn(move || {
            adb::serve(
                &adb,
                &machine,
                adb::Shell {
                    folder,
                    environment,
                },
            )
        })?;
        thread::Builder::new()
            .spawn(move || wda::serve(&wda, &twin))
            .map(drop)
    }

    /// Where Android's shell runs.
    pub fn phone_folder(&self) -> PathBuf {
        self.home.path().join("phone")
    }

    /// The variables that make a child use the stand-ins.
    pub fn environment(&self) -> Vec<(&'static str, OsString)> {
        let mut variables = vec![
            ("PATH", self.search_path.clone()),
            (SOCKET_VARIABLE, self.bin_dir.join(SOCKET_NAME).into()),
        ];
        if let Some((adb, wda)) = self.servers.get() {
            // Given a numeric address, the client never starts a server of its own.
            variables.push(("ADB_SERVER_SOCKET", format!("tcp:{adb}").into()));
            variables.push((
                "AGENTS_MACOS_AGENT_WDA_URL",
                format!("http://{}", wda.server_addr()).into(),
            ));
        }
        variables
    }

    /// A command that runs with [`Self::environment`].
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.envs(self.environment());
        command
    }

    /// Adds or removes a stand-in. Only [`Options::without`] also hides a real tool of that name.
    pub fn set_installed(&self, tool: Tool, installed: bool) -> io::Result<()> {
        let link = self.bin_dir.join(tool.name());
        match (installed, link.is_symlink()) {
            (true, false) => symlink(&self.binary, link),
            (false, true) => fs::remove_file(link),
            _ => Ok(()),
        }
    }
}

impl Deref for Simulator {
    type Target = Machine;

    fn deref(&self) -> &Machine {
        &self.machine
    }
}

impl Drop for Simulator {
    fn drop(&mut self) {
        self.machine.shut_down();
        // Wakes the accepting thread, which then ends.
        let _ = UnixStream::connect(self.bin_dir.join(SOCKET_NAME));
        if let Some((adb, wda)) = self.servers.get() {
            let _ = TcpStream::connect(adb);
            wda.unblock();
        }
    }
}

pub(crate) fn private_directory() -> io::Result<TempDir> {
    // A socket's path is limited to about 100 bytes.
    let usable =
        Some(env::temp_dir()).filter(|dir| dir.as_os_str().len() < 70 && dir.is_absolute());
    tempfile::Builder::new()
        .prefix("sim")
        .permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700))
        .tempdir_in(usable.unwrap_or_else(|| "/tmp".into()))
}

/// The inherited `PATH` behind `bin_dir`. A directory that holds an absent tool gives way to a mirror without it.
fn search_path(bin_dir: &Path, home: &Path, absent: &[Tool]) -> io::Result<OsString> {
    let mut directories = vec![bin_dir.to_owned()];
    for directory in env::split_paths(&env::var_os("PATH").unwrap_or_default()) {
        if !absent
            .iter()
            .any(|tool| directory.join(tool.name()).exists())
        {
            directories.push(directory);
            continue;
        }
        let mirror = home.join(format!("path-{}", directories.len()));
        fs::create_dir(&mirror)?;
        for entry in fs::read_dir(fs::canonicalize(Path::new(".").join(directory))?)?.flatten() {
            if !absent.iter().any(|tool| entry.file_name() == tool.name()) {
                symlink(entry.path(), mirror.join(entry.file_name()))?;
            }
        }
        directories.push(mirror);
    }
    env::join_paths(directories).map_err(io::Error::other)
}
