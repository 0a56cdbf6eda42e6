//! One tap of a filter. Texel centres are at (i + ½)/size, and weights have 15 fraction bits.

use super::{FIXED_ONE, Filter, Level, Sampler, Texels, Texture, Wrap};
use crate::math::block::Row;
use crate::math::*;
use bytemuck::cast;

const WEIGHT_BITS: u32 = 15;
const WEIGHT_ONE: f32 = (1 << WEIGHT_BITS) as f32;

impl Texture {
    /// Whether it holds normals, heights or masks, and not colours.
    #[inline]
    pub(crate) fn is_data(&self) -> bool {
        self.space != super::ColorSpace::Srgb
    }

    /// The mip level for these gradients of the texture coordinate: log2 of the longer one, in texels,
    /// plus the sampler's bias.
    #[inline]
    pub fn level(&self, ddx: Float2, ddy: Float2) -> Float {
        0.5 * log2(self.longer_squared(ddx, ddy)) + self.sampler.bias
    }

    /// Whether level 0 can stand for every lane's [`Texture::level`], which takes a while to work out.
    #[inline(always)]
    pub(crate) fn is_magnified(&self, ddx: Float2, ddy: Float2) -> bool {
        self.plain && self.sampler.bias <= 0.0 && self.longer_squared(ddx, ddy).le(1.0).all()
    }

    #[inline(always)]
    fn longer_squared(&self, ddx: Float2, ddy: Float2) -> Float {
        let (ddx, ddy) = (ddx * self.size(), ddy * self.size());
        dot(ddx, ddx).greater(dot(ddy, ddy))
    }

    /// Linear RGBA at a mip level, which may be fractional. Any stage can call this.
    ///
    /// A coordinate or level that is NaN counts as 0.
    #[inline]
    pub fn sample_level(&self, uv: Float2, level: impl Into<Float>) -> Float4 {
        if self.plain { self.tap::<true>(&uv, &level.into()) } else { self.tap::<false>(&uv, &level.into()) }
    }

    /// With `PLAIN` the sampler is taken to be the default one.
    pub(super) fn tap<const PLAIN: bool>(&self, uv: &Float2, level: &Float) -> Float4 {
        let sampler = if PLAIN { &Sampler::TRILINEAR } else { &self.sampler };
        let (level, nearest) = if PLAIN { (*level, Bool::FALSE) } else { sampler.choose(*level) };
        let at = Tap { uv: float2(sampler.wrap[0].reduce(uv.x), sampler.wrap[1].reduce(uv.y)), nearest };
        let level = Fixed::new(level.greater(0.0).lesser((self.levels.len() - 1) as f32) * WEIGHT_ONE);
        let channel = |half: Uint| half.to_int().to_float() * (1.0 / FIXED_ONE);
        match &*self.texels {
            Texels::Fixed(texels) => {
                let [rg, ba] = self.filter::<PLAIN, _>(texels, at, level);
                float4(channel(rg & 0xffff), channel(rg >> 16), channel(ba & 0xffff), channel(ba >> 16))
            }
            Texels::Pairs(texels) => {
                let rg = self.filter::<PLAIN, _>(texels, at, level);
                float4(channel(rg & 0xffff), channel(rg >> 16), 0.0, 1.0)
            }
            Texels::Float(texels) => self.filter::<PLAIN, _>(texels, at, level),
        }
    }

    #[inline(always)]
    fn filter<const PLAIN: bool, T: Texel>(&self, texels: &[T], at: Tap, level: Fixed) -> T::Lanes {
        let finer = self.footprint::<PLAIN>(at, level.whole);
        prefetch_around(texels, &finer);
        if level.weight.eq(0).all() {
            return T::bilinear(texels, finer);
        }
        let coarser = self.footprint::<PLAIN>(at, (level.whole + 1).min(self.levels.len() as u32 - 1));
        T::mix(T::bilinear(texels, finer), T::bilinear(texels, coarser), level.weight)
    }

    #[inline(always)]
    fn footprint<const PLAIN: bool>(&self, at: Tap, level: Uint) -> Footprint {
        let (start, stride, size) = if level.eq(level.first()).all() {
            let Level { start, stride, width, height } = self.levels[level.first() as usize];
            (start.into(), stride.into(), float2(width, height))
        } else {
            let [start, stride, width, height] = rows::gather(&self.levels, level);
            (start.to_bits(), stride.to_bits(), float2(width, height))
        };
        let scaled = if PLAIN {
            at.uv * (size * WEIGHT_ONE)
        } else {
            let [across, up] = self.sampler.wrap;
            float2(across.place(at.uv.x, size.x, at.nearest), up.place(at.uv.y, size.y, at.nearest))
                * WEIGHT_ONE
        };
        // Half a texel back to the centres, and a whole one on for the border.
        let (x, y) = (Fixed::new(scaled.x + 0.5 * WEIGHT_ONE), Fixed::new(scaled.y + 0.5 * WEIGHT_ONE));
        Footprint { index: y.whole * stride + (start + x.whole), stride, right: x.weight, up: y.weight }
    }
}

