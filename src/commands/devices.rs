//! `devices list`, and the checks of a phone that `preflight` and `selftest` share.

use clap::Args;
use serde::Serialize;

use crate::backends::android::{Android, adb};
use crate::backends::contract::{FailureKind, Hello, Op, Request};
use crate::backends::ios::axe::Axe;
use crate::backends::ios::simctl;
use crate::backends::ios::xctest::{self, Xctest};
use crate::backends::phone::{Attached, tool};
use crate::backends::registry::DeviceKind;
use crate::commands::run::{Kind, Run};
use crate::error::Result;
use crate::output::{self, Outcome, Report, cell};
use crate::read::reader::Reader;
use crate::read::target::Target;
use crate::read::windows::{Listing, WindowQuery};
use crate::read::{capture, plan};
use crate::session::Session;

#[derive(Debug, Args)]
pub struct List {}

#[derive(Serialize)]
struct Listed {
    devices: Vec<Attached>,
    /// Why a tool that is there could not list its devices.
    notes: Vec<String>,
}

impl Run for List {
    fn kind(&self) -> Kind {
        Kind::Other
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let own = |kind: DeviceKind, backend, name: &str| Attached {
            device: kind.name().into(),
            backend,
            name: name.into(),
            state: "ready".into(),
            ready: true,
        };
        let (mut devices, mut notes) = (Vec::new(), Vec::new());
        // On a fixture, no tool is ever started.
        if session.gate.router.selection.device.kind() == DeviceKind::Fixture {
            devices.push(own(DeviceKind::Fixture, "fixture", "a fixture desktop"));
            return Listed { devices, notes }.outcome();
        }
        devices.extend(which::which("osascript").map(|_| own(DeviceKind::Mac, "auto", "this Mac")));
        let (request, cancel) = (
            || Request::new(Vec::new(), session.gate.call_timeout()),
            session.clock.cancel(),
        );
        for listed in [
            adb::devices(tool::<Android>(&request(), &cancel)),
            xctest::attached(tool::<Xctest>(&request(), &cancel)),
            simctl::booted(tool::<Axe>(&request(), &cancel)),
        ] {
            match listed {
                Ok(found) => devices.extend(found),
                Err(failure) if failure.kind == FailureKind::Missing => notes.push(format!(
                    "{failure}. {}",
                    failure.hint.as_deref().unwrap_or_default()
                )),
                Err(failure) => notes.push(failure.message),
            }
        }
        session.clock.fail_if_interrupted()?;
        Listed { devices, notes }.outcome()
    }
}

impl Report for Listed {
    fn text(&self) -> String {
        let row = |one: &Attached| {
            [&one.device, one.backend, &one.state, &one.name]
                .map(cell)
                .join("\t")
        };
        let notes = self
            .notes
            .iter()
            .map(|note| format!("note: {}", cell(note)));
        output::lines(self.devices.iter().map(row).chain(notes))
    }
}

/// An id, a label, and the check, which says what is well.
pub type PhoneCheck = (&'static str, &'static str, fn(&Session) -> Result<String>);

/// The others need the first. They only look, since a phone has no window of ours to act on.
pub const PHONE_CHECKS: [PhoneCheck; 3] = [
    ("device", "Device", |session| {
        let version = session.gate.ask::<Hello>(Op::Hello)?.version;
        let name = session.gate.router.selection.device.name();
        Ok(format!(
            "{name} answers{}",
            version
                .map(|version| format!(", with version {version}"))
                .unwrap_or_default()
        ))
    }),
    ("capture", "Screenshot", |session| {
        let listing = Listing::read(session, None)?;
        let image =
            capture::window(session, &listing, listing.find(&WindowQuery::default())?)?.image;
        Ok(format!("{}x{} pixels", image.width(), image.height()))
    }),
    ("read", "Screen", |session| {
        let reading = Reader::new(session, Target::default()).read(&plan::front(None))?;
        Ok(format!("{} elements", reading.tree.len()))
    }),
];
