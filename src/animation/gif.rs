//! Streams frames into a GIF. Each has its own palette, so it is the same alone as in a run.

use super::{Animation, overlap};
use crate::file::{Draft, unwritable};
use crate::{Result, Scene};
use color_quant::NeuQuant;
use image::{ColorType, DynamicImage};
use std::collections::BTreeSet;
use std::io::{BufWriter, Write};
use std::path::Path;

/// Players slow down any delay below two hundredths of a second.
pub const MAX_FPS: f64 = 50.0;

const COLORS: usize = 256;
/// About how many of a frame's pixels choose its palette.
const SAMPLES: usize = 40_000;

pub fn write(scene: &Scene, animation: &Animation, path: &Path, mut progress: impl FnMut()) -> Result<()> {
    let failed = |cause: gif::EncodingError| unwritable(path, cause);
    // A size that does not fit is refused by the renderer.
    let (width, height) = (scene.width as u16, scene.height as u16);
    let draft = Draft::new(path).map_err(|cause| unwritable(path, cause))?;
    let mut encoder = gif::Encoder::new(BufWriter::new(draft.file()), width, height, &[]).map_err(failed)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;

    // Rounding the times, and not the delays, keeps errors from adding up.
    let hundredths = |frame| (100.0 * animation.time(frame)).round();
    let encode = |number, image: &DynamicImage| {
        let (palette, indices) = quantize(image.as_bytes(), width.into());
        let mut frame = gif::Frame::from_palette_pixels(width, height, indices, palette, None);
        frame.delay = (hundredths(number + 1) - hundredths(number)) as u16;
        frame.make_lzw_pre_encoded();
        frame
    };
    overlap::run(scene, animation, ColorType::Rgba8, encode, |frame| {
        encoder.write_lzw_pre_encoded_frame(&frame).map_err(failed).inspect(|()| progress())
    })?;
    let flushed = encoder.into_inner().map_err(failed)?.flush();
    flushed.and_then(|()| draft.finish()).map_err(|cause| unwritable(path, cause))
}

/// An RGB palette for RGBA rows, and each pixel's place in it. Up to 256 colours are kept exactly.
fn quantize(rgba: &[u8], width: usize) -> (Vec<u8>, Vec<u8>) {
    let pixels = || rgba.as_chunks().0.iter().map(|&[red, green, blue, _]| [red, green, blue]);
    let mut colors = BTreeSet::new();
    if pixels().all(|pixel| !colors.insert(pixel) || colors.len() <= COLORS) {
        let colors = Vec::from_iter(colors);
        let indices = pixels().map(|pixel| colors.partition_point(|&color| color < pixel) as u8).collect();
        return (colors.into_flattened(), indices);
    }
    let mut palette = Palette::learn(rgba);
    let indices =
        pixels().enumerate().map(|(i, pixel)| palette.dither(pixel, i % width, i / width)).collect();
    (palette.colors, indices)
}

struct Palette {
    network: NeuQuant,
    colors: Vec<u8>,
    /// Colours that were looked up, by their five low bits in each channel. Searching is most of the work.
    known: Vec<Option<([u8; 3], u8)>>,
}

impl Palette {
    fn learn(rgba: &[u8]) -> Self {
        let network = NeuQuant::new((rgba.len() / 4 / SAMPLES).max(1) as i32, COLORS, rgba);
        Self { colors: network.color_map_rgb(), network, known: vec![None; 1 << 15] }
    }

    fn nearest(&mut self, color @ [red, green, blue]: [u8; 3]) -> u8 {
        let slot = &mut self.known[color.iter().fold(0, |slot, &code| slot << 5 | usize::from(code & 31))];
        slot.take_if(|(known, _)| *known != color);
        slot.get_or_insert_with(|| (color, self.network.index_of(&[red, green, blue, u8::MAX]) as u8)).1
    }

    /// The four pixels of a 2x2 block each make up for the error of those before, as if all had this colour.
    ///
    /// No error passes between pixels, so what moves in one place does not make noise crawl in another.
    fn dither(&mut self, color: [u8; 3], x: usize, y: usize) -> u8 {
        let (mut wanted, mut index) = (color, 0);
        for _ in 0..[[1, 3], [4, 2]][y % 2][x % 2] {
            index = self.nearest(wanted);
            let shown = &self.colors[3 * usize::from(index)..];
            let error = |i: usize| i16::from(wanted[i]) - i16::from(shown[i]);
            wanted = [0, 1, 2].map(|i| (i16::from(color[i]) + error(i)).clamp(0, 255) as u8);
        }
        index
    }
}
