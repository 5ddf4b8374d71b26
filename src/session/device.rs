//! Which device a command works on, which of its backends the user asked for, and its state.

use super::store::Store;
use crate::backends::contract::Capability;
use crate::backends::fixture::Fixture;
use crate::backends::plugin::{self, Plugin};
use crate::backends::registry::{self, DeviceKind};
use crate::backends::system::clock::Clock;
use crate::backends::system::storage::newest_first;
use crate::digest::digest;
use crate::environment::{self, variable};
use crate::error::{Code, Error, Result};
use crate::text;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, OnceLock};

const FILE_PREFIX: &str = "file-";
const DESKTOP_FILES_KEPT: usize = 100;

/// What a command drives. Each has its own backends, state and turn.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Device {
    Real,
    Fixture(String),
    /// The `basic` fixture, forgotten when the process ends.
    Scratch,
}

impl Device {
    pub fn kind(&self) -> DeviceKind {
        match self {
            Self::Real => DeviceKind::Mac,
            Self::Fixture(_) | Self::Scratch => DeviceKind::Fixture,
        }
    }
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
        let is_fixture = |name: &Option<String>| {
            name.as_deref().map(registry::device) == Some(DeviceKind::Fixture)
        };
        let device = match fixture.map(String::from).or_else(|| variable("FIXTURE")) {
            Some(source) => Device::Fixture(source),
            None if environment::test_mode() => Device::Scratch,
            None if is_fixture(&named) || is_fixture(&named_for_ax) => {
                Device::Fixture("basic".into())
            }
            None => Device::Real,
        };
        let is_foreign = |name| registry::device(name) != device.kind();
        if backend.is_some() && named.as_deref().is_some_and(is_foreign) {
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

    /// The device's backends for a capability, in the order in which they are tried: the named ones
    /// first, and those that are `down` last.
    pub fn route(&self, capability: Capability, down: &BTreeSet<String>) -> Vec<&str> {
        let kind = self.device.kind();
        let rows = registry::rows_of(kind).filter(|row| row.capabilities.contains(&capability));
        let mut auto: Vec<&str> = rows.map(|row| row.name).collect();
        auto.sort_by_key(|name| down.contains(*name));
        let named = [&self.named, &self.named_for_ax];
        let mut names = Vec::new();
        for name in named.into_iter().flatten().map(String::as_str).chain(auto) {
            if registry::device(name) == kind && !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }
}

/// A backend's own name; `None` for `auto`.
fn canonical(name: &str, source: &str) -> Result<Option<String>> {
    let lower = name.trim().to_lowercase();
    let known = match registry::find(&lower) {
        Some(row) => row.name,
        _ if lower == "auto" => return Ok(None),
        _ if Plugin::find(name).is_some() => name,
        _ => {
            let mut names = vec!["auto".to_owned()];
            names.extend(registry::ROWS.iter().map(|row| row.name.into()));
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
    pub clock: Clock,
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
        let clock = match &store {
            // Tools and real apps keep real time, whatever we do.
            _ if device.kind() != DeviceKind::Fixture => Clock::Real,
            _ if !environment::is_on("VIRTUAL_CLOCK") => Clock::Real,
            Store::Folder(folder) => Clock::new_virtual(Some(folder)),
            Store::Temporary(_) => Clock::new_virtual(None),
        };
        Self {
            device,
            store,
            clock,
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
            error.code = Code::InvalidArgs;
            error
        })?;
        let opened = opened.with_clock(self.clock.clone());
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
        super::store::forget_folder(old);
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
