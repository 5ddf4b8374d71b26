//! Which device a command works on, and which of its backends the user asked for.

use std::collections::BTreeSet;
use std::time::Duration;

use super::device::Device;
use crate::backends::android::{Android, adb};
use crate::backends::contract::{Capability, Request};
use crate::backends::phone;
use crate::backends::plugin::{self, Plugin};
use crate::backends::registry::{self, DeviceKind};
use crate::backends::system::process::Cancel;
use crate::environment::{self, variable};
use crate::error::{Error, Result};
use crate::text;

/// Enough for `adb` to start its server.
const LISTING: Duration = Duration::from_secs(15);

#[derive(Debug, Clone)]
pub struct Selection {
    pub device: Device,
    /// Goes first, and is passed over only for what it cannot do at all.
    pub named: Option<String>,
    /// Goes first too, but is insisted on only for AX.
    pub named_for_ax: Option<String>,
}

impl Selection {
    /// From `--backend`, `--fixture`, `--device` and the environment. Starts no tool.
    pub fn new(backend: Option<&str>, fixture: Option<&str>, device: Option<&str>) -> Result<Self> {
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
        let flagged = device.map(Device::parse).transpose()?;
        let device = match fixture.map(String::from).or_else(|| variable("FIXTURE")) {
            Some(source) => Device::Fixture(source),
            None if environment::test_mode() => Device::Scratch,
            None if is_fixture(&named) || is_fixture(&named_for_ax) => {
                Device::Fixture("basic".into())
            }
            None => match &flagged {
                Some(device) => device.clone(),
                None => variable("DEVICE").map_or(Ok(Device::Real), |name| Device::parse(&name))?,
            },
        };
        let on_fixture = |flag: &str| {
            Error::usage(format!("{flag} cannot be used with a fixture desktop")).hint(format!(
                "Drop {flag}; or drop --fixture, AGENTS_MACOS_AGENT_FIXTURE and \
                 AGENTS_MACOS_AGENT_TEST_MODE to work on the real desktop."
            ))
        };
        if flagged.is_some_and(|flagged| flagged != device) {
            return Err(on_fixture("--device"));
        }
        // A variable that names a phone's backend must not let a command fall to the Mac.
        let is_foreign = |name: &&str| {
            let kind = registry::device(name);
            kind != device.kind()
                && (backend.is_some() || (kind.is_phone() && device == Device::Real))
        };
        if let Some(name) = named.as_deref().filter(is_foreign) {
            return Err(match device.kind() {
                DeviceKind::Fixture => on_fixture("--backend"),
                _ => {
                    let own = registry::device(name).name();
                    Error::usage(format!(
                        "the backend `{name}` does not drive {}",
                        device.name()
                    ))
                    .hint(format!("Give `--device {own}`, or drop the backend."))
                }
            });
        }
        Ok(Self {
            device,
            named,
            named_for_ax,
        })
    }

    /// Finds the serial of the only Android device, so that its refs and its turn are the same however it
    /// is named. If there is no such device, its backend will say why.
    pub fn identify(&mut self, cancel: &Cancel) {
        if let Device::Phone(DeviceKind::Android, serial @ None) = &mut self.device {
            let request = Request::new(Vec::new(), LISTING);
            if let Ok([only]) = adb::devices(phone::tool::<Android>(&request, cancel)).as_deref() {
                *serial = Some(only.id().into());
            }
        }
    }

    /// The device's backends for a capability, in the order in which they are tried: the named ones
    /// first, and those that are `down` last.
    pub fn route(&self, capability: Capability, down: &BTreeSet<String>) -> Vec<&str> {
        let kind = self.device.kind();
        // A phone's backend gets every request, and says itself what it cannot do.
        let rows = registry::rows_of(kind)
            .filter(|row| kind.is_phone() || row.capabilities.contains(&capability));
        let mut auto: Vec<&str> = rows.map(|row| row.name).collect();
        auto.sort_by_key(|name| down.contains(*name));
        let named = [&self.named, &self.named_for_ax];
        let mut names = Vec::new();
        for name in named.into_iter().flatten().map(String::as_str).chain(auto) {
            if registry::device(name) == kind && !names.contains(&name) {
                names.push(name);
            }
        }
        // A phone's backends see different trees, so one never stands in for another.
        names.truncate(if kind.is_phone() { 1 } else { usize::MAX });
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
