//! `backends list`.

use super::run::{Kind, Run};
use super::survey::Survey;
use crate::backends::contract::Capability;
use crate::backends::plugin;
use crate::backends::registry::{self, CAPABILITIES, DeviceKind};
use crate::error::{Error, Result};
use crate::hint::Hint;
use crate::output::{self, Outcome, Report, cell, word};
use crate::session::Session;
use clap::Args;
use serde::Serialize;

#[derive(Args)]
pub struct List {}

/// Why something cannot be used, or was not tried.
#[derive(Serialize)]
struct Why {
    reason: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<String>,
}

impl From<Error> for Why {
    fn from(error: Error) -> Self {
        Self {
            reason: error.message,
            hint: error.hints.first().map(Hint::to_string),
        }
    }
}

#[derive(Serialize)]
struct Standing {
    name: String,
    plugin: bool,
    /// Null if it was not run.
    usable: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<String>,
    capabilities: Vec<Capability>,
    #[serde(flatten)]
    why: Option<Why>,
}

impl Standing {
    fn new(survey: &Survey, name: &str) -> Self {
        let capabilities = survey.capabilities(name).unwrap_or_default();
        let answer = survey.answer(name);
        let hindrance = |capability: &Capability| survey.hindrance(name, *capability);
        let silence = answer.and_then(|answer| answer.clone().err());
        let problem = silence.or_else(|| capabilities.iter().find_map(hindrance));
        let (usable, why) = match (answer, registry::device(name)) {
            (Some(_), _) => (Some(problem.is_none()), problem),
            (None, DeviceKind::Fixture) => (Some(true), None),
            (None, kind) if survey.is_real() && (kind.is_phone() || survey.is_phone()) => {
                let hint = format!(
                    "Run `macos-agent --device {} --backend {name} backends list`.",
                    kind.name()
                );
                (None, Some(Error::failed("it is not selected").hint(hint)))
            }
            (None, _) if survey.is_real() => {
                let unnamed = Error::failed("a plugin is run only when it is named");
                let hint = format!("Run `macos-agent --backend {name} backends list`.");
                (None, Some(unnamed.hint(hint)))
            }
            (None, _) => (None, Some(Error::failed("a fixture desktop is selected"))),
        };
        Self {
            name: name.into(),
            plugin: registry::find(name).is_none(),
            usable,
            version: survey.hello(name).and_then(|hello| hello.version.clone()),
            capabilities: capabilities.into(),
            why: why.map(Why::from),
        }
    }
}

#[derive(Serialize)]
struct Route {
    capability: Capability,
    /// The one that would serve it now.
    backend: Option<String>,
    /// Those that would be tried.
    order: Vec<String>,
    #[serde(flatten)]
    why: Option<Why>,
}

impl Route {
    fn new(survey: &Survey, capability: Capability) -> Self {
        let order = survey.order(capability).into_iter();
        let server = survey.server(capability);
        Self {
            capability,
            backend: server.as_ref().ok().map(|name| (*name).into()),
            order: order.map(String::from).collect(),
            why: server.err().map(Why::from),
        }
    }
}

#[derive(Serialize)]
struct Backends {
    backends: Vec<Standing>,
    routes: Vec<Route>,
}

impl Run for List {
    fn kind(&self) -> Kind {
        Kind::Other
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let survey = Survey::new(session)?;
        let built_in: Vec<&str> = registry::ROWS.iter().map(|row| row.name).collect();
        let mut plugins = plugin::installed();
        plugins.retain(|name| !built_in.contains(&name.as_str()));
        let names = built_in.iter().copied();
        let names = names.chain(plugins.iter().map(String::as_str));
        let standing = |name| Standing::new(&survey, name);
        let route = |capability| Route::new(&survey, capability);
        Backends {
            backends: names.map(standing).collect(),
            routes: CAPABILITIES.map(route).into(),
        }
        .outcome()
    }
}

impl Report for Backends {
    fn text(&self) -> String {
        let backends = self.backends.iter().map(|backend| {
            let state = match backend.usable {
                Some(true) => "usable",
                Some(false) => "unusable",
                None => "not run",
            };
            let detail = match &backend.why {
                Some(Why { reason, hint }) => {
                    format!("{reason}. {}", hint.as_deref().unwrap_or(""))
                }
                None => backend.version.clone().unwrap_or_default(),
            };
            let line = format!("  {:<14} {state:<9} {}", backend.name, cell(detail));
            line.trim_end().to_owned()
        });
        let routes = self.routes.iter().map(|route| {
            let server = route.backend.as_deref().unwrap_or("none");
            let (capability, order) = (word(&route.capability), route.order.join(", "));
            format!("  {capability:<14} {server:<14} (order: {order})")
        });
        let backends = output::lines(backends);
        format!("backends:\n{backends}\nroutes:\n{}", output::lines(routes))
    }
}
