//! Where a pointer verb aims: at an element, or at a point of the target app.

use clap::Args;

use super::verb::ScopeFlags;
use crate::act::driver::ActionRun;
use crate::error::{Code, Error, Result, Retry};
use crate::find::Found;
use crate::find::element::ElementLocator;
use crate::session::Session;
use crate::session::wait::Timing;
use crate::text;
use crate::tree::element::GuardedElement;
use crate::tree::matching::{LabelOrRef, Purpose};
use crate::tree::reading::Reading;
use crate::tree::reference::Ref;

pub type Point = (f64, f64);

pub fn point(text: &str) -> Result<Point> {
    let number = |part: &str| {
        part.trim()
            .parse()
            .ok()
            .filter(|number: &f64| number.abs() < 1e6)
    };
    let point = text
        .split_once(',')
        .and_then(|(x, y)| number(x).zip(number(y)));
    point.ok_or_else(|| Error::usage("it must be two numbers, such as 120,-40"))
}

#[derive(Debug, Args)]
pub struct PlaceFlags {
    /// A ref such as @e5, or a whole label
    #[arg(value_parser = LabelOrRef::parse, required_unless_present = "at")]
    what: Option<LabelOrRef>,
    /// A point of the app's window, in screen points
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true, conflicts_with_all = ["what", "role", "within"])]
    pub at: Option<Point>,
    #[command(flatten)]
    scope: ScopeFlags,
}

impl PlaceFlags {
    pub fn reference(&self) -> Option<Ref> {
        self.scope.reference(self.what.as_ref())
    }

    /// `None` for a point.
    pub fn locator<'a>(
        &self,
        session: &'a Session,
        purpose: Purpose,
    ) -> Result<Option<ElementLocator<'a>>> {
        self.what
            .as_ref()
            .map(|what| self.scope.locator(session, what, purpose))
            .transpose()
    }

    pub fn act_on<T>(
        &self,
        run: &mut ActionRun,
        purpose: Purpose,
        mut act: impl FnMut(&mut ActionRun, &Found) -> Result<T>,
    ) -> Result<T> {
        match self.locator(run.session, purpose)? {
            Some(locator) => run.act_on(&locator, |run, found| act(run, found)),
            None => aim_at(run, self.at.unwrap_or_default()).and_then(|found| act(run, &found)),
        }
    }

    /// What was aimed at, for the summary.
    pub fn subject(&self, run: &ActionRun) -> String {
        self.at
            .map_or_else(|| run.subject(), |(x, y)| format!("{x},{y}"))
    }
}

/// The window that holds a point: the target's own if it does, else another of its app.
pub fn window_at(reading: &Reading, point: Point) -> Result<usize> {
    let mut windows = reading.window().into_iter().chain(reading.tree.windows());
    let holder = windows.find(|window| {
        !window.is_off_screen() && window.area().is_some_and(|frame| frame.holds(point))
    });
    holder.map(|window| window.at).ok_or_else(|| {
        let message = format!(
            "{},{} is in no window of {}",
            point.0,
            point.1,
            text::quote(&reading.app.name)
        );
        Error::new(Code::NotActionable, message)
            .hint("`macos-agent windows list` gives the frames, in screen points.")
            .retry(Retry::Never)
    })
}

/// Finds the window of a point, and makes the point what is acted on.
pub fn aim_at(run: &mut ActionRun, point: Point) -> Result<Found> {
    let (mut reading, at) =
        run.await_look(Timing::new(0, 0), |reading| window_at(reading, point))?;
    run.about_to_act(&reading, None)?;
    reading.tree.proven = Some((at, GuardedElement::spot(reading.tree.at(at), point)));
    Ok(Found { reading, at })
}
