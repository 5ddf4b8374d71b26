//! The `xctest` backend: an iPhone or a simulator, through WebDriverAgent.

use std::sync::OnceLock;

use base64::prelude::*;
use serde_json::{Value as Json, json};

use super::{simctl, tree, wda};
use crate::backends::contract::{App, Failure, FailureKind, Frame};
use crate::backends::phone::markup::Tag;
use crate::backends::phone::screen::{self, Screen};
use crate::backends::phone::view::{FIELD, View};
use crate::backends::phone::{Attached, Driver, Focus, Point, unread};
use crate::backends::tools::Tool;

/// What types each of [`Xctest::KEYS`] after `home`.
const KEY_TEXTS: [&str; 4] = ["\n", "\u{8}", "\t", " "];

pub fn attached(tool: Tool) -> Result<Vec<Attached>, Failure> {
    let status = wda::request(tool, "/status", None)?["value"].take();
    let ready = status["ready"] != false;
    Ok(vec![Attached {
        device: "ios".into(),
        backend: Xctest::NAME,
        name: format!("WebDriverAgent at {}", wda::address()),
        state: if ready { "ready" } else { "starting" }.into(),
        ready,
    }])
}

pub struct Xctest {
    wanted: Option<String>,
    /// How the paths of its session begin.
    session: OnceLock<String>,
}

impl Xctest {
    pub fn new(wanted: Option<String>) -> Self {
        Self {
            wanted,
            session: OnceLock::new(),
        }
    }

    /// A new session would end another tool's, and could quit its app.
    fn session(&self, tool: Tool) -> Result<&str, Failure> {
        if let Some(session) = self.session.get() {
            return Ok(session);
        }
        let mut envelope = wda::request(tool, "/status", None)?;
        self.require_device(tool, &envelope["value"])?;
        if !envelope["sessionId"].is_string() {
            envelope = wda::request(tool, "/session", Some(json!({"capabilities": {}})))?;
        }
        let session = format!(
            "/session/{}",
            envelope["sessionId"].as_str().unwrap_or_default()
        );
        // A session that is bound to an app would hide the system's prompts. An old version lacks the setting.
        let settings = json!({"settings": {"respectSystemAlerts": true}});
        let _ = wda::request(tool, &format!("{session}/appium/settings"), Some(settings));
        Ok(self.session.get_or_init(|| session))
    }

    /// WebDriverAgent never says which device it runs on, so a UDID can be honoured only for the one simulator.
    fn require_device(&self, tool: Tool, status: &Json) -> Result<(), Failure> {
        let Some(wanted) = &self.wanted else {
            return Ok(());
        };
        let is_simulator = status["ios"]["simulatorVersion"].is_string();
        match &is_simulator
            .then(|| simctl::booted(tool).ok())
            .flatten()
            .unwrap_or_default()[..]
        {
            [only] if only.id().eq_ignore_ascii_case(wanted) => Ok(()),
            _ => Err(Failure::new(
                FailureKind::Unavailable,
                format!(
                    "the WebDriverAgent at {} is not known to drive ios:{wanted}",
                    wda::address()
                ),
            )
            .hint(format!(
                "Choose the device by its address: set {}, and give `--device ios`.",
                wda::VARIABLE
            ))),
        }
    }

    /// In a path, `~` stands for the session.
    fn ask(&self, tool: Tool, path: &str, body: Option<Json>) -> Result<Json, Failure> {
        let session = self.session(tool).map_err(Failure::undispatched)?;
        Ok(wda::request(tool, &path.replacen('~', session, 1), body)?["value"].take())
    }

    fn post(&self, tool: Tool, path: &str, body: Json) -> Result<(), Failure> {
        self.ask(tool, path, Some(body)).map(drop)
    }

    /// The path of the element that has the keyboard's focus.
    fn active(&self, tool: Tool) -> Result<String, Failure> {
        let element = self.ask(tool, "~/element/active", None)?;
        Ok(format!(
            "~/element/{}",
            element["ELEMENT"].as_str().unwrap_or_default()
        ))
    }

    fn focused_frame(&self, tool: Tool) -> Option<Frame> {
        serde_json::from_value(
            self.ask(tool, &(self.active(tool).ok()? + "/rect"), None)
                .ok()?,
        )
        .ok()
    }
}

impl Driver for Xctest {
    const NAME: &str = "xctest";
    const PROGRAM: &str = "WebDriverAgent";
    const INSTALL: &str = wda::START;
    const KEYS: &[&str] = &["home", "return", "delete", "tab", "space"];
    const TYPES_UNICODE: bool = true;

