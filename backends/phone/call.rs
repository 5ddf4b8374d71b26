//! One request to a phone. A dump takes seconds, so each is used for all that it can honestly answer.

use std::sync::Arc;
use std::time::{Duration, Instant};

use base64::prelude::*;
use serde_json::Value as Json;

use super::screen::{APP, Screen, WINDOW, WINDOW_ID};
use super::{Driver, cannot, touch, typing};
use crate::backends::contract::{
    App, Apps, Button, Failure, FailureKind, Gesture, Guard, Handle, Hello, Located, Needs, Op,
    Output, PROTOCOL, ReadPlan, Receiver, Stop, Window, Windows,
};
use crate::backends::engine::{self, Element, Found, RootList};
use crate::backends::registry;
use crate::backends::tools::Tool;

/// A dump guards an action for this long after it arrived. A new one would itself be as old.
const FRESH: Duration = Duration::from_secs(2);

struct Dump {
    screen: Arc<Screen>,
    at: Instant,
    /// The kinds of read that it has answered. To ask the same again is to ask for news.
    answered: Vec<String>,
}

/// What outlasts a call.
#[derive(Default)]
pub struct Memory {
    /// Dropped whenever something is sent.
    dump: Option<Dump>,
    /// The field that this command has given the focus.
    pub field: Option<Target>,
    pub has_hidden_keyboard: bool,
    pub caveat: Option<&'static str>,
}

/// What a `locate` found, in the dump that it found it in.
#[derive(Clone)]
pub struct Target {
    pub guard: Guard,
    pub screen: Arc<Screen>,
    pub element: Element,
}

pub struct Call<'a, D> {
    pub driver: &'a D,
    pub tool: Tool<'a>,
    pub memory: &'a mut Memory,
    pub located: Vec<Target>,
    /// Whether the primitive at hand has sent anything.
    pub has_sent: bool,
}

impl<'a, D: Driver> Call<'a, D> {
    pub fn new(driver: &'a D, tool: Tool<'a>, memory: &'a mut Memory) -> Self {
        Self {
            driver,
            tool,
            memory,
            located: Vec::new(),
            has_sent: false,
        }
    }

    pub fn run(mut self) -> Result<Vec<Output>, Failure> {
        let ops = &self.tool.request.ops;
        ops.iter().try_for_each(vet::<D>)?;
        let mut results = Vec::new();
        for op in ops {
            self.has_sent = false;
            match self.carry_out(op) {
                Ok(output) => results.push(output),
                Err(failure) => {
                    results.push(Output::Failed(Failure {
                        dispatched: self.has_sent,
                        ..failure
                    }));
                    break;
                }
            }
        }
        Ok(results)
    }

