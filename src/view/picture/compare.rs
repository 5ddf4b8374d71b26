//! Whether a picture has changed since an earlier one.

use super::Encoding;
use crate::error::{Error, Result, Retry};
use image::{ImageFormat, ImageReader, RgbaImage, imageops};
use image_hasher::{HashAlg, HasherConfig};
use serde::Serialize;
use std::path::Path;

/// The side of the thumbnail that is hashed. Averaging down to it first is much the quicker way.
const THUMBNAIL: u32 = 64;

/// An earlier picture, from a file.
pub struct Baseline {
    image: RgbaImage,
    pub encoding: Encoding,
}

impl Baseline {
    pub fn load(path: &Path) -> Result<Self> {
        let read = || -> image::ImageResult<Self> {
            // Opening a pipe would wait for a writer.
            if !path.metadata()?.is_file() {
                return Err(std::io::Error::other("it is not a regular file").into());
            }
            let reader = ImageReader::open(path)?.with_guessed_format()?;
            let encoding = match reader.format() {
                Some(ImageFormat::Jpeg) => Encoding::Jpg,
                Some(ImageFormat::WebP) => Encoding::Webp,
                _ => Encoding::Png,
            };
            let image = reader.decode()?.into_rgba8();
            Ok(Self { image, encoding })
        };
        read().map_err(|error| {
            let path = path.display();
            Error::failed(format!("failed to read the baseline {path}: {error}"))
                .hint("Give --if-changed-baseline an earlier screenshot: PNG, JPEG or WebP.")
                .retry(Retry::Never)
        })
    }
}

#[derive(Serialize)]
pub struct Comparison {
    pub changed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline_hash: Option<String>,
    current_hash: String,
    threshold: u32,
    /// In how many bits the hashes differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    distance: Option<u32>,
}

impl Comparison {
    /// With a threshold of 0 the pixels decide, since a hash cannot see one ticked checkbox.
    pub fn new(
        image: &RgbaImage,
        encoding: Encoding,
        baseline: Option<&Baseline>,
        threshold: u32,
    ) -> Result<Self> {
        // What JPEG lost of the baseline must not count as a change.
        let lossy = match baseline.map_or(encoding, |baseline| baseline.encoding) {
            Encoding::Jpg => image::load_from_memory(&Encoding::Jpg.encode(image)?).ok(),
            Encoding::Png | Encoding::Webp => None,
        };
        let lossy = lossy.map(image::DynamicImage::into_rgba8);
        let image = lossy.as_ref().unwrap_or(image);
        let (now, before) = (hash(image), baseline.map(|b| hash(&b.image)));
        let distance = before.map(|before| (before ^ now).count_ones());
        let hex = |hash: u64| format!("{hash:016x}");
        Ok(Self {
            changed: match threshold {
                0 => baseline.is_none_or(|baseline| baseline.image != *image),
                _ => distance.is_none_or(|distance| distance > threshold),
            },
            baseline_hash: before.map(hex),
            current_hash: hex(now),
            threshold,
            distance,
        })
    }
}

/// Which cells of an 8 by 8 grid are brighter than the median. On the flat colours of a window, a
/// hash of gradients misses large changes and one of frequencies magnifies small ones.
fn hash(image: &RgbaImage) -> u64 {
    let config = HasherConfig::with_bytes_type::<[u8; 8]>();
    let hasher = config.hash_alg(HashAlg::Median).to_hasher();
    let (width, height) = (image.width().min(THUMBNAIL), image.height().min(THUMBNAIL));
    let small = imageops::thumbnail(image, width, height);
    u64::from_be_bytes(hasher.hash_image(&small).into_inner())
}
