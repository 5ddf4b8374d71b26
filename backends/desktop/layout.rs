//! Gives frames to the elements that a file wrote without any, and keeps them right as rows come and go.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::tree::Node;
use super::{Desktop, ElementId, Point, Rect, Size};

pub const LINE: f64 = 24.0;
pub const TITLE_BAR: f64 = 28.0;
pub const USUAL_WINDOW: Rect = Rect::new(100.0, 100.0, 800.0, 600.0);
const SPACING: f64 = 8.0;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Axis {
    Column,
    Row,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Place {
    /// It has the frame that it was given, and moves with its parent.
    #[default]
    Fixed,
    /// Relative to its parent's origin.
    At(Rect),
    /// After its previous sibling. A side of 0 is worked out.
    Flow(Size),
}

fn spacing(node: &Node) -> f64 {
    if node.is_tight() { 0.0 } else { SPACING }
}

fn flows(node: &Node) -> bool {
    matches!(node.place, Place::Flow(_)) && !node.is_overlay() && !node.is("AXWindow")
}

fn or(side: f64, otherwise: f64) -> f64 {
    if side > 0.0 { side } else { otherwise }
}

/// The width that shows an element's words.
pub fn text_width(node: &Node) -> f64 {
    let shown = if node.is("AXPopUpButton") { 18 } else { 0 };
    let characters = node
        .words()
        .map_or(0, |words| words.chars().take(80).count());
    (characters + shown) as f64 * 8.0 + if node.is_switch() { 44.0 } else { 24.0 }
}

impl Desktop {
    /// Lays out the windows around the elements whose children changed, each once.
    pub(super) fn rearrange(&mut self, changed: &[ElementId]) {
        let laid_out =
            |id: &ElementId| self.node(*id).layout.is_some() && !self.node(*id).is("AXApplication");
        let top_of = |id: &ElementId| self.lineage(*id).take_while(laid_out).last().unwrap_or(*id);
        let mut tops: Vec<_> = changed.iter().map(top_of).collect();
        let mut met = HashSet::new();
        tops.retain(|top| met.insert(*top));
        tops.into_iter().for_each(|top| self.arrange(top));
    }

    pub(super) fn arrange(&mut self, root: ElementId) {
        let order: Vec<_> = self
            .walk(root, |node| !node.hidden && !node.is("AXMenu"))
            .collect();
        if order.iter().all(|id| self.node(*id).place == Place::Fixed) {
            return;
        }
        let mut sizes = HashMap::new();
        for &id in order.iter().rev() {
            if let Place::Flow(wanted) = self.node(id).place {
                sizes.insert(id, self.natural_size(id, wanted, &sizes));
            }
        }
        // How far each element has moved, which its fixed children follow.
        let mut moves: HashMap<ElementId, Point> = HashMap::new();
        for id in order {
            if self.node(id).children.is_empty() {
                continue;
            }
            let moved = moves.remove(&id).unwrap_or_default();
            for (child, frame) in self.frames_of_children(id, moved, &sizes) {
                let old = self.node(child).frame.or(frame).unwrap_or_default();
                let by = frame.map_or(moved, |new| Point {
                    x: new.x - old.x,
                    y: new.y - old.y,
                });
                if by != Point::default() {
                    moves.insert(child, by);
                }
                self.node_mut(child).frame = frame.map(Rect::bounded);
            }
        }
    }

    /// What an element needs, given what its children need.
    fn natural_size(&self, id: ElementId, wanted: Size, sizes: &HashMap<ElementId, Size>) -> Size {
        let node = self.node(id);
        let gap = spacing(node);
        let inner = self
            .children(id)
            .filter(|child| flows(self.node(*child)))
            .filter_map(|child| sizes.get(&child));
        let content = inner.fold(None, |all: Option<Size>, size| {
            let all = all.unwrap_or(Size { w: gap, h: gap });
            Some(match node.layout {
                Some(Axis::Row) => Size {
                    w: all.w + size.w + gap,
                    h: all.h.max(size.h + 2.0 * gap),
                },
                _ => Size {
                    w: all.w.max(size.w + 2.0 * gap),
                    h: all.h + size.h + gap,
                },
            })
        });
        let own = Size {
            w: if node.is_field() {
                240.0
            } else {
                text_width(node)
            },
            h: LINE,
        };
        let natural = content.unwrap_or(own);
        let height = if node.is("AXScrollArea") {
            10.0 * LINE
        } else {
            natural.h
        };
        Size {
            w: or(wanted.w, natural.w),
            h: or(wanted.h, height),
        }
    }

    fn frames_of_children(
        &self,
        id: ElementId,
        moved: Point,
        sizes: &HashMap<ElementId, Size>,
    ) -> Vec<(ElementId, Option<Rect>)> {
        let parent = self.node(id);
        let outer = parent.frame.unwrap_or_default();
        let (gap, scrolled) = (spacing(parent), parent.extra().scrolled);
        let top = if parent.is("AXWindow") {
            TITLE_BAR
        } else {
            0.0
        };
        let mut next = Point {
            x: outer.x + gap - scrolled.x,
            y: outer.y + top + gap - scrolled.y,
        };
        let mut frames = Vec::new();
        for child in self
            .children(id)
            .filter(|child| !self.node(*child).is("AXMenu"))
        {
            let node = self.node(child);
            let Size { w, h } = sizes.get(&child).copied().unwrap_or_default();
            let frame = match (node.place, node.role.as_str()) {
                (Place::Fixed, _) => node.frame.map(|frame| frame.shifted(moved.x, moved.y)),
                (Place::At(at), "AXScrollBar") => Some(at.shifted(outer.x, outer.y)),
                (Place::At(at), _) => Some(at.shifted(outer.x - scrolled.x, outer.y - scrolled.y)),
                (Place::Flow(wanted), "AXWindow") => node.frame.or(Some(Rect {
                    w: or(wanted.w, USUAL_WINDOW.w),
                    h: or(wanted.h, USUAL_WINDOW.h),
                    ..USUAL_WINDOW
                })),
                (Place::Flow(_), "AXMenuBar") => Some(Rect::new(0.0, 0.0, w, LINE)),
                (Place::Flow(_), "AXSheet") => Some(Rect::new(
                    outer.center().x - w / 2.0,
                    outer.y + TITLE_BAR,
                    w,
                    h,
                )),
                (Place::Flow(_), "AXPopover") => Some(Rect::new(outer.x, outer.bottom(), w, h)),
                (Place::Flow(_), _) if parent.layout == Some(Axis::Row) => {
                    next.x += w + gap;
                    Some(Rect::new(next.x - w - gap, next.y, w, h))
                }
                (Place::Flow(wanted), _) => {
                    let keeps_width = wanted.w > 0.0 || node.is_pressable();
                    let w = if keeps_width {
                        w
                    } else {
                        or(outer.w - 2.0 * gap, w)
                    };
                    next.y += h + gap;
                    Some(Rect::new(next.x, next.y - h - gap, w, h))
                }
            };
            frames.push((child, frame));
        }
        frames
    }
}
