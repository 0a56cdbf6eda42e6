//! Averages a finished tile's samples, encodes them, and stores them in the image.

use super::setup::Viewport;
use super::tile::{BLOCKS_ACROSS, TILE_SIDE};
use crate::math::block::{self, Floats, PIXELS, SIDE};
use crate::math::*;
use bytemuck::{Pod, cast};
use glam::{UVec2, Vec4};
use rayon::prelude::*;

/// A rendered RGBA picture, top row first. See [`Channel`] for the formats.
pub type Image<C = u8> = image::ImageBuffer<image::Rgba<C>, Vec<C>>;

/// A format to render to: `u8` or `u16` for sRGB, `f32` for linear light that is not clamped.
///
/// Alpha is always linear. In the integer formats NaN becomes 0.
pub trait Channel: image::Primitive + Pod + Send + Sync {
    /// Whether colours are clamped to 0..1 before they are blended or averaged.
    const CLAMPED: bool;

    /// Each lane's pixel.
    fn encode(color: Float4) -> [[Self; 4]; LANES];
}

#[inline(always)]
fn encode_alpha(alpha: Float, largest: f32) -> Uint {
    (saturate(alpha) * largest + 0.5).to_int_in_range().to_uint()
}

impl Channel for u8 {
    const CLAMPED: bool = true;

    #[inline(always)]
    fn encode(color: Float4) -> [[u8; 4]; LANES] {
        const _: () = assert!(cfg!(target_endian = "little"));
        let (red, green, blue) = (srgb::encode_8(color.x), srgb::encode_8(color.y), srgb::encode_8(color.z));
        cast(red | green << 8 | blue << 16 | encode_alpha(color.w, 255.0) << 24)
    }
}

impl Channel for u16 {
    const CLAMPED: bool = true;

    fn encode(color: Float4) -> [[u16; 4]; LANES] {
        let [red, green, blue] = [color.x, color.y, color.z].map(srgb::encode_16);
        let channels = [red, green, blue, encode_alpha(color.w, 65535.0)];
        std::array::from_fn(|lane| channels.each_ref().map(|channel| channel.lane(lane) as u16))
    }
}

impl Channel for f32 {
    const CLAMPED: bool = false;

    fn encode(color: Float4) -> [[f32; 4]; LANES] {
        // Processors make NaNs with different bits.
        let color = color.map(|channel| select(channel.is_nan(), f32::NAN, channel));
        std::array::from_fn(|lane| color.lane(lane).to_array())
    }
}

/// The part of the image that one tile covers.
pub struct Window<'w, 'a, C> {
    /// In the viewport's pixels.
    pub origin: UVec2,
    /// In the viewport's order.
    rows: &'w mut [&'a mut [[C; 4]]],
}

impl<C: Channel> Window<'_, '_, C> {
    /// Cuts an image into windows, and hands them to `draw` in parallel.
    pub fn for_each(pixels: &mut [[C; 4]], viewport: &Viewport, draw: impl Fn(Window<C>) + Sync) {
        let (width, side) =
            (viewport.size.x as usize / viewport.supersample, TILE_SIDE / viewport.supersample);
        let bands: Vec<_> = match viewport.y_up {
            true => pixels.rchunks_mut(width * side).collect(),
            false => pixels.chunks_mut(width * side).collect(),
        };
        bands.into_par_iter().enumerate().with_max_len(1).for_each(|(y, band)| {
            let mut rows: Vec<_> = band.chunks_mut(width).map(|row| row.chunks_mut(side)).collect();
            if viewport.y_up {
                rows.reverse();
            }
            let mut pieces = Vec::with_capacity(rows.len() * viewport.tiles.x as usize);
            for _ in 0..viewport.tiles.x {
                pieces.extend(rows.iter_mut().map(|row| row.next().unwrap_or_default()));
            }
            pieces.par_chunks_mut(rows.len()).enumerate().with_max_len(2).for_each(|(x, rows)| {
                draw(Window { origin: UVec2::new(x as u32, y as u32) * TILE_SIDE as u32, rows })
            });
        });
    }

