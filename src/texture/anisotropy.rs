//! Anisotropic filtering: evenly spaced taps along the longer gradient. Each vendor has its own way.

use super::{Sampler, Texture};
use crate::math::*;

impl Texture {
    /// The longer gradient, and how many times it may be taken as longer than the other.
    pub(crate) fn stretch(&self, ddx: Float2, ddy: Float2) -> (Float2, Float) {
        let (across, down) = (length(ddx * self.size()), length(ddy * self.size()));
        let (axis, longer, shorter) = select(across.gt(down), (ddx, across, down), (ddy, down, across));
        // Taps nearer to each other than a texel would only blur.
        let ratio = longer / shorter.greater(1.0);
        (
            axis,
            ratio.greater(1.0).lesser(f32::from(self.sampler.anisotropy.clamp(1, Sampler::MAX_ANISOTROPY))),
        )
    }

    /// The mean of `ceil(ratio)` taps along `axis`.
    pub(crate) fn sample_along(&self, uv: Float2, axis: Float2, ratio: Float, level: Float) -> Float4 {
        let count = ceil(ratio);
        // The outer taps move apart from the centre as the ratio grows from 1, so nothing jumps there.
        let step = axis * ((1.0 - 1.0 / ratio) / (count - 1.0).greater(1.0));
        let tap = |(sum, index): (Float4, Float)| {
            (sum + self.sample_level(uv + step * (index - (count - 1.0) * 0.5), level), index + 1.0)
        };
        let limit = Sampler::MAX_ANISOTROPY.into();
        repeat_while(limit, (Float4::ZERO, Float::ZERO), |(_, index)| index.lt(count), tap).0 / count
    }
}
