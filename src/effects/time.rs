//! Reduces time in `f64`, before it reaches a shader.

use glam::{DVec2, IVec2, Vec2};
use std::f64::consts::{PI, TAU};

/// An angle that grows with time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Phase {
    /// The angle at time 0, in radians.
    pub angle: f64,
    /// Radians for each second.
    pub speed: f64,
}

impl Phase {
    /// The phase that starts where this one is at `time`, reduced to −π..π.
    pub fn at(self, time: f64) -> Self {
        Self { angle: (time * self.speed + self.angle + PI).rem_euclid(TAU) - PI, ..self }
    }

    /// The angle, for a shader.
    #[inline]
    pub fn radians(self) -> f32 {
        self.angle as f32
    }
}

/// A shift of a grid that grows with time, kept as whole cells and a fraction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Scroll {
    /// Cells for each second.
    pub speed: DVec2,
    /// The whole cells, which wrap like the cells' own numbers.
    pub whole: IVec2,
    /// The rest, in 0..1.
    pub fraction: Vec2,
}

impl Scroll {
    /// A scroll that starts at zero.
    pub fn new(speed: DVec2) -> Self {
        Self { speed, ..Self::default() }
    }

    /// The scroll that starts where this one is at `time`, on a grid that may repeat after `period` cells.
    pub fn at(self, time: f64, period: Option<u32>) -> Self {
        let shift = self.speed * time + self.whole.as_dvec2() + self.fraction.as_dvec2();
        let whole = shift.floor().rem_euclid(DVec2::splat(period.map_or(4_294_967_296.0, f64::from)));
        Self { whole: whole.as_uvec2().as_ivec2(), fraction: (shift - shift.floor()).as_vec2(), ..self }
    }
}
