//! Decoding images.

use crate::{Error, Result};
use image::{DynamicImage, ImageFormat, ImageReader, Limits, RgbImage};
use std::io::{BufRead, Cursor, Seek};
use std::path::Path;
use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::options::DecoderOptions;

/// The longest side of an image that is decoded.
pub(crate) const MAX_SIDE: u32 = 16_384;

pub(crate) fn read_image(path: &Path) -> Result<DynamicImage> {
    let reader = ImageReader::open(path).map_err(|cause| Error::file(path, cause))?;
    decode_image(reader, path)
}

/// Decodes the contents of `path`. Only its extension can tell a TGA.
pub(crate) fn decode_bytes(bytes: &[u8], path: &Path) -> Result<DynamicImage> {
    let mut reader = ImageReader::new(Cursor::new(bytes));
    if let Ok(format) = ImageFormat::from_path(path) {
        reader.set_format(format);
    }
    decode_image(reader, path)
}

pub(crate) fn decode_image(reader: ImageReader<impl BufRead + Seek>, path: &Path) -> Result<DynamicImage> {
    let mut reader = reader.with_guessed_format().map_err(|cause| Error::file(path, cause))?;
    if reader.format() == Some(ImageFormat::Jpeg) {
        return decode_jpeg(reader.into_inner()).map_err(|cause| {
            Error::file(path, format!("cannot be read as a JPEG: {}", cause.to_string().trim()))
        });
    }
    let mut limits = Limits::no_limits();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
    reader.limits(limits);
    reader.decode().map_err(|cause| match cause {
        image::ImageError::Limits(_) => {
            Error::file(path, format!("an image's sides must be at most {MAX_SIDE}"))
        }
        cause => Error::file(path, cause),
    })
}

fn decode_jpeg(reader: impl BufRead + Seek) -> std::result::Result<DynamicImage, DecodeErrors> {
    let options = DecoderOptions::default()
        // Its SIMD paths may round differently, and another crate in the build can compile them in.
        .set_use_unsafe(false)
        .set_strict_mode(false)
        .set_max_width(MAX_SIDE as usize)
        .set_max_height(MAX_SIDE as usize);
    let mut decoder = JpegDecoder::new_with_options(reader, options);
    // Padding between headers is common and harmless, but lenience after them leaves a truncated file grey.
    decoder.decode_headers()?;
    decoder.set_options(options.set_strict_mode(true));
    let pixels = decoder.decode()?;
    let image =
        decoder.info().and_then(|info| RgbImage::from_raw(info.width.into(), info.height.into(), pixels));
    image.map(Into::into).ok_or(DecodeErrors::FormatStatic("its colours are not grey, RGB or CMYK"))
}
