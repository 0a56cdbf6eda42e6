//! Encoding images as PNG and EXR, row by row, so that there is never a second copy of one.

use super::{has_extension, write_with};
use crate::{Error, Result};
use image::DynamicImage;
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// The most compressed bytes that are held before they go to the file.
const CHUNK_SIZE: usize = 1 << 20;
/// Above this many bytes, one filter serves every row. Trying them all doubles the time, to save a hundredth.
const LARGE: usize = 2 << 20;

/// Saves an image, replacing any file of that name in one step. Missing folders are made.
///
/// Integer images are saved as `.png`, without alpha if they are 8-bit and opaque. Float images are `.exr`.
pub fn save(image: impl Into<DynamicImage>, path: impl AsRef<Path>) -> Result<()> {
    save_borrowed(&image.into(), path.as_ref())
}

/// [`save`], for an image that is needed again.
pub(crate) fn save_borrowed(image: &DynamicImage, path: &Path) -> Result<()> {
    let float = matches!(image, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_));
    if !has_extension(path, if float { "exr" } else { "png" }) {
        return Err(Error::file(path, "the name must end in .png, or in .exr for floats"));
    }
    write_with(path, |file| {
        if !float {
            return encode_png(image, png::Compression::Fast, &[], file);
        }
        let mut file = BufWriter::with_capacity(CHUNK_SIZE, file);
        image.write_to(&mut file, image::ImageFormat::OpenExr).map_err(io::Error::other)?;
        file.flush()
    })
}

/// Writes an integer image, with a text chunk for each keyword and text.
pub(crate) fn encode_png(
    image: &DynamicImage,
    compression: png::Compression,
    texts: &[(&str, String)],
    file: impl Write,
) -> io::Result<()> {
    use png::ColorType::{Grayscale, GrayscaleAlpha, Rgb, Rgba};
    let color = image.color();
    let wide = color.bytes_per_pixel() > color.channel_count();
    let opaque = image.as_rgba8().is_some_and(is_opaque);
    let channels = usize::from(color.channel_count()) - usize::from(opaque);

    let mut file = Patient { file, status: Ok(()) };
    let mut encoder = png::Encoder::new(&mut file, image.width(), image.height());
    encoder.set_color([Grayscale, GrayscaleAlpha, Rgb, Rgba][channels - 1]);
    encoder.set_depth(if wide { png::BitDepth::Sixteen } else { png::BitDepth::Eight });
    encoder.set_compression(compression);
    if image.as_bytes().len() > LARGE {
        encoder.set_filter(png::Filter::Paeth);
    }
    for (keyword, text) in texts {
        encoder.add_text_chunk((*keyword).to_owned(), text.clone())?;
    }
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(CHUNK_SIZE)?;
    let width = image.width() as usize;
    let mut packed = vec![0; width * channels * (1 + usize::from(wide))];
    let rows = image.as_bytes().chunks_exact(width * usize::from(color.bytes_per_pixel()));
    for row in rows.take(image.height() as usize) {
        match (opaque, wide) {
            (true, _) => convert(row, &mut packed, |[red, green, blue, _]| [red, green, blue]),
            (_, true) => convert(row, &mut packed, |code| u16::from_ne_bytes(code).to_be_bytes()),
            _ => packed.copy_from_slice(row),
        }
        stream.write_all(&packed)?;
    }
    stream.finish()?;
    writer.finish()?;
    file.status
}

fn is_opaque(image: &image::RgbaImage) -> bool {
    // Without an early exit, this becomes vector code.
    let common = image.as_chunks().0.iter().fold(u32::MAX, |bits, &pixel| bits & u32::from_le_bytes(pixel));
    common >> 24 == 0xff
}

fn convert<const A: usize, const B: usize>(from: &[u8], to: &mut [u8], each: impl Fn([u8; A]) -> [u8; B]) {
    std::iter::zip(from.as_chunks().0, to.as_chunks_mut().0).for_each(|(&from, to)| *to = each(from));
}

/// Keeps the first error for the end. On a full disk, `png` would panic at some writes and ignore others.
struct Patient<W> {
    file: W,
    status: io::Result<()>,
}

impl<W: Write> Write for Patient<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.status.is_ok() {
            self.status = self.file.write_all(bytes);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn running_out_of_room_at_any_byte_is_an_error() {
        let image = image::RgbImage::from_fn(9, 9, |x, y| image::Rgb([x as u8, y as u8, 7])).into();
        let encode = |room: &mut dyn Write| encode_png(&image, png::Compression::Fast, &[], room);
        let mut whole = Vec::new();
        encode(&mut whole).unwrap();
        assert!((0..whole.len()).all(|size| encode(&mut &mut whole[..size]).is_err()));
    }
}
