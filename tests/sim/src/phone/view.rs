//! What a simulated phone shows: views that are laid out here, or that were recorded.

use serde::Deserialize;
use serde_json::{Map, Value as Json};

use crate::desktop::Rect;

pub const SCREEN: Rect = Rect::new(0.0, 0.0, 400.0, 800.0);
const LINE: f64 = 50.0;

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    Group,
    Text,
    Button,
    Field,
    Secure,
    Switch,
    Row,
    List,
    /// A whole screen that is a prompt.
    Alert,
}

/// The tool whose form a recording has.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Dialect {
    Uiautomator,
    Wda,
    Axe,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct View {
    pub kind: Kind,
    pub label: String,
    pub id: String,
    /// A field's placeholder.
    pub hint: String,
    pub text: String,
    pub on: bool,
    /// Of a screen: the app that it belongs to.
    pub app: String,
    /// The screen that a tap on it, or Return in it, leads to.
    pub opens: Option<String>,
    pub ignores_taps: bool,
    pub height: Option<f64>,
    pub children: Vec<View>,
    #[serde(skip)]
    pub rect: Rect,
    #[serde(skip)]
    pub focused: bool,
    /// How far a list has scrolled.
    #[serde(skip)]
    pub offset: f64,
    /// Its attributes as they were recorded.
    #[serde(skip)]
    pub recorded: Option<(Dialect, Map<String, Json>)>,
    /// Its text or its state is no longer the recorded one.
    #[serde(skip)]
    pub is_changed: bool,
}

pub fn holds(rect: Rect, (x, y): (f64, f64)) -> bool {
    (rect.x..rect.right()).contains(&x) && (rect.y..rect.bottom()).contains(&y)
}

/// Whether a part of a view is within a list's top and bottom.
pub fn shows(clip: Rect, rect: Rect) -> bool {
    rect.y < clip.bottom() && rect.bottom() > clip.y
}

impl View {
    pub fn is_field(&self) -> bool {
        matches!(self.kind, Kind::Field | Kind::Secure)
    }

    pub fn takes_taps(&self) -> bool {
        self.is_field() || matches!(self.kind, Kind::Button | Kind::Switch | Kind::Row)
    }

    /// Its label, or else the first text in it.
    pub fn name(&self) -> Option<&str> {
        let own = [&self.label, &self.hint]
            .into_iter()
            .find(|text| !text.is_empty());
        own.map(String::as_str)
            .or_else(|| self.children.iter().find_map(Self::name))
    }

    /// What a field reports as its value.
    pub fn shown_text(&self) -> String {
        match self.kind {
            _ if self.text.is_empty() => self.hint.clone(),
            Kind::Secure => "•".repeat(self.text.chars().count()),
            _ => self.text.clone(),
        }
    }

    pub fn recorded_by(&self, dialect: Dialect) -> Option<Map<String, Json>> {
        self.recorded
            .clone()
            .filter(|(own, _)| *own == dialect)
            .map(|(_, attributes)| attributes)
    }

    /// The path to the first view that passes a test.
    pub fn path_to(&self, test: &impl Fn(&Self) -> bool) -> Option<Vec<usize>> {
        let below = |(at, child): (usize, &Self)| Some([vec![at], child.path_to(test)?].concat());
        test(self)
            .then(Vec::new)
            .or_else(|| self.children.iter().enumerate().find_map(below))
    }

    /// The path to the topmost view of some kinds at a point.
    pub fn path_at(&self, point: (f64, f64), test: &impl Fn(&Self) -> bool) -> Option<Vec<usize>> {
        let is_inside = holds(self.rect, point);
        let mut children = self
            .children
            .iter()
            .enumerate()
            .rev()
            .filter(|_| is_inside || self.kind == Kind::Group);
        let below =
            children.find_map(|(at, child)| Some([vec![at], child.path_at(point, test)?].concat()));
        below.or_else(|| (is_inside && test(self)).then(Vec::new))
    }

    pub fn at(&mut self, path: &[usize]) -> &mut Self {
        path.iter().fold(self, |view, at| &mut view.children[*at])
    }

    /// Stacks a synthetic screen's views from the top. A list takes the rest of it.
    pub fn lay_out(&mut self, rect: Rect) {
        if self.recorded.is_some() {
            return;
        }
        self.rect = if self.kind == Kind::Alert {
            Rect::new(50.0, 300.0, 300.0, 200.0)
        } else {
            rect
        };
        let Rect { x, w, .. } = self.rect;
        let most = self
            .children
            .iter()
            .map(|child| child.height.unwrap_or(LINE))
            .sum::<f64>()
            - rect.h;
        self.offset = self.offset.min(most).max(0.0);
        let mut y = self.rect.y - self.offset;
        for child in &mut self.children {
            let height = child.height.unwrap_or(if child.kind == Kind::List {
                rect.bottom() - y
            } else {
                LINE
            });
            child.lay_out(match (self.kind, child.kind) {
                (Kind::Row, Kind::Text) => Rect::new(x + 16.0, rect.y + 12.0, w / 2.0, 26.0),
                (Kind::Row, _) => Rect::new(x + w - 70.0, rect.y + 10.0, 52.0, 30.0),
                _ => Rect::new(x, y, w, height),
            });
            y += height;
        }
    }
}

/// An XML element, of which `attributes` has the text form.
pub fn xml(tag: &str, attributes: &Map<String, Json>, children: &str) -> String {
    let attribute = |(name, value): (&String, &Json)| {
        let text = value
            .as_str()
            .map_or_else(|| value.to_string(), String::from);
        let text = text
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('\n', "&#10;");
        // Android puts a value that has a double quote in single ones.
        match text.contains('"') {
            true => format!(" {name}='{}'", text.replace('\'', "&apos;")),
            false => format!(" {name}=\"{text}\""),
        }
    };
    let attributes = String::from_iter(
        attributes
            .iter()
            .filter(|(_, value)| !value.is_null())
            .map(attribute),
    );
    match children {
        "" => format!("<{tag}{attributes} />"),
        _ => format!("<{tag}{attributes}>{children}</{tag}>"),
    }
}

pub fn object(json: Json) -> Map<String, Json> {
    serde_json::from_value(json).unwrap_or_default()
}
