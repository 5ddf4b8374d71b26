//! Pictures, at the display's true scale, black while it sleeps. The caller checks the grant and the lock.

use font8x8::{BASIC_FONTS, LATIN_FONTS, UnicodeFonts};
use image::imageops::{self, FilterType};
use image::{Rgba, RgbaImage};

use super::layout::TITLE_BAR;
use super::tree::Node;
use super::{Desktop, ElementId, Rect, WindowId};

const MAX_PIXELS: f64 = 64e6;
const GLYPH: f64 = 8.0;
const LINE_PITCH: f64 = 14.0;

type Color = [u8; 3];
const WALLPAPER: Color = [52, 84, 128];
const PANEL: Color = [242, 242, 245];
const BAR: Color = [222, 222, 227];
const WHITE: Color = [255; 3];
const EDGE: Color = [170, 170, 178];
const INK: Color = [28, 28, 32];
const FAINT: Color = [145, 145, 152];
const ACCENT: Color = [20, 110, 230];
const SELECTION: Color = [190, 214, 250];

struct Canvas {
    image: RgbaImage,
    /// The part of the screen that the image shows.
    view: Rect,
    scale: f64,
    clip: Rect,
}

impl Canvas {
    fn fill(&mut self, rect: Rect, [red, green, blue]: Color) {
        let rect = rect
            .intersection(self.clip)
            .shifted(-self.view.x, -self.view.y);
        let pixel =
            |points: f64, limit: u32| ((points * self.scale).round() as u32).min(limit) as usize;
        let (width, height) = self.image.dimensions();
        let (left, right) = (pixel(rect.x, width), pixel(rect.right(), width));
        let rows = pixel(rect.y, height)..pixel(rect.bottom(), height);
        let line = [red, green, blue, 255].repeat(right.saturating_sub(left));
        let bytes: &mut [u8] = &mut self.image;
        for row in rows {
            let start = (row * width as usize + left) * 4;
            bytes[start..start + line.len()].copy_from_slice(&line);
        }
    }

    /// Stretches a picture over `rect`.
    fn show(&mut self, picture: &RgbaImage, rect: Rect) {
        let rect = rect.shifted(-self.view.x, -self.view.y);
        let [x, y, w, h] = [rect.x, rect.y, rect.w, rect.h].map(|side| (side * self.scale).round());
        if w * h <= MAX_PIXELS {
            let picture = imageops::resize(picture, w as u32, h as u32, FilterType::Triangle);
            imageops::replace(&mut self.image, &picture, x as i64, y as i64);
        }
    }

    fn outlined(&mut self, rect: Rect, inside: Color, edge: Color) {
        self.fill(rect, edge);
        self.fill(inset(rect, 1.0, 1.0), inside);
    }

    /// Writes as much as fits: one line in the middle of a low box, or several from the top of a high one.
    fn write(&mut self, text: &str, rect: Rect, color: Color) {
        let is_low = rect.h < 3.0 * LINE_PITCH;
        let (mut x, mut y) = (
            rect.x,
            if is_low {
                rect.center().y - GLYPH / 2.0
            } else {
                rect.y + 6.0
            },
        );
        for character in text.chars().take(20_000) {
            if character == '\n' || x + GLYPH > rect.right() {
                (x, y) = (rect.x, y + LINE_PITCH);
                if is_low || y + GLYPH > rect.bottom() {
                    return;
                }
            }
            if character == '\n' {
                continue;
            }
            for (row, bits) in glyph(character).into_iter().enumerate() {
                for column in (0..8).filter(|column| bits >> column & 1 == 1) {
                    self.fill(
                        Rect::new(x + f64::from(column), y + row as f64, 1.0, 1.0),
                        color,
                    );
                }
            }
            x += GLYPH;
        }
    }

    fn draw(&mut self, node: &Node, frame: Rect, is_focused: bool) {
        let ink = if node.is_enabled() { INK } else { FAINT };
        let inside = inset(frame, 6.0, 0.0);
        let title = node.text("AXTitle").unwrap_or_default();
        match node.role.as_str() {
            "AXWindow" => {
                let bar = Rect {
                    h: TITLE_BAR,
                    ..frame
                };
                self.outlined(frame, PANEL, EDGE);
                self.outlined(bar, BAR, EDGE);
                self.write(title, inset(bar, 80.0, 0.0), INK);
            }
            "AXSheet" | "AXPopover" | "AXMenu" => self.outlined(frame, PANEL, FAINT),
            "AXMenuBar" | "AXToolbar" => self.fill(frame, BAR),
            "AXScrollArea" => self.fill(frame, WHITE),
            _ if node.is_field() => {
                self.outlined(frame, WHITE, if is_focused { ACCENT } else { EDGE });
                match node.shown_text() {
                    text if text.is_empty() => self.write(
                        node.text("AXPlaceholderValue").unwrap_or_default(),
                        inside,
                        FAINT,
                    ),
                    text => self.write(&text, inside, ink),
                }
            }
            _ if node.is_switch() => {
                let mark = Rect::new(frame.x + 2.0, frame.center().y - 7.0, 14.0, 14.0);
                self.outlined(
                    mark,
                    if node.is_on("AXValue") { ACCENT } else { WHITE },
                    EDGE,
                );
                self.write(
                    title,
                    Rect {
                        x: frame.x + 22.0,
                        w: frame.w - 22.0,
                        ..frame
                    },
                    ink,
                );
            }
            "AXButton" | "AXPopUpButton" | "AXMenuButton" | "AXDockItem" => {
                self.outlined(
                    inset(frame, 0.0, 1.0),
                    WHITE,
                    if is_focused { ACCENT } else { EDGE },
                );
                self.write(
                    node.text("AXValue").or(node.label()).unwrap_or_default(),
                    inside,
                    ink,
                );
            }
            "AXImage" => self.outlined(inset(frame, 2.0, 2.0), SELECTION, EDGE),
            role => {
                if node.is_on("AXSelected") {
                    self.fill(frame, SELECTION);
                }
                if node.children.is_empty() || role.ends_with("Item") {
                    let words = node.text("AXValue").unwrap_or(title);
                    self.write(
                        words,
                        if role.ends_with("Item") {
                            inside
                        } else {
                            frame
                        },
                        if role == "AXLink" { ACCENT } else { ink },
                    );
                }
            }
        }
    }
}

