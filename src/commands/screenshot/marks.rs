//! `--annotate`: the refs that `snapshot -i` gives for a window, drawn on its picture.

use crate::backends::contract::Frame;
use crate::context::Context;
use crate::desktop::reader::{self, Reader};
use crate::desktop::windows::Window;
use crate::error::Result;
use crate::picture::{Picture, annotate};
use crate::refs::{self, Ref};
use crate::text;
use serde::Serialize;

#[derive(Serialize)]
pub struct Mark {
    #[serde(rename = "ref")]
    reference: Ref,
    role: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    frame: Option<Frame>,
    /// Where its tag is in the picture, in pixels; null if it has none.
    tag: Option<Frame>,
    /// The part of it that the window's picture shows.
    #[serde(skip)]
    shown: Option<Frame>,
}

impl Mark {
    pub fn line(&self) -> String {
        let label = self.label.as_deref().map(|label| text::cut(label, 80));
        let label = label.map_or(String::new(), |label| format!(" {}", text::quote(&label)));
        let missing = self.tag.map_or(" [not drawn]", |_| "");
        format!("{} [{}]{label}{missing}", self.reference, self.role)
    }
}

pub struct Marks {
    marks: Vec<Mark>,
    /// Where the window was when they were read.
    pub window_frame: Frame,
}

impl Marks {
    pub fn read(ctx: &Context, window: &Window) -> Result<Self> {
        let plan = reader::front_plan(Some(refs::NEAR_THE_SCREEN));
        let reading = Reader::new(ctx, window.target())
            .read(&plan)?
            .with_window()?;
        let sights = crate::tree::sight::survey(&reading.tree);
        let wanted: Vec<usize> = reading
            .elements()
            .filter(|el| {
                el.depth() > 0
                    && el.root().is_window()
                    && el.is_actionable()
                    && sights[el.at] == crate::tree::sight::Sight::Visible
            })
            .map(|el| el.at)
            .collect();
        let named = refs::assign(ctx, &reading, &wanted)?;
        let mark = |at: &usize| {
            let el = reading.tree.at(*at);
            // A menu is a window of its own, which the picture does not show.
            let in_picture = el.root().is_window() && !el.lineage().any(|up| up.is("AXMenu"));
            Some(Mark {
                reference: *named.get(at)?,
                role: el.role_name(),
                label: el.label().map(Into::into),
                frame: el.frame,
                tag: None,
                shown: el.visible_frame().filter(|_| in_picture),
            })
        };
        let mut roots = reading.roots();
        let own = roots.find(|root| root.window_id == Some(window.window_id));
        Ok(Self {
            marks: wanted.iter().filter_map(mark).collect(),
            window_frame: own.and_then(|own| own.frame).unwrap_or(window.frame()),
        })
    }

    /// Gives the marks, less those that a crop has cut away.
    pub fn draw(self, picture: &mut Picture) -> Vec<Mark> {
        let mut marks = self.marks;
        let in_picture = |part: Frame| part.intersect(&picture.frame).is_some();
        marks.retain(|mark| mark.shown.is_none_or(in_picture));
        let tagged = |mark: &Mark| {
            let number = mark.reference.to_string().replace('@', "");
            (number, mark.shown.unwrap_or_default())
        };
        let tagged: Vec<_> = marks.iter().map(tagged).collect();
        for (mark, tag) in marks.iter_mut().zip(annotate::draw(picture, &tagged)) {
            mark.tag = tag;
        }
        marks
    }
}
