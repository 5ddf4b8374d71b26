//! One verb from start to end: find the element, act on it, and report what changed.

use super::changes::{self, Changes, Picture};
use super::hunt::{Hunt, Progress};
use super::scroll::{self, Area};
use super::wanted::{Miss, Wanted};
use crate::backends::contract::{FailureKind, Viewport};
use crate::context::{Action, Context};
use crate::desktop::reader::{self, Reader, Reading};
use crate::desktop::target::{Target, TargetFlags};
use crate::error::{Code, Delivery, Error, Result};
use crate::output::{self, Outcome, Report, word};
use crate::refs::{self, NEAR_THE_SCREEN, Ref};
use crate::snapshot::seen::Seen;
use crate::snapshot::{NodeLine, ON_SCREEN};
use crate::text;
use crate::tree::El;
use crate::tree::element::Element;
use crate::tree::sight::{self, Sight};
use crate::wait::{self, Timing};
use clap::Args;
use serde::Serialize;

const USUAL_TIMEOUT_MS: u64 = 5000;
/// How long an element gets to show what was done to it.
const EFFECT: Timing = Timing::new(1500, 100);
/// While scrolling still finds new rows.
pub const STRETCHED_TIMEOUT_MS: u64 = 30_000;
/// The whole window, but what is on screen first, in case the time runs out.
pub const EVERYWHERE: Viewport = Viewport {
    rows: u32::MAX,
    each: u32::MAX,
    total: u32::MAX,
};

#[derive(Debug, Clone, Default, Args)]
pub struct Patience {
    /// How long to wait for the element [default: 5000, or up to 30000 while scrolling finds rows]
    #[arg(long, value_name = "MS")]
    pub timeout: Option<u64>,
    /// Do not wait for the app to settle or print what changed
    #[arg(long)]
    pub no_changes: bool,
}

impl Patience {
    pub fn timeout_ms(&self) -> u64 {
        self.timeout.unwrap_or(USUAL_TIMEOUT_MS)
    }

    pub fn timing(&self) -> Timing {
        Timing::new(self.timeout_ms(), 120)
    }
}

#[derive(Debug, Clone, Default, Args)]
pub struct VerbFlags {
    #[command(flatten)]
    pub patience: Patience,
    #[command(flatten)]
    pub target: TargetFlags,
}

/// An element in the read that found it.
pub struct Found {
    pub reading: Reading,
    pub at: usize,
}

impl Found {
    pub fn el(&self) -> El<'_> {
        self.reading.tree.at(self.at)
    }

    pub fn element(&self) -> Element {
        Element::new(self.el())
    }
}

pub struct Scene<'a> {
    pub ctx: &'a Context<'a>,
    pub patience: &'a Patience,
    pub reader: Reader<'a>,
    /// How the app looked before the first action.
    before: Option<Picture>,
    /// Where to look afterwards: its app, and its window unless that was the one in front.
    after: Option<Target>,
    subject: Option<NodeLine>,
    complete: bool,
    /// An action that may or may not have happened.
    doubt: Option<Error>,
}

impl<'a> Scene<'a> {
    pub fn new(ctx: &'a Context<'a>, patience: &'a Patience, target: Target) -> Self {
        Self {
            ctx,
            patience,
            reader: Reader::acting(ctx, target),
            before: None,
            after: None,
            subject: None,
            complete: true,
            doubt: None,
        }
    }