/// Asks for texels near those of a few lanes, since later batches of the tile will most likely read them.
#[inline(always)]
fn prefetch_around<T>(texels: &[T], footprint: &Footprint) {
    let (across, up) = (16usize, 8 * footprint.stride.first() as usize);
    for index in [footprint.index.first(), footprint.index.last()].map(|index| index as usize) {
        for step in [across, across.wrapping_neg(), up, up.wrapping_neg()] {
            rows::prefetch(texels, index.wrapping_add(step));
        }
    }
}

impl Sampler {
    /// The level that is read for the one that is asked for, and where only the nearest texel is.
    #[inline(always)]
    fn choose(&self, level: Float) -> (Float, Bool) {
        let level = level.greater(self.levels[0]).lesser(self.levels[1]);
        let [minify, magnify] =
            [self.minify, self.magnify].map(|filter| Bool::from(filter == Filter::Nearest));
        let nearest = select(level.gt(0.0), minify, magnify);
        (if self.mip == Filter::Nearest { ceil(level - 0.5) } else { level }, nearest)
    }
}

impl Wrap {
    /// Brings a coordinate into its first period: 0..1, or 0..2 for a mirror.
    #[inline(always)]
    fn reduce(self, coordinate: Float) -> Float {
        match self {
            Self::Repeat => fract(coordinate).greater(0.0),
            Self::Clamp => saturate(coordinate),
            Self::Mirror => fract(coordinate * 0.5).greater(0.0) * 2.0,
        }
    }

    /// Where a reduced coordinate lies in a level, in texels. Only a repeat reaches into the border.
    #[inline(always)]
    fn place(self, reduced: Float, size: Float, nearest: Bool) -> Float {
        let texels = select(nearest, floor(reduced * size) + 0.5, reduced * size);
        let within = texels.lesser(size + size - texels).greater(0.5).lesser(size - 0.5);
        if self == Self::Repeat { select(nearest, within, texels) } else { within }
    }
}

/// Where a tap reads in any level.
#[derive(Clone, Copy)]
struct Tap {
    uv: Float2,
    nearest: Bool,
}

/// The four texels of a bilinear filter.
#[derive(Clone, Copy)]
struct Footprint {
    /// The bottom left one.
    index: Uint,
    stride: Uint,
    right: Uint,
    up: Uint,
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

    fn bilinear(texels: &[Self], footprint: Footprint) -> Self::Lanes;

    /// Exactly `a` where the weight is zero, so that a level can be skipped without changing a pixel.
    fn mix(a: Self::Lanes, b: Self::Lanes, weight: Uint) -> Self::Lanes;
}

impl Texel for [[u16; 2]; 2] {
    type Lanes = Uint;

    #[inline(always)]
    fn bilinear(texels: &[Self], at: Footprint) -> Uint {
        let [left, above_left, right, above_right]: [Uint; 4] = cast(rows::gather(texels, at.index));
        Self::mix(Self::mix(left, right, at.right), Self::mix(above_left, above_right, at.right), at.up)
    }

    #[inline(always)]
    fn mix(a: Uint, b: Uint, weight: Uint) -> Uint {
        a.mix_halves(b, weight | weight << 16)
    }
}

impl Texel for [u16; 4] {
    type Lanes = [Uint; 2];

    #[inline(always)]
    fn bilinear(texels: &[Self], at: Footprint) -> [Uint; 2] {
        let [left, right] = cast(rows::gather(texels, at.index));
        let below = Self::mix(left, right, at.right);
        let [left, right] = cast(rows::gather(texels, at.index + at.stride));
        Self::mix(below, Self::mix(left, right, at.right), at.up)
    }

    #[inline(always)]
    fn mix(a: [Uint; 2], b: [Uint; 2], weight: Uint) -> [Uint; 2] {
        let mix = <[[u16; 2]; 2]>::mix;
        [mix(a[0], b[0], weight), mix(a[1], b[1], weight)]
    }
}

impl Texel for Row {
    type Lanes = Float4;

    fn bilinear(texels: &[Self], at: Footprint) -> Float4 {
        let texel = |index| cast(rows::gather(texels, index));
        let row = |index| Self::mix(texel(index), texel(index + 1), at.right);
        Self::mix(row(at.index), row(at.index + at.stride), at.up)
    }

    #[inline(always)]
    fn mix(a: Float4, b: Float4, weight: Uint) -> Float4 {
        select(weight.eq(0), a, mix(a, b, weight.to_int().to_float() * (1.0 / WEIGHT_ONE)))
    }
}
