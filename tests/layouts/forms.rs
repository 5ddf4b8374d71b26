//! Forms: a grid of controls with captions, units and hints, once or in two sections.

use super::case::{Case, Expect, words};
use super::controls::{Kind, Task};
use super::screen::{Screen, Word, around, listening, node, text, width};
use crate::harness::*;

const LABELS: [Word; 8] = [
    ["Name", "שם"],
    ["Last name", "שם משפחה"],
    ["City", "עיר"],
    ["Amount", "סכום"],
    ["Height", "גובה"],
    ["Width", "רוחב"],
    ["Phone", "טלפון"],
    ["Notes", "הערות"],
];
const UNITS: [Word; 3] = [["cm", "ס״מ"], ["kg", "ק״ג"], ["%", "%"]];
const HINT: Word = ["You can change this later.", "אפשר לשנות זאת אחר כך."];
const SECTIONS: [Word; 2] = [["Billing", "חיוב"], ["Shipping", "משלוח"]];
/// Room for the longest caption.
const CAPTION_WIDTH: i64 = 80;

/// Where a caption stands, in the direction of writing.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Side {
    Before,
    After,
    Above,
    Below,
}

/// What accessibility says of a control's name.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Naming {
    /// Nothing: only the layout tells.
    Caption,
    Linked,
    /// A title that repeats the caption.
    Titled,
    /// A description, and no caption.
    Described,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Wrapping {
    Flat,
    EachPair,
    EachNode,
    EachLine,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Twist {
    Plain,
    /// A caption is as near to the control before it as to its own.
    EvenGaps,
    /// The caption's value is a text, and there is no control to act on.
    ReadOnly,
    /// Two sections have the same captions, and the command names one.
    Scoped,
    /// Likewise, and it names none.
    Twins,
}

struct Item {
    label: &'static str,
    kind: Kind,
    naming: Naming,
}

#[derive(Debug)]
struct Style {
    side: Side,
    wrapping: Wrapping,
    twist: Twist,
    columns: usize,
    /// Captions begin at one edge, and do not end at their controls.
    is_ragged: bool,
    has_units: bool,
    has_hints: bool,
    gap: i64,
    line_gap: i64,
    field_width: i64,
}

impl Style {
    fn new(screen: &mut Screen) -> Self {
        use {Side::*, Twist::*, Wrapping::*};
        let twists = [EvenGaps, ReadOnly, Scoped, Scoped, Twins];
        let twist = match screen.one_in(3) {
            true => screen.pick(&twists),
            false => Plain,
        };
        let side = match twist {
            EvenGaps => screen.pick(&[Before, Above]),
            _ => screen.pick(&[Before, Before, After, Above, Above, Below]),
        };
        let (gap, line_gap) = match side {
            Before | After => (screen.between(4..=12), screen.between(8..=20)),
            Above | Below => (screen.between(2..=6), screen.between(16..=28)),
        };
        let is_even = twist == EvenGaps;
        Self {
            side,
            wrapping: screen.pick(&[Flat, Flat, EachPair, EachNode, EachLine]),
            twist,
            columns: screen.pick(&[1, 1, 2]),
            is_ragged: side == Before && !is_even && screen.one_in(2),
            has_units: side != After && !is_even && screen.one_in(3),
            has_hints: side != Below && !is_even && screen.one_in(4),
            gap,
            line_gap: if is_even { gap } else { line_gap },
            field_width: screen.between(80..=200),
        }
    }

    /// A control with its caption, unit and hint, in the order of reading. The control is marked.
    fn cell(&self, screen: &mut Screen, item: &Item, x: i64, y: i64) -> (Vec<Json>, usize) {
        let colon = matches!(self.side, Side::Before | Side::Above) && self.gap % 2 == 0;
        let caption = format!("{}{}", item.label, if colon { ":" } else { "" });
        let wide = item.kind.width(self.field_width);
        let indent = match self.twist {
            Twist::EvenGaps => width(&caption),
            _ => CAPTION_WIDTH,
        };
        let start = x + if self.is_ragged {
            0
        } else {
            indent - width(&caption)
        };
        let ([left, top], [caption_x, caption_y]) = match self.side {
            Side::Before => ([x + indent + self.gap, y], [start, y + 3]),
            Side::After => ([x, y], [x + wide + self.gap, y + 3]),
            Side::Above => ([x, y + 16 + self.gap], [x, y]),
            Side::Below => ([x, y], [x, y + 22 + self.gap]),
        };
        let mut control = item.kind.draw(screen, left, top, self.field_width);
        let link = format!("caption at {x},{y}");
        match item.naming {
            Naming::Caption => {}
            Naming::Linked => {
                control["quirks"]["links"]["AXTitleUIElement"] = format!("#{link}").into()
            }
            Naming::Titled => control["title"] = item.label.into(),
            Naming::Described => control["description"] = item.label.into(),
        }
        let mut nodes = vec![control];
        if item.kind == Kind::Field && self.has_units {
            nodes.push(text(screen.some(&UNITS, 1)[0], left + wide + 4, top + 3));
        }
        if item.kind == Kind::Field && self.has_hints {
            nodes.push(text(screen.say(HINT), left, top + 25));
        }
        if item.naming == Naming::Described {
            return (nodes, 0);
        }
        let leads = matches!(self.side, Side::Before | Side::Above);
        let caption = text(&caption, caption_x, caption_y).with("name", link);
        nodes.insert(usize::from(!leads), caption);
        (nodes, usize::from(leads))
    }

    /// The items in lines from `top` down. `aim` may change each control.
    fn grid(
        &self,
        screen: &mut Screen,
        items: &[Item],
        mut top: i64,
        mut aim: impl FnMut(&mut Screen, &Item, &mut Json),
    ) -> Vec<Json> {
        let mut grid = Vec::new();
        for items in items.chunks(self.columns) {
            let (mut line, mut x) = (Vec::new(), 40);
            for item in items {
                let (mut cell, control) = self.cell(screen, item, x, top);
                aim(screen, item, &mut cell[control]);
                let [left, _, wide, _] = around(&cell, 0);
                x = match (self.twist, self.side) {
                    (Twist::EvenGaps, Side::Before) => left + wide + self.gap,
                    (_, Side::Above | Side::Below) => x + wide.max(self.field_width + 40) + 30,
                    _ => x + 420,
                };
                match self.wrapping {
                    Wrapping::EachPair => line.push(screen.group(cell, 0)),
                    Wrapping::EachNode => {
                        line.extend(cell.into_iter().map(|n| screen.group(vec![n], 0)))
                    }
                    _ => line.extend(cell),
                }
            }
            let [_, y, _, high] = around(&line, 0);
            top = y + high + self.line_gap;
            match self.wrapping {
                Wrapping::EachLine => grid.push(screen.group(line, 0)),
                _ => grid.extend(line),
            }
        }
        grid
    }
}

fn items(screen: &mut Screen, count: usize) -> Vec<Item> {
    use {Kind::*, Naming::*};
    let labels = screen.some(&LABELS, count).into_iter();
    let item = |label| Item {
        label,
        kind: screen.pick(&[Field, Field, Field, Checkbox, PopUp]),
        naming: screen.pick(&[
            Caption, Caption, Caption, Caption, Linked, Titled, Described,
        ]),
    };
    labels.map(item).collect()
}

pub fn generate(screen: &mut Screen) -> Case {
    let style = Style::new(screen);
    let has_sections = matches!(style.twist, Twist::Scoped | Twist::Twins);
    let count = screen.dice.usize(2..=if has_sections { 3 } else { 5 });
    let items = items(screen, count);
    let wanted = &items[screen.dice.usize(..count)];
    let headings = screen.some(&SECTIONS, 1 + usize::from(has_sections));
    let (section, is_titled) = (screen.pick(&headings), screen.one_in(2));

    let (mut content, mut task, mut top) = (Vec::new(), None, 80);
    for heading in headings {
        let mut nodes = style.grid(screen, &items, top + 50, |screen, item, control| {
            if heading == section && item.label == wanted.label {
                task = Some(item.kind.aim(screen, control, item.label));
                if style.twist == Twist::ReadOnly {
                    *control = json!({"role": "AXStaticText", "value": "Not set", "frame": control["frame"]});
                }
            }
        });
        nodes.insert(0, text(heading, 40, top));
        let [_, y, _, high] = around(&nodes, 0);
        top = y + high + 40;
        if !has_sections && screen.one_in(2) {
            content.extend(nodes);
            continue;
        }
        let mut group = screen.group(nodes, 8);
        if is_titled {
            group["title"] = heading.into();
        }
        let listens = screen.is_web && screen.one_in(3);
        content.push(if listens { listening(group) } else { group });
    }
    let send = node("AXButton", [40, top, 80, 24]).with("title", screen.say(["Send", "שליחה"]));
    content.push(send.with("shortcut", "return"));

    let Task {
        mut args,
        goal,
        expect,
        behaviour,
    } = task.unwrap();
    if style.twist == Twist::Scoped {
        args.extend(words(&["--in", section]));
    }
    let expect = match style.twist {
        Twist::ReadOnly | Twist::Twins => Expect::Refusal,
        Twist::EvenGaps if wanted.naming == Naming::Caption => Expect::Either,
        _ => expect,
    };
    let window = screen.window(content);
    Case {
        desktop: screen.desktop(vec![window]),
        args,
        goal,
        expect,
        traits: format!("{screen} {:?} {behaviour} {style:?}", wanted.naming),
    }
}
