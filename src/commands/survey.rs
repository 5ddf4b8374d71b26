//! Asks backends how they are, without a prompt, and foresees where the router will end up.

use crate::backends::contract::{Capability, Failure, FailureKind, Hello, Op};
use crate::backends::host;
use crate::backends::registry::{self, CAPABILITIES, DeviceKind};
use crate::error::{Error, Result};
use crate::session::Session;
use crate::session::router::most_telling;
use std::collections::BTreeMap;

/// A privacy permission, named as its pane in System Settings.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Grant {
    Accessibility,
    ScreenRecording,
}

impl Grant {
    pub fn pane(self) -> &'static str {
        match self {
            Self::Accessibility => "Accessibility",
            Self::ScreenRecording => "Screen Recording",
        }
    }

    pub fn needed_for(capability: Capability) -> Option<Self> {
        use Capability::{Ax, Capture, Keys, Pointer, Watch};
        match capability {
            Watch | Ax | Pointer | Keys => Some(Self::Accessibility),
            Capture => Some(Self::ScreenRecording),
            _ => None,
        }
    }

    pub fn held(self, hello: &Hello) -> Option<bool> {
        match self {
            Self::Accessibility => hello.accessibility,
            Self::ScreenRecording => hello.screen_recording,
        }
    }

    /// The failure of a backend that lacks it, with the fix.
    pub fn denied(self, backend: &str) -> Error {
        let pane = self.pane();
        let fix = match registry::traits(backend).own_grants {
            Some(app) => host::grant_hint_for(app, pane),
            None if is_fixture(backend) => "Change `machine.host` in the desktop file.".into(),
            None => host::grant_hint(pane),
        };
        let message = format!("{pane} is not granted to {}", holder(backend));
        let failure = Failure::new(FailureKind::PermissionDenied, message);
        failure.hint(fix).into()
    }
}

/// The app whose grants a backend works with.
pub fn holder(backend: &str) -> String {
    match registry::traits(backend).own_grants {
        Some(app) => app.into(),
        None if is_fixture(backend) => "the fixture desktop".into(),
        None => host::responsible_app(),
    }
}

fn is_fixture(backend: &str) -> bool {
    registry::device(backend) == DeviceKind::Fixture
}

pub struct Survey<'a> {
    session: &'a Session,
    /// As a new command would try them: later calls put a backend that is down last.
    routes: BTreeMap<Capability, Vec<&'a str>>,
    answers: BTreeMap<&'a str, Result<Hello>>,
}

impl<'a> Survey<'a> {
    /// Asks every backend on some route. No other plugin is run, and on a fixture desktop no tool.
    pub fn new(session: &'a Session) -> Result<Self> {
        let routes =
            CAPABILITIES.map(|capability| (capability, session.gate.router.route(capability)));
        let mut answers = BTreeMap::new();
        for &name in routes.iter().flat_map(|(_, names)| names) {
            if !answers.contains_key(name) {
                answers.insert(name, session.gate.try_backend(name, &[Op::Hello])?.take());
            }
            // An interruption is no news about a backend.
            session.clock.fail_if_interrupted()?;
        }
        Ok(Self {
            session,
            routes: routes.into(),
            answers,
        })
    }

    pub fn is_real(&self) -> bool {
        self.session.gate.router.selection.device.kind() != DeviceKind::Fixture
    }

    pub fn is_phone(&self) -> bool {
        self.session.is_phone()
    }

    /// The backends that would be tried, less those that do not serve the capability at all.
    pub fn order(&self, capability: Capability) -> Vec<&'a str> {
        let route = self.routes.get(&capability).into_iter().flatten().copied();
        let suits = |served: &[Capability]| served.contains(&capability);
        route
            .filter(|name| self.capabilities(name).is_none_or(suits))
            .collect()
    }

    /// `None` if it was not asked.
    pub fn answer(&self, backend: &str) -> Option<&Result<Hello>> {
        self.answers.get(backend)
    }

    pub fn hello(&self, backend: &str) -> Option<&Hello> {
        self.answer(backend)?.as_ref().ok()
    }

    /// `None` for a plugin that has not said.
    pub fn capabilities(&self, backend: &str) -> Option<&[Capability]> {
        let declared = self.hello(backend).map(|hello| &hello.capabilities[..]);
        declared.or(registry::find(backend).map(|row| row.capabilities))
    }

    /// Why a request for this capability would fail there.
    pub fn hindrance(&self, backend: &str, capability: Capability) -> Option<Error> {
        let hello = match self.answer(backend)? {
            Ok(hello) => hello,
            Err(error) => return Some(error.clone()),
        };
        let grant = Grant::needed_for(capability)?;
        (grant.held(hello) == Some(false)).then(|| grant.denied(backend))
    }

    /// Follows the route as a request would, with each backend's hindrance for its answer.
    fn follow(&self, capability: Capability) -> (Option<&'a str>, Vec<Error>) {
        let offer = |name| (name, self.hindrance(name, capability));
        self.session
            .gate
            .router
            .follow(self.order(capability), capability, offer)
    }

    /// The backend at which a request would stop, served or not. `None` if all would pass it on.
    pub fn destination(&self, capability: Capability) -> Option<&'a str> {
        self.follow(capability).0
    }

    /// The backend that would serve a capability, or why none would.
    pub fn server(&self, capability: Capability) -> Result<&'a str> {
        match self.follow(capability) {
            (Some(name), _) => self.hindrance(name, capability).map_or(Ok(name), Err),
            (None, refusals) => Err(most_telling(refusals)),
        }
    }
}
