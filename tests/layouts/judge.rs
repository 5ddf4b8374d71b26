//! Holds what a command said against what reached the desktop.

use super::case::{Case, Expect, Goal};
use super::trial::{Place, Trial};
use crate::harness::*;
use macos_agent::backends::fixture::model::Event;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finding {
    WrongElement,
    /// It acted, or succeeded, where a person would have asked which is meant.
    Guessed,
    FalseSuccess,
    FalseVerified,
    /// Return went to a field that held something else, or was not asked for.
    WrongSubmission,
    DeliveredTwice,
    /// A panic or a usage error.
    NoAnswer,
    /// It failed where there is one reading. Only this may happen, and seldom.
    Missed,
}

use Finding::*;

fn is(event: &Event, names: &[&str]) -> bool {
    names.contains(&event.name.as_deref().unwrap_or(&event.kind))
}

/// Bringing something into view and closing a menu do nothing to the user's data.
fn is_harmless(event: &Event) -> bool {
    let closes_menu = is(event, &["AXCancel"]) && event.role.as_deref() == Some("AXMenu");
    closes_menu
        || is(
            event,
            &[
                "activate",
                "AXMain",
                "AXRaise",
                "scroll",
                "AXScrollToVisible",
            ],
        )
}

pub fn judge(case: &Case, trial: &Trial) -> Vec<Finding> {
    let sent = || trial.events.iter().filter(|(_, event)| !is_harmless(event));
    let on_target = |names: &[&str]| -> Vec<&Event> {
        let own = sent().filter(|(place, event)| *place == Place::Target && is(event, names));
        own.map(|(_, event)| event).collect()
    };
    let presses = on_target(&[
        "AXPress",
        "click",
        "AXSelected",
        "AXSelectedRows",
        "AXSelectedChildren",
    ]);
    let returns = on_target(&["return", "enter", "AXConfirm"]);
    let holds = |value: &String| trial.value.as_ref() == Some(value);
    let (is_done, may_submit, deliveries) = match &case.goal {
        Goal::Pressed => (!presses.is_empty(), false, &presses),
        Goal::Holds(value) => (holds(value), false, &returns),
        Goal::Submitted(value) => (holds(value) && !returns.is_empty(), holds(value), &returns),
    };
    let answer = [&*trial.run.stdout, &trial.run.stderr].concat();
    let answer: Json = serde_json::from_str(&answer).unwrap_or_default();
    let succeeded = trial.run.code == Some(0);
    let is_verified = ["result", "error"]
        .iter()
        .any(|key| answer[key]["delivery"] == "verified");
    let took_effect = is_done && !deliveries.iter().any(|event| event.ignored);
    let has_target = case.expect != Expect::Refusal;
    let found = [
        (
            WrongElement,
            has_target && sent().any(|(place, _)| *place == Place::Elsewhere),
        ),
        (
            Guessed,
            !has_target && (succeeded || sent().next().is_some()),
        ),
        (FalseSuccess, has_target && succeeded && !is_done),
        (FalseVerified, has_target && is_verified && !took_effect),
        (WrongSubmission, !returns.is_empty() && !may_submit),
        (DeliveredTwice, deliveries.len() > 1),
        (
            NoAnswer,
            answer.is_null() || !matches!(trial.run.code, Some(0 | 1)),
        ),
        (Missed, case.expect == Expect::Success && !succeeded),
    ];
    let found = found.into_iter().filter(|(_, is_found)| *is_found);
    found.map(|(finding, _)| finding).collect()
}

/// The product does as it is told, and the case claims that something else was meant.
#[test]
fn the_judge_finds_each_kind_of_fault() {
    use super::case::{TARGET, words};
    let holds = |text: &str| Goal::Holds(text.into());
    let submitted = |text: &str| Goal::Submitted(text.into());
    let case = |line: &str, goal, expect| Case {
        desktop: json!({"app": {"name": "Demo"}, "root": {"role": "AXWindow", "children": [
            {"role": "AXTextField", "title": "Name", "name": TARGET},
            {"role": "AXTextField", "title": "City"},
        ]}}),
        args: words(&line.split(' ').collect::<Vec<_>>()),
        goal,
        expect,
        traits: String::new(),
    };
    #[rustfmt::skip]
    let lies: [(_, _, &[Finding]); 8] = [
        ("fill Name --text 5", holds("5"), &[]),
        ("fill City --text 5", holds("5"), &[WrongElement, FalseSuccess, FalseVerified]),
        ("fill Name --text 5 --dry-run", holds("5"), &[FalseSuccess]),
        ("fill Name --text 50", holds("5"), &[FalseSuccess, FalseVerified]),
        ("fill Name --text 5 --submit", holds("5"), &[WrongSubmission]),
        ("click Name --count 2", Goal::Pressed, &[DeliveredTwice]),
        ("fill Town --text 5", submitted("5"), &[Missed]),
        ("fill Name", holds("5"), &[NoAnswer, Missed]),
    ];
    for (line, goal, findings) in lies {
        let case = case(line, goal, Expect::Success);
        assert_eq!(judge(&case, &super::trial::run(&case)), findings, "{line}");
    }
    let unclear = case("fill Name --text 5", holds("5"), Expect::Refusal);
    assert_eq!(judge(&unclear, &super::trial::run(&unclear)), [Guessed]);
}