    /// Runs a verb on the app that its ref or its flags name. A dry run does nothing.
    pub fn play<Details: Serialize + Default + Send + 'static>(
        ctx: &'a Context<'a>,
        flags: &'a VerbFlags,
        by_ref: Option<Ref>,
        verb: impl FnOnce(&mut Self) -> Result<(String, Details)>,
    ) -> Result<Outcome> {
        if ctx.policy.dry_run {
            return dry_run::<Details>(ctx);
        }
        let target = match by_ref {
            Some(reference) => refs::Known::load(ctx, reference, &flags.target)?.target(),
            None => flags.target.resolve(ctx)?,
        };
        let mut scene = Self::new(ctx, &flags.patience, target);
        let (summary, details) = verb(&mut scene)?;
        scene.finish(summary, details)
    }

    /// What is on screen and near it.
    pub fn look(&self) -> Result<Reading> {
        self.look_at(NEAR_THE_SCREEN)
    }

    fn look_at(&self, viewport: Viewport) -> Result<Reading> {
        self.reader.read(&reader::front_plan(Some(viewport)))
    }

    /// Looks until `pick` finds something, and gives it with the look. Otherwise the error is the
    /// last reason that `pick` gave.
    pub fn await_look<T>(
        &self,
        timing: Timing,
        mut pick: impl FnMut(&Reading) -> Result<T>,
    ) -> Result<(Reading, T)> {
        let waited = wait::poll(self.ctx, timing, || {
            self.ctx.take_turn()?;
            let reading = self.look().map_err(final_if_absent)?.with_window()?;
            let picked = pick(&reading)?;
            Ok(Some((reading, picked)))
        })?;
        let obstacle = waited
            .obstacle
            .unwrap_or_else(|| Error::failed("nothing was found"));
        waited.value.ok_or(obstacle)
    }

    /// Waits for the wanted element to exist and be enabled, and scrolls to it.
    pub fn find(&mut self, wanted: &Wanted) -> Result<Found> {
        let (ctx, start) = (self.ctx, self.ctx.elapsed_ms());
        let longest = self.patience.timeout.unwrap_or(STRETCHED_TIMEOUT_MS);
        let mut deadline = self.patience.timeout_ms();
        let (mut hunt, mut viewport, mut may_widen) = (Hunt::default(), NEAR_THE_SCREEN, true);
        let waited = wait::poll(ctx, Timing::new(u64::MAX, 40), || {
            ctx.take_turn()?;
            let mut reading = self.look_at(viewport).map_err(final_if_absent)?;
            let mut picked = wanted.pick(ctx, &reading)?;
            if matches!(picked, Err(Miss::Absent)) && may_widen && has_gaps(&reading) {
                reading = self.look_at(EVERYWHERE)?;
                picked = wanted.pick(ctx, &reading)?;
                // Where hidden rows are too slow to read, they are scrolled to instead.
                may_widen = reading.tree.cut_short().is_none();
                viewport = if may_widen {
                    EVERYWHERE
                } else {
                    NEAR_THE_SCREEN
                };
            }
            let miss = match picked {
                Ok(at) => {
                    return self
                        .bring_into_view(wanted, reading, at, viewport)
                        .map(Some);
                }
                Err(miss) => miss,
            };
            let elapsed = ctx.elapsed_ms() - start;
            let sights = sight::survey(&reading.tree);
            let areas = Area::all(&wanted.scope(&reading), &sights);
            if elapsed >= wanted.patience_ms(ctx, &miss, deadline) {
                if hunt.has_scrolled {
                    let _ = ctx.staging(|| hunt.go_home(ctx, &areas));
                }
                return Err(wanted.explain(ctx, &reading, miss).ending_wait());
            }
            let progress = match miss == Miss::Absent && wanted.may_hunt() {
                true => ctx.staging(|| hunt.step(ctx, &areas, &sights)),
                false => Ok(Progress::Exhausted),
            };
            match progress {
                Ok(Progress::NewRows) => {
                    deadline = deadline.max(elapsed + USUAL_TIMEOUT_MS).min(longest)
                }
                Ok(Progress::Scrolling) => {}
                Err(error) if error.code == Code::Interrupted => return Err(error),
                Ok(Progress::Exhausted) | Err(_) => ctx.pause(150)?,
            }
            Ok(None)
        });
        waited?
            .value
            .ok_or_else(|| Error::failed("nothing was found"))
    }

    /// Scrolling is a courtesy to AX actions, so an element that stays out of sight is still found.
    fn bring_into_view(
        &self,
        wanted: &Wanted,
        mut reading: Reading,
        mut at: usize,
        viewport: Viewport,
    ) -> Result<Found> {
        for attempt in 0..3 {
            let (el, sights) = (reading.tree.at(at), sight::survey(&reading.tree));
            if !matches!(sights[at], Sight::Outside { .. }) || !wanted.scrolls_to_it() {
                break;
            }
            match self
                .ctx
                .staging(|| scroll::reveal(self.ctx, el, &sights, attempt > 0))
            {
                Ok(true) => self.ctx.sleep(60)?,
                Err(error) if error.code == Code::Interrupted => return Err(error),
                Ok(false) | Err(_) => break,
            }
            let was = Element::new(el);
            reading = self.look_at(viewport)?;
            let same = |at: &usize| Element::new(reading.tree.at(*at)).looks_like(&was);
            at = wanted
                .pick(self.ctx, &reading)?
                .ok()
                .filter(same)
                .ok_or_else(changed)?;
        }
        Ok(Found { reading, at })
    }

    /// Finds the element and runs `act` on it. If it has moved meanwhile, it is found again.
    pub fn act_on<T>(
        &mut self,
        wanted: &Wanted,
        mut act: impl FnMut(&mut Self, &Found) -> Result<T>,
    ) -> Result<T> {
        let mut first: Option<Element> = None;
        let mut attempts = 0;
        loop {
            let found = self.find(wanted)?;
            if !first
                .get_or_insert_with(|| found.element())
                .looks_like(&found.element())
            {
                return Err(changed().lasting());
            }
            self.complete &= wanted.is_ref() || !has_gaps(&found.reading);
            self.about_to_act(&found.reading, Some(found.at))?;
            attempts += 1;
            let sent_before = self.ctx.sendings();
            match act(self, &found) {
                Err(error) if error.refused(FailureKind::Stale) && attempts < 3 => {
                    if self.ctx.sendings() != sent_before {
                        return Err(error);
                    }
                }
                done => return done,
            }
        }
    }

    /// Keeps how the app looks, to compare with afterwards, and names the element to act on.
    pub fn about_to_act(&mut self, reading: &Reading, subject: Option<usize>) -> Result<()> {
        if self.ctx.delivery().may_repeat() {
            self.before = match self.patience.no_changes {
                true => None,
                false => Some(Picture::take(self.ctx, reading)?),
            };
            Seen::record(self.ctx, reading)?;
            let window = reading.roots().find(|root| root.is_window());
            let behind = window.filter(|window| Some(window.index) != reading.tree.read.front);
            self.after = Some(Target::window(
                reading.app.pid,
                behind.and_then(|w| w.window_id),
            ));
        }
        self.subject = subject.map(|at| self.line(reading, at)).transpose()?;
        Ok(())
    }

    /// For a verb that brings something new about: all that `target` shows afterwards is a change.
    pub fn expect_news_from(&mut self, target: Target) {
        self.before = (!self.patience.no_changes).then(|| self.before.take().unwrap_or_default());
        self.after = Some(target);
    }

    /// An element's line, with its ref.
    pub fn line(&self, reading: &Reading, at: usize) -> Result<NodeLine> {
        let reference = refs::assign(self.ctx, reading, &[at])?.get(&at).copied();
        Ok(NodeLine::new(reading.tree.at(at), reference, 0, false))
    }

    /// `@e5 [button] "Save"`.
    pub fn subject(&self) -> String {
        self.subject
            .as_ref()
            .map(NodeLine::name)
            .unwrap_or_default()
    }

    pub fn subject_ref(&self) -> Option<Ref> {
        self.subject.as_ref()?.reference
    }

    /// Waits until the element that was acted on shows the effect, which verifies the action.
    pub fn confirm(&self, effect: &str, shows: impl Fn(El) -> bool) -> Result<()> {
        self.ctx.end_turn();
        let mut is_there = true;
        let waited = wait::poll(self.ctx, EFFECT, || {
            let reading = self.look()?;
            let refs = refs::assign(self.ctx, &reading, &[])?;
            let subject = refs.iter().find(|(_, r)| Some(**r) == self.subject_ref());
            is_there = subject.is_some();
            Ok(subject
                .filter(|(at, _)| shows(reading.tree.at(**at)))
                .map(drop))
        })?;
        let name = self.subject();
        match (waited.value, is_there) {
            (Some(()), _) => self.ctx.verified(),
            (None, false) => self
                .ctx
                .note(format!("{name} is no longer there to show the effect")),
            (None, true) => {
                let hint = "It may be asking something: run `macos-agent snapshot`.";
                return Err(waited.timed_out(&format!("{name} {effect}")).hint(hint));
            }
        }
        Ok(())
    }

    /// Lets an action pass whose outcome is unknown, as a press is that opens a menu and then
    /// blocks. The verb fails in the end unless the app is seen to have changed.
    pub fn allowing_doubt<T>(&mut self, acted: Result<T>) -> Result<Option<T>> {
        match acted {
            Err(error)
                if error.delivery == Some(Delivery::Unknown) && error.code != Code::Interrupted =>
            {
                self.doubt = Some(error);
                Ok(None)
            }
            acted => acted.map(Some),
        }
    }

    pub fn finish<Details: Serialize + Send + 'static>(
        self,
        summary: String,
        details: Details,
    ) -> Result<Outcome> {
        let ctx = self.ctx;
        ctx.end_turn();
        let acted = !ctx.delivery().may_repeat();
        let changes = match self.before.as_ref().zip(self.after.as_ref()) {
            Some((before, target)) if acted => match watch(ctx, before, target) {
                Ok(changes) => Some(changes),
                Err(error) if error.code == Code::Interrupted => return Err(error),
                Err(error) => {
                    ctx.note(format!("what changed could not be read: {error}"));
                    None
                }
            },
            Some(_) => Some(Changes::of(Vec::new())),
            None => None,
        };
        if let Some(doubt) = self.doubt.filter(|_| ctx.delivery() != Delivery::Verified) {
            if !changes.as_ref().is_some_and(|changes| changes.changed) {
                return Err(doubt);
            }
            ctx.note(format!(
                "{doubt}; judge by the changes, and do not repeat it"
            ));
        }
        Done {
            summary,
            element: self.subject,
            complete: self.complete,
            details,
            changes,
            action: ctx.action(),
        }
        .outcome()
    }
}

