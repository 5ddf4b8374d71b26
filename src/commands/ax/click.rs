//! `ax click`.

use super::gates::{GateCheck, GateFlags, Passed};
use super::postconditions::{Postcondition, PostconditionFlags};
use crate::act::press::{self, Route, Stage};
use crate::backends::contract::FailureKind;
use crate::dispatch::{Kind, Run};
use crate::error::{Error, Result};
use crate::find::selector::{Selected, SelectorLocator};
use crate::output::{Outcome, Pairs, Report, word};
use crate::read::reader::Reader;
use crate::read::target::TargetFlags;
use crate::session::{ActionReport, Session};
use crate::tree::selector::SelectorFlags;
use clap::Args;
use serde::Serialize;

#[derive(Args)]
pub struct Click {
    /// Add the coordinate stage: a real click where no AX action is offered
    #[arg(long)]
    allow_coordinate_fallback: bool,
    /// The stages to try, each only if the one before certainly sent nothing [default: ax-press]
    #[arg(long, value_enum, value_name = "STAGES", value_delimiter = ',', num_args = 1..)]
    fallback_order: Vec<Stage>,
    /// If the element has changed by the time of the click, resolve the selector once more
    #[arg(long)]
    reselect_before_click: bool,
    #[command(flatten)]
    selector: SelectorFlags,
    #[command(flatten)]
    target: TargetFlags,
    #[command(flatten)]
    gates: GateFlags,
    #[command(flatten)]
    postconditions: PostconditionFlags,
}

#[derive(Serialize)]
struct Clicked {
    #[serde(flatten)]
    selected: Selected,
    #[serde(rename = "action")]
    route: Route,
    used_coordinate_fallback: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    fallback_x: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fallback_y: Option<i32>,
    fallback_order: Vec<Stage>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    attempted_stages: Vec<Stage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gates: Option<Passed<GateCheck>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    postconditions: Option<Passed<Postcondition>>,
    #[serde(flatten)]
    action: ActionReport,
}

impl Click {
    fn stages(&self) -> Vec<Stage> {
        let first = Some(Stage::AxPress).filter(|press| !self.fallback_order.contains(press));
        let last = self.allow_coordinate_fallback.then_some(Stage::Coordinate);
        let mut stages = Vec::new();
        for stage in first.iter().chain(&self.fallback_order).chain(&last) {
            if !stages.contains(stage) {
                stages.push(*stage);
            }
        }
        stages
    }
}

impl Run for Click {
    fn kind(&self) -> Kind {
        Kind::Action
    }

    fn check(&self) -> Result<()> {
        self.selector.check()?;
        let has_ref = self.selector.reference.is_some();
        self.gates.check(&self.target, has_ref)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let stages = self.stages();
        let (mut selected, mut tried) = (Selected::dry_run(&self.selector), Vec::new());
        let (mut gates, mut postconditions, mut point) = (None, None, None);
        if !session.policy.dry_run {
            let search =
                SelectorLocator::new(session, &self.selector, &self.target, Reader::acting)?;
            let look;
            (look, gates) = self.gates.pass(session, &search)?;
            let reads = self.postconditions.reads();
            let (chosen, pressed) =
                search.act(
                    look,
                    self.reselect_before_click,
                    |element| match press::press(session, element, &stages, &reads, &mut tried) {
                        Err(error) if self.postconditions.can_decide(&error) => Ok(None),
                        pressed => pressed.map(Some).map_err(suggest_fallback),
                    },
                )?;
            let same = match &pressed {
                Some(pressed) => pressed.same,
                None => press::still_there(session, &chosen.element),
            };
            point = pressed.as_ref().and_then(|pressed| pressed.point);
            let (subject, first) = ((&search, &chosen.element), pressed.map(|p| p.after));
            postconditions = self
                .postconditions
                .await_all(session, &self.gates, subject, first)?;
            let held_before = |node| self.postconditions.held_for(node);
            if postconditions.is_some() && chosen.node.as_ref().is_some_and(held_before) {
                session.note("the postcondition held before the click too, so it shows no effect");
            } else if postconditions.is_some() && same {
                session.verified();
            }
            selected = chosen.selected;
        }
        let route = tried.last().map_or(Route::DryRun, |(_, route)| *route);
        let mut attempted_stages: Vec<_> = tried.iter().map(|(stage, _)| *stage).collect();
        attempted_stages.dedup();
        Clicked {
            selected,
            route,
            used_coordinate_fallback: matches!(
                route,
                Route::FrameCenter | Route::CoordinateFallback
            ),
            fallback_x: point.map(|point| point.x),
            fallback_y: point.map(|point| point.y),
            fallback_order: stages,
            attempted_stages,
            gates,
            postconditions,
            action: session.action(),
        }
        .outcome()
    }
}

fn suggest_fallback(error: Error) -> Error {
    match error.refused_any(&[FailureKind::NotOffered, FailureKind::NotFocused]) {
        true => error.hint(
            "Add --allow-coordinate-fallback for a real click, or --fallback-order ax-confirm; \
             `macos-agent ax list` shows its actions.",
        ),
        false => error,
    }
}

impl Report for Clicked {
    fn text(&self) -> String {
        self.action.end(
            Pairs::new("ax.click")
                .add("action_id", &self.action.meta.action_id)
                .maybe("node_id", self.selected.node_id.as_ref())
                .add("action", word(&self.route))
                .add("matched_count", self.selected.matched_count),
        )
    }
}
