//! Reads a capture in whatever form the engine saved it.

use crate::math::{Float, LANES, srgb};
use crate::{Error, Image, Result, file};
use image::{DynamicImage, ImageFormat, ImageReader};
use rayon::prelude::*;
use std::path::Path;

/// Reads a PNG, TGA, BMP or EXR file as opaque 8-bit sRGB.
///
/// An EXR holds linear light, which is clamped and encoded as the renderer does it. NaN becomes 0.
/// Alpha is dropped, because engines leave anything there. A JPEG is an error.
pub fn read_capture(path: impl AsRef<Path>) -> Result<Image> {
    let path = path.as_ref();
    let reader = ImageReader::open(path)
        .and_then(ImageReader::with_guessed_format)
        .map_err(|cause| Error::file(path, cause))?;
    if reader.format() == Some(ImageFormat::Jpeg) {
        return Err(Error::file(
            path,
            "is a JPEG, whose lossy compression hides the differences that are being judged; \
             capture the frame again as PNG, TGA, BMP or EXR",
        ));
    }
    let mut image = match file::decode_image(reader, path)? {
        linear @ (DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_)) => {
            encode(&linear.into_rgba32f())
        }
        encoded => encoded.into_rgba8(),
    };
    image.pixels_mut().for_each(|pixel| pixel[3] = u8::MAX);
    Ok(image)
}

fn encode(linear: &Image<f32>) -> Image {
    let mut image = Image::new(linear.width(), linear.height());
    image.par_chunks_mut(LANES).zip(linear.par_chunks(LANES)).for_each(|(codes, values)| {
        let encoded = srgb::encode_8(Float::from_fn(|lane| values.get(lane).copied().unwrap_or(0.0)));
        codes.iter_mut().zip(encoded.lanes()).for_each(|(code, &lane)| *code = lane as u8);
    });
    image
}