fn watch(ctx: &Context, before: &Picture, target: &Target) -> Result<Changes> {
    let plan = reader::front_plan(Some(ON_SCREEN));
    let reader = Reader::following(ctx, target.clone());
    let look = || {
        let reading = reader.read(&plan)?;
        let whole_app = Target::window(reading.app.pid, None);
        // If its window has closed, what the app shows now is the news.
        reading
            .with_window()
            .or_else(|_| Reader::new(ctx, whole_app).read(&plan))
    };
    let is_empty = |reading: &Reading| {
        reading
            .roots()
            .any(|root| root.is_window() && root.children == 0)
    };
    match changes::settle(ctx, before, look, is_empty) {
        Ok((reading, settled)) => {
            Seen::record(ctx, &reading)?;
            Changes::new(ctx, before, Some(&reading), settled)
        }
        Err(error) if error.code == Code::NotFound => {
            ctx.note("the app is no longer running");
            Changes::new(ctx, before, None, true)
        }
        Err(error) => Err(error),
    }
}

fn has_gaps(reading: &Reading) -> bool {
    reading.elements().any(El::hides_something)
}

/// Waiting does not start an app.
fn final_if_absent(error: Error) -> Error {
    match error.code {
        Code::NotFound => error.ending_wait(),
        _ => error,
    }
}

