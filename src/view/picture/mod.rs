//! Pictures of windows: cropping and encoding them.

pub mod annotate;
pub mod compare;

use crate::backends::contract::Frame;
use crate::error::{Error, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use image::codecs::jpeg::JpegEncoder;
use image::{ImageFormat, Rgb, RgbImage, RgbaImage, imageops};
use serde::Serialize;
use std::io::Cursor;
use std::path::Path;

/// High enough to keep small text sharp.
const JPEG_QUALITY: u8 = 90;
/// How far rounding can take a picture's height from its frame's, in pixels.
const ROUNDING: f64 = 2.0;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Encoding {
    #[default]
    Png,

    Jpg,
    Webp,
}

impl Encoding {
    pub fn of_path(path: &Path) -> Option<Self> {
        match ImageFormat::from_path(path).ok()? {
            ImageFormat::Png => Some(Self::Png),
            ImageFormat::Jpeg => Some(Self::Jpg),
            ImageFormat::WebP => Some(Self::Webp),
            _ => None,
        }
    }

    pub fn encode(self, image: &RgbaImage) -> Result<Vec<u8>> {
        let mut bytes = Cursor::new(Vec::new());
        let encoded = match self {
            Self::Png => image.write_to(&mut bytes, ImageFormat::Png),
            Self::Webp => image.write_to(&mut bytes, ImageFormat::WebP),
            Self::Jpg => on_white(image)
                .write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY)),
        };
        encoded.map(|()| bytes.into_inner()).map_err(|error| {
            Error::failed(format!("cannot encode the picture: {error}"))
                .hint("Use --image-format png.")
        })
    }
}

/// JPEG has no transparency, and a window's corners are transparent.
fn on_white(image: &RgbaImage) -> RgbImage {
    RgbImage::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue, alpha] = image.get_pixel(x, y).0.map(u16::from);
        Rgb([red, green, blue].map(|part| (255 - (255 - part) * alpha / 255) as u8))
    })
}

/// An image and the part of the screen that it shows.
pub struct Picture {
    pub image: RgbaImage,
    pub frame: Frame,
}

impl Picture {
    pub fn decode(base64: &str, frame: Frame) -> Result<Self> {
        let png = BASE64_STANDARD.decode(base64).unwrap_or_default();
        let image = image::load_from_memory_with_format(&png, ImageFormat::Png);
        let image = image.map_err(|_| Error::failed("the backend sent no readable PNG"))?;
        if frame.is_empty() {
            return Err(Error::failed("the window has no area")
                .hint("Choose another from `macos-agent windows list`."));
        }
        let image = image.into_rgba8();
        Ok(Self { image, frame })
    }

    /// Whether the other was of the same scale, and so could be drawn in its place.
    pub fn lay_over(&mut self, other: &Self) -> bool {
        let fits = other.is_to_scale() && (other.scale() - self.scale()).abs() < 0.1;
        if fits {
            let at = self.in_pixels(&other.frame);
            imageops::overlay(&mut self.image, &other.image, at.x as i64, at.y as i64);
        }
        fits
    }

    /// Pixels per point. The scale that a display reports can be wrong, so it is measured.
    pub fn scale(&self) -> f64 {
        f64::from(self.image.width()) / self.frame.width
    }

    /// The image, enlarged if it has fewer pixels a point than this.
    pub fn at_least(&self, scale: f64) -> RgbaImage {
        let [width, height] =
            [self.frame.width, self.frame.height].map(|side| (side * scale) as u32);
        match width > self.image.width() && self.scale() >= 0.5 {
            true => imageops::resize(&self.image, width, height, imageops::FilterType::CatmullRom),
            false => self.image.clone(),
        }
    }

    /// Whether the image has its frame's shape. It has not if the window was resized meanwhile.
    pub fn is_to_scale(&self) -> bool {
        let expected = self.frame.height * self.scale();
        let slack = ROUNDING * (self.frame.height / self.frame.width).max(1.0);
        (f64::from(self.image.height()) - expected).abs() <= slack
    }

    /// The whole pixels that a part of the screen touches. They may lie beyond the image.
    pub fn in_pixels(&self, part: &Frame) -> Frame {
        let across = |x: f64| (x - self.frame.x) * self.scale();
        let down = |y: f64| (y - self.frame.y) * self.scale();
        let (x, y) = (across(part.x).floor(), down(part.y).floor());
        Frame {
            x,
            y,
            width: across(part.right()).ceil() - x,
            height: down(part.bottom()).ceil() - y,
        }
    }

    /// The image's own extent, in pixels.
    pub fn bounds(&self) -> Frame {
        Frame {
            width: self.image.width().into(),
            height: self.image.height().into(),
            ..Frame::default()
        }
    }

    /// `None` if it shows nothing of that part.
    pub fn crop(&self, part: &Frame) -> Option<Self> {
        let kept = self.in_pixels(part).intersect(&self.bounds())?;
        let [x, y, width, height] = [kept.x, kept.y, kept.width, kept.height].map(|n| n as u32);
        let scale = self.scale();
        Some(Self {
            image: imageops::crop_imm(&self.image, x, y, width, height).to_image(),
            frame: Frame {
                x: self.frame.x + kept.x / scale,
                y: self.frame.y + kept.y / scale,
                width: kept.width / scale,
                height: kept.height / scale,
            },
        })
    }
}

pub fn padded(frame: &Frame, padding: f64) -> Frame {
    Frame {
        x: frame.x - padding,
        y: frame.y - padding,
        width: frame.width + 2.0 * padding,
        height: frame.height + 2.0 * padding,
    }
}