    fn carry_out(&mut self, op: &Op) -> Result<Output, Failure> {
        let (driver, tool) = (self.driver, self.tool);
        match op {
            Op::Hello => return self.hello().map(Output::Hello),
            Op::Apps => return self.apps().map(Output::Apps),
            Op::Windows { pid } => return self.windows(*pid).map(Output::Windows),
            Op::Installed { name } => {
                return Ok(Output::Value(driver.installed(tool, name)?.into()));
            }
            Op::Read(plan) => return self.read(plan),
            Op::Locate { guard, needs } => {
                let (target, Found { frame, .. }) = self.locate(guard, needs)?;
                self.located.push(target);
                return Ok(Output::Located(Located { frame }));
            }
            // It is not worth a dump of its own.
            Op::Recheck => return Ok(Output::Flag(self.fresh().is_some() && self.again().is_ok())),
            Op::Get { attribute, limit } => {
                let (target, found) = self.again()?;
                return found
                    .get(&mut &*target.screen, attribute, *limit)
                    .map(Output::Value);
            }
            Op::Capture { .. } => {
                let window = self
                    .memory
                    .dump
                    .as_ref()
                    .map(|dump| dump.screen.view(WINDOW).frame);
                return Ok(Output::Png(
                    BASE64_STANDARD.encode(driver.picture(tool, window)?),
                ));
            }
            Op::DefaultGet { .. } => {
                return Ok(Output::Value(
                    driver.are_animations_off(tool)?.then_some(false).into(),
                ));
            }
            Op::Pointer(pointer) => return self.point(pointer).map(Output::Point),
            Op::DefaultSet { value, .. } => {
                self.send(|| driver.set_animations(tool, *value != Some(false)))
            }
            Op::Perform { .. } => self.tap(self.target()?, touch::MIDDLE).map(drop),
            // A focus counts as harmless to repeat, and the tap that failed to bring it is not.
            Op::Focus => self
                .focus()
                .map(drop)
                .map_err(|failure| match self.has_sent {
                    true => Failure {
                        kind: FailureKind::Failed,
                        ..failure
                    },
                    false => failure,
                }),
            Op::Set { attribute, value } => {
                self.enter(value.as_str().unwrap_or_default(), attribute == "AXValue")
            }
            Op::Text(typing) => self
                .check(typing.receiver)
                .and_then(|()| self.send(|| driver.type_text(tool, &typing.text))),
            Op::Key(press) => self
                .check(press.receiver)
                .and_then(|()| self.press(&press.key)),
            Op::Activate { pid, .. } => self.check(Receiver {
                pid: Some(*pid),
                ..Receiver::default()
            }),
            Op::Open {
                target: Some(url),
                app: None,
                bundle_id,
            } => self.send(|| driver.open_url(tool, url, bundle_id.as_deref())),
            Op::Open {
                bundle_id: Some(app),
                ..
            } => self.send(|| driver.launch(tool, app)),
            Op::Quit {
                bundle_id: Some(app),
                ..
            } => self.send(|| driver.quit(tool, app)),
            Op::Release => Ok(()),
            _ => Err(cannot("a phone cannot do that")),
        }?;
        Ok(Output::Done)
    }

    /// Runs a method of the driver that acts.
    pub fn send<T>(&mut self, act: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
        self.memory.dump = None;
        let sent = act();
        self.has_sent |= sent.as_ref().err().is_none_or(|failure| failure.dispatched);
        sent
    }

    fn fresh(&self) -> Option<&Dump> {
        self.memory
            .dump
            .as_ref()
            .filter(|dump| dump.at.elapsed() < FRESH)
    }

    fn screen(&mut self) -> Result<Arc<Screen>, Failure> {
        if let Some(dump) = self.fresh() {
            return Ok(dump.screen.clone());
        }
        self.memory.dump = None;
        let screen = Arc::new(self.driver.dump(self.tool)?);
        self.memory.dump = Some(Dump {
            screen: screen.clone(),
            at: Instant::now(),
            answered: Vec::new(),
        });
        Ok(screen)
    }

    /// A dump that has not yet answered a read of this kind.
    fn screen_for(&mut self, plan: &ReadPlan) -> Result<Arc<Screen>, Failure> {
        self.memory
            .dump
            .take_if(|dump| dump.answered.contains(&kind_of(plan)));
        self.screen()
    }

    fn front(&self) -> Result<App, Failure> {
        self.fresh().map_or_else(
            || self.driver.front(self.tool),
            |dump| Ok(dump.screen.app.clone()),
        )
    }

    fn hello(&self) -> Result<Hello, Failure> {
        Ok(Hello {
            protocol: PROTOCOL,
            version: self.driver.hello(self.tool)?,
            capabilities: registry::find(D::NAME)
                .map(|row| row.capabilities.into())
                .unwrap_or_default(),
            ..Hello::default()
        })
    }

    /// Only the app in front. If a read follows, its dump names that.
    fn apps(&mut self) -> Result<Apps, Failure> {
        let front = match &self.tool.request.ops[..] {
            [Op::Apps, Op::Read(plan)] => self.screen_for(plan)?.app.clone(),
            _ => self.front()?,
        };
        Ok(Apps {
            apps: vec![front],
            ..Apps::default()
        })
    }

    /// Needs no dump, so that a screen that cannot be read can still be captured.
    fn windows(&self, pid: Option<i32>) -> Result<Windows, Failure> {
        let front = self.front()?;
        let frame = match &self.memory.dump {
            Some(dump) => dump.screen.view(WINDOW).frame,
            None => self.driver.bounds(self.tool)?,
        };
        let window = Window {
            id: WINDOW_ID,
            pid: front.pid,
            title: None,
            ax_title: Some(front.name),
            frame,
            on_screen: true,
            focused: true,
        };
        let windows = Vec::from_iter(pid.is_none_or(|pid| pid == front.pid).then_some(window));
        Ok(Windows {
            windows,
            ..Windows::default()
        })
    }

