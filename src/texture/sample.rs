//! Trilinear filtering. Texel centres are at (i + ½)/size, and weights have 15 fraction bits.

use super::{FIXED_ONE, Level, Texels, Texture};
use crate::math::block::Row;
use crate::math::*;

const WEIGHT_BITS: u32 = 15;
const WEIGHT_ONE: f32 = (1 << WEIGHT_BITS) as f32;

impl Texture {
    /// The mip level for these gradients of the texture coordinate: log2 of the longer one, in texels.
    #[inline]
    pub fn level(&self, ddx: Float2, ddy: Float2) -> Float {
        let (ddx, ddy) = (ddx * self.size(), ddy * self.size());
        0.5 * log2(dot(ddx, ddx).greater(dot(ddy, ddy)))
    }

    /// Linear RGBA at a mip level, which may be fractional. Any stage can call this.
    ///
    /// A coordinate or level that is NaN counts as 0.
    #[inline]
    pub fn sample_level(&self, uv: Float2, level: impl Into<Float>) -> Float4 {
        self.trilinear(&uv, &level.into())
    }

    fn trilinear(&self, uv: &Float2, level: &Float) -> Float4 {
        let uv = float2(fract(uv.x).greater(0.0), fract(uv.y).greater(0.0));
        let level = level.greater(0.0).lesser((self.levels.len() - 1) as f32);
        let level = Fixed::new(level * WEIGHT_ONE);
        match &self.texels {
            Texels::Fixed(texels) => {
                let [red_green, blue_alpha] = self.filter(texels, uv, level);
                let channel = |half: Uint| half.to_int().to_float() * (1.0 / FIXED_ONE);
                float4(
                    channel(red_green & 0xffff),
                    channel(red_green >> 16),
                    channel(blue_alpha & 0xffff),
                    channel(blue_alpha >> 16),
                )
            }
            Texels::Float(texels) => self.filter(texels, uv, level),
        }
    }

    #[inline(always)]
    fn filter<T: Texel>(&self, texels: &[T], uv: Float2, level: Fixed) -> T::Lanes {
        let finer = self.bilinear(texels, uv, level.whole);
        if level.weight.eq(0).all() {
            return finer;
        }
        let coarser = (level.whole + 1).min(self.levels.len() as u32 - 1);
        T::mix(finer, self.bilinear(texels, uv, coarser), level.weight)
    }

    #[inline(always)]
    fn bilinear<T: Texel>(&self, texels: &[T], uv: Float2, level: Uint) -> T::Lanes {
        let (start, stride, size) = if level.eq(level.lane(0)).all() {
            let Level { start, stride, width, height } = self.levels[level.lane(0) as usize];
            (start.into(), stride.into(), float2(width, height))
        } else {
            let [start, stride, width, height] = rows::gather(&self.levels, level);
            (start.to_bits(), stride.to_bits(), float2(width, height))
        };
        // Half a texel back to the centres, and a whole one on for the border.
        let position = (uv * size + 0.5) * WEIGHT_ONE;
        let (x, y) = (Fixed::new(position.x), Fixed::new(position.y));
        let index = start + y.whole * stride + x.whole;
        T::mix(
            T::along_row(texels, index, x.weight),
            T::along_row(texels, index + stride, x.weight),
            y.weight,
        )
    }
}

/// A position between two texels or levels.
#[derive(Clone, Copy)]
struct Fixed {
    whole: Uint,
    weight: Uint,
}

impl Fixed {
    #[inline(always)]
    fn new(scaled: Float) -> Self {
        let bits = scaled.to_int_in_range().to_uint();
        Self { whole: bits >> WEIGHT_BITS, weight: bits & ((1 << WEIGHT_BITS) - 1) }
    }
}

trait Texel: Sized {
    type Lanes;

    /// Blends the texel at `index` with the next.
    fn along_row(texels: &[Self], index: Uint, weight: Uint) -> Self::Lanes;

    /// Exactly `a` where the weight is zero, so that a level can be skipped without changing a pixel.
    fn mix(a: Self::Lanes, b: Self::Lanes, weight: Uint) -> Self::Lanes;
}

impl Texel for [u16; 4] {
    type Lanes = [Uint; 2];

    #[inline(always)]
    fn along_row(texels: &[Self], index: Uint, weight: Uint) -> [Uint; 2] {
        let [a, b, c, d] = rows::gather(texels, index);
        Self::mix([a.to_bits(), b.to_bits()], [c.to_bits(), d.to_bits()], weight)
    }

    #[inline(always)]
    fn mix(a: [Uint; 2], b: [Uint; 2], weight: Uint) -> [Uint; 2] {
        let weights = weight | weight << 16;
        [a[0].mix_halves(b[0], weights), a[1].mix_halves(b[1], weights)]
    }
}

impl Texel for Row {
    type Lanes = Float4;

    fn along_row(texels: &[Self], index: Uint, weight: Uint) -> Float4 {
        let texel = |index| bytemuck::cast(rows::gather(texels, index));
        Self::mix(texel(index), texel(index + 1), weight)
    }

    #[inline(always)]
    fn mix(a: Float4, b: Float4, weight: Uint) -> Float4 {
        select(weight.eq(0), a, mix(a, b, weight.to_int().to_float() * (1.0 / WEIGHT_ONE)))
    }
}
