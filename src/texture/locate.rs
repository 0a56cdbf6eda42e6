//! The first half of a tap: which texels it reads. Their centres are at (i + ½)/size.

use super::{Filter, Level, Sampler, Texture, Wrap};
use crate::math::*;

pub(super) const WEIGHT_BITS: u32 = 15;
pub(super) const WEIGHT_ONE: f32 = (1 << WEIGHT_BITS) as f32;

/// The texels and weights of one tap. It serves every texture that [lies alike](Texture::lies_like).
///
/// Working it out is one long wait, and so is reading. Several taps go faster if all are located first.
pub(crate) struct Located {
    pub(super) finer: Footprint,
    /// The next level and its weight, unless that is zero in every lane.
    pub(super) coarser: Option<(Footprint, Uint)>,
}

/// The four texels of a bilinear filter.
#[derive(Clone, Copy)]
pub(super) struct Footprint {
    /// The left one of the lower two, and of the upper two.
    pub rows: [Uint; 2],
    pub right: Uint,
    pub up: Uint,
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

impl Texture {
    /// The mip level for these gradients of the texture coordinate: log2 of the longer one, in texels,
    /// plus the sampler's bias.
    #[inline(always)]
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

    /// Whether every tap is at the same place in both.
    #[inline(always)]
    pub(crate) fn lies_like(&self, other: &Self) -> bool {
        self.size() == other.size() && self.sampler == other.sampler
    }

    #[inline(always)]
    pub(crate) fn locate(&self, uv: Float2, level: Float) -> Located {
        if self.plain { self.locate_as::<true>(&uv, &level) } else { self.locate_as::<false>(&uv, &level) }
    }

    /// With `PLAIN` the sampler is taken to be the default one.
    #[inline(never)]
    pub(super) fn locate_as<const PLAIN: bool>(&self, uv: &Float2, level: &Float) -> Located {
        let sampler = if PLAIN { &Sampler::TRILINEAR } else { &self.sampler };
        let (level, nearest) = if PLAIN { (*level, Bool::FALSE) } else { sampler.choose(*level) };
        let uv = float2(sampler.wrap[0].reduce(uv.x), sampler.wrap[1].reduce(uv.y));
        if level.le(0.0).all() {
            return Located { finer: self.footprint::<PLAIN>(uv, nearest, Uint::ZERO), coarser: None };
        }
        let last = self.levels.len() as u32 - 1;
        let Fixed { whole, weight } = Fixed::new(level.greater(0.0).lesser(last as f32) * WEIGHT_ONE);
        let finer = self.footprint::<PLAIN>(uv, nearest, whole);
        if weight.eq(0).all() {
            return Located { finer, coarser: None };
        }
        Located {
            finer,
            coarser: Some((self.footprint::<PLAIN>(uv, nearest, (whole + 1).min(last)), weight)),
        }
    }

    #[inline(always)]
    fn footprint<const PLAIN: bool>(&self, uv: Float2, nearest: Bool, level: Uint) -> Footprint {
        let (start, stride, size) = if level.eq(level.first()).all() {
            let Level { start, stride, width, height } = self.levels[level.first() as usize];
            (start.into(), stride.into(), float2(width, height))
        } else {
            let [start, stride, width, height] = rows::gather(&self.levels, level);
            (start.to_bits(), stride.to_bits(), float2(width, height))
        };
        let scaled = if PLAIN {
            uv * (size * WEIGHT_ONE)
        } else {
            let [across, up] = self.sampler.wrap;
            float2(across.place(uv.x, size.x, nearest), up.place(uv.y, size.y, nearest)) * WEIGHT_ONE
        };
        // Half a texel back to the centres, and a whole one on for the border.
        let (x, y) = (Fixed::new(scaled.x + 0.5 * WEIGHT_ONE), Fixed::new(scaled.y + 0.5 * WEIGHT_ONE));
        let index: Uint = y.whole * stride + (start + x.whole);
        Footprint { rows: [index, index + stride], right: x.weight, up: y.weight }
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
