//! The devices that a command can work on, and the state of each.

use super::store::Store;
use crate::backends::fixture::Fixture;
use crate::backends::ios::wda;
use crate::backends::registry::DeviceKind;
use crate::backends::system::clock::Clock;
use crate::backends::system::storage::newest_first;
use crate::digest::digest;
use crate::environment::{self, variable};
use crate::error::{Code, Error, Result};
use crate::text;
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
    /// With its serial or UDID, if one was given.
    Phone(DeviceKind, Option<String>),
}

impl Device {
    /// From `mac`, `android[:SERIAL]` or `ios[:UDID]`.
    pub fn parse(name: &str) -> Result<Self> {
        let (kind, id) = name
            .trim()
            .split_once(':')
            .map_or((name.trim(), None), |(kind, id)| {
                (kind, Some(id.to_owned()))
            });
        let is_word = |id: &String| {
            !id.is_empty() && !id.starts_with('-') && id.chars().all(|c| c.is_ascii_graphic())
        };
        match (&*kind.to_lowercase(), id) {
            ("mac", None) => Ok(Self::Real),
            ("android", None) => {
                let serial = std::env::var("ANDROID_SERIAL").ok().filter(is_word);
                Ok(Self::Phone(DeviceKind::Android, serial))
            }
            ("android", id) if id.iter().all(is_word) => Ok(Self::Phone(DeviceKind::Android, id)),
            ("ios", id) if id.iter().all(is_word) => Ok(Self::Phone(DeviceKind::Ios, id)),
            _ => Err(Error::usage(format!(
                "unknown device {}; give mac, android, android:SERIAL, ios or ios:UDID",
                text::brief(name)
            ))
            .hint("`macos-agent devices list` shows those that are connected.")),
        }
    }

    /// What [`Self::parse`] takes for it.
    pub fn name(&self) -> String {
        self.id().map_or(self.kind().name().into(), |id| {
            format!("{}:{id}", self.kind().name())
        })
    }

    pub fn id(&self) -> Option<&str> {
        match self {
            Self::Phone(_, id) => id.as_deref(),
            _ => None,
        }
    }

    pub fn kind(&self) -> DeviceKind {
        match self {
            Self::Real => DeviceKind::Mac,
            Self::Phone(kind, _) => *kind,
            Self::Fixture(_) | Self::Scratch => DeviceKind::Fixture,
        }
    }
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
            Device::Phone(kind, id) => {
                let address = (*kind == DeviceKind::Ios)
                    .then(wda::address)
                    .unwrap_or_default();
                let hash = digest(format!("{} {address}", id.as_deref().unwrap_or_default()));
                Store::Folder(environment::state_dir().join(format!("{}-{hash:016x}", kind.name())))
            }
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

    /// `None` on a real device.
    pub fn fixture(&self) -> Result<Option<Arc<Fixture>>> {
        if let Some(fixture) = self.fixture.get() {
            return Ok(Some(fixture.clone()));
        }
        let opened = match &self.device {
            Device::Real | Device::Phone(..) => return Ok(None),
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