    fn read(&mut self, plan: &ReadPlan) -> Result<Output, Failure> {
        let screen = self.screen_for(plan)?;
        if let Some(dump) = &mut self.memory.dump {
            dump.answered.push(kind_of(plan));
        }
        // The core checks the pid against the app that it wanted.
        let roots = RootList::read(&mut &*screen, APP)?;
        let mut tree = engine::walk(&mut &*screen, plan, &roots);
        tree.pid = screen.app.pid;
        tree.stopped = tree.stopped.or(screen.is_cut.then_some(Stop::Nodes));
        Ok(Output::Tree(tree))
    }

    pub fn locate(&mut self, guard: &Guard, needs: &Needs) -> Result<(Target, Found), Failure> {
        let screen = self.screen()?;
        if screen.app.pid != guard.pid {
            return Err(Failure::new(
                FailureKind::Stale,
                "the element's app is no longer in front",
            ));
        }
        let typed_in = self
            .memory
            .field
            .as_ref()
            .filter(|field| field.guard.path == guard.path);
        let followed = typed_in.and_then(|field| screen.field_from(&field.screen, field.element));
        let direct = followed.map(|Element(id)| Guard {
            handle: Some(Handle {
                epoch: String::new(),
                id: id.into(),
            }),
            ..Guard::default()
        });
        let found = engine::locate(
            &mut &*screen,
            Some(APP),
            direct.as_ref().unwrap_or(guard),
            needs,
        )?;
        Ok((
            Target {
                guard: guard.clone(),
                screen,
                element: found.element,
            },
            found,
        ))
    }

    pub fn target(&self) -> Result<Target, Failure> {
        self.located
            .last()
            .cloned()
            .ok_or_else(|| Failure::new(FailureKind::Failed, "nothing was located"))
    }

    /// The element that was located last, as it is now.
    pub fn again(&mut self) -> Result<(Target, Found), Failure> {
        self.locate(&self.target()?.guard, &Needs::default())
    }

    /// `focused` needs no check of its own: the core asks for it only after a `focus`.
    pub fn check(&self, receiver: Receiver) -> Result<(), Failure> {
        match receiver.pid {
            Some(pid) if !receiver.focused && self.front()?.pid != pid => Err(Failure::new(
                FailureKind::NotInFront,
                "another app is in front",
            )
            .hint("Run `macos-agent snapshot` to see which.")),
            _ => Ok(()),
        }
    }
}

/// A wider or narrower read of the same moment is of another kind, and a poll is of the same.
fn kind_of(plan: &ReadPlan) -> String {
    format!(
        "{:?}",
        (
            plan.roots,
            plan.viewport,
            &plan.only,
            plan.max_nodes,
            &plan.role
        )
    )
}

/// Refuses a request before any of it runs.
fn vet<D: Driver>(op: &Op) -> Result<(), Failure> {
    match op {
        Op::Set {
            value: Json::String(text),
            ..
        } => typing::vet_text::<D>(text),
        Op::Set { .. } => Err(cannot("a phone's elements take text, and no other value")),
        Op::Text(typing) => typing::vet_text::<D>(&typing.text),
        Op::Key(press) => typing::vet_key::<D>(press),
        Op::Perform { action } if action != "AXPress" => {
            Err(cannot("a phone's only action is AXPress"))
        }
        Op::Pointer(pointer) => match pointer.gesture {
            Gesture::Scroll { .. } => Ok(()),
            Gesture::Click {
                button: Button::Left,
                count: 1,
            } if pointer.modifiers.is_empty() => Ok(()),
            _ => Err(cannot(
                "a phone takes single taps and swipes, and no other gesture",
            )),
        },
        Op::Open {
            target: Some(path), ..
        } if path.starts_with('/') => {
            Err(cannot("a phone cannot open a file of this computer").hint("Give a URL."))
        }
        _ => Ok(()),
    }
}
