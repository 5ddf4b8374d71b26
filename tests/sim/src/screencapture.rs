//! `screencapture`: a window, a rectangle or a display, in pixels, with its silent and misleading failures.

use std::fs;
use std::path::Path;

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, Rgba, RgbaImage, imageops};
use serde::Deserialize;

use crate::desktop::{Desktop, Holder, Rect, WindowInfo};
use crate::failure::Failure;
use crate::getopt::{Arguments, leading_integer};
use crate::{Invocation, Machine};

/// In points: to each side, above and below.
const SHADOW: (f64, f64, f64) = (56.0, 38.0, 74.0);
const SHADOW_COLOR: Rgba<u8> = Rgba([0, 0, 0, 40]);
const CORNER_RADIUS: f64 = 10.0;
const BLACK: Rgba<u8> = Rgba([0, 0, 0, 255]);

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// Without Screen Recording a display captures as wallpaper, with status 0. Otherwise it fails.
    pub denied_display_shows_wallpaper: bool,
    /// A refused `-R` leaves an empty file.
    pub denied_rect_leaves_file: bool,
    /// A minimised or unknown window gives a blank image. Otherwise it fails.
    pub stale_window_is_blank: bool,
    /// A locked or sleeping screen captures as black. Otherwise it fails.
    pub dark_screen_is_black: bool,
    /// `-t webp` writes a PNG. Otherwise it writes nothing; the status is 0 either way.
    pub webp_writes_png: bool,
    /// Without `-a`, the app's windows that lie over the target enlarge its image.
    pub attached_windows_enlarge: bool,
    /// The status of "could not create image".
    pub failure_status: u8,
    /// Messages start with `screencapture: `.
    pub prefixes_messages: bool,
    /// Each permitted capture raises the periodic dialog about the window picker.
    pub picker_dialog: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            denied_display_shows_wallpaper: true,
            denied_rect_leaves_file: true,
            stale_window_is_blank: false,
            dark_screen_is_black: true,
            webp_writes_png: false,
            attached_windows_enlarge: false,
            failure_status: 1,
            prefixes_messages: false,
            picker_dialog: false,
        }
    }
}

pub(crate) fn run(invocation: &mut Invocation, machine: &Machine) -> u8 {
    let options = &machine.options().screencapture;
    let outcome = capture(invocation, machine, options).map_err(|failure| match failure {
        Failure::Exit(status, message) if options.prefixes_messages => {
            Failure::Exit(status, format!("screencapture: {message}"))
        }
        other => other,
    });
    invocation.conclude(outcome)
}

fn capture(invocation: &Invocation, machine: &Machine, options: &Options) -> Result<(), Failure> {
    let arguments = Arguments::parse(&invocation.args, "xoamrCl:R:D:t:cbdiMPsSwWuUpvgkT:J:B:V:G:")
        .map_err(Failure::new)?;
    if let Some(letter) = arguments.any_of("cbdiMPsSwWuUpvgkTJBVG") {
        return Err(Failure::NotModelled(format!("the option -{letter}")));
    }
    let path = match arguments.operands.as_slice() {
        [] => return Err(Failure::new("no file specified")),
        [path] => invocation.cwd.join(path),
        _ => return Err(Failure::NotModelled("several files".into())),
    };
    let permitted = machine
        .desktop()
        .machine()
        .grants(Holder::Host)
        .screen_recording;
    if permitted && options.picker_dialog {
        machine.show_prompt("private window picker");
    }
    let desktop = machine.desktop();
    let camera = Camera {
        desktop: &desktop,
        options,
        permitted,
    };
    let (subject, image) = if let Some(id) = arguments.value('l') {
        ("window", camera.window(leading_integer(id), &arguments))
    } else if let Some(rect) = arguments.value('R') {
        if !permitted && options.denied_rect_leaves_file {
            // The refusal is what gets reported, whether or not the file could be made.
            let _ = save(&path, &[]);
        }
        ("rect", camera.rect(parse_rect(rect)?))
    } else {
        (
            "display",
            camera.display(arguments.value('D').map_or(1, leading_integer))?,
        )
    };
    drop(desktop);
    let unable = || {
        Failure::Exit(
            options.failure_status,
            format!("could not create image from {subject}"),
        )
    };
    let bytes = encode(
        image.ok_or_else(unable)?,
        arguments.value('t').unwrap_or("png"),
        options,
    )?;
    if invocation.is_killed() {
        return Err(Failure::Killed);
    }
    bytes.map_or(Err(unwritable(&path)), |bytes| save(&path, &bytes))
}

struct Camera<'a> {
    desktop: &'a Desktop,
    options: &'a Options,
    permitted: bool,
}