    /// Its first column, and its first and last rows, in the picture.
    pub fn place(&self, viewport: &Viewport) -> [u32; 3] {
        let (origin, size) =
            (self.origin / viewport.supersample as u32, viewport.size / viewport.supersample as u32);
        let (first, last, bottom) = (origin.y, origin.y + self.rows.len() as u32 - 1, size.y - 1);
        if viewport.y_up { [origin.x, bottom - last, bottom - first] } else { [origin.x, first, last] }
    }

    pub fn fill(&mut self, color: Vec4) {
        let pixel = C::encode(color.into())[0];
        self.rows.iter_mut().for_each(|row| row.fill(pixel));
    }

    pub fn store<const SAMPLES: usize>(&mut self, color: &[[Floats; 4]]) {
        let block_rows = color.as_chunks::<SAMPLES>().0.as_chunks::<BLOCKS_ACROSS>().0;
        // The last colour and its pixel, since a flat area needs encoding only once.
        let mut last = (Vec4::ZERO, C::encode(Float4::ZERO)[0]);
        for (rows, blocks) in self.rows.chunks_mut(SIDE).zip(block_rows) {
            let batches = blocks.as_chunks::<PARTS>().0.iter().take(rows[0].len().div_ceil(WIDTH));
            for (index, blocks) in batches.enumerate() {
                let color = average(blocks, C::CLAMPED);
                let pixels = if is_all(color, last.0) { [last.1; LANES] } else { C::encode(color) };
                last = (
                    Vec4::new(color.x.first(), color.y.first(), color.z.first(), color.w.first()),
                    pixels[0],
                );
                for y in 0..SIDE {
                    let Some(row) = rows.get_mut(y) else { break };
                    let line: [_; WIDTH] = std::array::from_fn(|x| pixels[block::lane_at(x, y)]);
                    match row[index * WIDTH..].first_chunk_mut() {
                        Some(whole) => *whole = line,
                        None => row[index * WIDTH..].iter_mut().zip(line).for_each(|(old, new)| *old = new),
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn is_all(color: Float4, flat: Vec4) -> bool {
    let same = |lanes: Float, one: f32| lanes.to_bits().eq(one.to_bits());
    same(color.y, flat.y).all()
        && (same(color.x, flat.x) & same(color.z, flat.z) & same(color.w, flat.w)).all()
}

/// How many pixels across are encoded at once.
const WIDTH: usize = PARTS * SIDE;

#[inline(always)]
pub fn average<const SAMPLES: usize>(blocks: &[[[Floats; 4]; SAMPLES]; PARTS], clamped: bool) -> Float4 {
    let mut samples = [Float4::ZERO; SAMPLES];
    for (sample, color) in samples.iter_mut().enumerate() {
        let stored = cast(rows::interleave(parts!(|i| blocks[i][sample])));
        *color = if clamped && SAMPLES > 1 { saturate(stored) } else { stored };
    }
    match samples[..] {
        // In pairs, so that four equal samples average to themselves.
        [a, b, c, d] => ((a + b) + (c + d)) * 0.25,
        _ => samples[0],
    }
}

/// Halves a tile's picture each way, in place. It then has one sample, and starts in the same corner.
pub fn halve<const SAMPLES: usize>(color: &mut [[Floats; 4]], blocks_across: usize, clamped: bool) {
    for (row, column) in (0..blocks_across / 2).flat_map(|y| (0..blocks_across / 2).map(move |x| (y, x))) {
        // Each quad becomes a pixel, and so each block a quad.
        let first = 2 * (row * BLOCKS_ACROSS + column);
        let blocks = [0, 1, BLOCKS_ACROSS, BLOCKS_ACROSS + 1].map(|step| {
            let pixels = average(&[color.as_chunks::<SAMPLES>().0[first + step]; PARTS], clamped);
            cast::<_, [[[f32; 4]; LANES / 4]; 4]>(if clamped { saturate(pixels) } else { pixels })
        });
        color[row * BLOCKS_ACROSS + column] = std::array::from_fn(|channel| {
            Floats::from(std::array::from_fn::<_, PIXELS, _>(|lane| {
                let [a, b, c, d] = blocks[lane / 4][channel][lane % 4];
                ((a + b) + (c + d)) * 0.25
            }))
        });
    }
}
