//! The `ax` backend: a simulator's accessibility tree, through AXe.

use std::sync::OnceLock;

use serde_json::Value as Json;

use super::{simctl, tree};
use crate::backends::contract::{App, Failure, FailureKind, Frame};
use crate::backends::phone::markup::Tag;
use crate::backends::phone::screen::{self, Screen};
use crate::backends::phone::view::View;
use crate::backends::phone::{Driver, Focus, Point, cannot, unread};
use crate::backends::tools::{Tool, complains};

/// HID codes, in the order of [`Axe::KEYS`] after `home`.
const KEY_CODES: [&str; 10] = ["40", "41", "42", "43", "44", "76", "79", "80", "81", "82"];
const COMMAND: &str = "227";

/// What `describe-ui` prints, in the form of WebDriverAgent's XML.
pub fn tree(printed: &[u8]) -> Option<Tag> {
    let roots: Vec<Json> = serde_json::from_slice(printed).ok()?;
    roots
        .first()
        .filter(|root| root["type"].is_string())
        .map(tag)
}

fn tag(node: &Json) -> Tag {
    let own = [
        ("label", "AXLabel"),
        ("value", "AXValue"),
        ("name", "AXUniqueId"),
        ("subrole", "subrole"),
        ("enabled", "enabled"),
        ("processId", "pid"),
    ];
    let own = own.map(|(name, key)| (name, &node[key]));
    let frame = ["x", "y", "width", "height"].map(|name| (name, &node["frame"][name]));
    let attributes = own
        .into_iter()
        .chain(frame)
        .filter(|(_, value)| !value.is_null());
    let text = |value: &Json| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), String::from)
    };
    Tag {
        name: text(&node["type"]),
        attributes: attributes
            .map(|(name, value)| (name.into(), text(value)))
            .collect(),
        children: node["children"]
            .as_array()
            .into_iter()
            .flatten()
            .map(tag)
            .collect(),
    }
}

pub struct Axe {
    wanted: Option<String>,
    chosen: OnceLock<String>,
}

impl Axe {
    pub fn new(wanted: Option<String>) -> Self {
        Self {
            wanted,
            chosen: OnceLock::new(),
        }
    }

    fn udid(&self, tool: Tool) -> Result<&str, Failure> {
        if let Some(udid) = self.chosen.get() {
            return Ok(udid);
        }
        let udid = simctl::choose(tool, self.wanted.as_deref())?;
        Ok(self.chosen.get_or_init(|| udid))
    }

    fn run(&self, tool: Tool, args: &[&str], stdin: &str) -> Result<Vec<u8>, Failure> {
        let finished = tool.run(
            &[args, &["--udid", self.udid(tool)?]].concat(),
            stdin.into(),
        )?;
        match finished.status.success() {
            true => Ok(finished.stdout),
            false => Err(tool.failed(&finished)),
        }
    }

    fn act(&self, tool: Tool, args: &[&str]) -> Result<(), Failure> {
        self.run(tool, args, "").map(drop)
    }

    fn root(&self, tool: Tool) -> Result<Tag, Failure> {
        tree(&self.run(tool, &["describe-ui"], "")?).ok_or_else(|| unread("`axe` printed no tree"))
    }

    fn app(&self, tool: Tool, root: &Tag) -> Result<App, Failure> {
        let (udid, pid) = (self.udid(tool)?, root.text("processId").parse().ok());
        let id = pid.and_then(|pid| simctl::bundle_id(tool, udid, pid));
        Ok(screen::app(
            root.text("label"),
            &id.unwrap_or_default(),
            pid,
        ))
    }
}

impl Driver for Axe {
    const NAME: &str = "ax";
    const PROGRAM: &str = "axe";
    const INSTALL: &str = "Install it with `brew install cameroncooke/axe/axe`.";
    #[rustfmt::skip]
    const KEYS: &[&str] = &[
        "home", "return", "escape", "delete", "tab", "space", "forwarddelete", "right", "left", "down", "up",
    ];

    fn hello(&self, tool: Tool) -> Result<Option<String>, Failure> {
        tool.require_installed()?;
        self.udid(tool).map(|_| None)
    }