    fn hello(&self, tool: Tool) -> Result<Option<String>, Failure> {
        Ok(self.ask(tool, "/status", None)?["os"]["version"]
            .as_str()
            .map(String::from))
    }

    fn dump(&self, tool: Tool) -> Result<Screen, Failure> {
        let source = self.ask(tool, "/source?format=xml", None)?;
        let screen =
            Tag::parse(source.as_str().unwrap_or_default()).and_then(|root| tree::screen(&root));
        let mut screen = screen
            .map_err(|cause| unread(format!("the tree from `xctest` is of no use: {cause}")))?;
        let front = self.front(tool)?;
        // It often gives no name there.
        let name = if screen.app.name.is_empty() {
            front.name
        } else {
            screen.app.name
        };
        screen.app = App { name, ..front };
        let has_field = screen.all().any(|(_, view)| view.role == FIELD);
        if let Some(frame) = has_field.then(|| self.focused_frame(tool)).flatten() {
            screen.focus_on(frame);
        }
        Ok(screen)
    }

    fn front(&self, tool: Tool) -> Result<App, Failure> {
        let info = self.ask(tool, "/wda/activeAppInfo", None)?;
        let [name, id] = ["name", "bundleId"].map(|key| info[key].as_str().unwrap_or_default());
        Ok(screen::app(
            name,
            id,
            info["pid"].as_i64().and_then(|pid| pid.try_into().ok()),
        ))
    }

    fn bounds(&self, tool: Tool) -> Result<Frame, Failure> {
        let screen = self.ask(tool, "/wda/screen", None)?;
        let [width, height] =
            ["width", "height"].map(|key| screen["screenSize"][key].as_f64().unwrap_or_default());
        Ok(Frame {
            width,
            height,
            ..Frame::default()
        })
    }

    fn picture(&self, tool: Tool, _: Option<Frame>) -> Result<Vec<u8>, Failure> {
        let encoded = self
            .ask(tool, "/screenshot", None)?
            .as_str()
            .unwrap_or_default()
            .replace(['\r', '\n'], "");
        BASE64_STANDARD
            .decode(encoded)
            .map_err(|_| Failure::new(FailureKind::Failed, "WebDriverAgent gave no picture"))
    }

    fn hide_keyboard(&self, tool: Tool) -> Result<(), Failure> {
        // It would press any key that is named here, and Return or Done can submit a form.
        self.post(tool, "~/wda/keyboard/dismiss", json!({}))
    }

    fn focus(&self, tool: Tool, _: &Screen, field: &View) -> Focus {
        match self.focused_frame(tool) == Some(field.frame) {
            true => Focus::Held,
            false => Focus::Unproven,
        }
    }

    fn tap(&self, tool: Tool, (x, y): Point, _: bool) -> Result<(), Failure> {
        self.post(tool, "~/wda/tap", json!({"x": x, "y": y}))
    }

    /// `duration` is how long the finger rests before it moves.
    fn swipe(&self, tool: Tool, from: Point, to: Point) -> Result<(), Failure> {
        let drag =
            json!({"fromX": from.0, "fromY": from.1, "toX": to.0, "toY": to.1, "duration": 0.05});
        self.post(tool, "~/wda/dragfromtoforduration", drag)
    }

    fn press(&self, tool: Tool, key: &str) -> Result<(), Failure> {
        match Self::KEYS[1..].iter().position(|known| *known == key) {
            Some(at) => self.type_text(tool, KEY_TEXTS[at]),
            None => self.post(tool, "/wda/homescreen", json!({})),
        }
    }

    fn type_text(&self, tool: Tool, text: &str) -> Result<(), Failure> {
        self.post(tool, "~/wda/keys", json!({"value": [text]}))
    }

    fn clear(&self, tool: Tool, _: &View) -> Result<(), Failure> {
        self.post(
            tool,
            &(self.active(tool).map_err(Failure::undispatched)? + "/clear"),
            json!({}),
        )
    }

    fn move_to_end(&self, _: Tool) -> Result<bool, Failure> {
        Ok(false)
    }

    /// `launch` would restart an app that runs.
    fn launch(&self, tool: Tool, app: &str) -> Result<(), Failure> {
        self.post(tool, "~/wda/apps/activate", json!({"bundleId": app}))
    }

    fn open_url(&self, tool: Tool, url: &str, app: Option<&str>) -> Result<(), Failure> {
        let mut body = json!({"url": url});
        if let Some(app) = app {
            body["bundleId"] = app.into();
        }
        self.post(tool, "~/url", body)
    }

    fn quit(&self, tool: Tool, app: &str) -> Result<(), Failure> {
        self.post(tool, "~/wda/apps/terminate", json!({"bundleId": app}))
    }
}
