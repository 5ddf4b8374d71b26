//! One row for each built-in backend. A new backend is a folder of its own and a row here.

use super::Backend;
use super::android::Android;
use super::contract::Capability::{self, *};
use super::fixture::Fixture;
use super::hammerspoon::Hammerspoon;
use super::ios::axe::Axe;
use super::ios::xctest::Xctest;
use super::jxa::Jxa;
use super::phone::Phone;
use super::tools::{cliclick, defaults, im_select, open, screencapture};
use std::path::Path;
use std::sync::Arc;

/// What a backend drives. A request never moves on to a backend of another kind of device.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum DeviceKind {
    Mac,
    Fixture,
    Android,
    Ios,
}

impl DeviceKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Mac => "mac",
            Self::Fixture => "fixture",
            Self::Android => "android",
            Self::Ios => "ios",
        }
    }

    pub fn is_phone(self) -> bool {
        matches!(self, Self::Android | Self::Ios)
    }
}

pub struct Row {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub device: DeviceKind,
    pub capabilities: &'static [Capability],
    pub traits: Traits,
    /// Starts no tool. `None` if the device lacks what the backend needs.
    pub open: fn(Setup) -> Option<Arc<dyn Backend>>,
}

/// How a backend differs from the usual, which is also what a plugin is taken to be.
#[derive(Debug, Clone, Copy)]
pub struct Traits {
    /// The app whose grants it works with, if that is not the one that runs macos-agent. What one of
    /// the other backends is denied, all of them are.
    pub own_grants: Option<&'static str>,
    /// Cannot see the windows on other Spaces.
    pub one_space: bool,
    /// Sends events without being able to check anything first.
    pub blind: bool,
    /// Has a second way behind the calls that are least certain, and takes `avoid`.
    pub has_two_ways: bool,
    /// Its device is in order without it.
    pub optional: bool,
    /// Its name ends the `operation` of a failed `ax` command, as in the original tool.
    pub signs_ax_failures: bool,
    /// It reads a screen only once that has been quiet for a second.
    pub awaits_quiet: bool,
}

/// What a device gives its backends.
pub struct Setup<'a> {
    /// The device's state, if other processes share it.
    pub folder: Option<&'a Path>,
    pub fixture: Option<Arc<Fixture>>,
    /// The serial or UDID of a phone, if it is known.
    pub phone: Option<String>,
    /// The command acts, so its calls go before those of commands that only look.
    pub is_urgent: bool,
}

#[rustfmt::skip]
pub const CAPABILITIES: [Capability; 14] = [
    Watch, Ax, Capture, Pointer, Keys, Clipboard, InputSource, Activate, Open, Defaults, Installed, Windows, Apps, Ocr,
];

const OF_A_PHONE: &[Capability] = &[Ax, Capture, Pointer, Keys, Activate, Open, Windows, Apps];

const USUAL: Traits = Traits {
    own_grants: None,
    one_space: false,
    blind: false,
    has_two_ways: false,
    optional: false,
    signs_ax_failures: false,
    awaits_quiet: false,
};

