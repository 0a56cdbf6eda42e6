//! Decoding images.

use crate::{Error, Result};
use image::{DynamicImage, ImageReader, Limits};
use std::io::{BufRead, Seek};
use std::path::Path;

/// The longest side of an image that is decoded.
const MAX_SIDE: u32 = 16_384;

pub(crate) fn read_image(path: &Path) -> Result<DynamicImage> {
    let reader = ImageReader::open(path).map_err(|cause| Error::file(path, cause))?;
    decode_image(reader, path)
}

pub(crate) fn decode_image(reader: ImageReader<impl BufRead + Seek>, path: &Path) -> Result<DynamicImage> {
    let mut reader = reader.with_guessed_format().map_err(|cause| Error::file(path, cause))?;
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
