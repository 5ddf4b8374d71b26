//! Which desktop a command works on, and which backend the user asked for.

use super::store::Store;
use crate::backends::fixture::Fixture;
use crate::backends::plugin::{self, Plugin};
use crate::backends::system::storage::newest_first;
use crate::digest::digest;
use crate::environment::{self, variable};
use crate::error::{Error, Result};
use crate::text;
use std::path::Path;
use std::sync::{Arc, OnceLock};

const FILE_PREFIX: &str = "file-";
const DESKTOP_FILES_KEPT: usize = 100;

/// The backends that `auto` chooses among, each of which runs one tool.
pub const TOOLS: [&str; 7] = [
    "hammerspoon",
    "applescript",
    "cliclick",
    "screencapture",
    "im-select",
    "open",
    "defaults",
];

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Device {
    Real,
    Fixture(String),
    /// The `basic` fixture, forgotten when the process ends.
    Scratch,
}

#[derive(Debug, Clone)]
pub struct Selection {
    pub device: Device,
    /// Goes first, and is passed over only for what it cannot do at all.
    pub named: Option<String>,
    /// Goes first too, but is insisted on only for AX.
    pub named_for_ax: Option<String>,
}

impl Selection {
    /// From `--backend`, `--fixture` and the environment. Starts no tool.
    pub fn new(backend: Option<&str>, fixture: Option<&str>) -> Result<Self> {
        let from_variable = |name: &str| {
            let source = format!("AGENTS_MACOS_AGENT_{name}");
            variable(name).map_or(Ok(None), |value| canonical(&value, &source))
        };
        let named = match backend {
            Some(name) => canonical(name, "--backend")?,
            None => from_variable("BACKEND")?,
        };
        let named_for_ax = from_variable("AX_BACKEND")?;
        let is_fixture = |name: &Option<String>| name.as_deref() == Some("fixture");
        let device = match fixture.map(String::from).or_else(|| variable("FIXTURE")) {
            Some(source) => Device::Fixture(source),
            None if environment::test_mode() => Device::Scratch,
            None if is_fixture(&named) || is_fixture(&named_for_ax) => {
                Device::Fixture("basic".into())
            }
            None => Device::Real,
        };
        if device != Device::Real && backend.is_some() && named.is_some() && !is_fixture(&named) {
            return Err(
                Error::usage("--backend cannot be used with a fixture desktop").hint(
                    "Drop --backend; or drop --fixture, AGENTS_MACOS_AGENT_FIXTURE and \
                     AGENTS_MACOS_AGENT_TEST_MODE to work on the real desktop.",
                ),
            );
        }
        Ok(Self {
            device,
            named,
            named_for_ax,
        })
    }
}

/// A backend's own name; `None` for `auto`.
fn canonical(name: &str, source: &str) -> Result<Option<String>> {
    let lower = name.trim().to_lowercase();
    let known = match lower.as_str() {
        "auto" => return Ok(None),
        "hs" => "hammerspoon",
        "jxa" => "applescript",
        tool if tool == "fixture" || TOOLS.contains(&tool) => tool,
        _ if Plugin::find(name).is_some() => name,
        _ => {
            let mut names = vec!["auto".to_owned()];
            names.extend(TOOLS.into_iter().chain(["fixture"]).map(String::from));
            names.extend(plugin::installed());
            let (name, names) = (text::quote(name), names.join(", "));
            return Err(Error::usage(format!(
                "unknown backend {name} in {source}; the known ones are {names}"
            ))
            .hint("A plugin is an executable named macos-agent-backend-NAME on PATH; check `chmod +x`."));
        }
    };
    Ok(Some(known.into()))
}

/// One desktop with what the core remembers about it. Commands in one process share it.
pub struct DesktopState {
    device: Device,
    pub store: Store,
    fixture: OnceLock<Arc<Fixture>>,
}

impl DesktopState {
    pub fn new(device: Device) -> Self {
        let store = match &device {
            Device::Real => Store::Folder(environment::state_dir().join("real")),
            Device::Fixture(source) => {
                let fixtures = environment::state_dir().join("fixture");
                Store::Folder(fixtures.join(folder_name(source)))
            }
            Device::Scratch => Store::Temporary(OnceLock::new()),
        };
        Self {
            device,
            store,
            fixture: OnceLock::new(),
        }
    }

    /// Whether other processes can reach this desktop.
    pub fn is_shared(&self) -> bool {
        self.device != Device::Scratch
    }

    /// `None` on the real desktop.
    pub fn fixture(&self) -> Result<Option<Arc<Fixture>>> {
        if let Some(fixture) = self.fixture.get() {
            return Ok(Some(fixture.clone()));
        }
        let opened = match &self.device {
            Device::Real => return Ok(None),
            Device::Fixture(source) => {
                let folder = self.store.folder()?;
                let fixture = Fixture::new(source, Some(folder.join("desktop.json")));
                fixture.inspect(|_| make_room_for(folder))
            }
            Device::Scratch => Fixture::new("basic", None).map(|fixture| {
                match variable("TEST_INPUT_SOURCE_CURRENT") {
                    Some(id) => fixture.with_input_source(&id),
                    None => fixture,
                }
            }),
        };
        let opened = opened.map_err(|failure| {
            let mut error = Error::from(failure).into_usage().operation("fixture.load");
            error.code = crate::error::Code::InvalidArgs;
            error
        })?;
        Ok(Some(self.fixture.get_or_init(|| Arc::new(opened)).clone()))
    }
}

/// Forgets the desktop files that were changed longest ago, once there are too many.
fn make_room_for(folder: &Path) {
    let Some(fixtures) = folder.parent() else {
        return;
    };
    let mut others = newest_first(fixtures, |name| name.starts_with(FILE_PREFIX));
    others.retain(|other| other != folder);
    for old in others.iter().skip(DESKTOP_FILES_KEPT - 1) {
        let _ = std::fs::remove_dir_all(old);
    }
}

/// Tells desktop files apart by their place, however the path is spelled.
fn folder_name(source: &str) -> String {
    if crate::backends::fixture::model::Desktop::BUILT_IN.contains(&source) {
        return source.into();
    }
    let path = Path::new(source);
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    let hash = digest(path.as_os_str().as_encoded_bytes());
    format!("{FILE_PREFIX}{hash:016x}")
}
