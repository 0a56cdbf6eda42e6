//! Sine and Gerstner waves that travel across a plane.
//!
//! `p` is a position in the plane, usually world XZ. Offsets are (x, height, z).

use super::time::Phase;
use crate::math::*;
use glam::Vec2;

/// One layer of waves. Its height is `amplitude·sin θ`, where `θ = dot(p, direction)·frequency + phase`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wave {
    /// The height of a crest.
    pub amplitude: f32,
    /// Radians for each unit of distance.
    pub frequency: f32,
    /// A unit vector across the crests.
    pub direction: Vec2,
    /// θ at the origin.
    pub phase: Phase,
    /// Gerstner's pull towards the crests: `steepness / frequency · cos θ` along `direction`, with the
    /// sign of `amplitude`. Crests are
    /// sharp where the layers' steepnesses add up to 1, and fold over beyond.
    pub steepness: f32,
}

impl Default for Wave {
    fn default() -> Self {
        let phase = Phase { angle: 0.0, speed: 1.0 };
        Self { amplitude: 0.5, frequency: 1.0, direction: Vec2::X, phase, steepness: 0.0 }
    }
}

impl Wave {
    /// The wave as it is at `time`, in seconds.
    pub fn at(self, time: f64) -> Self {
        Self { phase: self.phase.at(time), ..self }
    }

    #[inline(always)]
    fn angle(&self, p: Float2) -> Float {
        dot(p, self.direction) * self.frequency + self.phase.radians()
    }

    /// The sideways offset where cos θ is 1.
    #[inline(always)]
    fn pull(&self) -> Vec2 {
        self.direction * (self.steepness * self.amplitude.signum() / self.frequency)
    }
}

/// How far the waves move the point that rests at `p`.
#[inline]
pub fn offset(waves: &[Wave], p: Float2) -> Float3 {
    let mut offset = Float3::ZERO;
    for wave in waves {
        let (sine, cosine) = sin_cos(wave.angle(p));
        offset.y += wave.amplitude * sine;
        if wave.steepness != 0.0 {
            offset.x += wave.pull().x * cosine;
            offset.z += wave.pull().y * cosine;
        }
    }
    offset
}

/// The gradient of [`offset`]'s height.
#[inline(always)]
pub fn slope(waves: &[Wave], p: Float2) -> Float2 {
    let mut slope = Float2::ZERO;
    for wave in waves {
        slope += wave.direction * wave.frequency * wave.amplitude * cos(wave.angle(p));
    }
    slope
}

/// The partial derivatives of [`offset`] along `p.x` and along `p.y`.
#[inline]
pub fn partials(waves: &[Wave], p: Float2) -> [Float3; 2] {
    let slope = slope(waves, p);
    let (mut along_x, mut along_z) = (float3(0.0, slope.x, 0.0), float3(0.0, slope.y, 0.0));
    for wave in waves.iter().filter(|wave| wave.steepness != 0.0) {
        let (back, rate) = (wave.pull() * sin(wave.angle(p)), wave.direction * wave.frequency);
        along_x -= float3(back.x, 0.0, back.y) * rate.x;
        along_z -= float3(back.x, 0.0, back.y) * rate.y;
    }
    [along_x, along_z]
}
