//! Draws a numbered tag by each control, where it covers the least of what the window shows.

use super::{Picture, padded};
use crate::backends::contract::Frame;
use font8x8::{BASIC_FONTS, UnicodeFonts};
use image::{Rgba, RgbaImage};

type Color = [u8; 3];
const WHITE: Color = [255; 3];
/// Dark enough for white text. Neighbours differ, so that a tag pairs with its outline.
const COLORS: [Color; 6] = [
    [200, 20, 30],
    [0, 110, 50],
    [130, 30, 180],
    [170, 80, 0],
    [0, 100, 140],
    [190, 0, 110],
];
/// In dots. A dot is as many whole pixels as come nearest to a point.
const GLYPH: f64 = 8.0;
const MARGIN: f64 = 2.0;
/// How many tag heights from its control a tag may go when all nearer places are taken.
const FARTHEST: u8 = 4;
/// What a place costs, in square points of a neighbour covered: for each point of ink that the tag
/// hides, and for each tag height between it and its control.
const INK_COST: f64 = 20.0;
const STEP_COST: f64 = 150.0;
/// The difference in one channel between neighbouring pixels that counts as something drawn.
const CONTRAST: u8 = 40;

/// How much is drawn in any rectangle of an image, from a table of running sums.
struct Ink {
    sums: Vec<u32>,
    stride: usize,
}

impl Ink {
    fn new(image: &RgbaImage) -> Self {
        let (width, bytes) = (image.width() as usize, image.as_raw());
        let stride = width + 1;
        let mut sums = vec![0; stride * (image.height() as usize + 1)];
        let differ = |a: usize, b: usize| {
            let gap = |channel: usize| bytes[4 * a + channel].abs_diff(bytes[4 * b + channel]);
            gap(0) > CONTRAST || gap(1) > CONTRAST || gap(2) > CONTRAST
        };
        for y in 0..image.height() as usize {
            let mut in_row = 0;
            for x in 0..width {
                let at = y * width + x;
                let edge = (x > 0 && differ(at, at - 1)) || (y > 0 && differ(at, at - width));
                in_row += u32::from(edge);
                sums[(y + 1) * stride + x + 1] = sums[y * stride + x + 1] + in_row;
            }
        }
        Self { sums, stride }
    }

    /// The part must lie inside the image.
    fn within(&self, part: &Frame) -> f64 {
        let sum = |x: f64, y: f64| f64::from(self.sums[y as usize * self.stride + x as usize]);
        sum(part.right(), part.bottom()) + sum(part.x, part.y)
            - sum(part.x, part.bottom())
            - sum(part.right(), part.y)
    }
}

fn area(frame: &Frame) -> f64 {
    frame.width * frame.height
}

fn overlap(a: &Frame, b: &Frame) -> f64 {
    a.intersect(b).as_ref().map_or(0.0, area)
}

fn holds(outer: &Frame, inner: &Frame) -> bool {
    overlap(outer, inner) >= area(inner)
}

fn rectangle(x: f64, y: f64, width: f64, height: f64) -> Frame {
    Frame {
        x,
        y,
        width,
        height,
    }
}

/// A straight line across the gap between a tag and its control. It is empty if they touch.
fn leader(tag: &Frame, control: &Frame, dot: f64) -> Frame {
    let span = |start: f64, end: f64| match end <= start {
        true => (end, start - end),
        false => (((start + end) / 2.0).floor(), dot),
    };
    let (x, width) = span(tag.x.max(control.x), tag.right().min(control.right()));
    let (y, height) = span(tag.y.max(control.y), tag.bottom().min(control.bottom()));
    let is_needed = tag.intersect(control).is_none();
    rectangle(x, y, if is_needed { width } else { 0.0 }, height)
}

/// All frames are in pixels.
struct Layout<'c> {
    bounds: Frame,
    dot: f64,
    ink: Ink,
    controls: &'c [Option<Frame>],
    tags: Vec<Frame>,
}

