//! Fractal Perlin noise.

use super::hash::{Cell, pcg};
use super::time::Scroll;
use crate::math::*;
use glam::IVec2;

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
        // Each corner is a plane through zero: its height at `f`, then its slope.
        let mut planes = [Float3::ZERO; 4];
        for (plane, corner) in planes.iter_mut().zip([IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]) {
            let slope = pcg((cell + corner).wrapped(period), index).xy() * 2.0 - 1.0;
            *plane = float3(dot(slope, f - corner.as_vec2()), slope.x, slope.y);
        }
        let fade = f * f * f * (f * (f * 6.0 - 15.0) + 10.0);
        let fade_rate = f * f * (f * (f - 2.0) + 1.0) * 30.0;
        let [a, b, c, d] = planes;
        let (low, high) = (mix(a, b, fade.x), mix(c, d, fade.x));
        let blend = mix(low, high, fade.y);
        (blend.x, blend.yz() + fade_rate * float2(mix(b.x - a.x, d.x - c.x, fade.y), high.x - low.x))
    }
}
