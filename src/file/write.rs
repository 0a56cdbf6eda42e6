//! Encoding images, and replacing files so that no reader ever sees half of one.

use super::has_extension;
use crate::{Error, Result};
use image::DynamicImage;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use std::io::Write;
use std::path::Path;

/// Saves an image, replacing any file of that name in one step. Missing folders are made.
///
/// Integer images are saved as `.png`, without alpha if they are 8-bit and opaque. Float images are `.exr`.
pub fn save(image: impl Into<DynamicImage>, path: impl AsRef<Path>) -> Result<()> {
    encode(image.into(), path.as_ref(), CompressionType::Fast)
}

/// [`save`], taking longer to make a smaller file.
pub(crate) fn save_small(image: DynamicImage, path: &Path) -> Result<()> {
    encode(image, path, CompressionType::Default)
}

fn encode(image: DynamicImage, path: &Path, compression: CompressionType) -> Result<()> {
    let float = matches!(image, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_));
    if !has_extension(path, if float { "exr" } else { "png" }) {
        return Err(Error::file(path, "the name must end in .png, or in .exr for floats"));
    }
    let opaque = image.as_rgba8().is_some_and(|image| image.pixels().all(|pixel| pixel[3] == u8::MAX));
    let image = if opaque { image.into_rgb8().into() } else { image };
    let mut bytes = std::io::Cursor::new(Vec::new());
    let written = match float {
        true => image.write_to(&mut bytes, image::ImageFormat::OpenExr),
        false => image.write_with_encoder(PngEncoder::new_with_quality(
            &mut bytes,
            compression,
            FilterType::Adaptive,
        )),
    };
    written.map_err(|cause| Error::file(path, cause))?;
    write(path, bytes.get_ref())
}

/// Writes a temporary file beside `path`, and renames it.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let replace = || {
        // Through a link, it is the target that is replaced.
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        std::fs::create_dir_all(folder)?;
        // `make_in` gives the permissions of any new file, where `tempfile_in` would make it private.
        let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        file.write_all(bytes)?;
        file.persist(&path).map(drop).map_err(|error| error.error)
    };
    replace().map_err(|cause| Error::file(path, format!("cannot be written: {cause}")))
}