fn changed() -> Error {
    Error::new(
        Code::StaleRef,
        "the element changed while it was being reached",
    )
    .hint("Run `macos-agent snapshot -i` to see what is there now.")
    .ending_wait()
}

#[derive(Serialize)]
struct Done<Details> {
    #[serde(skip)]
    summary: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    element: Option<NodeLine>,
    /// False if the label was matched in a read that left something out.
    complete: bool,
    #[serde(flatten)]
    details: Details,
    #[serde(skip_serializing_if = "Option::is_none")]
    changes: Option<Changes>,
    #[serde(flatten)]
    action: Action,
}

/// The result of an action that is not about a window.
pub fn done<Details: Serialize + Send + 'static>(
    ctx: &Context,
    summary: String,
    details: Details,
    changes: Option<Changes>,
) -> Result<Outcome> {
    Done {
        summary,
        element: None,
        complete: true,
        details,
        changes,
        action: ctx.action(),
    }
    .outcome()
}

pub fn dry_run<Details: Serialize + Default + Send + 'static>(ctx: &Context) -> Result<Outcome> {
    let command = ctx.invocation.name.replace('.', " ");
    done(
        ctx,
        format!("dry run of {command}"),
        Details::default(),
        None,
    )
}

impl<Details: Serialize + Send + 'static> Report for Done<Details> {
    fn text(&self) -> String {
        let partial = if self.complete {
            ""
        } else {
            ", matched in a partial read"
        };
        let delivery = word(&self.action.delivery).replace('_', " ");
        let first = format!("{} ({delivery}{partial})", self.summary);
        let acted = !self.action.delivery.may_repeat();
        let changes = self.changes.iter().filter(|_| acted).map(Changes::text);
        let notes = self
            .action
            .notes
            .iter()
            .map(|note| format!("note: {}", text::escape(note)));
        output::lines([first].into_iter().chain(changes).chain(notes))
    }
}