impl Camera<'_> {
    fn window(&self, id: i64, arguments: &Arguments) -> Option<RgbaImage> {
        if !self.permitted || self.desktop.machine().locked {
            return None;
        }
        let windows = self.desktop.window_list(Holder::Host);
        let window = windows.iter().find(|window| i64::from(window.id) == id);
        let drawn =
            window.and_then(|window| Some((window, self.desktop.render_window(window.id)?)));
        let Some((window, mut image)) = drawn else {
            return self
                .options
                .stale_window_is_blank
                .then(|| RgbaImage::new(1, 1));
        };
        let scale = f64::from(image.width()) / window.frame.w;
        if self.options.attached_windows_enlarge && !arguments.has('a') {
            image = self.desktop.render_rect(with_attached(window, &windows))?;
        }
        round_corners(&mut image, CORNER_RADIUS * scale);
        self.unless_dark(if arguments.has('o') {
            image
        } else {
            with_shadow(&image, scale)
        })
    }

    fn rect(&self, rect: Rect) -> Option<RgbaImage> {
        let displays = &self.desktop.machine().displays;
        let visible = displays
            .iter()
            .map(|display| display.frame.intersection(rect));
        let visible = visible.filter(|part| !part.is_empty()).reduce(Rect::union);
        self.unless_dark(
            self.desktop
                .render_rect(visible.filter(|_| self.permitted)?)?,
        )
    }

    fn display(&self, position: i64) -> Result<Option<RgbaImage>, Failure> {
        let displays = &self.desktop.machine().displays;
        let Some((display, _)) = displays
            .iter()
            .zip(1..)
            .find(|(_, number)| *number == position)
        else {
            let count = displays.len();
            return Err(Failure::new(format!(
                "Invalid display specified. Must be a number from 1-{count}"
            )));
        };
        Ok(
            if !self.permitted && self.options.denied_display_shows_wallpaper {
                self.desktop.render_wallpaper(display.frame)
            } else {
                self.rect(display.frame)
            },
        )
    }

    fn unless_dark(&self, image: RgbaImage) -> Option<RgbaImage> {
        let machine = self.desktop.machine();
        if !machine.locked && !machine.display_asleep {
            return Some(image);
        }
        let black = || RgbaImage::from_pixel(image.width(), image.height(), BLACK);
        self.options.dark_screen_is_black.then(black)
    }
}

fn with_attached(target: &WindowInfo, windows: &[WindowInfo]) -> Rect {
    let in_front = windows.iter().take_while(|window| window.id != target.id);
    in_front
        .filter(|window| window.pid == target.pid && window.frame.overlaps(target.frame))
        .fold(target.frame, |all, window| all.union(window.frame))
}

fn round_corners(image: &mut RgbaImage, radius: f64) {
    let (width, height) = image.dimensions();
    let reach = (radius as u32).min(width / 2).min(height / 2);
    for (x, y) in (0..reach).flat_map(|x| (0..reach).map(move |y| (x, y))) {
        if f64::from(reach - x).hypot(f64::from(reach - y)) > f64::from(reach) + 0.5 {
            let (right, bottom) = (width - 1 - x, height - 1 - y);
            for (x, y) in [(x, y), (right, y), (x, bottom), (right, bottom)] {
                image.put_pixel(x, y, Rgba([0; 4]));
            }
        }
    }
}

fn with_shadow(window: &RgbaImage, scale: f64) -> RgbaImage {
    let [side, above, below] = [SHADOW.0, SHADOW.1, SHADOW.2].map(|points| (points * scale) as u32);
    let mut image = RgbaImage::from_pixel(
        window.width() + 2 * side,
        window.height() + above + below,
        SHADOW_COLOR,
    );
    imageops::replace(&mut image, window, side.into(), above.into());
    image
}

fn parse_rect(text: &str) -> Result<Rect, Failure> {
    let numbers: Result<Vec<f64>, _> = text
        .split(',')
        .map(|number| number.trim().parse())
        .collect();
    match numbers.as_deref() {
        Ok(&[x, y, w, h]) => Ok(Rect::new(x, y, w, h)),
        _ => Err(Failure::new("-R requires a valid rect (x,y,w,h)")),
    }
}

/// `None` for a format that the system cannot write.
fn encode(image: RgbaImage, format: &str, options: &Options) -> Result<Option<Vec<u8>>, Failure> {
    let mut bytes = Vec::new();
    let written = match format {
        "webp" if !options.webp_writes_png => return Ok(None),
        "png" | "webp" => image.write_with_encoder(PngEncoder::new_with_quality(
            &mut bytes,
            CompressionType::Fast,
            FilterType::Up,
        )),
        "jpg" | "jpeg" => DynamicImage::from(image)
            .into_rgb8()
            .write_with_encoder(JpegEncoder::new(&mut bytes)),
        other => return Err(Failure::NotModelled(format!("the format {other}"))),
    };
    Ok(written.ok().map(|()| bytes))
}

fn save(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    let hidden = path
        .file_name()
        .is_none_or(|name| name.as_encoded_bytes().starts_with(b"."));
    if hidden || fs::write(path, bytes).is_err() {
        return Err(unwritable(path));
    }
    Ok(())
}

/// The real tool reports this and still exits with 0.
fn unwritable(path: &Path) -> Failure {
    Failure::Exit(
        0,
        format!(
            "cannot write file to intended destination, {}",
            path.display()
        ),
    )
}
