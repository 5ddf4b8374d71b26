//! `click`, `right-click`, `hover` and `drag`.

use super::values;
use crate::act::activate::Front;
use crate::act::driver::{ActionRun, Found, VerbFlags};
use crate::act::keys::Modifiers;
use crate::act::press::{self, Route, Stage};
use crate::backends::contract::{Button, FailureKind, Gesture, Modifier, Needs, Op, Pointer};
use crate::dispatch::{Kind, Run};
use crate::error::{Code, Error, Result};
use crate::find::element::{ElementLocator, ScopeFlags, WhatFlags};
use crate::find::refs::StoredRef;
use crate::output::Outcome;
use crate::read::target::TargetFlags;
use crate::session::Session;
use crate::tree::NodeRef;
use crate::tree::element::GuardedElement;
use crate::tree::matching::{LabelOrRef, Purpose};
use crate::tree::role::Toggle;
use clap::Args;
use serde::Serialize;
use serde_json::Value;

#[derive(Default, Serialize)]
pub struct Via {
    /// `ax-press` and its kin, or `pointer` for real events.
    via: Option<String>,
}

/// Some elements have no frame, and are pointed at through what they are in.
fn pointable(el: NodeRef) -> GuardedElement {
    let near = el
        .lineage()
        .take(3)
        .take_while(|up| up.span().len() <= 8)
        .find(|up| up.area().is_some());
    GuardedElement::new(near.unwrap_or(el))
}

fn gesture(
    run: &mut ActionRun,
    el: NodeRef,
    gesture: Gesture,
    modifiers: &[Modifier],
) -> Result<Via> {
    let sent = press::point(run.session, &pointable(el), gesture, modifiers, true, &[]);
    run.allowing_doubt(sent)?;
    Ok(Via {
        via: Some("pointer".into()),
    })
}

/// Presses an element by the ladder. A switch that is seen to flip, as a row that is seen to be
/// selected or a field to have the focus, is verified.
pub fn press(run: &mut ActionRun, el: NodeRef) -> Result<Route> {
    let state = el.switch_state();
    let after = Vec::from_iter(state.map(|_| press::get("AXValue")));
    let (stages, mut tried) = ([Stage::AxPress, Stage::Coordinate], Vec::new());
    let mut element = GuardedElement::new(el);
    // A text that nothing can be done to has no use but as a place to click.
    if !el.is_actionable() {
        element = pointable(el);
    }
    let pressed = press::press(run.session, &element, &stages, &after, &mut tried);
    if let Some(mut pressed) = run.allowing_doubt(pressed)? {
        let now = pressed
            .after
            .take::<Value>()
            .ok()
            .as_ref()
            .and_then(Toggle::of);
        if pressed.same && state.is_some() && now.is_some() && now != state {
            run.session.verified();
        }
    }
    Ok(tried.last().map_or(Route::AxPress, |(_, route)| *route))
}

#[derive(Args)]
pub struct Click {
    #[command(flatten)]
    what: WhatFlags,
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

impl Run for Click {
    fn kind(&self) -> Kind {
        Kind::Action
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        ActionRun::run(session, &self.flags, self.what.reference(), |run| {
            let is_plain = self.count == 1 && self.mods.is_none() && !self.pointer;
            let via = run.act_on(&self.what.wanted(session, Purpose::Press)?, |run, found| {
                if is_plain {
                    let via = match press(run, found.el())? {
                        Route::CoordinateFallback => "pointer".into(),
                        route => crate::output::word(&route),
                    };
                    return Ok(Via { via: Some(via) });
                }
                let (button, count) = (Button::Left, self.count);
                let modifiers = self.mods.clone().unwrap_or_default().0;
                gesture(
                    run,
                    found.el(),
                    Gesture::Click { button, count },
                    &modifiers,
                )
            })?;
            Ok((format!("clicked {}", run.subject()), via))
        })
    }
}

#[derive(Args)]
pub struct RightClick {
    #[command(flatten)]
    what: WhatFlags,
    /// Click with the real pointer, for an element that ignores AXShowMenu
    #[arg(long)]
    pointer: bool,
    #[command(flatten)]
    flags: VerbFlags,
}

impl Run for RightClick {
    fn kind(&self) -> Kind {
        Kind::Action
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        ActionRun::run(session, &self.flags, self.what.reference(), |run| {
            let via = run.act_on(&self.what.wanted(session, Purpose::Point)?, |run, found| {
                if found.el().offers("AXShowMenu") && !self.pointer {
                    match session.call(&press::perform(&found.element(), "AXShowMenu")) {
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
            Ok((format!("right-clicked {}", run.subject()), via))
        })
    }
}

#[derive(Args)]
pub struct Hover {
    #[command(flatten)]
    what: WhatFlags,
    #[command(flatten)]
    flags: VerbFlags,
}

impl Run for Hover {
    fn kind(&self) -> Kind {
        Kind::Action
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        ActionRun::run(session, &self.flags, self.what.reference(), |run| {
            let via = run.act_on(&self.what.wanted(session, Purpose::Point)?, |run, found| {
                gesture(run, found.el(), Gesture::Move, &[])
            })?;
            Ok((format!("hovered over {}", run.subject()), via))
        })
    }
}

#[derive(Args)]
pub struct Drag {
    #[command(flatten)]
    what: WhatFlags,
    /// Where to drop it: a label in the same window, or a ref in any
    #[arg(long, value_name = "WHAT", value_parser = LabelOrRef::parse)]
    to: LabelOrRef,
    #[command(flatten)]
    flags: VerbFlags,
}

impl Run for Drag {
    fn kind(&self) -> Kind {
        Kind::Action
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        ActionRun::run(session, &self.flags, self.what.reference(), |run| {
            let onto = run.act_on(&self.what.wanted(session, Purpose::Point)?, |run, from| {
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
                let dragged = front.with(session, || session.call(&ops));
                run.allowing_doubt(dragged).map(|_| name)
            })?;
            let via = Some("pointer".into());
            Ok((format!("dragged {} to {onto}", run.subject()), Via { via }))
        })
    }
}

impl Drag {
    /// The element to drop on, which must be on screen together with what is dragged.
    fn destination(&self, run: &ActionRun, from: &Found) -> Result<(GuardedElement, String)> {
        let session = run.session;
        let elsewhere;
        let (reading, at) = match self.to.reference() {
            Some(reference) => {
                elsewhere =
                    StoredRef::load(session, reference, &TargetFlags::default())?.find(session)?;
                (&elsewhere.0, elsewhere.1)
            }
            None => {
                let wanted =
                    ElementLocator::new(session, &self.to, &ScopeFlags::default(), Purpose::Point)?;
                match wanted.pick(session, &from.reading)? {
                    Ok(at) => (&from.reading, at),
                    Err(miss) => return Err(wanted.explain(session, &from.reading, miss)),
                }
            }
        };
        let (to, name) = (reading.tree.at(at), run.line(reading, at)?.name());
        if to.frame.is_some() && to.visible_frame().is_none() {
            return Err(
                Error::new(Code::NotActionable, format!("{name} is not on screen"))
                    .hint("Scroll or resize the window until both ends of the drag show."),
            );
        }
        Ok((pointable(to), name))
    }
}
