//! `window move`, `resize`, `maximize`, `minimize` and `close`.

use crate::act::driver::ActionRun;
use crate::act::effect::expect;
use crate::act::{done, pointer, press};
use crate::backends::contract::{Display, Op};
use crate::backends::contract::{Frame, Located, Needs};
use crate::commands::flags::target::{WindowFlags, one_window};
use crate::commands::flags::values;
use crate::commands::flags::verb::WaitFlags;
use crate::commands::run::Act;
use crate::error::{Code, Error, Result};
use crate::find::Found;
use crate::hint::{Advice, Hint};
use crate::output::Outcome;
use crate::read::apps::Fit;
use crate::read::windows::Listing;
use crate::session::Session;
use crate::session::wait::{self, Timing};
use crate::text;
use crate::tree::surface;
use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};

/// Long enough for a window's animation.
const ANIMATION: Timing = Timing::new(1000, 80);

#[derive(Args)]
#[command(group = one_window())]
pub struct Which {
    #[command(flatten)]
    wait: WaitFlags,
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
        let query = self.window.query();
        let look = || {
            Ok(Some(
                Listing::read(session, None)?
                    .find_to_act(&query, Fit::Words)?
                    .clone(),
            ))
        };
        // Without --timeout, a window that is not there is not waited for.
        let timing = Timing::new(self.wait.timeout.unwrap_or(0), 150);
        let window = wait::poll(session, timing, look)?.or_obstacle("the window")?;
        let mut run = ActionRun::new(session, self.wait.options(), window.target());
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
fn set(session: &Session, found: &Found, attribute: &str, value: &Value) -> Result<Option<Frame>> {
    let window = &found.element();
    session
        .gate
        .call(&press::set(window, attribute, value.clone()))?;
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
    let waited = expect(session, holds).within(ANIMATION, || {
        let mut answers = session.gate.call(&reading)?;
        frame = answers.take::<Located>()?.frame;
        answers.take()
    })?;
    if waited.value.is_none()
        && (frame == found.el().frame || !value.is_object() || frame.is_none())
    {
        return Err(
            Error::new(Code::NotActionable, "the window was not seen to change").hint(
                "Windows have limits of their own: `macos-agent windows list` shows how it is.",
            ),
        );
    }
    if waited.value.is_none() {
        session
            .notes
            .add("the app did not do exactly that; windows have limits of their own");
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

impl Act for Move {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        done::dry_run::<Handled>(session)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let to = json!({"x": self.x, "y": self.y});
        self.which.run(session, "moved", |_, window| {
            set(session, window, "AXPosition", &to)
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

impl Act for Resize {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        done::dry_run::<Handled>(session)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let to = json!({"width": self.width, "height": self.height});
        self.which.run(session, "resized", |_, window| {
            set(session, window, "AXSize", &to)
        })
    }
}

#[derive(Debug, Args)]
pub struct Maximize {
    #[command(flatten)]
    window: WindowFlags,
    #[command(flatten)]
    wait: WaitFlags,
}

impl Act for Maximize {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        done::dry_run::<Handled>(session)
    }

    /// The green button may go to full screen or back again, so the frame is set instead.
    fn run(&self, session: &Session) -> Result<Outcome> {
        let which = Which {
            wait: self.wait.clone(),
            window: self.window.clone(),
        };
        which.run(session, "maximised", |_, window| {
            let now = window.el().frame.unwrap_or_default();
            let shared = |display: &Display| {
                display
                    .frame
                    .intersect(&now)
                    .map_or(0.0, |part| part.width * part.height)
            };
            let displays: Vec<Display> = session.gate.ask(Op::Displays)?;
            let own = displays
                .iter()
                .rev()
                .max_by(|a, b| shared(a).total_cmp(&shared(b)));
            let to = own
                .ok_or_else(|| Error::new(Code::NotFound, "there is no display"))?
                .usable;
            if (now.x, now.y) != (to.x, to.y) {
                set(
                    session,
                    window,
                    "AXPosition",
                    &json!({"x": to.x, "y": to.y}),
                )?;
            }
            set(
                session,
                window,
                "AXSize",
                &json!({"width": to.width, "height": to.height}),
            )
        })
    }
}

#[derive(Args)]
pub struct Minimize {
    #[command(flatten)]
    which: Which,
}

impl Act for Minimize {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        done::dry_run::<Handled>(session)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        self.which.run(session, "minimised", |_, window| {
            set(session, window, "AXMinimized", &true.into()).map(|_| None)
        })
    }
}

#[derive(Args)]
pub struct Close {
    #[command(flatten)]
    which: Which,
}

impl Act for Close {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        done::dry_run::<Handled>(session)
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
            let has_gone = |open: &Vec<Option<u32>>| !open.contains(&window.el().window_id);
            let waited = expect(session, has_gone).within(ANIMATION, || match run.look() {
                Ok(reading) => {
                    asks = surface::sheet(&reading)
                        .and_then(surface::question)
                        .map(text::quote);
                    Ok(reading
                        .tree
                        .windows()
                        .map(|window| window.window_id)
                        .collect())
                }
                // Some apps quit with their last window.
                Err(error) if error.code == Code::NotFound => Ok(Vec::new()),
                Err(error) => Err(error),
            })?;
            waited.value.ok_or_else(|| {
                let asks = asks.map_or(String::new(), |question| format!(": it asks {question}"));
                Error::new(Code::NotActionable, format!("the window stayed open{asks}"))
                    .hint(Hint::with("Run {} to see it.", &[Advice::Snapshot]))
            })?;

            Ok(None)
        })
    }
}
