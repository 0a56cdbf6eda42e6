//! Fractal Perlin noise.

use super::hash::Cell;
use super::time::Scroll;
use crate::math::*;
use glam::{IVec2, Vec2};

/// Octaves of gradient noise, each of twice the frequency of the last.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Noise {
    /// How many octaves, from 1 to 12.
    pub octaves: u32,
    /// Each octave's amplitude over that of the last.
    pub roughness: f32,
    /// Picks another pattern.
    pub seed: u32,
    /// After how many cells of the first octave the pattern repeats.
    pub period: Option<u32>,
    /// How the pattern moves.
    pub scroll: Scroll,
}

impl Default for Noise {
    fn default() -> Self {
        Self { octaves: 4, roughness: 0.5, seed: 0, period: None, scroll: Scroll::default() }
    }
}

impl Noise {
    /// The noise as it is at `time`, in seconds.
    pub fn at(self, time: f64) -> Self {
        Self { scroll: self.scroll.at(time, self.period), ..self }
    }

    /// The value, which is ½ on average and nearly always in 0..1, and its gradient.
    #[inline]
    pub fn value_and_gradient(&self, p: Float2) -> (Float, Float2) {
        let p = p + self.scroll.fraction;
        let (mut value, mut gradient, mut amplitude, mut total) = (Float::ZERO, Float2::ZERO, 1.0, 0.0);
        for octave in 0..self.octaves.clamp(1, 12) {
            let (height, slope) = self.octave(p, octave);
            value += height * amplitude;
            gradient += slope * (amplitude * (1 << octave) as f32);
            total += amplitude;
            amplitude *= self.roughness;
        }
        (value * (1.0 / total) + 0.5, gradient * (1.0 / total))
    }

    #[inline(always)]
    fn octave(&self, p: Float2, octave: u32) -> (Float, Float2) {
        let (cell, f) = Cell::holding(p * (1 << octave) as f32);
        let cell = cell + self.scroll.whole.map(|whole| whole << octave);
        let (period, index) =
            (self.period.map(|period| period << octave), self.seed.wrapping_mul(16).wrapping_add(octave));
        let (low, high) = (cell.wrapped(period), (cell + IVec2::ONE).wrapped(period));
        let key = |x: Int, y: Int| [x.to_uint(), y.to_uint(), index.into()];
        let [a, b, c, d] =
            pcg3d_each([key(low.x, low.y), key(high.x, low.y), key(low.x, high.y), key(high.x, high.y)]);
        let (a, b, c, d) =
            (plane(a, f), plane(b, f - Vec2::X), plane(c, f - Vec2::Y), plane(d, f - Vec2::ONE));
        let fade = f * f * f * (f * (f * 6.0 - 15.0) + 10.0);
        let fade_rate = f * f * (f * (f - 2.0) + 1.0) * 30.0;
        let (low, high) = (mix(a, b, fade.x), mix(c, d, fade.x));
        let blend = mix(low, high, fade.y);
        (blend.x, blend.yz() + fade_rate * float2(mix(b.x - a.x, d.x - c.x, fade.y), high.x - low.x))
    }
}

/// A corner's plane through zero: its height at `offset`, then its slope.
#[inline(always)]
fn plane(random: Float3, offset: Float2) -> Float3 {
    let slope = random.xy() * 2.0 - 1.0;
    float3(dot(slope, offset), slope.x, slope.y)
}
