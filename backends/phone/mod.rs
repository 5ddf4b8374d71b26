//! What the backends for phones share. A [`Driver`] dumps the whole screen and touches it at a point;
//! the walk, the guard and the rules for taps and text are written once, here.

mod call;
pub mod desktop;
pub mod markup;
pub mod screen;
mod touch;
mod typing;
pub mod view;

use std::sync::{Mutex, PoisonError};

use serde::Serialize;

use super::Backend;
use super::contract::{App, Failure, FailureKind, Frame, Op, Output, Request};
use super::system::process::Cancel;
use super::tools::Tool;
use super::tools::tesseract::Tesseract;
use screen::Screen;
use view::View;

pub type Point = (f64, f64);

pub const INSTEAD: &str = "On a phone, use `click`, `fill`, `check`, `scroll` and `press`.";

/// A phone that a tool lists.
#[derive(Debug, Serialize)]
pub struct Attached {
    /// What `--device` takes.
    pub device: String,
    pub backend: &'static str,
    pub name: String,
    /// In the tool's own word.
    pub state: String,
    pub ready: bool,
}

impl Attached {
    /// Its serial or UDID.
    pub fn id(&self) -> &str {
        self.device.split_once(':').map_or("", |(_, id)| id)
    }
}

/// What a tool says about a field's focus, without a dump.
#[derive(PartialEq)]
pub enum Focus {
    Held,
    Unproven,
    /// Not even a dump would tell.
    Unknowable,
}

/// One tool's way to a phone. The failure of a method that acts is `dispatched` unless it is certain
/// that nothing reached the phone.
pub trait Driver: Send + Sync {
    /// The backend's name.
    const NAME: &str;
    const PROGRAM: &str;
    const INSTALL: &str;
    /// The contract's names for the keys that it can press.
    const KEYS: &[&str];
    /// Whether it can type more than the printable characters of ASCII.
    const TYPES_UNICODE: bool = false;

    /// The version of the phone's system, if the tool tells.
    fn hello(&self, tool: Tool) -> Result<Option<String>, Failure>;

    fn dump(&self, tool: Tool) -> Result<Screen, Failure>;

    /// The app in front, in the quickest way.
    fn front(&self, tool: Tool) -> Result<App, Failure>;

    /// The whole screen, in the units of its tree.
    fn bounds(&self, tool: Tool) -> Result<Frame, Failure>;

    /// A PNG of the window that a dump gave, or of the whole screen.
    fn picture(&self, tool: Tool, window: Option<Frame>) -> Result<Vec<u8>, Failure>;

    /// Where the soft keyboard begins, if it is up.
    fn keyboard_top(&self, _: Tool, screen: &Screen) -> Option<f64> {
        screen.keyboard_top
    }

    fn hide_keyboard(&self, tool: Tool) -> Result<(), Failure> {
        Err(tool.unsupported("hide the keyboard"))
    }

    fn focus(&self, tool: Tool, screen: &Screen, field: &View) -> Focus;

    fn tap(&self, tool: Tool, at: Point, is_switch: bool) -> Result<(), Failure>;

    /// Slowly, so that a list flings little.
    fn swipe(&self, tool: Tool, from: Point, to: Point) -> Result<(), Failure>;

    fn press(&self, tool: Tool, key: &str) -> Result<(), Failure>;

    fn type_text(&self, tool: Tool, text: &str) -> Result<(), Failure>;

    /// Empties the field that has the focus.
    fn clear(&self, tool: Tool, field: &View) -> Result<(), Failure>;

    /// Puts the caret at the end of the field that has the focus. False if the tool has no way to.
    fn move_to_end(&self, tool: Tool) -> Result<bool, Failure>;

    /// The id of the one installed app that a name means.
    fn installed(&self, _: Tool, _name: &str) -> Result<Option<String>, Failure> {
        Ok(None)
    }

    fn launch(&self, tool: Tool, app: &str) -> Result<(), Failure>;

    fn open_url(&self, tool: Tool, url: &str, app: Option<&str>) -> Result<(), Failure>;

    fn quit(&self, tool: Tool, app: &str) -> Result<(), Failure>;

    fn are_animations_off(&self, _: Tool) -> Result<bool, Failure> {
        Err(
            cannot("iOS has no switch for animations that a tool can reach")
                .hint("Turn on Reduce Motion in its Settings."),
        )
    }

    fn set_animations(&self, tool: Tool, _on: bool) -> Result<(), Failure> {
        Err(tool.unsupported("switch animations"))
    }
}

/// What no phone backend does. No other backend is tried.
pub fn cannot(message: impl Into<String>) -> Failure {
    Failure::new(FailureKind::Unsupported, message).hint(INSTEAD)
}

/// A dump that shows nothing proves nothing, and the next may be better.
pub fn unread(message: impl Into<String>) -> Failure {
    Failure::new(FailureKind::NotResponding, message).hint(
        "The app may be starting or changing: try again in a moment. `macos-agent screenshot` needs no tree.",
    )
}

/// A backend for one command: it keeps the latest dump between that command's calls.
pub struct Phone<D> {
    driver: D,
    memory: Mutex<call::Memory>,
}

impl<D> Phone<D> {
    pub fn new(driver: D) -> Self {
        let memory = Mutex::default();
        Self { driver, memory }
    }
}

impl<D: Driver> Backend for Phone<D> {
    fn name(&self) -> &str {
        D::NAME
    }

    fn call(&self, request: &Request, cancel: &Cancel) -> Result<Vec<Output>, Failure> {
        if let [Op::Recognize { .. }] = request.ops[..] {
            return Tesseract.call(request, cancel);
        }
        let mut memory = self.memory.lock().unwrap_or_else(PoisonError::into_inner);
        call::Call::new(&self.driver, tool::<D>(request, cancel), &mut memory).run()
    }

    fn take_caveat(&self) -> Option<String> {
        self.memory.lock().ok()?.caveat.take().map(String::from)
    }
}

pub fn tool<'a, D: Driver>(request: &'a Request, cancel: &'a Cancel) -> Tool<'a> {
    Tool {
        program: D::PROGRAM,
        install: D::INSTALL,
        request,
        cancel,
    }
}
