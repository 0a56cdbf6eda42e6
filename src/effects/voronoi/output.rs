//! The numbers that a field can give, their gradients, and lines drawn from them.

use super::{Site, Voronoi};
use crate::effects::time::{Phase, Scroll};
use crate::math::*;

/// A number that a field gives at each position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Output {
    /// The distance to the nearest point.
    F1,
    /// The distance to the second nearest.
    F2,
    /// The distance to the third nearest.
    F3,
    /// F2 − F1, which is zero on borders.
    F2MinusF1,
    /// F1 with its creases rounded wherever another of the three nearest is within this much of it.
    SmoothF1(f32),
    /// See [`Voronoi::border`].
    Border,
    /// The cell's random number.
    Random,
    /// The x of the cell's id.
    CellX,
    /// The y of the cell's id.
    CellY,
    /// The x of the cell's point within its square.
    PointX,
    /// The y of the cell's point within its square.
    PointY,
}

impl Voronoi {
    /// One output at `p`. With `squared`, each distance is squared before it is used.
    #[inline]
    pub fn value(&self, p: Float2, output: Output, squared: bool) -> Float {
        let power = |distance: Float| if squared { distance * distance } else { distance };
        match output {
            Output::F1 => power(self.distances::<1>(p)[0]),
            Output::F2 | Output::F2MinusF1 => {
                let [f1, f2] = self.distances(p);
                if output == Output::F2 { power(f2) } else { power(f2) - power(f1) }
            }
            Output::F3 => power(self.distances::<3>(p)[2]),
            Output::SmoothF1(width) => smooth_minimum(self.distances(p).map(power), width).0,
            _ => self.value_and_gradient(p, output, squared).0,
        }
    }

    /// [`Voronoi::value`], and its gradient.
    pub fn value_and_gradient(&self, p: Float2, output: Output, squared: bool) -> (Float, Float2) {
        // A value in x, and its gradient in y and z.
        let power = |value: Float, gradient: Float2| match squared {
            true => float3(value, 2.0 * gradient.x, 2.0 * gradient.y) * value,
            false => float3(value, gradient.x, gradient.y),
        };
        let distance = |site: &Site| power(site.distance, self.gradient(site));
        let constant = |value: fn(&Site) -> Float| float3(value(&self.nearest::<1>(p)[0]), 0.0, 0.0);
        let result = match output {
            Output::F1 => distance(&self.nearest::<1>(p)[0]),
            Output::F2 => distance(&self.nearest::<2>(p)[1]),
            Output::F3 => distance(&self.nearest::<3>(p)[2]),
            Output::F2MinusF1 => {
                let [first, second] = &self.nearest(p);
                distance(second) - distance(first)
            }
            Output::SmoothF1(width) => {
                let [a, b, c] = self.nearest::<3>(p).each_ref().map(distance);
                let (value, weights) = smooth_minimum([a.x, b.x, c.x], width);
                return (value, a.yz() * weights.x + b.yz() * weights.y + c.yz() * weights.z);
            }
            Output::Border => {
                let (value, gradient) = self.border(p);
                power(value, gradient)
            }
            Output::Random => constant(|site| site.random),
            Output::CellX => constant(|site| site.cell.x.to_float()),
            Output::CellY => constant(|site| site.cell.y.to_float()),
            Output::PointX => constant(|site| site.point.x),
            Output::PointY => constant(|site| site.point.y),
        };
        (result.x, result.yz())
    }
}

/// The quadratic smooth minimum of three sorted values, and each one's share in it.
///
/// Unlike two nested minima of pairs, it treats all three alike, so it has no crease where two swap places.
#[inline(always)]
fn smooth_minimum([a, b, c]: [Float; 3], width: f32) -> (Float, Float3) {
    let level = (a + width).lesser((a + b + width) * 0.5).lesser((a + b + c + width) * (1.0 / 3.0));
    let weights = max(level - float3(a, b, c), 0.0) / width;
    (level - 0.5 * width * (dot(weights, weights) + 1.0), weights)
}

/// Lines along the borders: turns a distance into 0 on a border and 1 from the line's width on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lines {
    /// The mean width, in the units of the distance.
    pub width: f32,
    /// The width changes by `pulse·sin(pulse_phase)`.
    pub pulse: f32,
    /// Where it is in its pulse.
    pub pulse_phase: Phase,
}

impl Lines {
    /// Steady lines.
    pub fn new(width: f32) -> Self {
        Self { width, pulse: 0.0, pulse_phase: Phase::default() }
    }

    /// Steady lines as wide as these are at `time`, in seconds.
    pub fn at(self, time: f64) -> Self {
        Self::new(self.width + self.pulse * libm::sin(self.pulse_phase.at(time).angle) as f32)
    }

    /// `smoothstep(0, width, distance)`, and its derivative.
    #[inline(always)]
    pub fn value_and_slope(&self, distance: Float) -> (Float, Float) {
        let t = saturate(distance * (1.0 / self.width));
        (t * t * (3.0 - (t + t)), t * (1.0 - t) * (6.0 / self.width))
    }

    /// The mean value over a pixel, across which the distance changes by `spread` and the position by
    /// `footprint` squares. Once a pixel holds whole cells, the result is `mean`: see [`Lines::mean`].
    #[inline]
    pub fn filtered(&self, distance: Float, spread: Float, footprint: Float, mean: f32) -> Float {
        // The integral of the line's profile, mirrored across the border, in widths.
        let integral = |x: Float| {
            let t = abs(x).lesser(1.0);
            sign(x) * (t + t * t * t * (0.5 * t - 1.0))
        };
        let (centre, half) = (distance / self.width, (spread * (0.5 / self.width)).greater(0.01));
        let covered = (integral(centre + half) - integral(centre - half)) / (2.0 * half);
        mix(1.0 - covered, mean, smoothstep(0.25, 0.75, footprint))
    }

    /// The mean value over a field, estimated from 4096 fixed positions.
    pub fn mean(&self, field: &Voronoi, output: Output, squared: bool) -> f32 {
        const BATCHES: usize = 4096 / LANES;
        let still = Voronoi { scroll: Scroll::default(), motion_phase: Phase::default(), ..*field };
        let values = (0..BATCHES).flat_map(|batch| {
            let index = (Int::lane_numbers() + (batch * LANES) as i32).to_uint();
            let p = pcg3d(index, Uint::ZERO, Uint::ZERO).xy() * 64.0;
            *self.value_and_slope(still.value(p, output, squared)).0.lanes()
        });
        values.sum::<f32>() / (BATCHES * LANES) as f32
    }
}
