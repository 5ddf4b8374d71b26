//! `click`, `right-click`, `hover` and `drag`.

use super::flags::values;
use super::flags::verb::VerbFlags;
use super::run::Act;
use crate::act::activate::Front;
use crate::act::done;
use crate::act::driver::ActionRun;
use crate::act::effect::expect;
use crate::act::keys::Modifiers;
use crate::act::pointer::{self, pointable};
use crate::act::press::{self, Route};
use crate::backends::contract::{Button, FailureKind, Gesture, Modifier, Needs, Op, Pointer};
use crate::commands::flags::place::{self, PlaceFlags, Point};
use crate::error::{Code, Error, Result};
use crate::find::Found;
use crate::find::element::ElementLocator;
use crate::find::refs::{self, StoredRef};
use crate::find::resolver::{self, Locator};
use crate::output::Outcome;
use crate::read::target::Target;
use crate::session::Session;
use crate::tree::NodeRef;
use crate::tree::element::GuardedElement;
use crate::tree::layout::share_a_line;
use crate::tree::matching::{LabelOrRef, Purpose};
use crate::tree::role::Toggle;
use clap::Args;
use serde::Serialize;

#[derive(Default, Serialize)]
pub struct Via {
    /// `ax-press` and its kin, or `pointer` for real events.
    via: Option<String>,
}

fn gesture(
    run: &mut ActionRun,
    el: NodeRef,
    gesture: Gesture,
    modifiers: &[Modifier],
) -> Result<Via> {
    pointer::gesture(run, el, gesture, modifiers)?;
    Ok(Via {
        via: Some("pointer".into()),
    })
}

/// A switch that is seen to flip is verified.
fn press_once(run: &mut ActionRun, found: &Found) -> Result<Route> {
    let el = found.el();
    let Some(before) = el.switch_state() else {
        let is_named_by_it = |switch: &NodeRef| {
            switch.is_toggle()
                && switch.has_inferred_label()
                && (switch.caption() == Some(el) || switch.row() == Some(el))
        };
        let near = el.parent().into_iter().flat_map(|up| up.descendants());
        // On a phone, a row does flip its switch.
        if el.label().is_some()
            && !run.session.is_phone()
            && near
                .filter(|other| other.at.abs_diff(el.at) <= 40)
                .any(|other| is_named_by_it(&other))
        {
            run.session
                .notes
                .add("this left the switch beside it alone; use `check` or `uncheck` for that");
        }
        return pointer::press(run, el);
    };
    let (route, now) = pointer::flip(run, el, false)?;
    expect(run.session, |now: &Toggle| *now != before).seen_in(now.as_ref());
    run.claim(None, move |el| Some(el.switch_state()? != before));
    Ok(route)
}

#[derive(Args)]
pub struct Click {
    #[command(flatten)]
    what: PlaceFlags,
    /// 2 for a double click
    #[arg(long, value_name = "N", default_value = "1", value_parser = values::at_least_one::<u8>)]
    count: u8,
    /// Modifiers to hold, such as cmd,shift
    #[arg(long, value_parser = Modifiers::parse)]
    mods: Option<Modifiers>,
    /// Click with the real pointer, for an element that ignores its AX action
    #[arg(long)]
    pointer: bool,
    #[command(flatten)]
    flags: VerbFlags,
}

impl Act for Click {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        done::dry_run::<Via>(session)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        self.flags.run(session, self.what.reference(), |run| {
            let is_plain = self.count == 1 && self.mods.is_none() && !self.pointer;
            let locator = self.what.locator(session, Purpose::Press)?;
            let via = if let Some(locator) = locator.filter(|_| is_plain) {
                let via = match run.act_on_at_once(&locator, press_once)? {
                    Route::FrameCenter | Route::CoordinateFallback => "pointer".into(),
                    route => crate::output::word(&route),
                };
                Via { via: Some(via) }
            } else {
                let (button, count) = (Button::Left, self.count);
                let modifiers = self.mods.clone().unwrap_or_default().0;
                self.what.act_on(run, Purpose::Press, |run, found| {
                    gesture(
                        run,
                        found.el(),
                        Gesture::Click { button, count },
                        &modifiers,
                    )
                })?
            };
            Ok((format!("clicked {}", self.what.subject(run)), via))
        })
    }
}

#[derive(Args)]
pub struct RightClick {
    #[command(flatten)]
    what: PlaceFlags,
    /// Click with the real pointer, for an element that ignores AXShowMenu
    #[arg(long)]
    pointer: bool,
    #[command(flatten)]
    flags: VerbFlags,
}

impl Act for RightClick {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        done::dry_run::<Via>(session)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        self.flags.run(session, self.what.reference(), |run| {
            let via = self.what.act_on(run, Purpose::Point, |run, found| {
                if found.el().offers("AXShowMenu") && !self.pointer && self.what.at.is_none() {
                    match session
                        .gate
                        .call(&press::perform(&found.element(), "AXShowMenu"))
                    {
                        Err(error) if error.refused(FailureKind::NotOffered) => {}
                        shown => {
                            let via = Some("ax-show-menu".into());
                            return run.allowing_doubt(shown).map(|_| Via { via });
                        }
                    }
                }
                let (button, count) = (Button::Right, 1);
                gesture(run, found.el(), Gesture::Click { button, count }, &[])
            })?;
            Ok((format!("right-clicked {}", self.what.subject(run)), via))
        })
    }
}

