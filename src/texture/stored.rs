//! Reads a texture's mip levels back, as a GPU would store them.

use super::{ColorSpace, FIXED_ONE, Texels, Texture, widened};
use crate::math::srgb;

/// A texture's mip levels, ready to upload.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Mips {
    /// The top level's width. Each level has half the size of the last, rounded down.
    pub width: u32,
    /// The top level's height.
    pub height: u32,
    /// How many levels there are.
    pub levels: u32,
    /// What a texel is.
    pub format: MipFormat,
    /// The levels from the largest, with no padding. Each starts with its row at v = 0.
    pub bytes: Vec<u8>,
}

/// What a texel of [`Mips`] is. All have red, green, blue and alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MipFormat {
    /// 8-bit sRGB codes, with linear alpha.
    #[default]
    Srgb8,
    /// 8-bit linear codes.
    Linear8,
    /// Linear little-endian `f32`, for images of more than 8 bits.
    Float32,
}

impl Texture {
    /// The very levels that it samples.
    pub fn mips(&self) -> Mips {
        let indices = self.levels.iter().flat_map(|level| {
            let rows = (1..=level.height as u32).map(move |y| (level.start + y * level.stride) as usize);
            rows.flat_map(move |row| row + 1..=row + level.width as usize)
        });
        let codes = |encode: fn(f64) -> f64| -> Vec<u8> {
            let code = |fixed| (encode(f64::from(fixed) / f64::from(FIXED_ONE)) * 255.0).round() as u8;
            (0..=FIXED_ONE as u16).map(code).collect()
        };
        let linear = codes(|value| value);
        let (format, colors) = match self.space {
            ColorSpace::Srgb => (MipFormat::Srgb8, &codes(srgb::encode)),
            ColorSpace::Linear | ColorSpace::RedGreen => (MipFormat::Linear8, &linear),
        };
        let encode = |texel: [u16; 4]| {
            let [r, g, b, a] = texel.map(usize::from);
            [colors[r], colors[g], colors[b], linear[a]]
        };
        let (format, bytes) = match &*self.texels {
            Texels::Fixed(texels) => (format, indices.flat_map(|index| encode(texels[index])).collect()),
            Texels::Pairs(texels) => {
                (format, indices.flat_map(|index| encode(widened(texels[index]))).collect())
            }
            Texels::Float(texels) => (
                MipFormat::Float32,
                indices.flat_map(|index| bytemuck::bytes_of(&texels[index])).copied().collect(),
            ),
        };
        let (size, levels) = (self.size().as_uvec2(), self.levels.len() as u32);
        Mips { width: size.x, height: size.y, levels, format, bytes }
    }
}