    fn dump(&self, tool: Tool) -> Result<Screen, Failure> {
        let root = self.root(tool)?;
        let mut screen = tree::screen(&root)
            .map_err(|cause| unread(format!("the tree from `axe` is of no use: {cause}")))?;
        screen.app = self.app(tool, &root)?;
        Ok(screen)
    }

    fn front(&self, tool: Tool) -> Result<App, Failure> {
        self.app(tool, &self.root(tool)?)
    }

    fn bounds(&self, tool: Tool) -> Result<Frame, Failure> {
        Ok(tree::frame(&self.root(tool)?))
    }

    fn picture(&self, tool: Tool, _: Option<Frame>) -> Result<Vec<u8>, Failure> {
        let failed = |error: std::io::Error| {
            Failure::new(
                FailureKind::Failed,
                format!("cannot take the picture: {error}"),
            )
        };
        let folder = tempfile::tempdir().map_err(failed)?;
        let file = folder.path().join("screen.png");
        simctl::output(
            tool,
            &[
                "io",
                self.udid(tool)?,
                "screenshot",
                &file.to_string_lossy(),
            ],
        )?;
        std::fs::read(file).map_err(failed)
    }

    fn focus(&self, _: Tool, _: &Screen, _: &View) -> Focus {
        Focus::Unknowable
    }

    /// A switch ignores the usual kind of tap.
    fn tap(&self, tool: Tool, (x, y): Point, is_switch: bool) -> Result<(), Failure> {
        let style: &[&str] = if is_switch {
            &["--tap-style", "physical"]
        } else {
            &[]
        };
        self.act(
            tool,
            &[&["tap", "-x", &x.to_string(), "-y", &y.to_string()], style].concat(),
        )
    }

    fn swipe(&self, tool: Tool, from: Point, to: Point) -> Result<(), Failure> {
        let [x1, y1, x2, y2] = [from.0, from.1, to.0, to.1].map(|at| format!("{at:.0}"));
        self.act(
            tool,
            &[
                "swipe",
                "--start-x",
                &x1,
                "--start-y",
                &y1,
                "--end-x",
                &x2,
                "--end-y",
                &y2,
                "--duration",
                "1",
            ],
        )
    }

    fn press(&self, tool: Tool, key: &str) -> Result<(), Failure> {
        match Self::KEYS[1..].iter().position(|known| *known == key) {
            Some(at) => self.act(tool, &["key", KEY_CODES[at]]),
            None => self.act(tool, &["button", key]),
        }
    }

    fn type_text(&self, tool: Tool, text: &str) -> Result<(), Failure> {
        self.run(tool, &["type", "--stdin"], text).map(drop)
    }

    fn clear(&self, tool: Tool, _: &View) -> Result<(), Failure> {
        self.act(tool, &["key-combo", "--modifiers", COMMAND, "--key", "4"])?;
        self.press(tool, "delete")
    }

    fn move_to_end(&self, tool: Tool) -> Result<bool, Failure> {
        self.act(tool, &["key-combo", "--modifiers", COMMAND, "--key", "81"])
            .map(|()| true)
    }

    fn launch(&self, tool: Tool, app: &str) -> Result<(), Failure> {
        simctl::output(tool, &["launch", self.udid(tool)?, app]).map(drop)
    }

    fn open_url(&self, tool: Tool, url: &str, app: Option<&str>) -> Result<(), Failure> {
        match app {
            Some(_) => Err(cannot("a simulator chooses the app for a URL itself")
                .hint("Drop --app and --bundle-id.")),
            None => simctl::output(tool, &["openurl", self.udid(tool)?, url]).map(drop),
        }
    }

    fn quit(&self, tool: Tool, app: &str) -> Result<(), Failure> {
        let finished = simctl::run(tool, &["terminate", self.udid(tool)?, app])?;
        match finished.status.success() || complains(&finished, &["found nothing to terminate"]) {
            true => Ok(()),
            false => Err(simctl::xcrun(tool).failed(&finished)),
        }
    }
}
