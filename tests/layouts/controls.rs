//! Fields, boxes and pop-ups, the command for each, and the ways in which they resist it.

use super::case::{Expect, Goal, OPTION, TARGET, words};
use super::screen::{Screen, node};
use crate::harness::*;

const OPTIONS: [&str; 4] = ["Low", "Lower", "High", "Very High"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Field,
    Checkbox,
    PopUp,
}

/// A command for one control.
pub struct Task {
    pub args: Vec<String>,
    pub goal: Goal,
    pub expect: Expect,
    pub behaviour: &'static str,
}

fn set(value: impl Into<Json>) -> Json {
    json!({"set": {"target": "self", "value": value.into()}})
}

pub fn ignoring_presses(control: Json) -> Json {
    control.with("faults", json!([{"name": "AXPress", "ignore": true}]))
}

impl Kind {
    pub fn width(self, of_field: i64) -> i64 {
        match self {
            Self::Field => of_field,
            Self::Checkbox => 22,
            Self::PopUp => 120,
        }
    }

    /// Without a name.
    pub fn draw(self, screen: &mut Screen, x: i64, y: i64, of_field: i64) -> Json {
        let frame = [x, y, self.width(of_field), 22];
        match self {
            Self::Field => node("AXTextField", frame).with("value", screen.pick(&["", "", "5000"])),
            Self::Checkbox => node("AXCheckBox", frame).with("value", screen.between(0..=1)),
            Self::PopUp => {
                let items = OPTIONS.map(|title| json!({"role": "AXMenuItem", "title": title}));
                let menu = json!({"role": "AXMenu", "quirks": {"transient": screen.one_in(2)}});
                node("AXPopUpButton", frame)
                    .with("value", screen.pick(&OPTIONS))
                    .children([menu.children(items)])
            }
        }
    }

    /// Makes a control that was drawn the target of its usual command.
    pub fn aim(self, screen: &mut Screen, control: &mut Json, label: &str) -> Task {
        control["name"] = TARGET.into();
        match self {
            Self::Field => fill(screen, control, label),
            Self::Checkbox => check(screen, control, label),
            Self::PopUp => select(screen, control, label),
        }
    }
}

fn fill(screen: &mut Screen, field: &mut Json, label: &str) -> Task {
    const SEPARATED: [[&str; 2]; 3] = [
        ["1234567", "1,234,567"],
        ["5551234567", "(555) 123-4567"],
        ["42424242", "4242 4242"],
    ];
    const ALTERED: [[&str; 2]; 5] = [
        ["12.5", "125"],
        ["50", "5000"],
        ["50", "0.50"],
        ["-20", "20"],
        ["123456", "1234"],
    ];
    let plain = screen.pick(&["50", "Ann Lee", "é-7"]);
    let (behaviour, expect, [typed, shown]) = match screen.between(0..=11) {
        0 => ("adds separators", Expect::Success, screen.pick(&SEPARATED)),
        1 => ("alters the text", Expect::Either, screen.pick(&ALTERED)),
        2 => ("reverts", Expect::Either, [plain, "5000"]),
        3 => {
            field["quirks"]["writes"] = "ignored".into();
            ("ignores writes", Expect::Either, [plain; 2])
        }
        4 => {
            field["quirks"]["writes"] = "refused".into();
            ("takes only keys", Expect::Success, [plain; 2])
        }
        _ => ("plain", Expect::Success, [plain; 2]),
    };
    if typed != shown {
        field["on"] = json!({"change": {"if": {"equal": ["{self}", typed], "then": set(shown)}}});
    }
    let right = if expect == Expect::Success {
        shown
    } else {
        typed
    };
    let mut args = words(&["fill", label, "--text", typed]);
    let goal = match screen.one_in(3) {
        true => {
            args.push("--submit".into());
            Goal::Submitted(right.into())
        }
        false => Goal::Holds(right.into()),
    };
    Task {
        args,
        goal,
        expect,
        behaviour,
    }
}

fn check(screen: &mut Screen, checkbox: &mut Json, label: &str) -> Task {
    let (behaviour, expect) = match screen.between(0..=7) {
        0 => {
            *checkbox = ignoring_presses(checkbox.take());
            ("ignores presses", Expect::Either)
        }
        1 | 2 => {
            let mut cycle = screen.pick(&[[0, 2, 1], [0, 1, 2]]);
            cycle.rotate_left(screen.dice.usize(..3));
            checkbox["value"] = cycle[0].into();
            // Each press sets the next state, and arms the press after it.
            let presses = (1..=6).rev().fold(json!([]), |later, press: usize| {
                let arm = json!({"on": {"target": "self", "trigger": "AXPress", "do": later}});
                json!([set(cycle[press % 3]), arm])
            });
            checkbox["on"] = json!({"AXPress": presses});
            ("three states", Expect::Either)
        }
        _ => ("plain", Expect::Success),
    };
    let (verb, state) = screen.pick(&[("check", "1"), ("check", "1"), ("uncheck", "0")]);
    Task {
        args: words(&[verb, label]),
        goal: Goal::Holds(state.into()),
        expect,
        behaviour,
    }
}

fn select(screen: &mut Screen, popup: &mut Json, label: &str) -> Task {
    let at = screen.dice.usize(..OPTIONS.len());
    popup["children"][0]["children"][at]["name"] = OPTION.into();
    let (behaviour, expect, right) = match screen.between(0..=7) {
        0 => {
            popup["on"] = json!({"change": set(popup["value"].clone())});
            ("reverts", Expect::Either, OPTIONS[at].into())
        }
        1 => {
            popup["value"] = format!("Level: {}", popup["value"].as_str().unwrap()).into();
            popup["on"] = json!({"change": set("Level: {self}")});
            let right = format!("Level: {}", OPTIONS[at]);
            ("adds a prefix", Expect::Success, right)
        }
        _ => ("plain", Expect::Success, OPTIONS[at].into()),
    };
    Task {
        args: words(&["select", label, "--option", OPTIONS[at]]),
        goal: Goal::Holds(right),
        expect,
        behaviour,
    }
}
