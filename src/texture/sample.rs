//! The second half of a tap: reading and blending its texels, with weights of 15 fraction bits.

use super::locate::{Footprint, Located, WEIGHT_ONE};
use super::{FIXED_ONE, Texels, Texture};
use crate::math::block::Row;
use crate::math::*;
use bytemuck::cast;

impl Texture {
    /// Whether it holds normals, heights or masks, and not colours.
    #[inline]
    pub(crate) fn is_data(&self) -> bool {
        self.space != super::ColorSpace::Srgb
    }

    /// Linear RGBA at a mip level, which may be fractional. Any stage can call this.
    ///
    /// A coordinate or level that is NaN counts as 0.
    #[inline(always)]
    pub fn sample_level(&self, uv: Float2, level: impl Into<Float>) -> Float4 {
        self.read(&self.locate(uv, level.into()))
    }

    #[inline(always)]
    pub(crate) fn read(&self, at: &Located) -> Float4 {
        let channel = |half: Uint| half.to_int().to_float() * (1.0 / FIXED_ONE);
        match &*self.texels {
            Texels::Fixed(texels) => {
                let [rg, ba] = filter(texels, at);
                float4(channel(rg & 0xffff), channel(rg >> 16), channel(ba & 0xffff), channel(ba >> 16))
            }
            Texels::Pairs(texels) => {
                let rg = filter(texels, at);
                float4(channel(rg & 0xffff), channel(rg >> 16), 0.0, 1.0)
            }
            Texels::Float(texels) => apart(filter(texels, at)),
        }
    }
}

#[inline(never)]
fn filter<T: Texel>(texels: &[T], at: &Located) -> T::Lanes {
    let finer = T::bilinear(texels, &at.finer);
    let Some((coarser, weight)) = &at.coarser else { return finer };
    T::mix(finer, T::bilinear(texels, coarser), *weight)
}

trait Texel: Sized {
    type Lanes;

    fn bilinear(texels: &[Self], footprint: &Footprint) -> Self::Lanes;

    /// Exactly `a` where the weight is zero, so that a level can be skipped without changing a pixel.
    fn mix(a: Self::Lanes, b: Self::Lanes, weight: Uint) -> Self::Lanes;
}

impl Texel for [[u8; 2]; 2] {
    type Lanes = Uint;

    #[inline(always)]
    fn bilinear(texels: &[Self], at: &Footprint) -> Uint {
        let [left, right, ..]: [Uint; 4] = cast(rows::gather(texels, at.rows[0]));
        // Each code times 128, in a half of its own.
        const CODES: u32 = 0x7f80_7f80;
        let lower = Self::mix(left << 7 & CODES, right << 7 & CODES, at.right);
        Self::mix(lower, Self::mix(left >> 1 & CODES, right >> 1 & CODES, at.right), at.up)
    }

    #[inline(always)]
    fn mix(a: Uint, b: Uint, weight: Uint) -> Uint {
        a.mix_halves(b, weight | weight << 16)
    }
}

impl Texel for [u16; 4] {
    type Lanes = [Uint; 2];

    #[inline(always)]
    fn bilinear(texels: &[Self], at: &Footprint) -> [Uint; 2] {
        let [left, right] = cast(rows::gather(texels, at.rows[0]));
        let below = Self::mix(left, right, at.right);
        let [left, right] = cast(rows::gather(texels, at.rows[1]));
        Self::mix(below, Self::mix(left, right, at.right), at.up)
    }

    #[inline(always)]
    fn mix(a: [Uint; 2], b: [Uint; 2], weight: Uint) -> [Uint; 2] {
        let mix = <[[u8; 2]; 2]>::mix;
        [mix(a[0], b[0], weight), mix(a[1], b[1], weight)]
    }
}

impl Texel for Row {
    type Lanes = Float4;

    fn bilinear(texels: &[Self], at: &Footprint) -> Float4 {
        let texel = |index| cast(rows::gather(texels, index));
        let row = |index| Self::mix(texel(index), texel(index + 1), at.right);
        Self::mix(row(at.rows[0]), row(at.rows[1]), at.up)
    }

    #[inline(always)]
    fn mix(a: Float4, b: Float4, weight: Uint) -> Float4 {
        select(weight.eq(0), a, mix(a, b, weight.to_int().to_float() * (1.0 / WEIGHT_ONE)))
    }
}
