//! The scratch window: a dialog of an `osascript` process that lives as long as [`Scratch`].

use super::bench::Bench;
use crate::act::activate::Front;
use crate::backends::contract::{self, App, AppGuess, Apps, Frame, Op, ReadPlan};
use crate::backends::system::process::{self, Cancel, Finished, Launch};
use crate::error::{Code, Error, Result, Retry};
use crate::output::word;
use crate::read::plan;
use crate::tree::element::GuardedElement;
use crate::tree::role::EVERYTHING;
use crate::tree::{NodeRef, Tree};
use serde::{Deserialize, Serialize};
use std::sync::mpsc::{self, Receiver};
use std::thread::JoinHandle;
use std::time::Duration;

const SCRIPT: &str = include_str!("../../../jxa/scratch/dialog.js");
const OSASCRIPT: &str = "osascript";
/// The script gives up by itself before this.
const LIFETIME: Duration = Duration::from_secs(180);
pub const TITLE: &str = "macos-agent selftest";
/// Return presses it.
pub const DEFAULT_BUTTON: &str = "Done";
pub const OTHER_BUTTON: &str = "Next";

#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    Field,
    List,
}

pub struct Scratch {
    /// Unique, so that no other window can be taken for this one.
    title: String,
    ending: Receiver<Result<Finished>>,
    stop: Cancel,
    runner: Option<JoinHandle<()>>,
}

/// What the script says it received.
#[derive(Deserialize)]
pub struct Answer {
    pub button: String,
    pub text: String,
}

/// The window as one backend read it.
#[derive(Clone)]
pub struct Window {
    pub pid: i32,
    pub id: Option<u32>,
    pub title: String,
    pub frame: Frame,
    /// Or the list's scroll area.
    pub field: GuardedElement,
    pub field_frame: Frame,
    /// Where the first row of the list lies.
    pub content_top: f64,
    /// [`OTHER_BUTTON`].
    pub button: GuardedElement,
}

impl Scratch {
    pub fn open(kind: Kind) -> Result<Self> {
        let title = format!("{TITLE} {:08x}", fastrand::u32(..));
        let args = [
            "-l",
            "JavaScript",
            "-e",
            SCRIPT,
            &title,
            DEFAULT_BUTTON,
            OTHER_BUTTON,
            &word(&kind),
        ];
        let launch = Launch {
            flag: None,
            program: OSASCRIPT.into(),
            args: args.map(Into::into).into(),
            stdin: Vec::new(),
            timeout: LIFETIME,
        };
        let (stop, (sender, ending)) = (Cancel::default(), mpsc::channel());
        let stopped = stop.clone();
        let run = move || drop(sender.send(process::run(launch, &stopped).map_err(Error::from)));
        let runner = std::thread::Builder::new().spawn(run);
        let runner = runner.map_err(|error| Error::failed(error.to_string()))?;
        Ok(Self {
            title,
            ending,
            stop,
            runner: Some(runner),
        })
    }

    /// `None` while the window is open.
    pub fn answer(&self) -> Result<Option<Answer>> {
        let Ok(finished) = self.ending.try_recv() else {
            return Ok(None);
        };
        let finished = finished.map_err(|error| error.retry(Retry::Never))?;
        let printed = String::from_utf8_lossy(&finished.stdout);
        let answer = printed
            .lines()
            .find_map(|line| serde_json::from_str(line).ok());
        answer.map(Some).ok_or_else(|| {
            let complaint = String::from_utf8_lossy(&finished.stderr);
            let complaint = crate::text::cut(complaint.trim(), 200);
            Error::failed(format!(
                "the dialog's script failed ({}): {complaint}",
                finished.status
            ))
        })
    }

    /// `None` until the window has appeared. Of other scripts' windows only the titles are read.
    pub fn find(&self, bench: &Bench) -> Result<Option<Window>> {
        if self.answer()?.is_some() {
            return Err(Error::failed("someone closed it"));
        }
        let apps: Apps = bench.prepare(&[Op::Apps])?.take()?;
        let mut obstacle = None;
        for app in apps.apps.iter().filter(|app| is_script(app)) {
            let read = bench.prepare(&[read(app.pid, &self.title)]);
            match read.and_then(|mut read| Window::within(read.take()?, &self.title)) {
                Ok(window) => return Ok(Some(window)),
                Err(error) if error.code == Code::PermissionDenied => return Err(error),
                // A process that is still starting, or that served a call and has ended.
                Err(error) => obstacle = Some(Error::new(Code::NotFound, error.message)),
            }
        }
        obstacle.map_or(Ok(None), Err)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        self.stop.raise();
        let _ = self.runner.take().map(JoinHandle::join);
    }
}

pub fn is_script(app: &App) -> bool {
    app.name == OSASCRIPT
}

pub fn read(pid: i32, title: &str) -> Op {
    Op::Read(ReadPlan {
        app: AppGuess::Pid(pid),
        title_hint: Some(title.into()),
        handles: true,
        ..plan::windows(&EVERYTHING)
    })
}

impl Window {
    pub fn within(read: contract::Tree, title: &str) -> Result<Self> {
        let lacks = |what: &str| Error::failed(format!("the tree lacks the dialog's {what}"));
        let tree = Tree::new(read, EVERYTHING.into())?;
        let window = tree
            .windows()
            .find(|window| window.title.as_deref() == Some(title));
        let window = window.ok_or_else(|| lacks("window"))?;
        let part = |what: &str, is_it: fn(&NodeRef) -> bool| {
            window.descendants().find(is_it).ok_or_else(|| lacks(what))
        };
        let field = part("field", |el| el.takes_text() || el.is("AXScrollArea"))?;
        let first_row = field
            .descendants()
            .find(|el| el.is("AXRow"))
            .and_then(|row| row.frame);
        Ok(Self {
            pid: tree.read.pid,
            id: window.window_id,
            title: title.into(),
            frame: window.frame.ok_or_else(|| lacks("frame"))?,
            field: GuardedElement::new(field),
            field_frame: field.frame.ok_or_else(|| lacks("field's frame"))?,
            content_top: first_row.unwrap_or_default().y,
            button: GuardedElement::new(part("button", |el| {
                el.title.as_deref() == Some(OTHER_BUTTON)
            })?),
        })
    }

    pub fn front(&self) -> Front {
        Front {
            pid: self.pid,
            window_id: self.id,
        }
    }
}