impl Layout<'_> {
    /// The corners that a tag could have, the most natural first.
    fn corners(&self, of: &Frame, (width, height): (f64, f64), gap: f64) -> Vec<(f64, f64)> {
        let middle = (of.y + (of.height - height) / 2.0).floor();
        let centre = (of.x + (of.width - width) / 2.0).floor();
        let (flush_right, flush_bottom) = (of.right() - width, of.bottom() - height);
        let (left, right) = (of.x - width - gap, of.right() + gap);
        let (above, below) = (of.y - height - gap, of.bottom() + gap);
        let level = if of.height > 3.0 * height {
            of.y
        } else {
            middle
        };
        #[rustfmt::skip]
        let corners = vec![
            (left, level), (right, level), (of.x, above), (of.x, below),
            (flush_right, above), (flush_right, below), (centre, above), (centre, below),
            (flush_right, level), (of.x, level), (flush_right, of.y), (flush_right, flush_bottom),
            (of.x, flush_bottom), (centre, level),
        ];
        corners
    }

    /// `None` where it would leave the picture, or cover a tag or much of any control.
    fn cost(&self, tag: &Frame, control: &Frame) -> Option<f64> {
        let is_free = self.tags.iter().all(|other| overlap(other, tag) == 0.0);
        if !is_free || !holds(&self.bounds, tag) {
            return None;
        }
        // The border that it leans against is not something that it hides.
        let mut cost = INK_COST * self.ink.within(&padded(tag, -self.dot)) / self.dot;
        let leader = leader(tag, control, self.dot);
        for other in self.controls.iter().flatten() {
            let covered = overlap(other, tag);
            if covered > area(other) / 4.0 {
                return None;
            }
            // On a neighbour it could be taken for the neighbour's; on the row around it, hardly.
            let weight = match () {
                () if other == control => 0.1,
                () if holds(other, control) => 0.0,
                () => 1.0,
            };
            cost += weight * (covered + INK_COST * overlap(other, &leader)) / self.dot.powi(2);
        }
        Some(cost)
    }

    fn place(&mut self, control: &Frame, letters: usize) -> Option<Frame> {
        let width = (letters as f64 * GLYPH + 2.0 * MARGIN) * self.dot;
        let height = (GLYPH + 2.0 * MARGIN) * self.dot;
        let at_distance = |steps: u8| {
            let gap = f64::from(steps) * height;
            let corners = self.corners(control, (width, height), gap).into_iter();
            corners
                .map(move |(x, y)| (rectangle(x, y, width, height), STEP_COST * f64::from(steps)))
        };
        let priced = |(tag, toll): (Frame, f64)| Some((tag, toll + self.cost(&tag, control)?));
        let choices = (0..=FARTHEST).flat_map(at_distance).filter_map(priced);
        let (tag, _) = choices.min_by(|a, b| a.1.total_cmp(&b.1))?;
        self.tags.push(tag);
        Some(tag)
    }
}

struct Pen<'p> {
    picture: &'p mut Picture,
    dot: f64,
}

impl Pen<'_> {
    fn fill(&mut self, part: &Frame, [red, green, blue]: Color) {
        let part = part.intersect(&self.picture.bounds()).unwrap_or_default();
        for y in part.y as u32..part.bottom() as u32 {
            for x in part.x as u32..part.right() as u32 {
                let image = &mut self.picture.image;
                image.put_pixel(x, y, Rgba([red, green, blue, 255]));
            }
        }
    }

    /// Along the inside of its edge, so that rows which touch keep their own.
    fn outline(&mut self, of: &Frame, color: Color) {
        let dot = self.dot;
        for y in [of.y, of.bottom() - dot] {
            self.fill(&rectangle(of.x, y, of.width, dot), color);
        }
        for x in [of.x, of.right() - dot] {
            self.fill(&rectangle(x, of.y, dot, of.height), color);
        }
    }

    fn tag(&mut self, tag: &Frame, text: &str, color: Color) {
        self.fill(tag, color);
        let (dot, inside) = (self.dot, padded(tag, -MARGIN * self.dot));
        for (position, glyph) in text.chars().filter_map(|c| BASIC_FONTS.get(c)).enumerate() {
            for (row, bits) in (0u8..).zip(glyph) {
                for column in (0u8..8).filter(|column| bits >> column & 1 == 1) {
                    let x = inside.x + (position as f64 * GLYPH + f64::from(column)) * dot;
                    let y = inside.y + f64::from(row) * dot;
                    self.fill(&rectangle(x, y, dot, dot), WHITE);
                }
            }
        }
    }
}

/// Outlines and tags parts of the screen. Gives where each tag went, in pixels, if it found room.
pub fn draw(picture: &mut Picture, marks: &[(String, Frame)]) -> Vec<Option<Frame>> {
    let (bounds, dot) = (picture.bounds(), picture.scale().round().max(1.0));
    let shown = |(_, frame): &(String, Frame)| {
        let pixels = picture.in_pixels(frame).intersect(&bounds);
        pixels.filter(|_| !frame.is_empty())
    };
    let controls: Vec<Option<Frame>> = marks.iter().map(shown).collect();
    let mut layout = Layout {
        bounds,
        dot,
        ink: Ink::new(&picture.image),
        controls: &controls,
        tags: Vec::new(),
    };
    // A small control has few good places, so it chooses first.
    let mut order: Vec<usize> = (0..marks.len()).collect();
    order.sort_by_key(|at| controls[*at].as_ref().map(|frame| area(frame) as u64));
    let mut tags = vec![None; marks.len()];
    for at in order {
        tags[at] = controls[at].and_then(|control| layout.place(&control, marks[at].0.len()));
    }

    let placed = |(at, color)| Some((at, controls[at]?, tags[at]?, color));
    let colors = COLORS.into_iter().cycle();
    let placed: Vec<(usize, Frame, Frame, Color)> =
        (0..marks.len()).zip(colors).filter_map(placed).collect();
    let mut pen = Pen { picture, dot };
    for (_, control, tag, color) in &placed {
        pen.outline(control, *color);
        pen.fill(&leader(tag, control, dot), *color);
    }
    for (at, _, tag, color) in &placed {
        pen.tag(tag, &marks[*at].0, *color);
    }
    tags
}
