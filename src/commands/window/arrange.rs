//! `window move`, `resize`, `minimize` and `close`.

use crate::act::driver::{ActionRun, Found, WaitFlags};
use crate::act::{done, press};
use crate::backends::contract::{Frame, Needs};
use crate::commands::{pointer, values};
use crate::dispatch::{Kind, Run};
use crate::error::{Code, Error, Result};
use crate::output::Outcome;
use crate::read::windows::{self, Listing, WindowFlags};
use crate::session::Session;
use crate::session::wait::{self, Timing};
use crate::text;
use crate::tree::element::GuardedElement;
use crate::tree::surface;
use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};

/// Long enough for a window's animation.
const ANIMATION: Timing = Timing::new(1000, 80);

#[derive(Args)]
#[command(group = windows::required())]
pub struct Which {
    #[command(flatten)]
    patience: WaitFlags,
    #[command(flatten)]
    window: WindowFlags,
}

#[derive(Default, Serialize)]
struct Handled {
    window_id: Option<u32>,
    /// Afterwards, if it is still on screen.
    #[serde(skip_serializing_if = "Option::is_none")]
    frame: Option<Frame>,
}

impl Which {
    /// Runs `act` on the window, and calls the result `did` it.
    fn run(
        &self,
        session: &Session,
        did: &str,
        act: impl FnOnce(&mut ActionRun, &Found) -> Result<Option<Frame>>,
    ) -> Result<Outcome> {
        if session.policy.dry_run {
            return done::dry_run::<Handled>(session);
        }
        let window = Listing::read(session, None)?
            .find_to_act(&self.window.query())?
            .clone();
        let mut run = ActionRun::new(session, &self.patience, window.target());
        let (reading, at) = run.await_look(Timing::new(0, 0), |reading| {
            let own = reading
                .roots()
                .find(|root| root.window_id == Some(window.window_id));
            own.map(|root| root.at).ok_or_else(|| {
                Error::new(
                    Code::NotActionable,
                    format!("window {} is a sheet", window.window_id),
                )
                .hint("Name its parent window, or answer it with `macos-agent dialog`.")
            })
        })?;
        run.about_to_act(&reading, None)?;
        let frame = act(&mut run, &Found { reading, at })?;
        let mut summary = format!(
            "{did} window {} {}",
            window.window_id,
            text::quote(&window.window_title)
        );
        summary.extend(frame.map(|f| format!(", now {}x{} at {},{}", f.width, f.height, f.x, f.y)));
        let window_id = Some(window.window_id);
        run.finish(summary, Handled { window_id, frame })
    }
}

/// Writes an attribute and waits for the window to show it. Gives the window's frame.
fn set(
    session: &Session,
    window: &GuardedElement,
    attribute: &str,
    value: &Value,
) -> Result<Option<Frame>> {
    session.call(&press::set(window, attribute, value.clone()))?;
    let needs = Needs {
        frame: true,
        ..Needs::default()
    };
    let reading = window.afterwards().then(needs, [press::get(attribute)]);
    let holds = |held: &Value| match value.as_object() {
        Some(parts) => parts
            .iter()
            .all(|(key, part)| held[key].as_f64() == part.as_f64()),
        None => held == value,
    };
    let mut frame = None;
    let waited = wait::poll(session, ANIMATION, || {
        let mut answers = session.call(&reading)?;
        frame = answers.take::<crate::backends::contract::Located>()?.frame;
        Ok(holds(&answers.take()?).then_some(()))
    })?;
    match waited.value {
        Some(()) => session.verified(),
        None => session.note("the app did not do exactly that; windows have limits of their own"),
    }
    Ok(frame)
}

#[derive(Args)]
pub struct Move {
    /// The new left edge, in screen points; may be negative
    #[arg(long, allow_negative_numbers = true)]
    x: i32,
    /// The new top edge
    #[arg(long, allow_negative_numbers = true)]
    y: i32,
    #[command(flatten)]
    which: Which,
}

impl Run for Move {
    fn kind(&self) -> Kind {
        Kind::Action
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let to = json!({"x": self.x, "y": self.y});
        self.which.run(session, "moved", |_, window| {
            set(session, &window.element(), "AXPosition", &to)
        })
    }
}

#[derive(Args)]
pub struct Resize {
    /// In points
    #[arg(long, value_parser = values::at_least_one::<u16>)]
    width: u16,
    /// In points
    #[arg(long, value_parser = values::at_least_one::<u16>)]
    height: u16,
    #[command(flatten)]
    which: Which,
}

impl Run for Resize {
    fn kind(&self) -> Kind {
        Kind::Action
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let to = json!({"width": self.width, "height": self.height});
        self.which.run(session, "resized", |_, window| {
            set(session, &window.element(), "AXSize", &to)
        })
    }
}

#[derive(Args)]
pub struct Minimize {
    #[command(flatten)]
    which: Which,
}

impl Run for Minimize {
    fn kind(&self) -> Kind {
        Kind::Action
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        self.which.run(session, "minimised", |_, window| {
            set(session, &window.element(), "AXMinimized", &true.into()).map(|_| None)
        })
    }
}

#[derive(Args)]
pub struct Close {
    #[command(flatten)]
    which: Which,
}

impl Run for Close {
    fn kind(&self) -> Kind {
        Kind::Action
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        self.which.run(session, "closed", |run, window| {
            let button = window
                .el()
                .children()
                .find(|el| el.has_subrole("AXCloseButton"));
            pointer::press(
                run,
                button.ok_or_else(|| {
                    Error::new(Code::NotActionable, "the window has no close button")
                        .hint("Try `macos-agent press cmd+w`, or its app's menu.")
                })?,
            )?;
            let mut asks = None;
            let waited = wait::poll(session, ANIMATION, || match run.look() {
                Ok(reading) => {
                    asks = surface::sheet(&reading)
                        .and_then(surface::question)
                        .map(text::quote);
                    Ok(reading
                        .tree
                        .windows()
                        .all(|w| w.window_id != window.el().window_id)
                        .then_some(()))
                }
                // Some apps quit with their last window.
                Err(error) if error.code == Code::NotFound => Ok(Some(())),
                Err(error) => Err(error),
            })?;
            waited.value.ok_or_else(|| {
                let asks = asks.map_or(String::new(), |question| format!(": it asks {question}"));
                Error::new(Code::NotActionable, format!("the window stayed open{asks}"))
                    .hint("Run `macos-agent snapshot` to see it.")
            })?;
            session.verified();
            Ok(None)
        })
    }
}