/// In the order in which `auto` tries them.
#[rustfmt::skip]
pub static ROWS: &[Row] = &[
    Row {
        name: "hammerspoon",
        aliases: &["hs"],
        device: DeviceKind::Mac,
        capabilities: &[Watch, Ax, Pointer, Keys, Clipboard, InputSource, Activate, Windows, Apps],
        traits: Traits {
            own_grants: Some("Hammerspoon"),
            one_space: true,
            has_two_ways: true,
            optional: true,
            signs_ax_failures: true,
            ..USUAL
        },
        open: |setup| {
            let lock_file = setup.folder?.join("hammerspoon.lock");
            Some(Arc::new(Hammerspoon::new(lock_file, setup.is_urgent)))
        },
    },
    Row {
        name: "applescript",
        aliases: &["jxa"],
        device: DeviceKind::Mac,
        capabilities: &[Ax, Pointer, Keys, Clipboard, InputSource, Activate, Installed, Windows, Apps, Ocr],
        traits: Traits { has_two_ways: true, ..USUAL },
        open: |_| Some(Arc::new(Jxa)),
    },
    Row {
        name: "cliclick",
        aliases: &[],
        device: DeviceKind::Mac,
        capabilities: &[Pointer, Keys],
        traits: Traits { blind: true, optional: true, ..USUAL },
        open: |_| Some(Arc::new(cliclick::Cliclick::default())),
    },
    Row {
        name: "screencapture",
        aliases: &[],
        device: DeviceKind::Mac,
        capabilities: &[Capture],
        traits: USUAL,
        open: |_| Some(Arc::new(screencapture::Screencapture::default())),
    },
    Row {
        name: "im-select",
        aliases: &[],
        device: DeviceKind::Mac,
        capabilities: &[InputSource],
        traits: Traits { optional: true, ..USUAL },
        open: |_| Some(Arc::new(im_select::ImSelect)),
    },
    Row {
        name: "open",
        aliases: &[],
        device: DeviceKind::Mac,
        capabilities: &[Open],
        traits: USUAL,
        open: |_| Some(Arc::new(open::Open)),
    },
    Row {
        name: "defaults",
        aliases: &[],
        device: DeviceKind::Mac,
        capabilities: &[Defaults],
        traits: USUAL,
        open: |_| Some(Arc::new(defaults::Defaults)),
    },
    Row {
        name: "tesseract",
        aliases: &[],
        device: DeviceKind::Mac,
        capabilities: &[Ocr],
        traits: Traits { optional: true, ..USUAL },
        open: |_| Some(Arc::new(super::tools::tesseract::Tesseract)),
    },
    Row {
        name: "fixture",
        aliases: &[],
        device: DeviceKind::Fixture,
        capabilities: &CAPABILITIES,
        traits: USUAL,
        open: |setup| Some(setup.fixture?),
    },
    Row {
        name: "adb",
        aliases: &[],
        device: DeviceKind::Android,
        capabilities: &[Ax, Capture, Pointer, Keys, Activate, Open, Defaults, Installed, Windows, Apps],
        traits: Traits { awaits_quiet: true, ..USUAL },
        open: |setup| {
            let saved_scales = setup.folder?.join("animation-scales.json");
            Some(Arc::new(Phone::new(Android::new(setup.phone, saved_scales))))
        },
    },
    Row {
        name: "xctest",
        aliases: &[],
        device: DeviceKind::Ios,
        capabilities: OF_A_PHONE,
        traits: USUAL,
        open: |setup| Some(Arc::new(Phone::new(Xctest::new(setup.phone)))),
    },
    Row {
        name: "ax",
        aliases: &[],
        device: DeviceKind::Ios,
        capabilities: OF_A_PHONE,
        traits: USUAL,
        open: |setup| Some(Arc::new(Phone::new(Axe::new(setup.phone)))),
    },
];

/// The built-in backend with this name or alias.
pub fn find(name: &str) -> Option<&'static Row> {
    let mut rows = ROWS.iter();
    rows.find(|row| row.name == name || row.aliases.contains(&name))
}

/// Of any backend, built in or a plugin.
pub fn traits(name: &str) -> Traits {
    find(name).map_or(USUAL, |row| row.traits)
}

/// Of any backend. A plugin drives the Mac.
pub fn device(name: &str) -> DeviceKind {
    find(name).map_or(DeviceKind::Mac, |row| row.device)
}

pub fn rows_of(device: DeviceKind) -> impl Iterator<Item = &'static Row> {
    ROWS.iter().filter(move |row| row.device == device)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_leads_to_its_own_row_and_backend() {
        for row in ROWS {
            for name in row.aliases.iter().chain([&row.name]) {
                assert!(std::ptr::eq(find(name).unwrap(), row), "{name}");
            }
            let setup = Setup {
                phone: None,
                folder: Some(Path::new("unused")),
                fixture: Some(Arc::new(Fixture::new("basic", None).unwrap())),
                is_urgent: false,
            };
            assert_eq!((row.open)(setup).unwrap().name(), row.name);
        }
    }

    #[test]
    fn the_mac_has_a_backend_for_every_capability() {
        for capability in CAPABILITIES {
            let mut rows = rows_of(DeviceKind::Mac);
            assert!(rows.any(|row| row.capabilities.contains(&capability)));
        }
    }
}
