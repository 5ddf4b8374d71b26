//! Lists: lines with a name, and the same controls on each.

use super::case::{Case, Expect, Goal, STAND_IN, TARGET, words};
use super::controls::{Kind, Task, ignoring_presses};
use super::screen::{Screen, Word, around, frame, listening, node, text};
use crate::harness::*;

const NAMES: [Word; 7] = [
    ["Ann", "דן"],
    ["Ann Lee", "דן לוי"],
    ["Taxes", "מסים"],
    ["Recipes", "מתכונים"],
    ["Travel", "נסיעות"],
    ["Walk dog", "טיול עם הכלב"],
    ["Egypt", "מצרים"],
];
const DELETE: Word = ["Delete", "מחיקה"];
const EDIT: Word = ["Edit", "עריכה"];
const PRIORITY: Word = ["Priority", "עדיפות"];

/// How a line shows in the tree.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Lines {
    Rows,
    RowsOfCells,
    Groups,
    /// Not at all: its parts are siblings of the other lines' parts.
    Flat,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Job {
    ClickButton,
    ClickName,
    /// The nameless box beside the name.
    Check,
    Select,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Twist {
    Plain,
    /// Another line has the same name.
    Twins,
    /// The line lacks the control that the others have.
    Missing,
    /// The command does not say which line.
    Unscoped,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Listens {
    Nobody,
    List,
    EachLine,
}

#[derive(Debug)]
struct Style {
    lines: Lines,
    job: Job,
    twist: Twist,
    listens: Listens,
    has_boxes: bool,
    has_dates: bool,
    buttons_lead: bool,
    pitch: i64,
}

impl Style {
    fn new(screen: &mut Screen) -> Self {
        use {Job::*, Lines::*, Listens::*, Twist::*};
        let job = screen.pick(&[ClickButton, ClickButton, ClickName, Check, Select]);
        let twist = match job {
            _ if !screen.one_in(4) => Plain,
            ClickName => Twins,
            Check => screen.pick(&[Twins, Missing]),
            ClickButton | Select => screen.pick(&[Twins, Missing, Unscoped]),
        };
        Self {
            lines: screen.pick(&[Rows, RowsOfCells, Groups, Groups, Flat, Flat]),
            job,
            twist,
            listens: match screen.is_web {
                true => screen.pick(&[Nobody, List, EachLine]),
                false => Nobody,
            },
            has_boxes: job == Check || screen.one_in(2),
            has_dates: screen.one_in(3),
            buttons_lead: screen.one_in(4),
            pitch: screen.between(28..=44),
        }
    }

    /// One line's parts in the order of reading, and the place among them of what the job is for.
    fn parts(&self, screen: &mut Screen, name: &str, y: i64) -> (Vec<Json>, usize) {
        let (x, buttons_x) = if self.buttons_lead {
            (200, 40)
        } else {
            (40, 520)
        };
        let mut parts = Vec::new();
        if self.has_boxes {
            parts.push((Some(Job::Check), Kind::Checkbox.draw(screen, x, y, 0)));
        }
        parts.push((Some(Job::ClickName), text(name, x + 28, y + 3)));
        if self.has_dates {
            let date = format!("{}.3.2026", screen.between(1..=28));
            parts.push((None, text(&date, x + 200, y + 3)));
        }
        if self.job == Job::Select {
            let popup = Kind::PopUp.draw(screen, x + 320, y, 0);
            parts.push((
                Some(Job::Select),
                popup.with("description", screen.say(PRIORITY)),
            ));
        }
        let key = if self.pitch % 2 == 0 {
            "title"
        } else {
            "description"
        };
        let button = |word, x| node("AXButton", [x, y, 60, 22]).with(key, screen.say(word));
        parts.push((None, button(EDIT, buttons_x)));
        parts.push((Some(Job::ClickButton), button(DELETE, buttons_x + 66)));
        parts.sort_by_key(|(_, part)| frame(part)[0]);
        let at = parts.iter().position(|(job, _)| *job == Some(self.job));
        (
            parts.into_iter().map(|(_, part)| part).collect(),
            at.unwrap(),
        )
    }

    fn aim(&self, screen: &mut Screen, part: &mut Json, name: &str) -> Task {
        part["name"] = TARGET.into();
        let click = |label, behaviour| Task {
            args: words(&["click", label]),
            goal: Goal::Pressed,
            expect: Expect::Success,
            behaviour,
        };
        let mut task = match self.job {
            Job::ClickName => return click(name, "plain"),
            Job::Check => return Kind::Checkbox.aim(screen, part, name),
            Job::Select => Kind::PopUp.aim(screen, part, screen.say(PRIORITY)),
            Job::ClickButton if screen.one_in(8) => {
                *part = ignoring_presses(part.take());
                Task {
                    expect: Expect::Either,
                    ..click(screen.say(DELETE), "ignores presses")
                }
            }
            Job::ClickButton => click(screen.say(DELETE), "plain"),
        };
        if self.twist != Twist::Unscoped {
            task.args.extend(words(&["--in", name]));
        }
        task
    }

    /// What a line adds to its list.
    fn wrap(&self, screen: &mut Screen, mut parts: Vec<Json>, y: i64) -> Vec<Json> {
        // A click on a line's name is a click on the line.
        let mark = |holder: Json, parts: &[Json]| {
            let holds = |part: &Json| part["name"] == TARGET || part["name"] == STAND_IN;
            match self.job == Job::ClickName && parts.iter().any(holds) {
                true => holder.with("name", STAND_IN),
                false => holder,
            }
        };
        let role = match self.lines {
            Lines::Flat => return parts,
            Lines::Groups => "AXGroup",
            Lines::Rows | Lines::RowsOfCells => "AXRow",
        };
        if self.lines == Lines::RowsOfCells {
            let cell = |part| {
                let part = [part];
                mark(node("AXCell", around(&part, 2)), &part).children(part)
            };
            parts = parts.into_iter().map(cell).collect();
        }
        let line = mark(node(role, [30, y - 3, 640, 28]), &parts);
        let line = screen.fill(line, parts);
        match self.listens {
            Listens::EachLine => vec![listening(line)],
            _ => vec![line],
        }
    }
}

pub fn generate(screen: &mut Screen) -> Case {
    let style = Style::new(screen);
    let count = screen.dice.usize(2..=5);
    let mut names = screen.some(&NAMES, count);
    let wanted = screen.dice.usize(..count);
    if style.twist == Twist::Twins {
        names[(wanted + screen.dice.usize(1..count)) % count] = names[wanted];
    }
    let (mut lines, mut task) = (Vec::new(), None);
    for (at, name) in names.into_iter().enumerate() {
        let y = 120 + style.pitch * at as i64;
        let (mut parts, part) = style.parts(screen, name, y);
        if at == wanted {
            task = Some(style.aim(screen, &mut parts[part], name));
            if style.twist == Twist::Missing {
                parts.remove(part);
            }
        }
        lines.extend(style.wrap(screen, parts, y));
    }
    let role = match style.lines {
        Lines::Rows | Lines::RowsOfCells => "AXTable",
        Lines::Groups => screen.pick(&["AXList", "AXGroup"]),
        Lines::Flat => screen.pick(&["AXScrollArea", "AXGroup"]),
    };
    let mut list = screen.fill(node(role, [30, 110, 640, 300]), lines);
    if style.listens == Listens::List {
        list = listening(list);
    }
    let heading = text(screen.say(["All items", "כל הפריטים"]), 40, 70);
    let (window, task) = (screen.window(vec![heading, list]), task.unwrap());
    Case {
        desktop: screen.desktop(vec![window]),
        args: task.args,
        goal: task.goal,
        expect: match style.twist {
            Twist::Plain => task.expect,
            _ => Expect::Refusal,
        },
        traits: format!("{screen} {} {style:?}", task.behaviour),
    }
}
