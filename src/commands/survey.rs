//! Asks backends how they are, without a prompt, and foresees where the router will end up.

use crate::backends::contract::{Capability, Failure, FailureKind, Hello, Op};
use crate::backends::hammerspoon::Obstacle;
use crate::backends::host;
use crate::error::{Error, Result};
use crate::session::Session;
use crate::session::device::{Device, TOOLS};
use crate::session::router::{OWN_GRANTS, ROUTES};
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
        let fix = match backend {
            OWN_GRANTS => format!(
                "Allow Hammerspoon in System Settings > Privacy & Security > {pane}, then restart it."
            ),
            "fixture" => "Change `machine.host` in the desktop file.".into(),
            _ => host::grant_hint(pane),
        };
        let message = format!("{pane} is not granted to {}", holder(backend));
        let failure = Failure::new(FailureKind::PermissionDenied, message);
        failure.hint(fix).into()
    }
}

/// The app whose grants a backend works with.
pub fn holder(backend: &str) -> String {
    match backend {
        OWN_GRANTS => "Hammerspoon".into(),
        "fixture" => "the fixture desktop".into(),
        _ => host::responsible_app(),
    }
}

/// What a built-in backend serves, whether or not it can be asked.
fn routed_to(backend: &str) -> Vec<Capability> {
    let routes = ROUTES.iter().filter(|(_, names)| names.contains(&backend));
    routes.map(|(capability, _)| *capability).collect()
}

pub struct Survey<'a> {
    session: &'a Session,
    /// As a new command would try them: later calls put a backend that is down last.
    routes: BTreeMap<Capability, Vec<&'a str>>,
    answers: BTreeMap<String, Result<Hello>>,
    /// Why Hammerspoon did not answer.
    pub obstacle: Option<Obstacle>,
}

impl<'a> Survey<'a> {
    /// Asks every backend on some route. No other plugin is run, and on a fixture desktop no tool.
    pub fn new(session: &'a Session) -> Result<Self> {
        let routes =
            ROUTES.map(|(capability, _)| (capability, session.gate.router.route(capability)));
        let mut survey = Self {
            session,
            routes: routes.clone().into(),
            answers: BTreeMap::new(),
            obstacle: None,
        };
        for name in routes.into_iter().flat_map(|(_, names)| names) {
            if !survey.answers.contains_key(name) {
                let answer = survey.ask(name)?;
                survey.answers.insert(name.into(), answer);
            }
            // An interruption is no news about a backend.
            session.clock.fail_if_interrupted()?;
        }
        Ok(survey)
    }

    fn ask(&mut self, name: &str) -> Result<Result<Hello>> {
        let (router, cancel) = (&self.session.gate.router, &self.session.process.cancel);
        let timeout = self.session.gate.call_timeout();
        if name != OWN_GRANTS {
            return Ok(self.session.gate.try_backend(name, &[Op::Hello])?.take());
        }
        let probed = router.hammerspoon()?.probe(timeout, cancel);
        self.obstacle = probed.as_ref().err().cloned();
        Ok(probed.map_err(|obstacle| Failure::from(obstacle).into()))
    }

    pub fn is_real(&self) -> bool {
        self.session.gate.router.selection.device == Device::Real
    }

    /// The backends that would be tried, less those that do not serve the capability at all.
    pub fn order(&self, capability: Capability) -> Vec<&'a str> {
        let route = self.routes.get(&capability).into_iter().flatten().copied();
        let suited = |name: &&str| {
            let is_known = self.hello(name).is_some() || TOOLS.contains(name);
            !is_known || self.capabilities(name).contains(&capability)
        };
        route.filter(suited).collect()
    }

    /// `None` if it was not asked.
    pub fn answer(&self, backend: &str) -> Option<&Result<Hello>> {
        self.answers.get(backend)
    }

    pub fn hello(&self, backend: &str) -> Option<&Hello> {
        self.answer(backend)?.as_ref().ok()
    }

    pub fn capabilities(&self, backend: &str) -> Vec<Capability> {
        let declared = self.hello(backend).map(|hello| hello.capabilities.clone());
        declared.unwrap_or_else(|| routed_to(backend))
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

    /// The backend at which a request would stop, served or not. `None` if all would pass it on.
    pub fn destination(&self, capability: Capability) -> Option<&'a str> {
        let router = &self.session.gate.router;
        self.order(capability).into_iter().find(|name| {
            let hindrance = self.hindrance(name, capability);
            hindrance.is_none_or(|error| !router.may_move_on(name, capability, &error))
        })
    }

    /// The backend that would serve a capability, or why none would.
    pub fn server(&self, capability: Capability) -> Result<&'a str> {
        if let Some(name) = self.destination(capability) {
            return self.hindrance(name, capability).map_or(Ok(name), Err);
        }
        let route = self.order(capability).into_iter();
        let refusals = route.filter_map(|name| self.hindrance(name, capability));
        Err(crate::session::router::most_telling(refusals.collect()))
    }
}
