//! `ax click`.

use super::gates::{GateCheck, GateFlags, Passed};
use super::postconditions::{Postcondition, PostconditionFlags};
use crate::act::driver;
use crate::act::effect::expect;
use crate::act::press::{self, Route, Stage};
use crate::act::report::ActionReport;
use crate::backends::contract::FailureKind;
use crate::commands::flags::selector::SelectorFlags;
use crate::commands::flags::target::TargetFlags;
use crate::commands::run::Act;
use crate::error::{Error, Result};
use crate::find::selector::{Explain, Selected};
use crate::hint::{Advice, Hint};
use crate::output::{Fallback, Outcome, Pairs, Report, word};
use crate::read::reader::Reader;
use crate::session::Session;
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
    route: String,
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
    fn report(&self, session: &Session, selected: Selected, tried: &[(Stage, Route)]) -> Clicked {
        let route = tried.last().map(|(_, route)| *route);
        let mut attempted_stages: Vec<_> = tried.iter().map(|(stage, _)| *stage).collect();
        attempted_stages.dedup();
        Clicked {
            selected,
            route: route.map_or("dry-run".into(), |route| word(&route)),
            used_coordinate_fallback: matches!(
                route,
                Some(Route::FrameCenter | Route::CoordinateFallback)
            ),
            fallback_x: None,
            fallback_y: None,
            fallback_order: self.stages(),
            attempted_stages,
            gates: None,
            postconditions: None,
            action: ActionReport::of(session),
        }
    }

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

impl Act for Click {
    fn dry_run(&self, session: &Session) -> Result<Outcome> {
        self.report(session, self.selector.unresolved(), &[])
            .outcome()
    }

    fn check(&self) -> Result<()> {
        self.selector.check()?;
        let has_ref = self.selector.reference.is_some();
        self.gates.check(&self.target, has_ref)
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let (stages, mut tried) = (self.stages(), Vec::new());
        let search = self
            .selector
            .locator(session, &self.target, Reader::acting)?;
        let (look, gates) = self.gates.pass(session, &search)?;
        let reads = self.postconditions.reads();
        let (chosen, pressed) = driver::act_on_selected(
            session,
            &search,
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
        let point = pressed.as_ref().and_then(|pressed| pressed.point);
        let (subject, first) = ((&search, &chosen.element), pressed.map(|p| p.after));
        let postconditions = self
            .postconditions
            .await_all(session, &self.gates, subject, first)?;
        let held_before = |node| self.postconditions.held_for(node);
        if postconditions.is_some() && chosen.node.as_ref().is_some_and(held_before) {
            session
                .notes
                .add("the postcondition held before the click too, so it shows no effect");
        } else {
            let all_hold =
                |read: &Passed<Postcondition>| read.checks.iter().all(Postcondition::holds);
            expect(session, all_hold).seen_in(postconditions.as_ref().filter(|_| same));
        }
        Clicked {
            fallback_x: point.map(|point| point.x),
            fallback_y: point.map(|point| point.y),
            gates,
            postconditions,
            ..self.report(session, chosen.selected, &tried)
        }
        .outcome()
    }
}

fn suggest_fallback(error: Error) -> Error {
    match error.refused_any(&[FailureKind::NotOffered, FailureKind::NotFocused]) {
        true => error.hint(Hint::with(
            "Add --allow-coordinate-fallback for a real click, or --fallback-order ax-confirm; \
             {} shows its actions.",
            &[Advice::AxList],
        )),
        false => error,
    }
}

impl Report for Clicked {
    fn fallback(&self) -> Option<Fallback> {
        Some(Fallback {
            name: "coordinate-fallback",
            used: self.used_coordinate_fallback,
        })
    }

    fn text(&self) -> String {
        self.action.end(
            Pairs::new("ax.click")
                .add("action_id", &self.action.meta.action_id)
                .maybe("node_id", self.selected.node_id.as_ref())
                .add("action", &self.route)
                .add("matched_count", self.selected.matched_count)
                .optional(
                    "selector_explain",
                    self.selected.selector_explain.as_ref().map(Explain::text),
                ),
        )
    }
}