fn inset(rect: Rect, across: f64, down: f64) -> Rect {
    Rect::new(
        rect.x + across,
        rect.y + down,
        rect.w - 2.0 * across,
        rect.h - 2.0 * down,
    )
}

/// A character that the font lacks is a box that holds its number, so that different text looks different.
fn glyph(character: char) -> [u8; 8] {
    let [low, middle, high, _] = u32::from(character).to_le_bytes();
    match character {
        '•' => [0, 0, 0x18, 0x3c, 0x3c, 0x18, 0, 0],
        '…' => [0, 0, 0, 0, 0, 0, 0x49, 0],
        _ => BASIC_FONTS
            .get(character)
            .or_else(|| LATIN_FONTS.get(character))
            .unwrap_or([0x7f, 0x41, low, middle, high, 0x41, 0x7f, 0]),
    }
}

impl Desktop {
    /// The window's own pixels, even when covered, without a shadow. `None` if it is unknown or minimized.
    pub fn render_window(&self, id: WindowId) -> Option<RgbaImage> {
        let window = self.window_to_render(id)?;
        let is_blank = self.node(window).quirks().invisible;
        self.render(
            self.window_frame(window),
            PANEL,
            if is_blank { Vec::new() } else { vec![window] },
        )
    }

    /// Whatever is on top in a part of the screen; pass a display's frame for all of it.
    pub fn render_rect(&self, rect: Rect) -> Option<RgbaImage> {
        self.render(rect, WALLPAPER, self.surfaces())
    }

    /// The same without any window, as captured without Screen Recording.
    pub fn render_wallpaper(&self, rect: Rect) -> Option<RgbaImage> {
        self.render(rect, WALLPAPER, Vec::new())
    }

    /// `None` for an empty or absurdly large area.
    fn render(&self, view: Rect, background: Color, surfaces: Vec<ElementId>) -> Option<RgbaImage> {
        let scale = self
            .machine
            .display_of(view)
            .map_or(1.0, |display| display.scale);
        let (width, height) = ((view.w * scale).round(), (view.h * scale).round());
        if !(width >= 1.0 && height >= 1.0 && width * height <= MAX_PIXELS) {
            return None;
        }
        if self.machine.display_asleep {
            return Some(RgbaImage::from_pixel(
                width as u32,
                height as u32,
                Rgba([0, 0, 0, 255]),
            ));
        }
        let mut canvas = Canvas {
            image: RgbaImage::new(width as u32, height as u32),
            view,
            scale,
            clip: view,
        };
        canvas.fill(view, background);
        for surface in surfaces.into_iter().rev() {
            self.paint(&mut canvas, surface);
        }
        Some(canvas.image)
    }

    fn paint(&self, canvas: &mut Canvas, surface: ElementId) {
        let focus = self.focused_in(self.node(surface).pid);
        let mut layers = std::collections::VecDeque::from([surface]);
        while let Some(layer) = layers.pop_front() {
            let mut stack = vec![(layer, canvas.view)];
            while let Some((id, clip)) = stack.pop() {
                let node = self.node(id);
                canvas.clip = clip;
                if let Some(frame) = node.area().filter(|frame| frame.overlaps(clip)) {
                    canvas.draw(node, frame, focus == Some(id));
                }
                if let Some((guest, view)) = self.guest_in(id) {
                    guest
                        .picture()
                        .inspect(|picture| canvas.show(picture, view));
                    continue;
                }
                let clips = id == layer || node.is("AXScrollArea");
                let clip = node
                    .area()
                    .filter(|_| clips)
                    .map_or(clip, |frame| frame.intersection(clip));
                for child in self.children(id).rev() {
                    match self.node(child) {
                        // A menu is a window of its own.
                        menu if menu.is("AXMenu") => {}
                        overlay if overlay.is_overlay() => layers.push_back(child),
                        _ => stack.push((child, clip)),
                    }
                }
            }
        }
    }
}
