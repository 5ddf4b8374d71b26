//! The tools that have a stand-in, and the code that plays each.

use std::str::FromStr;

use serde::Deserialize;

use crate::phone;
use crate::{Invocation, Machine};

/// A tool that the simulator imitates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tool {
    Hs,
    Osascript,
    Cliclick,
    Screencapture,
    ImSelect,
    Open,
    Defaults,
    Axe,
    Xcrun,
    /// Any command on an Android device.
    Android,
}

impl Tool {
    /// Those of a Mac without a phone.
    pub const ALL: [Self; 7] = [
        Self::Hs,
        Self::Osascript,
        Self::Cliclick,
        Self::Screencapture,
        Self::ImSelect,
        Self::Open,
        Self::Defaults,
    ];

    /// The name of its executable.
    pub fn name(self) -> &'static str {
        match self {
            Self::Hs => "hs",
            Self::Osascript => "osascript",
            Self::Cliclick => "cliclick",
            Self::Screencapture => "screencapture",
            Self::ImSelect => "im-select",
            Self::Open => "open",
            Self::Defaults => "defaults",
            Self::Axe => "axe",
            Self::Xcrun => "xcrun",
            Self::Android => "android",
        }
    }

    /// Does what one process of this tool does, and returns its exit status.
    pub(crate) fn run(self, invocation: &mut Invocation, machine: &Machine) -> u8 {
        match self {
            Self::Hs => crate::hs::run(invocation, machine),
            Self::Osascript => crate::osascript::run(invocation, machine),
            Self::Cliclick => crate::cliclick::run(invocation, machine),
            Self::Screencapture => crate::screencapture::run(invocation, machine),
            Self::ImSelect => crate::im_select::run(invocation, machine),
            Self::Open => crate::open::run(invocation, machine),
            Self::Defaults => crate::defaults::run(invocation, machine),
            Self::Android => phone::android::run(invocation, machine),
            Self::Axe | Self::Xcrun => {
                let run = if self == Self::Axe {
                    phone::axe::axe
                } else {
                    phone::axe::xcrun
                };
                let outcome = run(invocation, machine);
                invocation.conclude(outcome)
            }
        }
    }
}

impl FromStr for Tool {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let known = Self::ALL
            .into_iter()
            .chain([Self::Axe, Self::Xcrun])
            .find(|tool| tool.name() == name);
        let known = known.or(phone::android::COMMANDS
            .contains(&name)
            .then_some(Self::Android));
        known.ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            format!("unknown tool `{name}`; choose from {names}")
        })
    }
}
