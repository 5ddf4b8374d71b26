//! `--annotate`: the refs that `snapshot -i` gives for a window, drawn on its picture.

use crate::backends::contract::Frame;
use crate::error::Result;
use crate::find::refs;
use crate::read::plan::{self, ON_SCREEN};
use crate::read::reader::Reader;
use crate::read::windows::Window;
use crate::session::Session;
use crate::tree::{NodeRef, surface};
use crate::view::picture::{Picture, annotate};
use crate::view::{Filter, Line, NodeLine, Outline};
use serde::Serialize;

#[derive(Serialize)]
pub struct Mark {
    #[serde(flatten)]
    node: NodeLine,
    /// Where its tag is in the picture, in pixels; null if it has none.
    tag: Option<Frame>,
    /// The part of it that the window's picture shows.
    #[serde(skip)]
    shown: Option<Frame>,
}

impl Mark {
    pub fn line(&self) -> String {
        let missing = self.tag.map_or(" [not drawn]", |_| "");
        format!("{}{missing}", self.node.text())
    }
}

pub struct Marks {
    marks: Vec<Mark>,
    /// Where the window was when they were read.
    pub window_frame: Frame,
}

impl Marks {
    pub fn read(session: &Session, window: &Window) -> Result<Self> {
        let plan = plan::front(Some(ON_SCREEN));
        let reader = Reader::new(session, window.target());
        let reading = reader.read(&plan)?.with_window()?;
        let filter = Filter {
            interactive: true,
            ..Filter::default()
        };
        let outline = Outline::new(&reading, &surface::in_front(&reading), filter);
        if let Some(shortfall) = &outline.shortfall {
            session.notes.add(format!("incomplete: {shortfall}"));
        }
        let lines = refs::lines(session, &outline)?;
        let mark = |(el, node): (NodeRef, &NodeLine)| {
            // A menu is a window of its own, which the picture does not show.
            let in_picture = el.root().is_window() && !el.lineage().any(|up| up.is("AXMenu"));
            node.reference.map(|_| Mark {
                node: node.clone(),
                tag: None,
                shown: el.visible_frame().filter(|_| in_picture),
            })
        };
        let nodes = outline.elements().zip(lines.iter().filter_map(Line::node));
        let mut roots = reading.roots();
        let own = roots.find(|root| root.window_id == Some(window.window_id));
        Ok(Self {
            marks: nodes.filter_map(mark).collect(),
            window_frame: own.and_then(|own| own.frame).unwrap_or(window.frame()),
        })
    }

    /// Gives the marks, less those that a crop has cut away.
    pub fn draw(self, picture: &mut Picture) -> Vec<Mark> {
        let mut marks = self.marks;
        let in_picture = |part: Frame| part.intersect(&picture.frame).is_some();
        marks.retain(|mark| mark.shown.is_none_or(in_picture));
        let tagged = |mark: &Mark| {
            let number = mark.node.reference.map(String::from).unwrap_or_default();
            (number.replace('@', ""), mark.shown.unwrap_or_default())
        };
        let tagged: Vec<_> = marks.iter().map(tagged).collect();
        for (mark, tag) in marks.iter_mut().zip(annotate::draw(picture, &tagged)) {
            mark.tag = tag;
        }
        marks
    }
}