#[derive(Args)]
pub struct Hover {
    #[command(flatten)]
    what: PlaceFlags,
    #[command(flatten)]
    flags: VerbFlags,
}

impl Act for Hover {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        done::dry_run::<Via>(session)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        self.flags.run(session, self.what.reference(), |run| {
            let via = self.what.act_on(run, Purpose::Point, |run, found| {
                gesture(run, found.el(), Gesture::Move, &[])
            })?;
            Ok((format!("hovered over {}", self.what.subject(run)), via))
        })
    }
}

#[derive(Args)]
pub struct Drag {
    #[command(flatten)]
    what: PlaceFlags,
    /// Where to drop it: a label in the same window, or a ref in any
    #[arg(long, value_name = "WHAT", value_parser = LabelOrRef::parse, group = "end")]
    #[arg(required_unless_present_any = ["to_point", "by"])]
    to: Option<LabelOrRef>,
    /// Drop it at this point of the app's window
    #[arg(long, value_name = "X,Y", value_parser = place::point, allow_hyphen_values = true, group = "end")]
    to_point: Option<Point>,
    /// Drop it this many points away
    #[arg(long, value_name = "DX,DY", value_parser = place::point, allow_hyphen_values = true, group = "end")]
    by: Option<Point>,
    #[command(flatten)]
    flags: VerbFlags,
}

impl Act for Drag {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        done::dry_run::<Via>(session)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        self.flags.run(session, self.what.reference(), |run| {
            let onto = self.what.act_on(run, Purpose::Point, |run, from| {
                let (to, name) = self.destination(run, from)?;
                let from = pointable(from.el());
                let front = Front::from(&from);
                let mut ops = to.locate(Needs::default());
                let to = to.place(&ops, true);
                ops.extend(from.locate(Needs::default()));
                ops.push(Op::Pointer(Pointer {
                    gesture: Gesture::Drag { to },
                    at: from.place(&ops, true),
                    modifiers: Vec::new(),
                    receiver: front.receiver(),
                }));
                let dragged = front.with(session, || session.gate.call(&ops));
                run.allowing_doubt(dragged).map(|_| name)
            })?;
            let via = Some("pointer".into());
            Ok((
                format!("dragged {} to {onto}", self.what.subject(run)),
                Via { via },
            ))
        })
    }
}

impl Drag {
    /// The element to drop on, which must be on screen together with what is dragged.
    fn destination(&self, run: &ActionRun, from: &Found) -> Result<(GuardedElement, String)> {
        let session = run.session;
        let Some(what) = &self.to else {
            let start = self
                .what
                .at
                .or(from.el().visible_frame().map(|frame| frame.middle()))
                .unwrap_or_default();
            let (x, y) = self
                .by
                .map(|(dx, dy)| (start.0 + dx, start.1 + dy))
                .or(self.to_point)
                .unwrap_or(start);
            let window = from
                .reading
                .tree
                .at(place::window_at(&from.reading, (x, y))?);
            return Ok((GuardedElement::spot(window, (x, y)), format!("{x},{y}")));
        };
        let elsewhere;
        let (reading, at) = match what.reference() {
            Some(reference) => {
                elsewhere =
                    StoredRef::load(session, reference, &Target::default())?.find(session)?;
                (&elsewhere.0, elsewhere.1)
            }
            None => {
                let wanted = ElementLocator::new(session, what, Purpose::Point)?;
                let at = wanted.pick(&from.reading, &wanted.plan());
                (
                    &from.reading,
                    at.map_err(|miss| resolver::explain(&wanted, &from.reading, miss))?,
                )
            }
        };
        let (to, name) = (
            reading.tree.at(at),
            refs::line(run.session, reading, at)?.name(),
        );
        if to.frame.is_some() && to.visible_frame().is_none() {
            return Err(
                Error::new(Code::NotActionable, format!("{name} is not on screen"))
                    .hint("Scroll or resize the window until both ends of the drag show."),
            );
        }
        let mut end = pointable(to);
        // A page's sortable list makes room only once the pointer is past the middle of an item.
        let is_same_list = !to.is_recognised()
            && std::ptr::eq(reading, &from.reading)
            && to.in_web()
            && list_of(to).is_some()
            && list_of(to) == list_of(from.el());
        if let Some((start, goal)) = from.el().area().zip(to.area()).filter(|_| is_same_list) {
            let past = |start: f64, goal: f64| 0.5 + 0.2 * (goal - start).signum();
            match share_a_line(&start, &goal) {
                true => end.aim.0 = past(start.x, goal.x),
                false => end.aim.1 = past(start.y, goal.y),
            }
        }
        Ok((end, name))
    }
}

fn list_of(el: NodeRef<'_>) -> Option<NodeRef<'_>> {
    el.lineage().skip(1).take(3).find(|up| up.is("AXList"))
}
