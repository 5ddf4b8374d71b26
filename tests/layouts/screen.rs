//! What all layouts share: the dice, the writing direction, the toolkit and the order of children.
//!
//! Layouts are drawn from left to right, and mirrored at the end for a script that runs the other way.

use super::case::LISTENER;
use crate::harness::*;
use fastrand::Rng;
use std::fmt;
use std::ops::RangeInclusive;

/// x, y, width and height.
pub type Frame = [i64; 4];

pub const WINDOW: Frame = [0, 30, 1000, 820];

/// A word in English and in Hebrew.
pub type Word = [&'static str; 2];

/// How the tree's order relates to what is seen.
#[derive(Debug, Clone, Copy)]
enum Order {
    AsRead,
    Reversed,
    TextsFirst,
    TextsLast,
    Shuffled,
}

pub struct Screen {
    pub dice: Rng,
    pub is_web: bool,
    is_mirrored: bool,
    order: Order,
}

pub fn node(role: &str, frame: Frame) -> Json {
    json!({"role": role, "frame": frame})
}

pub fn width(text: &str) -> i64 {
    7 * text.chars().count() as i64 + 4
}

pub fn text(text: &str, x: i64, y: i64) -> Json {
    node("AXStaticText", [x, y, width(text), 16]).with("value", text)
}

pub fn frame(node: &Json) -> Frame {
    serde_json::from_value(node["frame"].clone()).unwrap()
}

/// The smallest frame around some nodes, with a margin.
pub fn around(nodes: &[Json], margin: i64) -> Frame {
    let frames: Vec<_> = nodes.iter().map(frame).collect();
    let start = |axis: usize| frames.iter().map(|f| f[axis]).min().unwrap() - margin;
    let end = |axis: usize| frames.iter().map(|f| f[axis] + f[axis + 2]).max().unwrap() + margin;
    [start(0), start(1), end(0) - start(0), end(1) - start(1)]
}

/// A container that a script listens on.
pub fn listening(container: Json) -> Json {
    let container = container.with("actions", json!(["AXPress"]));
    match container["name"].is_null() {
        true => container.with("name", LISTENER),
        false => container,
    }
}

impl Screen {
    pub fn new(seed: u64) -> Self {
        use Order::*;
        let mut dice = Rng::with_seed(seed);
        let orders = [AsRead, AsRead, Reversed, TextsFirst, TextsLast, Shuffled];
        Self {
            is_web: dice.u8(..5) < 2,
            is_mirrored: dice.u8(..3) == 0,
            order: dice.choice(orders).unwrap(),
            dice,
        }
    }

    pub fn one_in(&mut self, many: u8) -> bool {
        self.dice.u8(..many) == 0
    }

    pub fn between(&mut self, range: RangeInclusive<i64>) -> i64 {
        self.dice.i64(range)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *self.dice.choice(choices).unwrap()
    }

    pub fn say(&self, word: Word) -> &'static str {
        word[usize::from(self.is_mirrored)]
    }

    /// Different words, in a random order.
    pub fn some(&mut self, words: &[Word], count: usize) -> Vec<&'static str> {
        let mut words: Vec<_> = words.iter().map(|word| self.say(*word)).collect();
        self.dice.shuffle(&mut words);
        words.truncate(count);
        words
    }

    /// Gives a container its children, which come in the order of reading.
    pub fn fill(&mut self, container: Json, mut children: Vec<Json>) -> Json {
        let is_text = |node: &Json| node["role"] == "AXStaticText";
        match self.order {
            Order::AsRead => {}
            Order::Reversed => children.reverse(),
            Order::TextsFirst => children.sort_by_key(|node| !is_text(node)),
            Order::TextsLast => children.sort_by_key(is_text),
            Order::Shuffled => self.dice.shuffle(&mut children),
        }
        container.children(children)
    }

    pub fn group(&mut self, children: Vec<Json>, margin: i64) -> Json {
        self.fill(node("AXGroup", around(&children, margin)), children)
    }

    /// The main window, with its content in a page if this is the web.
    pub fn window(&mut self, content: Vec<Json>) -> Json {
        let window = node("AXWindow", WINDOW).with("title", "Main");
        if !self.is_web {
            return self.fill(window, content);
        }
        let mut page = self.fill(node("AXWebArea", WINDOW).with("title", "Page"), content);
        visit(&mut page, &|node| {
            let is_control = ["Button", "Box", "Field", "Item", "Link"]
                .iter()
                .any(|end| node["role"].as_str().unwrap().ends_with(end));
            let is_pressable = is_control || node["actions"].is_array();
            let actions = ["AXPress", "AXShowMenu", "AXScrollToVisible"];
            node["actions"] = json!(actions[usize::from(!is_pressable)..]);
        });
        window.children([node("AXScrollArea", WINDOW).children([page])])
    }

    /// The first window is in front.
    pub fn desktop(&self, windows: Vec<Json>) -> Json {
        let mut root = json!({"role": "AXApplication", "title": "Demo"}).children(windows);
        visit(&mut root, &|node| {
            if self.is_mirrored && node["frame"].is_array() {
                let [x, y, w, h] = frame(node);
                node["frame"] = json!([WINDOW[2] - x - w, y, w, h]);
            }
        });
        json!({"app": {"name": "Demo"}, "root": root})
    }
}

fn visit(node: &mut Json, change: &dyn Fn(&mut Json)) {
    change(node);
    let children = node.get_mut("children").and_then(Json::as_array_mut);
    for child in children.into_iter().flatten() {
        visit(child, change);
    }
}

impl fmt::Display for Screen {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let toolkit = if self.is_web { "web" } else { "native" };
        let direction = if self.is_mirrored { "RTL" } else { "LTR" };
        write!(f, "{toolkit} {direction} {:?}", self.order)
    }
}
