//! Encoding images as PNG and EXR. A large one is streamed, so that there is never a second copy of it.

use super::{has_extension, write_with};
use crate::{Error, Result};
use image::DynamicImage;
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// The most compressed bytes that are held before they go to the file.
const CHUNK_SIZE: usize = 1 << 20;
/// An image of more bytes than this is encoded row by row.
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
    for (keyword, text) in texts {
        encoder.add_text_chunk((*keyword).to_owned(), text.clone())?;
    }
    let mut writer = encoder.write_header()?;
    let pack = |pixels: &[u8]| match (opaque, wide) {
        (true, _) => convert(pixels, |[red, green, blue, _]| [red, green, blue]),
        (_, true) => convert(pixels, |code| u16::from_ne_bytes(code).to_be_bytes()),
        _ => pixels.to_vec(),
    };
    let row_size = image.width() as usize * usize::from(color.bytes_per_pixel());
    let pixels = &image.as_bytes()[..row_size * image.height() as usize];
    if pixels.len() > LARGE {
        let mut stream = writer.stream_writer_with_size(CHUNK_SIZE)?;
        // Trying every filter on each row doubles the time, to save a hundredth of the size.
        stream.set_filter(png::Filter::Paeth);
        pixels.chunks(row_size).try_for_each(|row| stream.write_all(&pack(row)))?;
        stream.finish()?;
    } else {
        writer.write_image_data(&pack(pixels))?;
    }
    writer.finish()?;
    file.status
}

fn is_opaque(image: &image::RgbaImage) -> bool {
    // Without an early exit, this becomes vector code.
    let common = image.as_chunks().0.iter().fold(u32::MAX, |bits, &pixel| bits & u32::from_le_bytes(pixel));
    common >> 24 == 0xff
}

fn convert<const A: usize, const B: usize>(bytes: &[u8], each: impl Fn([u8; A]) -> [u8; B]) -> Vec<u8> {
    bytes.as_chunks().0.iter().copied().map(each).collect::<Vec<_>>().into_flattened()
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
    fn running_out_of_room_is_an_error() {
        for side in [9, 900] {
            let image = image::RgbImage::from_fn(side, side, |x, y| image::Rgb([x as u8, y as u8, 7])).into();
            let encode = |room: &mut dyn Write| encode_png(&image, png::Compression::Fast, &[], room);
            let mut whole = Vec::new();
            encode(&mut whole).unwrap();
            for size in [0, 40, whole.len() / 2, whole.len() - 13, whole.len() - 1] {
                assert!(encode(&mut &mut whole[..size]).is_err(), "{side}: {size}");
            }
        }
    }
}
